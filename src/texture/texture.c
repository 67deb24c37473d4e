#include "texture/texture.h"

#include <stdlib.h>

#include "base/memory.h"

Texture texture_of_image(Image image)
{
    return (Texture){.faces = 1, .levels = 1, .images = {{image}}, .serial = serial_next()};
}

void texture_drop_blocks(Texture *texture)
{
    free(texture->blocks);
    texture->blocks = NULL;
    texture->block_format = BLOCKS_NONE;
}

/* Looks at every slot, so that a half-built texture is freed too. */
static void free_levels_from(Texture *texture, int first)
{
    for (int face = 0; face < CUBE_FACES; face++)
        for (int level = first; level < TEXTURE_LEVEL_LIMIT; level++)
            image_free(&texture->images[face][level]);
    texture_drop_blocks(texture);
}

void texture_free(Texture *texture)
{
    free_levels_from(texture, 0);
    *texture = (Texture){0};
}

void texture_drop_mipmaps(Texture *texture)
{
    if (texture->levels > 1) {
        free_levels_from(texture, 1);
        texture->levels = 1;
    }
}

bool texture_convert(Texture *texture, int channels, SampleType type, Error *error)
{
    for (int face = 0; face < texture->faces; face++) {
        for (int level = 0; level < texture->levels; level++) {
            Image *image = &texture->images[face][level], converted;
            if (image->channels == channels && image->type == type)
                continue;
            if (!image_convert(image, channels, type, &converted, error))
                return false;
            image_free(image);
            *image = converted;
            texture_drop_blocks(texture);
        }
    }
    return true;
}
