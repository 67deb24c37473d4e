/* The driver's copies of textures that are ready to draw. */
#ifndef EMBM_RENDER_GL_TEXTURES_H
#define EMBM_RENDER_GL_TEXTURES_H

#include "render/gl/driver.h"
#include "scene/frame.h"

typedef struct TextureCopy TextureCopy;

/* All zeros is an empty cache. */
typedef struct {
    TextureCopy *copies; /* oldest first */
    size_t count;
    uint64_t bytes_used; /* at most, by the copies that were bound since the last sweep */
} TextureCache;

/* Binds the texture to the unit, uploads it if it is new there, and sets its filter and wrap modes.
 * `wrap` takes the place of sampler.wrap, along s and along t; for a cube map it may be NULL. GL
 * 2.1 stores those modes in the texture itself, so each unit gets a copy of its own. */
bool texture_cache_bind(TextureCache *cache, const Driver *driver, int unit, const Texture *texture,
                        Sampler sampler, const Wrap wrap[2], Error *error);

/* Deletes the copies that were not bound since the last sweep. */
void texture_cache_sweep(TextureCache *cache);
void texture_cache_free(TextureCache *cache);

#endif
