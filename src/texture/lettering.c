#include "texture/lettering.h"

#include <math.h>
#include <string.h>

/* A glyph is a list of strokes, separated by spaces. A stroke is a run of points, each of two
 * hexadecimal digits, x and y. x runs from 0 to 6. y runs down: f (for -1), 0 for the top of
 * capitals, 3 for that of small letters, a for the base line, and d for descenders. */
/* clang-format off */
static const char *const glyphs[] = {
    ['!'] = "3036 393a", ['"'] = "2023 4043", ['#'] = "2119 5149 0363 0767",
    ['$'] = "625111020415556668591908 3f3b", ['%'] = "0861 0020220200 48686a4a48",
    ['&'] = "6a13112030414307091a3a66", ['\''] = "3033", ['('] = "4f3023273a4b",
    [')'] = "2f3043473a2b", ['*'] = "3238 1357 5317", ['+'] = "3339 0666", [','] = "393a2c",
    ['-'] = "1656", ['.'] = "393a", ['/'] = "1b50", ['0'] = "2040516268594a2a1908021120 4327",
    ['1'] = "12303a 1a5a", ['2'] = "02204062640a6a", ['3'] = "01105061635424 5465695a1a09",
    ['4'] = "4a400767", ['5'] = "6000044466684a1a09", ['6'] = "50301103082a4a6866442406",
    ['7'] = "0060612a", ['8'] = "204051534525131120 2507091a5a696745",
    ['9'] = "1a3a59676240200204264664", [':'] = "3334 393a", [';'] = "3334 393a2c",
    ['<'] = "620669", ['='] = "0464 0868", ['>'] = "026609", ['?'] = "02204062633537 393a",
    ['@'] = "5b2b0902204062674744242747", ['A'] = "0a306a 1757",
    ['B'] = "000a5a69665505 0040515345", ['C'] = "62402002082a4a68", ['D'] = "000a4a68624000",
    ['E'] = "60000a6a 0555", ['F'] = "60000a 0555", ['G'] = "62402002082a4a686535",
    ['H'] = "000a 606a 0565", ['I'] = "1050 303a 1a5a", ['J'] = "2060 50583a1a09",
    ['K'] = "000a 6006 246a", ['L'] = "000a6a", ['M'] = "0a0036606a", ['N'] = "0a006a60",
    ['O'] = "204062684a2a080220", ['P'] = "0a005061645505", ['Q'] = "204062684a2a080220 376c",
    ['R'] = "0a005061645505 356a", ['S'] = "6150100104155566695a1a09", ['T'] = "0060 303a",
    ['U'] = "00082a4a6860", ['V'] = "003a60", ['W'] = "001a345a60", ['X'] = "006a 600a",
    ['Y'] = "003560 353a", ['Z'] = "00600a6a", ['['] = "4f2f2b4b", ['\\'] = "105b",
    [']'] = "2f4f4b2b", ['^'] = "143054", ['_'] = "0c6c", ['`'] = "2042",
    ['a'] = "1353646a 661607091a4a68", ['b'] = "000a 05234365684a2a08", ['c'] = "64532305082a5a69",
    ['d'] = "606a 65432305082a4a68", ['e'] = "066665432305082a5a", ['f'] = "6040222a 0454",
    ['g'] = "636b4d1d 6543230507294967", ['h'] = "000a 052353646a", ['i'] = "13333a 1a5a 3f30",
    ['j'] = "23434c3d1d 4f40", ['k'] = "101a 6317 356a", ['l'] = "1030394a6a",
    ['m'] = "030a 041323343a 344353646a", ['n'] = "030a 052353646a", ['o'] = "234365684a2a080523",
    ['p'] = "030d 05234365684a2a08", ['q'] = "636d 65432305082a4a68", ['r'] = "131a 15335364",
    ['s'] = "6453130405165768695a1a09", ['t'] = "21293a5a 0353", ['u'] = "03091a4a68 636a",
    ['v'] = "033a63", ['w'] = "031a355a63", ['x'] = "036a 630a", ['y'] = "033a 632c1d0d",
    ['z'] = "03630a6a", ['{'] = "5f4f303415363a4b5b", ['|'] = "3f3c", ['}'] = "1f2f303455363a2b1b",
    ['~'] = "06152536475766",
};
/* clang-format on */

static float digit_value(char digit)
{
    return (float)(digit == 'f' ? -1 : digit >= 'a' ? digit - 'a' + 10 : digit - '0');
}

static void pixel_blend(Image *image, int x, int y, Ink ink, int opacity)
{
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return;
    uint8_t *pixel = image_texel(image, x, y);
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)((pixel[c] * (255 - opacity) + ink.rgb[c] * opacity + 127) / 255);
}

