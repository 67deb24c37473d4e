#include "render/gl/programs.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "render/gl/state.h"

const char *const reference_shader_names[SHADER_COUNT] = {
    [SHADER_VERTEX] = "embm.vert", [SHADER_REFLECT] = "embm.frag", [SHADER_DUDV] = "dudv.frag"};

const char *reference_shader_folder(Api api)
{
    return api == API_COMPATIBILITY ? "glsl120" : "glsl330";
}

struct Linked {
    Variant variant;
    GLuint program;
};

static ShaderText built_in(const char *folder, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "shaders/%s/", folder);
    const Embedded *file = embedded_find(path, name, "");
    assert(file);
    return (ShaderText){file->path, (const char *)file->data};
}

/* Links, and points the samplers and blocks at their units. */
static GLuint program_link(Api api, const ShaderSource *vertex, const ShaderSource *fragment,
                           Error *error)
{
    static const char *const blocks[BLOCK_COUNT] = {
        [BLOCK_MATRICES] = "Matrices", [BLOCK_SHADING] = "Shading"};
    const GLuint program = shader_link(vertex, fragment, error);
    if (!program)
        return 0;
    glUseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    for (GLuint block = 0; api != API_COMPATIBILITY && block < BLOCK_COUNT; block++) {
        const GLuint index = glGetUniformBlockIndex(program, blocks[block]);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(program, index, block);
    }
    glUseProgram(0);
    return program;
}

/* ES compiles the GLSL 3.30 files, after another #version line and some precision statements. */
static GLuint reference_link(Api api, ShaderText vertex_file, ShaderText fragment_file,
                             const char *defines, bool users, Error *error)
{
    const bool es = api == API_ES;
    const char *version = es ? variant_version_line(api) : NULL;
    char before[2048];
    snprintf(before, sizeof before, "%s%s%s", defines, es ? built_in("common", "es.glsl").text : "",
             es && users ? built_in("common", "es_bias.glsl").text : "");
    return program_link(api, &(ShaderSource){vertex_file, version, NULL},
                        &(ShaderSource){fragment_file, version, before}, error);
}

static GLuint variant_link(Api api, const Variant *variant, Error *error)
{
    const char *folder = reference_shader_folder(api);
    if (!variant->general)
        return reference_link(api, built_in(folder, variant->vertex),
                              built_in(folder, variant->fragment), variant->defines, false, error);
    char *vertex = variant_common_text(variant->vertex, api, variant->defines, error);
    char *fragment = variant_common_text(variant->fragment, api, variant->defines, error);
    const GLuint program =
        vertex && fragment
            ? program_link(api, &(ShaderSource){.file = {variant->vertex, vertex}},
                           &(ShaderSource){.file = {variant->fragment, fragment}}, error)
            : 0;
    free(vertex);
    free(fragment);
    return program;
}

static GLuint built_in_find(Programs *programs, const Variant *variant, Error *error)
{
    const size_t count = programs->built_in_count;
    for (size_t i = 0; i < count; i++) {
        const Linked *linked = &programs->built_in[i];
        if (strcmp(linked->variant.fragment, variant->fragment) == 0 &&
            strcmp(linked->variant.defines, variant->defines) == 0)
            return linked->program;
    }
    Linked *list = memory_resize(programs->built_in, count + 1, sizeof *list, error);
    if (!list)
        return 0;
    programs->built_in = list;
    list[count] = (Linked){*variant, variant_link(programs->api, variant, error)};
    programs->built_in_count += list[count].program != 0;
    return list[count].program;
}

/* Gives one notice for the whole frame, and another only if a later frame needs more extras. */
static void extras_notice(Programs *programs, const Frame *frame)
{
    static const struct {
        const char *name;
        unsigned bit;
    } known[] = {{"--gloss", EXTRA_GLOSS},
                 {"--combine", EXTRA_COMBINE},
                 {"vertex colours", EXTRA_VERTEX_COLORS},
                 {"the colour map's own coordinates", EXTRA_COLOR_COORDS},
                 {"the environment's own coordinates", EXTRA_ENV_COORDS}};
    const unsigned extras = variant_frame_extras(frame);
    char list[256] = "";
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (extras & known[i].bit)
            text_append(list, sizeof list, "%s%s", *list ? ", " : "", known[i].name);
    notice("--shaders: drawn without what the reference shaders lack: %s", list);
    programs->extras_noticed |= extras;
}

