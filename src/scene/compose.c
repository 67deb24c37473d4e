#include "scene/compose.h"

#include <string.h>

#include <cglm/struct.h>

#include "scene/camera.h"

Part part_compose(const Part *own, const Settings *settings, const Texture maps[MAP_COUNT])
{
    const bool own_bumps = own->normal_map && !settings_name_bumps(settings);
    const bool own_colors = !maps[MAP_COLOR].faces;
    const bool own_wraps = settings->sampler.wrap == WRAP_REPEAT;

    Part part = part_plain(own->first, own->count);
    part.normal_map = own_bumps ? own->normal_map : &maps[MAP_NORMALS];
    part.color_map = own_colors ? own->color_map : &maps[MAP_COLOR];
    if (own_bumps && own_wraps)
        memcpy(part.normal_wrap, own->normal_wrap, sizeof part.normal_wrap);
    if (own_colors && own_wraps)
        memcpy(part.color_wrap, own->color_wrap, sizeof part.color_wrap);
    if (own_colors) {
        part.color_on_uv2 = own->color_on_uv2;
        part.color_transform = own->color_transform;
    }
    if (own_colors && settings->mesh_materials == MESH_MATERIALS_ALL &&
        settings->view != VIEW_LOD) {
        part.tint = own->tint;
        part.vertex_colors = own->vertex_colors;
    }
    return part;
}

static vec2s vec2_of(const float v[2])
{
    return (vec2s){{v[0], v[1]}};
}

static vec3s vec3_of(const float v[3])
{
    return (vec3s){{v[0], v[1], v[2]}};
}

/* Rounded here, since drivers differ on a value such as 0.3 that lies between two bytes. */
static vec3s background_color(const float given[3])
{
    vec3s color = GLMS_VEC3_ZERO;
    for (int i = 0; i < 3 && isfinite(given[0]); i++)
        color.raw[i] = rintf(given[i] * 255) / 255;
    return color;
}

/* A map that repeats or mirrors looks the same when it is moved by two tiles. Taking the scroll
 * modulo 2 keeps a float precise however long the clock has run. */
static vec2s scroll_at_time(const Settings *settings)
{
    const bool periodic =
        settings->sampler.wrap == WRAP_REPEAT || settings->sampler.wrap == WRAP_MIRROR;
    vec2s scroll;
    for (int i = 0; i < 2; i++) {
        const double travelled = (double)settings->scroll[i] * settings->time;
        scroll.raw[i] = (float)(periodic ? remainder(travelled, 2) : travelled);
    }
    return scroll;
}

static Dudv dudv_compose(const Settings *settings, const Texture maps[MAP_COUNT])
{
    /* Turning (du, dv) before the matrix is the same as turning the matrix's two columns. */
    const float angle =
        glm_rad((float)remainder((double)settings->bump_spin * settings->time, 360));
    const float c = cosf(angle), s = sinf(angle), *m = settings->bump_matrix;

    /* In Direct3D a luminance channel that is missing reads as 1. */
    const float scale = settings->luminance[0], offset = settings->luminance[1];
    const bool has_luminance = maps[MAP_DUDV].has_luminance;
    return (Dudv){
        .map = &maps[MAP_DUDV],
        .picture = &maps[MAP_ENV2D],
        .coords = settings->env_coords,
        .wrap = (Wrap)settings->env_wrap,
        .matrix = {c * m[0] + s * m[2], c * m[1] + s * m[3], c * m[2] - s * m[0],
                   c * m[3] - s * m[1]},
        .luminance = {has_luminance ? scale : 0, has_luminance ? offset : scale + offset},
    };
}

Frame frame_compose(const Settings *given, const Mesh *mesh, const Part *parts,
                    const Texture maps[MAP_COUNT])
{
    Settings settings = *given;
    settings_resolve(&settings, mesh);
    Frame frame = {
        .light = vec3_of(settings.light),
        .material = {vec3_of(settings.ambient), vec3_of(settings.diffuse),
                     vec3_of(settings.specular)},
        .combine = settings.combine,
        .technique = (Technique)settings.technique,
        .view = settings.view,
        .mesh = mesh,
        .parts = parts,
        .gloss = maps[MAP_GLOSS].faces ? &maps[MAP_GLOSS] : NULL,
        .tiles = vec2_of(settings.tiles),
        .bump_tiles = vec2_of(settings.bump_tiles),
        .env_tiles = vec2_of(settings.env_tiles),
        .scroll = scroll_at_time(&settings),
        .affine = settings.affine,
        .sampler = settings.sampler,
        .environment = &maps[MAP_ENVIRONMENT],
        .plain_background = !isnan(settings.background[0]),
        .background_color = background_color(settings.background),
        .dudv = dudv_compose(&settings, maps),
    };
    if (frame.technique == TECHNIQUE_DUDV && !(frame.dudv.map->faces && frame.dudv.picture->faces))
        frame.technique = TECHNIQUE_REFLECT; /* the loader has said why a map is missing */
    camera_place(&settings, &frame);
    return frame;
}
