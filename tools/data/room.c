/* Writes the six faces of the built-in room: 8-bit RGB, top row first.
 *
 * Random numbers are seeded by the pixel, so the bytes do not depend on the number of threads. */
#include "room.h"

#include <stdio.h>
#include <stdlib.h>

/* Each face is traced with a margin as wide as the blur, so the blur sees across the seams. */
enum { DEFAULT_SIDE = 512, MAX_SIDE = 4096, MARGIN = 8 };

static const float EXPOSURE = 0.72F;

/* For each pixel of each face. The default view magnifies pz. */
static const int SAMPLES[] = {76, 76, 40, 40, 128, 76};

typedef struct {
    int side;
    int stride;     /* the side with both margins */
    Sample *pixels; /* stride x stride */
    uint8_t *print; /* side x side, RGB */
} Film;

/* Dims a colour whose brightest channel is over the limit, so that a lamp's edge stays smooth. */
static Vec colour_limit(Vec colour, float limit)
{
    return colour * (limit / max_of(max_of(colour[0], colour[1]), max_of(colour[2], limit)));
}

static Sample pixel_trace(const Lighting *lighting, const Face *face, int side, int x, int y)
{
    uint32_t seed = 4 * (uint32_t)((y + MARGIN) * 2 * MAX_SIDE + x + MARGIN);
    int samples = SAMPLES[face - FACES];
    float weight = 1 / (float)samples;
    Sample mean = {0};
    for (int i = 0; i < samples; i++) {
        /* The samples form a lattice over the pixel, in another order than those of the light. */
        float golden = 0.618034F * (float)i;
        Vec inside = vec(((float)i + 0.5F) * weight, golden - floorf(golden), 0);
        Vec at = (vec((float)x, (float)y, 0) + inside) * (2 / (float)side) - 1;
        Vec direction = vec_unit(face->ahead + face->right * at[0] + face->down * at[1]);
        Sample sample = lighting_sample(lighting, direction, seed, i);
        mean.sharp += colour_limit(sample.sharp, 3) * weight;
        mean.albedo += sample.albedo * weight;
        mean.soft += sample.albedo * sample.soft * weight;
        mean.point += sample.point * weight;
        mean.normal += sample.normal * weight;
    }
    mean.soft /= mean.albedo + 1e-6F;
    return mean;
}

static void film_expose(Film *film, const Lighting *lighting, const Face *face)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < film->stride * film->stride; i++) {
        int x = i % film->stride - MARGIN;
        int y = i / film->stride - MARGIN;
        film->pixels[i] = pixel_trace(lighting, face, film->side, x, y);
    }
}

/* A pixel's light, with its soft part averaged over neighbours that lie on the same surface. */
static Vec film_light(const Film *film, int x, int y)
{
    const Sample *centre = &film->pixels[(y + MARGIN) * film->stride + x + MARGIN];
    Vec sum = {0};
    float total = 0;
    for (int down = -MARGIN; down <= MARGIN; down++) {
        for (int right = -MARGIN; right <= MARGIN; right++) {
            const Sample *other = &centre[down * film->stride + right];
            Vec bend = other->normal - centre->normal;
            float gap = vec_dot(other->point - centre->point, centre->normal);
            float near = ramp(MARGIN + 1, 0, sqrtf((float)(down * down + right * right)));
            float unlike = 1 + 12 * vec_dot(bend, bend) + 600 * gap * gap;
            float weight = near / (unlike * unlike * unlike);
            sum += other->soft * weight;
            total += weight;
        }
    }
    return centre->sharp + centre->albedo * sum / total;
}

static void film_develop(const Film *film)
{
    uint32_t seed = 0;
    for (int i = 0; i < film->side * film->side; i++) {
        Vec light = EXPOSURE * film_light(film, i % film->side, i / film->side);
        float dither = 0.999F * random_next(&seed);
        for (int channel = 0; channel < 3; channel++)
            film->print[3 * i + channel] = channel_develop(light[channel], dither);
    }
}

static bool faces_write(Film *film, const Lighting *lighting, const char *folder)
{
    size_t size = 3 * (size_t)film->side * (size_t)film->side;
    for (const Face *face = FACES; face < FACES + COUNT(FACES); face++) {
        film_expose(film, lighting, face);
        film_develop(film);
        if (!raw_write(folder, "room_", face->name, film->print, size))
            return false;
    }
    return true;
}

static bool room_write(const char *folder, int side)
{
    Film film = {.side = side, .stride = side + 2 * MARGIN};
    film.pixels = calloc((size_t)film.stride * (size_t)film.stride, sizeof *film.pixels);
    film.print = calloc((size_t)side * (size_t)side, 3);
    Mesh *mesh = film.pixels && film.print ? calloc(1, sizeof *mesh) : NULL;
    if (mesh)
        scene_build(mesh);
    Tree *tree = mesh ? tree_create(mesh) : NULL;
    Lighting *lighting = tree ? lighting_create(mesh, tree) : NULL;
    if (!lighting)
        fputs("room: out of memory\n", stderr);
    bool written = lighting && faces_write(&film, lighting, folder);
    free(lighting);
    free(tree);
    free(mesh);
    free(film.print);
    free(film.pixels);
    return written;
}

int main(int argc, char **argv)
{
    char *rest = "";
    long side = argc == 3 ? strtol(argv[2], &rest, 10) : DEFAULT_SIDE;
    if (argc < 2 || argc > 3 || *rest || side < 1 || side > MAX_SIDE) {
        fprintf(stderr, "usage: room DIR [SIDE], with SIDE from 1 to %d\n", MAX_SIDE);
        return 2;
    }
    return room_write(argv[1], (int)side) ? 0 : 2;
}
