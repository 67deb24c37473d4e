/* With heights h from 0 to 1, a depth D, a map W texels wide and slopes per texel along +u and +v:
 *
 *     m = normalize(-D W dh/du, -D W dh/dv, 1)
 *
 * v runs up, so the next texel in +v is in the row before. */
#include "texture/normals.h"
#include "texture/regions.h"

/* A slope is the difference between the texel ahead and the one `back` steps behind, averaged over
 * three parallel lines. The weights are scaled so that a ramp gives its true slope. */
typedef struct {
    int back;
    float middle, sides;
} KernelWeights;

static const KernelWeights kernels[] = {
    [KERNEL_CENTRAL] = {1, 1 / 2.0f, 0},
    [KERNEL_FORWARD] = {0, 1, 0},
    [KERNEL_SOBEL] = {1, 2 / 8.0f, 1 / 8.0f},
    [KERNEL_SCHARR] = {1, 10 / 32.0f, 3 / 32.0f},
};

typedef struct {
    const NormalSource *source;
    Image *result; /* two channels are du and dv */
    int top;       /* the row of the heights at which the result begins */
} NormalJob;

/* A span of vectors, one array a component. */
typedef struct {
    float x[SPAN_TEXELS], y[SPAN_TEXELS], z[SPAN_TEXELS];
} Vectors;

static int edge_index(int index, int size, Edge edge)
{
    if (index < 0)
        return edge == EDGE_WRAP ? size - 1 : 0;
    if (index >= size)
        return edge == EDGE_WRAP ? 0 : size - 1;
    return index;
}

/* Fills row[-1] to row[region.width]. */
static void heights_read(const NormalJob *job, Region region, int y, float *row)
{
    const Image *heights = job->source->heights;
    Edge edge = job->source->params.edge;
    y = edge_index(job->top + y, heights->height, edge);
    image_get_span(heights, edge_index(region.x - 1, heights->width, edge), y, 1, 1, row - 1);
    image_get_span(heights, region.x, y, region.width, 1, row);
    image_get_span(heights, edge_index(region.x + region.width, heights->width, edge), y, 1, 1,
                   row + region.width);
}

static void slopes_measure(const float *above, const float *row, const float *below,
                           const KernelWeights *kernel, int count, Vectors *slopes)
{
    const float *left = row - kernel->back, *behind = kernel->back ? below : row;
    float middle = kernel->middle, sides = kernel->sides;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        slopes->x[i] = middle * (row[i + 1] - left[i]);
        slopes->y[i] = middle * (above[i] - behind[i]);
    }
    if (sides == 0)
        return;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float rising = above[i + 1] - below[i - 1], falling = below[i + 1] - above[i - 1];
        slopes->x[i] += sides * (rising + falling);
        slopes->y[i] += sides * (rising - falling);
    }
}

/* Beside a NaN or an infinity the surface is level. The bound keeps the square finite. */
static ALWAYS_INLINE float usable_slope(float slope)
{
    return fabsf(slope) < 1e18f ? slope : 0;
}

static void slopes_to_normals(Vectors *vectors, int count, float x_scale, float y_scale)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float x = usable_slope(vectors->x[i] * x_scale), y = usable_slope(vectors->y[i] * y_scale);
        float z = 1 / sqrtf(x * x + y * y + 1);
        vectors->x[i] = x * z;
        vectors->y[i] = y * z;
        vectors->z[i] = z;
    }
}

static void normals_pack_16(const Vectors *normals, size_t count, uint16_t *texels)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        texels[3 * i] = component_pack(normals->x[i]);
        texels[3 * i + 1] = component_pack(normals->y[i]);
        texels[3 * i + 2] = component_pack(normals->z[i]);
    }
}

static ALWAYS_INLINE void interleave(const Vectors *normals, size_t count, size_t channels,
                                     float scale, float offset, float *texels)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        texels[i * channels] = normals->x[i] * scale + offset;
        texels[i * channels + 1] = normals->y[i] * scale + offset;
        if (channels > 2)
            texels[i * channels + 2] = normals->z[i] * scale + offset;
        if (channels > 3)
            texels[i * channels + 3] = 1;
    }
}

static void normals_store(const Vectors *normals, Region region, int y, Image *result)
{
    const size_t count = (size_t)region.width;
    if (result->channels == 3 && result->type == SAMPLE_U16) {
        normals_pack_16(normals, count, image_texel(result, region.x, y));
        return;
    }
    float texels[4 * SPAN_TEXELS];
    if (result->channels == 2 && result->type == SAMPLE_F32)
        interleave(normals, count, 2, 1, 0, texels);
    else if (result->channels == 2)
        interleave(normals, count, 2, 127 / 255.0f, 128 / 255.0f, texels);
    else if (result->channels == 3)
        interleave(normals, count, 3, 0.5f, 0.5f, texels);
    else
        interleave(normals, count, 4, 0.5f, 0.5f, texels);
    image_put_span(result, region.x, y, region.width, texels);
}

static void normals_of_region(const void *context, Region region)
{
    const NormalJob *job = context;
    const NormalParams *params = &job->source->params;
    const float scale = -params->depth * (float)job->result->width * params->scale;
    float rows[3][SPAN_TEXELS + 2];
    float *above = rows[0] + 1, *row = rows[1] + 1, *below = rows[2] + 1;
    heights_read(job, region, region.top - 1, above);
    heights_read(job, region, region.top, row);
    for (int y = region.top; y < region.bottom; y++) {
        Vectors vectors;
        heights_read(job, region, y + 1, below);
        slopes_measure(above, row, below, &kernels[params->kernel], region.width, &vectors);
        slopes_to_normals(&vectors, region.width, scale, params->y == NORMAL_Y_UP ? scale : -scale);
        normals_store(&vectors, region, y, job->result);
        float *spare = above;
        above = row;
        row = below;
        below = spare;
    }
}

void LANES_NAME(normals_fill)(const NormalSource *source, int top, bool discard, Image *rows)
{
    regions_run_discarding(discard ? source->heights : NULL, rows, "making normals",
                           normals_of_region, &(NormalJob){source, rows, top});
}
