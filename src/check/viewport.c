/* Rectangles grow from seeds all over the picture until each side meets a frame. The one that looks
 * most like the scene is the viewport. */
#include "check/viewport.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "texture/orient.h"

enum { LEFT, TOP, RIGHT, BOTTOM };
enum {
    SEEDS_ACROSS = 7,
    SMALLEST_SIDE = 32,
    LINE_SAMPLES = 64,
    SAME_WITHIN = 3, /* steps of 1/255, in every channel */
    PATCHES = 12,    /* along a side of the square that is compared with the thumbnail */
};

#define CROP_CORRELATION 0.8f /* below this, the port is too wrong to say how it is cropped */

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

typedef struct {
    float colors[PATCHES * PATCHES][3];
} Patches;

/* The mean colours of a square of this side around (x, y), less their own mean, at a total length
 * of 1. Each patch is sampled n x n times. */
static Patches patches_of(const Image *image, float x, float y, float side, int n)
{
    Patches patches = {0};
    float mean[3] = {0}, squares = 1;
    const float pitch = side / (float)(PATCHES * n);
    for (int row = 0; row < PATCHES * n; row++) {
        const float top = y - side / 2 + ((float)row + 0.5f) * pitch;
        for (int column = 0; column < PATCHES * n; column++) {
            const float left = x - side / 2 + ((float)column + 0.5f) * pitch;
            const uint8_t *pixel =
                image_texel(image, (int)fminf(fmaxf(left, 0), (float)image->width - 1),
                            (int)fminf(fmaxf(top, 0), (float)image->height - 1));
            for (int c = 0; c < 3; c++) {
                patches.colors[row / n * PATCHES + column / n][c] += (float)pixel[c];
                mean[c] += (float)pixel[c] / (PATCHES * PATCHES);
            }
        }
    }
    float *values = patches.colors[0];
    for (int i = 0; i < 3 * PATCHES * PATCHES; i++) {
        values[i] -= mean[i % 3];
        squares += values[i] * values[i];
    }
    for (int i = 0; i < 3 * PATCHES * PATCHES; i++)
        values[i] /= sqrtf(squares);
    return patches;
}

/* Tries the viewport as each crop that keeps half the scene's height or more. Returns the best
 * correlation. */
static float crop_find(const Image *picture, const Image *thumbnail, Placement *placement)
{
    const Viewport v = placement->viewport;
    const float side = fminf((float)v.width, (float)v.height);
    const Patches seen = patches_of(picture, (float)v.left + (float)v.width / 2,
                                    (float)v.top + (float)v.height / 2, side, 6);
    float best = -1;
    for (int height = THUMBNAIL_HEIGHT; 2 * height >= THUMBNAIL_HEIGHT; height -= 4) {
        const int rows = (THUMBNAIL_HEIGHT - height) / 4, columns = THUMBNAIL_HEIGHT / 8;
        for (int row = -rows; row <= rows; row++) {
            for (int column = -columns; column <= columns; column++) {
                const float x = 2 * (float)column, y = 2 * (float)row;
                const Patches drawn =
                    patches_of(thumbnail, THUMBNAIL_WIDTH / 2.0f + x, THUMBNAIL_HEIGHT / 2.0f + y,
                               (float)height * side / (float)v.height, 2);
                float correlation = 0;
                for (int i = 0; i < PATCHES * PATCHES; i++)
                    for (int c = 0; c < 3; c++)
                        correlation += seen.colors[i][c] * drawn.colors[i][c];
                if (correlation > best) {
                    best = correlation;
                    *placement = (Placement){v,
                                             THUMBNAIL_HEIGHT / (float)height,
                                             {-x / (float)height, y / (float)height}};
                }
            }
        }
    }
    if (best < CROP_CORRELATION)
        *placement = (Placement){v, 1, {0, 0}};
    return best;
}

Placement viewport_find(const Image *picture, const Image *thumbnail)
{
    const int width = picture->width, height = picture->height;
    const int reach = (width < height ? width : height) / (4 * SEEDS_ACROSS);
    Placement best = {{0, 0, width, height}, 1, {0, 0}};
    if (width < SMALLEST_SIDE || height < SMALLEST_SIDE)
        return best;
    if (!thumbnail)
        return (Placement){rectangle_grow(picture, width / 2, height / 2, 3 * reach), 1, {0, 0}};

    /* The whole picture must be clearly better, since a thin frame hardly lowers its score. */
    float best_score = 0.9f * crop_find(picture, thumbnail, &best);
    Viewport tried[SEEDS_ACROSS * SEEDS_ACROSS];
    for (int seed = 0; seed < SEEDS_ACROSS * SEEDS_ACROSS; seed++) {
        const Viewport v = tried[seed] =
            rectangle_grow(picture, (seed % SEEDS_ACROSS + 1) * width / (SEEDS_ACROSS + 1),
                           (seed / SEEDS_ACROSS + 1) * height / (SEEDS_ACROSS + 1), reach);
        bool is_new = v.width >= SMALLEST_SIDE && v.height >= SMALLEST_SIDE;
        for (int earlier = 0; earlier < seed; earlier++)
            is_new = is_new && memcmp(&tried[earlier], &v, sizeof v) != 0;
        if (!is_new)
            continue;

        /* A small rectangle is more likely to resemble some part of the scene by chance. */
        Placement placement = {.viewport = v};
        const float share = (float)v.width * (float)v.height / ((float)width * (float)height);
        const float score = crop_find(picture, thumbnail, &placement) * powf(share, 0.1f);
        if (score > best_score) {
            best_score = score;
            best = placement;
        }
    }
    return best;
}

bool viewport_cut(const Image *picture, Viewport viewport, Image *part, Error *error)
{
    if (!image_alloc(part, viewport.width, viewport.height, 3, SAMPLE_U8, error))
        return false;
    patch_copy((Patch){picture, viewport.left, viewport.top, viewport.width, viewport.height, {0}},
               patch_of(part));
    return true;
}
