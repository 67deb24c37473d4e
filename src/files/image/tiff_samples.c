#include "files/image/tiff_samples.h"

#include <assert.h>
#include <string.h>

#include "files/image/rows.h"
#include "files/image/unpack.h"
#include "texture/blocks/bits.h"

/* Samples number first, first + step and so on, of a row. */
typedef struct {
    const uint8_t *row;
    size_t first, step;
    int count;
} Run;

bool tiff_samples_known(const TiffSamples *samples)
{
    const int bits = samples->bits;
    if (samples->kind == NUMBER_FLOAT)
        return !samples->palette[0] && (bits == 16 || bits == 32 || bits == 64);
    /* Programs disagree on the byte order of 24 bits. */
    return (samples->kind == NUMBER_UNSIGNED || samples->kind == NUMBER_SIGNED) &&
           ((bits >= 1 && bits <= 16) || (bits == 32 && !samples->palette[0]));
}

static bool palette_fits_bytes(const TiffSamples *samples)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 1 << samples->bits; i++)
            if (samples->palette[c][i] % (UINT16_MAX / UINT8_MAX))
                return false;
    return true;
}

SampleType tiff_samples_type(const TiffSamples *samples)
{
    if (samples->kind == NUMBER_FLOAT || samples->bits > 16)
        return SAMPLE_F32;
    return samples->bits > 8 || (samples->palette[0] && !palette_fits_bytes(samples)) ? SAMPLE_U16
                                                                                      : SAMPLE_U8;
}

bool tiff_samples_match(const TiffSamples *samples, const Image *image)
{
    return samples->kind == (image->type == SAMPLE_F32 ? NUMBER_FLOAT : NUMBER_UNSIGNED) &&
           (size_t)samples->bits == 8 * sample_size(image->type) &&
           samples->interleaved == image->channels && !samples->min_is_white &&
           !samples->palette[0] && (samples->colors == 3 || image->channels == 1);
}

static ALWAYS_INLINE void words_gather(Run run, size_t size, uint32_t *words)
{
    for (int i = 0; i < run.count; i++) {
        uint32_t word = 0;
        memcpy((uint8_t *)&word + (HOST_IS_BIG_ENDIAN ? sizeof word - size : 0),
               run.row + (run.first + (size_t)i * run.step) * size, size);
        words[i] = word;
    }
}

/* The bits of each sample. A double becomes a float's bits. */
static void run_words(Run run, int bits, uint32_t *words)
{
    if (bits == 8)
        words_gather(run, 1, words);
    else if (bits == 16)
        words_gather(run, 2, words);
    else if (bits == 32)
        words_gather(run, 4, words);
    else if (bits == 64)
        for (int i = 0; i < run.count; i++) {
            double wide;
            memcpy(&wide, run.row + (run.first + (size_t)i * run.step) * sizeof wide, sizeof wide);
            words[i] = (FloatBits){.value = (float)wide}.bits;
        }
    else
        for (int i = 0; i < run.count; i++)
            words[i] = packed_number(run.row, run.first + (size_t)i * run.step, bits);
}

static void words_to_values(const TiffSamples *samples, int channel, const uint32_t *words,
                            int count, float *values)
{
    if (channel < 3 && samples->palette[channel]) {
        for (int i = 0; i < count; i++)
            values[i] = (float)samples->palette[channel][words[i]] / UINT16_MAX;
    } else if (samples->kind != NUMBER_FLOAT) {
        assert(samples->bits <= 32);
        /* Flipping the sign bit of a two's complement number counts from its lowest value. */
        const uint32_t sign = (uint32_t)(samples->kind == NUMBER_SIGNED) << (samples->bits - 1);
        const double unit = 1 / (double)(UINT32_MAX >> (32 - samples->bits));
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = (float)((words[i] ^ sign) * unit);
    } else if (samples->bits == 16) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = half_to_float(words[i]);
    } else {
        memcpy(values, words, (size_t)count * sizeof *values);
    }
    if (channel < 3 && samples->min_is_white)
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = 1 - values[i];
}

static ALWAYS_INLINE void samples_scatter(const Image *span, size_t size, size_t step, uint8_t *to)
{
    const uint8_t *from = span->data, *end = from + (size_t)span->width * size;
    for (; from < end; from += size, to += step)
        memcpy(to, from, size);
}

static void channel_write(Image *image, int x, int y, int channel, int count, const float *values)
{
    float converted[SPAN_TEXELS];
    Image span = {count, 1, 1, image->type, converted};
    image_put_span(&span, 0, 0, count, values);
    uint8_t *to = (uint8_t *)image_texel(image, x, y) + (size_t)channel * sample_size(image->type);
    if (image->type == SAMPLE_U8)
        samples_scatter(&span, 1, image_texel_size(image), to);
    else if (image->type == SAMPLE_U16)
        samples_scatter(&span, 2, image_texel_size(image), to);
    else
        samples_scatter(&span, 4, image_texel_size(image), to);
}

void tiff_samples_store(const TiffSamples *samples, const uint8_t *row, int plane, int x, int y,
                        int count, Image *image)
{
    if (tiff_samples_match(samples, image)) {
        memcpy(image_texel(image, x, y), row, (size_t)count * image_texel_size(image));
        return;
    }
    const size_t step = (size_t)samples->interleaved;
    for (int channel = 0; channel < image->channels; channel++) {
        const int sample = channel == 3 ? samples->colors : channel % samples->colors;
        if (step == 1 && sample != plane)
            continue;
        for (int done = 0; done < count; done += SPAN_TEXELS) {
            const Run run = {row, (size_t)done * step + (size_t)(sample - plane), step,
                             span_length(done, count)};
            uint32_t words[SPAN_TEXELS];
            float values[SPAN_TEXELS];
            run_words(run, samples->bits, words);
            words_to_values(samples, channel, words, run.count, values);
            channel_write(image, x + done, y, channel, run.count, values);
        }
    }
}
