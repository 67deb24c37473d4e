#include "render/gl/player.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/gl/device.h"
#include "render/gl/player_vertex.h"

typedef struct {
    bool used;
    GLint location;
    int components; /* of a float or a vector; 0 if the shader has no such uniform */
} Connection;

struct Player {
    Device device;
    GLuint program;
    Connection uniforms[INPUT_COUNT];
};

static const char *const input_names[INPUT_COUNT] = {
    [INPUT_TEXTURE] = "uTexture",          [INPUT_NORMAL_MAP] = "uNormalMap",
    [INPUT_ENVIRONMENT] = "uEnvironment",  [INPUT_TIME] = "uTime",
    [INPUT_RESOLUTION] = "uResolution",    [INPUT_MOUSE] = "uMouse",
    [INPUT_TEXTURE_SIZE] = "uTextureSize",
};

/* Every version of GLSL, with the lowest version of GL that we run it on. Core profiles begin with
 * 3.2, and an ES 3 context takes the shaders of ES 2. */
static const struct {
    int glsl;
    bool es;
    int gl;
} versions[] = {
    {110, false, 20}, {120, false, 21}, {130, false, 30}, {140, false, 32}, {150, false, 32},
    {330, false, 33}, {400, false, 40}, {410, false, 41}, {420, false, 42}, {430, false, 43},
    {440, false, 44}, {450, false, 45}, {460, false, 46}, {100, true, 30},  {300, true, 30},
    {310, true, 31},  {320, true, 32},
};

static bool profile_find(ShaderVersion version, Profile *profile, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i].glsl == version.number && versions[i].es == (version.api == API_ES)) {
            *profile = (Profile){.api = version.api, .version = versions[i].gl};
            return true;
        }
    }
    return FAIL(error, "its #version names no version of GLSL; try 120, 330 or 300 es");
}

static GLuint program_link(ShaderText shader, ShaderVersion version, Error *error)
{
    char *fragment_text = text_format(error, "%s", shader.text);
    if (!fragment_text)
        return 0;
    char vertex_text[PLAYER_VERTEX_SIZE];
    player_vertex_match(fragment_text, version, vertex_text);
    const ShaderSource vertex = {.file = {shader.name, vertex_text}};
    const ShaderSource fragment = {.file = {shader.name, fragment_text}};
    const GLuint program = shader_link(&vertex, &fragment, error);
    free(fragment_text);
    return program;
}

static int component_count(GLenum type)
{
    static const GLenum types[] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4};
    for (int i = 0; i < (int)COUNT_OF(types); i++)
        if (types[i] == type)
            return i + 1;
    return 0;
}

/* Tutorials write uTime as u_time, iTime or just time. */
static bool name_means(const char *name, const char *ours)
{
    const bool prefixed = name[0] == 'u' || name[0] == 'i';
    return text_same(name + prefixed + (prefixed && name[1] == '_'), ours + 1);
}

/* A sampler with a name of the shader's own gets the texture or the environment, by its type.
 * Returns INPUT_COUNT for a uniform that gets nothing. */
static PlayerInput input_find(const char *name, GLenum type)
{
    for (PlayerInput input = 0; input < INPUT_COUNT; input++)
        if (strcmp(name, input_names[input]) == 0 ||
            (input >= INPUT_SAMPLER_COUNT && component_count(type) &&
             name_means(name, input_names[input])))
            return input;
    return type == GL_SAMPLER_2D     ? INPUT_TEXTURE
           : type == GL_SAMPLER_CUBE ? INPUT_ENVIRONMENT
                                     : INPUT_COUNT;
}

static bool uniform_connect(Player *player, const char *name, GLenum type, Error *error)
{
    const PlayerInput input = input_find(name, type);
    if (input == INPUT_COUNT)
        return true;
    Connection *uniform = &player->uniforms[input];
    *uniform =
        (Connection){true, glGetUniformLocation(player->program, name), component_count(type)};
    if (input >= INPUT_SAMPLER_COUNT)
        return uniform->components || FAIL(error, "%s must be a float or a vector of floats", name);

    const bool cube = input == INPUT_ENVIRONMENT;
    if (type != (cube ? GL_SAMPLER_CUBE : GL_SAMPLER_2D))
        return FAIL(error, "%s must be a %s", name, cube ? "samplerCube" : "sampler2D");
    glUniform1i(uniform->location, (GLint)input);
    return true;
}

