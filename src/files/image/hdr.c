/* Radiance pictures (RGBE): three 8-bit mantissas that share an exponent. The format is described
 * in "Radiance File Formats", section "Picture File Format". */
#include <stdlib.h>
#include <string.h>

#include "base/vectorize.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"
#include "texture/blocks/bits.h"

#define DAMAGED(cause) "is a damaged Radiance HDR file (" cause ")"

enum { LINE_SIZE = 128, HEADER_LIMIT = 1 << 20 };

/* Rows of these widths may be run-length encoded, one component after the other. */
enum { ENCODED_MIN = 8, ENCODED_MAX = 0x7fff };
enum { LONGEST_RUN = 127, LONGEST_LITERAL = 128, SHORTEST_RUN = 4 };

/* A value is mantissa * 2^(exponent - EXPONENT_BIAS). */
enum { EXPONENT_BIAS = 128 + 8, FLOAT_BIAS = 127, FLOAT_FRACTION_BITS = 23 };

/* One row: all its red mantissas, then green, blue, and the exponents. */
typedef struct {
    uint8_t *bytes;
    size_t width;
} Planes;

/* 2^exponent, and 0 where that is too small for a normal float. */
static ALWAYS_INLINE float power_of_two(int exponent)
{
    const uint32_t biased = exponent > -FLOAT_BIAS ? (uint32_t)(exponent + FLOAT_BIAS) : 0;
    return (FloatBits){.bits = biased << FLOAT_FRACTION_BITS}.value;
}

/* Keeps the start of a long line, and drops carriage returns. */
static bool line_read(Source *source, char line[LINE_SIZE], Error *error)
{
    size_t length = 0;
    for (int c; (c = source_byte(source)) != '\n';) {
        if (c == EOF || source_position(source) > HEADER_LIMIT)
            return FAIL(error, c == EOF ? CUT_OFF : DAMAGED("its header has no end"));
        if (c != '\r' && length < LINE_SIZE - 1)
            line[length++] = (char)c;
    }
    line[length] = '\0';
    return true;
}

/* Parses "-Y 512" or the like. Returns the text after it, or NULL. */
static const char *axis_parse(const char *text, char *name, Orientation *orientation,
                              int64_t *length)
{
    text += strspn(text, " \t");
    if ((text[0] != '+' && text[0] != '-') || (text[1] != 'X' && text[1] != 'Y'))
        return NULL;
    *name = text[1];
    orientation->from_right |= text[0] == '-' && text[1] == 'X';
    orientation->from_bottom |= text[0] == '+' && text[1] == 'Y';
    char *end = NULL;
    *length = strtoll(text + 2, &end, 10);
    return end;
}

static bool header_read(Source *source, int64_t *width, int64_t *height, Orientation *orientation,
                        Error *error)
{
    char line[LINE_SIZE];
    do {
        if (!line_read(source, line, error))
            return false;
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return FAIL(error, "has %s; save it as RGBE", line);
    } while (line[0]);
    if (!line_read(source, line, error))
        return false;
    char row_axis = 0, column_axis = 0;
    const char *rest = axis_parse(line, &row_axis, orientation, height);
    if (!rest || !axis_parse(rest, &column_axis, orientation, width) || row_axis == column_axis)
        return FAIL(error, DAMAGED("no size follows its header"));
    orientation->transposed = row_axis == 'X';
    return true;
}

static bool plane_read(Source *source, uint8_t *plane, size_t width, Error *error)
{
    for (size_t x = 0; x < width;) {
        const int code = source_byte(source);
        const size_t count = (size_t)(code > LONGEST_LITERAL ? code - LONGEST_LITERAL : code);
        if (source_peek(source) == EOF)
            return FAIL(error, CUT_OFF);
        if (count == 0 || count > width - x)
            return FAIL(error, DAMAGED("a run does not fit its row"));
        if (code > LONGEST_LITERAL)
            memset(plane + x, source_byte(source), count);
        else if (!source_take(source, plane + x, count, error))
            return false;
        x += count;
    }
    return true;
}

/* Reads a row of interleaved texels, of which `texel` is the first. In the old run-length coding,
 * mantissas of 1, 1, 1 repeat the previous texel `exponent` times, and each further such marker
 * counts 256 times as much as the one before. */
static bool flat_row_read(Source *source, uint8_t texel[4], Planes row, Error *error)
{
    size_t unit = 1;
    for (size_t x = 0;;) {
        const bool repeats = texel[0] == 1 && texel[1] == 1 && texel[2] == 1 && x > 0;
        const size_t count = repeats ? texel[3] * unit : 1;
        if (count > row.width - x || (repeats && unit > UINT16_MAX))
            return FAIL(error, DAMAGED("a run does not fit its row"));
        for (const size_t end = x + count; x < end; x++)
            for (size_t c = 0; c < 4; c++)
                row.bytes[c * row.width + x] =
                    repeats ? row.bytes[c * row.width + x - 1] : texel[c];
        if (x == row.width)
            return true;
        unit = repeats ? unit * 256 : 1;
        if (!source_take(source, texel, 4, error))
            return false;
    }
}

static bool row_read(Source *source, Planes row, Error *error)
{
    uint8_t start[4];
    if (!source_take(source, start, sizeof start, error))
        return false;
    if (row.width < ENCODED_MIN || row.width > ENCODED_MAX || start[0] != 2 || start[1] != 2 ||
        start[2] & 0x80)
        return flat_row_read(source, start, row, error);
    if ((size_t)start[2] * 256 + start[3] != row.width)
        return FAIL(error, DAMAGED("a row has the wrong length"));
    for (size_t c = 0; c < 4; c++)
        if (!plane_read(source, row.bytes + c * row.width, row.width, error))
            return false;
    return true;
}

