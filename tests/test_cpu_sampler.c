/* The CPU renderer's sampler and shaders, against the formulas in double precision. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/cpu_frame.h"
#include "support/cpu_spec.h"

enum { WIDTH = 70, HEIGHT = 37, ALL_LEVELS = TEXTURE_LEVEL_LIMIT };

/* A slope that fills the picture: the plane z = -2 - 0.75 y, on which w grows sevenfold from the
 * bottom to the top. Its corners lie on pixel corners, so snapping does not move them. */
#define SLOPE 0.75

typedef struct {
    Vertex vertices[4];
    Mesh mesh;
    Part part;
    Frame frame;
    double uv[2][3]; /* u and v, each as a x + b y + c */
} Slope;

static void slope_point(const Slope *slope, double x, double y, double p[3])
{
    frame_ray(&slope->frame, x, y, p);
    const double w = 2 / (1 - SLOPE * p[1]);
    for (int i = 0; i < 3; i++)
        p[i] *= w;
}

static double slope_uv(const Slope *slope, int which, const double p[3])
{
    return dot3(slope->uv[which], (double[]){p[0], p[1], 1});
}

/* The uvs are random, and reach about `span` either side of the texture's middle. */
static void slope_make(Slope *slope, uint64_t *seed, double span, const Texture *map)
{
    static uint32_t indices[] = {0, 1, 3, 0, 3, 2};
    *slope = (Slope){.part = part_with_maps(0, 6, map, map), .frame = frame_plain(WIDTH, HEIGHT)};
    for (int i = 0; i < 2; i++) {
        slope->uv[i][0] = random_between(seed, -span, span) / 8;
        slope->uv[i][1] = random_between(seed, -span, span) / 8;
        slope->uv[i][2] = random_between(seed, 0, 1);
    }
    for (int i = 0; i < 4; i++) {
        double p[3];
        slope_point(slope, i % 2 ? WIDTH : 0, i / 2 ? 0 : HEIGHT, p);
        slope->vertices[i] = vertex_at(p[0], p[1], p[2]);
        slope->vertices[i].uv =
            (vec2s){{(float)slope_uv(slope, 0, p), (float)slope_uv(slope, 1, p)}};
    }
    slope->mesh = (Mesh){.vertices = slope->vertices,
                         .vertex_count = 4,
                         .indices = indices,
                         .index_count = 6,
                         .part_count = 1};
    slope->frame.mesh = &slope->mesh;
    slope->frame.parts = &slope->part;
}

/* Three numbers for pixel (x, y): coordinates, or a colour. */
typedef void Formula(const Slope *slope, int x, int y, double value[3]);

/* The differences are taken from the upper left pixel of the quad, whose value is `first`. */
static SpecCoordinates coordinates_of(Formula *formula, const Slope *slope, int x, int y,
                                      double first[3])
{
    SpecCoordinates result;
    formula(slope, x, y, result.at);
    formula(slope, x & ~1, y & ~1, first);
    formula(slope, x | 1, y & ~1, result.dx);
    formula(slope, x & ~1, y | 1, result.dy);
    for (int i = 0; i < 3; i++) {
        result.dx[i] -= first[i];
        result.dy[i] -= first[i];
    }
    return result;
}

static void st_formula(const Slope *slope, int x, int y, double st[3])
{
    double p[3];
    slope_point(slope, x + 0.5, y + 0.5, p);
    st[0] = slope_uv(slope, 0, p) * slope->frame.tiles.x;
    st[1] = 1 - slope_uv(slope, 1, p) * slope->frame.tiles.y;
    st[2] = 0;
}

static void map_formula(const Slope *slope, int x, int y, double color[3])
{
    double first[3];
    const SpecCoordinates st = coordinates_of(st_formula, slope, x, y, first);
    spec_flat(slope->part.normal_map, slope->frame.sampler, &st, color);
}

/* Every pixel must be within `tolerance` of 255. Where the formula jumps, as between two texels of
 * a nearest filter, rounding may put one pixel in a hundred on the other side. */
