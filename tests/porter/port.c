#include "port.h"

#include "../support/support.h"

#ifndef HAVE_EGL
Image gl_port_draw(const GlPort *port, const Scene *scene)
{
    (void)port, (void)scene;
    test_skip("built without EGL");
}
#else

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "render/gl/context.h"
#include "render/gl/driver.h"
#include "render/variant.h"
#include "scene/camera.h"
#include "scene/stage.h"

static Context *context;

static void context_close(void)
{
    context->destroy(context);
}

static void context_open(void)
{
    Error error;
    if (context)
        return;
    if (!(context = context_create_off_screen((Profile){API_COMPATIBILITY, 21, false}, &error)))
        test_skip(error.message);
    atexit(context_close);
    assert_ok(context->bind(context, 1, 1, &error) && driver_load(&(Driver){0}, &error));
}

/* ---- Shaders ---- */

static const char *text_edited(const char *text, Edit edit, int *count)
{
    size_t done = 0;
    for (const char *at; (at = strstr(text + done, edit.find)); ++*count) {
        done = (size_t)(at - text) + strlen(edit.replacement);
        text = format("%.*s%s%s", (int)(at - text), text, edit.replacement, at + strlen(edit.find));
    }
    return text;
}

static GLuint program_use(const GlPort *port, const char *pair, const char *defines, int *counts)
{
    static const Edit ending = {"void main()",
                                "vec3 exposed(vec3 c) { return " EXPOSED "; }\n"
                                "vec3 tone(vec3 c) { return " TONE "; }\n"
                                "vec3 screen(vec3 c) { return " SCREEN "; }\n"
                                "void shade();\n"
                                "void main() { shade(); gl_FragColor.rgb = screen("
                                "clamp(tone(exposed(gl_FragColor.rgb)), 0., 1.)); }\n"
                                "void shade()"};
    const GLuint program = glCreateProgram();
    for (int fragment = 0; fragment < 2; fragment++) {
        Error error;
        char *original = variant_common_text(format("%s.%s", pair, fragment ? "frag" : "vert"),
                                             API_COMPATIBILITY, defines, &error);
        assert_ok(original);
        const char *text = fragment ? text_edited(original, ending, &(int){0}) : original;
        for (int i = 0; i < port->edit_count; i++)
            text = text_edited(text, port->edits[i], &counts[i]);
        const GLuint shader = glCreateShader(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &text, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
        free(original);
    }
    glBindAttribLocation(program, 0, "vertex");
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program); /* once it is no longer in use */
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    assert_that(glGetError() == GL_NO_ERROR, "%s: %s", pair, log);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    return program;
}

static void uniform_set(GLuint program, const Uniform *uniform)
{
    const GLint place = glGetUniformLocation(program, uniform->name);
    const PFNGLUNIFORM1FVPROC vectors[] = {NULL, glUniform1fv, glUniform2fv, glUniform3fv};
    if (uniform->count <= 3)
        vectors[uniform->count](place, 1, uniform->values);
    else
        (uniform->count == 4   ? glUniformMatrix2fv
         : uniform->count == 9 ? glUniformMatrix3fv
                               : glUniformMatrix4fv)(place, 1, GL_FALSE, uniform->values);
}

/* ---- Textures ---- */

static void image_upload(GLenum target, const Image *image, unsigned state, bool bumps)
{
    const bool srgb = state & (bumps ? SRGB_BUMPS : SRGB_COLORS);
    const bool wide = bumps && !(state & (SRGB_BUMPS | SIGNED_BUMPS | BYTE_BUMPS));
    Image copy;
    Error error;
    assert_ok(image_convert(image, 4, wide ? SAMPLE_U16 : SAMPLE_U8, &copy, &error));
    if (state & (bumps ? FLIP_BUMP_ROWS : target != GL_TEXTURE_2D ? FLIP_FACE_ROWS : 0))
        image_flip(&copy);
    for (int i = 0; bumps && (state & SIGNED_BUMPS) && i < 4 * copy.width * copy.height; i++)
        ((uint8_t *)copy.data)[i] -= i % 4 < 2 ? 128 : 0; /* now as in a V8U8 file */
    glTexImage2D(target, 0,
                 wide   ? GL_RGBA16
                 : srgb ? GL_SRGB8_ALPHA8
                        : GL_RGBA8,
                 copy.width, copy.height, 0, !bumps && (state & BGRA_COLORS) ? GL_BGRA : GL_RGBA,
                 wide ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, copy.data);
    image_free(&copy);
}

