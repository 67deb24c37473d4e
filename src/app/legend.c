#include "app/legend.h"

#include <stdio.h>

#include "texture/lettering.h"
#include "texture/prepare.h"

enum { CELL = 3 * LETTER_WIDTH, HEIGHT = LETTER_HEIGHT + 2, TITLE = 6 * LETTER_WIDTH };

void legend_draw(Image *picture, const Frame *frame)
{
    if (frame->view != VIEW_LOD || !frame->parts[0].color_map)
        return;
    const int levels = frame->parts[0].color_map->levels, top = picture->height - HEIGHT;
    if (TITLE + levels * CELL > picture->width || picture->height < 8 * HEIGHT)
        return;

    lettering_fill(picture, 0, top, TITLE, HEIGHT, (Ink){{24, 24, 24}}, 255);
    lettering_draw(picture, LETTER_WIDTH / 2, top + 1, "level", 5, (Ink){{240, 240, 240}});
    for (int level = 0; level < levels; level++) {
        const uint8_t *rgb = level_colors[level];
        const uint8_t grey = 2 * rgb[0] + 7 * rgb[1] + rgb[2] > 1100 ? 0 : 255;
        char number[16];
        const int length = snprintf(number, sizeof number, "%d", level);
        const int left = TITLE + level * CELL;
        lettering_fill(picture, left, top, CELL, HEIGHT, (Ink){{rgb[0], rgb[1], rgb[2]}}, 255);
        lettering_draw(picture, left + (CELL - length * LETTER_WIDTH) / 2, top + 1, number,
                       sizeof number, (Ink){{grey, grey, grey}});
    }
}
