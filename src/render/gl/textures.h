/* The driver's copies of textures that are ready to draw. */
#ifndef EMBM_RENDER_GL_TEXTURES_H
#define EMBM_RENDER_GL_TEXTURES_H

#include "render/gl/driver.h"
#include "scene/frame.h"

enum { TEXTURE_UNIT_LIMIT = 8 };

typedef struct TextureCopy TextureCopy;

/* What the driver allocates for a texture. */
typedef struct {
    GLenum format;
    int width, height, faces, levels;
} Storage;

/* All zeros is an empty cache. */
typedef struct {
    TextureCopy *slots; /* a hash table, at most half full */
    size_t capacity, count;
    uint64_t bytes_used; /* at most, by the copies that were bound since the last sweep */
    struct {
        uint64_t key;
        Storage storage;
    } newest[TEXTURE_UNIT_LIMIT]; /* each unit's latest upload */
} TextureCache;

/* Binds the texture to the unit, uploads it if it is new there, and sets how it is read. `wrap`
 * takes the place of sampler.wrap, along s and along t; a cube map needs none. GL 2.1 stores these
 * settings in the texture itself, so each unit gets a copy of its own. */
bool texture_cache_bind(TextureCache *cache, const Driver *driver, int unit, const Texture *texture,
                        Sampler sampler, const Wrap wrap[2], Error *error);

/* Deletes the copies that were not bound since the last sweep. */
void texture_cache_sweep(TextureCache *cache);
void texture_cache_free(TextureCache *cache);

#endif
