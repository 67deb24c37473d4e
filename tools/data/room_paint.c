/* Materials, their patterns, the lettering, and the view from the windows. */
#include "room.h"

static float lattice_value(int x, int y)
{
    uint32_t seed = (uint32_t)x * 7919U + (uint32_t)y * 104729U;
    return random_next(&seed);
}

/* Four octaves of smooth noise, from 0 to 1, with features about one unit wide. */
static float noise(float x, float y)
{
    float sum = 0;
    float weight = 8.0F / 15;
    for (int octave = 0; octave < 4; octave++) {
        int column = (int)floorf(x);
        int row = (int)floorf(y);
        Vec left = vec(lattice_value(column, row), lattice_value(column, row + 1), 0);
        Vec right = vec(lattice_value(column + 1, row), lattice_value(column + 1, row + 1), 0);
        Vec pair = vec_mix(left, right, ramp(0, 1, x - (float)column));
        sum += weight * (pair[0] + (pair[1] - pair[0]) * ramp(0, 1, y - (float)row));
        weight /= 2;
        x = 2.1F * x + 17;
        y = 2.1F * y + 5;
    }
    return sum;
}

/* The distance from x to the nearest whole number. */
static float zigzag(float x)
{
    return fabsf(x - floorf(x + 0.5F));
}

static float veins(float x, float y)
{
    return ramp(0.07F, 0, fabsf(noise(x, y) - 0.5F));
}

/* Pale and dark marble, laid on the diagonal. Each tile is cut from another part of the slab. */
static Vec floor_pattern(Vec spot)
{
    float u = (spot[0] + spot[2]) * 1.25F;
    float v = (spot[0] - spot[2]) * 1.25F;
    int column = (int)floorf(u);
    int row = (int)floorf(v);
    float cut = lattice_value(column, row);
    float vein = veins(u * 1.6F + 90 * cut, v * 0.9F);
    if (min_of(zigzag(u), zigzag(v)) < 0.008F)
        return vec(0.2F, 0.18F, 0.14F);
    if ((column + row) % 2)
        return vec_mix(vec(0.018F, 0.04F, 0.044F), vec(0.04F, 0.075F, 0.075F), vein);
    return vec_mix(vec(0.46F, 0.42F, 0.35F), vec(0.38F, 0.35F, 0.3F), vein) * (0.9F + 0.1F * cut);
}

static Vec marble_pattern(Vec spot)
{
    float vein = veins(3 * (spot[0] + spot[1]), 2 * (spot[1] + spot[2]));
    return vec_mix(vec(0.75F, 0.72F, 0.66F), vec(0.56F, 0.55F, 0.52F), vein);
}

static Vec wood_pattern(Vec spot)
{
    float grain = noise(30 * (spot[0] + spot[2]), 3 * spot[1]);
    return vec_mix(vec(0.11F, 0.04F, 0.015F), vec(0.3F, 0.13F, 0.045F), grain);
}

/* Rings of plain and scalloped bands round a rosette. */
static Vec rug_pattern(Vec spot)
{
    static const Vec dyes[] = {{0.012F, 0.028F, 0.06F},
                               {0.3F, 0.25F, 0.17F},
                               {0.26F, 0.14F, 0.035F},
                               {0.02F, 0.08F, 0.1F}};
    static const struct {
        float radius, scallop;
        int dye;
    } bands[] = {{0.1F, 0, 2},  {0.25F, 0.12F, 3}, {0.42F, 0.2F, 1}, {0.5F, 0.2F, 2},
                 {0.92F, 0, 0}, {0.96F, 0, 1},     {1.04F, 0.1F, 2}, {1.18F, 0, 3},
                 {1.22F, 0, 1}, {1.33F, 0, 0}};
    Vec heading = vec_unit(vec(spot[0], 0, spot[2]));
    float radius = vec_dot(spot, heading) / 1.42F;
    float wave = heading[0];
    for (int doubling = 0; doubling < 4; doubling++)
        wave = 2 * wave * wave - 1; /* the cosine of twice the angle */
    float pile = 0.75F + 0.5F * noise(25 * spot[0], 25 * spot[2]);
    for (int i = 0; i < COUNT(bands); i++) {
        if (radius < bands[i].radius + bands[i].scallop * (1 - sqrtf(max_of(1 - wave, 0) / 2)))
            return dyes[bands[i].dye] * pile;
    }
    return dyes[1] * pile;
}