/* The driver lists only the uniforms that the shader reads, each with its declared type. */
static bool uniforms_connect(Player *player, Error *error)
{
    GLint count = 0;
    glGetProgramiv(player->program, GL_ACTIVE_UNIFORMS, &count);
    glUseProgram(player->program);
    bool ok = true;
    for (GLint i = 0; ok && i < count; i++) {
        char name[1024];
        GLenum type = 0;
        glGetActiveUniform(player->program, (GLuint)i, sizeof name, NULL, &(GLint){0}, &type, name);
        ok = uniform_connect(player, name, type, error);
    }
    glUseProgram(0);
    player->uniforms[INPUT_TEXTURE].used |= player->uniforms[INPUT_TEXTURE_SIZE].used;
    return ok;
}

static Player *player_create_as(ShaderText shader, ShaderVersion version, ContextSource *source,
                                Error *error)
{
    Profile profile;
    Player *player = memory_zeroed(1, sizeof *player, error);
    Context *context =
        player && profile_find(version, &profile, error) ? source(profile, error) : NULL;
    if (!context || !device_open(&player->device, context, profile, error)) {
        error_prefix(error, shader.name);
        free(player);
        return NULL;
    }
    player->program = program_link(shader, version, error);
    if (player->program && (uniforms_connect(player, error) || FAIL_IN(error, shader.name)))
        return player;
    player_destroy(player);
    return NULL;
}

/* WebGL's shaders have no #version either, but a precision statement, which GLSL 1.10 refuses
 * unless it stands under #ifdef GL_ES. */
static bool may_be_webgl(const char *text)
{
    return shader_version(text).line_end == 0 && strstr(text, "precision ") &&
           strstr(text, "p float;") && !strstr(text, "GL_ES");
}

Player *player_create(ShaderText shader, ContextSource *source, Error *error)
{
    Player *player = player_create_as(shader, shader_version(shader.text), source, error);
    if (player || !may_be_webgl(shader.text))
        return player;
    return player_create_as(shader, (ShaderVersion){.number = 100, .api = API_ES}, source, error);
}

void player_destroy(Player *player)
{
    if (!player)
        return;
    device_bind(&player->device, &(Error){0});
    glDeleteProgram(player->program);
    device_close(&player->device);
    free(player);
}

bool player_uses(const Player *player, PlayerInput input)
{
    return player->uniforms[input].used;
}

static bool textures_bind(Player *player, const PlayerFrame *frame, Error *error)
{
    Device *device = &player->device;
    for (PlayerInput input = 0; input < INPUT_SAMPLER_COUNT; input++) {
        const Texture *texture = frame->textures[input];
        if (!player_uses(player, input) || !texture->faces)
            continue;
        const Wrap wrap[2] = {frame->sampler.wrap, frame->sampler.wrap};
        if (!texture_cache_bind(&device->textures, &device->driver, (int)input, texture,
                                frame->sampler, wrap, error))
            return false;
    }
    return true;
}

/* Each uniform takes as many of its input's four numbers as its type has. */
static void uniforms_set(const Player *player, const PlayerFrame *frame)
{
    const PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const Image *texture = &frame->textures[INPUT_TEXTURE]->images[0][0];
    const vec4s values[INPUT_COUNT] = {
        [INPUT_TIME] = {{frame->time}},
        [INPUT_RESOLUTION] = {{(float)frame->width, (float)frame->height, 1}},
        [INPUT_MOUSE] = frame->mouse,
        [INPUT_TEXTURE_SIZE] = {{(float)texture->width, (float)texture->height, 1}},
    };
    for (PlayerInput input = 0; input < INPUT_COUNT; input++) {
        const Connection *uniform = &player->uniforms[input];
        if (uniform->components)
            setters[uniform->components - 1](uniform->location, 1, values[input].raw);
    }
}

static bool frame_draw(Player *player, const PlayerFrame *frame, bool off_screen, Error *error)
{
    Device *device = &player->device;
    if (!device_begin_frame(device, frame->width, frame->height, off_screen, error))
        return false;
    const bool ok = textures_bind(player, frame, error);
    glClearColor(0, 0, 0, 1); /* for what the shader discards */
    glClear(GL_COLOR_BUFFER_BIT);
    if (ok) {
        glUseProgram(player->program);
        uniforms_set(player, frame);
        device_cover_screen(device);
    }
    glFinish();
    return device_end_frame(device, ok, error);
}

bool player_draw(Player *player, const PlayerFrame *frame, Error *error)
{
    return frame_draw(player, frame, false, error);
}

bool player_picture(Player *player, const PlayerFrame *frame, Image *picture, Error *error)
{
    const Image *drawn =
        frame_draw(player, frame, true, error) ? device_read(&player->device, error) : NULL;
    return drawn && image_convert(drawn, 3, SAMPLE_U8, picture, error);
}
