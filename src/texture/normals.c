/* With heights h from 0 to 1, a depth D, a map W texels wide and slopes per texel along +u and +v:
 *
 *     m = normalize(-D W dh/du, -D W dh/dv, 1)
 *
 * v runs up, so the next texel in +v is in the row before. */
#include "texture/normals.h"

#include "texture/normals_lanes.h"

static const KernelWeights kernels[] = {
    [KERNEL_CENTRAL] = {"central", 1, 1 / 2.0f, 0},
    [KERNEL_FORWARD] = {"forward", 0, 1, 0},
    [KERNEL_SOBEL] = {"sobel", 1, 2 / 8.0f, 1 / 8.0f},
    [KERNEL_SCHARR] = {"scharr", 1, 10 / 32.0f, 3 / 32.0f},
    {0},
};

static const char *const edge_names[] = {[EDGE_WRAP] = "wrap", [EDGE_CLAMP] = "clamp", NULL};
const char *const normal_y_names[] = {[NORMAL_Y_UP] = "up", [NORMAL_Y_DOWN] = "down", NULL};
static const char *const terraces_names[] = {"smooth", "keep", NULL};
static const char *const from_names[] = {"auto", "heights", "normals", NULL};
const char *const range_words[] = {"auto", "full", NULL};

const Option normal_options[] = {
    {"from", "WHAT", "what a bump map holds; auto judges by its content", OPTION_CHOICE,
     offsetof(NormalParams, from), .choices = CHOICES(from_names)},
    {"depth", "D", "the height of white over black, as a fraction of the map's width",
     OPTION_NUMBERS, offsetof(NormalParams, depth), .min = -1000, .max = 1000},
    {"kernel", "NAME", "how slopes are measured", OPTION_CHOICE, offsetof(NormalParams, kernel),
     .choices = CHOICES(kernels)},
    {"edge", "MODE", "what lies beyond the height map's edges", OPTION_CHOICE,
     offsetof(NormalParams, edge), .choices = CHOICES(edge_names)},
    {"normal-y", "WAY", "where green points in a normal map file; Direct3D's is down",
     OPTION_CHOICE, offsetof(NormalParams, y), .choices = CHOICES(normal_y_names)},
    {"bump-scale", "S", "multiplies each normal's x and y, also in a finished normal map",
     OPTION_NUMBERS, offsetof(NormalParams, scale), .min = -1000, .max = 1000},
    {"terraces", "WAY", "what becomes of the steps between whole-number heights", OPTION_CHOICE,
     offsetof(NormalParams, terraces), .choices = CHOICES(terraces_names)},
    {"range", "auto|full|LOW,HIGH", "the file's numbers that count as black and as white",
     OPTION_NUMBERS, offsetof(NormalParams, range), .min = -1e30, .max = 1e30, .count = 2,
     .choices = CHOICES(range_words)},
    {0},
};

static void rows_make(const NormalSource *source, bool spend_heights, int top, Image *rows)
{
    const NormalParams *params = &source->params;
    const float scale = -params->depth * (float)rows->width * params->scale;
    const NormalJob job = {.heights = source->heights,
                           .kernel = &kernels[params->kernel],
                           .edge = params->edge,
                           .x_scale = scale,
                           .y_scale = params->y == NORMAL_Y_UP ? scale : -scale,
                           .result = rows,
                           .top = top};
    regions_run_spending(spend_heights ? source->heights : NULL, rows, "making normals",
                         LANES_PICK(normals_of_region, lanes_widest()), &job);
}

void normals_make_rows(const NormalSource *source, int top, Image *rows)
{
    rows_make(source, false, top, rows);
}

bool normals_from_heights(const Image *heights, const NormalParams *params, int channels,
                          SampleType type, Image *normals, Error *error)
{
    if (!image_alloc(normals, heights->width, heights->height, channels, type, error))
        return false;
    rows_make(&(NormalSource){heights, *params}, false, 0, normals);
    return true;
}

bool normals_replace_heights(Texture *texture, const NormalParams *params, int channels,
                             SampleType type, Error *error)
{
    const Image *heights = &texture->images[0][0];
    Image normals;
    if (!image_alloc(&normals, heights->width, heights->height, channels, type, error))
        return false;
    rows_make(&(NormalSource){heights, *params}, true, 0, &normals);
    texture_replace_image(texture, normals);
    return true;
}
