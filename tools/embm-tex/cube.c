/* embm-tex cube */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "files/sky/faces.h"
#include "texture/cube.h"

enum { CUBE_MAP = NOT_GIVEN }; /* the layout of a DDS cube */

static bool side_check(int layout, int side, Error *error)
{
    bool is_grid = layout != CUBE_MAP && layout < LAYOUT_NONE;
    return is_grid ? layout_check_side(layout, side, error) : image_check_size(side, side, error);
}

/* sky.png becomes sky_px.png and its five companions. */
static bool faces_save(const Arguments *args, Texture *cube, Error *error)
{
    const char *extension = path_extension(args->output);
    Outputs outputs = {0};
    bool ok = true;
    for (int face = 0; ok && face < CUBE_FACES; face++) {
        Texture single = texture_of_image(cube->images[face][0]);
        cube->images[face][0] = (Image){0};
        char *path = text_format(error, "%.*s_%s.%s", (int)(extension - 1 - args->output),
                                 args->output, face_name(face), extension);
        ok = path && output_add(&outputs, path, args, &single, MEAN_OF_VALUES, error);
        free(path);
        texture_free(&single);
    }
    return outputs_finish(&outputs, ok, error);
}

/* The map of the default view. Its middle is as sharp as a cube of half its side. */
static bool sphere_replace_cube(const Arguments *args, Texture *texture, Error *error)
{
    static const float eye_to_cube[9] = {1, 0, 0, 0, 1, 0, 0, 0, -1};
    int face_side = texture->images[0][0].width, side = args->size ? args->size : 2 * face_side;
    Image map;
    if (!cube_resize(texture, side < face_side ? side : face_side, error) ||
        !cube_sphere_map(texture, 0, eye_to_cube, side, &map, error))
        return false;
    texture_replace_image(texture, map);
    return true;
}

static bool cube_arrange(const Arguments *args, int layout, Texture *texture, Error *error)
{
    if (layout == CUBE_MAP || layout == LAYOUT_FACES)
        return true;
    if (layout == LAYOUT_SPHERE)
        return sphere_replace_cube(args, texture, error);
    return cube_flatten(texture, layout, error);
}

static bool cube_make(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!output_check(args, error))
        return false;
    int layout = args->layout != NOT_GIVEN ? args->layout
                 : output_is_dds(args)     ? CUBE_MAP
                                           : LAYOUT_CROSS;
    if (layout == LAYOUT_FACES && strcmp(args->output, "-") == 0)
        return FAIL(error, "--layout faces: writes six files, so -o must name a file");
    if (args->size && !side_check(layout, args->size, error))
        return FAIL_IN(error, "--size");
    int side = layout == LAYOUT_SPHERE ? 0 : args->size;
    if (!sky_load(args, path, side, texture, error))
        return false;
    if (!output_expose(args, texture, error) || !cube_arrange(args, layout, texture, error))
        return FAIL_IN(error, args->output);
    return layout == LAYOUT_FACES ? faces_save(args, texture, error)
                                  : output_save(args, texture, MEAN_OF_VALUES, error);
}

Status cube_run(void *arguments, const TextList *operands, Error *error)
{
    Texture texture = {0};
    bool ok = cube_make(arguments, operands->items[0], &texture, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
