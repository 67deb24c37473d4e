#include "app/viewer/refine.h"

#include "system/system.h"

static const double refining_slice = 0.01; /* seconds between two looks at the input */

void display_record(Display *display, int limit, double seconds)
{
    display->refining.count = 0;
    display->shown = display->frame_samples = pace_samples(&display->pace, limit);
    display->frame_ms = seconds * 1000;
    pace_record(&display->pace, limit, seconds);
}

/* All the samples at once, unless that would leave a coarse picture up for more than a second. */
static int refined_samples(const Display *display, int limit)
{
    const bool quick = display->frame_ms * limit / display->frame_samples < 1000;
    return quick || 4 * display->shown > limit ? limit : 4 * display->shown;
}

bool display_refine(Display *display, Renderer *renderer, const Frame *frame, int limit,
                    Error *error)
{
    Steps *steps = &display->refining;
    if (steps->count == 0)
        *steps = (Steps){refined_samples(display, limit), 0, 0};
    const double end = system_seconds() + refining_slice;
    do {
        steps->first = steps->end++;
        if (!renderer->draw_steps(renderer, frame, *steps, error))
            return false;
        renderer->finish(renderer);
    } while (steps->end < steps->count && system_seconds() < end);
    if (steps->end == steps->count) {
        display->shown = steps->count;
        steps->count = 0;
    }
    return true;
}
