#include <assert.h>
#include <float.h>
#include <string.h>

#include "texture/mipmaps.h"
#include "texture/normals.h"
#include "texture/regions.h"

typedef struct {
    const Image *from;
    Image *to;
    Mean mean;
} Shrinking;

/* ---- Exact halving of 8-bit colours and 16-bit normals, which is most of a start-up ---- */

/* Ties go to the even value, so that a long chain does not drift upwards. */
static ALWAYS_INLINE uint8_t quarter(uint16_t sum)
{
    return (uint8_t)((uint16_t)(sum + 1 + (sum >> 2 & 1)) >> 2);
}

/* Takes the mean at every source texel, which needs no shuffles, and keeps every other one. */
static void halve_values(const uint8_t *upper, const uint8_t *lower, size_t count, size_t channels,
                         uint8_t *texels)
{
    uint8_t means[8 * SPAN_TEXELS], kept[4 * SPAN_TEXELS];
#pragma omp simd
    for (size_t i = 0; i < (2 * count - 1) * channels; i++)
        means[i] = quarter(upper[i] + upper[i + channels] + lower[i] + lower[i + channels]);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(&kept[i * channels], &means[2 * i * channels], 4);
    memcpy(texels, kept, count * channels);
}

/* Three channels of SAMPLE_U16. The compiler vectorises a stride of 3 or of 2, but not of 6, so the
 * channels are separated first. The tiny addition to z makes vectors that cancel flat. */
static void halve_16(const uint16_t *upper, const uint16_t *lower, size_t count, Mean mean,
                     uint16_t *texels)
{
    int xs[2 * SPAN_TEXELS], ys[2 * SPAN_TEXELS], zs[2 * SPAN_TEXELS];
#pragma omp simd
    for (size_t i = 0; i < 2 * count; i++) {
        xs[i] = upper[3 * i] + lower[3 * i] - UINT16_MAX;
        ys[i] = upper[3 * i + 1] + lower[3 * i + 1] - UINT16_MAX;
        zs[i] = upper[3 * i + 2] + lower[3 * i + 2] - UINT16_MAX;
    }
    const bool unit = mean == MEAN_OF_NORMALS;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const float x = (float)(xs[2 * i] + xs[2 * i + 1]), y = (float)(ys[2 * i] + ys[2 * i + 1]);
        const float z = (float)(zs[2 * i] + zs[2 * i + 1]) + 1e-12f;
        const float length = sqrtf(x * x + y * y + z * z);
        const float scale = 1 / (unit ? length : 2.0f * UINT16_MAX);
        texels[3 * i] = component_pack(x * scale);
        texels[3 * i + 1] = component_pack(y * scale);
        texels[3 * i + 2] = component_pack(z * scale);
    }
}

static bool can_halve(const Shrinking *job)
{
    const Image *from = job->from;
    if (from->width != 2 * job->to->width || from->height != 2 * job->to->height)
        return false;
    if (from->type == SAMPLE_U8)
        return job->mean == MEAN_OF_VALUES;
    return from->type == SAMPLE_U16 && from->channels == 3;
}

static void halve_region(const Shrinking *job, Region region)
{
    for (int y = region.top; y < region.bottom; y++) {
        const void *upper = image_texel(job->from, 2 * region.x, 2 * y);
        const void *lower = image_texel(job->from, 2 * region.x, 2 * y + 1);
        void *texels = image_texel(job->to, region.x, y);
        if (job->from->type == SAMPLE_U16)
            halve_16(upper, lower, (size_t)region.width, job->mean, texels);
        else
            halve_values(upper, lower, (size_t)region.width, (size_t)job->to->channels, texels);
    }
}

/* ---- Any other shrinking ---- */

/* A side that goes from F texels to T is measured in F T units, so that all lengths are whole
 * numbers: source texel i starts at i T, and result texel j at j F. */

static void add_weighted(const float *samples, float weight, int count, float *sums)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        sums[i] += weight * (fabsf(samples[i]) <= FLT_MAX ? samples[i] : 0);
}

/* The means of `count` source columns from x on, over the height of the result's row y. */
static void columns_average(const Shrinking *job, int x, int y, int count, float *columns)
{
    int from = job->from->height, to = job->to->height, channels = job->to->channels;
    int start = y * from, end = start + from;
    memset(columns, 0, (size_t)(count * channels) * sizeof(float));
    for (int row = start / to; start < end; row++) {
        int next = (row + 1) * to < end ? (row + 1) * to : end;
        float samples[4 * SPAN_TEXELS];
        image_get_span(job->from, x, row, count, channels, samples);
        add_weighted(samples, (float)(next - start) / (float)from, count * channels, columns);
        start = next;
    }
}

/* Every texel is handled as four floats. What spills past its channels is overwritten by the next
 * texel, or lands in the padding. */
static void row_average(const Shrinking *job, Region region, int y, float *texels)
{
    int from = job->from->width, to = job->to->width, channels = job->to->channels;
    int last = ((region.x + region.width) * from - 1) / to;
    int outside = region.x * from % to; /* the part of the first column left of the region */
    int wanted = from;                  /* the length that the current texel still lacks */
    float unit = 1 / (float)from, sum[4] = {0};
    for (int x = region.x * from / to; x <= last; x += SPAN_TEXELS) {
        float columns[4 * SPAN_TEXELS + 4];
        int count = span_length(x, last + 1);
        columns_average(job, x, y, count, columns);
        memset(&columns[(ptrdiff_t)count * channels], 0, sizeof sum);
        for (const float *column = columns; count-- > 0; column += channels) {
            int length = to - outside;
            outside = 0;
            if (length >= wanted) {
                for (int c = 0; c < 4; c++)
                    sum[c] += (float)wanted * unit * column[c];
                memcpy(texels, sum, sizeof sum);
                memset(sum, 0, sizeof sum);
                texels += channels;
                length -= wanted;
                wanted = from;
            }
            for (int c = 0; c < 4; c++)
                sum[c] += (float)length * unit * column[c];
            wanted -= length;
        }
    }
}

/* Vectors that cancel, up to the error of floats, give a flat normal. */
static void normalize_texels(float *texels, int count, int channels)
{
    for (; count-- > 0; texels += channels) {
        float x = texels[0] - 0.5f, y = texels[1] - 0.5f, z = texels[2] - 0.5f;
        const float length = sqrtf(x * x + y * y + z * z);
        const float scale = length > 1e-6f ? 0.5f / length : 0;
        texels[0] = x * scale + 0.5f;
        texels[1] = y * scale + 0.5f;
        texels[2] = scale > 0 ? z * scale + 0.5f : 1;
    }
}

static void shrink_region(const void *context, Region region)
{
    const Shrinking *job = context;
    if (can_halve(job)) {
        halve_region(job, region);
        return;
    }
    float texels[4 * SPAN_TEXELS + 4] = {0};
    for (int y = region.top; y < region.bottom; y++) {
        row_average(job, region, y, texels);
        if (job->mean == MEAN_OF_NORMALS)
            normalize_texels(texels, region.width, job->to->channels);
        image_put_span(job->to, region.x, y, region.width, texels);
    }
}

bool LANES_NAME(image_shrink)(const Image *from, int width, int height, Mean mean, Image *to,
                              Error *error)
{
    assert(width <= from->width && height <= from->height);
    assert(mean != MEAN_OF_NORMALS || from->channels >= 3);
    if (!image_alloc(to, width, height, from->channels, from->type, error))
        return false;
    regions_run(to, "shrinking", shrink_region, &(Shrinking){from, to, mean});
    return true;
}
