#include "render/gl/textures.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct UploadedTexture {
    uint64_t serial;
    GLuint name;
    bool used;
};

/* GL_RGBA8 unless the texture has blocks that the driver takes. */
static GLenum upload_format(const Driver *driver, const Texture *texture)
{
    static const GLenum formats[] = {
        [BLOCKS_NONE] = GL_RGBA8,
        [BLOCKS_BC1] = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
        [BLOCKS_BC2] = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
        [BLOCKS_BC3] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
        [BLOCKS_BC7] = GL_COMPRESSED_RGBA_BPTC_UNORM,
    };
    const bool taken = texture->block_format == BLOCKS_BC7 ? driver->bptc : driver->s3tc;
    return taken ? formats[texture->block_format] : GL_RGBA8;
}

/* Rows go up in the order of the file, top row first. That is what a cube map's faces want, and
 * blocks allow no other; flat maps are turned over by the uv matrix. */
static void image_upload(GLenum target, int level, GLenum format, bool immutable,
                         const Image *image, const uint8_t *blocks, size_t size)
{
    const int width = image->width, height = image->height;
    if (format == GL_RGBA8 && immutable)
        glTexSubImage2D(target, level, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image->data);
    else if (format == GL_RGBA8)
        glTexImage2D(target, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image->data);
    else if (immutable)
        glCompressedTexSubImage2D(target, level, 0, 0, width, height, format, (GLsizei)size,
                                  blocks);
    else
        glCompressedTexImage2D(target, level, format, width, height, 0, (GLsizei)size, blocks);
}

/* Uploads the levels from `first` on into the bound texture. */
static void texture_upload(const Texture *texture, int first, GLenum format, bool immutable)
{
    const GLenum target = texture_target(texture);
    const Image *top = &texture->images[0][first];

    /* Without this, a chain that stops early is incomplete, and samples as black. */
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, texture->levels - 1 - first);
    if (immutable)
        glTexStorage2D(target, texture->levels - first, format, top->width, top->height);

    size_t offset = 0;
    for (int face = 0; face < texture->faces; face++) {
        for (int level = 0; level < texture->levels; level++) {
            const Image *image = &texture->images[face][level];
            const size_t size = texture_blocks_size(texture->block_format, image);
            if (level >= first)
                image_upload(target == GL_TEXTURE_2D
                                 ? target
                                 : GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face,
                             level - first, format, immutable, image,
                             texture->blocks ? texture->blocks + offset : NULL, size);
            offset += size;
        }
    }
}

/* The first level that the driver has room for, or -1. */
static int first_level_that_fits(const Driver *driver, const Texture *texture, Error *error)
{
    const int limit = texture->faces == CUBE_FACES ? driver->cube_limit : driver->texture_limit;
    const Image *images = texture->images[0];
    for (int level = 0; level < texture->levels; level++) {
        if (images[level].width > limit || images[level].height > limit)
            continue;
        if (level > 0)
            notice("a %d x %d texture is over the driver's limit of %d; scaled down to %d x %d",
                   images->width, images->height, limit, images[level].width, images[level].height);
        return level;
    }
    error_set(error, "no mipmap of a %d x %d texture is within the driver's limit of %d",
              images->width, images->height, limit);
    return -1;
}

bool texture_cache_bind(TextureCache *cache, const Driver *driver, const Texture *texture,
                        Error *error)
{
    for (size_t i = 0; i < cache->count; i++) {
        if (cache->items[i].serial == texture->serial) {
            cache->items[i].used = true;
            glBindTexture(texture_target(texture), cache->items[i].name);
            return true;
        }
    }
    const int first = first_level_that_fits(driver, texture, error);
    UploadedTexture *items =
        first < 0 ? NULL : memory_resize(cache->items, cache->count + 1, sizeof *items, error);
    if (!items)
        return false;
    cache->items = items;
    UploadedTexture *item = &items[cache->count++];
    *item = (UploadedTexture){.serial = texture->serial, .used = true};
    glGenTextures(1, &item->name);
    glBindTexture(texture_target(texture), item->name);
    texture_upload(texture, first, upload_format(driver, texture), cache->immutable);
    return true;
}

void texture_cache_sweep(TextureCache *cache)
{
    size_t kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        if (cache->items[i].used)
            cache->items[kept++] =
                (UploadedTexture){cache->items[i].serial, cache->items[i].name, false};
        else
            glDeleteTextures(1, &cache->items[i].name);
    }
    cache->count = kept;
}

void texture_cache_free(TextureCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        glDeleteTextures(1, &cache->items[i].name);
    free(cache->items);
    *cache = (TextureCache){0};
}

SamplerValues sampler_values(const Driver *driver, Sampler sampler, const Texture *texture)
{
    static const GLint filters[] = {
        [FILTER_NEAREST] = GL_NEAREST,
        [FILTER_LINEAR] = GL_LINEAR,
        [FILTER_NEAREST_MIP_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
        [FILTER_LINEAR_MIP_NEAREST] = GL_LINEAR_MIPMAP_NEAREST,
        [FILTER_NEAREST_MIP_LINEAR] = GL_NEAREST_MIPMAP_LINEAR,
        [FILTER_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR,
    };
    static const GLint wraps[] = {
        [WRAP_REPEAT] = GL_REPEAT,
        [WRAP_MIRROR] = GL_MIRRORED_REPEAT,
        [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [WRAP_BORDER] = GL_CLAMP_TO_BORDER,
    };
    const bool flat = texture->faces == 1;
    const int anisotropy = flat && sampler.filter == FILTER_TRILINEAR ? sampler.anisotropy : 1;
    return (SamplerValues){
        .min_filter = filters[sampler.filter],
        .mag_filter = filters[sampler.filter % 2],
        .wrap = wraps[flat ? sampler.wrap : WRAP_CLAMP],
        .anisotropy = fminf((float)anisotropy, driver->anisotropy_limit),
        .lod_bias = sampler.lod_bias,
        .border = {1, 0, 1, 1},
    };
}

void sampler_values_apply(const SamplerValues *values, GLenum target)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, values->min_filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, values->mag_filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, values->wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, values->wrap);
    if (values->wrap == GL_CLAMP_TO_BORDER)
        glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, values->border);
    if (values->anisotropy > 0)
        glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, values->anisotropy);
}
