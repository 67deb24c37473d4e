#include "mistakes/port.h"

#include <string.h>

#include <cglm/struct.h>

#include "scene/camera.h"

static Flaws form_flaws(const Port *port, int row)
{
    return port->forms[row] ? catalogue[row].forms[port->forms[row] - 1].flaws : 0;
}

Flaws port_flaws(const Port *port)
{
    Flaws flaws = 0;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        flaws |= form_flaws(port, row);
    return flaws;
}

Port port_without(const Port *port, Flaws flaws, Values values)
{
    Port rest = *port;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (form_flaws(port, row) & flaws)
            rest.forms[row] = 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        if (values >> value & 1)
            rest.values[value] = 0;
    return rest;
}

Port port_adopting(const Port *port, const Port *other, Values values)
{
    Port mixed = *port;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (catalogue[row].reach != REACH_OBJECT)
            mixed.forms[row] = other->forms[row];
    for (Value value = 0; value < VALUE_COUNT; value++)
        if (values >> value & 1)
            mixed.values[value] = other->values[value];
    return mixed;
}

float port_bump_scale(const Port *port)
{
    const Flaws flaws = port_flaws(port);
    return flaws & FLAW(IGNORE_BUMPS)
               ? 0
               : port_factor(port, VALUE_BUMP) * (flaws & FLAW(HALVE_DUDV) ? 0.5f : 1);
}

float port_fov(const Port *port, const Frame *scene)
{
    const float given = 2 * glm_deg(atanf(1 / scene->projection.m11));
    return glm_clamp(given + port->values[VALUE_FOV], 0.1f, 179);
}

float port_distance(const Port *port, const Frame *scene)
{
    return -scene->model_view.m32 * port_factor(port, VALUE_DISTANCE);
}

void port_zoom(Port *port, const Frame *scene, float zoom)
{
    const float fov = port_fov(port, scene);
    port->values[VALUE_FOV] += 2 * glm_deg(atanf(tanf(glm_rad(fov) / 2) / zoom)) - fov;
}

static versors turn_of(const Port *port)
{
    const float *values = &port->values[VALUE_TURN_X];
    const vec3s axis = {{values[0], values[1], values[2]}};
    return glms_quatv(glm_rad(glms_vec3_norm(axis)), axis);
}

void port_turn(Port *port, versors turn)
{
    turn = glms_quat_mul(turn, turn_of(port));
    const float sine = glms_quat_imaglen(turn);
    const float angle = remainderf(2 * glm_deg(atan2f(sine, turn.w)), 360);
    for (int i = 0; i < 3; i++)
        port->values[VALUE_TURN_X + i] = turn.raw[i] * angle / fmaxf(sine, 1e-9f);
}

/* ---- The frame ---- */

static mat4s object_rotation(const Port *port, const Frame *scene, Flaws flaws)
{
    static const char *const orders[] = {[FLAW_ORDER_ZYX] = "zyx",
                                         [FLAW_ORDER_ZXY] = "zxy",
                                         [FLAW_ORDER_YXZ] = "yxz",
                                         [FLAW_ORDER_YZX] = "yzx",
                                         [FLAW_ORDER_XZY] = "xzy"};
    const char *order = "xyz";
    for (int flaw = FLAW_ORDER_ZYX; flaw <= FLAW_ORDER_XZY; flaw++)
        order = flaws >> flaw & 1 ? orders[flaw] : order;

    float angles[3];
    rotation_to_degrees(scene->model_view, angles);
    mat4s rotation = glms_quat_mat4(turn_of(port));
    for (int i = 2; i >= 0; i--) {
        const int axis = order[i] - 'x';
        rotation = glms_rotate(rotation, glm_rad(angles[axis]), GLMS_MAT3_IDENTITY.col[axis]);
    }
    const float upright = flaws & FLAW(Y_TO_Z) ? 90 : flaws & FLAW(Z_TO_Y) ? -90.0f : 0;
    return glms_rotate_x(rotation, glm_rad(upright));
}