/* A texture's name is its unit plus 1. */
static void texture_upload(const GlPort *port, int unit, const Texture *texture, const Wrap wrap[2])
{
    static const GLint filters[] = {GL_NEAREST,
                                    GL_LINEAR,
                                    GL_NEAREST_MIPMAP_NEAREST,
                                    GL_LINEAR_MIPMAP_NEAREST,
                                    GL_NEAREST_MIPMAP_LINEAR,
                                    GL_LINEAR_MIPMAP_LINEAR};
    static const GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    const bool cube = texture->faces == CUBE_FACES;
    const GLenum target = cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    const Sampler sampler = port->settings.sampler;
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, (GLuint)unit + 1);
    for (int face = 0; face < texture->faces; face++) {
        const int swapped = cube && (port->state & SWAP_X_FACES << face / 2);
        image_upload(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)(face ^ swapped) : target,
                     &texture->images[face][0], unit == UNIT_GLOSS_MAP ? 0 : port->state,
                     unit == UNIT_NORMAL_MAP || unit == UNIT_DUDV_MAP);
    }
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filters[sampler.filter]);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filters[filter_magnifying(sampler.filter)]);
    glTexParameterf(target, GL_TEXTURE_MIN_LOD, unit == UNIT_ENV2D ? port->finest_level : 0);

    /* With anisotropy on env2d, llvmpipe 22 scatters dark specks over the object. */
    glTexParameteri(target, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                    cube || unit == UNIT_ENV2D ? 1 : sampler.anisotropy);
    for (int i = 0; i < 2; i++)
        glTexParameteri(target, i ? GL_TEXTURE_WRAP_T : GL_TEXTURE_WRAP_S,
                        unit != UNIT_ENV2D && (port->state & CLAMP_MAPS) ? GL_CLAMP_TO_EDGE
                                                                         : wraps[wrap[i]]);
}

/* ---- Drawing ---- */

static void room_draw(const GlPort *port, const Frame *frame, int *counts)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    Settings turned = port->settings;
    turned.env_yaw += port->background_yaw;
    const mat3s screen_to_cube = camera_screen_to_cube(&turned);
    const GLuint program = program_use(port, "background", "", counts);
    glUniformMatrix3fv(glGetUniformLocation(program, "screenToCube"), 1, GL_FALSE,
                       screen_to_cube.raw[0]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    if (!frame->plain_background)
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void part_draw(const GlPort *port, const Frame *frame, const Part *part, int *counts)
{
    const GLuint program =
        program_use(port, "general", variant_make(frame, part, true).defines, counts);
    Uniform uniforms[UNIFORM_LIMIT];
    for (int i = variant_uniforms(frame, part, true, uniforms) - 1; i >= 0; i--)
        uniform_set(program, &uniforms[i]);
    const int bumps = frame->technique == TECHNIQUE_DUDV ? UNIT_DUDV_MAP : UNIT_NORMAL_MAP;
    const int units[STAGE_COUNT] = {bumps, UNIT_COLOR_MAP, UNIT_GLOSS_MAP, UNIT_ENV2D};
    for (StageName name = 0; name < STAGE_COUNT; name++) {
        const Stage stage = frame_stage(frame, part, name);
        if (stage.texture)
            texture_upload(port, units[name], stage.texture, stage.wrap);
    }

    const Vertex *first = frame->mesh->vertices;
    const struct {
        const char *name;
        int size;
        const void *data;
    } attributes[] = {{"vertex", 3, &first->position},
                      {"normal", 3, &first->normal},
                      {"tangent", 4, &first->tangent},
                      {"texCoord", 2, &first->uv},
                      {"texCoord2", 2, &first->uv2}};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        const GLint place = glGetAttribLocation(program, attributes[i].name);
        if (place >= 0) {
            glVertexAttribPointer((GLuint)place, attributes[i].size, GL_FLOAT, GL_FALSE,
                                  sizeof(Vertex), attributes[i].data);
            glEnableVertexAttribArray((GLuint)place);
        }
    }
    glDrawElements(GL_TRIANGLES, (GLsizei)part->count, GL_UNSIGNED_INT,
                   frame->mesh->indices + part->first);
    for (GLuint place = 1; place < 8; place++)
        glDisableVertexAttribArray(place);
}

