/* The CPU renderer's picture depends on the frame alone: not on threads, nor on earlier frames. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "support/cpu_frame.h"

/* A crumpled sheet, large enough for every stage to share its work among threads. Its second part
 * repeats the first with other maps, so at each pixel the order of drawing decides. */
enum { SIDE = 100, VERTICES = SIDE * SIDE, PART_INDICES = 6 * (SIDE - 1) * (SIDE - 1) };

typedef struct {
    Vertex vertices[VERTICES];
    uint32_t indices[2 * PART_INDICES];
    Texture maps[2], cube;
    Part parts[2];
    Mesh mesh;
    Frame frame;
} Sheet;

static void sheet_crumple(Sheet *sheet, uint64_t *seed)
{
    static const int cell[6] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
    uint32_t *index = sheet->indices;
    for (int i = 0; i < VERTICES; i++) {
        const int column = i % SIDE, row = i / SIDE;
        const float u = (float)column / SIDE, v = (float)row / SIDE;
        sheet->vertices[i] = vertex_at(4 * u - 2, v - 0.7, random_between(seed, 0, 0.1) - 2 * v);
        sheet->vertices[i].uv = (vec2s){{u, v}};
        for (int k = 0; k < 6 && column + 1 < SIDE && row + 1 < SIDE; k++, index++)
            index[0] = index[PART_INDICES] = (uint32_t)(i + cell[k]);
    }
}

static Sheet *sheet_create(void)
{
    Error error;
    uint64_t seed = 8;
    Sheet *sheet = memory_alloc(1, sizeof *sheet, &error);
    assert_ok(sheet);
    sheet_crumple(sheet, &seed);
    sheet->maps[0] = texture_random(&seed, 1, 600, 500, TEXTURE_LEVEL_LIMIT);
    sheet->maps[1] = texture_random(&seed, 1, 9, 9, TEXTURE_LEVEL_LIMIT);
    sheet->cube = texture_random(&seed, CUBE_FACES, 16, 16, TEXTURE_LEVEL_LIMIT);
    sheet->parts[0] = part_with_maps(0, PART_INDICES, &sheet->maps[0], &sheet->maps[1]);
    sheet->parts[1] = part_with_maps(PART_INDICES, PART_INDICES, &sheet->maps[1], NULL);
    sheet->mesh = (Mesh){.vertices = sheet->vertices,
                         .vertex_count = VERTICES,
                         .indices = sheet->indices,
                         .index_count = 2 * PART_INDICES,
                         .part_count = 2};

    Frame *frame = &sheet->frame;
    *frame = frame_plain(201, 133);
    frame->mesh = &sheet->mesh;
    frame->parts = sheet->parts;
    frame->view = VIEW_SHADED;
    frame->technique = TECHNIQUE_REFLECT;
    frame->material = (Material){{{0.1f, 0, 0}}, {{0.5f, 0.5f, 0.5f}}, {{0.5f, 0.5f, 0.5f}}};
    frame->sampler = (Sampler){FILTER_TRILINEAR, WRAP_REPEAT, 4, 0};
    frame->tiles = (vec2s){{2, 2}};
    frame->environment = &sheet->cube;
    frame->plain_background = false;
    return sheet;
}

static void sheet_free(Sheet *sheet)
{
    texture_free(&sheet->maps[0]);
    texture_free(&sheet->maps[1]);
    texture_free(&sheet->cube);
    free(sheet);
}

/* Returns the FNV-1a hash of the picture. Then spoils the picture, as a caller may. */
static uint64_t picture_hash(const Image *picture)
{
    const size_t size = image_row_size(picture) * picture->height;
    uint64_t hash = 14695981039346656037U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)picture->data)[i]) * 1099511628211U;
    memset(picture->data, (int)(hash & 255), size);
    return hash;
}

static uint64_t frame_hash(Renderer *renderer, const Frame *frame)
{
    return picture_hash(frame_draw(renderer, frame));
}

static void threads_change_no_bit(void **state)
{
    static const int counts[] = {1, 2, 3, 7};
    Renderer *renderer = renderer_of(state);
    Sheet *sheet = sheet_create();
    const int usual = thread_count();
    uint64_t hashes[COUNT_OF(counts)];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        thread_count_set(counts[i]);
        hashes[i] = frame_hash(renderer, &sheet->frame);
        assert_that(hashes[i] == hashes[0], "%d threads draw another picture than 1", counts[i]);
    }
    thread_count_set(usual);

    sheet->mesh.part_count = 1;
    assert_that(frame_hash(renderer, &sheet->frame) == hashes[0], "the later of equals was drawn");
    sheet_free(sheet);
}

static void steps_may_be_taken_one_at_a_time(void **state)
{
    enum { SAMPLES = 7 };
    Renderer *renderer = renderer_of(state);
    Sheet *sheet = sheet_create();
    Error error;
    assert_ok(renderer->draw_steps(renderer, &sheet->frame, (Steps){SAMPLES, 0, SAMPLES}, &error));
    const uint64_t whole = picture_hash(renderer->read(renderer, &error));
    for (int i = 0; i < SAMPLES; i++)
        assert_ok(
            renderer->draw_steps(renderer, &sheet->frame, (Steps){SAMPLES, i, i + 1}, &error));
    assert_that(picture_hash(renderer->read(renderer, &error)) == whole, "the pictures differ");
    sheet_free(sheet);
}

