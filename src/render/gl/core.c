/* The effect on OpenGL 3.3 core and OpenGL ES 3.0: all that shaders/glsl330/embm.vert and
 * embm.frag need. This is legacy.c ported, function for function. */
#include "render/gl/draw.h"

#include <cglm/struct.h>

#include "scene/camera.h"

/* The uniform blocks, laid out by std140's rules (GL 3.3, section 2.11.4): a vec3 takes the room
 * of a vec4, and so does each column of a mat3. */
typedef struct {
    vec4s columns[3];
} PaddedMat3;

typedef struct {
    mat4s model_view, model_view_projection;
    PaddedMat3 normal_matrix;
    mat4s uv_matrix;
} MatricesBlock;

typedef struct {
    vec4s light_position;
    vec4s ambient, diffuse, specular;
    PaddedMat3 eye_to_cube;
} ShadingBlock;

static PaddedMat3 mat3_padded(mat3s m)
{
    return (PaddedMat3){{glms_vec4(m.col[0], 0), glms_vec4(m.col[1], 0), glms_vec4(m.col[2], 0)}};
}

/* Once: the objects, and state that never changes. */
static void create(GlRenderer *gl)
{
    glGenBuffers(1, &gl->vertex_buffer);
    glGenBuffers(1, &gl->index_buffer);
    glGenVertexArrays(1, &gl->mesh_array);
    glGenVertexArrays(1, &gl->background_array);
    glGenBuffers(BLOCK_COUNT, gl->blocks);
    glGenSamplers(UNIT_COUNT, gl->samplers);

    /* ES always filters across the edges of a cube's faces, and has no switch for it. */
    if (gl->device.driver.api == API_CORE)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDepthFunc(GL_LEQUAL);
}

/* 1. The matrices, with the two that GL used to derive. */
static void set_matrices(const GlRenderer *gl, const Frame *frame)
{
    const mat3s rotation = glms_mat4_pick3(frame->model_view);
    const MatricesBlock block = {
        .model_view = frame->model_view,
        .model_view_projection = glms_mat4_mul(frame->projection, frame->model_view),
        .normal_matrix = mat3_padded(glms_mat3_transpose(glms_mat3_inv(rotation))),
        .uv_matrix = frame_uv_matrix(frame),
    };
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MATRICES, gl->blocks[BLOCK_MATRICES]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

/* 2. The light and the material. */
static void set_shading(const GlRenderer *gl, const Frame *frame)
{
    /* Nothing transforms the light's position any more. It must be in eye space, as ours is. */
    const ShadingBlock block = {
        .light_position = glms_vec4(frame->light, 0),
        .ambient = glms_vec4(frame->material.ambient, 0),
        .diffuse = glms_vec4(frame->material.diffuse, 0),
        .specular = glms_vec4(frame->material.specular, 0),
        .eye_to_cube = mat3_padded(frame->reflection_to_cube),
    };
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SHADING, gl->blocks[BLOCK_SHADING]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

/* 3. The mesh. Core has no default vertex array; ours remembers all that is set here. */
static void set_mesh(GlRenderer *gl, const Mesh *mesh)
{
    glBindVertexArray(gl->mesh_array);
    if (gl->mesh_serial == mesh->serial)
        return;
    gl->mesh_serial = mesh->serial;
    glBindBuffer(GL_ARRAY_BUFFER, gl->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->index_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(Vertex)), mesh->vertices,
                 GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint32_t)),
                 mesh->indices, GL_STATIC_DRAW);

    glVertexAttribPointer(ATTRIBUTE_POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, position)));
    glVertexAttribPointer(ATTRIBUTE_NORMAL, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, normal)));
    glVertexAttribPointer(ATTRIBUTE_UV, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, uv)));
    glVertexAttribPointer(ATTRIBUTE_TANGENT, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, tangent)));
    for (GLuint attribute = ATTRIBUTE_POSITION; attribute <= ATTRIBUTE_UV; attribute++)
        glEnableVertexAttribArray(attribute);
}

/* 4. A texture on its unit. How it is filtered and wrapped is a sampler object beside it. */
static bool set_texture(GlRenderer *gl, GLuint unit, const Texture *texture, Sampler sampler,
                        Error *error)
{
    return texture_cache_bind(&gl->device.textures, &gl->device.driver, (int)unit, texture, sampler,
                              (Wrap[]){sampler.wrap, sampler.wrap}, error);
}

/* 5. The object: the normal map on unit 0, the shaders, and the triangles. */
static bool draw_part(GlRenderer *gl, const Frame *frame, const Part *part, Error *error)
{
    if (!set_texture(gl, UNIT_NORMAL_MAP, part->normal_map, frame->sampler, error) ||
        (part->color_map &&
         !set_texture(gl, UNIT_COLOR_MAP, part->color_map, frame->sampler, error)) ||
        !programs_use_surface(&gl->programs, frame, part->color_map != NULL, error))
        return false;
    glDrawElements(GL_TRIANGLES, (GLsizei)part->count, GL_UNSIGNED_INT,
                   buffer_offset(part->first * sizeof(uint32_t)));
    return true;
}

/* 6. The room, last, so that the depth test spares the pixels that the object covers. */
static bool draw_background(GlRenderer *gl, const Frame *frame, Error *error)
{
    const Sampler sampler = background_sampler(&gl->device.driver, frame);
    if (sampler.filter != frame->sampler.filter &&
        !set_texture(gl, UNIT_ENVIRONMENT, frame->environment, sampler, error))
        return false;
    if (!programs_use_background(&gl->programs, frame, error))
        return false;
    glBindVertexArray(gl->background_array);
    glBindBuffer(GL_ARRAY_BUFFER, gl->device.screen_triangle);
    glVertexAttribPointer(ATTRIBUTE_POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(ATTRIBUTE_POSITION);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

static bool draw(GlRenderer *gl, const Frame *frame, Error *error)
{
    set_matrices(gl, frame);
    set_shading(gl, frame);
    set_mesh(gl, frame->mesh);
    bool ok = set_texture(gl, UNIT_ENVIRONMENT, frame->environment, frame->sampler, error);
    if (frame->technique == TECHNIQUE_DUDV)
        ok = ok && set_texture(gl, UNIT_DUDV_MAP, frame->dudv.map, frame->sampler, error) &&
             set_texture(gl, UNIT_ENV2D, frame->dudv.picture, env2d_sampler(frame), error);

    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = draw_part(gl, frame, &frame->parts[i], error);
    return ok && (frame->plain_background || draw_background(gl, frame, error));
}

static void destroy(GlRenderer *gl)
{
    glDeleteVertexArrays(1, &gl->mesh_array);
    glDeleteVertexArrays(1, &gl->background_array);
    glDeleteBuffers(1, &gl->vertex_buffer);
    glDeleteBuffers(1, &gl->index_buffer);
    glDeleteBuffers(BLOCK_COUNT, gl->blocks);
    glDeleteSamplers(UNIT_COUNT, gl->samplers);
}

const Drawer core_drawer = {create, draw, destroy};