/* Framebuffer `name` has the renderbuffers 2 name and 2 name + 1. */
static void framebuffer_bind(const GlPort *port, GLuint name, int samples)
{
    glBindFramebufferEXT(GL_FRAMEBUFFER, name);
    for (GLuint depth = 0; depth < 2; depth++) {
        glBindRenderbufferEXT(GL_RENDERBUFFER, 2 * name + depth);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                         depth                            ? GL_DEPTH_COMPONENT24
                                         : port->state & SRGB_FRAMEBUFFER ? GL_SRGB8_ALPHA8
                                                                          : GL_RGBA8,
                                         port->settings.size[0], port->settings.size[1]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, 2 * name + depth);
    }
}

static Frame frame_of(const GlPort *port, const Scene *scene)
{
    Settings settings = port->settings;
    camera_turn_object(&settings, (vec3s){{port->turn[0], port->turn[1], port->turn[2]}});
    Frame frame = scene_frame(scene, &settings);
    if (port->state & REVERSE_TURNS) {
        const float *angles = settings.rotate;
        const mat4s turn =
            glms_euler_xyz((vec3s){{glm_rad(angles[0]), glm_rad(angles[1]), glm_rad(angles[2])}});
        memcpy(&frame.model_view, &turn, 3 * sizeof(vec4s));
    }
    return frame;
}

static Image picture_read(const GlPort *port, int width, int height)
{
    if (port->state & MULTISAMPLE) {
        glBindFramebufferEXT(GL_DRAW_FRAMEBUFFER, 1);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebufferEXT(GL_FRAMEBUFFER, 1);
    }
    Image picture;
    Error error;
    assert_ok(image_alloc(&picture, width, height, 3, SAMPLE_U8, &error));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, port->state & READ_BGRA ? GL_BGR : GL_RGB, GL_UNSIGNED_BYTE,
                 picture.data);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    if (!(port->state & KEEP_BOTTOM_FIRST))
        image_flip(&picture);
    return picture;
}

Image gl_port_draw(const GlPort *port, const Scene *scene)
{
    context_open();
    const Frame frame = frame_of(port, scene);
    framebuffer_bind(port, 1, 0);
    if (port->state & MULTISAMPLE)
        framebuffer_bind(port, 2, 4);
    glViewport(0, 0, frame.width, frame.height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    (port->state & CUBE_SEAMS ? glDisable : glEnable)(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glClearColor(frame.background_color.x, frame.background_color.y, frame.background_color.z, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    int counts[EDIT_LIMIT] = {0};
    texture_upload(port, UNIT_ENVIRONMENT, frame.environment, (Wrap[]){WRAP_CLAMP, WRAP_CLAMP});
    glDisable(GL_DEPTH_TEST);
    room_draw(port, &frame, counts);
    glTexParameterf(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_LOD, port->finest_level);
    glEnable(GL_DEPTH_TEST);
    for (int i = 0; i < frame.mesh->part_count; i++)
        part_draw(port, &frame, &frame.parts[i], counts);
    for (int i = 0; i < port->edit_count; i++)
        assert_that(counts[i] > 0, "no shader has %s", port->edits[i].find);
    return picture_read(port, frame.width, frame.height);
}
#endif
