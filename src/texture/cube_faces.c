#include "texture/cube_faces.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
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

bool cube_seams_review(Texture *cube, bool may_mend, const char *name, Error *error)
{
    static const Orientation turned[] = {{0},
                                         {.from_right = true, .transposed = true},
                                         {.from_right = true, .from_bottom = true},
                                         {.from_bottom = true, .transposed = true}};
    const SeamMending mending = seams_find_mending(cube);
    char changes[128] = "";
    if (mending.exchange)
        text_append(changes, sizeof changes, ", px and nx exchanged");
    for (int cap = 0; cap < 2; cap++)
        if (mending.turns[cap])
            text_append(changes, sizeof changes, ", %s turned by %d degrees clockwise",
                        cap ? "ny" : "py", 90 * mending.turns[cap]);
    if (*changes && !may_mend)
        notice("%s: the edges of its faces do not meet, but would with%s", name, changes + 1);
    else if (mending.gaps_stay)
        notice("%s: the edges of its faces do not meet", name);
    if (!*changes || !may_mend)
        return true;

    notice("%s: is read with%s, so that its edges meet; --keep-faces prevents that", name,
           changes + 1);
    for (int level = 0; level < cube->levels; level++) {
        const Image px = cube->images[FACE_PX][level];
        if (mending.exchange) {
            cube->images[FACE_PX][level] = cube->images[FACE_NX][level];
            cube->images[FACE_NX][level] = px;
        }
        for (int cap = 0; cap < 2; cap++)
            if (!image_orient(&cube->images[FACE_PY + cap][level], turned[mending.turns[cap]],
                              error))
                return false;
    }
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
