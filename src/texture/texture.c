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

bool texture_copy(const Texture *texture, Texture *copy, Error *error)
{
    *copy = (Texture){texture->faces, texture->levels, .is_signed = texture->is_signed,
                      .has_luminance = texture->has_luminance, .numbers = texture->numbers};
    bool ok = true;
    for (int i = 0; ok && i < texture->faces * texture->levels; i++) {
        const Image *image = &texture->images[i % texture->faces][i / texture->faces];
        ok = image_convert(image, image->channels, image->type,
                           &copy->images[i % texture->faces][i / texture->faces], error);
    }
    return ok;
}

void texture_replace_image(Texture *texture, Image image)
{
    texture_free(texture);
    *texture = texture_of_image(image);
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
    const Image *first = &texture->images[0][0];
    return (first->channels == channels && first->type == type) ||
           texture_map(texture, channels, type, (TexelMap){0}, error);
}

bool texture_map(Texture *texture, int channels, SampleType type, TexelMap map, Error *error)
{
    texture_drop_blocks(texture);
    for (int face = 0; face < texture->faces; face++) {
        for (int level = 0; level < texture->levels; level++) {
            Image *image = &texture->images[face][level], mapped = *image;
            bool in_place = image->channels == channels && image->type == type;
            if (!in_place &&
                !image_alloc(&mapped, image->width, image->height, channels, type, error))
                return false;
            image_map(image, map, &mapped);
            if (!in_place)
                image_free(image);
            *image = mapped;
        }
    }
    return true;
}

static void offset_signed(float *texels, int count, int channels, const void *signed_channels)
{
    for (int c = 0; c < channels && c < *(const int *)signed_channels; c++)
        for (int i = c; i < count * channels; i += channels)
            texels[i] = (128 + 127 * texels[i]) / 255;
}

bool texture_remove_sign(Texture *texture, SampleType type, Error *error)
{
    if (!texture->is_signed)
        return true;
    int signed_channels = texture->has_luminance ? 2 : 3;
    texture->is_signed = false;
    return texture_map(texture, texture->images[0][0].channels, type,
                       (TexelMap){offset_signed, &signed_channels}, error);
}

bool texture_check_flat(const Texture *texture, Error *error)
{
    return texture->faces == 1 || FAIL(error, "this is a cube map, where a flat image is needed");
}

bool texture_alloc_cube(Texture *cube, int side, int channels, SampleType type, Error *error)
{
    *cube = (Texture){.faces = CUBE_FACES, .levels = 1, .serial = serial_next()};
    for (int face = 0; face < CUBE_FACES; face++) {
        if (!image_alloc(&cube->images[face][0], side, side, channels, type, error)) {
            texture_free(cube);
            return false;
        }
    }
    return true;
}
