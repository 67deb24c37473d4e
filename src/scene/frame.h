/* One picture's worth of plain data: all that a renderer is ever told.
 *
 * Eye space is right-handed: x right, y up, looking down -z. Per fragment, at position p with the
 * interpolated basis t, b, n, each normalised:
 *
 *     N = normalize(mat3(t, b, n) * (2 * normal_map - 1)), negated on a back face
 *     L = normalize(light - p)
 *     R = reflect(normalize(p), N)
 *     colour = base * (ambient + diffuse * max(N . L, 0)) + specular * environment(R)
 */
#ifndef EMBM_SCENE_FRAME_H
#define EMBM_SCENE_FRAME_H

#include "scene/mesh.h"

typedef enum {
    TECHNIQUE_REFLECT,
    TECHNIQUE_PHONG, /* max(N . H, 0)^100 for environment(R), with H = normalize(L - normalize(p))
                      */
    TECHNIQUE_DUDV,  /* N = n, and a flat picture for environment(R): see Dudv */
} Technique;

#define PHONG_EXPONENT 100.0f

typedef enum {
    VIEW_SHADED,
    VIEW_COLOR,      /* base */
    VIEW_NORMAL,     /* (N + 1) / 2 */
    VIEW_REFLECTION, /* (R + 1) / 2 */
    VIEW_TANGENT,    /* (t + 1) / 2 */
    VIEW_UV,         /* (fract(u), fract(v), 0) of the tiled uv, with v up */
    VIEW_LOD,        /* base again: the scene has put a map with coloured levels in its place */
} View;

/* GL's minification filters in GL's order. Magnification is linear where the index is odd. */
typedef enum {
    FILTER_NEAREST,
    FILTER_LINEAR,
    FILTER_NEAREST_MIP_NEAREST,
    FILTER_LINEAR_MIP_NEAREST,
    FILTER_NEAREST_MIP_LINEAR,
    FILTER_TRILINEAR,
} Filter;

typedef enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_CLAMP, WRAP_BORDER /* magenta */ } Wrap;

/* The filter and the bias apply to every texture, wrap and anisotropy to the flat ones. */
typedef struct {
    Filter filter;
    Wrap wrap;
    int anisotropy; /* 1 to 16; it acts only with the trilinear filter */
    float lod_bias; /* added to the level of detail of every look-up */
} Sampler;

typedef struct {
    vec3s ambient, diffuse, specular;
} Material;

typedef enum { ENV_COORDS_SPHERE, ENV_COORDS_UV } EnvCoords;

/* Direct3D's form, in its texture space, where v runs down:
 *
 *     (du, dv) = (255 * map.rg - 128) / 127
 *     u' = u + M00 du + M10 dv,   v' = v + M01 du + M11 dv
 *     environment = picture(u', v') * clamp(map.b * scale + offset, 0, 1)
 *
 * (u, v) is the surface's (s, t), or (0.5 + R.x / m, 0.5 - R.y / m) with m = 2 |R + (0, 0, 1)|.
 * The picture follows the sampler's wrap mode in the first case, and is clamped in the second. */
typedef struct {
    const Texture *map, *picture;
    EnvCoords coords;
    float matrix[4];    /* M00, M01, M10, M11 */
    float luminance[2]; /* scale and offset; 0 and 1 for a map without luminance */
} Dudv;

/* Porting mistakes that no change of data can express. Only the CPU renderer makes them. */
typedef struct {
    bool reflect_swapped;  /* R = reflect(N, -normalize(p)) */
    bool basis_transposed; /* N = normalize(transpose(mat3(t, b, n)) * m) */
    bool sphere_turned;    /* the sphere map is looked up along sphere_turn * R */
    mat3s sphere_turn;
} Quirks;

/* cglm aligns a mat4s to 32 bytes in files compiled for AVX. All files must see the same Frame. */
typedef mat4s FrameMatrix __attribute__((aligned(16)));

typedef struct {
    int width, height;
    FrameMatrix projection; /* GL's perspective; [2][0] and [2][1] carry the sample's jitter */
    FrameMatrix model_view; /* a rotation and a translation */
    vec3s light;            /* a point in eye space */
    Material material;
    Technique technique;
    View view;

    const Mesh *mesh;
    const Part *parts; /* mesh->part_count of them; each has a normal map, and base is 1 if it has
                          no colour map */
    bool cull;         /* skip back faces */

    /* Maps are stored top row first, so they are read at (s, t) = (u * tiles.x, 1 - v * tiles.y) */
    vec2s tiles;
    bool affine; /* uv is interpolated without perspective correction */
    Sampler sampler;

    const Texture *environment;
    mat3s reflection_to_cube; /* from eye space to the cube map's left-handed space */
    mat3s background_to_cube; /* the same, unless a porting mistake changed one of them */
    bool plain_background;
    vec3s background_color;

    Dudv dudv;
    Quirks quirks;
} Frame;

#endif
