#include "scene/settings.h"

#include <math.h>

const Settings default_settings = {
    .technique = -1,
    .tiles = {NAN, NAN},
    .bump = {.depth = NORMAL_DEFAULT_DEPTH},
    /* Near a sphere map's centre the coordinate moves by half of the normal's tilt. */
    .bump_matrix = {0.5f, 0, 0, 0.5f},
    .luminance = {1, 0},
    .diffuse = {NAN, NAN, NAN},
    .specular = {NAN, NAN, NAN},
    .background = {NAN, NAN, NAN},
    .distance = 3,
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

const char *const technique_names[] = {"reflect", "phong", "dudv", NULL};
const char *const view_names[] = {"shaded",  "color", "normal", "reflection",
                                  "tangent", "uv",    "lod",    NULL};
const char *const filter_names[] = {
    "nearest",   "linear", "nearest-mip-nearest", "linear-mip-nearest", "nearest-mip-linear",
    "trilinear", NULL};
const char *const wrap_names[] = {"repeat", "mirror", "clamp", "border", NULL};
const char *const height_names[] = {"studs", "tiles", "hammered", "ripples", NULL};
const char *const color_names[] = {"test", NULL};
const char *const env_coords_names[] = {"sphere", "uv", NULL};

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
