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
typedef struct Varyings {
    Varying3 position, tangent, bitangent, normal;
    Varying uv[2], uv2[2];
    Varying3 color;
} Varyings;

/* What GL calls the uniforms and the bound textures. */
typedef struct Shader {
    const Frame *frame;
    const Cube *environment;
    Sampler sampler;
    const Part *part;
    Stage stages[STAGE_COUNT];
    bool reads_tangents, reads_uv2; /* varyings that are not read need not be interpolated */
} Shader;

/* Sets `part` and the members after it. */
void shader_bind(Shader *shader, const Part *part);

/* Shades `count` vectors, a whole number of groups, into RGBA bytes. */
void shade_surface(const Shader *shader, const Varyings *in, int count, Ints *pixels);

LANES_INLINE Vec3 varying_at(const Varying3 *varying, int i)
{
    return (Vec3){varying->x[i], varying->y[i], varying->z[i]};
}

/* cosine^PHONG_EXPONENT, by repeated squaring. Below a cosine of 0.75 the power is far too small to
 * show, and would pass through denormal numbers, which are slow. */
LANES_INLINE Floats phong_power(Floats cosine)
{
    Floats power = floats_all(1), square = floats_max(cosine, floats_all(0.75f));
#pragma GCC unroll 8
    for (int exponent = (int)PHONG_EXPONENT; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            power *= square;
        square *= square;
    }
    return power;
}

LANES_INLINE Vec3 color_combine(Combine combine, Vec3 base, Vec3 lit, Vec3 e)
{
    if (combine == COMBINE_ADD)
        return vec3_add(vec3_mul(base, lit), e);
    if (combine == COMBINE_BEFORE_LIGHT)
        return vec3_mul(vec3_add(base, e), lit);
    return vec3_mul(vec3_mul(base, lit), combine == COMBINE_MODULATE2X ? vec3_add(e, e) : e);
}

/* Turns a colour from 0 to 1 into the bytes of an opaque pixel. */
LANES_INLINE Ints pixel_of(Vec3 color)
{
    const Ints red = ints_of(floats_clamp(color.x, 0, 1) * 255 + 0.5f);
    const Ints green = ints_of(floats_clamp(color.y, 0, 1) * 255 + 0.5f);
    const Ints blue = ints_of(floats_clamp(color.z, 0, 1) * 255 + 0.5f);
    return red | green << 8 | blue << 16 | ~0xffffff;
}

#endif