static void planes_to_floats(Planes row, float *rgb)
{
    const uint8_t *red = row.bytes, *green = red + row.width, *blue = green + row.width,
                  *exponent = blue + row.width;
#pragma omp simd
    for (size_t x = 0; x < row.width; x++) {
        const float scale = power_of_two(exponent[x] - EXPONENT_BIAS);
        rgb[3 * x] = (float)red[x] * scale;
        rgb[3 * x + 1] = (float)green[x] * scale;
        rgb[3 * x + 2] = (float)blue[x] * scale;
    }
}

bool hdr_read(Source *source, Image *image, Error *error)
{
    int64_t width = 0, height = 0;
    Orientation orientation = {0};
    if (!header_read(source, &width, &height, &orientation, error) ||
        !source_check_image_size(source, width, height, 32.0 / 256, error) ||
        !image_alloc(image, (int)width, (int)height, 3, SAMPLE_F32, error))
        return false;
    const Planes row = {memory_alloc((size_t)width, 4, error), (size_t)width};
    bool ok = row.bytes != NULL;
    for (int y = 0; ok && y < image->height; y++) {
        ok = row_read(source, row, error);
        if (ok)
            planes_to_floats(row, image_row(image, y));
    }
    free(row.bytes);
    return ok && image_orient(image, orientation, error);
}

/* NaN and what is negative become 0, and infinity the largest value that the format holds. */
static ALWAYS_INLINE float value_clamp(float value)
{
    value = value > 0 ? value : 0;
    return value < 0xffp119f ? value : 0xffp119f;
}

static void planes_from_floats(const float *rgb, size_t first, size_t count, Planes row)
{
    uint8_t *bytes = row.bytes + first;
#pragma omp simd
    for (size_t x = 0; x < count; x++) {
        const float red = value_clamp(rgb[3 * x]), green = value_clamp(rgb[3 * x + 1]),
                    blue = value_clamp(rgb[3 * x + 2]);
        const float red_green = red > green ? red : green;
        const int largest = (int)(FloatBits){.value = red_green > blue ? red_green : blue}.bits;
        /* Round the largest to 8 bits first, so that its mantissa ends up from 128 to 255. */
        const int exponent = ((largest + (1 << 15)) >> FLOAT_FRACTION_BITS) - FLOAT_BIAS - 7;
        const bool is_black = exponent <= -FLOAT_BIAS;
        const float scale = power_of_two(is_black ? -FLOAT_BIAS : -exponent);
        const float rounded_up[3] = {red * scale + 0.5f, green * scale + 0.5f, blue * scale + 0.5f};
        bytes[x] = (uint8_t)(int)rounded_up[0];
        bytes[x + row.width] = (uint8_t)(int)rounded_up[1];
        bytes[x + 2 * row.width] = (uint8_t)(int)rounded_up[2];
        bytes[x + 3 * row.width] = (uint8_t)(is_black ? 0 : exponent + EXPONENT_BIAS);
    }
}

static bool run_starts(const uint8_t *bytes, size_t left)
{
    return left >= SHORTEST_RUN && memcmp(bytes, bytes + 1, SHORTEST_RUN - 1) == 0;
}

/* Returns the end of what it wrote, which is never twice as long as the plane. */
static uint8_t *plane_encode(const uint8_t *plane, size_t width, uint8_t *out)
{
    for (size_t x = 0, count; x < width; x += count) {
        count = 1;
        if (run_starts(plane + x, width - x)) {
            while (count < LONGEST_RUN && x + count < width && plane[x + count] == plane[x])
                count++;
            *out++ = (uint8_t)(LONGEST_LITERAL + count);
            *out++ = plane[x];
        } else {
            while (count < LONGEST_LITERAL && x + count < width &&
                   !run_starts(plane + x + count, width - x - count))
                count++;
            *out++ = (uint8_t)count;
            out = (uint8_t *)memcpy(out, plane + x, count) + count;
        }
    }
    return out;
}

/* `bytes` has twelve bytes for each texel: eight for the encoded row, then four for its planes. */
static size_t row_encode(const void *job, int y, uint8_t *bytes)
{
    const Image *image = job;
    const Planes row = {bytes + 8 * (size_t)image->width, (size_t)image->width};
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        float rgb[3 * SPAN_TEXELS];
        const int count = span_length(x, image->width);
        image_get_span(image, x, y, count, 3, rgb);
        planes_from_floats(rgb, (size_t)x, (size_t)count, row);
    }
    if (row.width < ENCODED_MIN || row.width > ENCODED_MAX) {
        for (size_t i = 0; i < 4 * row.width; i++)
            bytes[i] = row.bytes[i % 4 * row.width + i / 4];
        return 4 * row.width;
    }
    memcpy(bytes, (const uint8_t[]){2, 2, (uint8_t)(row.width >> 8), (uint8_t)row.width}, 4);
    uint8_t *end = bytes + 4;
    for (size_t c = 0; c < 4; c++)
        end = plane_encode(row.bytes + c * row.width, row.width, end);
    return (size_t)(end - bytes);
}

bool hdr_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    fprintf(stream, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", image->height,
            image->width);
    const Rows rows = {image->height, (8 + 4) * (size_t)image->width, 0};
    return rows_encode(stream, rows, row_encode, image, error);
}
