#include "texture/cube_faces.h"

#include <string.h>

#include "base/memory.h"
#include "texture/bilinear.h"
#include "texture/regions.h"
#include "texture/seams.h"

bool cube_face_complete(Texture *texture, Face face, Error *error)
{
    const Image *image = &texture->images[0][0];
    if (!texture_check_flat(texture, error))
        return false;
    if (image->width == image->height)
        return true;
    if (face == FACE_PY || face == FACE_NY || image->width != 2 * image->height)
        return FAIL(error,
                    "a cube's face must be square, or the upper half of a wall, and this one is "
                    "%d x %d",
                    image->width, image->height);
    Image square;
    if (!image_alloc(&square, image->width, image->width, image->channels, image->type, error))
        return false;
    for (int y = 0; y < square.height; y++)
        memcpy(image_row(&square, y), image_row(image, y < image->height ? y : image->height - 1),
               image_row_size(image));
    texture_replace_image(texture, square);
    return true;
}

bool cube_faces_arrange(Texture faces[CUBE_FACES], Error *error)
{
    Patch patches[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++)
        patches[face] = patch_of(&faces[face].images[0][0]);
    seams_mend(patches);
    if (patches[FACE_PX].image != &faces[FACE_PX].images[0][0]) {
        const Texture held = faces[FACE_PX];
        faces[FACE_PX] = faces[FACE_NX];
        faces[FACE_NX] = held;
    }
    for (int face = FACE_PY; face <= FACE_NY; face++)
        for (int level = 0; level < faces[face].levels; level++)
            if (!image_orient(&faces[face].images[0][level], patches[face].orientation, error))
                return false;
    return true;
}

typedef struct {
    const Image *from, *to;
} Enlargement;

static void enlarge_region(const void *context, Region region)
{
    const Enlargement *job = context;
    const float scale = (float)job->from->width / (float)job->to->width;
    for (int y = region.top; y < region.bottom; y++) {
        float columns[SPAN_TEXELS], rows[SPAN_TEXELS];
        for (int i = 0; i < SPAN_TEXELS; i++) {
            columns[i] = ((float)(region.x + i) + 0.5f) * scale;
            rows[i] = ((float)y + 0.5f) * scale;
        }
        bilinear_sample(job->from, false, columns, rows, region.width,
                        image_texel(job->to, region.x, y));
    }
}

static bool face_enlarge(Texture *face, int side, Error *error)
{
    const Image *image = &face->images[0][0];
    if (image->width == side)
        return true;
    Image larger;
    if (!image_alloc(&larger, side, side, image->channels, image->type, error))
        return false;
    regions_run(&larger, "enlarging", enlarge_region, &(Enlargement){image, &larger});
    texture_replace_image(face, larger);
    return true;
}

bool cube_faces_join(Texture faces[CUBE_FACES], Texture *cube, Error *error)
{
    int channels = faces[0].images[0][0].channels, levels = TEXTURE_LEVEL_LIMIT, side = 0;
    SampleType type = SAMPLE_U8;
    for (int face = 0; face < CUBE_FACES; face++) {
        const Image *image = &faces[face].images[0][0];
        if (image->channels != channels)
            channels = image->channels == 4 || channels == 4 ? 4 : 3;
        type = image->type > type ? image->type : type;
        side = image->width > side ? image->width : side;
    }
    for (int face = 0; face < CUBE_FACES; face++) {
        if (!texture_convert(&faces[face], channels, type, error) ||
            !face_enlarge(&faces[face], side, error))
            return false;
        levels = faces[face].levels < levels ? faces[face].levels : levels;
    }
    *cube = (Texture){.faces = CUBE_FACES, .levels = levels, .serial = serial_next()};
    for (int face = 0; face < CUBE_FACES; face++) {
        memcpy(cube->images[face], faces[face].images[0], (size_t)levels * sizeof(Image));
        memset(faces[face].images[0], 0, (size_t)levels * sizeof(Image));
    }
    return true;
}
