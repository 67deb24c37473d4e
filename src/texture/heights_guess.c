/* What a file does not say about itself, judged from a sample of its texels. */
#include "texture/heights.h"

#include <cglm/struct.h>

enum { SAMPLES = 1024 };

/* Spreads the samples evenly but on no grid, so that they cannot keep in step with a pattern. */
static void sample_place(int index, int width, int height, int *x, int *y)
{
    const double golden = 0.6180339887498949 * index;
    *x = (int)((golden - floor(golden)) * width);
    *y = index * height / SAMPLES;
}

/* Sums over the sampled texels, read as vectors. */
typedef struct {
    float count;
    float units, near_units, without_blue; /* counts */
    vec3s sum;
    float xx, yy, xy;
} VectorSums;

static VectorSums vectors_sum(const Image *image)
{
    VectorSums sums = {0};
    for (int i = 0; i < SAMPLES; i++) {
        int x, y;
        float texel[4];
        sample_place(i, image->width, image->height, &x, &y);
        image_get_span(image, x, y, 1, 4, texel);
        if (!(texel[0] + texel[1] + texel[2] > 0)) /* bakers leave unused texels black */
            continue;
        const vec3s m = {{2 * texel[0] - 1, 2 * texel[1] - 1, 2 * texel[2] - 1}};
        const float length = glms_vec3_norm(m);
        sums.count++;
        sums.units += (float)(fabsf(length - 1) < 0.04f);
        sums.near_units += (float)(length > 0.7f && length < 1.5f);
        sums.without_blue += (float)(texel[2] == 0);
        sums.sum = glms_vec3_add(sums.sum, m);
        sums.xx += m.x * m.x;
        sums.yy += m.y * m.y;
        sums.xy += m.x * m.y;
    }
    return sums;
}

/* A clean normal map holds unit vectors whose mean points outwards. A map that was compressed or
 * never normalised, or that lacks blue, must also be level on average, and its red and green must
 * not rise together as they do in tinted heights. */
bool texture_holds_normals(const Texture *texture)
{
    const Image *image = &texture->images[0][0];
    if (image->channels < 3 || texture->is_signed)
        return image->channels > 1;
    const VectorSums sums = vectors_sum(image);
    if (sums.count == 0)
        return false;
    const vec3s mean = glms_vec3_divs(sums.sum, sums.count);
    const float lean = hypotf(mean.x, mean.y);
    if (sums.units > 0.9f * sums.count && mean.z > lean)
        return true;
    const float xx = sums.xx / sums.count - mean.x * mean.x;
    const float yy = sums.yy / sums.count - mean.y * mean.y;
    const float xy = sums.xy / sums.count - mean.x * mean.y;
    const bool tinted = xy > 1e-5f && xy * xy > 0.9f * xx * yy;
    return lean < 0.15f && !tinted &&
           (sums.without_blue == sums.count ||
            (mean.z > 0.5f && sums.near_units > 0.8f * sums.count));
}

static uint16_t bytes_swapped(uint16_t sample)
{
    return (uint16_t)(sample << 8 | sample >> 8);
}

/* How much neighbours differ, as a share of how much distant texels differ. */
static double roughness(const Image *image, bool swapped)
{
    double near = 0, far = 1, previous = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int x, y;
        double values[3];
        sample_place(i * 389 % SAMPLES, image->width - 1, image->height - 1, &x, &y);
        for (int k = 0; k < 3; k++) {
            const uint16_t sample = *(const uint16_t *)image_texel(image, x + k % 2, y + k / 2);
            values[k] = swapped ? bytes_swapped(sample) : sample;
        }
        near += fabs(values[1] - values[0]) + fabs(values[2] - values[0]);
        far += i > 0 ? fabs(values[0] - previous) : 0;
        previous = values[0];
    }
    return near / far;
}

void heights_fix_byte_order(Image *image, const char *name)
{
    enum { LEAST_SIDE = 16 }; /* in a smaller image, smoothness may be chance */
    if (image->channels != 1 || image->type != SAMPLE_U16 || image->width < LEAST_SIDE ||
        image->height < LEAST_SIDE)
        return;
    const double swapped = roughness(image, true);
    if (swapped == 0 || 3 * swapped >= roughness(image, false))
        return;
    notice("%s: is far smoother in big-endian byte order, so it is read that way", name);
    uint16_t *samples = image->data;
#pragma omp simd
    for (int i = 0; i < image->width * image->height; i++)
        samples[i] = bytes_swapped(samples[i]);
}
