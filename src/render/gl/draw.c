#include "render/gl/draw.h"

#include <stdlib.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "scene/camera.h"
#include "scene/stage.h"

/* Cards from before shader model 4 have no virtual memory, and seldom over 128 MB of their own. GL
 * does not tell how much, and their drivers skip a draw call that does not fit, with no error. */
enum { OLD_CARD_MEGABYTES = 96 };

/* The shaders treat every triangle as a front face, because gl_FrontFacing does not work on the
 * oldest cards. So a second pass draws the back faces of an open mesh, with the winding reversed
 * and with this basis, which is the vertex's own basis negated. */
typedef struct {
    vec3s normal;
    vec3s tangent;
    float handedness;
} BackBasis;

/* GL's array functions take an offset into a buffer in the form of a pointer. */
static const void *buffer_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static bool backs_upload(GlRenderer *gl, const Mesh *mesh, Error *error)
{
    BackBasis *backs = memory_alloc(mesh->vertex_count, sizeof *backs, error);
    if (!backs)
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const Vertex *front = &mesh->vertices[i];
        backs[i] = (BackBasis){glms_vec3_negate(front->normal), glms_vec3_negate(front->tangent),
                               -front->handedness};
    }
    glBindBuffer(GL_ARRAY_BUFFER, gl->buffers[BUFFER_BACKS]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof *backs), backs,
                 GL_STATIC_DRAW);
    free(backs);
    gl->backs_serial = mesh->serial;
    return true;
}

static void attribute_point(GLuint attribute, GLint floats, GLsizei stride, size_t offset)
{
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, stride, buffer_offset(offset));
    glEnableVertexAttribArray(attribute);
}

/* Chooses which side of the triangles counts as their front, and gives that side its basis. */
static void side_bind(const GlRenderer *gl, bool back)
{
    const GLsizei stride = back ? sizeof(BackBasis) : sizeof(Vertex);
    const size_t normal = back ? offsetof(BackBasis, normal) : offsetof(Vertex, normal);
    const size_t tangent = back ? offsetof(BackBasis, tangent) : offsetof(Vertex, tangent);
    glFrontFace(back ? GL_CW : GL_CCW);
    glBindBuffer(GL_ARRAY_BUFFER, back ? gl->buffers[BUFFER_BACKS] : gl->buffers[BUFFER_VERTICES]);
    attribute_point(ATTRIBUTE_NORMAL, 3, stride, normal);
    attribute_point(ATTRIBUTE_TANGENT, 4, stride, tangent);
    if (gl->device.driver.api == API_COMPATIBILITY) { /* gl_Normal has an array of its own */
        glNormalPointer(GL_FLOAT, stride, buffer_offset(normal));
        glEnableClientState(GL_NORMAL_ARRAY);
    }
}

static void mesh_bind(GlRenderer *gl, const Mesh *mesh)
{
    side_bind(gl, false);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->buffers[BUFFER_INDICES]);
    if (gl->mesh_serial != mesh->serial) {
        gl->mesh_serial = mesh->serial;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(Vertex)),
                     mesh->vertices, GL_STATIC_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint32_t)),
                     mesh->indices, GL_STATIC_DRAW);
    }
    attribute_point(ATTRIBUTE_POSITION, 3, sizeof(Vertex), offsetof(Vertex, position));
    attribute_point(ATTRIBUTE_UV, 2, sizeof(Vertex), offsetof(Vertex, uv));
    attribute_point(ATTRIBUTE_UV2, 2, sizeof(Vertex), offsetof(Vertex, uv2));
    glVertexAttribPointer(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, color)));
    glEnableVertexAttribArray(ATTRIBUTE_COLOR);

    /* gl_Vertex is attribute 0, but gl_MultiTexCoord0 has an array of its own. */
    if (gl->device.driver.api == API_COMPATIBILITY) {
        glTexCoordPointer(2, GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, uv)));
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    }
}

