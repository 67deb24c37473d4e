#include "scene/camera.h"

#include <cglm/struct.h>

mat4s rotation_from_degrees(const float degrees[3])
{
    mat4s rotation = glms_rotate_z(GLMS_MAT4_IDENTITY, glm_rad(degrees[2]));
    rotation = glms_rotate_y(rotation, glm_rad(degrees[1]));
    return glms_rotate_x(rotation, glm_rad(degrees[0]));
}

static float degrees_rounded(float radians)
{
    return roundf(glm_deg(radians) * 1000) / 1000;
}

/* Near y = 90 degrees, the angle z is ill-defined. So x is found from whichever z was chosen, and
 * the three angles together still give the matrix. mCR is column C, row R. */
void rotation_to_degrees(mat4s m, float degrees[3])
{
    const float z = atan2f(m.m01, m.m00), sin_z = sinf(z), cos_z = cosf(z);
    degrees[0] =
        degrees_rounded(atan2f(sin_z * m.m20 - cos_z * m.m21, cos_z * m.m11 - sin_z * m.m10));
    degrees[1] = degrees_rounded(atan2f(-m.m02, hypotf(m.m00, m.m01)));
    degrees[2] = degrees_rounded(z);
}

static void object_turn(Settings *settings, mat4s turn)
{
    rotation_to_degrees(glms_mat4_mul(turn, rotation_from_degrees(settings->rotate)),
                        settings->rotate);
}

void camera_turn_object(Settings *settings, vec3s turn)
{
    const float angle = glms_vec3_norm(turn);
    if (angle > 1e-6f)
        object_turn(settings, glms_rotate_make(angle, turn));
}

void camera_spin_object(Settings *settings, float degrees)
{
    if (degrees != 0)
        rotation_to_degrees(
            glms_rotate_y(rotation_from_degrees(settings->rotate), glm_rad(degrees)),
            settings->rotate);
}

static vec3s object_centre(const Settings *settings)
{
    return (vec3s){{settings->pan[0], settings->pan[1], -settings->distance}};
}

vec2s camera_light_angles(const Settings *settings)
{
    const float *light = settings->light;
    const vec3s to =
        glms_vec3_sub((vec3s){{light[0], light[1], light[2]}}, object_centre(settings));
    return (vec2s){{glm_deg(atan2f(to.x, to.z)), glm_deg(atan2f(to.y, hypotf(to.x, to.z)))}};
}

void camera_move_light(const Settings *settings, vec2s degrees, float light[3])
{
    const vec3s centre = object_centre(settings);
    const float *old = settings->light;
    const float reach = glms_vec3_distance((vec3s){{old[0], old[1], old[2]}}, centre);
    const vec2s angles = glms_vec2_add(camera_light_angles(settings), degrees);
    const float across = glm_rad(angles.x), up = glm_rad(glm_clamp(angles.y, -89, 89));
    const vec3s to = {{sinf(across) * cosf(up), sinf(up), cosf(across) * cosf(up)}};
    for (int i = 0; i < 3; i++)
        light[i] = roundf((centre.raw[i] + reach * to.raw[i]) * 1000) / 1000;
}

static mat4s room_to_eye(const Settings *settings)
{
    return glms_rotate_y(glms_rotate_x(GLMS_MAT4_IDENTITY, glm_rad(settings->env_pitch)),
                         glm_rad(settings->env_yaw));
}

void camera_orbit(Settings *settings, float yaw_degrees, float pitch_degrees)
{
    const mat4s old_eye_to_room = glms_mat4_transpose(room_to_eye(settings));
    settings->env_yaw = remainderf(settings->env_yaw + yaw_degrees, 360);
    settings->env_pitch = glm_clamp(settings->env_pitch + pitch_degrees, -90, 90);
    object_turn(settings, glms_mat4_mul(room_to_eye(settings), old_eye_to_room));
}

mat4s camera_view_matrix(const Settings *settings)
{
    return glms_mat4_mul(glms_translate_make(object_centre(settings)), room_to_eye(settings));
}

mat3s camera_eye_to_cube(const Settings *settings)
{
    /* A cube map's space is left-handed, so z changes sign on the way in. */
    const mat4s flip = glms_scale_make((vec3s){{1, 1, -1}});
    return glms_mat4_pick3(glms_mat4_mul(flip, glms_mat4_transpose(room_to_eye(settings))));
}

mat3s camera_screen_to_cube(const Settings *settings)
{
    const float up = tanf(glm_rad(settings->fov) / 2);
    const float right = up * (float)settings->size[0] / (float)settings->size[1];
    return glms_mat3_mul(camera_eye_to_cube(settings),
                         (mat3s){{{right, 0, 0}, {0, up, 0}, {0, 0, -1}}});
}

void camera_place(const Settings *settings, Frame *frame)
{
    /* The clipping planes hug the object, which keeps a 16-bit depth buffer sufficient. */
    const float reach = frame->mesh->radius * 1.01f;
    const float near_plane = fmaxf(settings->distance - reach, 0.01f);
    const float far_plane = settings->distance + reach + 0.1f;

    frame->width = settings->size[0];
    frame->height = settings->size[1];
    frame->projection = glms_perspective(
        glm_rad(settings->fov), (float)frame->width / (float)frame->height, near_plane, far_plane);
    frame->model_view = glms_mat4_mul(glms_translate_make(object_centre(settings)),
                                      rotation_from_degrees(settings->rotate));
    frame->reflection_to_cube = frame->background_to_cube = camera_eye_to_cube(settings);
    frame->cull = frame->mesh->closed && near_plane <= settings->distance - frame->mesh->radius;
}

mat3s frame_screen_to_cube(const Frame *frame)
{
    const mat4s p = frame->projection;
    const mat3s screen_to_eye = {{
        {1 / p.m00, 0, 0},
        {0, 1 / p.m11, 0},
        {p.m20 / p.m00, p.m21 / p.m11, -1},
    }};
    return glms_mat3_mul(frame->background_to_cube, screen_to_eye);
}
