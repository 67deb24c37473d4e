#include "cpu_frame.h"

#include "base/memory.h"

int renderer_open(void **state)
{
    Error error;
    *state = cpu_renderer_create(*(const int *)*state, &error);
    return 0;
}

int renderer_close(void **state)
{
    Renderer *renderer = *state;
    if (renderer)
        renderer->destroy(renderer);
    return 0;
}

Renderer *renderer_of(void **state)
{
    if (!*state)
        test_skip("this processor lacks a vector width");
    return *state;
}

Frame frame_plain(int width, int height)
{
    const mat3s same = {.m00 = 1, .m11 = 1, .m22 = 1};
    return (Frame){
        .width = width,
        .height = height,
        .projection = {.m00 = (float)height / (float)width,
                       .m11 = 1,
                       .m22 = (float)((FRAME_FAR + FRAME_NEAR) / (FRAME_NEAR - FRAME_FAR)),
                       .m23 = -1,
                       .m32 = (float)(2 * FRAME_FAR * FRAME_NEAR / (FRAME_NEAR - FRAME_FAR))},
        .model_view = {.m00 = 1, .m11 = 1, .m22 = 1, .m33 = 1},
        .technique = TECHNIQUE_PHONG,
        .view = VIEW_COLOR,
        .tiles = {{1, 1}},
        .bump_tiles = {{1, 1}},
        .env_tiles = {{1, 1}},
        .sampler = {.filter = FILTER_LINEAR, .anisotropy = 1},
        .reflection_to_cube = same,
        .background_to_cube = same,
        .plain_background = true,
    };
}

void frame_ray(const Frame *frame, double x, double y, double ray[3])
{
    ray[0] = (2 * x / frame->width - 1 + frame->projection.m20) / frame->projection.m00;
    ray[1] = (1 - 2 * y / frame->height + frame->projection.m21) / frame->projection.m11;
    ray[2] = -1;
}

const Image *frame_draw(Renderer *renderer, const Frame *frame)
{
    Error error;
    assert_ok(renderer->draw(renderer, frame, &error));
    const Image *picture = renderer->read(renderer, &error);
    assert_ok(picture);
    return picture;
}

const uint8_t *pixel_at(const Image *picture, int x, int y)
{
    return (const uint8_t *)image_row(picture, y) + 4 * (size_t)x;
}

Vertex vertex_at(double x, double y, double z)
{
    return (Vertex){
        .position = {{(float)x, (float)y, (float)z}},
        .normal = {{0, 0, 1}},
        .tangent = {{1, 0, 0}},
        .handedness = 1,
    };
}

Texture texture_random(uint64_t *seed, int faces, int width, int height, int levels)
{
    Error error;
    Texture texture = {.faces = faces, .serial = serial_next()};
    for (; texture.levels < levels && width + height > 0; width /= 2, height /= 2) {
        for (int face = 0; face < faces; face++) {
            Image *image = &texture.images[face][texture.levels];
            assert_ok(image_alloc(image, width + !width, height + !height, 4, SAMPLE_U8, &error));
            for (int i = 0; i < image->width * image->height; i++)
                ((uint32_t *)image->data)[i] = random_next(seed);
        }
        texture.levels++;
    }
    return texture;
}

double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
