/* The effect on OpenGL 2.1: all that shaders/glsl120/embm.vert and embm.frag need, in the order in
 * which it happens. core.c is this file ported, function for function. */
#include "render/gl/draw.h"

#include <cglm/struct.h>

#include "scene/camera.h"

/* Once: the objects, and state that never changes. */
static void create(GlRenderer *gl)
{
    glGenBuffers(1, &gl->vertex_buffer);
    glGenBuffers(1, &gl->index_buffer);

    /* Filtering across the edges of a cube's faces is an extension, and only an improvement. */
    if (gl->device.driver.seamless_cubes)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDepthFunc(GL_LEQUAL);
}

/* 1. The matrices. Unit 0's tiles the normal map, and unit 1's leads into the cube map. */
static void set_matrices(const Frame *frame)
{
    glMatrixMode(GL_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + UNIT_NORMAL_MAP);
    const mat4s uv_matrix = frame_uv_matrix(frame);
    glLoadMatrixf(uv_matrix.raw[0]);
    glActiveTexture(GL_TEXTURE0 + UNIT_ENVIRONMENT);
    mat4s eye_to_cube = GLMS_MAT4_IDENTITY;
    glm_mat4_ins3((vec3 *)frame->reflection_to_cube.raw, eye_to_cube.raw);
    glLoadMatrixf(eye_to_cube.raw[0]);

    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(frame->projection.raw[0]);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(frame->model_view.raw[0]);
}

/* 2. The light and the material. */
static void set_shading(const Frame *frame)
{
    /* GL multiplies a light's position by the model-view matrix of the moment. Ours is in eye
     * space already. */
    glPushMatrix();
    glLoadIdentity();
    const vec4s light = glms_vec4(frame->light, 1);
    glLightfv(GL_LIGHT0, GL_POSITION, light.raw);
    glPopMatrix();

    const vec4s ambient = glms_vec4(frame->material.ambient, 1);
    const vec4s diffuse = glms_vec4(frame->material.diffuse, 1);
    const vec4s specular = glms_vec4(frame->material.specular, 1);
    glMaterialfv(GL_FRONT, GL_AMBIENT, ambient.raw);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse.raw);
    glMaterialfv(GL_FRONT, GL_SPECULAR, specular.raw);
}

/* 3. The mesh. GL has an array of its own for everything but the tangent. */
static void set_mesh(GlRenderer *gl, const Mesh *mesh)
{
    glBindBuffer(GL_ARRAY_BUFFER, gl->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->index_buffer);
    if (gl->mesh_serial != mesh->serial) {
        gl->mesh_serial = mesh->serial;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(Vertex)),
                     mesh->vertices, GL_STATIC_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint32_t)),
                     mesh->indices, GL_STATIC_DRAW);
    }
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, position)));
    glNormalPointer(GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, normal)));
    glTexCoordPointer(2, GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, uv)));
    glVertexAttribPointer(ATTRIBUTE_TANGENT, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, tangent)));
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnableVertexAttribArray(ATTRIBUTE_TANGENT);
}

/* 4. A texture on its unit. How it is filtered and wrapped is part of the texture. */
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
    glBindBuffer(GL_ARRAY_BUFFER, gl->device.screen_triangle);
    glVertexAttribPointer(ATTRIBUTE_POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(ATTRIBUTE_POSITION);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableVertexAttribArray(ATTRIBUTE_POSITION);
    return true;
}

static bool draw(GlRenderer *gl, const Frame *frame, Error *error)
{
    set_matrices(frame);
    set_shading(frame);
    set_mesh(gl, frame->mesh);
    bool ok = set_texture(gl, UNIT_ENVIRONMENT, frame->environment, frame->sampler, error);
    if (frame->technique == TECHNIQUE_DUDV)
        ok = ok && set_texture(gl, UNIT_DUDV_MAP, frame->dudv.map, frame->sampler, error) &&
             set_texture(gl, UNIT_ENV2D, frame->dudv.picture, env2d_sampler(frame), error);

    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = draw_part(gl, frame, &frame->parts[i], error);
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisableClientState(GL_NORMAL_ARRAY);
    glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    glDisableVertexAttribArray(ATTRIBUTE_TANGENT);
    return ok && (frame->plain_background || draw_background(gl, frame, error));
}

static void destroy(GlRenderer *gl)
{
    glDeleteBuffers(1, &gl->vertex_buffer);
    glDeleteBuffers(1, &gl->index_buffer);
}

const Drawer legacy_drawer = {create, draw, destroy};
