#include "texture/cube.h"

#include <math.h>
#include <string.h>

#include "texture/bilinear.h"
#include "texture/mipmaps.h"
#include "texture/regions.h"

/* Each face's matrix for cube_view(): the directions to its right, to its top and to its centre. */
static const float face_matrices[CUBE_FACES][9] = {
    [FACE_PX] = {0, 0, -1, 0, 1, 0, 1, 0, 0}, [FACE_NX] = {0, 0, 1, 0, 1, 0, -1, 0, 0},
    [FACE_PY] = {1, 0, 0, 0, 0, -1, 0, 1, 0}, [FACE_NY] = {1, 0, 0, 0, 0, 1, 0, -1, 0},
    [FACE_PZ] = {1, 0, 0, 0, 1, 0, 0, 0, 1},  [FACE_NZ] = {-1, 0, 0, 0, 1, 0, 0, 0, -1},
};

/* One component of m (x, y, z). */
static ALWAYS_INLINE float product(const float m[9], float x, float y, float z, int axis)
{
    return m[axis] * x + m[3 + axis] * y + m[6 + axis] * z;
}

/* The face that a direction meets, and where, in texels. */
static ALWAYS_INLINE int face_place(float x, float y, float z, float side, float *column,
                                    float *row)
{
    float wall = fabsf(x) > fabsf(z) ? x : z;
    float major = fabsf(y) > fabsf(wall) ? y : wall, sign = copysignf(1, major);
    float s = sign * (fabsf(x) > fabsf(z) ? -z : x), t = sign * z;
    int face = fabsf(x) > fabsf(z) ? FACE_PX : FACE_PZ;
    face = fabsf(y) > fabsf(wall) ? FACE_PY : face;
    s = fabsf(y) > fabsf(wall) ? x : s;
    t = fabsf(y) > fabsf(wall) ? t : -y;
    float scale = side / 2 / fabsf(major);
    *column = side / 2 + s * scale;
    *row = side / 2 + t * scale;
    return face + (major < 0);
}

typedef struct {
    int face[SPAN_TEXELS];
    float x[SPAN_TEXELS], y[SPAN_TEXELS];
    int at_edge[SPAN_TEXELS]; /* the look-up reaches into another face */
} Hits;

static void hits_find(const Directions *directions, int count, float side, Hits *hits)
{
    float inner = side / 2 - 0.5f;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        hits->face[i] = face_place(directions->x[i], directions->y[i], directions->z[i], side,
                                   &hits->x[i], &hits->y[i]);
        hits->at_edge[i] =
            (fabsf(hits->x[i] - side / 2) > inner) | (fabsf(hits->y[i] - side / 2) > inner);
    }
}

static int clamp_texel(float place, int side)
{
    return place < 0 ? 0 : place < (float)side ? (int)place : side - 1;
}

/* Texel (x, y) of a face. One step past the face's edge, it is a texel of the neighbouring face. */
static const void *texel_around_edges(const Texture *cube, int level, int face, int x, int y)
{
    int side = cube->images[0][level].width;
    const float *m = face_matrices[face];
    float s = cube_coordinate(x, side), t = -cube_coordinate(y, side), column, row;
    face = face_place(product(m, s, t, 1, 0), product(m, s, t, 1, 1), product(m, s, t, 1, 2),
                      (float)side, &column, &row);
    return image_texel(&cube->images[face][level], clamp_texel(column, side),
                       clamp_texel(row, side));
}

static void read_at_edge(const Texture *cube, int level, int face, float x, float y, void *texel)
{
    const Image *image = &cube->images[face][level];
    float storage[5][4] = {{0}}; /* four texels, and the room that a vector load needs */
    Image square = {2, 2, image->channels, image->type, storage};
    int left = (int)(x + 0.5f) - 1, top = (int)(y + 0.5f) - 1;
    for (int down = 0; down < 2; down++)
        for (int across = 0; across < 2; across++)
            memcpy(image_texel(&square, across, down),
                   texel_around_edges(cube, level, face, left + across, top + down),
                   image_texel_size(image));
    x -= (float)left;
    y -= (float)top;
    bilinear_sample(&square, false, &x, &y, 1, texel);
}

void cube_sample(const Texture *cube, int level, const Directions *directions, int count,
                 void *texels)
{
    size_t texel_size = image_texel_size(&cube->images[0][level]);
    Hits hits;
    hits_find(directions, count, (float)cube->images[0][level].width, &hits);
    for (int first = 0, end; first < count; first = end) {
        void *out = (uint8_t *)texels + (size_t)first * texel_size;
        int face = hits.face[first];
        end = first + 1;
        if (hits.at_edge[first]) {
            read_at_edge(cube, level, face, hits.x[first], hits.y[first], out);
            continue;
        }
        while (end < count && hits.face[end] == face && !hits.at_edge[end])
            end++;
        bilinear_sample(&cube->images[face][level], false, &hits.x[first], &hits.y[first],
                        end - first, out);
    }
}

