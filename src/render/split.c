#include "render/split.h"

#include <string.h>

int split_column(const Split *split, int width)
{
    return (int)(split->divider * (float)width + 0.5f);
}

/* Clamps the steps to those that a side has, and does them. After the side's last step, copies its
 * columns from `left` on into the split's picture. */
static bool side_draw(Split *split, Renderer *side, const Frame *frame, Steps steps, int left,
                      Error *error)
{
    steps.first = steps.first > 0 ? steps.first : 0;
    steps.end = steps.end < steps.count ? steps.end : steps.count;
    if (steps.first >= steps.end)
        return true;
    if (!side->draw_steps(side, frame, steps, error))
        return false;
    if (steps.end < steps.count)
        return true;
    const Image *drawn = side->read(side, error);
    for (int y = 0; drawn && y < frame->height; y++)
        memcpy(image_texel(&split->picture, left, y), image_texel(drawn, left, y),
               (size_t)(frame->width - left) * 4);
    return drawn != NULL;
}

/* One step of the split is two steps of a side. The left side finishes before the right begins. */
static bool split_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    Split *split = (Split *)renderer;
    if (!image_resize_rgba(&split->picture, frame->width, frame->height, error))
        return false;
    const Steps left = {steps.count, 2 * steps.first, 2 * steps.end};
    const Steps right = {steps.count, left.first - steps.count, left.end - steps.count};
    return side_draw(split, split->left, frame, left, 0, error) &&
           side_draw(split, split->right, frame, right, split_column(split, frame->width), error);
}

static bool split_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return split_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
}

static void split_finish(Renderer *renderer)
{
    const Split *split = (Split *)renderer;
    split->left->finish(split->left);
    split->right->finish(split->right);
}

static Image *split_read(Renderer *renderer, Error *error)
{
    (void)error;
    return &((Split *)renderer)->picture;
}

Renderer *split_between(Split *split, Renderer *left, Renderer *right)
{
    split->base = (Renderer){.draw = split_draw,
                             .draw_steps = split_draw_steps,
                             .finish = split_finish,
                             .read = split_read};
    split->left = left;
    split->right = right;
    return &split->base;
}

void split_free(Split *split)
{
    image_free(&split->picture);
}
