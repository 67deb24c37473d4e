/* The fragment shaders, over a batch of quads. */
#ifndef EMBM_RENDER_CPU_SHADER_H
#define EMBM_RENDER_CPU_SHADER_H

#include "render/cpu/cpu.h"
#include "render/cpu/sampler.h"

#define shader_bind LANES_NAME(shader_bind)
#define shade_surface LANES_NAME(shade_surface)

/* One number for each pixel of a batch. With the spare vector, a store may begin at any pixel. */
typedef Floats Varying[BATCH_VECTORS + 1];

typedef struct {
    Varying x, y, z;
} Varying3;

/* What the vertex shader hands on, in eye space. On a back face the basis is negated. */
typedef struct {
    Varying3 position, tangent, bitangent, normal;
    Varying uv[2], uv2[2];
    Varying3 color;
} Varyings;

/* What GL calls the uniforms and the bound textures. */
typedef struct {
    const Frame *frame;
    const Cube *environment;
    FragmentHook hook;
    Sampler sampler;
    const Part *part;
    Stage stages[STAGE_COUNT];
    bool reads_tangents, reads_uv2; /* varyings that are not read need not be interpolated */
} Shader;

/* Sets `part` and the members after it. */
void shader_bind(Shader *shader, const Part *part);

/* Shades `count` vectors, a whole number of groups, into RGBA bytes. */
void shade_surface(const Shader *shader, const Varyings *in, int count, Ints *pixels);

/* From 0 to 1, to the bytes of a pixel. */
LANES_INLINE Ints pixel_of(Vec3 color)
{
    const Ints red = ints_of(floats_clamp(color.x, 0, 1) * 255 + 0.5f);
    const Ints green = ints_of(floats_clamp(color.y, 0, 1) * 255 + 0.5f);
    const Ints blue = ints_of(floats_clamp(color.z, 0, 1) * 255 + 0.5f);
    return red | green << 8 | blue << 16 | ~0xffffff;
}

#endif
