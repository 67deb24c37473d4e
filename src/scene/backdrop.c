#include "scene/backdrop.h"

#include <cglm/struct.h>

#include "texture/cube.h"
#include "texture/prepare.h"

bool backdrop_make(const Texture *cube, mat3s screen_to_cube, const int size[2], Texture *picture,
                   Error *error)
{
    const float texels_a_pixel =
        glms_vec3_norm(screen_to_cube.col[1]) * (float)cube->images[0][0].width / (float)size[1];
    const float level = glm_clamp(roundf(log2f(texels_a_pixel)), 0, (float)cube->levels - 1);
    Image image;
    if (!image_alloc(&image, size[0], size[1], 4, SAMPLE_U8, error))
        return false;
    cube_view(cube, (int)level, (const float *)screen_to_cube.raw, &image);
    *picture = texture_of_image(image);
    return prepare_color(picture, error);
}
