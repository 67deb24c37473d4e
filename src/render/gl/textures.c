#include "render/gl/textures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/variant.h"
#include "texture/normals.h"

/* What the driver allocates for a texture. */
typedef struct {
    GLenum format;
    int width, height, faces, levels;
} Storage;

struct TextureCopy {
    uint64_t serial;
    int unit;
    GLuint name;
    Storage storage;
    bool used; /* since the last sweep */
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
    /* Where ES lacks textures of 16-bit integers, it may be able to filter floats. It can always
     * filter half floats, which have 11 bits. */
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

/* Rows are uploaded in the order of the file, top row first. A cube map's faces need that order,
 * and compressed blocks allow no other. For a flat map, the stage's matrix flips v to match. */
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

/* A map that was made anew, as after a change of depth, takes over the storage of the unit's latest
 * copy. Filling that storage is seven times as fast as filling fresh memory. */
static TextureCopy *copy_add(TextureCache *cache, const Driver *driver, int unit,
                             const Texture *texture, Error *error)
{
    TextureCopy *copies = memory_resize(cache->copies, cache->count + 1, sizeof *copies, error);
    if (!copies)
        return NULL;
    cache->copies = copies;
    Storage storage;
    if (!storage_choose(driver, texture, &storage, error))
        return NULL;

    TextureCopy *copy = NULL;
    for (size_t i = 0; i < cache->count; i++)
        copy = copies[i].unit == unit ? &copies[i] : copy;
    const bool inherits =
        copy && !copy->used && memcmp(&storage, &copy->storage, sizeof storage) == 0;
    if (!inherits) {
        copy = &copies[cache->count++];
        *copy = (TextureCopy){.unit = unit, .storage = storage};
        glGenTextures(1, &copy->name);
    }
    glBindTexture(texture_target(texture), copy->name);
    const bool ok = texture_upload(texture, storage, inherits, error);
    copy->serial = ok ? texture->serial : 0; /* the next sweep deletes a copy that failed */
    return ok ? copy : NULL;
}

/* With the mipmaps. */
static uint64_t storage_bytes(Storage storage)
{
    const uint64_t texels = (uint64_t)storage.width * storage.height * storage.faces;
    return (storage.format == GL_RGB16 ? 8 : 4) * texels * 4 / 3;
}

static bool sampler_apply(const Driver *driver, const Texture *texture, Sampler sampler,
                          const Wrap wrap[2], Error *error)
{
    const GLenum target = texture_target(texture);
    const bool flat = target == GL_TEXTURE_2D;
    if (flat && (wrap[0] == WRAP_BORDER || wrap[1] == WRAP_BORDER)) {
        if (!driver->border_wrap)
            return FAIL(error, "--wrap border: OpenGL ES needs version 3.2 or "
                               "GL_EXT_texture_border_clamp for it");
        glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0, 1, 1});
    }
    glTexParameteri(target, GL_TEXTURE_WRAP_S, gl_wraps[flat ? wrap[0] : WRAP_CLAMP].value);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, gl_wraps[flat ? wrap[1] : WRAP_CLAMP].value);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, gl_filters[sampler.filter].value);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER,
                    gl_filters[filter_magnifying(sampler.filter)].value);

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
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    TextureCopy *copy = NULL;
    for (size_t i = 0; i < cache->count && !copy; i++)
        if (cache->copies[i].serial == texture->serial && cache->copies[i].unit == unit)
            copy = &cache->copies[i];
    copy = copy ? copy : copy_add(cache, driver, unit, texture, error);
    if (!copy)
        return false;
    cache->bytes_used += copy->used ? 0 : storage_bytes(copy->storage);
    copy->used = true;
    glBindTexture(texture_target(texture), copy->name);
    return sampler_apply(driver, texture, sampler, wrap, error);
}

void texture_cache_sweep(TextureCache *cache)
{
    size_t kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        if (cache->copies[i].used) {
            cache->copies[i].used = false;
            cache->copies[kept++] = cache->copies[i];
        } else {
            glDeleteTextures(1, &cache->copies[i].name);
        }
    }
    cache->count = kept;
    cache->bytes_used = 0;
}

void texture_cache_free(TextureCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        glDeleteTextures(1, &cache->copies[i].name);
    free(cache->copies);
}
