#include "app/picture.h"

#include "app/legend.h"
#include "render/supersample.h"

/* A pixel that the object covers by the share a, in colour c, is a c over black and a c + 1 - a
 * over white. So the two pictures give a and c, with no background left in the edges. */
static void pixel_unmix(const uint8_t over_black[3], const uint8_t over_white[3], uint8_t rgba[4])
{
    int uncovered = 0;
    for (int c = 0; c < 3; c++)
        uncovered += over_white[c] - over_black[c];
    const int alpha = uncovered > 0 ? UINT8_MAX - (uncovered + 1) / 3 : UINT8_MAX;
    for (int c = 0; c < 3; c++) {
        const int color = alpha > 0 ? (over_black[c] * UINT8_MAX + alpha / 2) / alpha : 0;
        rgba[c] = (uint8_t)(color < UINT8_MAX ? color : UINT8_MAX);
    }
    rgba[3] = (uint8_t)alpha;
}

static bool transparent_render(Renderer *renderer, Frame frame, int samples, Image *picture,
                               Error *error)
{
    Image over_black = {0}, over_white = {0};
    bool ok = picture_render(renderer, &frame, samples, &over_black, error);
    frame.background_color = (vec3s){{1, 1, 1}};
    ok = ok && picture_render(renderer, &frame, samples, &over_white, error) &&
         image_alloc(picture, frame.width, frame.height, 4, SAMPLE_U8, error);
    for (int y = 0; ok && y < frame.height; y++)
        for (int x = 0; x < frame.width; x++)
            pixel_unmix(image_texel(&over_black, x, y), image_texel(&over_white, x, y),
                        image_texel(picture, x, y));
    image_free(&over_black);
    image_free(&over_white);
    return ok;
}

bool picture_of_scene(Renderer *renderer, const Scene *scene, const Settings *settings,
                      Image *picture, Error *error)
{
    const Frame frame = scene_frame(scene, settings);
    const bool ok = isinf(settings->background[0])
                        ? transparent_render(renderer, frame, settings->samples, picture, error)
                        : picture_render(renderer, &frame, settings->samples, picture, error);
    if (ok)
        legend_draw(picture, &frame);
    return ok;
}
