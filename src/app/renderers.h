/* Opening a renderer by its name, with the user's shaders. */
#ifndef EMBM_APP_RENDERERS_H
#define EMBM_APP_RENDERERS_H

#include <string.h>

#include "render/gl/context.h"
#include "render/renderer.h"

enum { RENDERER_LEGACY, RENDERER_CORE, RENDERER_ES, RENDERER_CPU, RENDERER_COUNT };

typedef struct {
    const char *name;
    Profile profile; /* the CPU renderer has none */
} RendererKind;

extern const RendererKind renderer_kinds[RENDERER_COUNT + 1];

typedef struct {
    int kind; /* -1: not named */
    const char *shaders;
    bool debug;
} RendererSettings;

/* Whether the CPU may take over from a driver that fails at a frame. Ask before
 * renderer_open_chosen(), which names the renderer. */
static inline bool renderer_may_change(const RendererSettings *settings)
{
    return settings->kind < 0 && !settings->shaders && !settings->debug;
}

/* For printf: why a frame failed, without the remedy, and that the CPU takes over. */
#define CPU_TAKES_OVER(error)                                                                      \
    "%.*s; using renderer cpu", (int)strcspn((error)->message, ";"), (error)->message

/* Opens a renderer with the built-in shaders. */
Renderer *renderer_open(int kind, bool debug, ContextSource *source, Error *error);

/* The renderer that the settings name, with their shaders. If they name none, it is the one that
 * the shaders are for, or else the first that works, with a notice if that is not legacy. Sets
 * settings->kind. */
Renderer *renderer_open_chosen(RendererSettings *settings, ContextSource *source, Error *error);

/* A renderer that makes these mistakes of the catalogue. Sets settings->kind, since that is always
 * the CPU. */
Renderer *renderer_open_mistaken(uint64_t mistakes, RendererSettings *settings, Error *error);

void renderer_close(Renderer *renderer); /* takes NULL too */

/* What follows is defined in renderers_gl.c, or for a build without GL in without_gl.c. */

extern const bool build_has_gl;

Renderer *renderer_open_gl(Profile profile, ContextSource *source, Error *error);

/* Whether the folder has shaders in this renderer's dialect. If not, the error says so. */
bool renderer_takes_shaders(int kind, const char *folder, Error *error);

/* Reads and links the folder's shaders. If that fails, the renderer keeps the ones it had. */
bool renderer_load_shaders(Renderer *renderer, int kind, const char *folder, Error *error);

#endif
