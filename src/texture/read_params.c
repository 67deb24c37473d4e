#include "texture/read_params.h"

#include "texture/image.h"

static const char *const ati2_orders[] = {[ATI2_XY] = "xy", [ATI2_YX] = "yx", NULL};
static const char *const byte_orders[] = {
    [BYTES_AUTO] = "auto", [BYTES_LITTLE] = "little", [BYTES_BIG] = "big", NULL};

const Option read_options[] = {
    {"raw-size", "WxH", "the shape of raw files that are not square", OPTION_SIZE,
     offsetof(ReadParams, raw_size), .min = 1, .max = IMAGE_SIDE_LIMIT},
    {"byte-order", "ORDER", "of raw files; auto is little, unless that gives noise", OPTION_CHOICE,
     offsetof(ReadParams, byte_order), .choices = CHOICES(byte_orders)},
    {"dxt5nm", NULL, "the normal map holds x in alpha and y in green", OPTION_FLAG,
     .offset = offsetof(ReadParams, dxt5nm)},
    {"ati2-order", "ORDER", "the order of the channels in an ATI2 file; Direct3D 9 reads yx",
     OPTION_CHOICE, offsetof(ReadParams, ati2_order), .choices = CHOICES(ati2_orders)},
    {"keep-faces", NULL, "take a sky's faces as they are, whether or not their edges meet",
     OPTION_FLAG, .offset = offsetof(ReadParams, keep_faces)},
    {0},
};
