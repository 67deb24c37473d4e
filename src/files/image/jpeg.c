/* Reading JPEG, with libjpeg. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "files/image/formats.h"
#include "files/image/unpack.h"

enum { EXIF_MARKER = JPEG_APP0 + 1, EXIF_ORIENTATION = 0x112, EXIF_ENTRY_SIZE = 12 };

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks find the rest */
    struct jpeg_error_mgr errors;
    jmp_buf on_failure;
    Error *error;
    uint32_t orientation; /* Exif's tag, or 0 */
} Reader;

static void on_error(j_common_ptr jpeg)
{
    Reader *reader = (Reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        error_set(reader->error, CUT_OFF);
    else
        error_set(reader->error, "cannot be read as JPEG (%s)", message);
    longjmp(reader->on_failure, 1);
}

/* libjpeg only warns of damage, and fills in grey. Go on only where no texel is lost. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

/* A number in the TIFF structure that an Exif marker holds, or 0 past its end. */
static uint32_t exif_number(const uint8_t *tiff, size_t size, uint64_t at, size_t length)
{
    uint32_t number = 0;
    for (size_t i = 0; at + length <= size && i < length; i++)
        number = number << 8 | tiff[at + (tiff[0] == 'M' ? i : length - 1 - i)];
    return number;
}

/* Exif 2.3, section 4.6.2. */
static uint32_t exif_orientation(const uint8_t *tiff, size_t size)
{
    const uint64_t directory = exif_number(tiff, size, 4, 4);
    const uint64_t count = exif_number(tiff, size, directory, 2);
    for (uint64_t i = 0, entry = directory + 2; i < count && entry < size;
         i++, entry += EXIF_ENTRY_SIZE)
        if (exif_number(tiff, size, entry, 2) == EXIF_ORIENTATION)
            return exif_number(tiff, size, entry + 8, 2);
    return 0;
}

/* Section 4.5.4: a length that counts itself, a signature, and the TIFF structure. */
static boolean on_exif_marker(j_decompress_ptr jpeg)
{
    static const char signature[6] = "Exif\0";
    Reader *reader = (Reader *)jpeg;
    const uint8_t *marker = jpeg->src->next_input_byte;
    const size_t left = jpeg->src->bytes_in_buffer, start = 2 + sizeof signature;
    const size_t length = left < 2 ? 2 : (size_t)marker[0] * 256 + marker[1];
    if (length > left)
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    else if (!reader->orientation && length >= start &&
             memcmp(marker + 2, signature, sizeof signature) == 0)
        reader->orientation = exif_orientation(marker + start, length - start);
    jpeg->src->skip_input_data(jpeg, length < 2 ? 2 : (long)length);
    return TRUE;
}

static bool picture_read(Reader *reader, Source *source, const uint8_t *file, Image *image)
{
    j_decompress_ptr jpeg = &reader->jpeg;
    Error *error = reader->error;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file, (unsigned long)source->size);
    jpeg_set_marker_processor(jpeg, EXIF_MARKER, on_exif_marker);
    jpeg_read_header(jpeg, TRUE);
    source_seek(source, source->size - jpeg->src->bytes_in_buffer);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        ERREXIT(jpeg, JERR_BAD_J_COLORSPACE);

    /* With Huffman codes, a block of 8 x 8 takes at least a bit for its mean. */
    const double least_bits = jpeg->arith_code ? 0 : 1.0 / DCTSIZE2;
    const int width = (int)jpeg->image_width, height = (int)jpeg->image_height;
    if (!source_check_image_size(source, width, height, least_bits, error) ||
        !image_alloc(image, width, height, jpeg->num_components, SAMPLE_U8, error))
        return false;

    jpeg_start_decompress(jpeg);
    for (int y = 0; y < height; y++)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){image_row(image, y)}, 1);
    jpeg_finish_decompress(jpeg);
    /* CMYK is stored inverted, as Adobe's programs write it. */
    return (jpeg->out_color_space != JCS_CMYK || image_cmyk_to_rgb(image, true, error)) &&
           image_orient(image, orientation_of_tag(reader->orientation), error);
}

static bool picture_try(Reader *reader, Source *source, const uint8_t *file, Image *image)
{
    if (setjmp(reader->on_failure))
        return false;
    return picture_read(reader, source, file, image);
}

bool jpeg_read(Source *source, Image *image, Error *error)
{
    Reader reader = {.error = error};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    uint8_t *file = source_copy(source, error);
    const bool ok = file && picture_try(&reader, source, file, image);
    jpeg_destroy_decompress(&reader.jpeg);
    free(file);
    return ok;
}
