/* Many samples a pixel, from any renderer.
 *
 * A bump's reflection changes much faster than its normal, so averaging normals, as mipmaps do,
 * leaves a mirror sparkling. The cure is to average finished colours: draw the frame several times,
 * each shifted by part of a pixel. scene/samples.h says where those samples lie. */
#ifndef EMBM_RENDER_SUPERSAMPLE_H
#define EMBM_RENDER_SUPERSAMPLE_H

#include "render/renderer.h"

/* Draws 1 to 256 samples a pixel into a new image, which has three channels of SAMPLE_U8. */
bool picture_render(Renderer *renderer, const Frame *frame, int samples, Image *picture,
                    Error *error);

/* A finished picture for a window, by the quickest way. It is in the back buffer if the renderer
 * has show(); otherwise read() gives it. */
bool picture_present(Renderer *renderer, const Frame *frame, int samples, Error *error);

#endif
