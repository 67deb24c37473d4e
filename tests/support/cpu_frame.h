/* Hand-made frames for the CPU renderer's tests. They use nothing but the renderer itself, so
 * tests/neon can build them for another processor. */
#ifndef EMBM_TESTS_CPU_FRAME_H
#define EMBM_TESTS_CPU_FRAME_H

#include "render/cpu/cpu.h"
#include "support.h"

#define FRAME_NEAR 0.1
#define FRAME_FAR 100.0

/* A test for each lane width. Its state is a renderer; see renderer_of(). */
#define AT_WIDTH(test, lanes)                                                                      \
    {                                                                                              \
#test " (" #lanes " lanes)", test, renderer_open, renderer_close, (int[])                  \
        {                                                                                          \
            lanes                                                                                  \
        }                                                                                          \
    }
#if defined(__x86_64__)
#define AT_EACH_WIDTH(test) AT_WIDTH(test, 4), AT_WIDTH(test, 8), AT_WIDTH(test, 16)
#else
#define AT_EACH_WIDTH(test) AT_WIDTH(test, 4)
#endif

int renderer_open(void **state);
int renderer_close(void **state);

/* Skips the test if this processor lacks its width. */
Renderer *renderer_of(void **state);

/* A camera at the origin with a vertical field of 90 degrees, a black background, and the colour
 * view, in which whatever has no colour map is white. It has no mesh yet. */
Frame frame_plain(int width, int height);

/* The point at z = -1 that the screen position (x, y) shows, in pixels from the upper left. */
void frame_ray(const Frame *frame, double x, double y, double ray[3]);

/* Draws, and returns the pixels. */
const Image *frame_draw(Renderer *renderer, const Frame *frame);

/* The RGBA bytes of pixel (x, y). */
const uint8_t *pixel_at(const Image *picture, int x, int y);

/* A vertex that faces +z. */
Vertex vertex_at(double x, double y, double z);

/* Random texels. The chain of levels stops after `levels`, or at 1 x 1. */
Texture texture_random(uint64_t *seed, int faces, int width, int height, int levels);

double dot3(const double a[3], const double b[3]);

static inline Part part_with_maps(uint32_t first, uint32_t count, const Texture *normal_map,
                                  const Texture *color_map)
{
    Part part = part_plain(first, count);
    part.normal_map = normal_map;
    part.color_map = color_map;
    return part;
}

#endif
