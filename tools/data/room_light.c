/* Light from the sun, the sky and the lamps, and its bounces.
 *
 * The first bounce is traced for every sample. Later ones, which are smooth, are read from a
 * coarse grid of probes. "Light" on a surface is its irradiance over pi: what it would send back
 * if it were white. */
#include "room.h"

#include <stdlib.h>
#include <string.h>

enum { PROBES_X = 20, PROBES_Y = 12, PROBES_Z = 24, PROBES = PROBES_X * PROBES_Y * PROBES_Z };
enum { PROBE_RAYS = 384, BOUNCES = 3 };

static const Vec EYE = {0, 1.5F, 0};
static const Vec TO_SUN = {0.84F, 0.46F, -0.288F};
static const Vec SUN_POWER = {7.0F, 5.2F, 3.2F};
static const float SUN_SPREAD = 0.009F;

/* The sky lights the room more strongly than it shows, as in a photograph blended from two
 * exposures. */
static const Vec SKY_GAIN = {3.6F, 3.6F, 3.5F};

/* The light on surfaces that face +x, -x, +y, -y, +z and -z. */
typedef struct {
    Vec side[6];
} Probe;

struct Lighting {
    const Mesh *mesh;
    const Tree *tree;
    Probe probes[PROBES];
    Probe next[PROBES];
};

/* The steps are the inverse powers of the plastic number, which leave no clumps and no gaps. */
Vec square_point(uint32_t seed, int index)
{
    float x = random_next(&seed) + 0.75487767F * (float)index;
    float y = random_next(&seed) + 0.56984029F * (float)index;
    return vec(x - floorf(x), y - floorf(y), 0);
}

/* Maps the unit square evenly to the unit sphere. */
static Vec sphere_point(Vec square)
{
    float z = 2 * square[0] - 1;
    return vec_turn(square[1]) * sqrtf(1 - z * z) + vec(0, 0, z);
}

static Vec sun_light(const Lighting *lighting, const Hit *hit, Vec jitter)
{
    Vec direction = TO_SUN + jitter * SUN_SPREAD;
    float cosine = vec_dot(hit->normal, direction);
    if (cosine <= 0 || tree_blocks(lighting->tree, hit->point, direction, ROOM_FRONT * 4))
        return vec(0, 0, 0);
    return SUN_POWER * cosine;
}

static Vec lamp_light(const Lamp *lamp, Vec point, Vec normal)
{
    Vec offset = lamp->centre - point;
    float squared = vec_dot(offset, offset) + lamp->radius * lamp->radius;
    return lamp->power * (max_of(vec_dot(normal, offset), 0) / (squared * sqrtf(squared)));
}

static bool lamp_reaches(const Lighting *lighting, const Lamp *lamp, Vec point, Vec jitter)
{
    Vec offset = lamp->centre + jitter * (lamp->radius / 2) - point;
    float reach = sqrtf(vec_dot(offset, offset)) - 1.5F * lamp->radius;
    return !tree_blocks(lighting->tree, point, vec_unit(offset), reach);
}

/* The light of all lamps, shadowed by a ray to one of them, chosen by its share of the total. */
static Vec lamps_light(const Lighting *lighting, const Hit *hit, float choice, Vec jitter)
{
    const Mesh *mesh = lighting->mesh;
    Vec total = {0};
    float running[MAX_LAMPS];
    for (int i = 0; i < mesh->lamp_count; i++) {
        total += lamp_light(&mesh->lamps[i], hit->point, hit->normal);
        running[i] = total[0];
    }
    for (int i = 0; i < mesh->lamp_count; i++) {
        if (running[i] > choice * total[0])
            return lamp_reaches(lighting, &mesh->lamps[i], hit->point, jitter) ? total : (Vec){0};
    }
    return total;
}

/* Probes sit at the centres of equal cells that fill the room. */
static const Vec GRID_CORNER = {-ROOM_HALF_WIDTH, 0, ROOM_BACK};
static const Vec GRID_CELL = {2 * ROOM_HALF_WIDTH / PROBES_X, ROOM_HEIGHT / PROBES_Y,
                              (ROOM_FRONT - ROOM_BACK) / PROBES_Z, 1};

/* The light of everything but the sun, blended from the eight probes just off the surface. */
static Vec probes_light(const Lighting *lighting, const Hit *hit)
{
    static const int counts[3] = {PROBES_X, PROBES_Y, PROBES_Z};
    static const int strides[3] = {1, PROBES_X, PROBES_X * PROBES_Y};
    Vec place = (hit->point - GRID_CORNER) / GRID_CELL + hit->normal * 0.6F - 0.5F;
    int first = 0;
    for (int axis = 0; axis < 3; axis++) {
        float inside = min_of(max_of(place[axis], 0), (float)counts[axis] - 1.001F);
        int cell = (int)inside;
        first += cell * strides[axis];
        place[axis] = inside - (float)cell;
    }
    Vec light = {0};
    for (int corner = 0; corner < 8; corner++) {
        int index = first;
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int step = corner >> axis & 1;
            index += step * strides[axis];
            weight *= step ? place[axis] : 1 - place[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            float part = hit->normal[axis];
            light += lighting->probes[index].side[2 * axis + (part < 0)] * (weight * part * part);
        }
    }
    return light;
}

