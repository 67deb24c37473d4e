#include "files/sky/environment.h"

#include "base/threads.h"
#include "files/sky/faces.h"
#include "system/system.h"
#include "texture/cube_faces.h"
#include "texture/exposure.h"
#include "texture/layout.h"
#include "texture/mipmaps.h"

/* Loads a picture of light, which is never negative or NaN. */
static bool light_load(const char *path, const ReadParams *params, Texture *texture, Error *error)
{
    if (!texture_load(path, params, texture, error))
        return false;
    return (texture_remove_sign(texture, SAMPLE_U8, error) && exposure_clean(texture, error)) ||
           FAIL_IN(error, path);
}

typedef struct {
    const TextList *paths;
    const ReadParams *params;
    Texture *faces;
    bool loaded[CUBE_FACES];
    Error errors[CUBE_FACES];
} FaceLoads;

static void face_load(void *job, int face)
{
    FaceLoads *loads = job;
    const char *path = loads->paths->items[face];
    Error *error = &loads->errors[face];
    loads->loaded[face] =
        light_load(path, loads->params, &loads->faces[face], error) &&
        (cube_face_complete(&loads->faces[face], face, error) || FAIL_IN(error, path));
}

/* A face is square, so --raw-size is meant for another file. */
static bool cube_of_faces(const char *path, const FaceFiles *files, ReadParams params,
                          Texture *cube, Error *error)
{
    const TextList *paths = &files->paths;
    params.raw_size[0] = params.raw_size[1] = 0;
    Texture faces[CUBE_FACES] = {0};
    FaceLoads loads = {.paths = paths, .params = &params, .faces = faces};
    parallel_each(CUBE_FACES, face_load, &loads);
    bool ok = true;
    for (int face = 0; ok && face < CUBE_FACES; face++)
        if (!(ok = loads.loaded[face]))
            *error = loads.errors[face];
    ok = ok &&
         ((cube_faces_join(faces, cube, error) &&
           (params.keep_faces || cube_seams_review(cube, files->naming_varies, path, error))) ||
          FAIL_IN(error, path));
    for (int face = 0; face < CUBE_FACES; face++)
        texture_free(&faces[face]);
    return ok;
}

/* Halving is far cheaper than projecting. The panorama stays at least eight times as wide as the
 * four walls together, because the poles need eight look-ups across each texel of the cube. */
static bool panorama_reduce(Image *panorama, int side, Error *error)
{
    while (side > 0 && panorama->width >= 2 * 8 * 4 * side) {
        Image half;
        if (!image_shrink(panorama, panorama->width / 2, panorama->height / 2, MEAN_OF_VALUES,
                          &half, error))
            return false;
        image_free(panorama);
        *panorama = half;
    }
    return true;
}

/* Only a grid is refused for its content, since 3:2 is the shape of most photographs. */
static bool cube_of_image(const char *path, Image *image, bool keep_faces, int side, Texture *cube,
                          Error *error)
{
    const Layout layout = layout_of(image);
    const bool is_one_picture = !keep_faces && layout_is_one_picture(image);
    if (layout == LAYOUT_NONE || (layout == LAYOUT_GRID && is_one_picture))
        return FAIL(error,
                    "a flat image of %d x %d is not an environment; give a panorama (2:1), six "
                    "faces in a cross (4:3 or 3:4), a strip (6:1 or 1:6) or a grid (3:2), six "
                    "square files or a DDS cube map%s",
                    image->width, image->height,
                    is_one_picture ? "; if this one is a grid, say --keep-faces" : "");
    if (is_one_picture)
        notice("%s: is cut into six faces because of its shape, but looks like one flat picture",
               path);
    if (layout == LAYOUT_EQUIRECT)
        return panorama_reduce(image, side, error) &&
               layout_to_cube(image, layout, side, cube, error);
    return layout_to_cube(image, layout, side, cube, error) &&
           (keep_faces || is_one_picture || cube_seams_review(cube, false, path, error));
}

/* If the file is named like a face but has no five companions, `lone_face` is the error to report
 * for a square image. Otherwise it is NULL. */
static bool cube_of_file(const char *path, const ReadParams *params, int side,
                         const Error *lone_face, Texture *cube, Error *error)
{
    Texture file = {0};
    Image *image = &file.images[0][0];
    bool ok = light_load(path, params, &file, error);
    if (ok && file.faces == CUBE_FACES) {
        *cube = file;
        return true;
    }
    if (ok && lone_face && image->width == image->height) {
        *error = *lone_face;
        ok = false;
    }
    ok = ok && (cube_of_image(path, image, params->keep_faces, side, cube, error) ||
                FAIL_IN(error, path));
    texture_free(&file);
    return ok;
}

bool environment_load(const char *path, const ReadParams *params, int side, Texture *cube,
                      Error *error)
{
    const ReadParams as_color = {{params->raw_size[0], params->raw_size[1]},
                                 .prefer_color = true,
                                 .byte_order = params->byte_order,
                                 .keep_faces = params->keep_faces};
    *cube = (Texture){0};

    /* A name alone does not make a face: "backup.png" ends in "up". */
    bool is_folder = system_status(path).kind == FILE_FOLDER;
    bool may_be_faces = is_folder || name_ends_like_a_face(path), ok = false;
    FaceFiles files = {0};
    Error no_faces;
    if (may_be_faces && faces_find(path, &files, &no_faces))
        ok = cube_of_faces(path, &files, as_color, cube, error);
    else if (is_folder)
        *error = no_faces;
    else
        ok = cube_of_file(path, &as_color, side, may_be_faces ? &no_faces : NULL, cube, error);
    text_list_free(&files.paths);

    ok = ok && (side == 0 || cube_resize(cube, side, error) || FAIL_IN(error, path));
    if (!ok)
        texture_free(cube);
    return ok;
}

bool environment_recognise(const char *path, const Texture *loaded)
{
    return faces_include(path) || layout_looks_like_sky(&loaded->images[0][0]);
}
