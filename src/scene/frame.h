/* One picture's worth of plain data: all that a renderer is ever told.
 *
 * Eye space is right-handed: x right, y up, looking down -z. Per fragment, at position p with the
 * interpolated basis t, b, n, each normalised:
 *
 *     N = normalize(mat3(t, b, n) * (2 * normal_map - 1)), negated on a back face
 *     L = normalize(light - p)
 *     R = reflect(normalize(p), N)
 *     lit = ambient + diffuse * max(N . L, 0)
 *     e = specular * environment(R) * gloss
 *     colour = base * lit + e, or another of the ways in Combine
 *
 * `base` is the part's colour map, times its tint, times the vertex colour. */
#ifndef EMBM_SCENE_FRAME_H
#define EMBM_SCENE_FRAME_H

#include "mesh/mesh.h"

typedef enum {
    TECHNIQUE_REFLECT,
    TECHNIQUE_PHONG, /* max(N . H, 0)^100 for environment(R); H = normalize(L - normalize(p)) */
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
    VIEW_LOD,        /* base, where the colour map has been replaced by one with coloured levels */
} View;

/* GL's minification filters. */
typedef enum {
    FILTER_NEAREST,
    FILTER_LINEAR,
    FILTER_NEAREST_MIP_NEAREST,
    FILTER_LINEAR_MIP_NEAREST,
    FILTER_NEAREST_MIP_LINEAR,
    FILTER_TRILINEAR,
} Filter;

/* Magnification has no mipmaps to choose from, so a filter's first word decides it. */
static inline Filter filter_magnifying(Filter filter)
{
    const bool linear = filter == FILTER_LINEAR || filter == FILTER_LINEAR_MIP_NEAREST ||
                        filter == FILTER_TRILINEAR;
    return linear ? FILTER_LINEAR : FILTER_NEAREST;
}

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

/* How the lit surface and the environment make one colour. */
typedef enum {
    COMBINE_ADD,          /* base * lit + e */
    COMBINE_BEFORE_LIGHT, /* (base + e) * lit */
    COMBINE_MODULATE,     /* base * lit * e */
    COMBINE_MODULATE2X,   /* 2 * base * lit * e */
} Combine;

/* Where a flat map's coordinates come from. Each is a (u, v) with v up. */
typedef enum {
    COORDS_SPHERE, /* 0.5 + R.xy / (2 |R + (0, 0, 1)|), as in GL's sphere map */
    COORDS_UV,
    COORDS_UV2,
    COORDS_SCREEN, /* the sample's place in the picture, from (0, 0) at the lower left to (1, 1) */
} Coords;

static inline bool coords_are_the_meshes(Coords coords)
{
    return coords == COORDS_UV || coords == COORDS_UV2;
}

/* Direct3D's form, in its texture space, where v runs down:
 *
 *     (du, dv) = (255 * map.rg - 128) / 127
 *     u' = u + M00 du + M10 dv,   v' = v + M01 du + M11 dv
 *     environment = picture(u', v') * clamp(map.b * scale + offset, 0, 1)
 *
 * (u, v) is where the stage STAGE_ENV2D puts the picture: see stage.h. */
typedef struct {
    const Texture *map, *picture;
    Coords coords;
    Wrap wrap;          /* of the picture */
    float matrix[4];    /* M00, M01, M10, M11 */
    float luminance[2]; /* scale and offset */
} Dudv;

/* cglm aligns a mat4s to 32 bytes in files compiled for AVX. All files must see the same Frame.
 * Do not initialise a FrameMatrix with a call: clang lets the call write there as if to a mat4s. */
typedef mat4s FrameMatrix __attribute__((aligned(16)));
_Static_assert(_Alignof(FrameMatrix) == 16, "a typedef can lower an alignment");

typedef struct {
    int width, height;
    FrameMatrix projection; /* GL's perspective; [2][0] and [2][1] carry the sample's jitter */
    FrameMatrix model_view; /* a rotation and a translation */
    vec3s light;            /* a point in eye space */
    Material material;
    Combine combine;
    Technique technique;
    View view;

    const Mesh *mesh;
    const Part *parts; /* mesh->part_count of them; each has a normal map, and base is 1 if it has
                          no colour map */
    bool cull;         /* skip back faces */

    const Texture *gloss; /* or NULL, which counts as white */

    /* Renderers do not read these four. They ask frame_stage() in stage.h where each map lies. */
    vec2s tiles;                 /* of the colour and gloss maps */
    vec2s bump_tiles, env_tiles; /* of the bump map, and of dudv.picture */
    vec2s scroll;                /* added to the bump map's tiled (u, v) */

    bool affine; /* uv is interpolated without perspective correction */
    Sampler sampler;

    const Texture *environment;
    mat3s reflection_to_cube; /* from eye space to the cube map's left-handed space */
    mat3s background_to_cube; /* equal to that, except in a picture of a porting mistake */
    bool plain_background;
    vec3s background_color;

    Dudv dudv;
} Frame;

#endif
