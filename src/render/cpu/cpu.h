/* The renderer that needs no GL. */
#ifndef EMBM_RENDER_CPU_CPU_H
#define EMBM_RENDER_CPU_CPU_H

#include "render/renderer.h"

/* `lanes` is 4, 8 or 16, and fails if this processor lacks it; 0 takes the widest that it has. */
Renderer *cpu_renderer_create(int lanes, Error *error);

#endif
