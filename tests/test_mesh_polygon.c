/* Splitting polygons. Triangles that overlapped, or left the outline, would add up to more than the
 * shoelace formula's area. */
#include <stdlib.h>

#include "base/memory.h"
#include "mesh/polygon.h"
#include "support/support.h"

enum { MOST = 4000 };

typedef struct {
    vec3s points[MOST];
    uint32_t count;
} Outline;

static void outline_add(Outline *outline, double x, double y)
{
    assert_true(outline->count < MOST);
    outline->points[outline->count++] = (vec3s){{(float)x, (float)y, 0}};
}

/* Twice the area, as is the next. */
static double shoelace_area(const Outline *outline)
{
    double area = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        const vec3s a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        area += (double)a.x * b.y - (double)a.y * b.x;
    }
    return area;
}

/* `start` is the corner that the face names first. */
static double area_after_split(const Outline *outline, uint32_t start)
{
    const uint32_t count = outline->count;
    const vec3s *points = outline->points;
    static PolygonCorner corners[MOST];
    uint32_t triangles[3 * MOST];
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (PolygonCorner){points[(start + i) % count], .vertex = (start + i) % count};
    polygon_split(corners, count, triangles);
    double area = 0;
    for (const uint32_t *t = triangles; t < triangles + (size_t)3 * (count - 2); t += 3)
        area += glms_vec3_norm(area_vector(points[t[0]], points[t[1]], points[t[2]]));
    return area;
}

static void assert_covered(const Outline *outline, uint64_t *seed, int round)
{
    const double excess =
        area_after_split(outline, random_next(seed) % outline->count) - shoelace_area(outline);
    assert_that(fabs(excess) < 1e-3, "round %d: off by %g", round, excess);
}

static void stars_in_any_plane_are_covered_exactly_once(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int round = 0; round < 3000; round++) {
        const uint32_t count = 4 + random_next(&seed) % (round % 2 ? 3 : round % 100 ? 56 : 3000);
        Outline star = {0};
        for (uint32_t i = 0; i < count; i++) {
            const double angle = 2 * GLM_PI * (i + random_between(&seed, 0, 0.8)) / count;
            const double radius = random_between(&seed, 0.1, 1);
            outline_add(&star, radius * cos(angle), radius * sin(angle));
        }
        double area = shoelace_area(&star);
        const vec3s axis = {{(float)random_between(&seed, -1, 1), 1, (float)(round % 3)}};
        const float turn = (float)random_between(&seed, 0, 7);
        for (uint32_t i = 0; i < count; i++)
            star.points[i] = glms_vec3_rotate(star.points[i], turn, axis);
        area -= area_after_split(&star, 0);
        assert_that(fabs(area) < 1e-4, "round %d: off by %g", round, area);
    }
}

/* A right-angled outline has corners on its own diagonals, give or take the file's rounding. */
static void turned_floor_plans_are_covered_exactly_once(void **state)
{
    (void)state;
    static const float plan[8][2] = {{-3, -2}, {-1, -2}, {-1, -1}, {1, -1},
                                     {1, 1},   {-1, 1},  {-1, 0},  {-3, 0}};
    for (int round = 0; round < 8 * 360; round++) {
        Outline turned = {0};
        for (int i = 0; i < 9; i++) {
            const float *corner = plan[(i + round / 360) % 8];
            const double c = cos(round * GLM_PI / 180), s = sin(round * GLM_PI / 180);
            outline_add(&turned, strtof(format("%f", c * corner[0] - s * corner[1]), NULL),
                        strtof(format("%f", s * corner[0] + c * corner[1]), NULL));
        }
        assert_float_equal(area_after_split(&turned, 0), 2 * 8, 1e-3);
    }
}

/* Walks round a random blob of cells, with the blob on the left. Such an outline has runs of
 * corners in a line, and touches itself where two cells meet at a point. */
