/* The Netpbm family: PBM, PGM and PPM as text (P1 to P3) or bytes (P4 to P6), PAM (P7), and the
 * floats of PFM (Pf, PF). */
#include <ctype.h>
#include <stdatomic.h>
#include <string.h>

#include "base/text.h"
#include "files/image/formats.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"

#define DAMAGED(cause) "is a damaged PNM file (" cause ")"
#define NOT_A_NUMBER DAMAGED("it has other text in place of a whole number")
#define OVER_MAXIMUM DAMAGED("a sample is over its maximum value, %d")

enum { WORD_SIZE = 64, NUMBER_CEILING = 1 << 30 };

typedef struct {
    int kind; /* the character after the P */
    int width, height, channels, max;
    bool little_endian; /* of floats */
    bool is_cmyk;
} Pnm;

static bool ends_word(int c)
{
    return isspace(c) || c == '#' || c == EOF;
}

/* Stops before the end of the line. */
static void line_skip(Source *source)
{
    for (int c; (c = source_peek(source)) > 0 && c != '\n' && c != '\r';)
        source_byte(source);
}

/* Passes spaces and comments, and returns the character that comes next. */
static inline int blanks_skip(Source *source)
{
    for (;;) {
        const int c = source_peek(source);
        if (c == '#')
            line_skip(source);
        else if (isspace(c))
            source_byte(source);
        else
            return c;
    }
}

/* A larger number is read as NUMBER_CEILING. */
static inline bool number_read(Source *source, int *number, Error *error)
{
    const int first = blanks_skip(source);
    if (!isdigit(first))
        return FAIL(error, first == EOF ? CUT_OFF : NOT_A_NUMBER);
    int64_t value = 0;
    while (isdigit(source_peek(source))) {
        value = value * 10 + (source_byte(source) - '0');
        value = value < NUMBER_CEILING ? value : NUMBER_CEILING;
    }
    *number = (int)value;
    return ends_word(source_peek(source)) || FAIL(error, NOT_A_NUMBER);
}

static bool word_read(Source *source, char word[WORD_SIZE], Error *error)
{
    size_t length = 0;
    for (int c = blanks_skip(source); !isspace(c); c = source_peek(source)) {
        if (c == EOF || length == WORD_SIZE - 1)
            return FAIL(error, c == EOF ? CUT_OFF : DAMAGED("a word in its header is too long"));
        word[length++] = (char)source_byte(source);
    }
    word[length] = '\0';
    return true;
}

static bool pam_header_read(Source *source, Pnm *pnm, Error *error)
{
    const struct {
        const char *name;
        int *value;
    } fields[] = {{"WIDTH", &pnm->width},
                  {"HEIGHT", &pnm->height},
                  {"DEPTH", &pnm->channels},
                  {"MAXVAL", &pnm->max}};
    for (char word[WORD_SIZE]; word_read(source, word, error);) {
        if (strcmp(word, "ENDHDR") == 0)
            return true;
        if (strcmp(word, "TUPLTYPE") == 0 && blanks_skip(source) == 'C')
            pnm->is_cmyk = word_read(source, word, error) && strcmp(word, "CMYK") == 0;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            if (strcmp(word, fields[i].name) == 0 && !number_read(source, fields[i].value, error))
                return false;
        line_skip(source);
    }
    return false;
}

static bool header_read(Source *source, Pnm *pnm, Error *error)
{
    char start[8] = "";
    source_read(source, start, sizeof start - 1);
    const char *magic = start + text_bom_size(start);
    source_seek(source, (uint64_t)(magic - start) + 2);
    *pnm = (Pnm){.kind = (uint8_t)magic[1], .channels = strchr("36F", magic[1]) ? 3 : 1, .max = 1};
    if (!pnm->kind || !strchr("1234567fF", pnm->kind) || !ends_word(source_peek(source)))
        return FAIL(error, "is not a PNM file");
    if (pnm->kind == '7')
        return pam_header_read(source, pnm, error);
    if (!number_read(source, &pnm->width, error) || !number_read(source, &pnm->height, error))
        return false;
    if (isdigit(pnm->kind))
        return pnm->kind == '1' || pnm->kind == '4' || number_read(source, &pnm->max, error);
    char scale[WORD_SIZE];
    if (!word_read(source, scale, error))
        return false;
    pnm->little_endian = scale[0] == '-';
    return true;
}

/* One white-space byte ends the header, and the next byte is a sample whatever its value. The LF of
 * a CR LF belongs to the header only if the file has a byte to spare. */
static bool header_end(Source *source, uint64_t texels_size, Error *error)
{
    if (source_peek(source) == '#')
        line_skip(source);
    const int last = source_byte(source);
    if (last == '\r' && source_peek(source) == '\n' && source_left(source) > texels_size)
        source_byte(source);
    return isspace(last) ||
           FAIL(error, last == EOF ? CUT_OFF : DAMAGED("no space ends its header"));
}

static inline bool text_sample_read(Source *source, const Pnm *pnm, int *sample, Error *error)
{
    if (pnm->kind == '1') { /* spaces are optional, and 1 is black */
        const int c = blanks_skip(source);
        *sample = source_byte(source) == '0';
        return c == '0' || c == '1' ||
               FAIL(error, c == EOF ? CUT_OFF : DAMAGED("a bit is neither 0 nor 1"));
    }
    if (!number_read(source, sample, error))
        return false;
    const bool digit_would_fit = *sample > 0 && *sample <= pnm->max / 10;
    if (source_peek(source) == EOF && digit_would_fit)
        return FAIL(error, "is cut off in a number; if it is whole, end it with a newline");
    return true;
}

