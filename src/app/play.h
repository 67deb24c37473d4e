/* embm play. play.c loads and draws, play_window.c takes the input, and play_examples.c knows the
 * built-in shaders. */
#ifndef EMBM_APP_PLAY_H
#define EMBM_APP_PLAY_H

#include "app/commands.h"
#include "base/embedded.h"
#include "render/gl/player.h"

typedef struct {
    const char *path;        /* the shader's file, or the example's name */
    const Embedded *example; /* NULL if the shader is a file */
    Watch shader_file;
    Player *player; /* runs the last shader that compiled */

    Settings settings;
    const PathList *textures;
    int picked;  /* 0 is the chart, and 1 the first of `textures` */
    Scene scene; /* only the maps that a shader has asked for */

    float time;
    vec4s mouse;
} Play;

/* Reads and compiles the shader. If that fails, the player stays as it was. */
bool play_load_shader(Play *play, ContextSource *source, Error *error);

/* Loads the maps that the shader uses, where they have changed: see scene_update(). */
bool play_load_maps(Play *play, Error *error);

/* The path of the picked texture, or the chart's name. */
const char *play_texture(const Play *play);

PlayerFrame play_frame(const Play *play);

/* Draws, and gives the picture as RGB. The caller frees it. */
bool play_picture(Play *play, Image *picture, Error *error);

/* Runs until the user quits. */
bool play_in_window(Play *play, Error *error);

/* The example of this name, or else NULL and an error that lists them. */
const Embedded *play_example_find(const char *name, Error *error);

#endif
