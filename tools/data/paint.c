/* Writes the painted surfaces: a worn steel plate, one pane of a window, and the glow of hot air.
 *
 * A surface's colour map (RGB), gloss map (grey) and heights (16-bit) all
 * come from one function of (u, v), so the wear lies where the relief is. Lengths and heights are
 * fractions of the map's width, and colours are stored values. */
#include "common.h"

#include <stdio.h>

enum { PLATE_SIDE = 512, PANE_SIDE = 192, GLOW_SIDE = 64 };
enum { COLOUR_ALONE, WITH_GLOSS, WITH_HEIGHTS };

typedef struct {
    Vec colour;
    float gloss, height;
} Surface;

/* Lays `coat` over the surface, to the extent `cover`. A coat's height is its thickness. */
static void surface_coat(Surface *surface, Surface coat, float cover)
{
    surface->colour = vec_mix(surface->colour, coat.colour, cover);
    surface->gloss += (coat.gloss - surface->gloss) * cover;
    surface->height += coat.height * cover;
}

/* The signed distance from x to the nearest multiple of the period. */
static float offset_wrap(float x, float period)
{
    return x - period * floorf(x / period + 0.5F);
}

static float edge_distance(float u, float v)
{
    return 0.5F - max_of(fabsf(u - 0.5F), fabsf(v - 0.5F));
}

/* Tread plate: pointed ribs that lie along the two diagonals in turn. From 0 to 1. */
static float tread_rib(float u, float v)
{
    const float pitch = 0.152F;
    float rib = 0;
    for (int turned = 0; turned < 2; turned++) {
        float x = offset_wrap(u - 0.5F + pitch / 2 * (float)turned, pitch);
        float y = offset_wrap(v - 0.5F + pitch / 2 * (float)turned, pitch);
        float along = (turned ? x + y : x - y) / 0.092F, across = (turned ? x - y : x + y) / 0.024F;
        rib += ramp(0, 0.95F, 1 - along * along - sqrtf(across * across + 0.03F));
    }
    return rib;
}

/* Straight scratches, from 0 to 1. */
static float scratches(float u, float v)
{
    float deepest = 0;
    uint32_t seed = 5;
    for (int i = 0; i < 70; i++) {
        Vec off = vec(u, v, 0), heading = vec(1, 0, 0);
        off[0] -= random_next(&seed);
        off[1] -= random_next(&seed);
        heading[1] = 2.4F * random_next(&seed) - 0.8F;
        heading = vec_unit(heading);
        float length = 0.02F + 0.13F * random_next(&seed), along = vec_dot(off, heading);
        float across = vec_cross(off, heading)[2] + 0.4F * along * along;
        deepest = max_of(deepest, ramp(0.0022F, 0, fabsf(across)) * ramp(length, 0, fabsf(along)));
    }
    return deepest;
}

/* Tread plate in a riveted frame. The frame's warning stripes are chipped, rust creeps in from the
 * joint, and boots have kept the ribs bright. */
static Surface plate_surface(float u, float v)
{
    const float frame = 0.1F, inset = edge_distance(u, v), inside = ramp(0, 0.012F, inset - frame);
    const float blotch = noise_fractal(u * 3.3F + 2, v * 2.6F + 7, 7, 0.66F);
    const float grain = noise_fractal(u * 70, v * 70, 3, 0.7F), scratch = scratches(u, v);
    const float rib = tread_rib(u, v) * ramp(0.008F, 0.03F, inset - frame);
    const float joint = ramp(0.008F, 0.001F, fabsf(inset - frame));
    const Vec to_rivet = vec(offset_wrap(u - 0.05F, 0.18F), offset_wrap(v - 0.05F, 0.18F), 0);
    const float rivet = inset < frame ? sqrtf(vec_dot(to_rivet, to_rivet)) / 0.021F : 9;

    const float brushed = noise_fractal(u * 5, v * 170, 2, 0.7F);
    Surface surface = {vec(0.09F, 0.1F, 0.115F), 0.95F, 0.012F + 0.000025F * brushed};
    float scuffed = ramp(-0.7F, 1, noise_fractal(u * 4 + 9, v * 6, 7, 0.72F) + 0.3F * brushed) *
                    ramp(0.3F, 0, rib);
    surface_coat(&surface, (Surface){vec(0.4F, 0.42F, 0.45F), 0.35F, 0}, 0.8F * scuffed);
    surface.height +=
        0.006F * rib - 0.003F * joint - 0.0002F * scratch - 0.01F * ramp(0.016F, -0.01F, inset);
    surface.height +=
        inside * (0.3F * (u - frame) * (1 - frame - u) * (v - frame) * (1 - frame - v) * 2 +
                  0.0016F * noise_fractal(u * 5 + 1.5F, v * 5, 3, 0.27F));
    surface.height += 0.009F * ramp(-0.25F, 1.3F, 1 - rivet * rivet) * ramp(1.15F, 0.9F, rivet);

    float stripe = ramp(-0.002F, 0.002F, fabsf(offset_wrap(u + v, 0.2F)) - 0.05F);
    Vec paint = vec_mix(vec(0.95F, 0.68F, 0.08F), vec(0.07F, 0.07F, 0.08F), stripe);
    float chips = noise_fractal(u * 11, v * 11, 5, 0.68F) + 0.9F * scratch +
                  0.8F * ramp(0.025F, 0.055F, fabsf(inset - frame / 2)) +
                  1.5F * ramp(1.5F, 0.7F, rivet);
    surface_coat(&surface, (Surface){paint * (0.88F + 0.15F * blotch), 0.1F, 0.0002F},
                 (1 - inside) * ramp(0.56F, 0.46F, chips));

    float damp = 0.75F * blotch +
                 0.75F * ramp(0.13F, 0, fabsf(inset - frame)) * (0.35F + 0.65F * inside) +
                 0.3F * (u - v) + 0.1F * grain - 1.1F * rib - 0.5F * scratch +
                 0.55F * ramp(0.7F, 0, fabsf(rivet - 1.25F)) - ramp(1, 0.6F, rivet);
    Vec rust = vec_mix(vec(0.62F, 0.3F, 0.11F), vec(0.27F, 0.13F, 0.08F),
                       ramp(0.4F, 1.4F, damp + 0.35F * grain));
    surface_coat(&surface, (Surface){vec(0.3F, 0.22F, 0.14F), 0.35F, 0},
                 inside * 0.7F * ramp(0, 0.6F, damp));
    surface_coat(&surface, (Surface){rust, 0.02F, 0.0003F + 0.0005F * grain},
                 ramp(0.45F, 0.68F, damp));
    surface_coat(&surface, (Surface){vec(0.05F, 0.03F, 0.02F), 0, 0}, 0.9F * joint);
    surface_coat(&surface, (Surface){vec(0.5F, 0.5F, 0.52F), 0.5F, 0}, 0.5F * scratch * inside);
    return surface;
}

