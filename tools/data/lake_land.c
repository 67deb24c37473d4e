/* The land round the lake, as one height field: mountains, hills, and a spruce for each cell. */
#include "lake.h"

static const float NEAREST = 0.25F, FARTHEST = 17, HIGHEST = 3.2F, TREE_PITCH = 0.008F;

/* The land is lit from further right than the sun stands, or it would show only its dark side. */
static const Vec KEY = {0.8F, 0.2F, 0.566F, 0};

typedef struct {
    float x, z, half_width, half_depth, height;
} Hill;

/* The headlands and the island that frame the view ahead. */
static const Hill HILLS[] = {
    {-0.47F, 0.56F, 0.27F, 0.13F, 0.035F}, {-1.7F, 1.9F, 1.45F, 0.7F, 0.3F},
    {0.82F, 0.95F, 0.36F, 0.2F, 0.04F},    {2.6F, 3.0F, 1.9F, 0.9F, 0.25F},
    {0.1F, 0.92F, 0.055F, 0.05F, 0.005F},  {-0.3F, -0.8F, 0.6F, 0.25F, 0.06F},
};

/* Sharp crests. Each octave is strongest on the crests of the one before, so valleys are smooth. */
static float ridges(float x, float z, int octaves)
{
    float sum = 0, weight = 0.55F, crest = 1;
    for (int i = 0; i < octaves; i++) {
        float ridge = 1 - fabsf(noise_2d(x, z));
        sum += weight * crest * ridge * ridge;
        crest = min_of(0.25F + 1.15F * crest * ridge * ridge, 1);
        weight *= 0.48F;
        octave_next(&x, &z);
    }
    return sum;
}

static float ground_height(float x, float z, int octaves)
{
    float height = -0.01F, away = sqrtf(x * x + z * z);
    for (const Hill *hill = HILLS; hill < HILLS + COUNT(HILLS); hill++) {
        Vec off = vec((x - hill->x) / hill->half_width, 0, (z - hill->z) / hill->half_depth);
        height =
            max_of(height, hill->height * (1.3F * ramp(1.45F, 0, sqrtf(vec_dot(off, off))) - 0.3F));
    }
    if (height > 0)
        height *= 1 + 0.3F * noise_fractal(x * 2.3F, z * 2.3F, octaves / 2, 0.5F);

    /* The lake is longest ahead, and the mountains leave a gap under the sun. */
    float shore = 2.4F + 2 * ramp(0.5F, 1, z / away);
    if (away > shore) {
        float gap = 1 - 0.6F * ramp(0.9F, 1, (x * SUN[0] + z * SUN[2]) / away);
        float range = ramp(shore - 0.5F, shore + 5, away) * gap;
        height = max_of(height,
                        2.9F * range * ridges(x * 0.2F + 4.3F, z * 0.2F + 9.1F, octaves) - 0.06F);
    }
    return height;
}

/* How much of the ground at this height is forest. */
static float forest_cover(float x, float z, float ground)
{
    return ramp(0, 0.001F, ground) *
           ramp(0.62F, 0.42F, ground + 0.2F * noise_fractal(x * 3, z * 3, 3, 0.6F));
}

typedef struct {
    float height, shade; /* shade is each tree's own number in 0..1 */
    Vec outward;
} Tree;

/* The highest of the four nearest trees at this point. A tree is a cone with ragged sides. */
static Tree tree_at(float x, float z)
{
    Vec at = vec(x, 0, z) / TREE_PITCH + 4096;
    float ragged = 1 + 0.3F * noise_2d(x * 1300, z * 1300);
    Tree best = {0};
    for (int i = 0; i < 4; i++) {
        int column = (int)at[0] + i % 2, row = (int)at[2] + i / 2;
        uint32_t seed = (uint32_t)(column * 8209 + row);
        Vec off = at - vec((float)column, 4096, (float)row);
        off[0] += 0.8F * random_next(&seed) - 0.4F;
        off[2] += 0.8F * random_next(&seed) - 0.4F;
        float size = random_next(&seed);
        float height = 0.012F + 0.018F * size * size - 0.045F * ragged * sqrtf(vec_dot(off, off));
        if (height > best.height)
            best = (Tree){height, random_next(&seed), vec_unit(off)};
    }
    return best;
}

