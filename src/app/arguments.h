/* The command line of every command, and the option tables that several of them share. */
#ifndef EMBM_APP_ARGUMENTS_H
#define EMBM_APP_ARGUMENTS_H

#include "app/renderers.h"
#include "cli/program.h"
#include "scene/settings.h"

typedef struct {
    Settings settings;
    RendererSettings renderer;
    const char *output;
    bool json;
    int frames;        /* bench */
    int movie_frames;  /* render; 0 for a still picture */
    float turn, fps;   /* render, over its frames */
    uint64_t mistakes; /* a bit for each row of the catalogue */
    PathList textures; /* play */
    float time;        /* play */
    const Parsed *parsed;
} Arguments;

Arguments arguments_default(void);

/* These tables set members of Settings. */
extern const Option object_options[], color_options[], map_options[], room_options[],
    room_view_options[], dudv_options[], time_options[], picture_options[], sampler_options[],
    view_options[];

/* These tables set members of Arguments. */
extern const Option renderer_options[], gl_options[], mistake_options[], output_options[],
    json_options[];

#define SETTINGS_GROUP(title, table)                                                               \
    {                                                                                              \
        title, table, offsetof(Arguments, settings)                                                \
    }

/* The options that [scene] stands for in the help, apart from the choice of a renderer. */
/* clang-format off */
#define SCENE_GROUPS                                                                               \
    SETTINGS_GROUP("Object", object_options),                                                      \
    SETTINGS_GROUP("Maps", color_options),                                                         \
    SETTINGS_GROUP(NULL, map_options),                                                             \
    {NULL, normal_options, offsetof(Arguments, settings.bump)},                                    \
    {NULL, read_options, offsetof(Arguments, settings.read)},                                      \
    SETTINGS_GROUP("Room", room_options),                                                          \
    {NULL, metering_options, offsetof(Arguments, settings.exposure)},                              \
    SETTINGS_GROUP(NULL, room_view_options),                                                       \
    SETTINGS_GROUP("Technique dudv", dudv_options),                                                \
    SETTINGS_GROUP("Time", time_options),                                                          \
    SETTINGS_GROUP("Picture", picture_options),                                                    \
    SETTINGS_GROUP(NULL, view_options),                                                            \
    SETTINGS_GROUP("Sampling", sampler_options)
#define RENDERER_GROUPS {"Renderer", renderer_options, 0}, {NULL, gl_options, 0}
/* clang-format on */

/* The scene and the renderer. */
extern const OptionGroup scene_groups[];

/* Gives the options that have no value yet those of a built-in scene: data/NAME.options. */
bool arguments_default_to_scene(Arguments *arguments, const OptionGroup *groups, const char *name,
                                Parsed *parsed, Error *error);

/* Only the first file of each list is loaded. This fails if any other is missing. */
bool arguments_check_files(const OptionGroup *groups, const Arguments *arguments, Error *error);

#endif
