/* porter KIT PICTURE [WORD...]
 *
 * Somebody's port to OpenGL 3.3. It shares no code with embm, and reads only a kit. A word is a
 * mistake to make, for real, in the shaders or the uploads; or a liberty that a correct port may
 * take: linear, multisample, seams. */
#include <GL/glew.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kit.h"
#include "shaders.h"

enum { UNIT_BUMPS, UNIT_CUBE, UNIT_COLOR, UNIT_ENV2D };

typedef struct {
    const char *folder, *json;
    char defines[1024]; /* a line for each word, with underscores for its dashes */
    int width, height;
} Port;

static void word_add(Port *port, const char *word)
{
    const size_t used = strlen(port->defines);
    snprintf(port->defines + used, sizeof port->defines - used, "#define %s\n", word);
    for (char *dash = port->defines; (dash = strchr(dash, '-'));)
        *dash = '_';
}

static bool has(const Port *port, const char *word)
{
    char line[128];
    snprintf(line, sizeof line, " %s\n", word);
    return strstr(port->defines, line) != NULL;
}

static EGLDisplay context_open(void)
{
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                 EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)))
        die("EGL", "no context");
    glewInit(); /* complains that there is no X display, and loads everything */
    if (!GLEW_VERSION_3_3)
        die("EGL", "no context");
    puts((const char *)glGetString(GL_RENDERER));
    return display;
}

static GLuint framebuffer_make(const Port *port, int samples)
{
    GLuint framebuffer, buffers[2];
    const GLenum formats[] = {has(port, "output_srgb") ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                              GL_DEPTH_COMPONENT24};
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, formats[i], port->width,
                                         port->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    return framebuffer;
}

static GLint sampler_value(const char *json, const char *name)
{
    static const struct {
        const char *text;
        GLint value;
    } values[] = {
        {"\"GL_NEAREST\"", GL_NEAREST},
        {"\"GL_LINEAR\"", GL_LINEAR},
        {"\"GL_LINEAR_MIPMAP_LINEAR\"", GL_LINEAR_MIPMAP_LINEAR},
        {"\"GL_REPEAT\"", GL_REPEAT},
        {"\"GL_MIRRORED_REPEAT\"", GL_MIRRORED_REPEAT},
        {"\"GL_CLAMP_TO_EDGE\"", GL_CLAMP_TO_EDGE},
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (json_equals(json, name, values[i].text))
            return values[i].value;
    die("unsupported", name);
}

static void texture_begin(GLenum target, int unit)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture);
}

static void image_upload(const Port *port, GLenum target, GLint format, Picture picture)
{
    glTexImage2D(target, 0, format, picture.width, picture.height, 0,
                 has(port, "red_blue_swapped_upload") ? GL_BGRA : GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.pixels);
    free(picture.pixels);
}

static void texture_end(const Port *port, GLenum target, const char *wrap)
{
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    has(port, "linear") ? GL_LINEAR : sampler_value(port->json, "min_filter"));
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, sampler_value(port->json, "mag_filter"));
    glTexParameteri(target, GL_TEXTURE_WRAP_S, sampler_value(port->json, wrap));
    glTexParameteri(target, GL_TEXTURE_WRAP_T, sampler_value(port->json, wrap));
}

static void flat_upload(const Port *port, int unit, const char *map)
{
    const char *name = json_member(map, "png");
    const Picture picture = picture_read(port->folder, &name);
    const bool bumps = unit == UNIT_BUMPS;
    if (bumps && has(port, "normal_map_upside_down"))
        picture_flip(picture);
    if (bumps && has(port, "dudv_unsigned_bytes"))
        for (int i = 0; i < 4 * picture.width * picture.height; i++)
            picture.pixels[i] -= i % 4 < 2 ? 128 : 0; /* now as in a V8U8 file */
    texture_begin(GL_TEXTURE_2D, unit);
    image_upload(port, GL_TEXTURE_2D,
                 bumps && has(port, "normal_map_srgb") ? GL_SRGB8_ALPHA8 : GL_RGBA8, picture);
    texture_end(port, GL_TEXTURE_2D, unit == UNIT_ENV2D ? "env2d_wrap" : "wrap");
}

static void cube_upload(const Port *port)
{
    const char *const swaps[] = {"cube_faces_swapped", "cube_faces_swapped_y",
                                 "cube_faces_swapped_z"};
    const char *names = json_member(port->json, "faces");
    texture_begin(GL_TEXTURE_CUBE_MAP, UNIT_CUBE);
    for (GLenum face = 0; face < 6; face++) {
        const Picture picture = picture_read(port->folder, &names);
        if (has(port, "cube_faces_upside_down"))
            picture_flip(picture);
        image_upload(port, GL_TEXTURE_CUBE_MAP_POSITIVE_X + (face ^ has(port, swaps[face / 2])),
                     GL_RGBA8, picture);
    }
    texture_end(port, GL_TEXTURE_CUBE_MAP, "cube_wrap");
    if (!has(port, "seams"))
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

/* A uniform of floats has the name of its member in the manifest. */
static void uniforms_set(const Port *port, GLuint program)
{
    GLint count, size;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[64];
        GLenum type;
        float values[16];
        glGetActiveUniform(program, i, sizeof name, NULL, &size, &type, name);
        const GLint place = glGetUniformLocation(program, name);
        if (type == GL_FLOAT_MAT4) {
            json_floats(port->json, name, values, 16);
            glUniformMatrix4fv(place, 1, GL_FALSE, values);
        } else if (type == GL_FLOAT_MAT3) {
            json_floats(port->json, name, values, 9);
            glUniformMatrix3fv(place, 1, GL_FALSE, values);
        } else if (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4) {
            const PFNGLUNIFORM2FVPROC setters[] = {glUniform2fv, glUniform3fv, glUniform4fv};
            json_floats(port->json, name, values, 2 + (int)(type - GL_FLOAT_VEC2));
            setters[type - GL_FLOAT_VEC2](place, 1, values);
        }
    }
    glUniform1i(glGetUniformLocation(program, "bump_map"), UNIT_BUMPS);
    glUniform1i(glGetUniformLocation(program, "cube"), UNIT_CUBE);
    glUniform1i(glGetUniformLocation(program, "color_map"), UNIT_COLOR);
    glUniform1i(glGetUniformLocation(program, "env2d"), UNIT_ENV2D);
}

