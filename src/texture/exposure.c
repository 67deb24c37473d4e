#include "texture/exposure.h"

#include <math.h>
#include <stdlib.h>

#define INFINITE_LIGHT 65504.0f /* an infinity is most often a half float that overflowed */
#define LIGHT_LIMIT 1e18f       /* its square is still finite */
#define MIDDLE_GREY 0.27f       /* where the typical light lands on the tone curve */
#define FADING_LIGHT 3.0f       /* a colour this bright has gone a quarter of the way to white */
#define INTEGER_GAMMA 2.2f
#define CLIPPED_WHITE 1.1f /* lossy compression takes a white of 1 a little further */

/* METERING_SCENE limits the gain in two ways. It is at most the gain that shows a light of 0.18 as
 * middle grey. And it leaves no more than 2% of the picture brighter than MOST_HIGHLIGHT. */
#define MOST_GAIN (MIDDLE_GREY / 0.18f)
#define MOST_HIGHLIGHT 24.0f

enum { METER_GRID = 32 }; /* each face is metered at so many places across and down */

static const char *const metering_names[] = {
    [METERING_SCENE] = "scene", [METERING_AVERAGE] = "average", NULL};

const Option metering_options[] = {
    {"metering", "WAY",
     "whether a dark HDR environment stays dark (scene) or becomes mid-grey (average)",
     OPTION_CHOICE, offsetof(Exposure, metering), .choices = CHOICES(metering_names)},
    {0},
};

static ALWAYS_INLINE float usable_light(float light)
{
    light = light > 0 ? light : 0;
    return light < LIGHT_LIMIT ? light : INFINITE_LIGHT;
}

static void lights_clean(float *texels, int count, int channels, const void *unused)
{
    (void)unused;
#pragma omp simd
    for (int i = 0; i < count * channels; i++)
        texels[i] = usable_light(texels[i]);
}

bool exposure_clean(Texture *texture, Error *error)
{
    const Image *first = &texture->images[0][0];
    return first->type != SAMPLE_F32 ||
           texture_map(texture, first->channels, SAMPLE_F32, (TexelMap){lights_clean, NULL}, error);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

typedef struct {
    /* The geometric mean of the luma, less the darkest quarter and the brightest twentieth, so that
     * neither a black floor nor the sun sets the exposure. */
    float typical_light;

    /* The highlights pile up at 1, with nothing beyond: a finished picture that is only stored in
     * floats. The tone curve would turn its white into grey. */
    bool is_clipped;

    float highlight;      /* a fiftieth of the picture is brighter */
    bool is_mostly_black; /* so that typical_light is that of the lamps */
} Reading;

static Reading meter_read(const Texture *texture)
{
    float lights[CUBE_FACES * METER_GRID * METER_GRID];
    const size_t places = (size_t)texture->faces * METER_GRID * METER_GRID;
    size_t count = 0;
    for (int face = 0; face < texture->faces; face++) {
        const Image *image = &texture->images[face][0];
        for (int place = 0; place < METER_GRID * METER_GRID; place++) {
            int x = (2 * (place % METER_GRID) + 1) * image->width / (2 * METER_GRID);
            int y = (2 * (place / METER_GRID) + 1) * image->height / (2 * METER_GRID);
            image_get_span(image, x, y, 1, 1, &lights[count]);
            count += lights[count] > 1 / LIGHT_LIMIT && lights[count] < LIGHT_LIMIT;
        }
    }
    if (count == 0)
        return (Reading){.typical_light = MIDDLE_GREY};
    qsort(lights, count, sizeof lights[0], compare_floats);
    size_t first = count / 4, end = count - count / 20;
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += log2f(lights[i]);
    const float brightest = lights[count - 1];
    return (Reading){
        .typical_light = (float)exp2(sum / (double)(end - first)),
        .is_clipped = brightest < CLIPPED_WHITE && lights[count - 1 - count / 50] > 0.99f,
        .highlight = places / 50 < count ? lights[count - 1 - places / 50] : 0,
        .is_mostly_black = count < places / 4,
    };
}

/* x / sqrt(x^2 + 1) is linear in the shadows and bends smoothly towards 1. Its square root is the
 * screen's value: a gamma of 2, which has a little more contrast than sRGB's, as film has. */
static ALWAYS_INLINE float tone_curve(float light)
{
    light = light < LIGHT_LIMIT ? light : LIGHT_LIMIT;
    return sqrtf(light / sqrtf(light * light + 1));
}

static ALWAYS_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

/* Very bright colours fade towards white. Otherwise an orange lamp would clip to pure yellow. */
static ALWAYS_INLINE void colors_tone_map(float *texels, size_t count, size_t channels, float gain)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float *texel = texels + i * channels;
        float red = usable_light(texel[0]) * gain, green = usable_light(texel[1]) * gain;
        float blue = usable_light(texel[2]) * gain, peak = larger(larger(red, green), blue);
        float fade = peak / (peak + FADING_LIGHT);
        fade *= fade;
        texel[0] = tone_curve(red + fade * (peak - red));
        texel[1] = tone_curve(green + fade * (peak - green));
        texel[2] = tone_curve(blue + fade * (peak - blue));
    }
}

