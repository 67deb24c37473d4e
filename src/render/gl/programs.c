#include "render/gl/programs.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"
#include "scene/camera.h"

const char *const reference_shader_names[SHADER_COUNT] = {"embm.vert", "embm.frag", "dudv.frag"};

const char *reference_shader_folder(Api api)
{
    return api == API_COMPATIBILITY ? "glsl120" : "glsl330";
}

/* What goes before a shader, in this order. */
enum { SLOT_DEFINES, SLOT_ES, SLOT_VALUES, SLOT_CONSTANTS, SLOT_DIALECT };

static ShaderText built_in(const char *folder, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "shaders/%s/", folder);
    const Embedded *file = embedded_find(path, name, "");
    assert(file);
    return (ShaderText){file->path, (const char *)file->data};
}

static const char *version_line(Api api)
{
    static const char *const lines[] = {
        [API_COMPATIBILITY] = "#version 120\n",
        [API_CORE] = "#version 330 core\n",
        [API_ES] = "#version 300 es\n",
    };
    return lines[api];
}

static ShaderSource reference_source(Api api, const ShaderText *users, ReferenceShader which)
{
    const bool own = users && users[which].text;
    ShaderSource source = {
        .file = own ? users[which]
                    : built_in(reference_shader_folder(api), reference_shader_names[which]),
    };
    if (api == API_ES)
        source.version = version_line(api);
    return source;
}

static ShaderSource common_source(Api api, const char *name, const char *defines)
{
    const char *dialect = api == API_COMPATIBILITY ? "dialect120.glsl" : "dialect330.glsl";
    return (ShaderSource){
        .file = built_in("common", name),
        .version = version_line(api),
        .before = {[SLOT_DEFINES] = defines, [SLOT_DIALECT] = built_in("common", dialect).text},
    };
}

/* Links, and points the samplers and blocks at their units. */
static GLuint program_make(Api api, const ShaderSource *vertex, ShaderSource fragment, Error *error)
{
    static const char *const samplers[UNIT_COUNT] = {"normalMap", "environment", "colorMap",
                                                     "dudvMap", "env2d"};
    static const char *const blocks[BLOCK_COUNT] = {"Matrices", "Shading"};
    if (api == API_ES)
        fragment.before[SLOT_ES] = built_in("common", "es.glsl").text;
    const GLuint program = shader_link(vertex, &fragment, error);
    if (!program)
        return 0;
    glUseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    for (GLuint block = 0; api != API_COMPATIBILITY && block < BLOCK_COUNT; block++) {
        const GLuint index = glGetUniformBlockIndex(program, blocks[block]);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(program, index, block);
    }
    glUseProgram(0);
    return program;
}

static ShaderSource reference_fragment(Api api, const ShaderText *users, bool dudv, bool color_map)
{
    ShaderSource fragment = reference_source(api, users, dudv ? SHADER_DUDV : SHADER_REFLECT);
    fragment.before[SLOT_DEFINES] = color_map ? "#define COLOR_MAP\n" : NULL;
    return fragment;
}

/* Whether the frame wants something that the reference shaders leave to study.frag. */
static bool is_study(const Frame *frame)
{
    return frame->technique == TECHNIQUE_PHONG || frame->view != VIEW_SHADED || frame->affine;
}

static GLuint surface_make(const Programs *programs, const Frame *frame, bool color_map,
                           Error *error)
{
    const Api api = programs->api;
    char study[128], constants[CONSTANTS_TEXT_SIZE];
    snprintf(study, sizeof study, "#define TECHNIQUE_%s\n#define VIEW_%s\n%s%s",
             technique_names[frame->technique], view_names[frame->view],
             frame->affine ? "#define AFFINE\n" : "", color_map ? "#define COLOR_MAP\n" : "");
    ShaderSource vertex = reference_source(api, NULL, SHADER_VERTEX);
    ShaderSource fragment =
        is_study(frame)
            ? common_source(api, "study.frag", study)
            : reference_fragment(api, NULL, frame->technique == TECHNIQUE_DUDV, color_map);
    if (frame->affine) {
        vertex.before[SLOT_DEFINES] = "#define main correctMain\n";
        vertex.after = built_in("common", "affine.vert").text;
    }
    if (programs->with_constants) {
        constants_define(&programs->constants, constants);
        fragment.before[SLOT_VALUES] = constants;
        fragment.before[SLOT_CONSTANTS] = built_in("common", "constants.glsl").text;
    }
    return program_make(api, &vertex, fragment, error);
}

