#include "check/cells.h"

#include <cglm/struct.h>
#include <stdlib.h>

#include "base/memory.h"

enum { CELL_SIDE = 4, FEWEST_TELLING_CELLS = 4 };

#define ROUNDING 0.5f /* the mean distance that is put down to rounding */
#define TELLING 3.0f  /* the least distance at which a cell tells two pictures apart */
#define MUCH_NEARER 0.6f

static vec3s cell_mean(const Image *image, int left, int top)
{
    const int width = image->width - left < CELL_SIDE ? image->width - left : CELL_SIDE;
    const int height = image->height - top < CELL_SIDE ? image->height - top : CELL_SIDE;
    const size_t step = image->channels, green = step / 2, blue = step - 1;
    int sums[3] = {0};
    for (int y = 0; y < height; y++) {
        const uint8_t *pixel = image_texel(image, left, top + y);
        for (int x = 0; x < width; x++, pixel += step) {
            sums[0] += pixel[0];
            sums[1] += pixel[green];
            sums[2] += pixel[blue];
        }
    }
    const vec3s sum = {{(float)sums[0], (float)sums[1], (float)sums[2]}};
    return glms_vec3_divs(sum, (float)(width * height));
}

bool cells_of_image(const Image *image, Cells *cells, Error *error)
{
    const int columns = (image->width + CELL_SIDE - 1) / CELL_SIDE;
    const int rows = (image->height + CELL_SIDE - 1) / CELL_SIDE;
    cells_free(cells);
    cells->means = memory_alloc((size_t)columns * rows, sizeof *cells->means, error);
    if (!cells->means)
        return false;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            cells->means[cells->count++] = cell_mean(image, column * CELL_SIDE, row * CELL_SIDE);
    return true;
}

void cells_free(Cells *cells)
{
    free(cells->means);
    *cells = (Cells){0};
}

/* The root of the mean square over red, green and blue. */
static float cell_distance(const Cells *a, const Cells *b, int i)
{
    return sqrtf(glms_vec3_distance2(a->means[i], b->means[i]) / 3);
}

float cells_distance(const Cells *a, const Cells *b)
{
    double sum = 0;
    for (int i = 0; i < a->count; i++)
        sum += cell_distance(a, b, i);
    return (float)(sum / a->count);
}

static float region_distance(const Cells *a, const Cells *b, const Cells *mask, float coverage)
{
    double sum = 0;
    int count = 0;
    for (int i = 0; i < a->count; i++) {
        if (mask->means[i].x == coverage) {
            sum += cell_distance(a, b, i);
            count++;
        }
    }
    return count ? (float)(sum / count) : 0;
}

Residue cells_residue(const Cells *a, const Cells *b, const Cells *mask)
{
    return (Residue){region_distance(a, b, mask, 255), region_distance(a, b, mask, 0)};
}

bool cells_alike(const Cells *a, const Cells *b, const Cells *mask)
{
    int telling = 0;
    for (int i = 0; i < a->count; i++)
        telling += cell_distance(a, b, i) > 4 * TELLING;
    const Residue residue = cells_residue(a, b, mask);
    return residue.object <= ROUNDING && residue.background <= ROUNDING &&
           telling < FEWEST_TELLING_CELLS;
}

bool cells_favour(const Cells *picture, const Cells *better, const Cells *worse)
{
    double to_better = 0, to_worse = 0;
    int telling = 0;
    for (int i = 0; i < picture->count; i++) {
        if (cell_distance(better, worse, i) > TELLING) {
            to_better += cell_distance(picture, better, i);
            to_worse += cell_distance(picture, worse, i);
            telling++;
        }
    }
    return telling >= FEWEST_TELLING_CELLS && to_better < MUCH_NEARER * to_worse;
}
