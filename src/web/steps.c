/* Each step of the effect as a picture that any renderer can draw. */
#include <string.h>

#include "scene/stage.h"
#include "texture/heights.h"
#include "texture/mipmaps.h"
#include "web/web.h"

enum { HEIGHTS_SIDE_LIMIT = 1024 };

const Texture *page_normals(void)
{
    const Scene *scene = &page.scene;
    for (int i = 0; settings_use_own_bumps(&page.now, &scene->mesh); i++)
        if (scene->mesh.parts[i].normal_map)
            return scene->mesh.parts[i].normal_map;
    return &scene->maps[MAP_NORMALS];
}

const Texture *page_heights(void)
{
    const Texture *heights = &page.scene.maps[MAP_HEIGHTS];
    const bool drawn =
        page_normals() == &page.scene.maps[MAP_NORMALS] && !settings_use_dudv_file(&page.now);
    return drawn && heights->faces && !texture_holds_normals(heights) ? heights : NULL;
}

/* A colour map of the heights, which are not ready to draw. It is kept until they change. */
static const Texture *heights_as_color(const Texture *heights, Error *error)
{
    static Texture grey;
    static uint64_t source;
    if (source == heights->serial)
        return &grey;
    const Image *image = &heights->images[0][0];
    texture_free(&grey);
    grey = texture_of_image((Image){0});
    const bool ok = image_shrink(image, (int)fmin(image->width, HEIGHTS_SIDE_LIMIT),
                                 (int)fmin(image->height, HEIGHTS_SIDE_LIMIT), MEAN_OF_VALUES,
                                 &grey.images[0][0], error) &&
                    prepare_color(&grey, error);
    source = ok ? heights->serial : 0;
    return ok ? &grey : NULL;
}

/* Lays the heights, or else the bump map itself, on the object as an unlit colour map. */
static bool bumps_paint(const Texture *heights, Settings *settings, Error *error)
{
    const Frame frame = scene_frame(&page.scene, settings);
    const Texture *grey = heights ? heights_as_color(heights, error) : NULL;
    settings->view = VIEW_COLOR;
    memcpy(settings->tiles, settings->bump_tiles, sizeof settings->tiles);
    for (Part *part = page.scene.parts; part < page.scene.parts + frame.mesh->part_count; part++) {
        const Stage bumps = frame_stage(&frame, part, STAGE_BUMPS);
        Part painted = part_plain(part->first, part->count);
        painted.normal_map = part->normal_map;
        painted.color_map = grey ? grey : bumps.texture;
        painted.color_transform.m20 = frame.scroll.x / frame.bump_tiles.x;
        painted.color_transform.m21 = frame.scroll.y / frame.bump_tiles.y;
        memcpy(painted.color_wrap, bumps.wrap, sizeof bumps.wrap);
        *part = painted;
    }
    return grey || !heights;
}

bool step_prepare(EffectStep step, Settings *settings, Error *error)
{
    if (!scene_update(&page.scene, &page.now, error))
        return false;
    *settings = page_settings();
    if (step == STEP_RESULT)
        return true;
    if (step <= STEP_MAP)
        return bumps_paint(step == STEP_HEIGHTS ? page_heights() : NULL, settings, error);

    /* The other steps show a pure mirror, or its normals. */
    const bool dudv = settings->technique == TECHNIQUE_DUDV;
    settings->view = step == STEP_NORMAL && !dudv ? VIEW_NORMAL : VIEW_SHADED;
    settings->combine = COMBINE_ADD;
    for (int c = 0; c < 3; c++) {
        settings->ambient[c] = settings->diffuse[c] = 0;
        settings->specular[c] = 1;
    }
    if (step == STEP_NORMAL)
        memset(settings->bump_matrix, 0, sizeof settings->bump_matrix);
    return true;
}
