#include "texture/guess.h"

#include <cglm/struct.h>

enum { SAMPLE_LIMIT = 4096 };

static int sample_count(int width, int height)
{
    return width * height < SAMPLE_LIMIT ? width * height : SAMPLE_LIMIT;
}

/* Spreads the samples evenly but on no grid, so that they cannot keep in step with a pattern. */
static void sample_place(int index, int width, int height, int *x, int *y)
{
    const double golden = 0.6180339887498949 * index;
    *x = (int)((golden - floor(golden)) * width);
    *y = index * height / sample_count(width, height);
}

/* What a map holds */

/* Sums for the correlation of two quantities whose means are zero. */
typedef struct {
    float ab, aa, bb;
} Products;

static void products_add(Products *sums, float a, float b)
{
    *sums = (Products){sums->ab + a * b, sums->aa + a * a, sums->bb + b * b};
}

static float correlation(Products sums)
{
    return sums.ab / (sqrtf(sums.aa * sums.bb) + 1e-9f);
}

/* Sums over samples of 2 x 2 texels. Samples of constant grey or black are left out, since baking
 * tools fill unused texels with those. */
typedef struct {
    float count, units, sloped, negatives; /* samples: all, of unit length, not level, negative */
    vec3s sum;
    float color, blue;  /* the distance from grey, and the size of blue as stored */
    Products curl;      /* red's change down the rows, and green's change along them */
    Products red_green; /* red's and green's changes in the same direction */
    Products blue_rest; /* likewise blue's change, and the sum of the other two */
} Survey;

/* Each sample gets about the same weight, so that a few sharp edges cannot outvote the rest. */
static void changes_add(Survey *survey, vec3s along, vec3s down)
{
    const float weight = 1 / (0.1f + glms_vec4_norm((vec4s){{along.x, along.y, down.x, down.y}}));
    products_add(&survey->curl, weight * down.x, weight * along.y);
    for (int i = 0; i < 2; i++) {
        const vec3s change = glms_vec3_scale(i ? down : along, weight);
        products_add(&survey->red_green, change.x, change.y);
        products_add(&survey->blue_rest, change.z, change.x + change.y);
    }
}

static Survey map_survey(const Image *image, bool is_signed)
{
    const int count = sample_count(image->width, image->height);
    Survey survey = {0};
    for (int i = 0; i < count; i++) {
        int x, y;
        vec3s m[4];
        sample_place(i, image->width, image->height, &x, &y);
        for (int k = 0; k < 4; k++)
            image_get_span(image, x + (k % 2 && x + 1 < image->width),
                           y + (k / 2 && y + 1 < image->height), 1, 3, m[k].raw);
        const vec3s stored = m[0], falling = glms_vec3_sub(m[3], m[0]),
                    rising = glms_vec3_sub(m[1], m[2]);
        const float change = glms_vec3_norm(falling) + glms_vec3_norm(rising);
        const vec3s vector = is_signed ? stored : glms_vec3_subs(glms_vec3_scale(stored, 2), 1);
        const bool is_unused = change == 0 && glms_vec3_max(stored) == glms_vec3_min(stored);
        if (is_unused || !isfinite(change))
            continue;
        survey.count++;
        survey.units += (float)(fabsf(glms_vec3_norm(vector) - 1) < 0.04f);
        survey.sloped += (float)(change > 0);
        survey.negatives += (float)(fminf(stored.x, stored.y) < -0.01f);
        survey.sum = glms_vec3_add(survey.sum, vector);
        survey.color += fabsf(stored.x - stored.y) + fabsf(stored.z - stored.y);
        survey.blue += fabsf(stored.z);
        changes_add(&survey, glms_vec3_add(falling, rising), glms_vec3_sub(falling, rising));
    }
    return survey;
}

/* Floats run from -1 to 1 if they are unit vectors as they stand, or are often negative. */
static bool floats_are_signed(const Image *image)
{
    const Survey survey = map_survey(image, true);
    return survey.units > 0.9f * survey.count || survey.negatives > 0.1f * survey.count;
}

/* The mixed derivatives of a surface are equal. So in any map of slopes, red's change down the rows
 * follows green's change along them: against it if green points up, and with it if green points
 * down. A tinted picture with slanted lines does that too, but its channels also rise together. */
static bool holds_slopes(const Survey *survey)
{
    const float curl = fabsf(correlation(survey->curl));
    const float tint = fabsf(correlation(survey->red_green));
    return curl > fmaxf(0.12f, 4 / sqrtf(survey->sloped)) && tint < fmaxf(0.4f, curl - 0.02f) &&
           fabsf(correlation(survey->blue_rest)) < 0.7f;
}

