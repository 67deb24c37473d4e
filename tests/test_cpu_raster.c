/* Which pixels the CPU renderer gives to which triangle, against rays cast in double precision. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/cpu_frame.h"

enum { WIDTH = 83, HEIGHT = 71, HULL_POINTS = 14, HULL_FACES = 2 * HULL_POINTS - 4 };

/* Snapping moves an edge by less than this many pixels. */
#define SNAP 0.01

static const double nudges[4][2] = {{-SNAP, -SNAP}, {SNAP, -SNAP}, {-SNAP, SNAP}, {SNAP, SNAP}};

/* Draws triangles first to first + count - 1, and adds 1 to the hits of each pixel they cover. */
static void hits_add(Renderer *renderer, Frame frame, uint32_t first, uint32_t count, uint8_t *hits)
{
    uint64_t seed = 1;
    Texture bumps = texture_random(&seed, 1, 1, 1, 1);
    frame.parts = (Part[]){part_with_maps(3 * first, 3 * count, &bumps, NULL)};
    const Image *picture = frame_draw(renderer, &frame);
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < frame.width; x++)
            hits[y * frame.width + x] += pixel_at(picture, x, y)[0] == 255;
    texture_free(&bumps);
}

static void vertex_minus(const Vertex *a, const Vertex *b, double difference[3])
{
    for (int i = 0; i < 3; i++)
        difference[i] = (double)a->position.raw[i] - b->position.raw[i];
}

static void cross3(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* The plane of a triangle: its front is where dot(plane, p) > plane[3]. */
static void plane_of(const Vertex *vertices, const uint32_t three[3], double plane[4])
{
    double e1[3], e2[3], corner[3];
    vertex_minus(&vertices[three[1]], &vertices[three[0]], e1);
    vertex_minus(&vertices[three[2]], &vertices[three[0]], e2);
    vertex_minus(&vertices[three[0]], &(Vertex){0}, corner);
    cross3(e1, e2, plane);
    plane[3] = dot3(plane, corner);
}

typedef struct {
    Vertex vertices[HULL_POINTS];
    uint32_t indices[HULL_FACES][3];
    double planes[HULL_FACES][4];
    int faces;
} Hull;

/* Keeps a triangle that has no point in front of it. */
static void hull_try(Hull *hull, const uint32_t three[3])
{
    double plane[4], offset[3];
    plane_of(hull->vertices, three, plane);
    for (uint32_t i = 0; i < HULL_POINTS; i++) {
        vertex_minus(&hull->vertices[i], &hull->vertices[three[0]], offset);
        if (i != three[1] && i != three[2] && dot3(plane, offset) > 0)
            return;
    }
    assert_that(hull->faces < HULL_FACES, "four points of the hull lie in one plane");
    memcpy(hull->planes[hull->faces], plane, sizeof plane);
    memcpy(hull->indices[hull->faces++], three, sizeof hull->indices[0]);
}

/* The convex hull of random points on a sphere. */
static Hull hull_random(uint64_t *seed, double radius, double distance)
{
    Hull hull = {0};
    for (int i = 0; i < HULL_POINTS; i++) {
        const double z = random_between(seed, -1, 1), angle = random_between(seed, 0, 6.2832);
        const double ring = radius * sqrt(1 - z * z);
        hull.vertices[i] = vertex_at(ring * cos(angle), ring * sin(angle), radius * z - distance);
    }
    for (uint32_t a = 0; a < HULL_POINTS; a++)
        for (uint32_t b = a + 1; b < HULL_POINTS; b++)
            for (uint32_t c = a + 1; c < HULL_POINTS; c++)
                if (b != c)
                    hull_try(&hull, (uint32_t[]){a, b, c});
    return hull;
}

/* How often a ray meets the hull beyond the near plane. It knows nothing of the hull's edges. */
static int hull_crossings(const Hull *hull, const Frame *frame, double x, double y)
{
    double ray[3], enters = -INFINITY, leaves = INFINITY;
    frame_ray(frame, x, y, ray);
    for (int i = 0; i < hull->faces; i++) {
        const double slope = dot3(hull->planes[i], ray), w = hull->planes[i][3] / slope;
        if (slope < 0 && w > enters)
            enters = w;
        if (slope > 0 && w < leaves)
            leaves = w;
    }
    return enters < leaves ? (enters > FRAME_NEAR) + (!frame->cull && leaves > FRAME_NEAR) : 0;
}

/* Draws the faces one by one and then together. Returns how many pixels they cover. */
static int hull_check(Renderer *renderer, Hull *hull, Frame frame)
{
    frame.mesh = &(Mesh){.vertices = hull->vertices,
                         .vertex_count = HULL_POINTS,
                         .indices = hull->indices[0],
                         .index_count = 3 * HULL_FACES,
                         .part_count = 1};
    uint8_t hits[HEIGHT * WIDTH] = {0}, together[HEIGHT * WIDTH] = {0};
    for (uint32_t i = 0; i < HULL_FACES; i++)
        hits_add(renderer, frame, i, 1, hits);
    hits_add(renderer, frame, 0, HULL_FACES, together);

    int covered = 0;
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        bool possible = false;
        for (int k = 0; k < 4 && !possible; k++)
            possible = hits[i] ==
                       hull_crossings(hull, &frame, x + 0.5 + nudges[k][0], y + 0.5 + nudges[k][1]);
        assert_that(possible && together[i] == (hits[i] > 0), "pixel (%d, %d) was hit %d times", x,
                    y, hits[i]);
        covered += together[i];
    }
    return covered;
}

