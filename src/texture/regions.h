/* Shares the work on an image among the processor's cores. */
#ifndef EMBM_TEXTURE_REGIONS_H
#define EMBM_TEXTURE_REGIONS_H

#include "texture/image.h"

/* The rows from `top` up to `bottom`, over a span of at most SPAN_TEXELS columns. */
typedef struct {
    int x, width;
    int top, bottom;
} Region;

typedef void RegionWork(const void *job, Region region);

/* Calls `work` for regions that cover the image once, and shows long work under `label`. */
void regions_run(const Image *image, const char *label, RegionWork *work, const void *job);

/* The same, and discards the rows of `spent` as they are done with; NULL keeps everything. The work
 * may read its own rows of `spent`, the row on either side, and the first and the last row. */
void regions_run_spending(const Image *spent, const Image *image, const char *label,
                          RegionWork *work, const void *job);

#endif
