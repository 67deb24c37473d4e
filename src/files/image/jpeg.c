/* Reading JPEG, with libjpeg. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "files/image/formats.h"
#include "files/image/unpack.h"

/* libjpeg would search any length of junk for its next marker. A file may hold this much that is
 * not picture, and this much for each texel. */
enum { METADATA_LIMIT = 128 << 20, TEXEL_SIZE_LIMIT = 16 };
enum { EXIF_MARKER = JPEG_APP0 + 1, EXIF_ORIENTATION = 0x112, EXIF_ENTRY_SIZE = 12 };

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks find the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr bytes;
    jmp_buf on_failure;
    Source *source;
    Error *error;
    uint32_t orientation; /* Exif's tag, or 0 */
} Reader;

static void on_error(j_common_ptr jpeg)
{
    Reader *reader = (Reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(reader->error, "cannot be read as JPEG (%s)", message);
    longjmp(reader->on_failure, 1);
}

static _Noreturn void reader_fail(Reader *reader, const char *message)
{
    error_set(reader->error, "%s", message);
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

/* Hands libjpeg all that the source has in hand. */
static boolean on_fill(j_decompress_ptr jpeg)
{
    Reader *reader = (Reader *)jpeg;
    Source *source = reader->source;
    const uint64_t texels = (uint64_t)jpeg->image_width * jpeg->image_height;
    if (source_position(source) > METADATA_LIMIT + texels * TEXEL_SIZE_LIMIT)
        reader_fail(reader, "is a damaged JPEG file (its picture has no end)");
    if (!source_fill(source))
        reader_fail(reader, CUT_OFF);
    reader->bytes.next_input_byte = source->next;
    reader->bytes.bytes_in_buffer = (size_t)(source->end - source->next);
    source->next = source->end;
    return TRUE;
}

/* Takes back what libjpeg has not used, and moves on from there. */
static void on_skip(j_decompress_ptr jpeg, long count)
{
    Reader *reader = (Reader *)jpeg;
    const uint64_t position = source_position(reader->source) - reader->bytes.bytes_in_buffer;
    source_seek(reader->source, position + (uint64_t)(count > 0 ? count : 0));
    reader->bytes.bytes_in_buffer = 0;
}

static void on_start_or_end(j_decompress_ptr jpeg)
{
    (void)jpeg;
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
    uint8_t data[UINT16_MAX];
    on_skip(jpeg, 0);
    if (source_read(reader->source, data, 2) != 2)
        reader_fail(reader, CUT_OFF);
    const size_t length = (size_t)data[0] * 256 + data[1];
    const size_t size = source_read(reader->source, data, length > 2 ? length - 2 : 0);
    if (!reader->orientation && size >= sizeof signature &&
        memcmp(data, signature, sizeof signature) == 0)
        reader->orientation = exif_orientation(data + sizeof signature, size - sizeof signature);
    return TRUE;
}

/* Files hold inks inverted, as Adobe's programs write them: 255 is no ink. */
static void inks_to_rgb(const uint8_t *cmyk, size_t count, uint8_t *rgb)
{
    for (size_t x = 0; x < count; x++)
        for (size_t c = 0; c < 3; c++)
            rgb[3 * x + c] = (uint8_t)((cmyk[4 * x + c] * cmyk[4 * x + 3] + 127) / 255);
}

static bool picture_read(Reader *reader, Image *image)
{
    j_decompress_ptr jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->src = &reader->bytes;
    jpeg_set_marker_processor(jpeg, EXIF_MARKER, on_exif_marker);
    jpeg_read_header(jpeg, TRUE);
    on_skip(jpeg, 0);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        ERREXIT(jpeg, JERR_BAD_J_COLORSPACE);

    /* With Huffman codes, a block of 8 x 8 takes at least a bit for its mean. */
    const double least_bits = jpeg->arith_code ? 0 : 1.0 / DCTSIZE2;
    const int channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (!source_check_promise(reader->source, jpeg->image_width, jpeg->image_height, least_bits,
                              reader->error) ||
        !image_alloc(image, (int)jpeg->image_width, (int)jpeg->image_height, channels, SAMPLE_U8,
                     reader->error))
        return false;

    jpeg_start_decompress(jpeg);
    JSAMPARRAY inks =
        jpeg->out_color_space == JCS_CMYK
            ? jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1)
            : NULL;
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = image_row(image, y);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(inks[0], jpeg->output_width, row);
    }
    jpeg_finish_decompress(jpeg);
    return image_orient(image, orientation_of_tag(reader->orientation), reader->error);
}

static bool picture_try(Reader *reader, Image *image)
{
    if (setjmp(reader->on_failure))
        return false;
    return picture_read(reader, image);
}

bool jpeg_read(Source *source, Image *image, Error *error)
{
    Reader reader = {
        .bytes = {.init_source = on_start_or_end,
                  .fill_input_buffer = on_fill,
                  .skip_input_data = on_skip,
                  .resync_to_restart = jpeg_resync_to_restart,
                  .term_source = on_start_or_end},
        .source = source,
        .error = error,
    };
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    const bool ok = picture_try(&reader, image);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}
