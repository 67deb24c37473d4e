/* Everything that a user can say about a scene. */
#ifndef EMBM_SCENE_SETTINGS_H
#define EMBM_SCENE_SETTINGS_H

#include "scene/built_in.h"
#include "scene/frame.h"
#include "texture/prepare.h"
#include "texture/read_params.h"

enum { PICTURE_SIDE_LIMIT = 16384, SAMPLE_LIMIT = 256, DEFAULT_SAMPLES = 16 };

#define DISTANCE_LIMIT 1000.0f

/* What is taken from a mesh's materials. MESH_MATERIALS_MAPS ignores material colours and vertex
 * colours, and gives the default bumps to a part without a bump map even if other parts have
 * one. */
typedef enum { MESH_MATERIALS_ALL, MESH_MATERIALS_MAPS } MeshMaterials;

/* A scene uses the first item of each list, and the window offers the others. Where -1 or NaN
 * stands for "not given", the value depends on the other settings: see settings_resolve(). */
typedef struct {
    int scene;     /* the row of scene_names that gave the other members their defaults, or -1 */
    int technique; /* a Technique, or -1 */
    Shape shape;
    const char *mesh;
    MeshMaterials mesh_materials;
    float tiles[2], bump_tiles[2], env_tiles[2]; /* or NaN */

    PathList heights, normals, colors, environments;
    const char *gloss;
    NormalParams bump;
    ReadParams read;
    Exposure exposure;
    float env_yaw, env_pitch;

    const char *dudv, *env2d;
    DudvEncoding dudv_encoding;
    float bump_matrix[4], luminance[2];
    Coords env_coords;
    int env_wrap; /* a Wrap, or -1 */

    float time;      /* seconds */
    float scroll[2]; /* tiles of the bump map a second */
    float bump_spin; /* degrees a second */

    int material;                              /* a row of `materials`, or -1 */
    float ambient[3], diffuse[3], specular[3]; /* or NaN */
    Combine combine;
    float background[3]; /* NaN: the environment; infinity: transparent */

    float light[3]; /* in eye space */
    float rotate[3], pan[2], fov;
    float distance; /* or NaN */
    int size[2];    /* 0: not given */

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
extern const char *const technique_names[];
extern const char *const view_names[];
extern const char *const filter_names[];
extern const char *const wrap_names[];
extern const char *const env_coords_names[];
extern const char *const combine_names[];

/* The technique that was named; else dudv if one of its files was, else reflect. */
Technique settings_technique(const Settings *settings);

/* Fills in a size and a number of samples that were not given. */
void settings_complete(Settings *settings, int samples);

static inline bool settings_name_bumps(const Settings *settings)
{
    return settings->heights.count > 0 || settings->normals.count > 0;
}

/* Whether the bumps that are drawn come from the file that --dudv names. */
static inline bool settings_use_dudv_file(const Settings *settings)
{
    return settings->dudv && settings_technique(settings) == TECHNIQUE_DUDV;
}

/* Whether any part has a bump map of its own. */
bool mesh_has_bumps(const Mesh *mesh);

/* Whether the mesh's own bump maps are drawn. They are not in technique dudv, nor where the
 * settings name a bump map. */
bool settings_use_own_bumps(const Settings *settings, const Mesh *mesh);

/* The heights that are drawn where neither the user nor the mesh has any: the studs, or "none" for
 * the smooth parts of a mesh that has bump maps elsewhere. */
const char *settings_default_heights(const Settings *settings, const Mesh *mesh);

/* Replaces "not given" by the actual default in each setting that shapes the picture, so that the
 * settings can be saved. A value that only follows another setting stays "not given": the
 * material's colours, for one, follow the material's name. */
void settings_spell_out(Settings *settings, const Mesh *mesh);

/* Fills in the technique, the tilings, the material, the distance and env2d's wrap mode where
 * they were not given, as suits the mesh. The size must be complete. */
void settings_resolve(Settings *settings, const Mesh *mesh);

#endif
