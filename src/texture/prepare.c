#include "texture/prepare.h"

#include <math.h>

#include "base/memory.h"
#include "texture/cube.h"
#include "texture/exposure.h"
#include "texture/guess.h"
#include "texture/mipmaps.h"

enum { SPHERE_MAP_SIDE = 512 };

/* `type` is SAMPLE_U8 or SAMPLE_U16. */
static int ready_channels(SampleType type)
{
    return type == SAMPLE_U8 ? 4 : 3;
}

static SampleType ready_type(NormalBits bits, bool needs_16)
{
    return bits == NORMAL_BITS_16 && needs_16 ? SAMPLE_U16 : SAMPLE_U8;
}

static bool finish(Texture *texture, SampleType type, Mean mean, Error *error)
{
    texture->serial = serial_next();
    return texture_remove_sign(texture, type, error) &&
           texture_convert(texture, ready_channels(type), type, error) &&
           (texture->levels > 1 || mipmaps_complete(texture, mean, error));
}

/* Takes the image over, and leaves an empty texture on failure. */
static bool finish_image(Image image, Mean mean, Texture *texture, Error *error)
{
    *texture = texture_of_image(image);
    if (finish(texture, image.type, mean, error))
        return true;
    texture_free(texture);
    return false;
}

bool prepare_color(Texture *texture, Error *error)
{
    return texture_check_flat(texture, error) && finish(texture, SAMPLE_U8, MEAN_OF_VALUES, error);
}

bool prepare_environment(Texture *texture, Exposure exposure, Error *error)
{
    return texture_remove_sign(texture, SAMPLE_U8, error) &&
           exposure_develop(texture, exposure, 4, SAMPLE_U8, error) &&
           finish(texture, SAMPLE_U8, MEAN_OF_VALUES, error);
}

/* How a file stores a normal: each component is sample * scale + offset. */
typedef struct {
    float scale, offset;
    float y_sign;
    bool lacks_z;
    float strength; /* NormalParams.scale */
} NormalCoding;

/* A NaN or an infinity becomes `otherwise`. */
static ALWAYS_INLINE float component(float sample, NormalCoding coding, float otherwise)
{
    float value = sample * coding.scale + coding.offset;
    return fabsf(value) < 1e15f ? value : otherwise;
}

static void normals_recode(float *texels, int count, int channels, const void *params)
{
    const NormalCoding coding = *(const NormalCoding *)params;
    for (; count-- > 0; texels += channels) {
        float x = component(texels[0], coding, 0);
        float y = component(texels[1], coding, 0) * coding.y_sign;
        const float zz = 1 - x * x - y * y;
        float z = coding.lacks_z ? sqrtf(zz > 0 ? zz : 0) : component(texels[2], coding, 1);
        float half = 0.5f;
        if (coding.strength != 1) {
            x *= coding.strength;
            y *= coding.strength;
            z += 1e-12f; /* so that a vector of zeros becomes flat */
            half /= sqrtf(x * x + y * y + z * z);
        }
        texels[0] = x * half + 0.5f;
        texels[1] = y * half + 0.5f;
        texels[2] = z * half + 0.5f;
    }
}

static bool normals_check(const Texture *texture, Error *error)
{
    return texture_check_flat(texture, error) &&
           (texture->images[0][0].channels > 1 ||
            FAIL(error, "a grey image is not a normal map; give heights with --height"));
}

bool normals_review(const Texture *texture, NormalY y, const char *name, Error *error)
{
    if (!normals_check(texture, error))
        return false;
    const MapGuess guess = map_guess(texture);
    if (guess.is_signed && !texture->is_signed)
        notice("%s: its floats are read as normals from -1 to 1", name);
    if (guess.lacks_blue && texture->images[0][0].channels > 2 && !texture->has_luminance)
        notice("%s: its blue is black, so z is rebuilt from red and green", name);
    if (guess.has_gamma)
        notice("%s: seems to have been saved through a gamma curve, which tilts every normal; save "
               "it as linear data",
               name);
    if (guess.green >= 0 && guess.green != (int)y)
        notice(
            "%s: its green seems to point %s, and is read as %s; to change that, say --normal-y %s",
            name, normal_y_names[guess.green], normal_y_names[y], normal_y_names[guess.green]);
    return true;
}

