/* Text on an image, in a small font of pen strokes. GLUT's fonts need a compatibility context. */
#ifndef EMBM_TEXTURE_LETTERING_H
#define EMBM_TEXTURE_LETTERING_H

#include "texture/image.h"

/* Every character takes one cell of this size. */
enum { LETTER_WIDTH = 9, LETTER_HEIGHT = 18, LETTER_WIDTH_LIMIT = 4 * LETTER_WIDTH };

typedef struct {
    uint8_t rgb[3];
} Ink;

/* Images have three or four channels of SAMPLE_U8. Whatever falls outside them is left out. */

/* One line of at most `length` bytes of UTF-8; what is not ASCII shows as a question mark. */
void lettering_draw(Image *image, int left, int top, const char *text, size_t length, Ink ink);

/* The same in larger letters, which are twice as high as they are wide. */
void lettering_draw_sized(Image *image, int left, int top, int letter_width, const char *text,
                          size_t length, Ink ink);

/* How many bytes of the text go on a line: whole words, where there are any. */
int lettering_line_length(const char *text, int columns);

/* Blends ink over a rectangle; an opacity of 255 covers it. */
void lettering_fill(Image *image, int left, int top, int width, int height, Ink ink, int opacity);

/* Three pictures of one size side by side, each under its label, in a new RGB image. */
bool lettering_triptych(const Image *const pictures[3], const char *const labels[3], Image *sheet,
                        Error *error);

#endif
