/* Small pictures of the steps, and of the maps that are being drawn. */
#include "render/supersample.h"
#include "texture/layout.h"
#include "web/web.h"

enum { STEP_SIDE = 112, MAP_SIDE = 256 };

static void image_send(const char *name, const Image *image)
{
    Image rgba = {0};
    if (image->data && image_convert(image, 4, SAMPLE_U8, &rgba, &(Error){0}))
        js_image(name, rgba.data, rgba.width, rgba.height);
    image_free(&rgba);
}

/* From the first mipmap that is small enough. A cube becomes a cross. */
static void map_send(Map map, const Texture *texture)
{
    int level = 0;
    while (level + 1 < texture->levels && texture->images[0][level].width > MAP_SIDE)
        level++;
    Texture small = {.faces = texture->faces, .levels = 1};
    for (int face = 0; face < texture->faces; face++)
        small.images[face][0] = texture->images[face][level];
    Image cross = {0};
    if (small.faces == CUBE_FACES)
        layout_from_cube(&small, LAYOUT_CROSS, &cross, &(Error){0});
    image_send(map_option_names[map], cross.data ? &cross : &small.images[0][0]);
    image_free(&cross);
}

void web_send_thumbnails(void)
{
    Error error;
    Settings settings;
    Renderer *renderer = renderer_open(RENDERER_CPU, false, NULL, &error);
    for (EffectStep step = page_heights() ? STEP_HEIGHTS : STEP_MAP;
         renderer && step <= STEP_RESULT && step_prepare(step, &settings, &error); step++) {
        settings.size[0] = settings.size[1] = STEP_SIDE;
        settings.fov *= 0.7f; /* so that the ball fills the thumbnail */
        const Frame frame = scene_frame(&page.scene, &settings);
        Image picture = {0};
        if (picture_render(renderer, &frame, 1, &picture, &error))
            image_send((char[]){(char)('0' + step), '\0'}, &picture);
        image_free(&picture);
        if (step == STEP_HEIGHTS)
            map_send(MAP_HEIGHTS, page.scene.parts->color_map);
    }
    renderer_close(renderer);
    map_send(MAP_NORMALS, page_normals());
    for (Map map = MAP_COLOR; map < MAP_COUNT; map++) {
        const Texture *own = map == MAP_COLOR ? page.scene.parts->color_map : NULL;
        map_send(map, own ? own : &page.scene.maps[map]);
    }
}
