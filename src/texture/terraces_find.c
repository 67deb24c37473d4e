/* Whether heights are a rounded surface, and the step that they were rounded to. No test here
 * depends on the unit of the heights. */
#include <limits.h>

#include "texture/terraces.h"

enum {
    FEW_LEVELS = 16,  /* with fewer risers than this, the steps are the map's shape */
    MANY_LEVELS = 64, /* with fewer than this, regular steps are stairs or blocks */
    LINES = 101, /* the rows, and the columns, that are searched; a prime, to miss any pattern */
};

static float differences_least(const float *a, const float *b, int count, float least)
{
#pragma omp simd reduction(min : least)
    for (int i = 0; i < count; i++) {
        const float difference = fabsf(b[i] - a[i]), size = difference > 0 ? difference : INFINITY;
        least = size < least ? size : least;
    }
    return least;
}

/* The smallest difference between unequal neighbours, or any difference under `enough`. */
static float neighbours_closest(const Image *image, float enough)
{
    float least = INFINITY, rows[2][SPAN_TEXELS];
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        const int count = span_length(x, image->width);
        for (int y = 0; y < image->height && least >= enough; y++) {
            float *row = rows[y % 2];
            image_get_span(image, x, y, count, 1, row);
            least = differences_least(row, row + 1, count - 1, least);
            least = differences_least(row, rows[1 - y % 2], y > 0 ? count : 0, least);
        }
    }
    return least;
}

/* A riser is where a steady slope, or level ground, jumps by one step and then goes on. */
typedef struct {
    float step;
    float first;            /* the height of the first riser */
    bool seen[256];         /* by the riser's level above the first, which wraps round */
    int levels;             /* how many are seen */
    double total;           /* of one riser's size at each of those levels */
    int on_level, in_slope; /* how many risers stand on level ground, and how many in a slope */
    int narrowest, widest;  /* of the level treads between two risers that lead the same way */
    int grid;               /* the greatest common divisor of those treads' widths */
} Risers;

static void level_add(Risers *risers, float height, float size)
{
    risers->first = risers->levels ? risers->first : height;
    bool *seen = &risers->seen[(uint8_t)lrintf((height - risers->first) / risers->step)];
    risers->total += *seen ? 0 : size;
    risers->levels += !*seen;
    *seen = true;
}

static void tread_add(Risers *risers, int width)
{
    risers->narrowest = width < risers->narrowest ? width : risers->narrowest;
    risers->widest = width > risers->widest ? width : risers->widest;
    for (int rest; width > 0; risers->grid = width, width = rest)
        rest = risers->grid % width;
}

static void line_search(const Image *image, bool is_column, int line, Risers *risers)
{
    float h[4] = {NAN, NAN, NAN, NAN}, last_jump = 0;
    for (int i = 0, last = 0; i < (is_column ? image->height : image->width); i++) {
        h[0] = h[1], h[1] = h[2], h[2] = h[3];
        image_get_span(image, is_column ? line : i, is_column ? i : line, 1, 1, &h[3]);
        const float slope = h[1] - h[0], jump = h[2] - h[1] - slope;
        if (!(fabsf(h[3] - h[2] - slope) < 0.3f * risers->step &&
              fabsf(fabsf(jump) - risers->step) < 0.3f * risers->step))
            continue;
        level_add(risers, fminf(h[1], h[2]), fabsf(jump));
        risers->on_level += slope == 0;
        risers->in_slope += slope != 0;
        if (slope == 0 && jump * last_jump > 0)
            tread_add(risers, i - last);
        last = i, last_jump = jump;
    }
}

float terraces_find_step(const Image *heights, float unit, float span)
{
    const float finest = 0.9f * span / UINT16_MAX;
    const float closest = neighbours_closest(heights, unit > 0 ? 1.5f * unit : finest);
    Risers risers = {.step = closest < 1.5f * unit ? unit : closest, .narrowest = INT_MAX};
    for (int i = 0; i < 2 * LINES && risers.step >= finest && risers.levels < MANY_LEVELS; i++) {
        const int lines = i % 2 ? heights->width : heights->height;
        line_search(heights, i % 2, i / 2 * lines / LINES, &risers);
    }
    const bool even = risers.widest > 0 && risers.widest <= risers.narrowest + 1;
    const bool stairs = risers.on_level > 4 * risers.in_slope && (even || risers.grid > 2);
    if (risers.levels < (stairs ? MANY_LEVELS : FEW_LEVELS))
        return 0;
    return risers.step == unit ? unit : (float)(risers.total / risers.levels);
}
