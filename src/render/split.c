#include "render/split.h"

#include <string.h>

int split_column(const Split *split, int width)
{
    return (int)(split->divider * (float)width + 0.5f);
}

/* Each is read before the other draws, since they may share one back buffer. */
static bool split_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    Split *split = (Split *)renderer;
    const Image *left = renderer_draw_and_read(split->left, frame, error);
    split->picture = left ? renderer_draw_and_read(split->right, frame, error) : NULL;
    for (int y = 0; split->picture && y < frame->height; y++)
        memmove(image_row(split->picture, y), image_row(left, y),
                (size_t)split_column(split, frame->width) * 4);
    return split->picture != NULL;
}

static void split_finish(Renderer *renderer)
{
    (void)renderer; /* reading has waited for both */
}

static Image *split_read(Renderer *renderer, Error *error)
{
    (void)error;
    return ((Split *)renderer)->picture;
}

Renderer *split_between(Split *split, Renderer *left, Renderer *right)
{
    split->base = (Renderer){.draw = split_draw, .finish = split_finish, .read = split_read};
    split->left = left;
    split->right = right;
    return &split->base;
}