static void lights_tone_map(float *texels, int count, int channels, const void *params)
{
    float gain = *(const float *)params;
    if (channels == 4)
        colors_tone_map(texels, (size_t)count, 4, gain);
    else if (channels == 3)
        colors_tone_map(texels, (size_t)count, 3, gain);
    else
        for (int i = 0; i < count * channels; i++)
            texels[i] = tone_curve(usable_light(texels[i]) * gain);
}

static void lights_scale(float *texels, int count, int channels, const void *gain)
{
    for (int c = 0; c < channels && c < 3; c++)
        for (int i = c; i < count * channels; i += channels)
            texels[i] *= *(const float *)gain;
}

static bool exposure_exceeds(const Texture *texture, float limit)
{
    for (int face = 0; face < texture->faces; face++) {
        const Image *image = &texture->images[face][0];
        const size_t count = (size_t)image->width * image->height * image->channels;
        for (size_t i = 0; i < count; i++)
            if (((const float *)image->data)[i] > limit)
                return true;
    }
    return false;
}

/* The sRGB curve (IEC 61966-2-1). Alpha stays as it is. */
static void lights_encode(float *texels, int count, int channels, const void *gain)
{
    for (int c = 0; c < channels && c < 3; c++)
        for (int i = c; i < count * channels; i += channels) {
            const float light = usable_light(texels[i]) * *(const float *)gain;
            texels[i] =
                light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
        }
}

float srgb_to_linear(float stored)
{
    return stored <= 0.04045f ? stored / 12.92f : powf((stored + 0.055f) / 1.055f, 2.4f);
}

static void lights_decode(float *texels, int count, int channels, const void *unused)
{
    (void)unused;
    for (int c = 0; c < channels && c < 3; c++)
        for (int i = c; i < count * channels; i += channels)
            texels[i] = srgb_to_linear(texels[i]);
}

bool exposure_linearize(Texture *texture, Error *error)
{
    const Image *first = &texture->images[0][0];
    return first->type == SAMPLE_F32 || texture_map(texture, first->channels, SAMPLE_F32,
                                                    (TexelMap){lights_decode, NULL}, error);
}

bool exposure_brighten(Texture *texture, float stops, Error *error)
{
    const Image *first = &texture->images[0][0];
    float gain = exp2f(first->type == SAMPLE_F32 ? stops : stops / INTEGER_GAMMA);
    return stops == 0 || texture_map(texture, first->channels, first->type,
                                     (TexelMap){lights_scale, &gain}, error);
}

bool exposure_develop(Texture *texture, Exposure exposure, int channels, SampleType type,
                      Error *error)
{
    const float stops = exposure.stops;
    const bool floats = texture->images[0][0].type == SAMPLE_F32;
    const Reading reading = floats ? meter_read(texture) : (Reading){.is_clipped = true};
    const bool by_scene = floats && exposure.metering == METERING_SCENE;
    float gain = exp2f(stops);
    if (by_scene && (reading.is_clipped || !exposure_exceeds(texture, CLIPPED_WHITE)))
        return texture_map(texture, channels, type, (TexelMap){lights_encode, &gain}, error);
    if (reading.is_clipped)
        return exposure_brighten(texture, stops, error) &&
               texture_convert(texture, channels, type, error);

    const float most = fminf(MOST_GAIN, MOST_HIGHLIGHT / fmaxf(reading.highlight, 1));
    if (by_scene && (reading.is_mostly_black || MIDDLE_GREY / reading.typical_light > most))
        gain *= most;
    else
        gain = fminf(gain * MIDDLE_GREY / reading.typical_light, LIGHT_LIMIT);
    return texture_map(texture, channels, type, (TexelMap){lights_tone_map, &gain}, error);
}
