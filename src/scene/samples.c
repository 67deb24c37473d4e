#include "scene/samples.h"

#include <math.h>

/* Sobol's first two dimensions. Any first 2^k points hold one in each of 2^k equal cells of the
 * pixel, whichever way it is cut, so the picture is even at every stage of its refinement. */
static vec2s sobol_point(unsigned index)
{
    uint32_t x = 0, y = 0;
    for (uint32_t x_bit = 1U << 31, y_bit = 1U << 31; index; index >>= 1) {
        if (index & 1) {
            x ^= x_bit;
            y ^= y_bit;
        }
        x_bit >>= 1;
        y_bit ^= y_bit >> 1;
    }
    return (vec2s){{(float)x * 0x1p-32f, (float)y * 0x1p-32f}};
}

Frame frame_of_sample(const Frame *frame, int index, int samples)
{
    /* Shift by the points' mean, so that any number of them is centred on the pixel. */
    vec2s offset = sobol_point((unsigned)index);
    for (int i = 0; i < samples; i++) {
        offset.x -= sobol_point((unsigned)i).x / (float)samples;
        offset.y -= sobol_point((unsigned)i).y / (float)samples;
    }
    Frame sample = *frame;
    sample.projection.m20 += 2 * offset.x / (float)frame->width;
    sample.projection.m21 += 2 * offset.y / (float)frame->height;

    /* Each sample stands for 1 / sqrt(samples) of the pixel's side, which would be half this bias.
     * But a mipmap flattens bumps, an error that no number of samples averages away, so sharper
     * look-ups end nearer to the true picture. */
    if (frame->view != VIEW_LOD)
        sample.sampler.lod_bias -= log2f((float)samples);
    return sample;
}
