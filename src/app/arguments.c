#include "app/arguments.h"

#include "base/embedded.h"
#include "files/input.h"
#include "mistakes/catalogue.h"

#define SETTING(field) offsetof(Settings, field)
#define ARGUMENT(field) offsetof(Arguments, field)

static const char *const background_words[] = {"env", "none", NULL};
static const char *const mesh_materials_names[] = {"all", "maps", NULL};
static const char *const bits_names[] = {[NORMAL_BITS_16] = "16", [NORMAL_BITS_8] = "8", NULL};
static const char *const encoding_names[] = {"biased", "unsigned", NULL};

#define TILING(field)                                                                              \
    OPTION_NUMBERS, SETTING(field), .min = 0.001, .max = 4096, .count = 2, .separator = 'x'

/* clang-format off */
const Option object_options[] = {
    {"scene", "NAME", "a built-in scene, which the other options then change",
     OPTION_CHOICE, SETTING(scene), .choices = CHOICES(scene_names)},
    {"shape", "NAME", "the object", OPTION_CHOICE, SETTING(shape), .choices = CHOICES(shape_names)},
    {"mesh", "FILE", "an object of your own in place of any shape, centred and scaled to radius 1",
     OPTION_PATH, SETTING(mesh), .yields_to = "shape"},
    {"tiles", "UxV", "how often the maps repeat; each shape has its own default",
     TILING(tiles), .yields_to = "shape mesh"},
    {"bump-tiles", "UxV", "the bump map's own tiling, in place of --tiles", TILING(bump_tiles)},
    {"mesh-materials", "PART", "all that a mesh's materials say, or only their maps: then material "
     "and vertex colours are ignored, and every part without a bump map gets the studs",
     OPTION_CHOICE, SETTING(mesh_materials), .choices = CHOICES(mesh_materials_names)},
    {"technique", "NAME", "reflect is the default, or dudv once one of its files is named",
     OPTION_CHOICE, SETTING(technique), .choices = CHOICES(technique_names),
     .yields_to = "dudv env2d"},
    {"material", "NAME", "classic is the default, or glaze for a surface with colours of its own",
     OPTION_CHOICE, SETTING(material), .choices = CHOICES(materials)},
    {"ambient", "R,G,B", "overrides the material's colour in the shade",
     OPTION_NUMBERS, SETTING(ambient), .max = 16, .count = 3, .yields_to = "material"},
    {"diffuse", "R,G,B", "overrides the material's diffuse colour",
     OPTION_NUMBERS, SETTING(diffuse), .max = 16, .count = 3, .yields_to = "material"},
    {"specular", "R,G,B", "overrides the strength of its reflection",
     OPTION_NUMBERS, SETTING(specular), .max = 16, .count = 3, .yields_to = "material"},
    {"combine", "WAY", "how the lit surface and the reflection make one colour",
     OPTION_CHOICE, SETTING(combine), .choices = CHOICES(combine_names)},
    {"light", "X,Y,Z", "the point light's place in eye space: x right, y up, z towards you",
     OPTION_NUMBERS, SETTING(light), .min = -1e6, .max = 1e6, .count = 3},
    {"rotate", "X,Y,Z", "degrees, right-handed, about the eye's x, then y, then z",
     OPTION_NUMBERS, SETTING(rotate), .min = -1e6, .max = 1e6, .count = 3},
    {0},
};

const Option color_options[] = {
    {"color", "FILE", "a colour map; may be repeated",
     OPTION_PATHS, SETTING(colors), .choices = CHOICES(color_names)},
    {"gloss", "FILE", "a map that multiplies the reflection, on the colour map's coordinates",
     OPTION_PATH, SETTING(gloss), .choices = CHOICES(gloss_names)},
    {0},
};

const Option map_options[] = {
    {"height", "FILE", "a height map (none is smooth); repeat it to cycle through several in the window",
     OPTION_PATHS, SETTING(heights), .choices = CHOICES(height_names), .yields_to = "normal"},
    {"normal", "FILE", "a finished normal map in place of heights; may be repeated",
     OPTION_PATHS, SETTING(normals), .yields_to = "height"},
    {"normal-bits", "N", "the precision with which normals, du and dv reach the shader",
     OPTION_CHOICE, SETTING(bump.bits), .choices = CHOICES(bits_names)},
    {0},
};

