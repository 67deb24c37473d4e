#include "texture/prepare.h"

#include <math.h>

#include "base/memory.h"
#include "texture/cube.h"
#include "texture/exposure.h"
#include "texture/mipmaps.h"
#include "texture/regions.h"

enum { SPHERE_MAP_SIDE = 512 };

static bool finish(Texture *texture, Mean mean, Error *error)
{
    texture->serial = serial_next();
    return texture_remove_sign(texture, SAMPLE_U8, error) &&
           texture_convert(texture, 4, SAMPLE_U8, error) &&
           (texture->levels > 1 || mipmaps_complete(texture, mean, error));
}

/* Takes the image over, and leaves an empty texture on failure. */
static bool finish_image(Image image, Mean mean, Texture *texture, Error *error)
{
    *texture = texture_of_image(image);
    if (finish(texture, mean, error))
        return true;
    texture_free(texture);
    return false;
}

bool prepare_color(Texture *texture, Error *error)
{
    return texture_check_flat(texture, error) && finish(texture, MEAN_OF_VALUES, error);
}

bool prepare_environment(Texture *texture, Exposure exposure, Error *error)
{
    return texture_remove_sign(texture, SAMPLE_U8, error) &&
           exposure_develop(texture, exposure, 4, SAMPLE_U8, error) &&
           finish(texture, MEAN_OF_VALUES, error);
}

/* How a file stores a normal: each component is sample * scale + offset. */
typedef struct {
    float scale, offset;
    float y_sign;
    bool lacks_z;
} NormalCoding;

/* A NaN or an infinity becomes `otherwise`. */
static ALWAYS_INLINE float component(float sample, NormalCoding coding, float otherwise)
{
    float value = sample * coding.scale + coding.offset;
    return fabsf(value) < 1e18f ? value : otherwise;
}

static void normals_recode(float *texels, int count, int channels, const void *params)
{
    NormalCoding coding = *(const NormalCoding *)params;
    float rebuilt = coding.lacks_z ? 1 : 0;
    (void)channels;
#pragma omp simd
    for (size_t i = 0; i < (size_t)count; i++) {
        float *texel = texels + 4 * i;
        float x = component(texel[0], coding, 0), y = component(texel[1], coding, 0);
        float zz = 1 - x * x - y * y, z = component(texel[2], coding, 1);
        z = rebuilt * sqrtf((zz + fabsf(zz)) / 2) + (1 - rebuilt) * z;
        texel[0] = (x + 1) / 2;
        texel[1] = (y * coding.y_sign + 1) / 2;
        texel[2] = (z + 1) / 2;
    }
}

/* Formats without a two-channel form leave blue black, which no real normal map does. */
static bool blue_is_black(const Image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x += SPAN_TEXELS) {
            float texels[SPAN_TEXELS][3];
            int count = span_length(x, image->width);
            image_get_span(image, x, y, count, 3, texels[0]);
            for (int i = 0; i < count; i++)
                if (texels[i][2] != 0)
                    return false;
        }
    }
    return true;
}

bool prepare_normals(Texture *texture, const NormalParams *params, Error *error)
{
    const NormalY y = params->y;
    const Image *image = &texture->images[0][0];
    if (!texture_check_flat(texture, error))
        return false;
    if (image->channels == 1)
        return FAIL(error, "a grey image is not a normal map; give heights with --height");
    NormalCoding coding = {
        .scale = texture->is_signed ? 1 : 2,
        .offset = texture->is_signed ? 0 : -1,
        .y_sign = y == NORMAL_Y_UP ? 1 : -1,
        .lacks_z = image->channels == 2 || texture->has_luminance || blue_is_black(image),
    };
    bool as_stored = image->type != SAMPLE_F32 && y == NORMAL_Y_UP && !coding.lacks_z;
    texture->is_signed = texture->has_luminance = false;
    return (as_stored ||
            texture_map(texture, 4, SAMPLE_U8, (TexelMap){normals_recode, &coding}, error)) &&
           finish(texture, MEAN_OF_NORMALS, error);
}

bool prepare_normals_from_heights(const Image *heights, const NormalParams *params,
                                  Texture *normals, Error *error)
{
    NormalParams upwards = *params;
    upwards.y = NORMAL_Y_UP;
    Image image;
    *normals = (Texture){0};
    return normals_from_heights(heights, &upwards, 4, SAMPLE_U8, &image, error) &&
           finish_image(image, MEAN_OF_NORMALS, normals, error);
}

bool prepare_dudv(Texture *texture, DudvEncoding encoding, NormalBits bits, Error *error)
{
    (void)encoding, (void)bits;
    if (texture->images[0][0].channels == 1)
        return FAIL(error, "a grey image is not a du/dv map; make one with embm-tex dudv");
    return prepare_color(texture, error);
}

/* 128 + 127 m for the component m = byte / 127.5 - 1, rounded. The bytes 127 and 128 are as near
 * to flat as a normal map gets, and both give 128. */
static ALWAYS_INLINE uint32_t dudv_byte(uint32_t byte)
{
    byte &= UINT8_MAX;
    return byte + (byte < 128);
}

static void dudv_of_normals(const uint32_t *normals, int count, uint32_t *texels)
{
    const uint32_t opaque_white = 0xffu << RGBA8_SHIFT(2) | 0xffu << RGBA8_SHIFT(3);
#pragma omp simd
    for (int i = 0; i < count; i++)
        texels[i] = dudv_byte(normals[i] >> RGBA8_SHIFT(0)) << RGBA8_SHIFT(0) |
                    dudv_byte(~normals[i] >> RGBA8_SHIFT(1)) << RGBA8_SHIFT(1) | opaque_white;
}

/* The job is the normals and the result, side by side. */
static void dudv_of_region(const void *job, Region region)
{
    const Image *images = job;
    for (int y = region.top; y < region.bottom; y++)
        dudv_of_normals(image_texel(&images[0], region.x, y), region.width,
                        image_texel(&images[1], region.x, y));
}

bool prepare_dudv_from_normals(const Texture *normals, Texture *dudv, Error *error)
{
    Image images[2] = {normals->images[0][0]};
    *dudv = (Texture){0};
    if (!image_alloc(&images[1], images[0].width, images[0].height, 4, SAMPLE_U8, error))
        return false;
    regions_run(&images[1], "making du/dv", dudv_of_region, images);
    return finish_image(images[1], MEAN_OF_VALUES, dudv, error);
}

bool prepare_sphere_map(const Texture *cube, const float eye_to_cube[9], Texture *map, Error *error)
{
    int level = 0;
    while (level + 1 < cube->levels && cube->images[0][level].width > SPHERE_MAP_SIDE)
        level++;
    Image image;
    *map = (Texture){0};
    return cube_sphere_map(cube, level, eye_to_cube, SPHERE_MAP_SIDE, &image, error) &&
           finish_image(image, MEAN_OF_VALUES, map, error);
}
