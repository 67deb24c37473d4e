/* Makes textures ready to draw, which is all that renderers accept. A ready texture has a new
 * serial and mipmaps: the file's own if it has any, else a whole chain. Its texels are four
 * channels of SAMPLE_U8. With NORMAL_BITS_16, a normal or du/dv map that 8 bits cannot hold is
 * three channels of SAMPLE_U16.
 *
 * A function with one texture changes it in place, and the caller frees it even after a failure.
 * Only prepare_environment() takes a cube. The caller puts the file's name before an error. */
#ifndef EMBM_TEXTURE_PREPARE_H
#define EMBM_TEXTURE_PREPARE_H

#include "texture/exposure.h"
#include "texture/normals.h"
#include "texture/texture.h"

/* A colour map or a flat environment picture. Floats are clamped. */
bool prepare_color(Texture *texture, Error *error);

/* A cube, or a flat picture of an environment. Floats are exposed automatically, brightened by
 * exposure.stops and tone-mapped; integers are only brightened. */
bool prepare_environment(Texture *texture, Exposure exposure, Error *error);

/* Gives the notices for a file that prepare_normals() is to take: how it will be read, and what
 * seems wrong with it. Refuses what prepare_normals() would refuse. */
bool normals_review(const Texture *texture, NormalY y, const char *name, Error *error);

/* A finished normal map, stored in the convention params->y. The result has green up, z rebuilt
 * where the file has none, params->scale applied to every level, and unit vectors in the
 * mipmaps that are made here. */
bool prepare_normals(Texture *texture, const NormalParams *params, Error *error);

/* A ready normal map from heights. params->y does not apply. */
bool prepare_normals_from_heights(const Image *heights, const NormalParams *params,
                                  Texture *normals, Error *error);

/* How an ordinary image holds du and dv. A signed file ignores this. */
typedef enum {
    DUDV_BIASED,   /* 128 of 255 is zero */
    DUDV_UNSIGNED, /* red and green are du and dv from 0 to 1, and blue is the luminance */
} DudvEncoding;

/* A du/dv map. Red and green become (128 + 127 du) / 255 and (128 + 127 dv) / 255, and blue the
 * luminance if has_luminance. */
bool prepare_dudv(Texture *texture, DudvEncoding encoding, NormalBits bits, Error *error);

/* A du/dv map from a ready normal map m: du = m.x and dv = -m.y, since Direct3D's v runs down. */
bool prepare_dudv_from_normals(const Texture *normals, Texture *dudv, Error *error);

/* GL's sphere map of a ready cube, seen through `eye_to_cube`, a column-major 3 x 3 matrix. */
bool prepare_sphere_map(const Texture *cube, const float eye_to_cube[9], Texture *map,
                        Error *error);

/* The 256 x 256 test chart. */
bool prepare_chart(Texture *chart, Error *error);

/* A texture with the size and levels of `like`, each level filled with its level_colors[]. */
bool prepare_level_colors(const Texture *like, Texture *colors, Error *error);
extern const uint8_t level_colors[TEXTURE_LEVEL_LIMIT][3];

#endif
