#include "base/progress.h"

#include <math.h>
#include <time.h>

#include "base/console.h"
#include "base/threads.h"
#include "system/system.h"

#define QUIET_SECONDS 1.0
#define SECONDS_BETWEEN_LINES 0.1

Progress progress_begin(const char *label, size_t total)
{
    /* A command is many stages, so those before this one count towards the quiet second. */
    double quiet = fmax(QUIET_SECONDS - (double)clock() / CLOCKS_PER_SEC, SECONDS_BETWEEN_LINES);
    return (Progress){.label = label,
                      .total = total,
                      .next_time = system_seconds() + quiet,
                      .watched = console_is_watched()};
}

void progress_add(Progress *progress, size_t steps)
{
    if (!progress->watched)
        return;
    critical_begin();
    const double now = system_seconds();
    progress->done += steps;
    if (now >= progress->next_time && progress->done < progress->total) {
        console_progress(progress->label, (int)(100 * progress->done / progress->total));
        progress->next_time = now + SECONDS_BETWEEN_LINES;
        progress->shown = true;
    }
    critical_end();
}

void progress_end(Progress *progress)
{
    if (progress->shown)
        console_progress(progress->label, 100);
    progress->shown = false;
}
