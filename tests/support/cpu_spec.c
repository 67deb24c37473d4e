#include "cpu_spec.h"

#include <math.h>
#include <string.h>

/* A look-up in one image, and the sum that it adds to. */
typedef struct {
    const Texture *texture;
    Sampler sampler;
    int face;
    double s, t;
    double *sum;
} Lookup;

/* Table 3.19. Gives s and t on `face`, whether or not the direction points at it. */
static void face_project(int face, const double r[3], double st[2])
{
    const double sc[] = {-r[2], r[2], r[0], r[0], r[0], -r[0]};
    const double tc[] = {-r[1], -r[1], r[2], -r[2], -r[1], -r[1]};
    st[0] = (sc[face] / fabs(r[face / 2]) + 1) / 2;
    st[1] = (tc[face] / fabs(r[face / 2]) + 1) / 2;
}

static int face_of(const double r[3])
{
    int axis = fabs(r[0]) > fabs(r[1]) ? 0 : 1;
    axis = fabs(r[axis]) > fabs(r[2]) ? axis : 2;
    return 2 * axis + (r[axis] < 0);
}

static void stored_add(const Lookup *lookup, int face, int level, int i, int j, double weight)
{
    const uint8_t *row = image_row(&lookup->texture->images[face][level], j);
    for (int k = 0; k < 3; k++)
        lookup->sum[k] += weight * row[4 * i + k] / 255;
}

/* A texel just off its face is found by looking a little past the edge in its direction. */
static void cube_edge_add(const Lookup *lookup, int level, int i, int j, double weight)
{
    const int side = lookup->texture->images[0][level].width;
    const double limit = 1 + 1e-9;
    const double sc = fmax(-limit, fmin(limit, (2 * i + 1.0) / side - 1));
    const double tc = fmax(-limit, fmin(limit, (2 * j + 1.0) / side - 1));
    const double directions[CUBE_FACES][3] = {{1, -tc, -sc}, {-1, -tc, sc}, {sc, 1, tc},
                                              {sc, -1, -tc}, {sc, -tc, 1},  {-sc, -tc, -1}};
    const int face = face_of(directions[lookup->face]);
    double st[2];
    face_project(face, directions[lookup->face], st);
    stored_add(lookup, face, level, (int)(st[0] * side), (int)(st[1] * side), weight);
}

/* An integer coordinate after wrapping, or -1 for the border. */
static int index_wrap(int i, int size, Wrap wrap)
{
    const int period = (i % (2 * size) + 2 * size) % (2 * size);
    const int wrapped[] = {
        [WRAP_REPEAT] = period % size,
        [WRAP_MIRROR] = period < size ? period : 2 * size - 1 - period,
        [WRAP_CLAMP] = i < 0 ? 0 : size - 1,
        [WRAP_BORDER] = -1,
    };
    return i >= 0 && i < size ? i : wrapped[wrap];
}

static void texel_add(const Lookup *lookup, int level, int i, int j, double weight)
{
    const Image *image = &lookup->texture->images[0][level];
    const int x = index_wrap(i, image->width, lookup->sampler.wrap);
    const int y = index_wrap(j, image->height, lookup->sampler.wrap);
    if (lookup->texture->faces == CUBE_FACES && x != i && y != j) {
        cube_edge_add(lookup, level, x, y, weight / 3);
        cube_edge_add(lookup, level, i, y, weight / 3);
        cube_edge_add(lookup, level, x, j, weight / 3);
    } else if (lookup->texture->faces == CUBE_FACES) {
        cube_edge_add(lookup, level, i, j, weight);
    } else if (x < 0 || y < 0) {
        lookup->sum[0] += weight;
        lookup->sum[2] += weight;
    } else {
        stored_add(lookup, 0, level, x, y, weight);
    }
}

static void level_add(const Lookup *lookup, int level, double weight)
{
    const Image *image = &lookup->texture->images[0][level];
    const double u = lookup->s * image->width, v = lookup->t * image->height;
    if (lookup->sampler.filter % 2 == 0) {
        texel_add(lookup, level, (int)floor(u), (int)floor(v), weight);
        return;
    }
    const int i = (int)floor(u - 0.5), j = (int)floor(v - 0.5);
    const double alpha = u - 0.5 - i, beta = v - 0.5 - j;
    texel_add(lookup, level, i, j, weight * (1 - alpha) * (1 - beta));
    texel_add(lookup, level, i + 1, j, weight * alpha * (1 - beta));
    texel_add(lookup, level, i, j + 1, weight * (1 - alpha) * beta);
    texel_add(lookup, level, i + 1, j + 1, weight * alpha * beta);
}

static void levels_add(const Lookup *lookup, double lambda, double weight)
{
    const int last = lookup->texture->levels - 1;
    if (lookup->sampler.filter <= FILTER_LINEAR || lambda <= 0) {
        level_add(lookup, 0, weight);
    } else if (lambda >= last) {
        level_add(lookup, last, weight);
    } else if (lookup->sampler.filter <= FILTER_LINEAR_MIP_NEAREST) {
        level_add(lookup, (int)ceil(lambda + 0.5) - 1, weight);
    } else {
        level_add(lookup, (int)lambda, weight * (1 - fmod(lambda, 1)));
        level_add(lookup, (int)lambda + 1, weight * fmod(lambda, 1));
    }
}

void spec_flat(const Texture *texture, Sampler sampler, const SpecCoordinates *st, double color[3])
{
    const Image *image = &texture->images[0][0];
    const double px = hypot(st->dx[0] * image->width, st->dx[1] * image->height);
    const double py = hypot(st->dy[0] * image->width, st->dy[1] * image->height);
    const double *along = px > py ? st->dx : st->dy;

    /* EXT_texture_filter_anisotropic, which lets N be approximated. Here a step counts as a texel
     * at least, and a ratio within 0.01 of a whole number is not rounded up. */
    const int limit = sampler.filter == FILTER_TRILINEAR ? sampler.anisotropy : 1;
    const double n = fmin(fmax(ceil(fmax(px, py) / fmax(fmin(px, py), 1) - 0.01), 1), limit);

    memset(color, 0, 3 * sizeof *color);
    for (int i = 1; i <= n; i++) {
        const double offset = i / (n + 1) - 0.5;
        const Lookup lookup = {
            texture, sampler, 0, st->at[0] + offset * along[0], st->at[1] + offset * along[1],
            color};
        levels_add(&lookup, log2(fmax(px, py) / n) + sampler.lod_bias, 1 / n);
    }
}

/* How fast s and t change along `step`, by a small difference. */
static double face_speed(const double r[3], const double step[3])
{
    const double h = 1e-6, moved[] = {r[0] + h * step[0], r[1] + h * step[1], r[2] + h * step[2]};
    double from[2], to[2];
    face_project(face_of(r), r, from);
    face_project(face_of(r), moved, to);
    return hypot(to[0] - from[0], to[1] - from[1]) / h;
}

void spec_cube(const Texture *cube, Filter filter, double bias, const SpecCoordinates *r,
               const double first[3], double color[3])
{
    double st[2];
    face_project(face_of(r->at), r->at, st);
    const double speed = fmax(face_speed(first, r->dx), face_speed(first, r->dy));
    const Lookup lookup = {cube, {filter, WRAP_CLAMP, 1, 0}, face_of(r->at), st[0], st[1], color};
    memset(color, 0, 3 * sizeof *color);
    levels_add(&lookup, log2(speed * cube->images[0][0].width) + bias, 1);
}
