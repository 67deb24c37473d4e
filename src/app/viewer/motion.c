#include "app/viewer/motion.h"

#include <string.h>

#include <cglm/struct.h>

#include "scene/camera.h"

static const float arrow_speed = GLM_PI_2f; /* radians a second, as are the next three */
static const float spin_speed = 0.5f, flick_least = 0.5f, flick_most = 8;
static const double tap_seconds = 0.05; /* a shorter press counts as this long */
static const double flick_seconds = 0.1, drag_least_seconds = 0.03;

static const vec3s arrow_axes[ARROW_COUNT] = {{{0, -1, 0}}, {{-1, 0, 0}}, {{0, 1, 0}}, {{1, 0, 0}}};

bool motion_has_clock(const Settings *settings)
{
    const bool spins = settings->bump_spin != 0 && settings_technique(settings) == TECHNIQUE_DUDV;
    return settings->scroll[0] != 0 || settings->scroll[1] != 0 || spins;
}

bool motion_run_clock(Motion *motion, Settings *settings, double now)
{
    const bool runs = !motion->paused && motion_has_clock(settings);
    if (runs && motion->clock_read > 0)
        motion->clock += now - motion->clock_read;
    motion->clock_read = runs ? now : 0;
    settings->time = (float)motion->clock;
    return runs;
}

bool motion_advance(Motion *motion, Settings *settings, double now)
{
    bool moving = motion->spinning;
    vec3s speed = motion->spinning ? motion->spin : GLMS_VEC3_ZERO;
    for (int i = 0; i < ARROW_COUNT; i++) {
        if (motion->held[i])
            speed = glms_vec3_muladds(arrow_axes[i], arrow_speed, speed);
        moving = moving || motion->held[i];
    }
    camera_turn_object(settings, glms_vec3_scale(speed, (float)(now - motion->now)));
    motion->now = now;
    return moving;
}

void motion_arrow(Motion *motion, Settings *settings, int arrow, bool down, double now)
{
    if (motion->held[arrow] == down)
        return;
    motion_advance(motion, settings, now);
    const double owed = tap_seconds - (now - motion->held_since[arrow]);
    if (!down && owed > 0)
        camera_turn_object(settings, glms_vec3_scale(arrow_axes[arrow], arrow_speed * (float)owed));
    motion->held[arrow] = down;
    motion->held_since[arrow] = now;
}

void motion_toggle_spin(Motion *motion, Settings *settings, double now)
{
    motion_advance(motion, settings, now);
    motion->spinning = !motion->spinning;
    motion->spin = (vec3s){{0, spin_speed, 0}};
}

void motion_grab(Motion *motion, double now)
{
    motion->grabbed = now;
    motion->spinning = false;
    memset(motion->trail, 0, sizeof motion->trail);
}

/* Bell's trackball: a ball in the middle of the window that runs out into a hyperbolic sheet, so
 * that a drag beside it rolls the object without a jerk at the rim. */
static vec3s trackball_point(const Settings *settings, vec2s pixel)
{
    const float width = (float)settings->size[0], height = (float)settings->size[1];
    const float radius = 0.4f * fminf(width, height);
    const float x = (pixel.x - width / 2) / radius, y = (height / 2 - pixel.y) / radius;
    const float square = x * x + y * y;
    return glms_vec3_normalize(
        (vec3s){{x, y, square < 0.5f ? sqrtf(1 - square) : 0.5f / sqrtf(square)}});
}

void motion_drag(Motion *motion, Settings *settings, vec2s from, vec2s to, double now)
{
    const vec3s a = trackball_point(settings, from), b = trackball_point(settings, to);
    const vec3s axis = glms_vec3_cross(a, b);
    const vec3s turn = glms_vec3_scale_as(axis, atan2f(glms_vec3_norm(axis), glms_vec3_dot(a, b)));
    camera_turn_object(settings, turn);

    /* Moves that come close together share an entry, so that the trail spans a whole flick. */
    Step *trail = motion->trail;
    if (now - trail->time > flick_seconds / TRAIL_LENGTH) {
        memmove(trail + 1, trail, (TRAIL_LENGTH - 1) * sizeof *trail);
        *trail = (Step){.time = now};
    }
    trail->moves++;
    trail->turn = glms_vec3_add(trail->turn, turn);
}

/* A flick is a release while the pointer still moves. A single jump of the pointer is no flick. */
void motion_release(Motion *motion, double now)
{
    vec3s turn = GLMS_VEC3_ZERO;
    int moves = 0;
    for (int i = 0; i < TRAIL_LENGTH && now - motion->trail[i].time < flick_seconds; i++) {
        turn = glms_vec3_add(turn, motion->trail[i].turn);
        moves += motion->trail[i].moves;
    }
    if (moves < 3)
        return;
    const double seconds = fmin(fmax(now - motion->grabbed, drag_least_seconds), flick_seconds);
    const float speed = glms_vec3_norm(turn) / (float)seconds;
    motion->spinning = speed > flick_least;
    motion->spin = glms_vec3_scale_as(turn, fminf(speed, flick_most));
    motion->now = now;
}

void motion_look(Settings *settings, vec2s from, vec2s to)
{
    const float degrees_a_pixel = settings->fov / (float)settings->size[1];
    camera_orbit(settings, (from.x - to.x) * degrees_a_pixel, (from.y - to.y) * degrees_a_pixel);
}

void motion_pan(Settings *settings, float distance, vec2s from, vec2s to)
{
    const float a_pixel =
        2 * distance * tanf(glm_rad(settings->fov) / 2) / (float)settings->size[1];
    const float moves[2] = {(to.x - from.x) * a_pixel, (from.y - to.y) * a_pixel};
    for (int i = 0; i < 2; i++)
        settings->pan[i] = glm_clamp(settings->pan[i] + moves[i], -DISTANCE_LIMIT, DISTANCE_LIMIT);
}

void motion_zoom(Settings *settings, float notches)
{
    settings->distance =
        glm_clamp(settings->distance * powf(1.08f, -notches), 0.1f, DISTANCE_LIMIT);
}
