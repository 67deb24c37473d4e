#include "render/supersample.h"

#include <math.h>

#include "base/vectorize.h"
#include "scene/samples.h"

static void row_add(uint16_t *sums, const uint8_t *row, size_t count, uint16_t keep)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sums[i] = (uint16_t)((sums[i] & keep) + row[i]);
}

bool supersampler_add(Supersampler *sampler, Renderer *renderer, const Frame *frame, int samples,
                      Error *error)
{
    Image *sums = &sampler->sums;
    if (sums->width != frame->width || sums->height != frame->height) {
        supersampler_free(sampler);
        if (!image_alloc(sums, frame->width, frame->height, 4, SAMPLE_U16, error))
            return false;
    }
    const Frame sample = frame_of_sample(frame, sampler->count, samples);
    const Image *drawn = renderer_draw_and_read(renderer, &sample, error);
    if (!drawn)
        return false;
    const uint16_t keep = sampler->count++ ? UINT16_MAX : 0;
#pragma omp parallel for
    for (int y = 0; y < sums->height; y++)
        row_add(image_row(sums, y), image_row(drawn, y), image_row_size(drawn), keep);
    return true;
}

static void row_divide(uint8_t *row, const uint16_t *sums, size_t count, float scale)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        row[i] = (uint8_t)(int)((float)sums[i] * scale + 0.5f);
}

bool supersampler_mean(const Supersampler *sampler, Image *mean, Error *error)
{
    const Image *sums = &sampler->sums;
    if (!image_alloc(mean, sums->width, sums->height, 4, SAMPLE_U8, error))
        return false;
#pragma omp parallel for
    for (int y = 0; y < sums->height; y++)
        row_divide(image_row(mean, y), image_row(sums, y), image_row_size(mean),
                   1.0f / (float)sampler->count);
    return true;
}

void supersampler_free(Supersampler *sampler)
{
    image_free(&sampler->sums);
    sampler->count = 0;
}

bool picture_render(Renderer *renderer, const Frame *frame, int samples, Image *picture,
                    Error *error)
{
    if (samples == 1 || renderer->draw_steps) {
        const Image *drawn =
            !renderer->draw_steps ? renderer_draw_and_read(renderer, frame, error)
            : renderer->draw_steps(renderer, frame, (Steps){samples, 0, samples}, error)
                ? renderer->read(renderer, error)
                : NULL;
        return drawn && image_convert(drawn, 3, SAMPLE_U8, picture, error);
    }
    Supersampler sampler = {0};
    Image mean = {0};
    bool ok = true;
    while (ok && sampler.count < samples)
        ok = supersampler_add(&sampler, renderer, frame, samples, error);
    ok = ok && supersampler_mean(&sampler, &mean, error);
    supersampler_free(&sampler);
    ok = ok && image_convert(&mean, 3, SAMPLE_U8, picture, error);
    image_free(&mean);
    return ok;
}
