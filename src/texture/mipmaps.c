#include "texture/mipmaps.h"

#include <assert.h>

#include "texture/mipmaps_lanes.h"

bool image_shrink(const Image *from, int width, int height, Mean mean, Image *to, Error *error)
{
    assert(width <= from->width && height <= from->height);
    assert(mean != MEAN_OF_NORMALS || from->channels >= 3);
    if (!image_alloc(to, width, height, from->channels, from->type, error))
        return false;
    regions_run(to, "shrinking", LANES_PICK(shrink_region, lanes_widest()),
                &(Shrinking){from, to, mean});
    return true;
}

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
