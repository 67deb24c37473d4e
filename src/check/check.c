#include "check/check.h"

#include <string.h>

#include "check/diagnosis.h"
#include "mistakes/painter.h"
#include "render/supersample.h"
#include "texture/difference.h"
#include "texture/lettering.h"
#include "texture/orient.h"

enum {
    DIFFERENCE_GAIN = 4,
    THUMBNAIL_HEIGHT = 48,
    SMALLEST_SIZE = 32, /* pixels across the picture and the object, for anything to be measured */
    SMALL_TOLERANCE = 4 /* a smaller picture matches if its mean error is within so many steps */
};

const char *const verdict_names[] = {"match", "mistake", "unknown", NULL};

static bool ports_draw(const Port ports[SIDE_COUNT], Frame frame, Viewport size, int samples,
                       Image *picture, Error *error)
{
    frame.width = size.width;
    frame.height = size.height;
    Renderer *renderer = port_renderer_create(ports, error);
    const bool ok = renderer && picture_render(renderer, &frame, samples, picture, error);
    if (renderer)
        renderer->destroy(renderer);
    return ok;
}

static bool viewport_cut(const Image *picture, Viewport v, Image *part, Error *error)
{
    if (!image_alloc(part, v.width, v.height, 3, SAMPLE_U8, error))
        return false;
    patch_copy((Patch){picture, v.left, v.top, v.width, v.height, {0}}, patch_of(part));
    return true;
}

/* A picture that has the kit's size is all viewport. A step's background is often black. */
static bool viewport_choose(const CheckParams *params, Viewport *viewport, Error *error)
{
    Frame frame = *params->frame;
    Image thumbnail;
    *viewport = (Viewport){0, 0, params->picture->width, params->picture->height};
    if (!params->size_is_guessed && viewport->width == frame.width &&
        viewport->height == frame.height)
        return true;
    frame.plain_background |= frame.view != VIEW_SHADED;
    const Viewport size = {0, 0, 2 * THUMBNAIL_HEIGHT, THUMBNAIL_HEIGHT};
    if (!ports_draw((Port[SIDE_COUNT]){0}, frame, size, 4, &thumbnail, error))
        return false;
    *viewport = viewport_find(params->picture, &thumbnail);
    image_free(&thumbnail);
    return true;
}

static bool small_compare(Check *check, const Image *part)
{
    Image drawn = {0};
    Difference difference = {0};
    const Viewport whole = {0, 0, part->width, part->height};
    const bool ok = ports_draw((Port[SIDE_COUNT]){0}, check->scene, whole,
                               check->params->settings->samples, &drawn, check->error) &&
                    difference_measure(part, &drawn, &difference, check->error);
    image_free(&drawn);
    *check->room = *check->object =
        (SideReport){.fit = difference.mean <= SMALL_TOLERANCE ? FIT_EXACT : FIT_NONE,
                     .residue = {(float)difference.mean, SMALL_TOLERANCE, .box = whole},
                     .suspects = IN_ANY};
    return ok;
}

bool check_picture(const CheckParams *params, Report *report, Error *error)
{
    Check check = {.params = params,
                   .report = report,
                   .room = &report->sides[SIDE_BACKGROUND],
                   .object = &report->sides[SIDE_OBJECT],
                   .scene = *params->frame,
                   .error = error};
    Frame *scene = &check.scene;
    Image part = {0};
    *report = (Report){0};
    bool ok = viewport_choose(params, &report->viewport, error) &&
              viewport_cut(params->picture, report->viewport, &part, error);
    scene->width = part.width;
    scene->height = part.height;
    if (part.width < SMALLEST_SIZE || part.height < SMALLEST_SIZE ||
        object_pixels(scene) < SMALLEST_SIZE)
        ok = ok && small_compare(&check, &part);
    else if ((ok = comparison_begin(&check, &part)))
        diagnose(&check);
    if (ok)
        report_complete(&check);
    comparison_end(&check);
    image_free(&part);
    return ok && !check.failed;
}

bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error)
{
    const SideReport *sides = report->sides;
    char names[1024] = "with ";
    faults_word(sides[0].faults | sides[1].faults, ", ", names, sizeof names);
    const char *const labels[2][3] = {{"the port", "expected", "their difference, times 4"},
                                      {"the port", names, "what is left, times 4"}};
    const Port correct = port_without(&sides[SIDE_OBJECT].port, ALL_FLAWS, ~report->crop_values);
    const Port ports[2][SIDE_COUNT] = {{correct, correct}, {sides[0].port, sides[1].port}};
    const int count = sides[0].faults | sides[1].faults ? 2 : 1;

    Image part = {0};
    bool ok = viewport_cut(params->picture, report->viewport, &part, error);
    for (int i = 0; ok && i < count; i++) {
        Image drawn = {0}, difference = {0}, row = {0};
        ok = ports_draw(ports[i], *params->frame, report->viewport, params->settings->samples,
                        &drawn, error) &&
             difference_picture(&part, &drawn, DIFFERENCE_GAIN, &difference, error) &&
             lettering_triptych((const Image *[]){&part, &drawn, &difference}, labels[i], &row,
                                error) &&
             (i > 0 || image_alloc(sheet, row.width, count * row.height, 3, SAMPLE_U8, error));
        if (ok)
            memcpy(image_row(sheet, i * row.height), row.data, image_row_size(&row) * row.height);
        image_free(&drawn);
        image_free(&difference);
        image_free(&row);
    }
    image_free(&part);
    return ok;
}
