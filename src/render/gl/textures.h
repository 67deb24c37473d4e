/* The driver's copies of ready textures, and GL's names for a sampler's settings. */
#ifndef EMBM_RENDER_GL_TEXTURES_H
#define EMBM_RENDER_GL_TEXTURES_H

#include "render/gl/driver.h"
#include "scene/frame.h"

typedef struct UploadedTexture UploadedTexture;

/* All zeros is an empty cache. */
typedef struct {
    UploadedTexture *items;
    size_t count;
    bool immutable; /* use glTexStorage2D */
} TextureCache;

static inline GLenum texture_target(const Texture *texture)
{
    return texture->faces == CUBE_FACES ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

/* Binds the texture to the active unit, and uploads it if it is new. */
bool texture_cache_bind(TextureCache *cache, const Driver *driver, const Texture *texture,
                        Error *error);

/* Deletes the textures that were not bound since the last sweep. */
void texture_cache_sweep(TextureCache *cache);
void texture_cache_free(TextureCache *cache);

/* What goes to glTexParameter or to glSamplerParameter. */
typedef struct {
    GLint min_filter, mag_filter, wrap;
    GLfloat anisotropy; /* 0: the driver has none, so leave it unset */
    GLfloat lod_bias;
    GLfloat border[4];
} SamplerValues;

SamplerValues sampler_values(const Driver *driver, Sampler sampler, const Texture *texture);

/* Sets them on the texture that is bound to `target`. */
void sampler_values_apply(const SamplerValues *values, GLenum target);

#endif
