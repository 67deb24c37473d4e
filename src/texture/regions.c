#include "texture/regions.h"

#include "base/progress.h"

enum { REGION_ROWS = 16 };

void regions_run(const Image *image, const char *label, RegionWork *work, const void *job)
{
    Progress progress = progress_begin(label, (size_t)image->height);
    /* Guided chunks start large, so that threads seldom wait for the same fresh page. */
#pragma omp parallel for schedule(guided) if (worth_threads(image->width, image->height))
    for (int top = 0; top < image->height; top += REGION_ROWS) {
        int bottom = top + REGION_ROWS < image->height ? top + REGION_ROWS : image->height;
        for (int x = 0; x < image->width; x += SPAN_TEXELS)
            work(job, (Region){x, span_length(x, image->width), top, bottom});
        progress_add(&progress, (size_t)(bottom - top));
    }
    progress_end(&progress);
}
