#include "files/image/unpack.h"

#include "base/memory.h"

bool image_remap(Image *image, int channels, SampleType type, TexelMap map, Error *error)
{
    Texture texture = texture_of_image(*image);
    const bool ok = texture_map(&texture, channels, type, map, error);
    *image = texture.images[0][0];
    return ok;
}

bool texture_map_to_rgb(Texture *texture, TexelMap map, Error *error)
{
    const SampleType type = texture->images[0][0].type;
    return texture_map(texture, 4, type, map, error) && texture_convert(texture, 3, type, error);
}

static void grey_alpha_spread(float *texels, int count, int channels, const void *unused)
{
    (void)unused;
    for (float *texel = texels; count-- > 0; texel += channels) {
        texel[3] = texel[1];
        texel[1] = texel[2] = texel[0];
    }
}

bool image_spread_grey_alpha(Image *image, Error *error)
{
    return image->channels != 2 ||
           image_remap(image, 4, image->type, (TexelMap){grey_alpha_spread, NULL}, error);
}

static void alpha_divide(float *texels, int count, int channels, const void *unused)
{
    (void)unused;
    for (float *texel = texels; count-- > 0; texel += channels)
        for (int c = 0; c < 3 && texel[3] > 0; c++)
            texel[c] /= texel[3];
}

bool image_unpremultiply(Image *image, Error *error)
{
    return image->channels != 4 ||
           image_remap(image, 4, image->type, (TexelMap){alpha_divide, NULL}, error);
}

static void cmyk_to_rgb(float *texels, int count, int channels, const void *inverted)
{
    for (float *texel = texels; count-- > 0; texel += channels)
        for (int c = 0; c < 3; c++)
            texel[c] =
                *(const bool *)inverted ? texel[c] * texel[3] : (1 - texel[c]) * (1 - texel[3]);
}

bool image_cmyk_to_rgb(Image *image, bool inverted, Error *error)
{
    return image_remap(image, 4, image->type, (TexelMap){cmyk_to_rgb, &inverted}, error) &&
           image_remap(image, 3, image->type, (TexelMap){0}, error);
}

Orientation orientation_of_tag(uint32_t tag)
{
    static const Orientation orientations[] = {
        [2] = {.from_right = true},
        [3] = {.from_right = true, .from_bottom = true},
        [4] = {.from_bottom = true},
        [5] = {.transposed = true},
        [6] = {.transposed = true, .from_right = true},
        [7] = {.transposed = true, .from_right = true, .from_bottom = true},
        [8] = {.transposed = true, .from_bottom = true},
    };
    return orientations[tag < COUNT_OF(orientations) ? tag : 0];
}
