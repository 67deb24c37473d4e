#include "texture/read_params.h"

#include "texture/image.h"

const Option read_options[] = {
    {"raw-size", "WxH", "the shape of raw files that are not square", OPTION_SIZE,
     offsetof(ReadParams, raw_size), .min = 1, .max = IMAGE_SIDE_LIMIT},
    {"dxt5nm", NULL, "a DXT5 normal map holds x in alpha and y in green", OPTION_FLAG,
     .offset = offsetof(ReadParams, dxt5nm)},
    {0},
};
