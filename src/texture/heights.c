#include "texture/heights.h"

#include <cglm/struct.h>

/* A normal map's mean vector points out of the surface. Grey heights, however light, lean as far
 * along x and y as along z. */
bool texture_holds_normals(const Texture *texture)
{
    enum { SAMPLES = 32 };
    const Image *image = &texture->images[0][0];
    if (texture->is_signed || image->channels == 2)
        return true;
    vec3s sum = {{0, 0, 0}};
    float count = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        vec3s texel;
        image_get_span(image, i % SAMPLES * image->width / SAMPLES,
                       i / SAMPLES * image->height / SAMPLES, 1, 3, texel.raw);
        if (glms_vec3_norm2(texel) > 0) { /* bakers leave unused texels black */
            sum = glms_vec3_add(sum, glms_vec3_subs(glms_vec3_scale(texel, 2), 1));
            count++;
        }
    }
    return sum.z > count / 2 && sum.z > hypotf(sum.x, sum.y);
}

bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error)
{
    (void)params, (void)name;
    texture_drop_mipmaps(texture);
    return texture_check_flat(texture, error);
}