/* The light that arrives from a direction, other than straight from the sun or a lamp. */
static Vec bounce_light(const Lighting *lighting, Vec from, Vec direction)
{
    Hit hit;
    if (!tree_hit(lighting->tree, from, direction, &hit))
        return sky_colour(direction) * SKY_GAIN;
    Vec light = probes_light(lighting, &hit) + sun_light(lighting, &hit, vec(0, 0, 0));
    return (hit.material->colour + hit.material->mirror) * light;
}

static Probe probe_measure(const Lighting *lighting, int index)
{
    int column = index % PROBES_X;
    int level = index / PROBES_X % PROBES_Y;
    int slice = index / (PROBES_X * PROBES_Y);
    Vec point = GRID_CORNER + (vec((float)column, (float)level, (float)slice) + 0.5F) * GRID_CELL;
    Probe probe = {0};
    for (int i = 0; i < PROBE_RAYS; i++) {
        Vec direction = sphere_point(square_point((uint32_t)index, i));
        Vec light = bounce_light(lighting, point, direction) * (4.0F / PROBE_RAYS);
        for (int axis = 0; axis < 3; axis++)
            probe.side[2 * axis + (direction[axis] < 0)] += light * fabsf(direction[axis]);
    }
    for (int i = 0; i < lighting->mesh->lamp_count; i++) {
        const Lamp *lamp = &lighting->mesh->lamps[i];
        if (!lamp_reaches(lighting, lamp, point, vec(0, 0, 0)))
            continue;
        for (int side = 0; side < 6; side++) {
            Vec normal = {0};
            normal[side / 2] = side % 2 ? -1 : 1;
            probe.side[side] += lamp_light(lamp, point, normal);
        }
    }
    return probe;
}

Lighting *lighting_create(const Mesh *mesh, const Tree *tree)
{
    Lighting *lighting = calloc(1, sizeof *lighting);
    if (!lighting)
        return NULL;
    lighting->mesh = mesh;
    lighting->tree = tree;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
#pragma omp parallel for schedule(dynamic, 16)
        for (int i = 0; i < PROBES; i++)
            lighting->next[i] = probe_measure(lighting, i);
        memcpy(lighting->probes, lighting->next, sizeof lighting->probes);
    }
    return lighting;
}

static Vec hit_colour(const Hit *hit)
{
    return hit->material->pattern ? hit->material->pattern(hit->spot) : hit->material->colour;
}

/* What a glossy surface shows in a direction. */
static Vec reflection_light(const Lighting *lighting, Vec from, Vec direction, Vec jitter)
{
    Hit hit;
    if (!tree_hit(lighting->tree, from, direction, &hit))
        return landscape_colour(direction) * 2.5F;
    Vec light = probes_light(lighting, &hit) + sun_light(lighting, &hit, jitter);
    return (hit_colour(&hit) + hit.material->mirror) * (light + hit.material->glow);
}

/* The glow that a lens puts round each lamp. */
static Vec halo_light(const Mesh *mesh, Vec direction)
{
    Vec light = {0};
    for (int i = 0; i < mesh->lamp_count; i++) {
        const Lamp *lamp = &mesh->lamps[i];
        Vec offset = lamp->centre - EYE;
        Vec miss = offset - direction * max_of(vec_dot(offset, direction), 0);
        float spread = 1 + vec_dot(miss, miss) / (2 * lamp->radius * lamp->radius);
        light += lamp->power * (0.4F / (spread * spread));
    }
    return light;
}

Sample lighting_sample(const Lighting *lighting, Vec direction, uint32_t seed, int index)
{
    Sample sample = {.sharp = halo_light(lighting->mesh, direction)};
    Hit hit;
    if (!tree_hit(lighting->tree, EYE, direction, &hit)) {
        sample.sharp += landscape_colour(direction);
        return sample;
    }
    const Material *material = hit.material;
    Vec jitter = sphere_point(square_point(seed + 1, index));
    sample.point = hit.point;
    sample.normal = hit.normal;
    sample.albedo = hit_colour(&hit);
    float cosine = fabsf(vec_dot(direction, hit.normal));

    if (material->mirror[0] > 0) {
        /* Schlick's approximation of Fresnel's term. */
        float graze = 1 - cosine;
        Vec share = vec_mix(material->mirror, vec(1, 1, 1), graze * graze * graze * graze * graze);
        Vec mirrored =
            vec_unit(direction + hit.normal * (2 * cosine) + jitter * material->roughness);
        sample.sharp += share * reflection_light(lighting, hit.point, mirrored, jitter);
        sample.albedo *= 1 - share;
    }
    float glow = material->glow * (0.3F + 0.7F * cosine * cosine); /* dimmer towards the rim */
    sample.sharp += sample.albedo * (glow + sun_light(lighting, &hit, jitter));

    /* A normal plus a point of the unit sphere is distributed as the cosine, as matt light is. */
    Vec scattered = vec_unit(hit.normal + sphere_point(square_point(seed + 2, index)));
    sample.soft = bounce_light(lighting, hit.point, scattered) +
                  lamps_light(lighting, &hit, square_point(seed + 3, index)[1], jitter);
    return sample;
}
