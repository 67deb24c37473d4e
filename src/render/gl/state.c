#include "render/gl/state.h"

#include <cglm/struct.h>

#include "render/variant.h"

void state_set_built_in(const Frame *frame, const Part *part)
{
    const mat4s uv = variant_uv_matrix(frame_stage(frame, part, STAGE_BUMPS));
    mat4s eye_to_cube = GLMS_MAT4_IDENTITY;
    glm_mat4_ins3((vec3 *)frame->reflection_to_cube.raw, eye_to_cube.raw);
    glMatrixMode(GL_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + UNIT_NORMAL_MAP);
    glLoadMatrixf(uv.raw[0]);
    glActiveTexture(GL_TEXTURE0 + UNIT_ENVIRONMENT);
    glLoadMatrixf(eye_to_cube.raw[0]);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(frame->projection.raw[0]);

    /* GL multiplies a light's position by the model-view matrix. Our light is in eye space already,
     * so it is set first. */
    const vec4s light = glms_vec4(frame->light, 1);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glLightfv(GL_LIGHT0, GL_POSITION, light.raw);
    glLoadMatrixf(frame->model_view.raw[0]);

    const Material material = variant_tinted_material(frame, part);
    const vec4s ambient = glms_vec4(material.ambient, 1);
    const vec4s diffuse = glms_vec4(material.diffuse, 1);
    const vec4s specular = glms_vec4(material.specular, 1);
    glMaterialfv(GL_FRONT, GL_AMBIENT, ambient.raw);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse.raw);
    glMaterialfv(GL_FRONT, GL_SPECULAR, specular.raw);
}

/* The blocks are laid out by std140's rules (GL 3.3, section 2.11.4): a vec3 takes the room of a
 * vec4, and so does each column of a mat3. */
typedef struct {
    vec4s columns[3];
} PaddedMat3;

static PaddedMat3 mat3_padded(mat3s m)
{
    return (PaddedMat3){{glms_vec4(m.col[0], 0), glms_vec4(m.col[1], 0), glms_vec4(m.col[2], 0)}};
}

typedef struct {
    FrameMatrix model_view, model_view_projection;
    PaddedMat3 normal_matrix;
    FrameMatrix uv_matrix;
} MatricesBlock;

typedef struct {
    vec4s light_position, ambient, diffuse, specular;
    PaddedMat3 eye_to_cube;
} ShadingBlock;

_Static_assert(sizeof(MatricesBlock) == 15 * sizeof(float[4]) &&
                   sizeof(ShadingBlock) == 7 * sizeof(float[4]),
               "the compiler has added no padding of its own to the blocks");

void state_set_blocks(const Frame *frame, const Part *part, const GLuint buffers[BLOCK_COUNT])
{
    const mat4s model_view_projection = glms_mat4_mul(frame->projection, frame->model_view);
    const mat4s uv_matrix = variant_uv_matrix(frame_stage(frame, part, STAGE_BUMPS));
    const MatricesBlock matrices = {
        frame->model_view,
        model_view_projection,
        mat3_padded(glms_mat4_pick3(frame->model_view)), /* a rotation is its own normal matrix */
        uv_matrix,
    };
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MATRICES, buffers[BLOCK_MATRICES]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof matrices, &matrices, GL_STREAM_DRAW);

    const Material material = variant_tinted_material(frame, part);
    const ShadingBlock shading = {
        glms_vec4(frame->light, 0),
        glms_vec4(material.ambient, 0),
        glms_vec4(material.diffuse, 0),
        glms_vec4(material.specular, 0),
        mat3_padded(frame->reflection_to_cube),
    };
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SHADING, buffers[BLOCK_SHADING]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof shading, &shading, GL_STREAM_DRAW);
}
