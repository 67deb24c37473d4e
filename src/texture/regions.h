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

/* Calls `work` for regions that cover the image once, and shows the progress of long work under
 * `label`. */
void regions_run(const Image *image, const char *label, RegionWork *work, const void *job);

/* As regions_run(), and discards the rows of `input` once the work has passed them; `input` may be
 * NULL. The work may read these rows of `input`: those of its region, one on either side, the first
 * and the last. */
void regions_run_discarding(const Image *input, const Image *image, const char *label,
                            RegionWork *work, const void *job);

#endif
