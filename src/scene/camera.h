/* Where things are: the rotations that settings name, and a frame's matrices. */
#ifndef EMBM_SCENE_CAMERA_H
#define EMBM_SCENE_CAMERA_H

#include "scene/settings.h"

/* Degrees about the eye's x, then y, then z. */
mat4s rotation_from_degrees(const float degrees[3]);
void rotation_to_degrees(mat4s m, float degrees[3]);

/* Turns the object further, about the eye-space vector `turn`, by its length in radians. */
void camera_turn_object(Settings *settings, vec3s turn);

/* Turns the object about its own upright axis. */
void camera_spin_object(Settings *settings, float degrees);

/* Where the light stands as seen from the object's centre, in degrees: to the right of the eye's z
 * axis, and above it. The settings must have a distance. */
vec2s camera_light_angles(const Settings *settings);

/* The place of the light after those two angles have grown by `degrees`. */
void camera_move_light(const Settings *settings, vec2s degrees, float light[3]);

/* Walks the camera around the object: in eye space, the object and the room turn together. */
void camera_orbit(Settings *settings, float yaw_degrees, float pitch_degrees);

/* From the room's space, with the object's centre at its origin, to eye space. The settings must
 * have a distance. */
mat4s camera_view_matrix(const Settings *settings);

/* From a direction in eye space to one in the cube map: undoes the room's turn, and negates z. */
mat3s camera_eye_to_cube(const Settings *settings);

/* From (x, y, 1), a place on the screen from -1 to 1, to a direction in the cube map. */
mat3s camera_screen_to_cube(const Settings *settings);

/* Fills in the size, the matrices and `cull` of a frame that has its mesh. The settings must be
 * resolved. */
void camera_place(const Settings *settings, Frame *frame);

/* As camera_screen_to_cube(), with a sample's jitter. */
mat3s frame_screen_to_cube(const Frame *frame);

#endif
