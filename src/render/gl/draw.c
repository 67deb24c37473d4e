#include "render/gl/draw.h"

#include "scene/camera.h"
#include "scene/stage.h"

void drawer_create(Drawer *drawer)
{
    drawer->programs = (Programs){.api = drawer->device.driver.api};
    glGenBuffers(1, &drawer->vertex_buffer);
    glGenBuffers(1, &drawer->index_buffer);
    glGenBuffers(BLOCK_COUNT, drawer->blocks);
    glDepthFunc(GL_LEQUAL); /* the background lies on the far plane */
}

void drawer_destroy(Drawer *drawer)
{
    programs_free(&drawer->programs);
    glDeleteBuffers(1, &drawer->vertex_buffer);
    glDeleteBuffers(1, &drawer->index_buffer);
    glDeleteBuffers(BLOCK_COUNT, drawer->blocks);
}

/* GL takes an offset into a buffer where it once took a pointer. */
static const void *buffer_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static void mesh_bind(Drawer *drawer, const Mesh *mesh)
{
    static const struct {
        GLint size;
        GLenum type;
        size_t offset;
    } attributes[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = {3, GL_FLOAT, offsetof(Vertex, position)},
        [ATTRIBUTE_TANGENT] = {4, GL_FLOAT, offsetof(Vertex, tangent)}, /* and the handedness */
        [ATTRIBUTE_NORMAL] = {3, GL_FLOAT, offsetof(Vertex, normal)},
        [ATTRIBUTE_UV] = {2, GL_FLOAT, offsetof(Vertex, uv)},
        [ATTRIBUTE_UV2] = {2, GL_FLOAT, offsetof(Vertex, uv2)},
        [ATTRIBUTE_COLOR] = {4, GL_UNSIGNED_BYTE, offsetof(Vertex, color)},
    };
    glBindBuffer(GL_ARRAY_BUFFER, drawer->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, drawer->index_buffer);
    if (drawer->mesh_serial != mesh->serial) {
        drawer->mesh_serial = mesh->serial;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(Vertex)),
                     mesh->vertices, GL_STATIC_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint32_t)),
                     mesh->indices, GL_STATIC_DRAW);
    }
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        glVertexAttribPointer(i, attributes[i].size, attributes[i].type, i == ATTRIBUTE_COLOR,
                              sizeof(Vertex), buffer_offset(attributes[i].offset));
        glEnableVertexAttribArray(i);
    }
    if (drawer->device.driver.api != API_COMPATIBILITY)
        return;

    /* gl_Vertex is attribute 0. gl_Normal and gl_MultiTexCoord0 have arrays of their own. */
    glNormalPointer(GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, normal)));
    glTexCoordPointer(2, GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, uv)));
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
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

static bool part_draw(Drawer *drawer, const Frame *frame, const Part *part, Error *error)
{
    if (!stages_bind(&drawer->device, frame, part, error) ||
        !programs_use_for_part(&drawer->programs, frame, part, error))
        return false;
    if (drawer->device.driver.api == API_COMPATIBILITY)
        state_set_built_in(frame, part);
    else
        state_set_blocks(frame, part, drawer->blocks);
    glDrawElements(GL_TRIANGLES, (GLsizei)part->count, GL_UNSIGNED_INT,
                   buffer_offset(part->first * sizeof(uint32_t)));
    return true;
}

static bool background_draw(Drawer *drawer, const Frame *frame, Error *error)
{
    const GLuint program =
        programs_use_common(&drawer->programs, "background.vert", "background.frag", error);
    if (!program || !environment_bind(&drawer->device, frame, error))
        return false;
    const mat3s screen_to_cube = frame_screen_to_cube(frame);
    glUniformMatrix3fv(glGetUniformLocation(program, "screenToCube"), 1, GL_FALSE,
                       (const float *)screen_to_cube.raw);
    device_cover_screen(&drawer->device);
    return true;
}

bool drawer_draw(Drawer *drawer, const Frame *frame, const Frame *sample, Error *error)
{
    const vec3s color = frame->background_color;
    glClearColor(color.x, color.y, color.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    if (frame->cull)
        glEnable(GL_CULL_FACE);

    mesh_bind(drawer, frame->mesh);
    bool ok = environment_bind(&drawer->device, sample, error);
    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = part_draw(drawer, sample, &frame->parts[i], error);

    /* The background comes last, so that the depth test spares the pixels that the object hides. */
    ok = ok && (frame->plain_background || background_draw(drawer, frame, error));
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    return ok;
}