static bool stages_bind(Device *device, const Frame *frame, const Part *part, Error *error)
{
    const int units[STAGE_COUNT] = {
        [STAGE_BUMPS] = frame->technique == TECHNIQUE_DUDV ? UNIT_DUDV_MAP : UNIT_NORMAL_MAP,
        [STAGE_COLOR] = UNIT_COLOR_MAP,
        [STAGE_GLOSS] = UNIT_GLOSS_MAP,
        [STAGE_ENV2D] = UNIT_ENV2D,
    };
    for (StageName name = 0; name < STAGE_COUNT; name++) {
        const Stage stage = frame_stage(frame, part, name);
        if (stage.texture && !texture_cache_bind(&device->textures, &device->driver, units[name],
                                                 stage.texture, frame->sampler, stage.wrap, error))
            return false;
    }
    return true;
}

static bool environment_bind(Device *device, const Frame *frame, Error *error)
{
    return texture_cache_bind(&device->textures, &device->driver, UNIT_ENVIRONMENT,
                              frame->environment, frame->sampler, NULL, error);
}

/* Counts the mesh, and the textures that the frame has bound so far. */
static bool memory_check(const GlRenderer *gl, const Frame *frame, Error *error)
{
    const size_t vertex_size = sizeof(Vertex) + (frame->cull ? 0 : sizeof(BackBasis));
    const uint64_t bytes = (uint64_t)frame->mesh->vertex_count * vertex_size +
                           (uint64_t)frame->mesh->index_count * sizeof(uint32_t) +
                           gl->device.textures.bytes_used;
    return gl->device.driver.shader_model_4 || bytes >> 20 < OLD_CARD_MEGABYTES ||
           FAIL(error,
                "the mesh and its textures take over %d MB, which may be more than a card of this "
                "age holds; try --renderer cpu",
                OLD_CARD_MEGABYTES);
}

static void triangles_draw(const Part *part)
{
    glDrawElements(GL_TRIANGLES, (GLsizei)part->count, GL_UNSIGNED_INT,
                   buffer_offset(part->first * sizeof(uint32_t)));
}

static bool part_draw(GlRenderer *gl, const Frame *frame, const Part *part, Error *error)
{
    if (!stages_bind(&gl->device, frame, part, error) || !memory_check(gl, frame, error) ||
        !programs_use_for_part(&gl->programs, frame, part, error))
        return false;
    if (gl->device.driver.api == API_COMPATIBILITY)
        state_set_built_in(frame, part);
    else
        state_set_blocks(frame, part, gl->blocks);

    /* --view tangent shows the mesh's own tangents on both sides, so it needs no second pass. */
    const bool one_pass =
        frame->cull || frame->view == VIEW_TANGENT || gl->programs.current_reads_facing;
    (one_pass && !frame->cull ? glDisable : glEnable)(GL_CULL_FACE);
    triangles_draw(part);
    if (one_pass)
        return true;
    if (gl->backs_serial != frame->mesh->serial && !backs_upload(gl, frame->mesh, error))
        return false;
    side_bind(gl, true);
    triangles_draw(part);
    side_bind(gl, false);
    return true;
}

static bool background_draw(GlRenderer *gl, const Frame *frame, Error *error)
{
    const GLuint program =
        programs_use_common(&gl->programs, "background.vert", "background.frag", error);
    if (!program || !environment_bind(&gl->device, frame, error))
        return false;
    const mat3s screen_to_cube = frame_screen_to_cube(frame);
    glUniformMatrix3fv(glGetUniformLocation(program, "screenToCube"), 1, GL_FALSE,
                       (const float *)screen_to_cube.raw);
    device_cover_screen(&gl->device);
    return true;
}

bool gl_sample_draw(GlRenderer *gl, const Frame *frame, const Frame *sample, Error *error)
{
    const vec3s color = frame->background_color;
    glClearColor(color.x, color.y, color.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);

    mesh_bind(gl, frame->mesh);
    bool ok = environment_bind(&gl->device, sample, error);
    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = part_draw(gl, sample, &frame->parts[i], error);

    /* The background comes last, so that the depth test spares the pixels that the object hides. */
    ok = ok && (frame->plain_background || background_draw(gl, frame, error));
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    return ok;
}