static void slope_check(Renderer *renderer, const Slope *slope, Formula *formula, double tolerance)
{
    const Frame *frame = &slope->frame;
    const Image *picture = frame_draw(renderer, frame);
    int wrong = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double color[3], error = 0;
            formula(slope, x, y, color);
            for (int k = 0; k < 3; k++)
                error = fmax(error, fabs(pixel_at(picture, x, y)[k] - 255 * fmin(color[k], 1)));
            wrong += error > tolerance;
        }
    }
    const Sampler sampler = frame->sampler;
    const bool jumps = (sampler.filter != FILTER_LINEAR && sampler.filter != FILTER_TRILINEAR) ||
                       sampler.anisotropy > 1;
    assert_that(wrong <= (jumps ? WIDTH * HEIGHT / 100 : 0),
                "%d pixels differ: technique %d, filter %d, wrap %d, anisotropy %d, width %d",
                wrong, frame->technique, sampler.filter, sampler.wrap, sampler.anisotropy,
                slope->part.normal_map->images[0][0].width);
}

static void every_filter_and_wrap_follows_the_specification(void **state)
{
    static const int shapes[][3] = {
        {7, 5, ALL_LEVELS}, {1, 1, 1}, {64, 128, 3}, {100, 3, ALL_LEVELS}};
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Texture map = texture_random(&seed, 1, shapes[i][0], shapes[i][1], shapes[i][2]);
        for (Filter filter = FILTER_NEAREST; filter <= FILTER_TRILINEAR; filter++) {
            for (Wrap wrap = WRAP_REPEAT; wrap <= WRAP_BORDER; wrap++) {
                Slope slope;
                slope_make(&slope, &seed, 3, &map);
                slope.frame.sampler = (Sampler){filter, wrap, 1, 0};
                slope.frame.tiles = (vec2s){{2, 0.75f}};
                slope.frame.sampler.lod_bias = (float)random_between(&seed, -1, 2);
                slope_check(renderer, &slope, map_formula, 2);
            }
        }
        texture_free(&map);
    }
}

/* At the far end of the longest side, a float has only 8 bits left for the place within a texel. */
static void the_largest_sides_are_addressed(void **state)
{
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 2;
    for (int tall = 0; tall < 2; tall++) {
        Texture map = texture_random(&seed, 1, tall ? 2 : IMAGE_SIDE_LIMIT,
                                     tall ? IMAGE_SIDE_LIMIT : 2, ALL_LEVELS);
        Slope slope;
        slope_make(&slope, &seed, 0.3, &map);
        slope_check(renderer, &slope, map_formula, 6);
        slope.frame.sampler.filter = FILTER_TRILINEAR;
        slope.frame.sampler.lod_bias = 5;
        slope_check(renderer, &slope, map_formula, 2);
        texture_free(&map);
    }
}

static void anisotropy_follows_its_extension(void **state)
{
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 3;
    Texture map = texture_random(&seed, 1, 128, 64, ALL_LEVELS);
    for (Wrap wrap = WRAP_REPEAT; wrap <= WRAP_BORDER; wrap++) {
        Slope slope;
        slope_make(&slope, &seed, 2, &map);
        slope.frame.sampler = (Sampler){FILTER_TRILINEAR, wrap, 16 >> wrap, 0};
        slope_check(renderer, &slope, map_formula, 2);
    }
    texture_free(&map);
}

static void ray_formula(const Slope *slope, int x, int y, double direction[3])
{
    const mat3s *m = &slope->frame.background_to_cube;
    double ray[3];
    frame_ray(&slope->frame, x + 0.5, y + 0.5, ray);
    for (int i = 0; i < 3; i++)
        direction[i] = dot3((double[]){m->raw[0][i], m->raw[1][i], m->raw[2][i]}, ray);
}

static void cube_color(Formula *direction, const Slope *slope, int x, int y, double color[3])
{
    const Frame *frame = &slope->frame;
    double first[3];
    const SpecCoordinates r = coordinates_of(direction, slope, x, y, first);
    spec_cube(frame->environment, frame->sampler.filter, frame->sampler.lod_bias, &r, first, color);
}

static void background_formula(const Slope *slope, int x, int y, double color[3])
{
    cube_color(ray_formula, slope, x, y, color);
}

