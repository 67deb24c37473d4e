#include "check/check.h"

#include <string.h>

#include "base/text.h"
#include "check/painter.h"
#include "check/wording.h"
#include "texture/difference.h"
#include "texture/lettering.h"

enum { DIFFERENCE_GAIN = 4 };

const char *const verdict_names[] = {"match", "mistake", "unknown", NULL};

static Task task_of(const CheckParams *params, Viewport viewport)
{
    const float *angles = params->settings->rotate;
    Task task = {*params->frame, {{angles[0], angles[1], angles[2]}}};
    task.frame.width = viewport.width;
    task.frame.height = viewport.height;
    return task;
}

static bool viewport_check(const CheckParams *params, Viewport viewport, int efforts,
                           Report *report, Error *error)
{
    const Task task = task_of(params, viewport);
    Image part = {0};
    *report = (Report){.viewport = viewport};
    const bool ok =
        viewport_cut(params->picture, viewport, &part, error) &&
        diagnosis_make(&task, &part, efforts, (Listener){params->progress, params->context},
                       &report->diagnosis, error);
    image_free(&part);
    if (ok)
        report_word(report, &task, params);
    return ok;
}

bool check_picture(const CheckParams *params, Report *report, Error *error)
{
    const Viewport whole = {0, 0, params->picture->width, params->picture->height};
    const Viewport found = viewport_find(params->picture, params->frame->plain_background);
    if (!viewport_check(params, found, EFFORT_COUNT, report, error))
        return false;

    /* What looked like a frame may belong to the scene. */
    const bool framed = found.width < whole.width || found.height < whole.height;
    if (!framed || report->verdict == VERDICT_MATCH)
        return true;
    const Values geometry = measures[MEASURE_FOV].values | measures[MEASURE_SHIFT].values |
                            (report->diagnosis.room_shows ? 0 : PLACE_VALUES);
    const Task task = task_of(params, found);
    if (report->verdict == VERDICT_MISTAKE &&
        !(port_wrong_values(&report->diagnosis.port, &task) & geometry))
        return true;
    Report other;
    if (!viewport_check(params, whole, 1, &other, error))
        return false;
    const Remainder *left = other.diagnosis.remainders;
    if (left[SIDE_BACKGROUND].explained && left[SIDE_OBJECT].explained &&
        (report->verdict == VERDICT_UNKNOWN || other.finding_count < report->finding_count))
        *report = other;
    return true;
}

static bool row_draw(const Image *picture, const Port *port, const Task *task, int samples,
                     const char *const labels[3], Image *row, Error *error)
{
    Image drawn = {0}, difference = {0};
    const bool ok =
        port_paint(port, task, samples, &drawn, error) &&
        difference_picture(picture, &drawn, DIFFERENCE_GAIN, &difference, error) &&
        lettering_triptych((const Image *[]){picture, &drawn, &difference}, labels, row, error);
    image_free(&drawn);
    image_free(&difference);
    return ok;
}

bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error)
{
    char names[1024] = "with";
    for (int i = 0; i < report->finding_count; i++)
        text_append(names, sizeof names, "%s %s", i ? "," : "", report->findings[i].name);
    const char *const labels[2][3] = {{"the port", "expected", "their difference, times 4"},
                                      {"the port", names, "what is left, times 4"}};
    const Port ports[2] = {{.basis = BASIS_OF_MESH}, report->diagnosis.port};
    const Task task = task_of(params, report->viewport);
    const int count = report->finding_count ? 2 : 1;

    Image part = {0}, rows[2] = {{0}};
    bool ok = viewport_cut(params->picture, report->viewport, &part, error);
    for (int i = 0; ok && i < count; i++)
        ok = row_draw(&part, &ports[i], &task, params->settings->samples, labels[i], &rows[i],
                      error);
    ok = ok && image_alloc(sheet, rows[0].width, count * rows[0].height, 3, SAMPLE_U8, error);
    for (int i = 0; ok && i < count; i++)
        memcpy(image_row(sheet, i * rows[0].height), rows[i].data,
               image_row_size(sheet) * (size_t)rows[0].height);
    image_free(&part);
    image_free(&rows[0]);
    image_free(&rows[1]);
    return ok;
}
