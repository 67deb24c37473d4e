/* Reading PNG, with libpng. */
#include <png.h>

#include "files/image/formats.h"

static void on_error(png_struct *png, const char *message)
{
    error_set(png_get_error_ptr(png), "is a damaged PNG file (%s)", message);
    png_longjmp(png, 1);
}

static void on_warning(png_struct *png, const char *message)
{
    (void)png, (void)message;
}

static void on_read(png_struct *png, png_byte *bytes, size_t size)
{
    if (!source_take(png_get_io_ptr(png), bytes, size, png_get_error_ptr(png)))
        png_longjmp(png, 1);
}

static bool rows_expand(png_struct *png, png_info *info, Image *image, Error *error)
{
    png_set_expand(png);
    png_set_swap(png);
    if (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA ||
        png_get_valid(png, info, PNG_INFO_tRNS))
        png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!image_alloc(image, (int)png_get_image_width(png, info),
                     (int)png_get_image_height(png, info), png_get_channels(png, info),
                     png_get_bit_depth(png, info) == 16 ? SAMPLE_U16 : SAMPLE_U8, error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, image_row(image, y), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool picture_read(png_struct *png, png_info *info, Source *source, Image *image,
                         Range *numbers, Error *error)
{
    png_set_read_fn(png, source, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* see the check below */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* keeps only tRNS */
    png_set_compression_buffer_size(png, SOURCE_BUFFER_SIZE);
#ifdef PNG_IGNORE_ADLER32 /* the chunks' CRCs find any damage */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const double bits = png_get_bit_depth(png, info) * png_get_channels(png, info);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY)
        numbers->high = (float)(1 << png_get_bit_depth(png, info)) - 1;
    return source_check_image_size(source, width, height, bits / DEFLATE_BEST_RATIO, error) &&
           rows_expand(png, info, image, error);
}

static bool picture_try(png_struct *png, png_info *info, Source *source, Image *image,
                        Range *numbers, Error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return picture_read(png, info, source, image, numbers, error);
}

bool png_read(Source *source, Image *image, Range *numbers, Error *error)
{
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    const bool ok =
        info ? picture_try(png, info, source, image, numbers, error) : FAIL(error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
