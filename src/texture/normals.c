/* With heights h from 0 to 1, a depth D, a map W texels wide and slopes per texel along +u and +v:
 *
 *     m = normalize(-D W dh/du, -D W dh/dv, 1)
 *
 * v runs up, so the next texel in +v is in the row before. */
#include "texture/normals.h"

#include <math.h>

#include "base/vectorize.h"
#include "texture/regions.h"

/* A slope is the difference between the texel ahead and the one `back` steps behind, averaged over
 * three parallel lines. The weights are scaled so that a ramp gives its true slope. */
typedef struct {
    const char *name;
    int back;
    float middle, sides;
} KernelWeights;

static const KernelWeights kernels[] = {
    [KERNEL_CENTRAL] = {"central", 1, 1 / 2.0f, 0},
    [KERNEL_FORWARD] = {"forward", 0, 1, 0},
    [KERNEL_SOBEL] = {"sobel", 1, 2 / 8.0f, 1 / 8.0f},
    [KERNEL_SCHARR] = {"scharr", 1, 10 / 32.0f, 3 / 32.0f},
    {0},
};

static const char *const edge_names[] = {[EDGE_WRAP] = "wrap", [EDGE_CLAMP] = "clamp", NULL};
static const char *const y_names[] = {[NORMAL_Y_UP] = "up", [NORMAL_Y_DOWN] = "down", NULL};
static const char *const terraces_names[] = {"smooth", "keep", NULL};
static const char *const auto_word[] = {"auto", NULL};

const Option normal_options[] = {
    {"depth", "D", "the height of white over black, as a fraction of the map's width",
     OPTION_NUMBERS, offsetof(NormalParams, depth), .min = -1000, .max = 1000},
    {"kernel", "NAME", "how slopes are measured", OPTION_CHOICE, offsetof(NormalParams, kernel),
     .choices = CHOICES(kernels)},
    {"edge", "MODE", "what lies beyond the height map's edges", OPTION_CHOICE,
     offsetof(NormalParams, edge), .choices = CHOICES(edge_names)},
    {"normal-y", "WAY", "where green points in a normal map file; Direct3D's is down",
     OPTION_CHOICE, offsetof(NormalParams, y), .choices = CHOICES(y_names)},
    {"bump-scale", "S", "multiplies each normal's x and y, also in a finished normal map",
     OPTION_NUMBERS, offsetof(NormalParams, scale), .min = -1000, .max = 1000},
    {"terraces", "WAY", "what becomes of the steps between whole-number heights", OPTION_CHOICE,
     offsetof(NormalParams, terraces), .choices = CHOICES(terraces_names)},
    {"range", "auto|LOW,HIGH", "the heights that count as black and as white", OPTION_NUMBERS,
     offsetof(NormalParams, range), .min = -1e30, .max = 1e30, .count = 2,
     .choices = CHOICES(auto_word)},
    {0},
};

/* A span of vectors, one array a component. */
typedef struct {
    float x[SPAN_TEXELS], y[SPAN_TEXELS], z[SPAN_TEXELS];
} Vectors;

typedef struct {
    const Image *heights;
    NormalParams params;
    Image *result; /* two channels are du and dv */
} NormalJob;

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
    const Image *heights = job->heights;
    Edge edge = job->params.edge;
    y = edge_index(y, heights->height, edge);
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

static void normals_pack(const Vectors *normals, int count, uint32_t *texels)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        texels[i] = normal_pack(normals->x[i], normals->y[i], normals->z[i], UINT8_MAX);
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

static void normals_interleave(const Vectors *normals, size_t count, const Image *result,
                               float *texels)
{
    if (result->channels == 2 && result->type == SAMPLE_F32)
        interleave(normals, count, 2, 1, 0, texels);
    else if (result->channels == 2)
        interleave(normals, count, 2, 127 / 255.0f, 128 / 255.0f, texels);
    else if (result->channels == 3)
        interleave(normals, count, 3, 0.5f, 0.5f, texels);
    else
        interleave(normals, count, 4, 0.5f, 0.5f, texels);
}

static void normals_store(const Vectors *normals, Region region, int y, Image *result)
{
    if (result->channels == 4 && result->type == SAMPLE_U8) {
        normals_pack(normals, region.width, image_texel(result, region.x, y));
    } else {
        float texels[4 * SPAN_TEXELS];
        normals_interleave(normals, (size_t)region.width, result, texels);
        image_put_span(result, region.x, y, region.width, texels);
    }
}

static void normals_of_region(const void *context, Region region)
{
    const NormalJob *job = context;
    float scale = -job->params.depth * (float)job->heights->width;
    float rows[3][SPAN_TEXELS + 2];
    float *above = rows[0] + 1, *row = rows[1] + 1, *below = rows[2] + 1;
    heights_read(job, region, region.top - 1, above);
    heights_read(job, region, region.top, row);
    for (int y = region.top; y < region.bottom; y++) {
        Vectors vectors;
        heights_read(job, region, y + 1, below);
        slopes_measure(above, row, below, &kernels[job->params.kernel], region.width, &vectors);
        slopes_to_normals(&vectors, region.width, scale,
                          job->params.y == NORMAL_Y_UP ? scale : -scale);
        normals_store(&vectors, region, y, job->result);
        float *spare = above;
        above = row;
        row = below;
        below = spare;
    }
}

bool normals_from_heights(const Image *heights, const NormalParams *params, int channels,
                          SampleType type, Image *normals, Error *error)
{
    if (!image_alloc(normals, heights->width, heights->height, channels, type, error))
        return false;
    regions_run(normals, "making normals", normals_of_region,
                &(NormalJob){heights, *params, normals});
    return true;
}

bool dudv_from_heights(const Image *heights, const NormalParams *params, SampleType type,
                       Image *dudv, Error *error)
{
    NormalParams downwards = *params;
    downwards.y = NORMAL_Y_DOWN;
    return normals_from_heights(heights, &downwards, 2, type, dudv, error);
}
