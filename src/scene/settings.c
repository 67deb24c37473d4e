#include "scene/settings.h"

#include <string.h>

#include <cglm/struct.h>

const Settings default_settings = {
    .scene = -1,
    .technique = -1,
    .tiles = {NAN, NAN},
    .bump_tiles = {NAN, NAN},
    .env_tiles = {NAN, NAN},
    .bump = NORMAL_DEFAULTS,
    /* Near a sphere map's centre the coordinate moves by half of the normal's tilt. */
    .bump_matrix = {0.5f, 0, 0, 0.5f},
    .luminance = {1, 0},
    .env_wrap = -1,
    .material = -1,
    .ambient = {NAN, NAN, NAN},
    .diffuse = {NAN, NAN, NAN},
    .specular = {NAN, NAN, NAN},
    .background = {NAN, NAN, NAN},
    .light = {4, 5, 6},
    .distance = NAN,
    .fov = 60,
    .sampler = {.filter = FILTER_TRILINEAR, .anisotropy = 1},
};

/* clang-format off */
const NamedMaterial materials[] = {
    /*           ambient                    diffuse                    specular */
    {"classic", {{{0.06f, 0.01f, 0.01f}}, {{0.60f, 0.10f, 0.10f}}, {{0.30f, 0.30f, 0.30f}}}},
    {"mirror",  {{{0.00f, 0.00f, 0.00f}}, {{0.00f, 0.00f, 0.00f}}, {{1.00f, 1.00f, 1.00f}}}},
    {"gold",    {{{0.05f, 0.03f, 0.00f}}, {{0.20f, 0.13f, 0.02f}}, {{1.00f, 0.78f, 0.34f}}}},
    {"copper",  {{{0.04f, 0.02f, 0.01f}}, {{0.19f, 0.07f, 0.03f}}, {{0.95f, 0.60f, 0.44f}}}},
    {"steel",   {{{0.03f, 0.03f, 0.04f}}, {{0.14f, 0.15f, 0.17f}}, {{0.62f, 0.66f, 0.72f}}}},
    {"glaze",   {{{0.22f, 0.22f, 0.22f}}, {{0.66f, 0.66f, 0.66f}}, {{0.16f, 0.16f, 0.16f}}}},
    {0},
};
/* clang-format on */

const char *const technique_names[] = {
    [TECHNIQUE_REFLECT] = "reflect", [TECHNIQUE_PHONG] = "phong", [TECHNIQUE_DUDV] = "dudv", NULL};
const char *const view_names[] = {[VIEW_SHADED] = "shaded",   [VIEW_COLOR] = "color",
                                  [VIEW_NORMAL] = "normal",   [VIEW_REFLECTION] = "reflection",
                                  [VIEW_TANGENT] = "tangent", [VIEW_UV] = "uv",
                                  [VIEW_LOD] = "lod",         NULL};
const char *const filter_names[] = {[FILTER_NEAREST] = "nearest",
                                    [FILTER_LINEAR] = "linear",
                                    [FILTER_NEAREST_MIP_NEAREST] = "nearest-mip-nearest",
                                    [FILTER_LINEAR_MIP_NEAREST] = "linear-mip-nearest",
                                    [FILTER_NEAREST_MIP_LINEAR] = "nearest-mip-linear",
                                    [FILTER_TRILINEAR] = "trilinear",
                                    NULL};
const char *const wrap_names[] = {[WRAP_REPEAT] = "repeat",
                                  [WRAP_MIRROR] = "mirror",
                                  [WRAP_CLAMP] = "clamp",
                                  [WRAP_BORDER] = "border",
                                  NULL};
const char *const env_coords_names[] = {[COORDS_SPHERE] = "sphere",
                                        [COORDS_UV] = "uv",
                                        [COORDS_UV2] = "uv2",
                                        [COORDS_SCREEN] = "screen",
                                        NULL};
const char *const combine_names[] = {[COMBINE_ADD] = "add",
                                     [COMBINE_BEFORE_LIGHT] = "before-light",
                                     [COMBINE_MODULATE] = "modulate",
                                     [COMBINE_MODULATE2X] = "modulate2x",
                                     NULL};