/* The spine of a book, with gilt bands. z picks the binding. */
static Vec book_pattern(Vec spot)
{
    static const Vec bindings[] = {{0.3F, 0.04F, 0.03F}, {0.03F, 0.08F, 0.2F},
                                   {0.04F, 0.16F, 0.1F}, {0.55F, 0.3F, 0.06F},
                                   {0.6F, 0.52F, 0.38F}, {0.2F, 0.08F, 0.03F}};
    if (fabsf(fabsf(spot[1]) - 0.62F) < 0.05F)
        return vec(0.7F, 0.5F, 0.15F);
    return bindings[(int)(spot[2] * (float)COUNT(bindings)) % COUNT(bindings)];
}

/* A line through points on a grid where capitals are 12 high. */
typedef struct {
    char letter;
    int count;
    signed char points[14][2];
} Stroke;

static const Stroke STROKES[] = {
    {'E', 4, {{8, 12}, {0, 12}, {0, 0}, {8, 0}}},
    {'E', 2, {{0, 6}, {6, 6}}},
    {'M', 5, {{-1, 0}, {-1, 12}, {4, 2}, {9, 12}, {9, 0}}},
    {'B', 8, {{0, 6}, {0, 12}, {4, 12}, {6, 11}, {7, 9}, {6, 7}, {4, 6}, {0, 6}}},
    {'B', 8, {{4, 6}, {7, 5}, {8, 3}, {7, 1}, {5, 0}, {0, 0}, {0, 6}, {4, 6}}},
};

static float stroke_distance(const Stroke *stroke, Vec point)
{
    float nearest = INFINITY;
    for (int i = 1; i < stroke->count; i++) {
        Vec from = vec(stroke->points[i - 1][0], stroke->points[i - 1][1], 0);
        Vec along = vec(stroke->points[i][0], stroke->points[i][1], 0) - from;
        float t = min_of(max_of(vec_dot(point - from, along) / vec_dot(along, along), 0), 1);
        Vec miss = point - from - along * t;
        nearest = min_of(nearest, vec_dot(miss, miss));
    }
    return sqrtf(nearest);
}

static Vec sign_pattern(Vec spot)
{
    static const char text[] = "EMBM";
    static const float lefts[] = {-27.5F, -13, 3, 18};
    for (int i = 0; text[i]; i++) {
        Vec point = vec(spot[0] * 36 - lefts[i], spot[1] * 10.5F + 6, 0);
        for (int s = 0; s < COUNT(STROKES); s++) {
            if (STROKES[s].letter == text[i] && stroke_distance(&STROKES[s], point) < 1.1F)
                return vec_mix(vec(0.9F, 0.45F, 0.1F), vec(1, 0.78F, 0.36F), point[1] / 12);
        }
    }
    return vec(0.005F, 0.014F, 0.02F);
}

/* A low sun over ranges of hills. z picks the hills, and where the sun stands. */
static Vec picture_pattern(Vec spot)
{
    for (int range = 0; range < 4; range++) {
        float far = (float)range / 3;
        if (spot[1] < far * 0.7F - 1 + 0.7F * noise(1.3F * spot[0] + 9 * spot[2], 7 * far))
            return vec_mix(vec(0.01F, 0.04F, 0.07F), vec(0.3F, 0.36F, 0.42F), far * far);
    }
    Vec from_sun = vec(spot[0] + 0.6F - 2.4F * zigzag(spot[2]), spot[1] - 0.35F, 0);
    if (vec_dot(from_sun, from_sun) < 0.04F)
        return vec(0.95F, 0.85F, 0.6F);
    return vec_mix(vec(0.9F, 0.4F, 0.1F), vec(0.45F, 0.5F, 0.5F), ramp(0, 1.2F, spot[1]));
}

