/* From heights to normals. */
#ifndef EMBM_TEXTURE_NORMALS_H
#define EMBM_TEXTURE_NORMALS_H

#include <math.h>

#include "base/options.h"
#include "texture/texture.h"

typedef enum { KERNEL_CENTRAL, KERNEL_FORWARD, KERNEL_SOBEL, KERNEL_SCHARR } Kernel;
typedef enum { EDGE_WRAP, EDGE_CLAMP } Edge;
typedef enum { NORMAL_Y_UP, NORMAL_Y_DOWN } NormalY;

typedef enum { FROM_AUTO, FROM_HEIGHTS, FROM_NORMALS } BumpSource;
typedef enum { TERRACES_SMOOTH, TERRACES_KEEP } Terraces;
typedef enum { NORMAL_BITS_16, NORMAL_BITS_8 } NormalBits;

typedef struct {
    float depth; /* the height of white over black, as a fraction of the map's width */
    Kernel kernel;
    Edge edge;
    NormalY y;   /* the convention of a normal map that is read or written */
    float scale; /* multiplies the x and y of each normal, from heights or from a finished map */
    Terraces terraces;
    BumpSource from; /* what a bump map holds */
    float range[2];  /* the heights that count as black and white; NaN: auto; infinity: full */
    NormalBits bits; /* of the textures that are made ready to draw */
} NormalParams;

#define NORMAL_DEFAULTS                                                                            \
    {                                                                                              \
        .depth = 0.05f, .scale = 1, .range = { NAN, NAN }                                          \
    }

/* The options for all the members of a NormalParams but `bits`. */
extern const Option normal_options[];
extern const char *const normal_y_names[], *const range_words[];

/* `heights` is any image; colour gives its luma. The result has 3 or 4 channels of `type`.
 * With 2 channels and NORMAL_Y_DOWN it is the du/dv map, since Direct3D's v runs down: floats then
 * run from -1 to 1, and integers hold (128 + 127 d) / 255. */
bool normals_from_heights(const Image *heights, const NormalParams *params, int channels,
                          SampleType type, Image *normals, Error *error);

/* What a normal map was made from. */
typedef struct NormalSource {
    const Image *heights;
    NormalParams params;
} NormalSource;

/* Fills `rows`, which is as wide as the heights, with the normals from row `top` on. With
 * `discard`, the heights' rows are discarded as they are used; `top` must then be 0. */
typedef void NormalsFill(const NormalSource *source, int top, bool discard, Image *rows);
NormalsFill LANES_COPIES(normals_fill);

static inline void normals_make_rows(const NormalSource *source, int top, Image *rows)
{
    LANES_WIDEST(normals_fill)(source, top, false, rows);
}

/* As normals_from_heights(), but in place. It discards the heights as it goes, and so needs less
 * memory. */
bool normals_replace_heights(Texture *texture, const NormalParams *params, int channels,
                             SampleType type, Error *error);

/* A component of a unit vector as SAMPLE_U16. Rounding may have left it just outside -1 to 1. */
static ALWAYS_INLINE uint16_t component_pack(float m)
{
    return (uint16_t)(int)(m * 32767.5f + 32768);
}

#endif
