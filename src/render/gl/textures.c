#include "render/gl/textures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "texture/normals.h"

struct TextureCopy {
    uint64_t key; /* from the texture's serial and the unit; 0 in a free slot */
    GLuint name;  /* 0: not uploaded */
    uint64_t bytes;
    bool used;
};

static GLenum texture_target(const Texture *texture)
{
    return texture->faces == CUBE_FACES ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static GLenum storage_format(const Driver *driver, const Texture *texture)
{
    static const GLenum formats[] = {
        [BLOCKS_NONE] = GL_RGBA8,
        [BLOCKS_BC1] = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
        [BLOCKS_BC2] = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
        [BLOCKS_BC3] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
        [BLOCKS_BC7] = GL_COMPRESSED_RGBA_BPTC_UNORM,
    };
    /* Without 16-bit integers, ES may filter floats. It always filters half floats, which have 11
     * bits. */
    if (texture->images[0][0].type == SAMPLE_U16)
        return driver->norm16 ? GL_RGB16 : driver->float_filters ? GL_RGB32F : GL_RGB16F;
    const bool taken = texture->block_format == BLOCKS_BC7 ? driver->bptc : driver->s3tc;
    return taken ? formats[texture->block_format] : GL_RGBA8;
}

/* Leaves out the levels that are larger than the driver allows. */
static bool storage_choose(const Driver *driver, const Texture *texture, Storage *storage,
                           Error *error)
{
    const int limit = texture->faces == CUBE_FACES ? driver->cube_limit : driver->texture_limit;
    const Image *images = texture->images[0];
    for (int level = 0; level < texture->levels; level++) {
        if (images[level].width > limit || images[level].height > limit)
            continue;
        if (level > 0)
            notice("a %d x %d texture is over the driver's limit of %d; scaled down to %d x %d",
                   images->width, images->height, limit, images[level].width, images[level].height);
        *storage = (Storage){storage_format(driver, texture), images[level].width,
                             images[level].height, texture->faces, texture->levels - level};
        return true;
    }
    return FAIL(error, "no mipmap of a %d x %d texture is within the driver's limit of %d",
                images->width, images->height, limit);
}

/* Rows go up in the order of the file, top row first. A cube map's faces want that order, and
 * blocks allow no other. Each stage's matrix turns a flat map over. */
static bool image_upload(GLenum target, int level, GLenum format, bool allocated, int top,
                         const Image *image, Error *error)
{
    Image floats = {0};
    if (format == GL_RGB32F || format == GL_RGB16F) {
        floats = (Image){image->width, image->height, 3, SAMPLE_F32, NULL};
        if (image->data && !image_convert(image, 3, SAMPLE_F32, &floats, error))
            return false;
        image = &floats;
    }
    static const GLenum types[] = {
        [SAMPLE_U8] = GL_UNSIGNED_BYTE, [SAMPLE_U16] = GL_UNSIGNED_SHORT, [SAMPLE_F32] = GL_FLOAT};
    const GLenum channels = image->channels == 3 ? GL_RGB : GL_RGBA;
    if (allocated)
        glTexSubImage2D(target, level, 0, top, image->width, image->height, channels,
                        types[image->type], image->data);
    else
        glTexImage2D(target, level, (GLint)format, image->width, image->height, 0, channels,
                     types[image->type], image->data);
    image_free(&floats);
    return true;
}

/* A large normal map's first level is made again band by band, so that it is never in our memory
 * and in the driver's at once. */
static bool bands_upload(const Texture *texture, GLenum format, bool allocated, Error *error)
{
    enum { BAND_ROWS = 256 };
    const Image *whole = &texture->images[0][0];
    Image band;
    bool ok = image_alloc(&band, whole->width, BAND_ROWS, whole->channels, whole->type, error) &&
              (allocated || image_upload(GL_TEXTURE_2D, 0, format, false, 0, whole, error));
    for (int top = 0; ok && top < whole->height; top += BAND_ROWS) {
        band.height = whole->height - top < BAND_ROWS ? whole->height - top : BAND_ROWS;
        normals_make_rows(texture->source, top, &band);
        ok = image_upload(GL_TEXTURE_2D, 0, format, true, top, &band, error);
    }
    image_free(&band);
    return ok;
}

/* Fills the bound texture. `allocated` says that it has this storage already. */
static bool texture_upload(const Texture *texture, Storage storage, bool allocated, Error *error)
{
    const GLenum target = texture_target(texture);
    const GLenum first_face = target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    const bool compressed = storage.format != GL_RGBA8 && texture->images[0][0].type == SAMPLE_U8;

    /* Without this, a chain that stops early is incomplete, and samples as black. */
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, storage.levels - 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 2); /* a texel of a 16-bit map has six bytes */

    size_t offset = 0;
    for (int face = 0; face < texture->faces; face++) {
        for (int i = 0; i < texture->levels; i++) {
            const Image *image = &texture->images[face][i];
            const size_t size = texture_blocks_size(texture->block_format, image);
            const GLenum to = first_face + (GLenum)face;
            const int level = i - (texture->levels - storage.levels);
            if (level >= 0 && compressed)
                glCompressedTexImage2D(to, level, storage.format, image->width, image->height, 0,
                                       (GLsizei)size, texture->blocks + offset);
            else if (level >= 0 &&
                     !(image->data
                           ? image_upload(to, level, storage.format, allocated, 0, image, error)
                           : bands_upload(texture, storage.format, allocated, error)))
                return false;
            offset += size;
        }
    }
    return true;
}

