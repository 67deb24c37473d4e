#include "texture/layout.h"

#include <stdlib.h>
#include <string.h>

#include "texture/panorama.h"
#include "texture/regions.h"

typedef struct {
    int column, row;
    bool turned; /* by 180 degrees */
} Cell;

typedef struct {
    int columns, rows;
    Cell cells[CUBE_FACES]; /* px nx py ny pz nz */
} Grid;

static const Grid grids[LAYOUT_NONE] = {
    [LAYOUT_CROSS] = {4, 3, {{2, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 2, 0}, {1, 1, 0}, {3, 1, 0}}},
    [LAYOUT_VCROSS] = {3, 4, {{2, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 2, 0}, {1, 1, 0}, {1, 3, true}}},
    [LAYOUT_STRIP] = {6, 1, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}}},
    [LAYOUT_VSTRIP] = {1, 6, {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 3, 0}, {0, 4, 0}, {0, 5, 0}}},
    [LAYOUT_EQUIRECT] = {.columns = 4, .rows = 2},
};

Layout layout_of(const Image *image)
{
    for (Layout layout = 0; layout < LAYOUT_EQUIRECT; layout++)
        if (image->width * grids[layout].rows == image->height * grids[layout].columns)
            return layout;
    /* A panorama that was scaled to an odd width is one texel off. */
    return image->width > image->height && abs(image->width - 2 * image->height) <= 1
               ? LAYOUT_EQUIRECT
               : LAYOUT_NONE;
}

bool layout_check_side(Layout layout, int side, Error *error)
{
    return image_check_size((int64_t)grids[layout].columns * side,
                            (int64_t)grids[layout].rows * side, error);
}

typedef struct {
    const Grid *grid;
    const Image *image;
    const Texture *cube;
    bool to_cube;
} Copying;

static void copy_texels(uint8_t *to, const uint8_t *from, size_t count, size_t size, bool reversed)
{
    if (!reversed) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + (count - 1 - i) * size, size);
}

static void copy_region(const void *context, Region region)
{
    const Copying *job = context;
    int side = job->cube->images[0][0].width;
    for (int face = 0; face < CUBE_FACES; face++) {
        Cell cell = job->grid->cells[face];
        int x = cell.column * side + (cell.turned ? side - region.x - region.width : region.x);
        for (int y = region.top; y < region.bottom; y++) {
            uint8_t *in_face = image_texel(&job->cube->images[face][0], region.x, y);
            uint8_t *in_image =
                image_texel(job->image, x, cell.row * side + (cell.turned ? side - 1 - y : y));
            copy_texels(job->to_cube ? in_face : in_image, job->to_cube ? in_image : in_face,
                        (size_t)region.width, image_texel_size(job->image), cell.turned);
        }
    }
}

bool layout_to_cube(const Image *image, Layout layout, int least_side, Texture *cube, Error *error)
{
    const Grid *grid = &grids[layout];
    int side = (image->width + grid->columns - 1) / grid->columns;
    if (layout == LAYOUT_EQUIRECT)
        return panorama_to_cube(image, side > least_side ? side : least_side, cube, error);
    if (!texture_alloc_cube(cube, side, image->channels, image->type, error))
        return false;
    regions_run(&cube->images[0][0], "cutting faces", copy_region,
                &(Copying){grid, image, cube, .to_cube = true});
    return true;
}

bool layout_from_cube(const Texture *cube, Layout layout, Image *image, Error *error)
{
    if (layout == LAYOUT_EQUIRECT)
        return panorama_from_cube(cube, image, error);
    const Grid *grid = &grids[layout];
    const Image *face = &cube->images[0][0];
    if (!image_alloc(image, grid->columns * face->width, grid->rows * face->width, face->channels,
                     face->type, error))
        return false;
    if (grid->columns * grid->rows > CUBE_FACES)
        memset(image->data, 0, (size_t)image->height * image_row_size(image));
    regions_run(face, "arranging faces", copy_region,
                &(Copying){grid, image, cube, .to_cube = false});
    return true;
}
