/* Moves rectangles between memory and the current context's back buffer, on any GL from 1.1 on.
 * Images have four channels of SAMPLE_U8. `left` and `bottom` are GL's window coordinates. */
#ifndef EMBM_RENDER_GL_PIXELS_H
#define EMBM_RENDER_GL_PIXELS_H

#include "render/gl/driver.h"
#include "texture/image.h"

/* Fills an image that has its size and memory already. */
void pixels_read(Image *image, int left, int bottom);

void pixels_write(const Driver *driver, const Image *image, int left, int bottom);

#endif
