#include "check/port.h"

#include <cglm/struct.h>

Port port_of_mistakes(uint64_t mistakes)
{
    Port port = {0};
    for (int row = 0; row < MISTAKE_COUNT; row++)
        port.forms[SIDE_OBJECT][row] = mistakes >> row & 1;
    port_copy_forms(&port, SIDE_OBJECT);
    return port;
}

Flaws port_flaws(const Port *port, Side side)
{
    Flaws flaws = 0;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (port->forms[side][row])
            flaws |= catalogue[row].forms[port->forms[side][row] - 1].flaws;
    return flaws;
}

uint64_t port_mistakes(const Port *port)
{
    uint64_t mistakes = 0;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (port->forms[SIDE_BACKGROUND][row] || port->forms[SIDE_OBJECT][row])
            mistakes |= (uint64_t)1 << row;
    return mistakes;
}

void port_drop_forms(Port *port, Side side, Flaws flaws)
{
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const int form = port->forms[side][row];
        if (form && (catalogue[row].forms[form - 1].flaws & flaws))
            port->forms[side][row] = 0;
    }
}

void port_copy_forms(Port *port, Side from)
{
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (catalogue[row].reach != REACH_OBJECT)
            port->forms[!from][row] = port->forms[from][row];
}

float port_fov(const Port *port, const Task *task)
{
    const float given = 2 * glm_deg(atanf(1 / task->frame.projection.m11));
    return glm_clamp(given + port->values[VALUE_FOV], 0.1f, 179);
}

float port_distance(const Port *port, const Task *task)
{
    return -task->frame.model_view.m32 * port_factor(port, VALUE_DISTANCE);
}

static mat4s object_rotation(const Port *port, const Task *task, Flaws flaws)
{
    static const char *const orders[] = {[FLAW_ORDER_ZYX] = "zyx",
                                         [FLAW_ORDER_ZXY] = "zxy",
                                         [FLAW_ORDER_YXZ] = "yxz",
                                         [FLAW_ORDER_YZX] = "yzx",
                                         [FLAW_ORDER_XZY] = "xzy"};
    const char *order = "xyz";
    for (int flaw = FLAW_ORDER_ZYX; flaw <= FLAW_ORDER_XZY; flaw++)
        order = flaws >> flaw & 1 ? orders[flaw] : order;

    const vec3s turn = {
        {port->values[VALUE_TURN_X], port->values[VALUE_TURN_Y], port->values[VALUE_TURN_Z]}};
    const float angle = glms_vec3_norm(turn);
    mat4s rotation = angle > 1e-4f ? glms_rotate_make(glm_rad(angle), turn) : GLMS_MAT4_IDENTITY;
    for (int i = 2; i >= 0; i--) {
        const int axis = order[i] - 'x';
        rotation =
            glms_rotate(rotation, glm_rad(task->angles.raw[axis]), GLMS_MAT3_IDENTITY.col[axis]);
    }
    return rotation;
}

static void camera_change(const Port *port, const Task *task, Frame *frame)
{
    const float distance = port_distance(port, task), reach = 1.01f * frame->mesh->radius;
    const float aspect = (float)frame->width / (float)frame->height;
    frame->projection = glms_perspective(glm_rad(port_fov(port, task)), aspect,
                                         fmaxf(distance - reach, 0.01f), distance + reach + 0.1f);
    frame->projection.m00 *= port_factor(port, VALUE_STRETCH);
    frame->projection.m20 = -2 * port->values[VALUE_SHIFT_X] / aspect;
    frame->projection.m21 = -2 * port->values[VALUE_SHIFT_Y];
    frame->cull = frame->cull && distance > reach;

    const vec4s centre = frame->model_view.col[3];
    frame->model_view = object_rotation(port, task, port_flaws(port, SIDE_OBJECT));
    frame->model_view.col[3] =
        (vec4s){{centre.x + distance * port->values[VALUE_OFFSET_X],
                 centre.y + distance * port->values[VALUE_OFFSET_Y], -distance, 1}};
}

/* A turn of the room is the opposite turn of a direction. In the cube's left-handed space the sign
 * changes once more. */
static mat3s eye_to_cube(const Port *port, const Task *task, Side side)
{
    const float yaw = glm_rad(port->values[VALUE_BACKGROUND_YAW + side]);
    const float pitch = glm_rad(port->values[VALUE_PITCH]);
    const float z = port_flaws(port, side) & FLAW(UNFLIP_Z) ? -1 : 1;
    const mat4s in_cube = glms_rotate_y(glms_scale_make((vec3s){{1, 1, z}}), yaw);
    return glms_mat3_mul(glms_mat3_mul(glms_mat4_pick3(in_cube), task->frame.background_to_cube),
                         glms_mat4_pick3(glms_rotate_x(GLMS_MAT4_IDENTITY, -pitch)));
}

static vec3s light_moved(const Port *port, const Task *task)
{
    const vec3s centre = glms_vec3(task->frame.model_view.col[3]);
    vec3s light = glms_vec3_sub(task->frame.light, centre);
    const vec3s level = glms_vec3_cross(light, GLMS_YUP);
    light = glms_vec3_rotate(light, glm_rad(port->values[VALUE_LIGHT_UP]),
                             glms_vec3_norm(level) > 0 ? level : GLMS_XUP);
    light = glms_vec3_rotate(light, glm_rad(port->values[VALUE_LIGHT_AROUND]), GLMS_YUP);
    return glms_vec3_add(centre, light);
}

Frame port_frame(const Port *port, const Task *task)
{
    Frame frame = task->frame;
    camera_change(port, task, &frame);
    frame.background_to_cube = eye_to_cube(port, task, SIDE_BACKGROUND);
    frame.reflection_to_cube = eye_to_cube(port, task, SIDE_OBJECT);

    frame.light = light_moved(port, task);

    Material *material = &frame.material;
    material->ambient = glms_vec3_scale(material->ambient, port_factor(port, VALUE_AMBIENT));
    material->diffuse = glms_vec3_scale(material->diffuse, port_factor(port, VALUE_DIFFUSE));
    material->specular = glms_vec3_scale(material->specular, port_factor(port, VALUE_SPECULAR));
    return frame;
}
