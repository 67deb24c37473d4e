/* Writing PNG. */
#include <png.h>

#include "texture/formats/formats.h"
#include "texture/formats/rows.h"

bool png_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    const RowLayout layout = {
        .channels = image->channels == 2 ? 3 : image->channels,
        .type = image->type == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_U16,
        .big_endian = true,
    };
    static const int color_types[] = {0, 0, 0, 2, 6};
    Image rows;
    if (!image_alloc(&rows, image->width, image->height, layout.channels, layout.type, error))
        return false;
    for (int y = 0; y < rows.height; y++)
        row_export(image, y, layout, image_row(&rows, y));
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        image_free(&rows);
        return FAIL(error, "cannot write");
    }
    png_init_io(png, stream);
    png_set_compression_level(png, 2);
    png_set_IHDR(png, info, rows.width, rows.height, 8 << rows.type, color_types[rows.channels], 0,
                 0, 0);
    png_write_info(png, info);
    for (int y = 0; y < rows.height; y++)
        png_write_row(png, image_row(&rows, y));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    image_free(&rows);
    return true;
}
