#include "render/gl/shortcuts.h"

#include <cglm/struct.h>

#include "base/text.h"
#include "scene/camera.h"

bool frame_needs_depth(const Frame *frame)
{
    return !(frame->plain_background && frame->cull && frame->mesh->convex);
}

/* A direction d, whose largest component is m, lies at (d.x, d.y) / m on its face. A step of d by
 * `step` moves that point by at most step |d| / m^2. On the screen |d| is at least 1, and m is
 * always at least |d| / sqrt(3). m is also at least the smallest that any one component gets at
 * the screen's corners, if it keeps its sign. */
static float background_texels_a_pixel(const Frame *frame)
{
    const mat3s to_cube = frame_screen_to_cube(frame);
    const vec3s middle = glms_vec3_abs(to_cube.col[2]);
    const vec3s reach = glms_vec3_add(glms_vec3_abs(to_cube.col[0]), glms_vec3_abs(to_cube.col[1]));
    const float m = fmaxf(glms_vec3_max(glms_vec3_sub(middle, reach)), 0);
    const float longest = glms_vec3_norm(glms_vec3_add(middle, reach));
    const float stretch = longest < 3 * m * m ? longest / (m * m) : 3;
    const float step = 2 * glms_vec3_norm(to_cube.col[1]) / (float)frame->height;
    return step * stretch * (float)frame->environment->images[0][0].width / 2;
}

Sampler background_sampler(const Driver *driver, const Frame *frame)
{
    Sampler sampler = frame->sampler;
    if (driver->llvmpipe && log2f(background_texels_a_pixel(frame)) + sampler.lod_bias <= 0)
        sampler.filter %= 2;
    return sampler;
}

Constants constants_of(const Frame *frame)
{
    const mat3s turn = frame->reflection_to_cube;
    return (Constants){
        .light = frame->light,
        .material = frame->material,
        .unturned = glms_vec3_eqv(turn.col[0], (vec3s){{1, 0, 0}}) &&
                    glms_vec3_eqv(turn.col[1], (vec3s){{0, 1, 0}}) &&
                    glms_vec3_eqv(turn.col[2], (vec3s){{0, 0, -1}}),
        .culled = frame->cull,
    };
}

bool constants_equal(const Constants *a, const Constants *b)
{
    return glms_vec3_eqv(a->light, b->light) &&
           glms_vec3_eqv(a->material.ambient, b->material.ambient) &&
           glms_vec3_eqv(a->material.diffuse, b->material.diffuse) &&
           glms_vec3_eqv(a->material.specular, b->material.specular) &&
           a->unturned == b->unturned && a->culled == b->culled;
}

static void vector_define(char *text, const char *name, vec3s v)
{
    text_append(text, CONSTANTS_TEXT_SIZE, "#define %s vec3(%.8e, %.8e, %.8e)\n", name, v.x, v.y,
                v.z);
}

void constants_define(const Constants *constants, char text[CONSTANTS_TEXT_SIZE])
{
    snprintf(text, CONSTANTS_TEXT_SIZE, "%s%s", constants->unturned ? "#define UNTURNED\n" : "",
             constants->culled ? "#define CULLED\n" : "");
    vector_define(text, "LIGHT", constants->light);
    vector_define(text, "AMBIENT", constants->material.ambient);
    vector_define(text, "DIFFUSE", constants->material.diffuse);
    vector_define(text, "SPECULAR", constants->material.specular);
}
