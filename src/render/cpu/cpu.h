/* The renderer that needs no GL. */
#ifndef EMBM_RENDER_CPU_CPU_H
#define EMBM_RENDER_CPU_CPU_H

#include "render/renderer.h"

/* `lanes` is 4, 8 or 16, and fails if this processor lacks it; 0 takes the widest that it has. */
Renderer *cpu_renderer_create(int lanes, Error *error);

struct Shader;
struct Varyings;

/* Shaders that run in place of the renderer's own; the check draws porting mistakes with them. They
 * work on `count` vectors of the renderer's width, and several threads call them at once. Either
 * may be NULL. */
typedef struct {
    /* As shade_surface() in shader.h. */
    void (*surface)(void *context, const struct Shader *shader, const struct Varyings *in,
                    int count, void *pixels);

    /* From Vec3 directions in the cube's space to Vec3 colours. Not for a plain background. */
    void (*background)(void *context, void *directions, int count, void *colors);

    void *context;
} ShaderHook;

/* Sets a CPU renderer's hook for the frames that follow. */
void cpu_renderer_hook(Renderer *renderer, ShaderHook hook);

#endif
