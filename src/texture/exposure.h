/* From the light in an environment to the values that a screen shows. */
#ifndef EMBM_TEXTURE_EXPOSURE_H
#define EMBM_TEXTURE_EXPOSURE_H

#include "base/options.h"
#include "texture/texture.h"

/* How an environment in floats is exposed before `stops` apply. */
typedef enum {
    METERING_SCENE,   /* dark rooms stay dark, and light that ends at 1 is only encoded as sRGB */
    METERING_AVERAGE, /* the typical light becomes mid-grey, and clipped light stays as it is */
} Metering;

/* All zeros is the default. */
typedef struct {
    float stops;
    Metering metering;
} Exposure;

/* The option --metering. Its offset is into an Exposure. */
extern const Option metering_options[];

/* Makes floats usable as light: NaN and negative values become 0, and an infinity very bright. */
bool exposure_clean(Texture *texture, Error *error);

/* The linear light that an sRGB screen shows for a stored value. */
float srgb_to_linear(float stored);

/* Turns integers into floats of linear light. Under METERING_SCENE those look as the integers
 * did. */
bool exposure_linearize(Texture *texture, Error *error);

/* Doubles the light `stops` times. Floats are light itself, and integers have a gamma of 2.2. */
bool exposure_brighten(Texture *texture, float stops, Error *error);

/* Converts to an integer `type`. Floats are exposed as the metering says, brightened, and
 * tone-mapped or encoded. Integers are only brightened. */
bool exposure_develop(Texture *texture, Exposure exposure, int channels, SampleType type,
                      Error *error);

#endif
