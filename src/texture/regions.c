#include "texture/regions.h"

#include "base/progress.h"
#include "base/threads.h"

enum { REGION_ROWS = 16, BAND_ROWS = 64 * REGION_ROWS };

typedef struct {
    int width, top, bottom;
    RegionWork *work;
    const void *job;
    Progress *progress;
} Band;

/* An item is one row of regions. */
static void band_work(void *job, int first, int end)
{
    const Band *band = job;
    for (int i = first; i < end; i++) {
        const int top = band->top + i * REGION_ROWS;
        const int bottom = top + REGION_ROWS < band->bottom ? top + REGION_ROWS : band->bottom;
        for (int x = 0; x < band->width; x += SPAN_TEXELS)
            band->work(band->job, (Region){x, span_length(x, band->width), top, bottom});
        progress_add(band->progress, (size_t)(bottom - top));
    }
}

void regions_run_discarding(const Image *input, const Image *image, const char *label,
                            RegionWork *work, const void *job)
{
    Progress progress = progress_begin(label, (size_t)image->height);
    const int band_rows = input ? BAND_ROWS : image->height;
    for (int first = 0; first < image->height; first += band_rows) {
        const int end = first + band_rows < image->height ? first + band_rows : image->height;
        parallel_ranges((end - first + REGION_ROWS - 1) / REGION_ROWS,
                        rows_worth_a_thread(image->width * REGION_ROWS), band_work,
                        &(Band){image->width, first, end, work, job, &progress});
        if (input)
            image_discard_rows(input, 1, end - 1);
    }
    progress_end(&progress);
}

void regions_run(const Image *image, const char *label, RegionWork *work, const void *job)
{
    regions_run_discarding(NULL, image, label, work, job);
}