static bool text_read(Source *source, const Pnm *pnm, Image *image, Error *error)
{
    const size_t count = (size_t)image->width * (size_t)image->height * (size_t)image->channels;
    for (size_t i = 0; i < count; i++) {
        int sample = 0;
        if (!text_sample_read(source, pnm, &sample, error))
            return false;
        if (sample > pnm->max)
            return FAIL(error, OVER_MAXIMUM, pnm->max);
        if (image->type == SAMPLE_U8)
            ((uint8_t *)image->data)[i] = (uint8_t)sample;
        else
            ((uint16_t *)image->data)[i] = (uint16_t)sample;
    }
    return true;
}

/* Eight texels a byte, and 1 is black. */
static void bits_row_decode(const void *job, int row, uint8_t *bytes)
{
    const Image *image = job;
    uint8_t *texels = image_row(image, row);
    for (size_t x = 0; x < (size_t)image->width; x++)
        texels[x] = packed_number(bytes, x, 1) ? 0 : UINT8_MAX;
}

typedef struct {
    float gain;
    atomic_bool *is_over;
} Stretch;

static void samples_scale(float *texels, int count, int channels, const void *params)
{
    const Stretch *stretch = params;
    for (int i = 0; i < count * channels; i++)
        if ((texels[i] *= stretch->gain) > 1 + 0.5f / UINT16_MAX)
            *stretch->is_over = true;
}

/* Scales the samples so that `max` is white. The result has 8 bits if that is exact. */
static bool samples_stretch(Image *image, int max, Error *error)
{
    atomic_bool is_over = false;
    const Stretch stretch = {(float)(max > UINT8_MAX ? UINT16_MAX : UINT8_MAX) / (float)max,
                             &is_over};
    const SampleType type = UINT8_MAX % max == 0 ? SAMPLE_U8 : SAMPLE_U16;
    return stretch.gain == 1 ||
           (image_remap(image, image->channels, type, (TexelMap){samples_scale, &stretch}, error) &&
            (!is_over || FAIL(error, OVER_MAXIMUM, max)));
}

static bool texels_read(Source *source, const Pnm *pnm, Image *image, Error *error)
{
    const bool is_float = !isdigit(pnm->kind), is_text = pnm->kind <= '3';
    const RowLayout layout = {
        .channels = pnm->channels,
        .type = is_float               ? SAMPLE_F32
                : pnm->max > UINT8_MAX ? SAMPLE_U16
                                       : SAMPLE_U8,
        .big_endian = !pnm->little_endian,
        .bottom_up = is_float,
    };
    const uint64_t row_size =
        pnm->kind == '4' ? (size_t)(pnm->width + 7) / 8 : row_layout_size(layout, pnm->width);
    if (!is_text && !header_end(source, row_size * (uint64_t)pnm->height, error))
        return false;
    if (pnm->kind > '4')
        return rows_read(source, pnm->width, pnm->height, layout, image, error) &&
               (is_float || samples_stretch(image, pnm->max, error));

    /* Bits a sample: a digit in P1, a space and a digit in P2 and P3. */
    static const int least_bits[] = {[1] = 8, [2] = 16, [3] = 16, [4] = 1};
    if (!source_check_image_size(source, pnm->width, pnm->height,
                                 least_bits[pnm->kind - '0'] * pnm->channels, error) ||
        !image_alloc(image, pnm->width, pnm->height, pnm->channels, layout.type, error))
        return false;
    return is_text ? text_read(source, pnm, image, error) && samples_stretch(image, pnm->max, error)
                   : rows_decode(source, (Rows){pnm->height, row_size, 0}, bits_row_decode, image,
                                 error);
}

bool pnm_read(Source *source, Image *image, Range *numbers, Error *error)
{
    Pnm pnm;
    if (!header_read(source, &pnm, error) || !image_check_size(pnm.width, pnm.height, error))
        return false;
    if (pnm.max < 1 || pnm.max > UINT16_MAX)
        return FAIL(error, DAMAGED("its maximum value is not from 1 to 65535"));
    if (pnm.channels < 1 || pnm.channels > 4)
        return FAIL(error, "has %d channels; from 1 to 4 can be read", pnm.channels);
    *numbers = (Range){0, (float)pnm.max};
    return texels_read(source, &pnm, image, error) &&
           (pnm.is_cmyk && pnm.channels == 4 ? image_cmyk_to_rgb(image, false, error)
                                             : image_spread_grey_alpha(image, error));
}

/* The extension picks the kind. */
bool pnm_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    static const char *const tuple_types[] = {[1] = "GRAYSCALE", [3] = "RGB", [4] = "RGB_ALPHA"};
    const bool is_grey =
        text_same(extension, "pgm") || (!text_same(extension, "ppm") && image->channels == 1);
    const int max = image->type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    RowLayout layout = {is_grey ? 1 : 3, max == UINT8_MAX ? SAMPLE_U8 : SAMPLE_U16,
                        .big_endian = true};
    if (text_same(extension, "pfm")) {
        layout = (RowLayout){layout.channels, SAMPLE_F32, .bottom_up = true};
        fprintf(stream, "P%c\n%d %d\n-1.0\n", is_grey ? 'f' : 'F', image->width, image->height);
    } else if (text_same(extension, "pam")) {
        layout.channels += image->channels == 4;
        fprintf(stream, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %s\nENDHDR\n",
                image->width, image->height, layout.channels, max, tuple_types[layout.channels]);
    } else {
        fprintf(stream, "P%d\n%d %d\n%d\n", is_grey ? 5 : 6, image->width, image->height, max);
    }
    return rows_write(stream, image, layout, error);
}