static const Material MATERIALS[] = {
    [TEAL] = {.colour = {0.028F, 0.15F, 0.21F}},
    [NAVY] = {.colour = {0.025F, 0.07F, 0.16F}},
    [IVORY] = {.colour = {0.74F, 0.72F, 0.67F}},
    [FLOOR] = {.colour = {0.24F, 0.24F, 0.21F},
               .mirror = {0.06F, 0.06F, 0.06F},
               .roughness = 0.016F,
               .pattern = floor_pattern},
    [RUG] = {.colour = {0.08F, 0.08F, 0.08F}, .pattern = rug_pattern},
    [MARBLE] = {.colour = {0.7F, 0.68F, 0.62F}, .pattern = marble_pattern},
    [SOOT] = {.colour = {0.02F, 0.018F, 0.016F}},
    [WOOD] = {.colour = {0.2F, 0.085F, 0.03F},
              .mirror = {0.03F, 0.03F, 0.03F},
              .roughness = 0.08F,
              .pattern = wood_pattern},
    [BRASS] = {.colour = {0.5F, 0.3F, 0.07F}, .mirror = {0.6F, 0.4F, 0.13F}, .roughness = 0.12F},
    [MUSTARD] = {.colour = {0.5F, 0.25F, 0.035F}},
    [RUST] = {.colour = {0.4F, 0.11F, 0.035F}},
    [LEAF] = {.colour = {0.06F, 0.17F, 0.035F},
              .mirror = {0.02F, 0.02F, 0.02F},
              .roughness = 0.15F,
              .glow = 0.08F},
    [CHINA] = {.colour = {0.72F, 0.74F, 0.72F},
               .mirror = {0.06F, 0.06F, 0.06F},
               .roughness = 0.02F},
    [BOOK] = {.colour = {0.28F, 0.2F, 0.14F}, .pattern = book_pattern},
    [SIGN] = {.colour = {0.1F, 0.08F, 0.04F}, .glow = 0.9F, .pattern = sign_pattern},
    [PICTURE] = {.colour = {0.35F, 0.3F, 0.25F}, .glow = 0.2F, .pattern = picture_pattern},
    [SHADE] = {.colour = {0.6F, 0.32F, 0.11F}, .glow = 4},
    [OPAL] = {.colour = {0.6F, 0.46F, 0.27F}, .glow = 7},
    [FLAME] = {.colour = {0.6F, 0.2F, 0.03F}, .glow = 5},
};

const Material *material_get(MaterialId id)
{
    return &MATERIALS[id];
}

/* The sky without its clouds, and the land as one colour. It pales towards the sun. */
Vec sky_colour(Vec direction)
{
    if (direction[1] < 0)
        return vec(0.4F, 0.44F, 0.25F);
    Vec clear =
        vec_mix(vec(0.95F, 1.0F, 1.05F), vec(0.15F, 0.38F, 1.0F), ramp(-0.1F, 0.36F, direction[1]));
    float glare = ramp(-0.3F, 1, vec_dot(direction, vec(0.5F, 0.4F, -0.75F)));
    return clear + vec(1.2F, 1.15F, 1.0F) * glare;
}

Vec landscape_colour(Vec direction)
{
    /* From near to far: the height of each skyline, how much and how fast it varies. */
    static const struct {
        Vec colour;
        float level, swing, pace;
    } ranges[] = {
        {{0.055F, 0.125F, 0.035F}, -0.14F, 0.1F, 22}, {{0.32F, 0.38F, 0.09F}, -0.09F, 0.1F, 5},
        {{0.09F, 0.2F, 0.11F}, -0.045F, 0.09F, 8},    {{0.14F, 0.27F, 0.38F}, -0.03F, 0.14F, 7},
        {{0.28F, 0.39F, 0.62F}, -0.02F, 0.22F, 9},
    };
    Vec heading = vec_unit(direction * vec(1, 0, 1));
    float rise = direction[1];
    for (int i = 0; i < COUNT(ranges); i++) {
        Vec at = heading * ranges[i].pace + 31 * (float)i;
        float below = ranges[i].level + ranges[i].swing * noise(at[0], at[2]) - rise;
        if (below > 0) {
            float mottle = 0.7F + 0.6F * noise(4 * (at[0] + at[2]), 70 * rise);
            float mist = 0.04F * (float)i * ramp(0, 0.06F, below);
            return vec_mix(ranges[i].colour * mottle, vec(1, 1.1F, 1.1F), mist);
        }
    }
    Vec overhead = direction * (2.6F / (rise + 0.25F));
    float cloud = ramp(0.5F, 0.72F, noise(overhead[0] + 40, overhead[2]));
    return vec_mix(sky_colour(direction), vec(2.4F, 2.25F, 2.1F), cloud * cloud);
}