const Option room_options[] = {
    {"env", "PATH", "a folder of six faces, any one face, a cross, a strip, a panorama or a DDS "
     "cube; may be repeated", OPTION_PATHS, SETTING(environments),
     .choices = CHOICES(environment_names), .folders_first = true},
    {"exposure", "STOPS", "brightens the room; an HDR room is exposed automatically first",
     OPTION_NUMBERS, SETTING(exposure.stops), .min = -32, .max = 32},
    {0},
};

const Option room_view_options[] = {
    {"env-yaw", "DEGREES", "turns the room about its upright axis, right-handed",
     OPTION_NUMBERS, SETTING(env_yaw), .min = -1e6, .max = 1e6},
    {"env-pitch", "DEGREES", "then tilts it about the eye's x",
     OPTION_NUMBERS, SETTING(env_pitch), .min = -90, .max = 90},
    {"background", "env|none|R,G,B", "the room, transparency, or a plain colour",
     OPTION_NUMBERS, SETTING(background), .max = 1, .count = 3,
     .choices = CHOICES(background_words)},
    {0},
};

const Option dudv_options[] = {
    {"dudv", "FILE", "a signed du/dv map, or an image in which 128 means zero; else it is made "
     "from the bumps", OPTION_PATH, .offset = SETTING(dudv)},
    {"dudv-encoding", "NAME", "of an ordinary image: biased has zero at 128; unsigned has du and "
     "dv from 0 to 1, and a luminance in blue",
     OPTION_CHOICE, SETTING(dudv_encoding), .choices = CHOICES(encoding_names)},
    {"env2d", "FILE", "the flat picture to look up; else a sphere map or a view of the room",
     OPTION_PATH, .offset = SETTING(env2d)},
    {"bump-matrix", "M00,M01,M10,M11", "Direct3D's D3DTSS_BUMPENVMAT values",
     OPTION_NUMBERS, SETTING(bump_matrix), .min = -1000, .max = 1000, .count = 4},
    {"luminance", "SCALE,OFFSET", "for the map's luminance channel, which is 1 if it has none",
     OPTION_NUMBERS, SETTING(luminance), .min = -1000, .max = 1000, .count = 2},
    {"env-coords", "NAME", "the coordinates that du and dv shift",
     OPTION_CHOICE, SETTING(env_coords), .choices = CHOICES(env_coords_names)},
    {"env-tiles", "UxV", "the flat picture's own tiling, in place of --tiles", TILING(env_tiles)},
    {"env-wrap", "NAME", "the flat picture's own wrap mode, in place of --wrap",
     OPTION_CHOICE, SETTING(env_wrap), .choices = CHOICES(wrap_names)},
    {"bump-spin", "DEGREES", "how far du and dv turn in a second, before the matrix",
     OPTION_NUMBERS, SETTING(bump_spin), .min = -1e6, .max = 1e6},
    {0},
};

const Option time_options[] = {
    {"time", "T", "the scene's clock, in seconds; the window lets it run",
     OPTION_NUMBERS, SETTING(time), .min = -1e9, .max = 1e9},
    {"scroll", "U,V", "how far the bump map's coordinates move in a second, with v up",
     OPTION_NUMBERS, SETTING(scroll), .min = -1000, .max = 1000, .count = 2},
    {0},
};

const Option picture_options[] = {
    {"size", "WxH", "in pixels (default 800x600)",
     OPTION_SIZE, SETTING(size), .min = 1, .max = PICTURE_SIDE_LIMIT},
    {0},
};

