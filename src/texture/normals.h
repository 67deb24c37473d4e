/* From heights to normals. */
#ifndef EMBM_TEXTURE_NORMALS_H
#define EMBM_TEXTURE_NORMALS_H

#include "base/options.h"
#include "texture/image.h"

typedef enum { KERNEL_CENTRAL, KERNEL_FORWARD, KERNEL_SOBEL, KERNEL_SCHARR } Kernel;
typedef enum { EDGE_WRAP, EDGE_CLAMP } Edge;
typedef enum { NORMAL_Y_UP, NORMAL_Y_DOWN } NormalY;

typedef struct {
    float depth; /* the height of white over black, as a fraction of the map's width */
    Kernel kernel;
    Edge edge;
    NormalY y; /* the convention of a normal map that is read or written */
} NormalParams;

#define NORMAL_DEFAULT_DEPTH 0.05f

/* --depth, --kernel, --edge and --normal-y, over a NormalParams. */
extern const Option normal_options[];

/* `heights` is any image; colour gives its luma. The result has 3 or 4 channels of `type`. */
bool normals_from_heights(const Image *heights, const NormalParams *params, int channels,
                          SampleType type, Image *normals, Error *error);

#endif
