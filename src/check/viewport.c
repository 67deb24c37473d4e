/* Rectangles grow from seeds all over the picture until each side meets a frame. The one that looks
 * most like the scene is the viewport. */
#include "check/viewport.h"

#include <math.h>
#include <stdlib.h>

enum { LEFT, TOP, RIGHT, BOTTOM };
enum {
    SEEDS_ACROSS = 7,
    SMALLEST_SIDE = 32,
    LINE_SAMPLES = 64,
    SAME_WITHIN = 3, /* steps of 1/255, in every channel */
    PATCHES = 6,     /* along a side of the square that is compared with the thumbnail */
};

/* ---- Frames ---- */

/* Sample i of a side's outermost line, or of a line that many pixels further out. */
static const uint8_t *sample_at(const Image *picture, const int sides[4], int side, int outwards,
                                int i)
{
    const bool is_column = side == LEFT || side == RIGHT;
    const int first = sides[is_column ? TOP : LEFT], last = sides[is_column ? BOTTOM : RIGHT];
    const int along = first + (last - first) * i / (LINE_SAMPLES - 1);
    const int end = is_column ? picture->width : picture->height;
    int at = sides[side] + (side < RIGHT ? -outwards : outwards);
    at = at < 0 ? 0 : at < end ? at : end - 1;
    return is_column ? image_texel(picture, at, along) : image_texel(picture, along, at);
}

static int step_between(const uint8_t *a, const uint8_t *b)
{
    int most = 0;
    for (int c = 0; c < 3; c++)
        most = abs(a[c] - b[c]) > most ? abs(a[c] - b[c]) : most;
    return most;
}

/* A frame begins with a line of one colour that differs from the line before it, or after scaling
 * from the one before that. A window without a border, or one that JPEG has smeared, ends at a step
 * that is far sharper than its neighbours. */
static bool side_meets_frame(const Image *picture, const int sides[4], int side)
{
    const uint8_t *middle = sample_at(picture, sides, side, 1, LINE_SAMPLES / 2);
    int plain = 0, steps = 0, sharp = 0;
    for (int i = 0; i < LINE_SAMPLES; i++) {
        const uint8_t *lines[4];
        for (int k = 0; k < 4; k++)
            lines[k] = sample_at(picture, sides, side, k - 1, i);
        const int step = step_between(lines[1], lines[2]);
        plain += step_between(lines[2], middle) <= SAME_WITHIN;
        steps += step > SAME_WITHIN || step_between(lines[0], lines[2]) > 2 * SAME_WITHIN;
        sharp += step > 2 * (step_between(lines[0], lines[1]) + step_between(lines[2], lines[3]) +
                             SAME_WITHIN);
    }
    const int most = LINE_SAMPLES * 3 / 5;
    return (plain >= LINE_SAMPLES - 2 && steps > most) || sharp > most;
}

static Viewport rectangle_grow(const Image *picture, int x, int y, int reach)
{
    const int limits[4] = {0, 0, picture->width - 1, picture->height - 1};
    int sides[4] = {x - reach, y - reach, x + reach, y + reach};
    for (bool grown = true; grown;) {
        grown = false;
        for (int side = LEFT; side <= BOTTOM; side++) {
            if (sides[side] == limits[side] || side_meets_frame(picture, sides, side))
                continue;
            sides[side] += side < RIGHT ? -1 : 1;
            grown = true;
        }
    }
    return (Viewport){sides[LEFT], sides[TOP], sides[RIGHT] - sides[LEFT] + 1,
                      sides[BOTTOM] - sides[TOP] + 1};
}

/* ---- Likeness ---- */

/* The mean colours of the patches of a square in the middle of a viewport, less their own mean. */
static void patches_find(const Image *image, Viewport v, int side,
                         float colors[3 * PATCHES * PATCHES])
{
    enum { SAMPLES = 4 * PATCHES };
    for (int i = 0; i < 3 * SAMPLES * SAMPLES; i++) {
        const int column = i / 3 % SAMPLES, row = i / 3 / SAMPLES;
        const uint8_t *pixel =
            image_texel(image, v.left + (v.width - side) / 2 + column * side / SAMPLES,
                        v.top + (v.height - side) / 2 + row * side / SAMPLES);
        colors[3 * (row / 4 * PATCHES + column / 4) + i % 3] += (float)pixel[i % 3];
    }
    float means[3] = {0};
    for (int i = 0; i < 3 * PATCHES * PATCHES; i++)
        means[i % 3] += colors[i] / (PATCHES * PATCHES);
    for (int i = 0; i < 3 * PATCHES * PATCHES; i++)
        colors[i] -= means[i % 3];
}

/* The correlation with the thumbnail. A small viewport may resemble it by chance, and gets less. */
static float likeness(const Image *picture, Viewport v, const Image *thumbnail)
{
    const int side = v.width < v.height ? v.width : v.height;
    float a[3 * PATCHES * PATCHES] = {0}, b[3 * PATCHES * PATCHES] = {0}, aa = 1, bb = 1, ab = 0;
    patches_find(picture, v, side, a);
    patches_find(thumbnail, (Viewport){0, 0, thumbnail->width, thumbnail->height},
                 thumbnail->height * side / v.height, b);
    for (int i = 0; i < 3 * PATCHES * PATCHES; i++)
        aa += a[i] * a[i], bb += b[i] * b[i], ab += a[i] * b[i];
    return side < SMALLEST_SIDE
               ? -1
               : ab / sqrtf(aa * bb) * powf((float)v.width * (float)v.height, 0.1f);
}

Viewport viewport_find(const Image *picture, const Image *thumbnail)
{
    const int width = picture->width, height = picture->height;
    const int reach = (width < height ? width : height) / (4 * SEEDS_ACROSS);
    Viewport best = {0, 0, width, height};
    if (width < SMALLEST_SIDE || height < SMALLEST_SIDE)
        return best;
    if (!thumbnail)
        return rectangle_grow(picture, width / 2, height / 2, 3 * reach);

    /* The whole picture must be clearly better, since a thin frame hardly lowers its score. */
    float best_score = 0.8f * fmaxf(likeness(picture, best, thumbnail), 0);
    for (int seed = 0; seed < SEEDS_ACROSS * SEEDS_ACROSS; seed++) {
        const Viewport v =
            rectangle_grow(picture, (seed % SEEDS_ACROSS + 1) * width / (SEEDS_ACROSS + 1),
                           (seed / SEEDS_ACROSS + 1) * height / (SEEDS_ACROSS + 1), reach);
        const float score = likeness(picture, v, thumbnail);
        if (score > best_score) {
            best_score = score;
            best = v;
        }
    }

    /* A title bar can make a cropped scene look better centred, so look inside the winner. */
    const Viewport inner =
        rectangle_grow(picture, best.left + best.width / 2, best.top + best.height / 2, reach);
    const float share =
        (float)inner.width * (float)inner.height / (float)best.width / (float)best.height;
    return share > 0.75f && share < 1 ? inner : best;
}
