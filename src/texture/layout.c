#include "texture/layout.h"

#include <stdlib.h>
#include <string.h>

#include "texture/orient.h"
#include "texture/panorama.h"
#include "texture/seams.h"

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
    [LAYOUT_GRID] = {3, 2, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}}},
    [LAYOUT_EQUIRECT] = {.columns = 4, .rows = 2},
};

Layout layout_of(const Image *image)
{
    for (Layout layout = 0; layout < LAYOUT_EQUIRECT; layout++)
        if (image->width * grids[layout].rows == image->height * grids[layout].columns)
            return layout;
    /* Scaling or cropping leaves a panorama's width or its height a texel off. */
    return image->width > image->height &&
                   abs(image->width - 2 * image->height) <= (image->height < 16 ? 1 : 2)
               ? LAYOUT_EQUIRECT
               : LAYOUT_NONE;
}

bool layout_check_side(Layout layout, int side, Error *error)
{
    return image_check_size((int64_t)grids[layout].columns * side,
                            (int64_t)grids[layout].rows * side, error);
}

static Patch patch_of_face(const Image *image, Layout layout, int face)
{
    const int side = image->width / grids[layout].columns;
    const Cell cell = grids[layout].cells[face];
    return (Patch){image,
                   cell.column * side,
                   cell.row * side,
                   side,
                   side,
                   {.from_right = cell.turned, .from_bottom = cell.turned}};
}

/* Whether the cells that hold no face are plain, and nearly all the faces are not. */
static bool shows_cross(const Image *image, const Grid *grid)
{
    const int side = image->width / grid->columns;
    int plain_faces = 0;
    for (int cell = 0; cell < grid->columns * grid->rows; cell++) {
        const int column = cell % grid->columns, row = cell / grid->columns;
        const bool is_plain =
            seams_patch_is_plain(&(Patch){image, column * side, row * side, side, side, {0}});
        bool is_face = false;
        for (int face = 0; face < CUBE_FACES; face++)
            is_face |= grid->cells[face].column == column && grid->cells[face].row == row;
        if (!is_face && !is_plain)
            return false;
        plain_faces += is_face && is_plain;
    }
    return plain_faces <= 1;
}

bool layout_looks_like_sky(const Image *image)
{
    const Layout layout = layout_of(image);
    if (layout == LAYOUT_NONE || layout == LAYOUT_EQUIRECT)
        return layout == LAYOUT_EQUIRECT && seams_panorama_closes(image);
    Patch faces[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++)
        faces[face] = patch_of_face(image, layout, face);
    if (layout != LAYOUT_CROSS && layout != LAYOUT_VCROSS)
        return seams_mismatch(faces) < 0.65f;
    /* Five seams of a cross lie side by side, and so match in any picture. */
    return shows_cross(image, &grids[layout]) || seams_mismatch(faces) < 0.2f;
}

bool layout_is_one_picture(const Image *image)
{
    const Layout layout = layout_of(image);
    if (layout == LAYOUT_EQUIRECT || layout == LAYOUT_NONE || layout_looks_like_sky(image))
        return false;
    Patch faces[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++)
        faces[face] = patch_of_face(image, layout, face);
    return seams_image_runs_on(image, faces);
}

bool layout_to_cube(const Image *image, Layout layout, int least_side, Texture *cube, Error *error)
{
    const Grid *grid = &grids[layout];
    int side = (image->width + grid->columns - 1) / grid->columns;
    if (layout == LAYOUT_EQUIRECT)
        return panorama_to_cube(image, side > least_side ? side : least_side, cube, error);
    if (!texture_alloc_cube(cube, side, image->channels, image->type, error))
        return false;
    for (int face = 0; face < CUBE_FACES; face++)
        patch_copy(patch_of_face(image, layout, face), patch_of(&cube->images[face][0]));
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
    for (int i = 0; i < CUBE_FACES; i++)
        patch_copy(patch_of(&cube->images[i][0]), patch_of_face(image, layout, i));
    return true;
}
