#include "check/check.h"

#include <string.h>

#include "base/text.h"
#include "mistakes/painter.h"
#include "render/supersample.h"
#include "texture/difference.h"
#include "texture/lettering.h"

enum { DIFFERENCE_GAIN = 4 };

/* A picture that is too small to measure matches if its mean error is below this many steps. */
#define SMALL_TOLERANCE 4.0f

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

static bool placement_find(const CheckParams *params, Placement *placement, Error *error)
{
    const Image *picture = params->picture;
    Frame frame = *params->frame;
    *placement = (Placement){{0, 0, picture->width, picture->height}, 1, {0, 0}};
    if (!params->size_is_guessed && picture->width == frame.width &&
        picture->height == frame.height)
        return true;

    Image thumbnail;
    if (frame.view != VIEW_SHADED) {
        frame.plain_background = true;
        frame.background_color = (vec3s){{0, 0, 0}};
    }
    if (!ports_draw((Port[SIDE_COUNT]){0}, frame,
                    (Viewport){0, 0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT}, 4, &thumbnail, error))
        return false;
    *placement = viewport_find(picture, &thumbnail);
    image_free(&thumbnail);
    return true;
}

/* With so few cells, some port would fit by chance. */
static bool is_too_small(const Frame *frame, Viewport viewport)
{
    const float across = (float)viewport.height * frame->projection.m11 * frame->mesh->radius /
                         fmaxf(-frame->model_view.m32, frame->mesh->radius);
    return viewport.width < 32 || viewport.height < 32 || across < 32;
}

static bool small_compare(const CheckParams *params, const Image *part, Report *report,
                          Error *error)
{
    Diagnosis *diagnosis = &report->diagnosis;
    Image drawn = {0};
    Difference difference;
    const bool ok = ports_draw(diagnosis->ports, *params->frame, report->viewport,
                               params->settings->samples, &drawn, error) &&
                    difference_measure(part, &drawn, &difference, error);
    image_free(&drawn);
    diagnosis->too_small = true;
    for (Side side = 0; ok && side < SIDE_COUNT; side++) {
        diagnosis->residues[side] = (Residue){(float)difference.mean, SMALL_TOLERANCE,
                                              .box = {0, 0, part->width, part->height}};
        diagnosis->fits[side] = difference.mean <= SMALL_TOLERANCE ? FIT_EXACT : FIT_NONE;
        diagnosis->suspects[side] = IN_ANY;
    }
    return ok;
}

bool check_picture(const CheckParams *params, Report *report, Error *error)
{
    const Frame *frame = params->frame;
    const int kit_size[2] = {params->size_is_guessed ? 0 : frame->width,
                             params->size_is_guessed ? 0 : frame->height};
    Placement placement;
    Image part = {0};
    bool ok = placement_find(params, &placement, error) &&
              viewport_cut(params->picture, placement.viewport, &part, error);
    *report = (Report){.viewport = placement.viewport};
    ok = ok && (is_too_small(frame, placement.viewport)
                    ? small_compare(params, &part, report, error)
                    : diagnosis_make(frame, kit_size, &part, placement, &report->diagnosis, error));
    image_free(&part);
    if (ok)
        report_complete(report, params);
    return ok;
}

bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error)
{
    const Diagnosis *diagnosis = &report->diagnosis;
    char names[1024] = "with";
    const FaultSet faults = diagnosis->faults[SIDE_BACKGROUND] | diagnosis->faults[SIDE_OBJECT];
    for (int bit = 0; bit < SET_SIZE; bit++)
        if (faults >> bit & 1)
            SAY(names, "%s %s", strchr(names, ' ') ? "," : "", fault_of_bit(bit)->name);
    const char *const labels[2][3] = {{"the port", "expected", "their difference, times 4"},
                                      {"the port", names, "what is left, times 4"}};
    const Port correct = port_without(&diagnosis->ports[SIDE_OBJECT], ALL_FLAWS,
                                      diagnosis->cropped ? ~CROP_VALUES : ~0U);
    const Port *const ports[2] = {(const Port[]){correct, correct}, diagnosis->ports};
    const int count = faults ? 2 : 1;

    Image part = {0}, rows[2] = {{0}};
    bool ok = viewport_cut(params->picture, report->viewport, &part, error);
    for (int i = 0; ok && i < count; i++) {
        Image drawn = {0}, difference = {0};
        ok = ports_draw(ports[i], *params->frame, report->viewport, params->settings->samples,
                        &drawn, error) &&
             difference_picture(&part, &drawn, DIFFERENCE_GAIN, &difference, error) &&
             lettering_triptych((const Image *[]){&part, &drawn, &difference}, labels[i], &rows[i],
                                error);
        image_free(&drawn);
        image_free(&difference);
    }
    ok = ok && image_alloc(sheet, rows[0].width, count * rows[0].height, 3, SAMPLE_U8, error);
    for (int i = 0; ok && i < count; i++)
        memcpy(image_row(sheet, i * rows[0].height), rows[i].data,
               image_row_size(sheet) * (size_t)rows[0].height);
    image_free(&part);
    image_free(&rows[0]);
    image_free(&rows[1]);
    return ok;
}
