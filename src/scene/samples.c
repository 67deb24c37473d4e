#include "scene/samples.h"

#include <math.h>

/* Counted from the middle sample, so that the pattern is the same when turned by 180 degrees. */
static double golden_height(int index, int samples)
{
    return remainder((index - (samples - 1) / 2.0) * 0.6180339887498949, 1);
}

/* Cut into `samples` columns and as many rows, the pixel has one sample in each column and one in
 * each row. Steps of the golden ratio order the rows, which keeps any two samples well apart. Four
 * samples make the rotated grid of a GPU's multisampling. */
vec2s sample_offset(int index, int samples)
{
    int row = 0;
    for (int i = 0; i < samples; i++)
        row += golden_height(i, samples) < golden_height(index, samples);
    return (vec2s){{((float)index + 0.5f) / (float)samples - 0.5f,
                    ((float)row + 0.5f) / (float)samples - 0.5f}};
}

Frame frame_of_sample(const Frame *frame, int index, int samples)
{
    const vec2s offset = sample_offset(index, samples);
    Frame sample = *frame;
    sample.projection.m20 += 2 * offset.x / (float)frame->width;
    sample.projection.m21 += 2 * offset.y / (float)frame->height;

    /* Each sample covers 1 / sqrt(samples) of the pixel's side, which calls for only half this
     * bias. But a mipmap flattens bumps, an error that no number of samples averages away, so
     * sharper look-ups end nearer to the true picture. */
    if (frame->view != VIEW_LOD)
        sample.sampler.lod_bias -= log2f((float)samples);
    return sample;
}