static void convex_meshes_cover_each_pixel_once(void **state)
{
    /* From afar, from close by, cut by the near plane, from inside, and through a lens so long
     * that the guard band cuts every triangle. */
    static const struct {
        double radius, distance, zoom;
    } cameras[] = {{1, 2, 1}, {1, 1.05, 1}, {0.2, 0.2, 1}, {1, 0.2, 1}, {30, 2, 1}, {1, 3, 3000}};
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        int covered = 0;
        for (int round = 0; round < 8; round++) {
            Hull hull = hull_random(&seed, cameras[i].radius, cameras[i].distance);
            Frame frame = frame_plain(WIDTH, HEIGHT);
            frame.cull = round % 2;
            frame.projection.m00 *= (float)cameras[i].zoom;
            frame.projection.m11 *= (float)cameras[i].zoom;
            frame.projection.m20 = (float)random_between(&seed, -1, 1) / WIDTH;
            frame.projection.m21 = (float)random_between(&seed, -1, 1) / HEIGHT;
            covered += hull_check(renderer, &hull, frame);
        }
        assert_that(covered > WIDTH * HEIGHT / 2, "camera %zu saw only %d pixels", i, covered);
    }
}

/* Eight triangles about the middle of a square, with every edge running through pixel centres. */
static void pixels_on_an_edge_go_to_the_top_or_left(void **state)
{
    enum { SIDE = 128, LOW = 4, HIGH = 100 };
    Renderer *renderer = renderer_of(state);
    Frame frame = frame_plain(SIDE, SIDE);
    Vertex vertices[9];
    for (int i = 0; i < 9; i++) {
        const int x = LOW + i % 3 * (HIGH - LOW) / 2, y = LOW + i / 3 * (HIGH - LOW) / 2;
        double ray[3];
        frame_ray(&frame, x + 0.5, y + 0.5, ray);
        vertices[i] = vertex_at(ray[0], ray[1], ray[2]);
    }
    uint32_t indices[] = {4, 0, 1, 4, 2, 1, 4, 2, 5, 4, 8, 5, 4, 8, 7, 4, 7, 6, 4, 3, 6, 4, 3, 0};
    frame.mesh = &(Mesh){.vertices = vertices,
                         .vertex_count = 9,
                         .indices = indices,
                         .index_count = COUNT_OF(indices),
                         .part_count = 1};

    uint8_t hits[SIDE * SIDE] = {0};
    for (uint32_t i = 0; i < 8; i++)
        hits_add(renderer, frame, i, 1, hits);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            assert_that(hits[y * SIDE + x] == (x >= LOW && x < HIGH && y >= LOW && y < HIGH),
                        "pixel (%d, %d) was hit %d times", x, y, hits[y * SIDE + x]);
}

/* The w at which a ray meets a triangle between the near and far planes, or infinity. */
static double triangle_depth(const Vertex three[3], const double ray[3])
{
    double corners[3][3], side[3], volume = 0, sum = 0;
    int positive = 0;
    for (int i = 0; i < 3; i++)
        vertex_minus(&three[i], &(Vertex){0}, corners[i]);
    for (int i = 0; i < 3; i++) {
        cross3(corners[(i + 1) % 3], corners[(i + 2) % 3], side);
        positive += dot3(side, ray) > 0;
        sum += dot3(side, ray);
        volume = dot3(side, corners[i]);
    }
    const double w = volume / sum;
    return positive % 3 == 0 && w > FRAME_NEAR && w < FRAME_FAR ? w : INFINITY;
}

