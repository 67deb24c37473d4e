/* Writes the built-in height maps: 256 x 256, 16-bit little-endian, top row first.
 *
 * Each map is a function of (u, v) with period 1, so it tiles without a seam. Lengths and heights
 * are fractions of the map's width. Only + - * /, sqrt and vec_turn() round, so every machine
 * gives the same bytes. */
#include "common.h"

#include <stdio.h>

enum { SIDE = 256 };

typedef struct {
    const char *name;
    double (*height)(double u, double v);
} Map;

/* The signed distance from x to the nearest multiple of the period. */
static double offset_wrap(double x, double period)
{
    return x - period * floor(x / period + 0.5);
}

/* max(a, b), with the corner rounded wherever a and b are closer than the width. */
static double max_rounded(double a, double b, double width)
{
    double overlap = fmax(width - fabs(a - b), 0);
    return fmax(a, b) + overlap * overlap / (4 * width);
}

/* Rises from 0 to 1 as x does, level at both ends. */
static double step_smooth(double x)
{
    double t = fmin(fmax(x, 0), 1);
    return t * t * (3 - 2 * t);
}

/* A fixed random number in 0..1 for each key. */
static double random_at(uint32_t key)
{
    for (int pass = 0; pass < 3; pass++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6dU + 0x9e3779b9U;
    return (key >> 8) / 16777216.0;
}

/* Spherical caps in diagonal rows on a flat ground, each with a small fillet at its foot. */
static double studs_height(double u, double v)
{
    const double pitch = 1.0 / 2;
    const double foot = 0.118;
    const double sphere = (foot * foot + DEPTH * DEPTH) / (2 * DEPTH);
    double x = offset_wrap(u + v, pitch);
    double y = offset_wrap(u - v, pitch);
    double cap = sqrt(fmax(sphere * sphere - (x * x + y * y) / 2, 0)) - (sphere - DEPTH);
    return max_rounded(cap, 0, 0.005);
}

/* Glazed tiles in a running bond: a rounded edge, a slight crown and a flat joint. */
static double tiles_height(double u, double v)
{
    const double width = 1.0 / 2;
    const double height = 1.0 / 4;
    const double joint = 0.002;
    const double bevel = 0.03;
    double x = offset_wrap(u + floor(v / height) * width / 2, width);
    double y = offset_wrap(v - height / 2, height);
    double inset = -max_rounded(fabs(x) - width / 2, fabs(y) - height / 2, 0.02) - joint;
    double crown = 0.05 * (width * width / 4 - x * x) + 0.1 * (height * height / 4 - y * y);
    return step_smooth(inset / bevel) * (0.006 + crown);
}

/* Overlapping shallow dents, one in each cell of a staggered grid. The deepest dent wins. */
static double hammered_height(double u, double v)
{
    const uint32_t cells = 6;
    double cut = -1;
    for (uint32_t i = 0; i < cells * cells; i++) {
        uint32_t row = i / cells;
        double centre_u = (i % cells + 0.5 * (row % 2) + 0.6 * random_at(3 * i)) / cells;
        double centre_v = (row + 0.6 * random_at(3 * i + 1)) / cells;
        double x = offset_wrap(u - centre_u, 1);
        double y = offset_wrap(v - centre_v, 1);
        double dent = 0.002 * random_at(3 * i + 2) - 1.1 * (x * x + y * y);
        cut = max_rounded(cut, dent, 0.005);
    }
    return 0.01 - cut;
}

/* Rings that spread from three drops, fade and cross. A drop reaches into the next tiles. */
static double ripples_height(double u, double v)
{
    static const struct {
        double u, v, wavelength, reach;
    } drops[] = {{0.3, 0.35, 0.15, 0.8}, {0.78, 0.8, 0.12, 0.6}, {0.85, 0.2, 0.09, 0.3}};
    double height = DEPTH / 2;
    for (size_t i = 0; i < sizeof drops / sizeof *drops; i++) {
        for (int tile_v = -1; tile_v <= 1; tile_v++) {
            for (int tile_u = -1; tile_u <= 1; tile_u++) {
                double x = u + tile_u - drops[i].u;
                double y = v + tile_v - drops[i].v;
                double radius = sqrt(x * x + y * y);
                double wave = step_smooth(2 * fabs(offset_wrap(radius / drops[i].wavelength, 1)));
                double fade = step_smooth(1 - radius / drops[i].reach);
                height += 0.042 * drops[i].wavelength * fade * (wave - 0.5);
            }
        }
    }
    return height;
}

/* Random waves that each fit the tile a whole number of times, between `fewest` and `most`. Their
 * slopes add up to about 1. `stretch` over 1 favours crests that lie along u. */
static double waves_sum(double u, double v, uint32_t seed, double fewest, double most,
                        double stretch)
{
    enum { WAVES = 120 };
    double sum = 0;
    for (uint32_t key = seed; key < seed + 3 * WAVES; key += 3) {
        double share = random_at(key), count = fewest + (most - fewest) * share * share;
        Vec heading = vec_turn((float)random_at(key + 1));
        double along_u = round(count * heading[0] / stretch), along_v = round(count * heading[1]);
        sum += vec_turn((float)offset_wrap(along_u * u + along_v * v + random_at(key + 2), 1))[1] /
               count;
    }
    return sum / (6.28 * sqrt(WAVES / 2.0));
}

/* Open water in a light wind. */
static double waves_height(double u, double v)
{
    return DEPTH / 2 + 0.25 * waves_sum(u, v, 1000, 3, 30, 1.3);
}

/* A column of rising air. Its eddies die away towards the left and right edges. */
static double heat_height(double u, double v)
{
    double column = step_smooth(1.15 - 2.3 * fabs(u - 0.5));
    return DEPTH / 2 + 0.55 * column * waves_sum(u, v, 2000, 12, 44, 1);
}

/* Obscure glass: pebbles of uneven size and shape, pressed into a sheet. */
static double pebbles_height(double u, double v)
{
    const uint32_t cells = 8;
    double bent_u = u + 0.25 * waves_sum(u, v, 3000, 2, 9, 1);
    double bent_v = v + 0.25 * waves_sum(u, v, 4000, 2, 9, 1);
    double top = -1;
    for (uint32_t i = 0; i < cells * cells; i++) {
        uint32_t row = i / cells;
        double x =
            offset_wrap(bent_u - (i % cells + 0.5 * (row % 2) + 0.7 * random_at(2 * i)) / cells, 1);
        double y = offset_wrap(bent_v - (row + 0.7 * random_at(2 * i + 1)) / cells, 1);
        top = max_rounded(top, -3.6 * (x * x + y * y), 0.016);
    }
    return 0.04 + top;
}

static bool map_write(const Map *map, const char *folder)
{
    static uint8_t bytes[2 * SIDE * SIDE];
    uint8_t *next = bytes;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            double height = map->height((column + 0.5) / SIDE, 1 - (row + 0.5) / SIDE);
            long value = lround(fmin(fmax(height / DEPTH, 0), 1) * UINT16_MAX);
            *next++ = (uint8_t)(value & 0xff);
            *next++ = (uint8_t)(value >> 8);
        }
    }
    return raw_write(folder, "", map->name, bytes, sizeof bytes);
}

int main(int argc, char **argv)
{
    static const Map maps[] = {
        {"studs", studs_height},     {"tiles", tiles_height}, {"hammered", hammered_height},
        {"ripples", ripples_height}, {"waves", waves_height}, {"heat", heat_height},
        {"pebbles", pebbles_height},
    };
    if (argc != 2) {
        fputs("usage: heights DIR\n", stderr);
        return 2;
    }
    for (int i = 0; i < COUNT(maps); i++)
        if (!map_write(&maps[i], argv[1]))
            return 2;
    return 0;
}
