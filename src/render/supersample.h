/* Many samples a pixel, from any renderer.
 *
 * A bump's reflection changes much faster than its normal, so averaging normals, as mipmaps do,
 * leaves a mirror sparkling. The cure is to average finished colours: draw the frame several times,
 * each shifted by part of a pixel. The sums are kept in memory, which asks nothing of a driver. */
#ifndef EMBM_RENDER_SUPERSAMPLE_H
#define EMBM_RENDER_SUPERSAMPLE_H

#include "render/renderer.h"

/* All zeros is empty. Set `count` to 0 to start again. */
typedef struct {
    int count;
    Image sums;
} Supersampler;

/* Draws the next of `samples` samples, at most 256, and adds it in. */
bool supersampler_add(Supersampler *sampler, Renderer *renderer, const Frame *frame, int samples,
                      Error *error);

/* The mean so far, in a new image with four channels of SAMPLE_U8. */
bool supersampler_mean(const Supersampler *sampler, Image *mean, Error *error);

void supersampler_free(Supersampler *sampler);

/* A finished picture, in a new image with three channels of SAMPLE_U8. */
bool picture_render(Renderer *renderer, const Frame *frame, int samples, Image *picture,
                    Error *error);

#endif
