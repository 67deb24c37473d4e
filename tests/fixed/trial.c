#include "trial.h"

#include <stdlib.h>
#include <string.h>

#include "../support/drivers.h"
#include "base/memory.h"
#include "render/gl/context.h"
#include "render/gl/driver.h"

enum { SIDE = 128, CELLS = 6 };

typedef uint8_t Pixels[SIDE * SIDE][4];

static Context *old_context, *new_context;

float trial_number(Trial *trial, double low, double high)
{
    return (float)random_between(&trial->seed, low, high);
}

int trial_choice(Trial *trial, int count)
{
    return (int)(random_next(&trial->seed) % (uint32_t)count);
}

vec4s trial_vector(Trial *trial, double low, double high)
{
    vec4s v;
    for (int i = 0; i < 4; i++)
        v.raw[i] = trial_number(trial, low, high);
    return v;
}

const char *glsl_vec4(vec4s v)
{
    return format("vec4(%.9g, %.9g, %.9g, %.9g)", v.x, v.y, v.z, v.w);
}

const char *glsl_vec3(vec4s v)
{
    return format("%s.xyz", glsl_vec4(v));
}

const char *glsl_mat4(mat4s m)
{
    return format("mat4(%s, %s, %s, %s)", glsl_vec4(m.col[0]), glsl_vec4(m.col[1]),
                  glsl_vec4(m.col[2]), glsl_vec4(m.col[3]));
}

const char *glsl_bool(bool value)
{
    return value ? "true" : "false";
}

/* ---- Textures ---- */

/* A core context has the old formats as one or two channels, and a swizzle. */
static void swizzle_set(const TrialTexture *texture)
{
    static const GLint swizzles[][5] = {
        {GL_ALPHA, GL_ZERO, GL_ZERO, GL_ZERO, GL_ALPHA},
        {GL_LUMINANCE, GL_RED, GL_RED, GL_RED, GL_ONE},
        {GL_LUMINANCE_ALPHA, GL_RED, GL_RED, GL_RED, GL_ALPHA},
        {GL_INTENSITY, GL_RED, GL_RED, GL_RED, GL_RED},
        {GL_RGB, GL_RED, GL_GREEN, GL_BLUE, GL_ONE},
    };
    for (size_t i = 0; i < COUNT_OF(swizzles); i++)
        if ((GLenum)swizzles[i][0] == texture->format)
            glTexParameteriv(texture->target, GL_TEXTURE_SWIZZLE_RGBA, swizzles[i] + 1);
}