/* A flat picture of a cube: a view, or a sphere map. */
typedef struct {
    const Texture *cube;
    int level;
    const float *to_cube;
    Image *image;
} Projection;

static void view_of_region(const void *context, Region region)
{
    const Projection *job = context;
    const int width = job->image->width;
    float m[9];
    memcpy(m, job->to_cube, sizeof m);
    for (int y = region.top; y < region.bottom; y++) {
        const float t = -cube_coordinate(y, job->image->height);
        Directions directions;
#pragma omp simd
        for (int i = 0; i < region.width; i++) {
            const float s = cube_coordinate(region.x + i, width);
            directions.x[i] = product(m, s, t, 1, 0);
            directions.y[i] = product(m, s, t, 1, 1);
            directions.z[i] = product(m, s, t, 1, 2);
        }
        cube_sample(job->cube, job->level, &directions, region.width,
                    image_texel(job->image, region.x, y));
    }
}

void cube_view(const Texture *cube, int level, const float screen_to_cube[9], Image *view)
{
    regions_run(view, "resampling the cube", view_of_region,
                &(Projection){cube, level, screen_to_cube, view});
}

static bool cube_enlarge(Texture *cube, int side, Error *error)
{
    const Image *first = &cube->images[0][0];
    Texture larger;
    if (!texture_alloc_cube(&larger, side, first->channels, first->type, error))
        return false;
    for (int face = 0; face < CUBE_FACES; face++)
        cube_view(cube, 0, face_matrices[face], &larger.images[face][0]);
    texture_free(cube);
    *cube = larger;
    return true;
}

bool cube_resize(Texture *cube, int side, Error *error)
{
    if (side == cube->images[0][0].width)
        return true;
    if (side > cube->images[0][0].width)
        return cube_enlarge(cube, side, error);
    texture_drop_mipmaps(cube);
    texture_drop_blocks(cube);
    for (int face = 0; face < CUBE_FACES; face++) {
        Image smaller;
        if (!image_shrink(&cube->images[face][0], side, side, MEAN_OF_VALUES, &smaller, error))
            return false;
        image_free(&cube->images[face][0]);
        cube->images[face][0] = smaller;
    }
    return true;
}

/* A sphere map is a mirror ball seen from afar along -z. Where its normal is n = (a, b, c), it
 * shows R = 2 c n - (0, 0, 1): the inverse of GL_SPHERE_MAP in section 2.11.4. The look-ups are
 * moved from the texels' centres by `shift`, in texels. */
static void sphere_directions(const Projection *job, Region region, int y, const float shift[2],
                              Directions *directions)
{
    int side = job->image->width;
    float a_shift = 2 * shift[0] / (float)side, m[9];
    float b = 2 * shift[1] / (float)side - cube_coordinate(y, side);
    memcpy(m, job->to_cube, sizeof m);
#pragma omp simd
    for (int i = 0; i < region.width; i++) {
        float a = cube_coordinate(region.x + i, side) + a_shift, depth = 1 - a * a - b * b;
        float cc = (depth + fabsf(depth)) / 2, c = sqrtf(cc);
        float rx = 2 * c * a, ry = 2 * c * b, rz = 2 * cc - 1;
        directions->x[i] = product(m, rx, ry, rz, 0);
        directions->y[i] = product(m, rx, ry, rz, 1);
        directions->z[i] = product(m, rx, ry, rz, 2);
    }
}

/* The ball squeezes the room, so each texel is the mean of four look-ups. */
static void sphere_of_region(const void *context, Region region)
{
    static const float shifts[4][2] = {
        {-0.25f, -0.25f}, {0.25f, -0.25f}, {-0.25f, 0.25f}, {0.25f, 0.25f}};
    const Projection *job = context;
    int channels = job->image->channels;
    for (int y = region.top; y < region.bottom; y++) {
        float stored[4 * SPAN_TEXELS], values[4 * SPAN_TEXELS], means[4 * SPAN_TEXELS] = {0};
        Image span = {region.width, 1, channels, job->image->type, stored};
        for (int sample = 0; sample < 4; sample++) {
            Directions directions;
            sphere_directions(job, region, y, shifts[sample], &directions);
            cube_sample(job->cube, job->level, &directions, region.width, span.data);
            image_get_span(&span, 0, 0, region.width, channels, values);
#pragma omp simd
            for (int i = 0; i < region.width * channels; i++)
                means[i] += values[i] / 4;
        }
        image_put_span(job->image, region.x, y, region.width, means);
    }
}

bool cube_sphere_map(const Texture *cube, int level, const float eye_to_cube[9], int side,
                     Image *map, Error *error)
{
    const Image *face = &cube->images[0][level];
    if (!image_alloc(map, side, side, face->channels, face->type, error))
        return false;
    regions_run(map, "making the sphere map", sphere_of_region,
                &(Projection){cube, level, eye_to_cube, map});
    return true;
}
