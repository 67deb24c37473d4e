/* The options that shape a normal map, and making a whole one. normals_lanes.c has the maths. */
#include "texture/normals.h"

static const char *const kernel_names[] = {[KERNEL_CENTRAL] = "central",
                                           [KERNEL_FORWARD] = "forward",
                                           [KERNEL_SOBEL] = "sobel",
                                           [KERNEL_SCHARR] = "scharr",
                                           NULL};
static const char *const edge_names[] = {[EDGE_WRAP] = "wrap", [EDGE_CLAMP] = "clamp", NULL};
const char *const normal_y_names[] = {[NORMAL_Y_UP] = "up", [NORMAL_Y_DOWN] = "down", NULL};
static const char *const terraces_names[] = {
    [TERRACES_SMOOTH] = "smooth", [TERRACES_KEEP] = "keep", NULL};
static const char *const from_names[] = {
    [FROM_AUTO] = "auto", [FROM_HEIGHTS] = "heights", [FROM_NORMALS] = "normals", NULL};
const char *const range_words[] = {"auto", "full", NULL};

const Option normal_options[] = {
    {"from", "WHAT", "what a bump map holds; auto judges by its content", OPTION_CHOICE,
     offsetof(NormalParams, from), .choices = CHOICES(from_names)},
    {"depth", "D", "the height of white over black, as a fraction of the map's width",
     OPTION_NUMBERS, offsetof(NormalParams, depth), .min = -1000, .max = 1000},
    {"kernel", "NAME", "how slopes are measured", OPTION_CHOICE, offsetof(NormalParams, kernel),
     .choices = CHOICES(kernel_names)},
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

bool normals_from_heights(const Image *heights, const NormalParams *params, int channels,
                          SampleType type, Image *normals, Error *error)
{
    if (!image_alloc(normals, heights->width, heights->height, channels, type, error))
        return false;
    normals_make_rows(&(NormalSource){heights, *params}, 0, normals);
    return true;
}

bool normals_replace_heights(Texture *texture, const NormalParams *params, int channels,
                             SampleType type, Error *error)
{
    const Image *heights = &texture->images[0][0];
    Image normals;
    if (!image_alloc(&normals, heights->width, heights->height, channels, type, error))
        return false;
    LANES_WIDEST(normals_fill)(&(NormalSource){heights, *params}, 0, true, &normals);
    texture_replace_image(texture, normals);
    return true;
}