static GLuint program_use(const Port *port, const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *texts[] = {"#version 330 core\n", port->defines, i ? fragment : vertex};
        glShaderSource(shader, 3, texts, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (glGetError() != GL_NO_ERROR)
        die("GL", "an upload or a shader failed");
    uniforms_set(port, program);
    return program;
}

static const void *byte_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL's way */
}

static void mesh_upload(const Port *port)
{
    const int sizes[] = {3, 3, 4, 2};
    const GLsizeiptr vertex_bytes = json_int(port->json, "index_offset");
    char *data = file_read(port->folder, "mesh.bin");
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, vertex_bytes, data, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4L * json_int(port->json, "index_count"),
                 data + vertex_bytes, GL_STATIC_DRAW);
    free(data);
    for (GLuint i = 0, floats = 0; i < 4; floats += sizes[i++]) {
        glVertexAttribPointer(i, sizes[i], GL_FLOAT, GL_FALSE,
                              json_int(port->json, "vertex_stride"), byte_offset(4UL * floats));
        glEnableVertexAttribArray(i);
    }
}

static void object_draw(const Port *port)
{
    const GLuint program = program_use(port, object_vertex, object_fragment);
    const char *dudv = has(port, "DUDV") ? json_member(port->json, "dudv") : NULL;
    if (dudv) {
        flat_upload(port, UNIT_ENV2D, json_member(dudv, "env2d"));
        glUniform1i(glGetUniformLocation(program, "sphere_coords"),
                    json_equals(dudv, "coords", "\"sphere\""));
    }
    mesh_upload(port);
    glEnable(GL_DEPTH_TEST);
    if (json_equals(port->json, "cull_back_faces", "true"))
        glEnable(GL_CULL_FACE);
    for (const char *part = port->json; (part = strstr(part + 1, "\"first_index\""));) {
        const bool has_color = !json_equals(part, "color_map", "null");
        flat_upload(port, UNIT_BUMPS, dudv ? dudv : json_member(part, "normal_map"));
        if (has_color)
            flat_upload(port, UNIT_COLOR, json_member(part, "color_map"));
        glUniform1i(glGetUniformLocation(program, "has_color"), has_color);
        glDrawElements(GL_TRIANGLES, json_int(part, "count"), GL_UNSIGNED_INT,
                       byte_offset(4UL * json_int(part, "first_index")));
    }
}

static void scene_draw(const Port *port)
{
    const bool plain = json_equals(port->json, "kind", "\"plain\"");
    float clear[3] = {0};
    if (plain)
        json_floats(port->json, "clear_color", clear, 3);
    if (has(port, "output_srgb"))
        glEnable(GL_FRAMEBUFFER_SRGB);
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glViewport(0, 0, port->width, port->height);
    glClearColor(clear[0], clear[1], clear[2], 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    cube_upload(port);
    if (!plain) {
        program_use(port, room_vertex, room_fragment);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    object_draw(port);
}

static void screenshot_save(const Port *port, const char *path)
{
    const Picture picture = {port->width, port->height, calloc(port->width, 4UL * port->height)};
    if (!picture.pixels)
        die(path, "out of memory");
    glReadPixels(0, 0, port->width, port->height, has(port, "red_blue_swapped") ? GL_BGRA : GL_RGBA,
                 GL_UNSIGNED_BYTE, picture.pixels);
    if (glGetError() != GL_NO_ERROR)
        die("GL", "drawing failed");
    if (!has(port, "picture_upside_down"))
        picture_flip(picture);
    picture_write(path, picture);
    free(picture.pixels);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        die("usage", "porter KIT PICTURE [WORD...]");
    char *json = file_read(argv[1], "scene.json");
    if (json_int(json, "version") != 1)
        die(argv[1], "a kit of another version");
    Port port = {argv[1], json, "", json_int(json, "width"), json_int(json, "height")};
    for (int i = 3; i < argc; i++)
        word_add(&port, argv[i]);
    if (json_equals(json, "technique", "\"dudv\""))
        word_add(&port, "DUDV");
    if (json_equals(json, "technique", "\"phong\""))
        word_add(&port, "PHONG");

    EGLDisplay display = context_open();
    const GLuint resolved = framebuffer_make(&port, 0);
    if (has(&port, "multisample"))
        framebuffer_make(&port, 4);
    scene_draw(&port);
    if (has(&port, "multisample")) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, port.width, port.height, 0, 0, port.width, port.height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    }
    screenshot_save(&port, argv[2]);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    free(json);
    return 0;
}