/* A white sliver lies before a black wall, where a pixel's first samples mostly miss it and agree.
 * The picture's light must add up to the sliver's area all the same. */
static void slivers_get_every_sample(void **state)
{
    static const double corners[3][2] = {{3.2, 5.1}, {3.2, 5.4}, {147.3, 88.8}};
    const double area = (corners[1][1] - corners[0][1]) * (corners[2][0] - corners[0][0]) / 2;
    Renderer *renderer = renderer_of(state);
    uint64_t seed = 1;
    Texture map = texture_random(&seed, 1, 1, 1, 1);
    Frame frame = frame_plain(150, 100);
    Vertex vertices[6] = {vertex_at(-20, -9, -2), vertex_at(20, -9, -2), vertex_at(0, 20, -2)};
    for (int i = 0; i < 3; i++) {
        double ray[3];
        frame_ray(&frame, corners[i][0], corners[i][1], ray);
        vertices[3 + i] = vertex_at(ray[0], ray[1], ray[2]);
    }
    Part parts[2] = {part_with_maps(0, 3, &map, NULL), part_with_maps(3, 3, &map, NULL)};
    parts[0].tint = (vec3s){{0, 0, 0}};
    frame.parts = parts;
    frame.mesh = &(Mesh){.vertices = vertices,
                         .vertex_count = 6,
                         .indices = (uint32_t[]){0, 1, 2, 3, 4, 5},
                         .index_count = 6,
                         .part_count = 2};

    for (int samples = 16; samples <= 256; samples *= 4) {
        Error error;
        assert_ok(renderer->draw_steps(renderer, &frame, (Steps){samples, 0, samples}, &error));
        const Image *picture = renderer->read(renderer, &error);
        double light = 0;
        for (int y = 0; y < frame.height; y++)
            for (int x = 0; x < frame.width; x++)
                light += pixel_at(picture, x, y)[0] / 255.0;
        assert_that(fabs(light / area - 1) < 0.03, "%d samples: %.2f, not %.2f", samples, light,
                    area);
    }
    texture_free(&map);
}

static void earlier_frames_leave_no_trace(void **state)
{
    Renderer *renderer = renderer_of(state);
    Sheet *sheet = sheet_create();
    const uint64_t first = frame_hash(renderer, &sheet->frame);

    /* Many textures, each at the same address, and each in every wrap mode. */
    uint64_t seed = 3;
    for (int round = 0; round < 48; round++) {
        Texture color = texture_random(&seed, 1, 1, 1, 1);
        Frame other = frame_plain(1 + round * 3, 150 - round);
        Mesh small = sheet->mesh;
        small.part_count = 1;
        small.indices = (uint32_t[]){0, 1, 2};
        small.vertices =
            (Vertex[]){vertex_at(-9, -9, -1), vertex_at(9, -9, -1), vertex_at(0, 9, -1)};
        small.index_count = small.vertex_count = 3;
        for (int i = 0; i < 3; i++)
            small.vertices[i].uv = (vec2s){{5, 5}};
        other.mesh = &small;
        other.parts = (Part[]){part_with_maps(0, 3, &sheet->maps[1], &color)};
        for (Wrap wrap = WRAP_REPEAT; wrap <= WRAP_BORDER; wrap++) {
            other.sampler.wrap = wrap;
            const void *expected = wrap == WRAP_BORDER ? "\xff\0\xff" : color.images[0][0].data;
            assert_that(memcmp(pixel_at(frame_draw(renderer, &other), 0, 0), expected, 3) == 0,
                        "round %d shows a stale texture", round);
        }
        texture_free(&color);
    }
    assert_that(frame_hash(renderer, &sheet->frame) == first, "the same frame looks different");
    sheet_free(sheet);
}

static void a_matrix_that_is_not_finite_shows_the_background(void **state)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY};
    Renderer *renderer = renderer_of(state);
    Sheet *sheet = sheet_create();
    sheet->mesh.part_count = 0;
    const uint64_t background = frame_hash(renderer, &sheet->frame);
    sheet->mesh.part_count = 1;
    for (int i = 0; i < 9; i++) {
        Frame frame = sheet->frame;
        frame.model_view.raw[3][i / 3] = wild[i % 3];
        assert_that(frame_hash(renderer, &frame) == background, "round %d drew something", i);
    }
    sheet_free(sheet);
}

static void what_cannot_be_done_is_refused(void **state)
{
    Renderer *renderer = renderer_of(state);
    Error error;
    assert_that(!cpu_renderer_create(5, &error) && strstr(error.message, "5 lanes"), "5 lanes");
    assert_that(!renderer->read(renderer, &error), "a picture came before any frame");

    Frame frame = frame_plain(16385, 1);
    frame.mesh = &(Mesh){0};
    assert_that(!renderer->draw(renderer, &frame, &error) && strstr(error.message, "16384"),
                "the limit on a side was not named");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_EACH_WIDTH(threads_change_no_bit),
        AT_EACH_WIDTH(steps_may_be_taken_one_at_a_time),
        AT_EACH_WIDTH(slivers_get_every_sample),
        AT_EACH_WIDTH(earlier_frames_leave_no_trace),
        AT_EACH_WIDTH(a_matrix_that_is_not_finite_shows_the_background),
        AT_WIDTH(what_cannot_be_done_is_refused, 4),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
