#include "texture/regions.h"

#include "base/progress.h"

enum { REGION_ROWS = 16, BAND_ROWS = 64 * REGION_ROWS };

void regions_run_spending(const Image *spent, const Image *image, const char *label,
                          RegionWork *work, const void *job)
{
    Progress progress = progress_begin(label, (size_t)image->height);
    const int band_rows = spent ? BAND_ROWS : image->height;
    for (int first = 0; first < image->height; first += band_rows) {
        const int end = first + band_rows < image->height ? first + band_rows : image->height;
        /* Guided chunks start large, so that threads seldom wait for the same fresh page. */
#pragma omp parallel for schedule(guided) if (worth_threads(image->width, end - first))
        for (int top = first; top < end; top += REGION_ROWS) {
            const int bottom = top + REGION_ROWS < end ? top + REGION_ROWS : end;
            for (int x = 0; x < image->width; x += SPAN_TEXELS)
                work(job, (Region){x, span_length(x, image->width), top, bottom});
            progress_add(&progress, (size_t)(bottom - top));
        }
        if (spent)
            image_discard_rows(spent, 1, end - 1);
    }
    progress_end(&progress);
}

void regions_run(const Image *image, const char *label, RegionWork *work, const void *job)
{
    regions_run_spending(NULL, image, label, work, job);
}