bool prepare_normals(Texture *texture, const NormalParams *params, Error *error)
{
    const NormalY y = params->y;
    const Image *image = &texture->images[0][0];
    if (!normals_check(texture, error))
        return false;
    const MapGuess guess = map_guess(texture);
    NormalCoding coding = {
        .scale = guess.is_signed ? 1 : 2,
        .offset = guess.is_signed ? 0 : -1,
        .y_sign = y == NORMAL_Y_UP ? 1 : -1,
        .lacks_z = guess.lacks_blue,
        .strength = params->scale,
    };
    const bool scaled = params->scale != 1;
    const SampleType type = ready_type(params->bits, image->type != SAMPLE_U8 || scaled);
    const bool as_stored =
        image->type != SAMPLE_F32 && y == NORMAL_Y_UP && !coding.lacks_z && !scaled;
    texture->is_signed = texture->has_luminance = false;
    return (as_stored || texture_map(texture, ready_channels(type), type,
                                     (TexelMap){normals_recode, &coding}, error)) &&
           finish(texture, type, MEAN_OF_NORMALS, error);
}

bool prepare_normals_from_heights(const Image *heights, const NormalParams *params,
                                  Texture *normals, Error *error)
{
    const SampleType type = ready_type(params->bits, true);
    NormalParams upwards = *params;
    upwards.y = NORMAL_Y_UP;
    Image image;
    *normals = (Texture){0};
    return normals_from_heights(heights, &upwards, ready_channels(type), type, &image, error) &&
           finish_image(image, MEAN_OF_NORMALS, normals, error);
}

/* Readers give signed files as floats. This finds whether those came from 8 bits, as in V8U8. */
static bool signed_fits_bytes(const Texture *texture)
{
    const Image *image = &texture->images[0][0];
    const int channels = image->channels, used = texture->has_luminance ? 3 : 2;
    const float *texel = image->data;
    for (int i = 0; i < image->width * image->height; i++, texel += channels) {
        for (int c = 0; c < used; c++) {
            const float steps = texel[c] * (c < 2 ? 127.0f : 255.0f);
            if (!(fabsf(steps - rintf(steps)) < 1e-4f))
                return false;
        }
    }
    return true;
}

/* Multiplies red and green by their own factors and adds their own offsets, to give du and dv. */
typedef struct {
    float factors[2], offsets[2];
    bool has_luminance;
} DudvCoding;

static void dudv_recode(float *texels, int count, int channels, const void *params)
{
    const DudvCoding coding = *(const DudvCoding *)params;
    for (; count-- > 0; texels += channels) {
        for (int c = 0; c < 2; c++)
            texels[c] =
                (texels[c] * coding.factors[c] + coding.offsets[c]) * (127 / 255.0f) + 128 / 255.0f;
        texels[2] = coding.has_luminance ? texels[2] : 1;
    }
}

bool prepare_dudv(Texture *texture, DudvEncoding encoding, NormalBits bits, Error *error)
{
    const Image *image = &texture->images[0][0];
    if (!texture_check_flat(texture, error))
        return false;
    if (encoding == DUDV_UNSIGNED && !texture->is_signed) {
        /* A ready map spends half its levels on negative values, so even an 8-bit file needs 16
         * bits. */
        const SampleType type = ready_type(bits, true);
        texture->has_luminance = image->channels != 2;
        const DudvCoding coding = {{1, 1}, {0, 0}, texture->has_luminance};
        return texture_map(texture, ready_channels(type), type, (TexelMap){dudv_recode, &coding},
                           error) &&
               finish(texture, type, MEAN_OF_VALUES, error);
    }
    if (image->channels == 1)
        return FAIL(error, "a grey image is not a du/dv map; give heights with --height");
    const bool bytes = texture->is_signed ? signed_fits_bytes(texture) : image->type == SAMPLE_U8;
    return finish(texture, ready_type(bits, !bytes), MEAN_OF_VALUES, error);
}

bool prepare_dudv_from_normals(const Texture *normals, Texture *dudv, Error *error)
{
    static const DudvCoding x_and_minus_y = {{2, -2}, {-1, 1}, false};
    const Image *from = &normals->images[0][0];
    Image image;
    *dudv = (Texture){0};
    if (!image_alloc(&image, from->width, from->height, from->channels, from->type, error))
        return false;
    image_map(from, (TexelMap){dudv_recode, &x_and_minus_y}, &image);
    return finish_image(image, MEAN_OF_VALUES, dudv, error);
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