static void texture_upload(const TrialTexture *texture, int unit, bool core)
{
    const bool cube = texture->target == GL_TEXTURE_CUBE_MAP;
    GLuint name = 0;
    glGenTextures(1, &name);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(texture->target, name);
    for (int face = 0; face < (cube ? 6 : 1); face++)
        glTexImage2D(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : GL_TEXTURE_2D, 0,
                     core ? GL_RGBA8 : (GLint)texture->format, texture->side, texture->side, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE,
                     texture->texels + (size_t)face * texture->side * texture->side * 4);
    glTexParameteri(texture->target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(texture->target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(texture->target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (core)
        swizzle_set(texture);
    else
        glEnable(texture->target);
}

static uint8_t *texture_begin(Trial *trial, int unit, GLenum target, GLenum format, int side)
{
    trial->textures[unit] =
        (TrialTexture){target, format, side, malloc((size_t)side * side * 6 * 4)};
    return trial->textures[unit].texels;
}

void trial_texture(Trial *trial, int unit, GLenum target, GLenum format)
{
    enum { TEXELS = 8 };
    uint8_t *texels = texture_begin(trial, unit, target, format, TEXELS);
    for (int i = 0; i < 6 * 4 * TEXELS * TEXELS; i++)
        texels[i] = (uint8_t)trial_choice(trial, 256);
    texture_upload(&trial->textures[unit], unit, false);
}

/* The directions are those of the specification's section 3.8.6. */
void trial_normalization_cube(Trial *trial, int unit)
{
    enum { TEXELS = 128 };
    uint8_t *texel = texture_begin(trial, unit, GL_TEXTURE_CUBE_MAP, GL_RGB, TEXELS);
    for (int i = 0; i < 6 * TEXELS * TEXELS; i++, texel += 4) {
        const float s = (float)(2 * (i % TEXELS) + 1) / TEXELS - 1;
        const float t = (float)(2 * (i / TEXELS % TEXELS) + 1) / TEXELS - 1;
        const vec3s faces[6] = {{{1, -t, -s}}, {{-1, -t, s}}, {{s, 1, t}},
                                {{s, -1, -t}}, {{s, -t, 1}},  {{-s, -t, -1}}};
        const vec3s direction = glms_vec3_normalize(faces[i / (TEXELS * TEXELS)]);
        for (int c = 0; c < 4; c++)
            texel[c] = (uint8_t)lroundf(c < 3 ? 127.5f * (direction.raw[c] + 1) : 255);
    }
    texture_upload(&trial->textures[unit], unit, false);
}

/* ---- The scene ---- */

static mat4s turn_make(Trial *trial, double most)
{
    return glms_rotate_make(trial_number(trial, -most, most),
                            glms_vec3(trial_vector(trial, -1, 1)));
}

/* The model is stretched, so that the normal matrix is no rotation. */
static void scene_make(Trial *trial)
{
    const mat4s camera_turn = turn_make(trial, 3);
    trial->view = glms_mat4_mul(glms_translate_make((vec3s){{0, 0, -2.5f}}), camera_turn);
    const mat4s model = glms_mat4_mul(glms_mat4_transpose(camera_turn), turn_make(trial, 0.8));
    trial->model_view =
        glms_scale(glms_mat4_mul(trial->view, model), glms_vec3(trial_vector(trial, 0.8, 1.3)));
    Corner grid[CELLS + 1][CELLS + 1];
    for (int y = 0; y <= CELLS; y++) {
        for (int x = 0; x <= CELLS; x++) {
            const vec2s uv = {{(float)x / CELLS, (float)y / CELLS}};
            const vec4s lean = trial_vector(trial, -1, 1);
            const vec3s normal = glms_vec3_normalize((vec3s){{lean.x, lean.y, 0.8f}});
            grid[y][x] = (Corner){{{2 * uv.x - 1, 2 * uv.y - 1, 0.1f * lean.z}},
                                  normal,
                                  glms_vec3_normalize((vec3s){{normal.z, 0, -normal.x}}),
                                  trial_vector(trial, 0, 1),
                                  .uv = uv};
        }
    }
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < SHEET_CORNERS; i++)
        trial->corners[i] = grid[i / 6 / CELLS + steps[i % 6][1]][i / 6 % CELLS + steps[i % 6][0]];
}

static mat4s projection(void)
{
    return glms_perspective(1, 1, 0.1f, 10);
}

static void context_use(Context **context, Profile profile)
{
    Error error;
    need_gl();
    if (!*context && !(*context = context_create_off_screen(profile, &error)))
        test_skip(error.message);
    assert_ok((*context)->bind(*context, SIDE, SIDE, &error) && driver_load(&(Driver){0}, &error));
    glDisable(GL_DITHER);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void pixels_take(Pixels pixels)
{
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void old_draw(Trial *trial, SetUp *set_up, Pixels pixels)
{
    context_use(&old_context, (Profile){API_COMPATIBILITY, 21, false});
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glMatrixMode(GL_TEXTURE);
    glActiveTexture(GL_TEXTURE0);
    glLoadIdentity();
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(projection().raw[0]);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(trial->view.raw[0]);
    set_up(trial);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(trial->model_view.raw[0]);
    glBegin(GL_TRIANGLES);
    for (const Corner *corner = trial->corners; corner < trial->corners + SHEET_CORNERS; corner++) {
        for (GLenum unit = 0; unit < TRIAL_UNITS; unit++)
            glMultiTexCoord2fv(GL_TEXTURE0 + unit, corner->uv.raw);
        if (trial->uses_extra)
            glTexCoord3fv(corner->extra.raw);
        glColor4fv(corner->color.raw);
        glNormal3fv(corner->normal.raw);
        glVertex3fv(corner->position.raw);
    }
    glEnd();
    pixels_take(pixels);
    glPopAttrib();
}

static void shader_add(GLuint program, GLenum stage, const char *library, const char *own)
{
    const char *texts[] = {"#version 330 core\n", library, own};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(texts), texts, NULL);
    glCompileShader(shader);
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_that(!strstr(log, "error"), "%s\n%s", log, own);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint program_make(const Trial *trial, const char *library)
{
    const GLuint program = glCreateProgram();
    shader_add(
        program, GL_VERTEX_SHADER, library,
        format("layout(location = 0) in vec3 vertex; layout(location = 1) in vec3 normal;"
               "layout(location = 2) in vec3 tangent; layout(location = 3) in vec4 paint;"
               "layout(location = 4) in vec2 texCoord;"
               "out vec4 primary; out vec3 secondary, coords; out vec2 uv; out float depth;"
               "void main() { mat4 modelView = %s; vec3 p = (modelView * vec4(vertex, 1)).xyz;"
               "primary = paint; secondary = coords = vec3(0); uv = texCoord;"
               "depth = abs(p.z); gl_Position = %s * vec4(vertex, 1); %s }",
               glsl_mat4(trial->model_view),
               glsl_mat4(glms_mat4_mul(projection(), trial->model_view)), trial->vertex));
    const bool cube = trial->textures[0].target == GL_TEXTURE_CUBE_MAP;
    shader_add(program, GL_FRAGMENT_SHADER, library,
               format("in vec4 primary; in vec3 secondary, coords; in vec2 uv; in float depth;"
                      "uniform %s map0; uniform sampler2D map1, map2; out vec4 color;"
                      "void main() { color = primary; %s }",
                      cube ? "samplerCube" : "sampler2D", trial->fragment));
    glLinkProgram(program);
    glUseProgram(program);
    for (int unit = 0; unit < TRIAL_UNITS; unit++)
        glUniform1i(glGetUniformLocation(program, format("map%d", unit)), unit);
    return program;
}

static void new_draw(const Trial *trial, const char *library, Pixels pixels)
{
    context_use(&new_context, (Profile){API_CORE, 33, false});
    for (int unit = 0; unit < TRIAL_UNITS; unit++)
        if (trial->textures[unit].target)
            texture_upload(&trial->textures[unit], unit, true);
    const GLuint program = program_make(trial, library);
    GLuint array = 0, buffer = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof trial->corners, trial->corners, GL_STATIC_DRAW);
    static const size_t attributes[][2] = {
        {3, offsetof(Corner, position)}, {3, offsetof(Corner, normal)},
        {3, offsetof(Corner, tangent)},  {4, offsetof(Corner, color)},
        {2, offsetof(Corner, uv)},
    };
    for (GLuint i = 0; i < COUNT_OF(attributes); i++) {
        glVertexAttribPointer(
            i, (GLint)attributes[i][0], GL_FLOAT, GL_FALSE, sizeof(Corner),
            (const void *)attributes[i][1]); /* NOLINT(performance-no-int-to-ptr) */
        glEnableVertexAttribArray(i);
    }
    glDrawArrays(GL_TRIANGLES, 0, SHEET_CORNERS);
    pixels_take(pixels);
    glDeleteProgram(program);
}

double trial_run(SetUp *set_up, uint64_t seed, const char *library)
{
    static Trial trial;
    static Pixels old, new;
    trial = (Trial){.seed = seed};
    scene_make(&trial);
    old_draw(&trial, set_up, old);
    new_draw(&trial, library, new);
    for (int unit = 0; unit < TRIAL_UNITS; unit++)
        free(trial.textures[unit].texels);

    double squares = 0, samples = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool drawn = false;
        for (int c = 0; c < 4; c++) {
            drawn = drawn || old[i][c] || new[i][c];
            squares += pow(old[i][c] - new[i][c], 2);
        }
        samples += 4 * drawn;
    }
    return squares > 0 ? 10 * log10(255.0 * 255 * samples / squares) : INFINITY;
}

int trials_end(void **state)
{
    (void)state;
    if (old_context)
        old_context->destroy(old_context);
    if (new_context)
        new_context->destroy(new_context);
    return 0;
}
