#include "oracle.h"

#include <math.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

typedef struct {
    double x, y, z;
} V;

static V mix(V a, double wa, V b, double wb)
{
    return (V){a.x * wa + b.x * wb, a.y * wa + b.y * wb, a.z * wa + b.z * wb};
}

static double dot(V a, V b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static V unit(V a)
{
    return mix(a, 1 / sqrt(dot(a, a)), a, 0);
}

static V cross(V a, V b)
{
    return (V){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static V turn(V v, int axis, double degrees)
{
    const double c = cos(degrees * pi / 180), s = sin(degrees * pi / 180);
    return axis == 0   ? (V){v.x, c * v.y - s * v.z, s * v.y + c * v.z}
           : axis == 1 ? (V){c * v.x + s * v.z, v.y, c * v.z - s * v.x}
                       : (V){c * v.x - s * v.y, s * v.x + c * v.y, v.z};
}

static V to_eye(const OracleScene *scene, V v)
{
    return turn(turn(turn(v, 0, scene->rotate[0]), 1, scene->rotate[1]), 2, scene->rotate[2]);
}

static V to_object(const OracleScene *scene, V v)
{
    return turn(turn(turn(v, 2, -scene->rotate[2]), 1, -scene->rotate[1]), 0, -scene->rotate[0]);
}

static bool named(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

/* -1 for the border. */
static int wrapped(int i, int size, const char *wrap)
{
    if (named(wrap, "clamp"))
        return i < 0 ? 0 : i >= size ? size - 1 : i;
    if (named(wrap, "border"))
        return i < 0 || i >= size ? -1 : i;
    const int period = named(wrap, "mirror") ? 2 * size : size, at = (i % period + period) % period;
    return at < size ? at : period - 1 - at;
}

static V texel(const Grid2d *grid, int x, int y, const char *const wraps[2])
{
    x = wrapped(x, grid->width, wraps[0]);
    y = wrapped(y, grid->height, wraps[1]);
    if (x < 0 || y < 0)
        return (V){1, 0, 1};
    const double *t = grid->texels[y * grid->width + x];
    return (V){t[0], t[1], t[2]};
}

#define BOTH(wrap) ((const char *const[]){wrap, wrap})

/* `down` runs from the top row to the bottom one. A map without texels is white. */
static V sample(const Grid2d *grid, double across, double down, const char *filter,
                const char *const wraps[2])
{
    if (!grid->texels)
        return (V){1, 1, 1};
    const double u = across * grid->width, v = down * grid->height;
    if (named(filter, "nearest"))
        return texel(grid, (int)floor(u), (int)floor(v), wraps);
    const int x = (int)floor(u - 0.5), y = (int)floor(v - 0.5);
    const double a = u - 0.5 - x, b = v - 0.5 - y;
    return mix(mix(texel(grid, x, y, wraps), 1 - a, texel(grid, x + 1, y, wraps), a), 1 - b,
               mix(texel(grid, x, y + 1, wraps), 1 - a, texel(grid, x + 1, y + 1, wraps), a), b);
}

/* Each face's outward axis, and the directions of its s and t. */
static const V face_axes[6][3] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static void store(V v, double out[3])
{
    out[0] = v.x, out[1] = v.y, out[2] = v.z;
}

void oracle_face_direction(int face, double s, double t, double direction[3])
{
    const V *axes = face_axes[face];
    store(unit(mix(axes[0], 1, mix(axes[1], 2 * s - 1, axes[2], 2 * t - 1), 1)), direction);
}

static V room(const OracleScene *scene, V eye_direction)
{
    V d = turn(eye_direction, 1, -scene->env_yaw);
    d.z = -d.z;
    int face = 0;
    for (int i = 1; i < 6; i++)
        if (dot(d, face_axes[i][0]) > dot(d, face_axes[face][0]))
            face = i;
    const V *axes = face_axes[face];
    const double major = dot(d, axes[0]);
    return sample(&scene->faces[face], (dot(d, axes[1]) / major + 1) / 2,
                  (dot(d, axes[2]) / major + 1) / 2, scene->filter, BOTH("clamp"));
}

static V ray(const OracleScene *scene, int x, int y)
{
    const double pixel = 2 * tan(scene->fov * pi / 360) / scene->height;
    return unit(
        (V){(x + 0.5 - scene->width / 2.0) * pixel, (scene->height / 2.0 - y - 0.5) * pixel, -1});
}

void oracle_background(const OracleScene *scene, int x, int y, double color[3])
{
    store(room(scene, ray(scene, x, y)), color);
}

typedef struct {
    V p, t, n;
    double u, v;
} Hit;

static bool sphere_hit(const OracleScene *scene, V d, Hit *hit)
{
    const V centre = {0, 0, -scene->distance};
    const double along = dot(d, centre), miss = dot(centre, centre) - along * along;
    if (miss > 0.8)
        return false;
    hit->p = mix(d, along - sqrt(1 - miss), d, 0);
    hit->n = mix(hit->p, 1, centre, -1);
    const V point = to_object(scene, hit->n);
    hit->u = fmod(atan2(-point.z, point.x) / (2 * pi) + 1, 1);
    hit->v = acos(-point.y) / pi;
    hit->t = to_eye(scene, (V){-sin(2 * pi * hit->u), 0, -cos(2 * pi * hit->u)});
    return fabs(point.y) < 0.95;
}

/* Affine weights are the screen's: a corner's true weight times its depth, scaled to add up to 1.
 * The plane is cut from its lower left corner to its upper right one. */
static void plane_make_affine(const OracleScene *scene, Hit *hit)
{
    const bool lower = hit->u > hit->v;
    const double corners[3][2] = {{0, 0}, {lower, !lower}, {1, 1}};
    const double weights[3] = {1 - fmax(hit->u, hit->v), fabs(hit->u - hit->v),
                               fmin(hit->u, hit->v)};
    hit->u = hit->v = 0;
    for (int i = 0; i < 3; i++) {
        const V corner = to_eye(scene, (V){2 * corners[i][0] - 1, 2 * corners[i][1] - 1, 0});
        const double weight = weights[i] * (scene->distance - corner.z) / -hit->p.z;
        hit->u += weight * corners[i][0];
        hit->v += weight * corners[i][1];
    }
}

static bool plane_hit(const OracleScene *scene, V d, Hit *hit)
{
    const V centre = {0, 0, -scene->distance};
    hit->n = to_eye(scene, (V){0, 0, 1});
    hit->t = to_eye(scene, (V){1, 0, 0});
    hit->p = mix(d, dot(centre, hit->n) / dot(d, hit->n), d, 0);
    const double scale = scene->square ? sqrt(2) : 1;
    const V point = to_object(scene, mix(hit->p, scale, centre, -scale));
    hit->u = (point.x + 1) / 2;
    hit->v = (point.y + 1) / 2;
    if (scene->affine)
        plane_make_affine(scene, hit);
    return hit->p.z < 0 && fabs(point.x) < 0.98 && fabs(point.y) < 0.98;
}

/* Texture coordinates, with v up. */
typedef struct {
    double u, v;
} Uv;

static double linear_in(const double factors[3], const Hit *hit)
{
    return factors[0] * hit->u + factors[1] * hit->v + factors[2];
}

static Uv uv_of(const OracleScene *scene, const Hit *hit, bool second)
{
    const OracleSquare *square = scene->square;
    return second && square
               ? (Uv){linear_in(square->to_uv2[0], hit), linear_in(square->to_uv2[1], hit)}
               : (Uv){hit->u, hit->v};
}

static Uv tiled(Uv uv, const double own[2], const double otherwise[2])
{
    const double *tiles = own[0] != 0 ? own : otherwise;
    return (Uv){uv.u * tiles[0], uv.v * tiles[1]};
}

static V bump_texel(const OracleScene *scene, const Grid2d *map, const Hit *hit)
{
    const Uv uv = tiled(uv_of(scene, hit, false), scene->bump_tiles, scene->tiles);
    return sample(map, uv.u + scene->time * scene->scroll[0],
                  1 - (uv.v + scene->time * scene->scroll[1]), scene->filter,
                  scene->square ? scene->square->bump_wraps : BOTH(scene->wrap));
}

/* glTF's v runs down, and its transform scales, then turns, then moves. */
static Uv color_uv(const OracleScene *scene, const Hit *hit)
{
    const OracleSquare *square = scene->square;
    Uv uv = uv_of(scene, hit, square && square->color_on_uv2);
    if (square) {
        const double x = uv.u * square->scale[0], y = (1 - uv.v) * square->scale[1];
        const double c = cos(square->rotation), s = sin(square->rotation);
        uv = (Uv){c * x + s * y + square->offset[0], 1 - (c * y - s * x + square->offset[1])};
    }
    return tiled(uv, scene->tiles, scene->tiles);
}

static V color_texel(const OracleScene *scene, const Grid2d *map, Uv uv)
{
    return sample(map, uv.u, 1 - uv.v, scene->filter,
                  scene->square ? scene->square->color_wraps : BOTH(scene->wrap));
}

static Uv picture_uv(const OracleScene *scene, const Hit *hit, Uv screen, V r)
{
    const double m = 2 * sqrt(r.x * r.x + r.y * r.y + (r.z + 1) * (r.z + 1));
    if (named(scene->env_coords, "screen"))
        return tiled(screen, scene->env_tiles, (double[]){1, 1});
    if (named(scene->env_coords, "uv") || named(scene->env_coords, "uv2"))
        return tiled(uv_of(scene, hit, named(scene->env_coords, "uv2")), scene->env_tiles,
                     scene->tiles);
    return (Uv){0.5 + r.x / m, 0.5 + r.y / m};
}

static V dudv_room(const OracleScene *scene, const Hit *hit, Uv screen, V r)
{
    const V bump = turn(bump_texel(scene, &scene->dudv, hit), 2, scene->bump_spin * scene->time);
    const Uv uv = picture_uv(scene, hit, screen, r);
    const bool sphere = !scene->env_coords || named(scene->env_coords, "sphere");
    const char *wrap = scene->env_wrap ? scene->env_wrap : sphere ? "clamp" : scene->wrap;
    const double *m = scene->matrix;
    const V seen = sample(&scene->env2d, uv.u + m[0] * bump.x + m[2] * bump.y,
                          1 - uv.v + m[1] * bump.x + m[3] * bump.y, scene->filter, BOTH(wrap));
    return mix(seen, fmin(fmax(bump.z * scene->luminance[0] + scene->luminance[1], 0), 1), seen, 0);
}

static double combined(const char *way, double base, double lit, double e)
{
    return named(way, "before-light") ? (base + e) * lit
           : named(way, "modulate")   ? base * lit * e
           : named(way, "modulate2x") ? 2 * base * lit * e
                                      : base * lit + e;
}

static bool near_whole(double value, double margin)
{
    return fabs(value - round(value)) < margin;
}

bool oracle_pixel(const OracleScene *scene, int x, int y, double color[3])
{
    const V d = ray(scene, x, y), ones = {1, 1, 1};
    Hit hit;
    if (!(scene->plane ? plane_hit(scene, d, &hit) : sphere_hit(scene, d, &hit)))
        return false;
    const Uv uv = color_uv(scene, &hit);
    const Uv screen = {(x + 0.5) / scene->width, 1 - (y + 0.5) / scene->height};
    const double u = uv.u, v = uv.v,
                 *light = scene->light[2] != 0 ? scene->light : (double[]){4, 5, 6};
    const bool dudv = named(scene->technique, "dudv");

    V m = {0, 0, 1};
    if (scene->normals.texels && !dudv)
        m = mix(bump_texel(scene, &scene->normals, &hit), 2, ones, -1);
    V n = unit(mix(mix(hit.t, m.x, cross(hit.n, hit.t), m.y), 1, hit.n, m.z));
    n = mix(n, dot(hit.n, d) < 0 ? 1 : -1, n, 0);
    const V l = unit(mix((V){light[0], light[1], light[2]}, 1, hit.p, -1)),
            r = mix(d, 1, n, -2 * dot(n, d));
    const double highlight = pow(fmax(dot(n, unit(mix(l, 1, d, -1))), 0), 100);

    double seen[3], gloss[3];
    store(dudv                               ? dudv_room(scene, &hit, screen, r)
          : named(scene->technique, "phong") ? mix(ones, highlight, ones, 0)
                                             : room(scene, r),
          seen);
    store(color_texel(scene, &scene->gloss, uv), gloss);
    store(color_texel(scene, &scene->color, uv), color);
    for (int c = 0; c < 3 && scene->square; c++)
        color[c] *= scene->square->tint[c] * linear_in(scene->square->paint[c], &hit);
    for (int c = 0; c < 3 && !scene->view; c++)
        color[c] = fmin(1, combined(scene->combine, color[c],
                                    scene->ambient[c] + scene->diffuse[c] * fmax(dot(n, l), 0),
                                    scene->specular[c] * seen[c] * gloss[c]));

    if (named(scene->view, "normal") || named(scene->view, "reflection") ||
        named(scene->view, "tangent"))
        store(mix(*scene->view == 'n'   ? n
                  : *scene->view == 'r' ? r
                                        : hit.t,
                  0.5, ones, 0.5),
              color);
    if (named(scene->view, "uv")) {
        store((V){u - floor(u), v - floor(v), 0}, color);
        return !near_whole(u, 0.02) && !near_whole(v, 0.02);
    }
    return !named(scene->filter, "nearest") ||
           !(near_whole(u * scene->color.width, 0.01) || near_whole(v * scene->color.height, 0.01));
}

void oracle_normals(const Grid2d *heights, double depth, Grid2d *normals)
{
    const double scale = depth * heights->width / 2;
    for (int y = 0; y < heights->height; y++) {
        for (int x = 0; x < heights->width; x++) {
            const double along_u = texel(heights, x + 1, y, BOTH("repeat")).x -
                                   texel(heights, x - 1, y, BOTH("repeat")).x;
            const double along_v = texel(heights, x, y - 1, BOTH("repeat")).x -
                                   texel(heights, x, y + 1, BOTH("repeat")).x;
            double *out = normals->texels[y * heights->width + x];
            store(unit((V){-scale * along_u, -scale * along_v, 1}), out);
            for (int c = 0; c < 3; c++)
                out[c] = (out[c] + 1) / 2;
        }
    }
}