/* Through random matrices the wide picture takes in several edges and corners at a time. */
static void cubes_have_no_seams(void **state)
{
    static const int sides[] = {1, 2, 5, 48, 300};
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Texture cube = texture_random(&seed, CUBE_FACES, sides[i], sides[i], ALL_LEVELS);
        for (int round = 0; round < 18; round++) {
            Slope slope;
            slope_make(&slope, &seed, 1, &cube);
            slope.mesh.part_count = 0;
            slope.frame.plain_background = false;
            slope.frame.environment = &cube;
            slope.frame.sampler.filter = (Filter)(round % 6);
            slope.frame.sampler.lod_bias = (float)random_between(&seed, -1, 1);
            for (int k = 0; k < 9; k++)
                slope.frame.background_to_cube.raw[k / 3][k % 3] =
                    (float)random_between(&seed, -1, 1);
            if (round >= 6) /* through a long lens, and one that magnifies the texels */
                slope.frame.projection.m00 = slope.frame.projection.m11 =
                    1 + (float)sides[i] / (round < 12 ? 8.0f : 2.0f);
            slope_check(renderer, &slope, background_formula, 2);
        }
        texture_free(&cube);
    }
}

static void normalize3(double v[3])
{
    const double length = sqrt(dot3(v, v));
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

/* The slope's basis is t = y, b = -x, n = z, and it is seen from behind if the frame is flipped. */
static void normal_formula(const Slope *slope, int x, int y, double normal[3])
{
    double m[3] = {0.5, 0.5, 1};
    if (slope->frame.technique != TECHNIQUE_DUDV)
        map_formula(slope, x, y, m);
    const double facing = slope->frame.projection.m00 < 0 ? -1 : 1;
    normal[0] = facing * (1 - 2 * m[1]);
    normal[1] = facing * (2 * m[0] - 1);
    normal[2] = facing * (2 * m[2] - 1);
    normalize3(normal);
}

static void reflection_formula(const Slope *slope, int x, int y, double r[3])
{
    double eye[3], normal[3];
    slope_point(slope, x + 0.5, y + 0.5, eye);
    normalize3(eye);
    normal_formula(slope, x, y, normal);
    for (int i = 0; i < 3; i++)
        r[i] = eye[i] - 2 * dot3(eye, normal) * normal[i];
}

static void dudv_color(const Slope *slope, int x, int y, double color[3])
{
    const Dudv *dudv = &slope->frame.dudv;
    Sampler sampler = slope->frame.sampler;
    SpecCoordinates uv = {0};
    double texel[3], r[3];
    st_formula(slope, x, y, uv.at);
    if (dudv->coords == COORDS_SPHERE) {
        reflection_formula(slope, x, y, r);
        const double m = 2 * sqrt(r[0] * r[0] + r[1] * r[1] + (r[2] + 1) * (r[2] + 1));
        uv.at[0] = 0.5 + r[0] / m;
        uv.at[1] = 0.5 - r[1] / m;
        sampler.wrap = WRAP_CLAMP;
    }
    map_formula(slope, x, y, texel);
    for (int i = 0; i < 2; i++)
        uv.at[i] += (dudv->matrix[i] * (255 * texel[0] - 128) +
                     dudv->matrix[2 + i] * (255 * texel[1] - 128)) /
                    127;
    spec_flat(dudv->picture, sampler, &uv, color);
    for (int i = 0; i < 3; i++)
        color[i] *= fmax(0, fmin(1, texel[2] * dudv->luminance[0] + dudv->luminance[1]));
}

static void shaded_formula(const Slope *slope, int x, int y, double color[3])
{
    const Frame *frame = &slope->frame;
    double p[3], normal[3], light[3], half[3], base[3];
    slope_point(slope, x + 0.5, y + 0.5, p);
    normal_formula(slope, x, y, normal);
    map_formula(slope, x, y, base);
    for (int i = 0; i < 3; i++)
        light[i] = frame->light.raw[i] - p[i];
    normalize3(light);
    for (int i = 0; i < 3; i++)
        half[i] = light[i] - p[i] / sqrt(dot3(p, p));
    normalize3(half);

    color[0] = color[1] = color[2] = pow(fmax(dot3(normal, half), 0), PHONG_EXPONENT);
    if (frame->technique == TECHNIQUE_REFLECT)
        cube_color(reflection_formula, slope, x, y, color);
    if (frame->technique == TECHNIQUE_DUDV)
        dudv_color(slope, x, y, color);
    const Material *material = &frame->material;
    for (int i = 0; i < 3; i++)
        color[i] = base[i] * (material->ambient.raw[i] +
                              material->diffuse.raw[i] * fmax(dot3(normal, light), 0)) +
                   material->specular.raw[i] * color[i];
}

static void every_technique_follows_its_formula(void **state)
{
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 6;
    Texture map = texture_random(&seed, 1, 7, 5, 1), picture = texture_random(&seed, 1, 4, 3, 1);
    Texture cube = texture_random(&seed, CUBE_FACES, 3, 3, 1);
    for (int i = 0; i < 7 * 5; i++)
        ((uint8_t *)map.images[0][0].data)[4 * i + 2] |= 0xc0; /* no normal is near zero */

    for (int round = 0; round < 24; round++) {
        Slope slope;
        slope_make(&slope, &seed, 2, &map);
        for (int i = 0; i < 4; i++)
            slope.vertices[i].tangent = (vec3s){{0, 1, 0}};
        Frame *frame = &slope.frame;
        frame->view = VIEW_SHADED;
        frame->technique = (Technique)(round / 8);
        frame->projection.m00 *= round & 4 ? -1 : 1;
        frame->light = (vec3s){{1, 2, 3}};
        frame->material = (Material){{{0.1f, 0, 0.2f}}, {{0.5f, 0.7f, 0.1f}}, {{0.6f, 0.3f, 0.8f}}};
        frame->environment = &cube;
        frame->dudv =
            (Dudv){&map,      &picture, (Coords)(round % 2), WRAP_REPEAT, {0.3f, -0.2f, 0.1f, 0.4f},
                   {3, -1.9f}};
        if (frame->technique == TECHNIQUE_DUDV && round & 4)
            frame->dudv.coords = COORDS_UV;
        frame->dudv.wrap = frame->dudv.coords == COORDS_SPHERE ? WRAP_CLAMP : WRAP_REPEAT;
        slope_check(renderer, &slope, shaded_formula, 5); /* two look-ups compound their rounding */
    }
    texture_free(&map);
    texture_free(&picture);
    texture_free(&cube);
}

/* Whatever the coordinates, a look-up in a texture of one colour gives that colour. */
static void wild_coordinates_stay_inside_the_texture(void **state)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e9f, 1e-42f};
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 7;
    Texture map = texture_random(&seed, 1, 9, 4, ALL_LEVELS);
    Texture cube = texture_random(&seed, CUBE_FACES, 4, 4, ALL_LEVELS);
    for (int i = 0; i < CUBE_FACES * TEXTURE_LEVEL_LIMIT; i++) {
        const Image *images[] = {&map.images[i % 6][i / 6], &cube.images[i % 6][i / 6]};
        for (int k = 0; k < 2; k++)
            if (images[k]->data)
                memset(images[k]->data, 77, image_row_size(images[k]) * images[k]->height);
    }
    for (int round = 0; round < 6 * 6 * 3; round++) {
        Slope slope;
        slope_make(&slope, &seed, 1, &map);
        Frame *frame = &slope.frame;
        frame->sampler = (Sampler){(Filter)(round / 6 % 6), (Wrap)(round / 36), 16, 0};
        frame->tiles.raw[random_next(&seed) % 2] = wild[round % 6];
        frame->background_to_cube.raw[random_next(&seed) % 3][random_next(&seed) % 3] =
            wild[round % 6];
        frame->plain_background = false;
        frame->environment = &cube;
        slope.part.count = 3;
        const Image *picture = frame_draw(renderer, frame);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_that(pixel_at(picture, i % WIDTH, i / WIDTH)[1] == 77, "round %d", round);
    }
    texture_free(&map);
    texture_free(&cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_EACH_WIDTH(every_filter_and_wrap_follows_the_specification),
        AT_EACH_WIDTH(the_largest_sides_are_addressed),
        AT_EACH_WIDTH(anisotropy_follows_its_extension),
        AT_EACH_WIDTH(cubes_have_no_seams),
        AT_EACH_WIDTH(every_technique_follows_its_formula),
        AT_EACH_WIDTH(wild_coordinates_stay_inside_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
