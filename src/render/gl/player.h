/* Runs one fragment shader over a whole picture, in the context that its #version asks for. */
#ifndef EMBM_RENDER_GL_PLAYER_H
#define EMBM_RENDER_GL_PLAYER_H

#include "render/gl/context.h"
#include "render/gl/shader.h"
#include "scene/frame.h"

/* What a shader can read through its uniforms. A sampler's input is also its texture unit. */
typedef enum {
    INPUT_TEXTURE,
    INPUT_NORMAL_MAP,
    INPUT_ENVIRONMENT,
    INPUT_SAMPLER_COUNT,
    INPUT_TIME = INPUT_SAMPLER_COUNT,
    INPUT_RESOLUTION,
    INPUT_MOUSE,
    INPUT_TEXTURE_SIZE,
    INPUT_COUNT,
} PlayerInput;

typedef struct {
    int width, height;
    float time;
    vec4s mouse;
    Sampler sampler;

    /* Textures that are ready to draw. Flat textures have their bottom row first, and an empty
     * texture samples as black. */
    const Texture *textures[INPUT_SAMPLER_COUNT];
} PlayerFrame;

typedef struct Player Player;

/* Errors begin with the shader's name. Existing players keep working, whether or not this call
 * succeeds. */
Player *player_create(ShaderText shader, ContextSource *source, Error *error);
void player_destroy(Player *player); /* takes NULL too */

/* Whether the picture can depend on this input. */
bool player_uses(const Player *player, PlayerInput input);

/* Draws into the back buffer, and returns when the frame is complete. Uploads only the textures
 * that the shader uses. */
bool player_draw(Player *player, const PlayerFrame *frame, Error *error);

/* Draws off screen, and gives the picture as RGB. The caller frees it. */
bool player_picture(Player *player, const PlayerFrame *frame, Image *picture, Error *error);

#endif