static void programs_delete(GLuint *names, size_t size)
{
    for (size_t i = 0; i < size / sizeof *names; i++)
        glDeleteProgram(names[i]);
    memset(names, 0, size);
}

static GLuint surface_find(Programs *programs, const Frame *frame, bool color_map, Error *error)
{
    const GLuint users = programs->users[frame->technique == TECHNIQUE_DUDV][color_map];
    if (users && !is_study(frame))
        return users;

    const Constants constants = constants_of(frame);
    if (programs->with_constants && !constants_equal(&constants, &programs->constants)) {
        programs_delete((GLuint *)programs->surface, sizeof programs->surface);
        programs->constants = constants;
    }
    GLuint *program = &programs->surface[frame->technique][frame->view][frame->affine][color_map];
    if (!*program)
        *program = surface_make(programs, frame, color_map, error);
    return *program;
}

static bool program_use(GLuint program, const Frame *frame)
{
    if (!program)
        return false;
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "samplerBias"), frame->sampler.lod_bias);
    return true;
}

bool programs_use_surface(Programs *programs, const Frame *frame, bool color_map, Error *error)
{
    const GLuint program = surface_find(programs, frame, color_map, error);
    if (!program_use(program, frame))
        return false;
    if (frame->technique == TECHNIQUE_DUDV) {
        glUniformMatrix2fv(glGetUniformLocation(program, "bumpMatrix"), 1, GL_FALSE,
                           frame->dudv.matrix);
        glUniform2fv(glGetUniformLocation(program, "luminance"), 1, frame->dudv.luminance);
        glUniform1i(glGetUniformLocation(program, "sphereCoords"),
                    frame->dudv.coords == COORDS_SPHERE);
    }
    return true;
}

bool programs_use_background(Programs *programs, const Frame *frame, Error *error)
{
    if (!programs->background) {
        const ShaderSource vertex =
            common_source(programs->api, "background.vert", "#define VERTEX_SHADER\n");
        const ShaderSource fragment = common_source(programs->api, "background.frag", NULL);
        programs->background = program_make(programs->api, &vertex, fragment, error);
    }
    if (!program_use(programs->background, frame))
        return false;
    const mat3s screen_to_cube = frame_screen_to_cube(frame);
    glUniformMatrix3fv(glGetUniformLocation(programs->background, "screenToCube"), 1, GL_FALSE,
                       (const float *)screen_to_cube.raw);
    return true;
}

bool programs_replace(Programs *programs, const ShaderText shaders[SHADER_COUNT], Error *error)
{
    const Api api = programs->api;
    const ShaderSource vertex = reference_source(api, shaders, SHADER_VERTEX);
    GLuint made[2][2] = {{0}};
    bool ok = true;
    for (int dudv = 0; dudv <= (shaders[SHADER_DUDV].text != NULL); dudv++) {
        for (int color_map = 0; ok && color_map < 2; color_map++) {
            made[dudv][color_map] = program_make(
                api, &vertex, reference_fragment(api, shaders, dudv, color_map), error);
            ok = made[dudv][color_map] != 0;
        }
    }
    programs_delete(ok ? (GLuint *)programs->users : (GLuint *)made, sizeof made);
    if (ok)
        memcpy(programs->users, made, sizeof made);
    return ok;
}

void programs_free(Programs *programs)
{
    glUseProgram(0);
    glDeleteProgram(programs->background);
    programs_delete((GLuint *)programs->surface, sizeof programs->surface);
    programs_delete((GLuint *)programs->users, sizeof programs->users);
}