const Option view_options[] = {
    {"distance", "D", "from the eye to the object's centre, along z (default 3; a mesh fills the picture)",
     OPTION_NUMBERS, SETTING(distance), .min = 0, .max = DISTANCE_LIMIT,
     .yields_to = "shape mesh"},
    {"pan", "X,Y", "moves the object right and up; a sphere's radius is 1",
     OPTION_NUMBERS, SETTING(pan), .min = -DISTANCE_LIMIT, .max = DISTANCE_LIMIT, .count = 2},
    {"fov", "DEGREES", "the vertical field of view",
     OPTION_NUMBERS, SETTING(fov), .min = 0.1, .max = 179},
    {"samples", "N", "jittered samples a pixel (default 16; 1 for bench, kit and check)",
     OPTION_INT, SETTING(samples), .min = 1, .max = SAMPLE_LIMIT},
    {"view", "NAME", "the picture, or one step on the way to it",
     OPTION_CHOICE, SETTING(view), .choices = CHOICES(view_names)},
    {"affine", NULL, "interpolate uv without perspective correction",
     OPTION_FLAG, .offset = SETTING(affine)},
    {0},
};

const Option sampler_options[] = {
    {"filter", "NAME", "for every texture",
     OPTION_CHOICE, SETTING(sampler.filter), .choices = CHOICES(filter_names)},
    {"anisotropy", "N", "with the trilinear filter, the most taps along a slanted footprint",
     OPTION_INT, SETTING(sampler.anisotropy), .min = 1, .max = 16},
    {"wrap", "NAME", "what lies beyond a map's edge; the border is magenta",
     OPTION_CHOICE, SETTING(sampler.wrap), .choices = CHOICES(wrap_names)},
    {0},
};

const Option renderer_options[] = {
    {"renderer", "NAME", "unless named, legacy, or failing that core or cpu",
     OPTION_CHOICE, ARGUMENT(renderer.kind), .choices = CHOICES(renderer_kinds)},
    {0},
};

const Option gl_options[] = {
    {"shaders", "DIR", "your copy of embm.vert and embm.frag; the window reloads them when saved",
     OPTION_PATH, .offset = ARGUMENT(renderer.shaders)},
    {"gl-debug", NULL, "fail on the driver's debug messages, and report GL objects left behind",
     OPTION_FLAG, .offset = ARGUMENT(renderer.debug)},
    {0},
};

const Option mistake_options[] = {
    {"mistake", "NAME", "draw as a port with this mistake would; may be repeated",
     OPTION_CHOICES, ARGUMENT(mistakes), .choices = CHOICES(catalogue)},
    {0},
};

const Option output_options[] = {
    {"output", "FILE", "the picture to write; its extension picks the format",
     OPTION_PATH, ARGUMENT(output), .letter = 'o'},
    {0},
};

const Option json_options[] = {
    {"json", NULL, "report in JSON", OPTION_FLAG, .offset = ARGUMENT(json)},
    {0},
};
/* clang-format on */

const OptionGroup scene_groups[] = {SCENE_GROUPS, RENDERER_GROUPS, {0}};

Arguments arguments_default(void)
{
    return (Arguments){.settings = default_settings,
                       .renderer = {.kind = -1},
                       .frames = 100,
                       .turn = 360,
                       .fps = 30};
}

bool arguments_default_to_scene(Arguments *arguments, const OptionGroup *groups, const char *name,
                                Parsed *parsed, Error *error)
{
    const Embedded *file = embedded_find("data/", name, ".options");
    return file
               ? options_default_to_text(groups, arguments, (const char *)file->data, parsed, error)
               : FAIL(error, "data/%s.options was missing when this program was built", name);
}

static bool list_check(const Option *option, const PathList *list, Error *error)
{
    for (int i = 0; i < list->count; i++) {
        const char *path = list->items[i];
        if (choices_find(option->choices, path) >= 0 || text_same(path, "-") ||
            system_status(path).kind == FILE_FOLDER)
            continue;
        FILE *file = input_open(path, &(uint64_t){0}, error);
        if (!file)
            return false;
        fclose(file);
    }
    return true;
}

bool arguments_check_files(const OptionGroup *groups, const Arguments *arguments, Error *error)
{
    for (const OptionGroup *group = groups; group->options; group++) {
        const char *values = (const char *)arguments + group->offset;
        for (const Option *option = group->options; option->name; option++)
            if (option->kind == OPTION_PATHS &&
                !list_check(option, (const PathList *)(values + option->offset), error))
                return false;
    }
    return true;
}