MapGuess map_guess(const Texture *texture)
{
    const Image *image = &texture->images[0][0];
    MapGuess guess = {CONTENT_HEIGHTS, -1, .is_signed = texture->is_signed};
    if (image->channels == 1)
        return guess;
    guess.is_signed = guess.is_signed || (image->type == SAMPLE_F32 && floats_are_signed(image));
    const Survey survey = map_survey(image, guess.is_signed);
    const vec3s mean = glms_vec3_divs(survey.sum, survey.count); /* NaN fails every test below */
    const float units = survey.units / survey.count, lean = hypotf(mean.x, mean.y);
    const bool is_grey = survey.color <= 0.01f * survey.count; /* JPEG adds a little colour */

    /* A gamma of 2.2 takes a component of 0 to 0.46, and its inverse takes it to -0.56. Both curves
     * leave a normal map blue, unlike a pale picture with the same red and green. */
    guess.has_gamma = units < 0.5f && mean.z > fmaxf(0.5f, mean.x + 0.25f) &&
                      fabsf(mean.x - mean.y) < 0.1f && fabsf(fabsf(mean.x) - 0.5f) < 0.15f;
    guess.lacks_blue =
        image->channels == 2 || texture->has_luminance || survey.blue < 0.1f * survey.count;

    /* Either test will do. The test of slopes misses a map that varies along one axis only, and the
     * test of unit length misses a map whose vectors were shortened or biased. */
    const bool has_slopes = holds_slopes(&survey) && (lean < 0.3f || guess.has_gamma) &&
                            (mean.z > 0.25f || guess.lacks_blue);
    const bool has_units = (units > 0.9f && mean.z > lean) ||
                           (units > 0.3f && lean < 0.1f && (mean.z > 0.5f || guess.lacks_blue));
    if (!texture->is_signed && image->channels > 2 && (is_grey || !(has_slopes || has_units))) {
        guess.content = is_grey ? CONTENT_HEIGHTS : CONTENT_COLOR;
        return guess;
    }
    const float curl = correlation(survey.curl);
    if (fabsf(curl) > fmaxf(0.2f, 4 / sqrtf(survey.sloped)))
        guess.green = curl < 0 ? NORMAL_Y_UP : NORMAL_Y_DOWN;

    /* A du/dv map is signed, or is an ordinary picture with no blue whose v runs down. */
    const bool is_dudv = texture->is_signed
                             ? image->channels == 2 || texture->has_luminance
                             : image->channels > 2 && guess.lacks_blue && has_slopes && curl > 0;
    guess.content = is_dudv ? CONTENT_DUDV : CONTENT_NORMALS;
    return guess;
}

/* The byte order */

/* The RMS difference between texels at this distance, over that between any two texels. It is about
 * 1 for noise. Level ground is left out, since it is level in either byte order. Unless `swapped`,
 * returns NaN if the high byte takes few values, since noise would give it many. */
static double roughness(const Image *image, int distance, bool swapped)
{
    const int width = image->width - distance, height = image->height - distance;
    const int count = sample_count(width, height);
    double near = 0, sum = 0, squares = 0, used = 0;
    uint64_t seen = 0;
    for (int i = 0; i < count; i++) {
        int x, y;
        double values[3];
        sample_place(i, width, height, &x, &y);
        for (int k = 0; k < 3; k++) {
            const uint16_t *at = image_texel(image, x + k % 2 * distance, y + k / 2 * distance);
            values[k] = swapped ? __builtin_bswap16(*at) : *at;
        }
        if (values[0] == values[1] && values[0] == values[2])
            continue;
        near += pow(values[1] - values[0], 2) + pow(values[2] - values[0], 2);
        sum += values[0];
        squares += values[0] * values[0];
        used++;
        seen |= UINT64_C(1) << (int)(values[0] / 1024);
    }
    const double far = 4 * (squares - sum * sum / used);
    return swapped || __builtin_popcountll(seen) >= 48 ? sqrt(near / far) : NAN;
}

/* Tries several distances, because on a gentle slope even the wrong byte order is smooth from one
 * texel to the next. */
bool bytes_look_swapped(const Image *image)
{
    for (int distance = 1; 16 * distance <= image->width && 16 * distance <= image->height;
         distance *= 4) {
        const double as_it_is = roughness(image, distance, false);
        if (as_it_is > 0.8 && roughness(image, distance, true) < as_it_is / 3)
            return true;
    }
    return false;
}
