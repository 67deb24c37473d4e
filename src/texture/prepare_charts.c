/* The textures that are drawn here in place of being read. */
#include "texture/prepare.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { CHART_SIDE = 256, CHART_CELL = 32 };

#define RING_RADIUS 112.0f
#define RING_HALF_WIDTH 0.75f
#define OUTLINE_WIDTH 3.0f

/* The strokes of the F: left, top, right and bottom, in texels from the upper left. */
static const float strokes[][4] = {{88, 56, 116, 200}, {88, 56, 180, 82}, {88, 114, 164, 140}};

const uint8_t level_colors[TEXTURE_LEVEL_LIMIT][3] = {
    {230, 50, 50},   {245, 145, 30}, {240, 225, 50},  {70, 190, 70},
    {50, 205, 215},  {55, 95, 230},  {150, 70, 210},  {245, 130, 200},
    {245, 245, 245}, {140, 90, 45},  {160, 240, 170}, {20, 105, 100},
    {150, 150, 150}, {115, 20, 55},  {190, 190, 250}, {45, 45, 45},
};

/* From the F, or 0 inside it. */
static float letter_distance(float x, float y)
{
    float nearest = CHART_SIDE;
    for (size_t i = 0; i < COUNT_OF(strokes); i++) {
        float across = fmaxf(fmaxf(strokes[i][0] - x, x - strokes[i][2]), 0);
        float down = fmaxf(fmaxf(strokes[i][1] - y, y - strokes[i][3]), 0);
        nearest = fminf(nearest, sqrtf(across * across + down * down));
    }
    return nearest;
}

/* Paints over a texel whose centre lies `inside` texels within a shape. */
static void paint(float color[3], float grey, float inside)
{
    float coverage = fminf(fmaxf(inside + 0.5f, 0), 1);
    for (int c = 0; c < 3; c++)
        color[c] += coverage * (grey - color[c]);
}

static void chart_texel(int column, int row, float color[3])
{
    float x = (float)column + 0.5f, y = (float)row + 0.5f;
    float u = x / CHART_SIDE, v = 1 - y / CHART_SIDE;
    bool light = (column / CHART_CELL + row / CHART_CELL) % 2 == 0;
    color[0] = 0.76f * u + (light ? 0.2f : 0.06f);
    color[1] = 0.76f * v + (light ? 0.2f : 0.06f);
    color[2] = light ? 0.62f : 0.36f;

    float radius = CHART_SIDE * sqrtf((u - 0.5f) * (u - 0.5f) + (v - 0.5f) * (v - 0.5f));
    float from_letter = letter_distance(x, y);
    paint(color, 1, RING_HALF_WIDTH - fabsf(radius - RING_RADIUS));
    paint(color, 0.08f, OUTLINE_WIDTH - from_letter);
    paint(color, 1, 0.5f - 2 * from_letter);
}

bool prepare_chart(Texture *chart, Error *error)
{
    Image image;
    *chart = (Texture){0};
    if (!image_alloc(&image, CHART_SIDE, CHART_SIDE, 3, SAMPLE_U8, error))
        return false;
    for (int y = 0; y < CHART_SIDE; y++) {
        float row[CHART_SIDE][3];
        for (int x = 0; x < CHART_SIDE; x++)
            chart_texel(x, y, row[x]);
        image_put_span(&image, 0, y, CHART_SIDE, row[0]);
    }
    *chart = texture_of_image(image);
    if (prepare_color(chart, error))
        return true;
    texture_free(chart);
    return false;
}

static void fill(Image *image, const uint8_t color[3])
{
    const uint8_t texel[4] = {color[0], color[1], color[2], UINT8_MAX};
    for (int x = 0; x < image->width; x++)
        memcpy(image_texel(image, x, 0), texel, sizeof texel);
    for (int y = 1; y < image->height; y++)
        memcpy(image_row(image, y), image->data, image_row_size(image));
}

bool prepare_level_colors(const Texture *like, Texture *colors, Error *error)
{
    *colors = (Texture){.faces = 1, .levels = like->levels, .serial = serial_next()};
    for (int level = 0; level < like->levels; level++) {
        const Image *size = &like->images[0][level];
        Image *image = &colors->images[0][level];
        if (!image_alloc(image, size->width, size->height, 4, SAMPLE_U8, error)) {
            texture_free(colors);
            return false;
        }
        fill(image, level_colors[level]);
    }
    return true;
}