typedef struct {
    int width; /* of a letter; its height is twice that */
    uint8_t cover[2 * LETTER_WIDTH_LIMIT][LETTER_WIDTH_LIMIT];
} Glyph;

/* A pixel's cover falls with its distance from the segment between two points. */
static void segment_cover(const char *from, const char *to, Glyph *glyph)
{
    const float scale = (float)glyph->width / LETTER_WIDTH, reach = 0.6f * scale + 0.5f;
    const float x0 = (digit_value(from[0]) + 1.5f) * scale - 0.5f;
    const float y0 = (digit_value(from[1]) + 3.5f) * scale - 0.5f;
    const float dx = (digit_value(to[0]) - digit_value(from[0])) * scale;
    const float dy = (digit_value(to[1]) - digit_value(from[1])) * scale;
    const int left = (int)(x0 + fminf(dx, 0) - reach + 1), right = (int)(x0 + fmaxf(dx, 0) + reach);
    const int top = (int)(y0 + fminf(dy, 0) - reach + 1), bottom = (int)(y0 + fmaxf(dy, 0) + reach);
    for (int y = top; y <= bottom && y < 2 * glyph->width; y++) {
        for (int x = left; x <= right && x < glyph->width; x++) {
            const float px = (float)x - x0, py = (float)y - y0;
            const float along = (px * dx + py * dy) / (dx * dx + dy * dy);
            const float t = along < 0 ? 0 : along > 1 ? 1 : along;
            const float ex = px - t * dx, ey = py - t * dy;
            const float value = 255 * (reach - sqrtf(ex * ex + ey * ey));
            if (value > (float)glyph->cover[y][x])
                glyph->cover[y][x] = (uint8_t)(value < 255 ? value : 255);
        }
    }
}

static void glyph_draw(Image *image, int left, int top, int width, const char *strokes, Ink ink)
{
    Glyph glyph = {.width = width};
    for (const char *point = strokes; point[2]; point += point[2] == ' ' ? 3 : 2)
        if (point[2] != ' ')
            segment_cover(point, point + 2, &glyph);
    for (int y = 0; y < 2 * width; y++)
        for (int x = 0; x < width; x++)
            if (glyph.cover[y][x])
                pixel_blend(image, left + x, top + y, ink, glyph.cover[y][x]);
}

void lettering_draw_sized(Image *image, int left, int top, int letter_width, const char *text,
                          size_t length, Ink ink)
{
    for (size_t i = 0; i < length && text[i] && left < image->width; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if ((byte & 0xC0) == 0x80) /* continues a character */
            continue;
        if (byte > ' ')
            glyph_draw(image, left, top, letter_width, glyphs[byte > '~' ? '?' : byte], ink);
        left += letter_width;
    }
}

void lettering_draw(Image *image, int left, int top, const char *text, size_t length, Ink ink)
{
    lettering_draw_sized(image, left, top, LETTER_WIDTH, text, length, ink);
}

int lettering_line_length(const char *text, int columns)
{
    if ((int)strlen(text) <= columns)
        return (int)strlen(text);
    int length = columns;
    while (length > 0 && text[length - 1] != ' ')
        length--;
    return length ? length : columns;
}

void lettering_fill(Image *image, int left, int top, int width, int height, Ink ink, int opacity)
{
    for (int y = top; y < top + height; y++) {
        /* Every row of an opaque band across the image is the same. */
        if (opacity == 255 && width == image->width && left == 0 && y > top && y > 0 &&
            y < image->height)
            memcpy(image_row(image, y), image_row(image, y - 1), image_row_size(image));
        else
            for (int x = left; x < left + width; x++)
                pixel_blend(image, x, y, ink, opacity);
    }
}

bool lettering_triptych(const Image *const pictures[3], const char *const labels[3], Image *sheet,
                        Error *error)
{
    const int width = pictures[0]->width, height = pictures[0]->height;
    const int band = LETTER_HEIGHT + 8;
    if (!image_alloc(sheet, 3 * width, height + band, 3, SAMPLE_U8, error))
        return false;
    memset(sheet->data, 24, image_row_size(sheet) * (size_t)band);
    for (int i = 0; i < 3; i++) {
        Image rgb;
        if (!image_convert(pictures[i], 3, SAMPLE_U8, &rgb, error)) {
            image_free(sheet);
            return false;
        }
        for (int y = 0; y < height; y++)
            memcpy(image_texel(sheet, i * width, band + y), image_row(&rgb, y),
                   image_row_size(&rgb));
        image_free(&rgb);
        lettering_draw(sheet, i * width + LETTER_WIDTH / 2, 4, labels[i],
                       (size_t)(width / LETTER_WIDTH), (Ink){{240, 240, 240}});
    }
    return true;
}
