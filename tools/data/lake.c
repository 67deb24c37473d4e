/* Writes the six faces of the built-in lake: 8-bit RGB, top row first.
 *
 * Below the horizon lies calm water, which mirrors the upper half. So a picture of the lake is what
 * a game's reflection pass draws, and a du/dv map has only to ripple it. */
#include "lake.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIDE = 1024, FINE = 3 }; /* the land takes FINE x FINE samples a pixel */

/* The water scene magnifies pz. embm scales the other faces up to it. */
static const int SIDES[] = {384, 384, 256, 256, MAX_SIDE, 384};

static Vec face_direction(const Face *face, int side, float x, float y)
{
    Vec at = vec(x, y, 0) * (2 / (float)side) - 1;
    return vec_unit(face->ahead + face->right * at[0] + face->down * at[1]);
}

/* Fresnel's law as Schlick gave it, made shinier, over the colour of deep water. */
static Vec water_light(Vec mirrored, float sine)
{
    float slant = 1 - sine;
    float shine = 0.06F + 0.8F * slant * slant * slant;
    return vec_mix(vec(0.002F, 0.018F, 0.032F), mirrored * vec(0.92F, 1, 1), shine);
}

static void pixel_store(uint8_t *pixel, Vec light)
{
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = channel_develop(light[channel], 0.5F);
}

/* A column of a side face keeps one bearing, so its rays go from the horizon up and share `reach`.
 * The faces py and ny have no land, and every row of them is drawn. */
static void column_draw(const Face *face, int side, int x, uint8_t pixels[][3])
{
    bool upright = face->ahead[1] == 0;
    float reach[FINE] = {0};
    uint32_t seed = (uint32_t)x * 7919;
    for (int y = (upright ? side / 2 : side) - 1; y >= 0; y--) {
        Vec light = {0};
        int open = FINE * FINE;
        for (int i = 0; upright && i < FINE * FINE; i++) {
            int right = i % FINE, up = i / FINE;
            Vec land, ray = face_direction(face, side, (float)x + ((float)right + 0.5F) / FINE,
                                           (float)y + 1 - ((float)up + 0.5F) / FINE);
            if (land_light(ray, &reach[right], &land)) {
                light += land;
                open--;
            }
        }
        Vec ray = face_direction(face, side, (float)x + 0.5F, (float)y + 0.5F);
        ray[1] = fabsf(ray[1]);
        if (open)
            light += sky_light(ray, random_next(&seed)) * (float)open;
        light /= FINE * FINE;

        if (face->ahead[1] >= 0)
            pixel_store(pixels[y * side + x], light);
        if (face->ahead[1] <= 0)
            pixel_store(pixels[(upright ? side - 1 - y : y) * side + x],
                        water_light(light, ray[1]));
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: lake DIR\n", stderr);
        return 2;
    }
    static uint8_t pixels[MAX_SIDE * MAX_SIDE][3];
    for (int i = 0; i < COUNT(FACES); i++) {
        int side = SIDES[i];
#pragma omp parallel for schedule(dynamic, 8)
        for (int x = 0; x < side; x++)
            column_draw(&FACES[i], side, x, pixels);
        if (!raw_write(argv[1], "lake_", FACES[i].name, (uint8_t *)pixels,
                       3 * (size_t)side * (size_t)side))
            return 2;
    }
    return 0;
}