static void camera_change(const Port *port, const Frame *scene, Flaws flaws, Frame *frame)
{
    const float distance = port_distance(port, scene), reach = 1.01f * frame->mesh->radius;
    const float aspect = (float)frame->width / (float)frame->height;
    frame->projection = glms_perspective(glm_rad(port_fov(port, scene)), aspect,
                                         fmaxf(distance - reach, 0.01f), distance + reach + 0.1f);
    frame->projection.m00 *= port_factor(port, VALUE_STRETCH);
    frame->projection.m20 = -2 * port->values[VALUE_SHIFT_X] / aspect;
    frame->projection.m21 = -2 * port->values[VALUE_SHIFT_Y];
    frame->cull = frame->cull && distance > reach;

    const vec4s centre = frame->model_view.col[3];
    frame->model_view = object_rotation(port, scene, flaws);
    frame->model_view.col[3] =
        (vec4s){{centre.x + distance * port->values[VALUE_OFFSET_X],
                 centre.y + distance * port->values[VALUE_OFFSET_Y], -distance, 1}};
}

/* A turn of the room is the opposite turn of a direction. In the cube's left-handed space the sign
 * changes once more. */
static mat3s eye_to_cube(const Port *port, const Frame *scene, Flaws flaws)
{
    const mat3s unturned = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
    const float z = flaws & FLAW(UNFLIP_Z) ? -1 : 1;
    const mat4s yaw =
        glms_rotate_y(glms_scale_make((vec3s){{1, 1, z}}), glm_rad(port->values[VALUE_YAW]));
    const mat4s pitch = glms_rotate_x(GLMS_MAT4_IDENTITY, -glm_rad(port->values[VALUE_PITCH]));
    const mat3s given = flaws & FLAW(IGNORE_VIEW) ? unturned : scene->background_to_cube;
    return glms_mat3_mul(glms_mat3_mul(glms_mat4_pick3(yaw), given), glms_mat4_pick3(pitch));
}

static vec3s light_moved(const Port *port, const Frame *scene)
{
    const vec3s centre = glms_vec3(scene->model_view.col[3]);
    vec3s light = glms_vec3_sub(scene->light, centre);
    const vec3s level = glms_vec3_cross(light, GLMS_YUP);
    light = glms_vec3_rotate(light, glm_rad(port->values[VALUE_LIGHT_UP]),
                             glms_vec3_norm(level) > 0 ? level : GLMS_XUP);
    light = glms_vec3_rotate(light, glm_rad(port->values[VALUE_LIGHT_AROUND]), GLMS_YUP);
    return glms_vec3_add(centre, light);
}

static void texture_from_level(const Texture *whole, int first, Texture *rest)
{
    first = first < whole->levels ? first : whole->levels - 1;
    *rest = (Texture){.faces = whole->faces, .levels = whole->levels - first};
    for (int face = 0; face < whole->faces; face++)
        memcpy(rest->images[face], &whole->images[face][first], rest->levels * sizeof(Image));
}

void uniforms_set(Uniforms *uniforms, const Port *port, const Frame *scene)
{
    const Flaws flaws = uniforms->flaws = port_flaws(port);
    Frame *frame = &uniforms->frame;
    uniforms->port = *port;

    *frame = *scene;
    camera_change(port, scene, flaws, frame);
    frame->background_to_cube = frame->reflection_to_cube = eye_to_cube(port, scene, flaws);
    frame->light = light_moved(port, scene);
    Material *material = &frame->material;
    material->ambient = glms_vec3_scale(material->ambient, port_factor(port, VALUE_AMBIENT));
    material->diffuse = glms_vec3_scale(material->diffuse, port_factor(port, VALUE_DIFFUSE));
    material->specular = glms_vec3_scale(material->specular, port_factor(port, VALUE_SPECULAR));

    /* Drawn upside down, the back faces wind as front faces do. */
    const float winding = flaws & FLAW(CULL_FRONT) ? -1 : 1;
    frame->projection.m11 *= winding;
    frame->projection.m21 *= winding;
    uniforms->flip = (vec2s){
        {flaws & FLAW(MIRROR_PICTURE) ? -1 : 1, flaws & FLAW(FLIP_PICTURE) ? -winding : winding}};
    uniforms->screen_to_cube = frame_screen_to_cube(frame);
    for (int i = 0; i < 2; i++)
        uniforms->screen_to_cube.col[i] =
            glms_vec3_scale(uniforms->screen_to_cube.col[i], uniforms->flip.raw[i]);

    const bool dudv = scene->technique == TECHNIQUE_DUDV;
    texture_from_level(dudv ? scene->dudv.picture : scene->environment,
                       (int)lroundf(port->values[VALUE_BLUR]), &uniforms->blurred);
    cube_survey(dudv ? scene->environment : &uniforms->blurred, &uniforms->room);
}
