#include "sky.h"

#include <math.h>
#include <string.h>

#include "texels.h"

#define PI 3.14159265358979323846

static void sky_paint(Image *image, int x, int y, const double direction[3])
{
    double length = hypot(hypot(direction[0], direction[1]), direction[2]);
    for (int c = 0; c < 3; c++)
        texel_set(image, x, y, c, (direction[c] / length + 1) / 2);
}

/* The table "Selection of cube map images" of the OpenGL specification, solved for r. */
Image sky_face(int face, int side, SampleType type)
{
    Image image = image_filled(side, side, 3, type, 0);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double sc = (x + 0.5) / side * 2 - 1, tc = (y + 0.5) / side * 2 - 1;
            const double r[6][3] = {{1, -tc, -sc}, {-1, -tc, sc}, {sc, 1, tc},
                                    {sc, -1, -tc}, {sc, -tc, 1},  {-sc, -tc, -1}};
            sky_paint(&image, x, y, r[face]);
        }
    }
    return image;
}

Image sky_panorama(int width, SampleType type)
{
    Image image = image_filled(width, width / 2, 3, type, 0);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < width; x++) {
            double east = 2 * PI * ((x + 0.5) / width - 0.5),
                   north = PI * (0.5 - (y + 0.5) / image.height);
            sky_paint(&image, x, y,
                      (double[]){cos(north) * sin(east), sin(north), cos(north) * cos(east)});
        }
    }
    return image;
}

Image sky_sphere_map(int side)
{
    Image image = image_filled(side, side, 3, SAMPLE_U8, 0);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double a = (x + 0.5) / side * 2 - 1, b = 1 - (y + 0.5) / side * 2;
            double turn = 2 * asin(fmin(hypot(a, b), 1)), around = atan2(b, a);
            sky_paint(&image, x, y,
                      (double[]){sin(turn) * cos(around), sin(turn) * sin(around), -cos(turn)});
        }
    }
    return image;
}

const SkyGrid sky_grids[5] = {{"cross", 4, ".2..1405.3.."},
                              {"vcross", 3, ".2.140.3..z."},
                              {"strip", 6, "012345"},
                              {"vstrip", 1, "012345"},
                              {"grid", 3, "012345"}};

Image sky_grid(const SkyGrid *grid, int side)
{
    int columns = grid->columns, cells = (int)strlen(grid->cells);
    Image image = image_filled(columns * side, cells / columns * side, 3, SAMPLE_U8, 0);
    for (int cell = 0; cell < cells; cell++) {
        char mark = grid->cells[cell];
        if (mark == '.')
            continue;
        Image face = sky_face(mark == 'z' ? 5 : mark - '0', side, SAMPLE_U8);
        for (int i = 0; i < side * side; i++)
            memcpy(image_texel(&image, cell % columns * side + i % side,
                               cell / columns * side + i / side),
                   image_texel(&face, mark == 'z' ? side * side - 1 - i : i, 0), 3);
        image_free(&face);
    }
    return image;
}
