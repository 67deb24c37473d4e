#include "texture/mipmaps.h"

static int half_side(int side)
{
    return side > 1 ? side / 2 : 1;
}

bool mipmaps_complete(Texture *texture, Mean mean, Error *error)
{
    for (;;) {
        int level = texture->levels;
        const Image *last = &texture->images[0][level - 1];
        if (last->width == 1 && last->height == 1)
            return true;
        texture_drop_blocks(texture);
        for (int face = 0; face < texture->faces; face++)
            if (!image_shrink(&texture->images[face][level - 1], half_side(last->width),
                              half_side(last->height), mean, &texture->images[face][level], error))
                return false;
        texture->levels++;
    }
}
