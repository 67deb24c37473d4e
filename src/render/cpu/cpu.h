/* The renderer that needs no GL. */
#ifndef EMBM_RENDER_CPU_CPU_H
#define EMBM_RENDER_CPU_CPU_H

#include "render/renderer.h"

/* `lanes` is 4, 8 or 16, and fails if this processor lacks it; 0 takes the widest that it has. */
Renderer *cpu_renderer_create(int lanes, Error *error);

/* One fragment's vectors in eye space, under the names in scene/frame.h. `bump` is the normal map's
 * vector, and (0, 0, 1) in technique dudv. */
typedef struct {
    vec3s p, t, b, n, bump;
    vec3s N, R;
} Fragment;

/* Is shown fragments once their N and R are known, and may change those two. Several threads call
 * it at once. */
typedef struct {
    void (*change)(const void *context, Fragment *fragments, int count);
    const void *context;
} FragmentHook;

/* Sets a CPU renderer's hook for the frames that follow. All zeros is none. */
void cpu_renderer_hook(Renderer *renderer, FragmentHook hook);

#endif