/* How much of the sun the land leaves visible from a point. */
static float sun_visible(Vec at)
{
    float visible = 1, way = 0.03F;
    for (int i = 0; i < 22 && visible > 0; i++) {
        Vec step = at + KEY * way;
        visible = min_of(visible, 0.5F + 22 * (step[1] - ground_height(step[0], step[2], 5)) / way);
        way *= 1.3F;
    }
    return ramp(0, 1, visible);
}

static Vec surface_light(Vec at, float ground, Tree tree)
{
    const float x = at[0], z = at[2], span = 0.001F * sqrtf(vec_dot(at, at));
    Vec normal = vec_unit(
        vec(ground - ground_height(x + span, z, 9), span, ground - ground_height(x, z + span, 9)));
    float mottle = noise_fractal(x * 6, z * 6 + ground * 14, 4, 0.7F);
    Vec colour = vec_mix(vec(0.1F, 0.11F, 0.04F), vec(0.15F, 0.135F, 0.125F) * (1 + 0.4F * mottle),
                         ramp(0.5F, 1, ground + 1.4F * (0.85F - normal[1])));
    float snow = ramp(
        0, 0.06F, 0.45F * min_of(ground - 1, 0.62F) + 0.07F * mottle + 0.8F * (normal[1] - 0.77F));
    colour = vec_mix(colour, vec(0.78F, 0.78F, 0.8F), snow);
    float open = 0.55F + 0.45F * normal[1];
    if (tree.height > 0) {
        /* Far trees are smaller than a pixel, and would show only as noise. */
        float near = 1 - 0.8F * ramp(0.001F, 0.005F, span);
        colour = vec_mix(vec(0.02F, 0.05F, 0.028F), vec(0.1F, 0.12F, 0.025F),
                         0.3F + near * (tree.shade * tree.shade - 0.3F));
        normal = vec_unit(normal + tree.outward * 1.2F * near);
        open = 0.3F + 0.9F * ramp(0, 0.022F, tree.height);
    }
    float sun = max_of(vec_dot(normal, KEY), 0);
    if (sun > 0)
        sun *= sun_visible(at + vec(0, 0.012F, 0));
    Vec sky = vec(0.17F, 0.25F, 0.43F) + vec(0.2F, 0.1F, 0.03F) * (0.6F + vec_dot(normal, KEY));
    return colour *
           (SUNLIGHT * vec(0.9F, 0.62F, 0.5F) * sun +
            sky * (1 - 0.5F * glow(vec_unit(at), 0.06F))) *
           open;
}

/* Distance turns things blue, or golden near the sun, and mist lies on the water. */
static Vec haze_over(Vec light, Vec direction, float way)
{
    float sunward = ramp(0.72F, 1.02F, vec_dot(direction, SUN));
    Vec haze = vec_mix(vec(0.09F, 0.15F, 0.29F), air_light(direction) * 0.75F,
                       0.15F + 0.85F * sunward * sunward);
    float mist = decay(direction[1] * way / 0.07F);
    light = vec_mix(haze, light, decay(way * (0.055F + 0.04F * sunward)));
    return vec_mix(haze * 1.2F + vec(0.14F, 0.15F, 0.19F), light, decay(way * 0.05F * mist));
}

bool land_light(Vec direction, float *reach, Vec *light)
{
    const float level = sqrtf(1 - direction[1] * direction[1]);
    for (*reach = max_of(*reach, NEAREST); *reach < FARTHEST; *reach *= 1.0011F) {
        Vec at = direction * (*reach / level);
        if (at[1] > HIGHEST)
            break;
        float ground = ground_height(at[0], at[2], 9);
        Tree tree = {0};
        if (ground > 0 && at[1] < ground + 0.03F) {
            tree = tree_at(at[0], at[2]);
            tree.height *= forest_cover(at[0], at[2], ground);
        }
        if (at[1] < ground + tree.height) {
            *light = haze_over(surface_light(at, ground, tree), direction, *reach / level);
            return true;
        }
    }
    return false;
}
