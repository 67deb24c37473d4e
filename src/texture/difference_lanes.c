#include "texture/difference_lanes.h"

#include <float.h>
#include <math.h>
#include <string.h>

void LANES_NAME(pair_subtract)(const Pair *pair, int x, int y, int count, float *steps)
{
    float a[4 * SPAN_TEXELS], b[4 * SPAN_TEXELS];
    image_get_span(pair->a, x, y, count, pair->channels, a);
    image_get_span(pair->b, x, y, count, pair->channels, b);
    count *= pair->channels;
    if (pair->a->type != SAMPLE_F32 && pair->b->type != SAMPLE_F32) {
        /* Integer samples differ by whole 65535ths, and 257 of those are a step. */
#pragma omp simd
        for (int i = 0; i < count; i++)
            steps[i] = (float)(int)(fabsf(a[i] - b[i]) * UINT16_MAX + 0.5f) / 257;
        return;
    }
    for (int i = 0; i < count; i++) {
        steps[i] = fabsf(a[i] - b[i]) * UINT8_MAX;
        if (!(steps[i] <= FLT_MAX))
            steps[i] = a[i] == b[i] || (isnan(a[i]) && isnan(b[i])) ? 0 : UINT8_MAX;
    }
}

void LANES_NAME(tally_add)(Tally *tally, const float *steps, int count)
{
    double sum = 0, squares = 0;
    int32_t max_bits = 0; /* floats from 0 up are in the order of their bits, and those vectorise */
    int bins[4 * SPAN_TEXELS];
#pragma omp simd reduction(+ : sum, squares) reduction(max : max_bits)
    for (int i = 0; i < count; i++) {
        float bin = steps[i] * BINS_PER_STEP + 0.5f;
        bins[i] = (int)(bin < BINS - 1 ? bin : BINS - 1);
        sum += steps[i];
        squares += (double)steps[i] * steps[i];
        int32_t bits;
        memcpy(&bits, &steps[i], sizeof bits);
        max_bits = bits > max_bits ? bits : max_bits;
    }
    float max;
    memcpy(&max, &max_bits, sizeof max);
    if (max == 0) {
        tally->bins[0] += (uint32_t)count;
        return;
    }
    for (int i = 0; i < count; i++)
        tally->bins[bins[i]]++;
    tally->sum += sum;
    tally->squares += squares;
    tally->max = fmaxf(tally->max, max);
}