Technique settings_technique(const Settings *settings)
{
    if (settings->technique >= 0)
        return (Technique)settings->technique;
    return settings->dudv || settings->env2d ? TECHNIQUE_DUDV : TECHNIQUE_REFLECT;
}

void settings_complete(Settings *settings, int samples)
{
    if (!settings->size[0]) {
        settings->size[0] = 800;
        settings->size[1] = 600;
    }
    if (!settings->samples)
        settings->samples = samples;
}

static bool has_own_colors(const Settings *settings, const Mesh *mesh)
{
    bool colored = settings->colors.count > 0;
    for (const Part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        colored = colored || part->color_map ||
                  (settings->mesh_materials == MESH_MATERIALS_ALL &&
                   (part->vertex_colors || !glms_vec3_eq(part->tint, 1)));
    return colored;
}

/* A user's mesh fills the picture however it is turned. A shape stands at 3, unless a portrait
 * picture would cut it off there. */
static float distance_that_suits(const Settings *settings, const Mesh *mesh)
{
    const float margin = 1.05f, usual = 3;
    const float aspect = (float)settings->size[0] / (float)settings->size[1];
    const float half_angle = atanf(tanf(glm_rad(settings->fov) / 2) * fminf(aspect, 1));
    const float filling =
        fminf(roundf(100 * margin * mesh->radius / sinf(half_angle)) / 100, DISTANCE_LIMIT);
    return settings->mesh ? filling : aspect < 1 ? fmaxf(filling, usual) : usual;
}

static void numbers_default(float *numbers, const float *otherwise, size_t count)
{
    if (isnan(*numbers))
        memcpy(numbers, otherwise, count * sizeof *numbers);
}

bool mesh_has_bumps(const Mesh *mesh)
{
    bool bumpy = false;
    for (int i = 0; i < mesh->part_count; i++)
        bumpy = bumpy || mesh->parts[i].normal_map;
    return bumpy;
}

bool settings_use_own_bumps(const Settings *settings, const Mesh *mesh)
{
    return !settings_name_bumps(settings) && mesh_has_bumps(mesh) &&
           settings_technique(settings) != TECHNIQUE_DUDV;
}

const char *settings_default_heights(const Settings *settings, const Mesh *mesh)
{
    const bool smooth =
        settings_use_own_bumps(settings, mesh) && settings->mesh_materials == MESH_MATERIALS_ALL;
    return smooth ? "none" : height_names[0];
}

static void mesh_defaults_fill(Settings *settings, const Mesh *mesh)
{
    settings->technique = settings_technique(settings);
    if (isnan(settings->distance))
        settings->distance = distance_that_suits(settings, mesh);
    if (settings->material < 0)
        settings->material = choices_find((Choices)CHOICES(materials),
                                          has_own_colors(settings, mesh) ? "glaze" : "classic");
    numbers_default(settings->tiles, mesh->tiles.raw, 2);
}

void settings_spell_out(Settings *settings, const Mesh *mesh)
{
    mesh_defaults_fill(settings, mesh);
    settings->scene = -1;
    if (!settings_name_bumps(settings) && !mesh_has_bumps(mesh))
        settings->heights = (PathList){{height_names[0]}, 1};
    if (!settings->environments.count)
        settings->environments = (PathList){{environment_names[0]}, 1};
}

void settings_resolve(Settings *settings, const Mesh *mesh)
{
    mesh_defaults_fill(settings, mesh);

    /* A sphere map has nothing beyond its rim, and the camera's view has nothing beyond its
     * edges. */
    const bool on_screen = settings->env_coords == COORDS_SCREEN;
    const bool bounded = settings->env_coords == COORDS_SPHERE || (on_screen && !settings->env2d);
    if (settings->env_wrap < 0)
        settings->env_wrap = (int)(bounded ? WRAP_CLAMP : settings->sampler.wrap);
    numbers_default(settings->bump_tiles, settings->tiles, 2);
    numbers_default(settings->env_tiles, on_screen ? (float[]){1, 1} : settings->tiles, 2);

    const Material *material = &materials[settings->material].material;
    numbers_default(settings->ambient, material->ambient.raw, 3);
    numbers_default(settings->diffuse, material->diffuse.raw, 3);
    numbers_default(settings->specular, material->specular.raw, 3);
}