static void uniform_set(GLuint program, const Uniform *uniform)
{
    const PFNGLUNIFORM1FVPROC vectors[] = {NULL, glUniform1fv, glUniform2fv, glUniform3fv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[] = {
        [4] = glUniformMatrix2fv, [9] = glUniformMatrix3fv, [16] = glUniformMatrix4fv};
    const GLint location = glGetUniformLocation(program, uniform->name);
    if (uniform->count < 4)
        vectors[uniform->count](location, 1, uniform->values);
    else
        matrices[uniform->count](location, 1, GL_FALSE, uniform->values);
}

bool programs_use_for_part(Programs *programs, const Frame *frame, const Part *part, Error *error)
{
    const unsigned extras = variant_extras(frame, part);
    const bool dudv = frame->technique == TECHNIQUE_DUDV;
    const GLuint users = extras & EXTRA_STUDY ? 0 : programs->users[dudv][part->color_map != NULL];
    if (users && (extras & ~programs->extras_noticed))
        extras_notice(programs, frame);

    /* On ES only a shader can bias the level of detail, and the reference shaders do not. */
    const float shader_bias = programs->api == API_ES ? frame->sampler.lod_bias : 0;
    const Variant variant = variant_make(frame, part, !users && (extras || shader_bias != 0));
    const GLuint program = users ? users : built_in_find(programs, &variant, error);
    if (!program)
        return false;

    glUseProgram(program);
    programs->current_reads_facing = users && programs->users_read_facing[dudv];
    Uniform uniforms[UNIFORM_LIMIT];
    const int count = variant_uniforms(frame, part, variant.general, uniforms);
    for (int i = 0; i < count; i++)
        uniform_set(program, &uniforms[i]);
    if (programs->api == API_ES)
        uniform_set(program, &(Uniform){users ? "embmLodBias" : "lodBias", 1, {shader_bias}});
    return true;
}

GLuint programs_use_common(Programs *programs, const char *vertex, const char *fragment,
                           Error *error)
{
    const GLuint program = built_in_find(programs, &(Variant){true, vertex, fragment, ""}, error);
    glUseProgram(program);
    return program;
}

static void users_delete(GLuint programs[2][2])
{
    for (int i = 0; i < 4; i++)
        glDeleteProgram(programs[i / 2][i % 2]);
}

bool programs_replace(Programs *programs, const ShaderText shaders[SHADER_COUNT], Error *error)
{
    GLuint made[2][2] = {{0}};
    for (int dudv = 0; dudv <= (shaders[SHADER_DUDV].text != NULL); dudv++) {
        for (int color_map = 0; color_map < 2; color_map++) {
            made[dudv][color_map] = reference_link(
                programs->api, shaders[SHADER_VERTEX], shaders[dudv ? SHADER_DUDV : SHADER_REFLECT],
                color_map ? "#define COLOR_MAP\n" : "", true, error);
            if (!made[dudv][color_map]) {
                users_delete(made);
                return false;
            }
        }
    }
    users_delete(programs->users);
    memcpy(programs->users, made, sizeof made);
    for (int dudv = 0; dudv < 2; dudv++)
        programs->users_read_facing[dudv] =
            made[dudv][0] &&
            shader_has_word(shaders[dudv ? SHADER_DUDV : SHADER_REFLECT].text, "gl_FrontFacing");
    return true;
}

void programs_free(Programs *programs)
{
    glUseProgram(0);
    for (size_t i = 0; i < programs->built_in_count; i++)
        glDeleteProgram(programs->built_in[i].program);
    free(programs->built_in);
    users_delete(programs->users);
}
