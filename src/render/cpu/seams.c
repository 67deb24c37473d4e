#include "render/cpu/seams.h"

enum { PX = 0, NX = 1, PY = 2, NY = 3, PZ = 4, NZ = 5 }; /* as in Texture.images */
enum { LEFT = 0, RIGHT = 1, TOP = 2, BOTTOM = 3 };       /* as in Cube.seams */

/* Which side of which face meets each side of a face, and whether the two count their texels in
 * opposite directions. It follows from table 3.19 of the OpenGL 2.1 specification. */
typedef struct {
    int face, side;
    bool reversed;
} Neighbour;

static const Neighbour neighbours[CUBE_FACES][4] = {
    [PX] = {{PZ, RIGHT, false}, {NZ, LEFT, false}, {PY, RIGHT, true}, {NY, RIGHT, false}},
    [NX] = {{NZ, RIGHT, false}, {PZ, LEFT, false}, {PY, LEFT, false}, {NY, LEFT, true}},
    [PY] = {{NX, TOP, false}, {PX, TOP, true}, {NZ, TOP, true}, {PZ, TOP, false}},
    [NY] = {{NX, BOTTOM, true}, {PX, BOTTOM, false}, {PZ, BOTTOM, false}, {NZ, BOTTOM, true}},
    [PZ] = {{NX, RIGHT, false}, {PX, LEFT, false}, {PY, BOTTOM, false}, {NY, TOP, false}},
    [NZ] = {{PX, RIGHT, false}, {NX, LEFT, false}, {PY, TOP, true}, {NY, BOTTOM, true}},
};

static Seam seam_with(const Texture *cube, int level, Neighbour next)
{
    const Image *image = &cube->images[next.face][level];
    const int last = image->width - 1;
    const ptrdiff_t step = next.side == LEFT || next.side == RIGHT ? image->width : 1;
    const uint32_t *first =
        image_texel(image, next.side == RIGHT ? last : 0, next.side == BOTTOM ? last : 0);
    return next.reversed ? (Seam){first + last * step, -step} : (Seam){first, step};
}

void cube_survey(const Texture *texture, Cube *cube)
{
    cube->texture = texture;
    for (int face = 0; face < CUBE_FACES; face++) {
        for (int level = 0; level < texture->levels; level++) {
            const int image = face * TEXTURE_LEVEL_LIMIT + level;
            cube->images[image] = texture->images[face][level].data;
            for (int side = LEFT; side <= BOTTOM; side++)
                cube->seams[image][side] = seam_with(texture, level, neighbours[face][side]);
        }
    }
}
