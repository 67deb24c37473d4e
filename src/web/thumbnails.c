/* Small pictures of the maps that are being drawn. */
#include "texture/layout.h"
#include "web/web.h"

enum { THUMBNAIL_SIDE = 256 };

/* The last level whose longer side is at least `side`, or the first. */
static int level_for(const Texture *texture, int side)
{
    int level = 0;
    while (level + 1 < texture->levels && (texture->images[0][level + 1].width >= side ||
                                           texture->images[0][level + 1].height >= side))
        level++;
    return level;
}

/* Takes every so many texels. A level is at most twice too large, unless the map has no others. */
static bool image_shrink(const Image *image, Image *small, Error *error)
{
    const int longer = image->width > image->height ? image->width : image->height;
    const int step = (longer + 2 * THUMBNAIL_SIDE - 1) / (2 * THUMBNAIL_SIDE);
    if (!image_alloc(small, (image->width + step - 1) / step, (image->height + step - 1) / step, 4,
                     SAMPLE_U8, error))
        return false;
    for (int y = 0; y < small->height; y++) {
        for (int x = 0; x < small->width; x++) {
            float texel[4] = {0, 0, 0, 1};
            image_get_span(image, x * step, y * step, 1, 3, texel);
            image_put_span(small, x, y, 1, texel);
        }
    }
    return true;
}

static bool thumbnail_make(const Texture *texture, Image *small, Error *error)
{
    if (texture->faces == 1)
        return image_shrink(&texture->images[0][level_for(texture, THUMBNAIL_SIDE)], small, error);
    Texture cube = {.faces = CUBE_FACES, .levels = 1};
    bool ok = true;
    const int level = level_for(texture, THUMBNAIL_SIDE / 2);
    for (int face = 0; ok && face < CUBE_FACES; face++)
        ok = image_shrink(&texture->images[face][level], &cube.images[face][0], error);
    ok = ok && layout_from_cube(&cube, LAYOUT_CROSS, small, error);
    texture_free(&cube);
    return ok;
}

void web_send_thumbnails(void)
{
    static const char *const names[MAP_COUNT] = {
        [MAP_HEIGHTS] = "height", [MAP_NORMALS] = "normal",  [MAP_COLOR] = "color",
        [MAP_GLOSS] = "gloss",    [MAP_ENVIRONMENT] = "env", [MAP_DUDV] = "dudv",
        [MAP_ENV2D] = "env2d",
    };
    static uint64_t sent[MAP_COUNT];
    const Scene *scene = &page.scene;
    const Part *part = scene->parts; /* of a mesh with several materials, the first is shown */
    for (Map map = 0; map < MAP_COUNT; map++) {
        const Texture *texture = map == MAP_NORMALS ? part->normal_map
                                 : map == MAP_COLOR ? part->color_map
                                                    : &scene->maps[map];
        if (map == MAP_HEIGHTS && part->normal_map != &scene->maps[MAP_NORMALS])
            texture = NULL;
        const uint64_t serial = texture && texture->faces ? texture->serial : 0;
        if (serial == sent[map])
            continue;
        Error error;
        Image small = {0};
        if (!serial || page_report(thumbnail_make(texture, &small, &error), &error))
            js_image(names[map], small.data, small.width, small.height);
        image_free(&small);
        sent[map] = serial;
    }
}