/* The key's slot, or else the free slot where the key belongs. */
static TextureCopy *slot_find(const TextureCache *cache, uint64_t key)
{
    size_t i = (size_t)(key * 0x9E3779B97F4A7C15U >> 32) % cache->capacity;
    while (cache->slots[i].key && cache->slots[i].key != key)
        i = (i + 1) % cache->capacity;
    return &cache->slots[i];
}

/* Moves the uploaded copies into a new table with room for as many again. */
static bool table_renew(TextureCache *cache, Error *error)
{
    const TextureCache old = *cache;
    size_t capacity = 32;
    for (size_t i = 0; i < old.capacity; i++)
        capacity += old.slots[i].name ? 4 : 0;
    TextureCopy *slots = memory_zeroed(capacity, sizeof *slots, error);
    if (!slots)
        return false;
    cache->slots = slots;
    cache->capacity = capacity;
    cache->count = 0;
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].name) {
            *slot_find(cache, old.slots[i].key) = old.slots[i];
            cache->count++;
        }
    }
    free(old.slots);
    return true;
}

/* A map that was made anew, as after a change of depth, takes over the storage of the one before
 * it. Filling that is seven times as fast as filling fresh memory. */
static bool copy_make(TextureCache *cache, const Driver *driver, int unit, const Texture *texture,
                      TextureCopy *copy, Error *error)
{
    Storage storage;
    if (!storage_choose(driver, texture, &storage, error))
        return false;
    TextureCopy *before = slot_find(cache, cache->newest[unit].key);
    const bool inherits = before->name && !before->used &&
                          memcmp(&storage, &cache->newest[unit].storage, sizeof storage) == 0;
    GLuint name = before->name;
    if (inherits)
        before->name = 0;
    else
        glGenTextures(1, &name);
    glBindTexture(texture_target(texture), name);
    if (!texture_upload(texture, storage, inherits, error)) {
        glDeleteTextures(1, &name);
        return false;
    }
    copy->name = name;
    const uint64_t texels = (uint64_t)storage.width * storage.height * storage.faces;
    copy->bytes = (storage.format == GL_RGB16 ? 8 : 4) * texels * 4 / 3; /* with the mipmaps */
    cache->newest[unit].key = copy->key;
    cache->newest[unit].storage = storage;
    return true;
}

static bool sampler_apply(const Driver *driver, const Texture *texture, Sampler sampler,
                          const Wrap wrap[2], Error *error)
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
    const GLenum target = texture_target(texture);
    const bool flat = target == GL_TEXTURE_2D;
    if (flat && (wrap[0] == WRAP_BORDER || wrap[1] == WRAP_BORDER)) {
        if (!driver->border_wrap)
            return FAIL(error, "--wrap border: OpenGL ES needs version 3.2 or "
                               "GL_EXT_texture_border_clamp for it");
        glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0, 1, 1});
    }
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wraps[flat ? wrap[0] : WRAP_CLAMP]);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wraps[flat ? wrap[1] : WRAP_CLAMP]);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filters[sampler.filter]);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filters[filter_magnifying(sampler.filter)]);

    const int anisotropy = flat && sampler.filter == FILTER_TRILINEAR ? sampler.anisotropy : 1;
    if (driver->anisotropy_limit > 0)
        glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                        fminf((float)anisotropy, driver->anisotropy_limit));
    if (driver->api != API_ES) /* on ES the shader adds the bias */
        glTexParameterf(target, GL_TEXTURE_LOD_BIAS, sampler.lod_bias);
    return true;
}

bool texture_cache_bind(TextureCache *cache, const Driver *driver, int unit, const Texture *texture,
                        Sampler sampler, const Wrap wrap[2], Error *error)
{
    if (2 * cache->count >= cache->capacity && !table_renew(cache, error))
        return false;
    const uint64_t key = texture->serial * TEXTURE_UNIT_LIMIT + (uint64_t)unit;
    TextureCopy *copy = slot_find(cache, key);
    cache->count += !copy->key;
    copy->key = key;
    const bool first_use = !copy->used;
    copy->used = true;
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    if (!copy->name && !copy_make(cache, driver, unit, texture, copy, error))
        return false;
    cache->bytes_used += first_use ? copy->bytes : 0;
    glBindTexture(texture_target(texture), copy->name);
    return sampler_apply(driver, texture, sampler, wrap, error);
}

void texture_cache_sweep(TextureCache *cache)
{
    for (size_t i = 0; i < cache->capacity; i++) {
        TextureCopy *copy = &cache->slots[i];
        if (copy->name && !copy->used) {
            glDeleteTextures(1, &copy->name);
            copy->name = 0;
        }
        copy->used = false;
    }
    cache->bytes_used = 0;
}

void texture_cache_free(TextureCache *cache)
{
    for (size_t i = 0; i < cache->capacity; i++)
        glDeleteTextures(1, &cache->slots[i].name);
    free(cache->slots);
    *cache = (TextureCache){0};
}
