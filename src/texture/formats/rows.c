#include "texture/formats/rows.h"

enum { BAND_SIZE = 256 << 10 };

static void swap_16(uint16_t *samples, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint16_t)(samples[i] << 8 | samples[i] >> 8);
}

static void swap_32(uint32_t *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = __builtin_bswap32(samples[i]);
}

static void swap_red_blue(uint8_t *texel, size_t count, int channels)
{
    for (size_t i = 0; i < count; i++, texel += channels) {
        const uint8_t first = texel[0];
        texel[0] = texel[2];
        texel[2] = first;
    }
}

void texels_reorder(void *texels, size_t count, RowLayout layout)
{
    const bool foreign = layout.big_endian != HOST_IS_BIG_ENDIAN;
    if (foreign && layout.type == SAMPLE_U16)
        swap_16(texels, count * (size_t)layout.channels);
    else if (foreign && layout.type == SAMPLE_F32)
        swap_32(texels, count * (size_t)layout.channels);
    else if (layout.blue_first && layout.channels >= 3)
        swap_red_blue(texels, count, layout.channels);
}

int rows_per_band(const Image *image)
{
    return (int)(BAND_SIZE / image_row_size(image)) + 1;
}

bool rows_read(Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error)
{
    const double bits = 8.0 * layout.channels * (double)sample_size(layout.type);
    if (!source_check_promise(source, width, height, bits, error) ||
        !image_alloc(image, (int)width, (int)height, layout.channels, layout.type, error))
        return false;
    for (int y = 0; y < image->height; y++) {
        void *row = image_row(image, layout.bottom_up ? image->height - 1 - y : y);
        if (!source_take(source, row, image_row_size(image), error))
            return false;
        texels_reorder(row, (size_t)width, layout);
    }
    return true;
}

bool rows_export(const Image *image, int first, int count, RowLayout layout, Image *band,
                 Error *error)
{
    const Image view = {image->width, count, image->channels, image->type, image_row(image, first)};
    if (!image_convert(&view, layout.channels, layout.type, band, error))
        return false;
    texels_reorder(band->data, (size_t)band->width * (size_t)count, layout);
    return true;
}

bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error)
{
    const int step = layout.bottom_up ? 1 : rows_per_band(image);
    for (int y = 0; y < image->height; y += step) {
        const int count = step < image->height - y ? step : image->height - y;
        const int first = layout.bottom_up ? image->height - 1 - y : y;
        Image band;
        if (!rows_export(image, first, count, layout, &band, error))
            return false;
        fwrite(band.data, image_row_size(&band), (size_t)count, stream);
        image_free(&band);
    }
    return true;
}