/* From back to front, and enough to overflow a tile's lists. Each part has a colour of its own. */
static void the_nearest_triangle_shows(void **state)
{
    enum { SIDE = 48, TRIANGLES = 3000, PARTS = 30, EACH = TRIANGLES / PARTS };
    static Vertex vertices[3 * TRIANGLES];
    static uint32_t indices[3 * TRIANGLES];
    static Texture colors[PARTS];
    Part parts[PARTS];
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 9;
    for (int i = 0; i < 3 * TRIANGLES; i += 3) {
        const double w = 110 - i * 0.011, size = i < 60 ? 1 : 0.12;
        const double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        for (int k = i; k < i + 3; k++) {
            indices[k] = (uint32_t)k;
            vertices[k] = vertex_at(w * (x + random_between(&seed, -size, size)),
                                    w * (y + random_between(&seed, -size, size)),
                                    -w * random_between(&seed, 0.9, 1.1));
        }
    }
    for (uint32_t i = 0; i < PARTS; i++) {
        colors[i] = texture_random(&seed, 1, 1, 1, 1);
        parts[i] = part_with_maps(3 * EACH * i, 3 * EACH, &colors[i], &colors[i]);
    }
    Frame frame = frame_plain(SIDE, SIDE);
    frame.parts = parts;
    frame.mesh = &(Mesh){.vertices = vertices,
                         .vertex_count = 3 * TRIANGLES,
                         .indices = indices,
                         .index_count = 3 * TRIANGLES,
                         .part_count = PARTS};
    const Image *picture = frame_draw(renderer, &frame);

    int tried = 0, wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i += 5, tried++) {
        const int x = i % SIDE, y = i / SIDE;
        double ray[3], nearest = INFINITY;
        const void *expected = "\0\0\0";
        frame_ray(&frame, x + 0.5, y + 0.5, ray);
        for (size_t k = 0; k < TRIANGLES; k++) {
            const double w = triangle_depth(&vertices[3 * k], ray);
            if (w < nearest) {
                nearest = w;
                expected = colors[k / EACH].images[0][0].data;
            }
        }
        wrong += memcmp(pixel_at(picture, x, y), expected, 3) != 0;
    }
    assert_that(wrong <= tried / 100, "%d of %d pixels differ; snapping explains 1%%", wrong,
                tried);
    for (int i = 0; i < PARTS; i++)
        texture_free(&colors[i]);
}

/* A vast triangle whose one edge in sight runs from corner to corner of the picture. */
static void frames_of_any_size_are_covered_exactly(void **state)
{
    static const int sizes[][2] = {{1, 1}, {2, 1}, {1, 3}, {65, 129}, {16384, 3}, {2, 16384}};
    static uint8_t hits[16384 * 3];
    Renderer *renderer = renderer_of(state);
    Vertex vertices[] = {vertex_at(-9e4, -9e4, -1), vertex_at(9e4, -9e4, -1),
                         vertex_at(9e4, 9e4, -1)};
    const Mesh mesh = {.vertices = vertices,
                       .vertex_count = 3,
                       .indices = (uint32_t[]){0, 1, 2},
                       .index_count = 3,
                       .part_count = 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const int width = sizes[i][0], height = sizes[i][1];
        Frame frame = frame_plain(width, height);
        frame.projection.m00 = 1;
        frame.projection.m20 = 0.1f;
        frame.mesh = &mesh;
        memset(hits, 0, sizeof hits);
        hits_add(renderer, frame, 0, 1, hits);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                double ray[3];
                frame_ray(&frame, x + 0.5, y + 0.5, ray);
                const bool unsure = fabs(ray[0] - ray[1]) < SNAP / width + SNAP / height;
                assert_that(unsure || hits[y * width + x] == (ray[0] > ray[1]),
                            "pixel (%d, %d) of %dx%d", x, y, width, height);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_EACH_WIDTH(convex_meshes_cover_each_pixel_once),
        AT_EACH_WIDTH(pixels_on_an_edge_go_to_the_top_or_left),
        AT_EACH_WIDTH(the_nearest_triangle_shows),
        AT_EACH_WIDTH(frames_of_any_size_are_covered_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
