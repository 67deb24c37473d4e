/* A rectangle grows from the middle of the picture until each side meets a frame: a line of one
 * colour that differs from the line before it. */
#include "check/viewport.h"

#include <math.h>
#include <stdlib.h>

#include "texture/orient.h"

enum { LEFT, TOP, RIGHT, BOTTOM };
enum { SAME_WITHIN = 3, STEP_OVER = 5 }; /* of 255, in any channel */

/* Part of a row or a column. */
typedef struct {
    const uint8_t *first;
    ptrdiff_t step;
    int count;
} Line;

/* The outermost line of a side, or with `outwards` 1 the line beyond it. */
static Line line_at(const Image *picture, const int sides[4], int side, int outwards)
{
    const int at = sides[side] + (side < RIGHT ? -outwards : outwards);
    if (side == LEFT || side == RIGHT)
        return (Line){image_texel(picture, at, sides[TOP]), (ptrdiff_t)image_row_size(picture),
                      sides[BOTTOM] - sides[TOP] + 1};
    return (Line){image_texel(picture, sides[LEFT], at), 3, sides[RIGHT] - sides[LEFT] + 1};
}

/* The share of a's pixels that differ from b's by more than `limit`. */
static float lines_differ(Line a, Line b, int limit)
{
    int count = 0;
    for (int i = 0; i < a.count; i++) {
        const uint8_t *p = a.first + i * a.step, *q = b.first + i * b.step;
        count += abs(p[0] - q[0]) > limit || abs(p[1] - q[1]) > limit || abs(p[2] - q[2]) > limit;
    }
    return (float)count / (float)a.count;
}

static bool line_is_plain(Line line)
{
    const Line middle = {line.first + line.count / 2 * line.step, 0, line.count};
    return lines_differ(line, middle, SAME_WITHIN) < 0.03f;
}

static float luma_at(Line line, int i)
{
    const uint8_t *pixel = line.first + i * line.step;
    return 0.299f * (float)pixel[0] + 0.587f * (float)pixel[1] + 0.114f * (float)pixel[2];
}

/* JPEG smears the scene's colours into the frame, but leaves the frame's luma nearly even. */
static bool lumas_step(Line inside, Line beyond)
{
    const float count = (float)beyond.count;
    float mean = 0, unevenness = 0, step = 0;
    for (int i = 0; i < beyond.count; i++)
        mean += luma_at(beyond, i) / count;
    for (int i = 0; i < beyond.count; i++) {
        unevenness += fabsf(luma_at(beyond, i) - mean) / count;
        step += fabsf(luma_at(inside, i) - mean) / count;
    }
    return unevenness < 3 && step > 15 + 8 * unevenness;
}

static bool side_meets_frame(const Image *picture, const int sides[4], int side,
                             bool plain_background)
{
    const Line inside = line_at(picture, sides, side, 0), beyond = line_at(picture, sides, side, 1);
    const bool steps = line_is_plain(beyond) ? lines_differ(inside, beyond, STEP_OVER) > 0.6f
                                             : lumas_step(inside, beyond);
    return steps && (!plain_background || line_is_plain(inside));
}

Viewport viewport_find(const Image *picture, bool plain_background)
{
    const int width = picture->width, height = picture->height;
    const int limits[4] = {0, 0, width - 1, height - 1};
    if (width < 32 || height < 32)
        return (Viewport){0, 0, width, height};

    int sides[4] = {width * 3 / 8, height * 3 / 8, width * 5 / 8, height * 5 / 8};
    for (bool grown = true; grown;) {
        grown = false;
        for (int side = LEFT; side <= BOTTOM; side++) {
            if (sides[side] == limits[side] ||
                side_meets_frame(picture, sides, side, plain_background))
                continue;
            sides[side] += side < RIGHT ? -1 : 1;
            grown = true;
        }
    }
    return (Viewport){sides[LEFT], sides[TOP], sides[RIGHT] - sides[LEFT] + 1,
                      sides[BOTTOM] - sides[TOP] + 1};
}

bool viewport_cut(const Image *picture, Viewport viewport, Image *part, Error *error)
{
    if (!image_alloc(part, viewport.width, viewport.height, 3, SAMPLE_U8, error))
        return false;
    patch_copy((Patch){picture, viewport.left, viewport.top, viewport.width, viewport.height, {0}},
               patch_of(part));
    return true;
}