/* Glass between white glazing bars, steamed up towards its edges. The shading of the bars' moulding
 * is painted on, as if lit from the upper right. */
static Surface pane_surface(float u, float v)
{
    const float bar = 0.05F, inset = edge_distance(u, v);
    Surface surface = {vec(0.05F, 0.08F, 0.085F), 0.92F, 0};
    float x = 2 * u - 1, y = 2 * v - 1, rim = 1 - (1 - x * x * x * x) * (1 - y * y * y * y);
    surface_coat(&surface, (Surface){vec(0.72F, 0.85F, 0.88F), 0.2F, 0}, 0.06F + 0.5F * rim * rim);

    float facing = fabsf(x) > fabsf(y) ? (x > 0 ? 0.72F : 0.9F) : (y > 0 ? 0.55F : 1.05F);
    float shade = 0.94F + (facing - 0.94F) * ramp(0.018F, 0.026F, inset) * (0.55F + 9 * inset);
    surface_coat(&surface, (Surface){vec(0.1F, 0.13F, 0.13F), 0.1F, 0},
                 0.8F * ramp(bar + 0.012F, bar, inset));
    surface_coat(&surface, (Surface){vec(0.95F, 0.95F, 0.92F) * shade, 0, 0},
                 ramp(bar + 0.003F, bar - 0.003F, inset));
    return surface;
}

/* Firelight in a plume that widens as it rises. It is black at the map's edges. */
static Surface glow_surface(float u, float v)
{
    Vec off = vec(u - 0.5F, 1.3F * (v - 0.07F), 0);
    float core = 1 / (1 + 190 * vec_dot(off, off));
    float plume = ramp(0.16F + 0.34F * v, 0, fabsf(off[0])) * ramp(1, 0.1F, v);
    Vec colour = vec(0.8F, 0.36F, 0.04F) * core + vec(0.36F, 0.11F, 0) * plume;
    float inside = ramp(0.01F, 0.06F, v) * ramp(0.99F, 0.7F, v) * ramp(0.49F, 0.2F, fabsf(off[0]));
    return (Surface){.colour = colour * inside};
}

static long quantized(float value, int most)
{
    return lroundf(min_of(max_of(value, 0), 1) * (float)most);
}

static bool maps_write(const char *folder, const char *name, Surface (*surface_at)(float, float),
                       int side, int maps)
{
    enum { MOST = PLATE_SIDE * PLATE_SIDE };
    static uint8_t colours[MOST][3], gloss[MOST], heights[MOST][2];
    size_t count = (size_t)side * (size_t)side;
    for (size_t i = 0; i < count; i++) {
        size_t row = i / (size_t)side, column = i % (size_t)side;
        Surface surface =
            surface_at(((float)column + 0.5F) / (float)side, 1 - ((float)row + 0.5F) / (float)side);
        for (int channel = 0; channel < 3; channel++)
            colours[i][channel] = (uint8_t)quantized(surface.colour[channel], UINT8_MAX);
        gloss[i] = (uint8_t)quantized(surface.gloss, UINT8_MAX);
        long height = quantized(surface.height / (float)DEPTH, UINT16_MAX);
        heights[i][0] = (uint8_t)(height & 0xff);
        heights[i][1] = (uint8_t)(height >> 8);
    }
    return raw_write(folder, name, "-color", (uint8_t *)colours, 3 * count) &&
           (maps < WITH_GLOSS || raw_write(folder, name, "-gloss", gloss, count)) &&
           (maps < WITH_HEIGHTS || raw_write(folder, name, "", (uint8_t *)heights, 2 * count));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: paint DIR\n", stderr);
        return 2;
    }
    bool written = maps_write(argv[1], "plate", plate_surface, PLATE_SIDE, WITH_HEIGHTS) &&
                   maps_write(argv[1], "pane", pane_surface, PANE_SIDE, WITH_GLOSS) &&
                   maps_write(argv[1], "glow", glow_surface, GLOW_SIDE, COLOUR_ALONE);
    return written ? 0 : 2;
}
