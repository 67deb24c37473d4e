/* GLSL's vec3 and the functions on it, with one vector in each lane. */
#ifndef EMBM_BASE_LANES_VEC3_H
#define EMBM_BASE_LANES_VEC3_H

#include <cglm/types-struct.h>

#include "base/lanes.h"

typedef struct {
    Floats x, y, z;
} Vec3;

LANES_INLINE Vec3 vec3_all(vec3s v)
{
    return (Vec3){floats_all(v.x), floats_all(v.y), floats_all(v.z)};
}

LANES_INLINE Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANES_INLINE Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANES_INLINE Vec3 vec3_mul(Vec3 a, Vec3 b)
{
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANES_INLINE Vec3 vec3_scale(Vec3 v, Floats factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* v * factor + offset, in each component. */
LANES_INLINE Vec3 vec3_remap(Vec3 v, float factor, float offset)
{
    return (Vec3){v.x * factor + offset, v.y * factor + offset, v.z * factor + offset};
}

/* GLSL's mix(). Where a and b are equal, the result is exactly that value. */
LANES_INLINE Vec3 vec3_mix(Vec3 a, Vec3 b, Floats share_of_b)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), share_of_b));
}

LANES_INLINE Floats vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Never 0, so that normalising a zero vector gives zero and not NaN. */
LANES_INLINE Floats vec3_length_squared(Vec3 v)
{
    return 1e-30f + v.x * v.x + v.y * v.y + v.z * v.z;
}

LANES_INLINE Vec3 vec3_normalize(Vec3 v)
{
    return vec3_scale(v, floats_rsqrt(vec3_length_squared(v)));
}

/* The length comes within 0.0004 of 1. That is enough for lighting, but a mirror would show it. */
LANES_INLINE Vec3 vec3_normalize_roughly(Vec3 v)
{
    return vec3_scale(v, floats_rough_rsqrt(vec3_length_squared(v)));
}

LANES_INLINE Vec3 vec3_reflect(Vec3 incident, Vec3 normal)
{
    return vec3_sub(incident, vec3_scale(normal, 2 * vec3_dot(normal, incident)));
}

/* mat3(a, b, c) * v */
LANES_INLINE Vec3 vec3_combine(Vec3 a, Vec3 b, Vec3 c, Vec3 v)
{
    return vec3_add(vec3_add(vec3_scale(a, v.x), vec3_scale(b, v.y)), vec3_scale(c, v.z));
}

LANES_INLINE Vec3 vec3_transform(const mat3s *m, Vec3 v)
{
    return vec3_combine(vec3_all(m->col[0]), vec3_all(m->col[1]), vec3_all(m->col[2]), v);
}

#endif