static void blob_trace(Outline *outline, uint64_t *seed, int side, bool doubled)
{
    bool cells[40][40] = {0};
    for (int y = 1; y <= side; y++)
        for (int x = 1; x <= side; x++)
            cells[y][x] = x + y == 2 || random_next(seed) % 10 < 7;
    static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const int ahead_left[4][2] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    int x = 1, y = 1, way = 0;
    do {
        outline_add(outline, x, y);
        while (doubled && random_next(seed) % 8 == 0)
            outline_add(outline, x, y);
        x += steps[way][0];
        y += steps[way][1];
        const int *left = ahead_left[way], *right = ahead_left[(way + 3) % 4];
        way += !cells[y + left[1]][x + left[0]] ? 1 : cells[y + right[1]][x + right[0]] ? 3 : 0;
        way %= 4;
    } while (x != 1 || y != 1);
}

static void assert_blobs_covered(uint64_t seed, bool doubled)
{
    for (int round = 0; round < 3000; round++) {
        Outline blob = {0};
        blob_trace(&blob, &seed, 2 + round % 37, doubled);
        assert_covered(&blob, &seed, round);
    }
}

static void traced_blobs_are_covered_exactly_once(void **state)
{
    (void)state;
    assert_blobs_covered(7, false);
}

static void corners_named_twice_change_nothing(void **state)
{
    (void)state;
    assert_blobs_covered(8, true);
}

/* Each window is joined to the foot of the wall by an edge that is walked there and back. */
static void walls_with_windows_are_covered_exactly_once(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (int round = 0; round < 3000; round++) {
        const int windows = 1 + round % 30;
        Outline wall = {0};
        outline_add(&wall, 0, 0);
        for (int i = 0; i < windows; i++) {
            const double foot = 4 * i + 1 + random_next(&seed) % 3, x = 4 * i + 1;
            const double low = 1 + random_next(&seed) % 3, high = low + 1 + random_next(&seed) % 2;
            const double path[7][2] = {{foot, 0},    {x, low}, {x, high}, {x + 2, high},
                                       {x + 2, low}, {x, low}, {foot, 0}};
            for (int k = 0; k < 7; k++)
                outline_add(&wall, path[k][0], path[k][1]);
        }
        outline_add(&wall, 4 * windows, 0);
        outline_add(&wall, 4 * windows, 6);
        outline_add(&wall, 0, 6);
        assert_covered(&wall, &seed, round);
    }
}

static void outlines_that_touch_themselves_are_covered_exactly_once(void **state)
{
    (void)state;
    static const char *const outlines[] = {
        /* a spike; two lobes that meet at a point; three in a bent row */
        "6 1  4 5  5 0  6 0  6 1  6 4",
        "6 8  7 8  6 6  6 8  4 0  1 5",
        "0 0  2 0  2 2  4 2  4 4  6 4  6 7  4 4  2 4  2 2  0 2",
        /* the way to a hole has corners on one of its two sides only; it is bent */
        "0 60  60 60  60 0  44 22  28 44  32 44  24 52  28 44  36 33  52 11  60 0  0 0",
        "57 7  58 10  56 16  56 4  52 12  56 16  58 10  57 7  60 0  60 60  0 60  0 0  60 0",
    };
    for (size_t i = 0; i < COUNT_OF(outlines); i++) {
        Outline outline = {0};
        for (char *at = (char *)outlines[i]; *at;) {
            const double x = strtod(at, &at);
            outline_add(&outline, x, strtod(at, &at));
        }
        for (uint32_t start = 0; start < outline.count; start++)
            assert_that(area_after_split(&outline, start) == fabs(shoelace_area(&outline)),
                        "outline %zu from corner %u", i, start);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_in_any_plane_are_covered_exactly_once),
        cmocka_unit_test(turned_floor_plans_are_covered_exactly_once),
        cmocka_unit_test(traced_blobs_are_covered_exactly_once),
        cmocka_unit_test(corners_named_twice_change_nothing),
        cmocka_unit_test(walls_with_windows_are_covered_exactly_once),
        cmocka_unit_test(outlines_that_touch_themselves_are_covered_exactly_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
