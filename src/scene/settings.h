/* Everything that a user can say about a scene. */
#ifndef EMBM_SCENE_SETTINGS_H
#define EMBM_SCENE_SETTINGS_H

#include "scene/frame.h"
#include "texture/file.h"

enum { PICTURE_SIDE_LIMIT = 16384, SAMPLE_LIMIT = 256, DEFAULT_SAMPLES = 16 };

#define DISTANCE_LIMIT 1000.0f

/* A scene uses the first item of each list. The window offers the others. */
typedef struct {
    int technique; /* a Technique, or -1: see settings_technique() */
    Shape shape;
    const char *mesh;
    float tiles[2]; /* NaN: the mesh's own */

    PathList heights, normals, colors, environments;
    NormalParams bump;
    ReadParams read;
    float env_yaw, env_pitch, exposure;

    const char *dudv, *env2d;
    float bump_matrix[4], luminance[2];
    EnvCoords env_coords;

    int material;                  /* a row of `materials` */
    float diffuse[3], specular[3]; /* NaN: the material's own */
    float background[3];           /* NaN: the environment */

    float rotate[3], distance, fov;
    int size[2]; /* 0: not given */

    Sampler sampler;
    int samples; /* 0: not given */
    View view;
    bool affine;
} Settings;

extern const Settings default_settings;

typedef struct {
    const char *name;
    Material material;
} NamedMaterial;

/* Each table ends with a row without a name. */
extern const NamedMaterial materials[];
extern const char *const technique_names[],
    *const view_names[], *const filter_names[], *const wrap_names[],
                                                    *const height_names[],
                                                        *const color_names[],
                                                            *const env_coords_names[];

/* The technique that was named; else dudv if one of its files was, else reflect. */
Technique settings_technique(const Settings *settings);

/* Fills in a size and a number of samples that were not given. */
void settings_complete(Settings *settings, int samples);

#endif
