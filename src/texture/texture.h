/* An image or the six faces of a cube, with any number of mipmap levels. */
#ifndef EMBM_TEXTURE_TEXTURE_H
#define EMBM_TEXTURE_TEXTURE_H

#include "texture/image.h"

enum { CUBE_FACES = 6, TEXTURE_LEVEL_LIMIT = 16 };

/* The block formats that can go to a driver as they are. */
typedef enum { BLOCKS_NONE, BLOCKS_BC1, BLOCKS_BC2, BLOCKS_BC3, BLOCKS_BC7 } BlockFormat;

typedef struct {
    float low, high;
} Range;

/* All zeros is an empty texture. */
typedef struct {
    int faces;  /* 1, or 6 in GL's order: px nx py ny pz nz */
    int levels; /* level i is max(1, side >> i) on each side; the chain may stop early */
    Image images[CUBE_FACES][TEXTURE_LEVEL_LIMIT];

    bool is_signed;     /* the samples are SAMPLE_F32 from -1 to 1, alpha and luminance apart */
    bool has_luminance; /* a du/dv map whose third channel is a luminance from 0 to 1 */

    /* The numbers that the file holds for the values 0 and 1, such as 0 and 4095. Zeros if they are
     * those of the images' own type. */
    Range numbers;

    /* The compressed form of exactly these images, if they came from one: face after face, each
     * with all its levels, as in a DDS file. Whoever changes the images drops it. */
    BlockFormat block_format;
    uint8_t *blocks;

    /* If not NULL, the first level has no texels in memory, and normals_make_rows() makes them from
     * this. Only the GL renderers accept such a texture. */
    const struct NormalSource *source;

    uint64_t serial; /* see serial_next() */
} Texture;

/* A texture of one level that takes the image over. */
Texture texture_of_image(Image image);

void texture_free(Texture *texture);

/* Copies the images, without the blocks. The caller frees `copy` even after a failure. */
bool texture_copy(const Texture *texture, Texture *copy, Error *error);

/* Frees the texture, and makes it one of this image. */
void texture_replace_image(Texture *texture, Image image);

/* Drops the compressed blocks. Whoever changes the images must call it. */
void texture_drop_blocks(Texture *texture);

/* Keeps the first level alone. */
void texture_drop_mipmaps(Texture *texture);

/* Converts every image in place, as image_convert() does. Blocks stay if nothing changes. */
bool texture_convert(Texture *texture, int channels, SampleType type, Error *error);

/* Like texture_convert(), with the map applied after the change of channels. */
bool texture_map(Texture *texture, int channels, SampleType type, TexelMap map, Error *error);

/* Makes a signed texture an ordinary one of `type`: d becomes (128 + 127 d) / 255. */
bool texture_remove_sign(Texture *texture, SampleType type, Error *error);

/* Refuses a cube. The caller puts the file's name before the error. */
bool texture_check_flat(const Texture *texture, Error *error);

/* Six square faces of one level, not yet filled. */
bool texture_alloc_cube(Texture *cube, int side, int channels, SampleType type, Error *error);

/* The bytes that the blocks of one image take. */
static inline size_t texture_blocks_size(BlockFormat format, const Image *image)
{
    return (size_t)((image->width + 3) / 4) * (size_t)((image->height + 3) / 4) *
           (format == BLOCKS_BC1 ? 8 : 16);
}

#endif
