/* Whole pictures, as a port with mistakes would draw them. */
#ifndef EMBM_CHECK_PAINTER_H
#define EMBM_CHECK_PAINTER_H

#include "check/port.h"
#include "render/renderer.h"

/* A new image with the size of the task's frame, and three channels of SAMPLE_U8. */
bool port_paint(const Port *port, const Task *task, int samples, Image *picture, Error *error);

/* Draws any frame on the CPU, with the usual form of each of these mistakes. */
Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error);

#endif
