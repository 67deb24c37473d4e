#include "check/change.h"

#include <cglm/struct.h>
#include <string.h>

#include "base/memory.h"
#include "texture/mipmaps.h"

Change change_join(Change a, Change b)
{
    return (Change){
        .frame = a.frame | b.frame,
        .mesh = a.mesh | b.mesh,
        .normals = a.normals | b.normals,
        .colors = a.colors | b.colors,
        .cube = a.cube | b.cube,
        .dudv = a.dudv | b.dudv,
        .env2d = a.env2d | b.env2d,
        .object = a.object | b.object,
        .picture = a.picture | b.picture,
    };
}

/* A cube's matrix can make these, but a sphere map has none. */
enum { TURNS_OF_R = FRAME_NEGATE_VIEW | FRAME_NEGATE_REFLECTION | FRAME_REFLECT_IN_OBJECT };

bool change_needs_quirks(Change change, Technique technique)
{
    return change.frame & (FRAME_SWAP_REFLECT | FRAME_TRANSPOSE_BASIS |
                           (technique == TECHNIQUE_DUDV ? TURNS_OF_R : 0));
}

/* ---- The frame and the mesh ---- */

static mat3s eye_to_object(const Frame *frame)
{
    return glms_mat3_transpose(glms_mat4_pick3(frame->model_view));
}

static mat3s reflection_turn(const Frame *frame, unsigned edits)
{
    const mat3s turn = edits & FRAME_REFLECT_IN_OBJECT ? eye_to_object(frame) : GLMS_MAT3_IDENTITY;

    /* reflect() changes sign with its first argument, and not with its second. */
    const bool view_counts = (edits & FRAME_NEGATE_VIEW) && !(edits & FRAME_SWAP_REFLECT);
    return glms_mat3_scale(turn, view_counts || (edits & FRAME_NEGATE_REFLECTION) ? -1 : 1);
}

static void cube_matrices_edit(Frame *frame, unsigned edits)
{
    const mat3s flip = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
    mat3s *reflection = &frame->reflection_to_cube;
    *reflection = glms_mat3_mul(*reflection, reflection_turn(frame, edits));
    if (edits & FRAME_UNFLIP_REFLECTION)
        *reflection = glms_mat3_mul(flip, *reflection);
    if (edits & FRAME_UNFLIP_BACKGROUND)
        frame->background_to_cube = glms_mat3_mul(flip, frame->background_to_cube);
}

static void bump_matrix_edit(float matrix[4], unsigned edits)
{
    if (edits & FRAME_TRANSPOSE_MATRIX)
        glm_swapf(&matrix[1], &matrix[2]);
    const float du = edits & FRAME_IGNORE_BUMPS ? 0 : edits & FRAME_HALVE_DUDV ? 0.5f : 1;
    const float dv = edits & FRAME_NEGATE_DV ? -du : du;
    for (int i = 0; i < 4; i++)
        matrix[i] *= i < 2 ? du : dv;
}

Quirks quirks_of(const Frame *frame, unsigned edits)
{
    return (Quirks){
        .reflect_swapped = edits & FRAME_SWAP_REFLECT,
        .basis_transposed = (edits & FRAME_TRANSPOSE_BASIS) && !(edits & FRAME_IGNORE_BUMPS) &&
                            frame->technique != TECHNIQUE_DUDV,
        .sphere_turned = (edits & TURNS_OF_R) && frame->technique == TECHNIQUE_DUDV,
        .sphere_turn = reflection_turn(frame, edits),
    };
}

void quirks_apply(const void *context, Fragment *fragments, int count)
{
    const Quirks *quirks = context;
    for (Fragment *f = fragments; f < fragments + count; f++) {
        const vec3s incident = glms_vec3_normalize(f->p);
        if (quirks->basis_transposed)
            f->N = glms_vec3_normalize(
                (vec3s){{glms_vec3_dot(f->t, f->bump), glms_vec3_dot(f->b, f->bump),
                         glms_vec3_dot(f->n, f->bump)}});
        const vec3s from = quirks->reflect_swapped ? f->N : incident;
        const vec3s about = quirks->reflect_swapped ? incident : f->N;
        f->R = glms_vec3_muladds(about, -2 * glms_vec3_dot(from, about), from);
        if (quirks->sphere_turned)
            f->R = glms_mat3_mulv(quirks->sphere_turn, f->R);
    }
}

void frame_edit(Frame *frame, unsigned edits)
{
    cube_matrices_edit(frame, edits);
    bump_matrix_edit(frame->dudv.matrix, edits);
    if (edits & FRAME_LIGHT_IN_OBJECT) {
        const vec3s centre = glms_vec3(frame->model_view.col[3]);
        const vec3s offset = glms_vec3_sub(frame->light, centre);
        frame->light = glms_vec3_add(centre, glms_mat3_mulv(eye_to_object(frame), offset));
    }
}

/* No byte means 0, so a flat map leans by 1 / 255 along t and along b, which a mirror shows. */
static void vertex_lean_back(Vertex *vertex)
{
    const float lean = 1.0f / 255;
    const vec3s t = vertex->tangent, n = vertex->normal;
    const vec3s b = glms_vec3_scale(glms_vec3_cross(n, t), vertex->handedness);
    vertex->normal =
        glms_vec3_normalize(glms_vec3_sub(n, glms_vec3_scale(glms_vec3_add(t, b), lean)));
    vertex->tangent = glms_vec3_normalize(glms_vec3_add(t, glms_vec3_scale(n, lean)));
}

Vertex *vertices_edited(const Frame *frame, unsigned edits, Error *error)
{
    const Mesh *mesh = frame->mesh;
    const mat3s turn = edits & MESH_UNDO_ROTATION ? eye_to_object(frame) : GLMS_MAT3_IDENTITY;
    Vertex *vertices = memory_alloc(mesh->vertex_count, sizeof *vertices, error);
    for (uint32_t i = 0; vertices && i < mesh->vertex_count; i++) {
        Vertex vertex = mesh->vertices[i];
        vertex.normal = glms_mat3_mulv(turn, vertex.normal);
        vertex.tangent = glms_mat3_mulv(turn, vertex.tangent);
        vertex.handedness *= edits & MESH_NEGATE_BITANGENTS ? -1.0f : 1.0f;
        if ((edits & MESH_UNDO_FLAT_LEAN) && frame->technique != TECHNIQUE_DUDV)
            vertex_lean_back(&vertex);
        vertices[i] = vertex;
    }
    return vertices;
}

/* ---- Texels ---- */

static float value_inverted(float value)
{
    return 1 - value;
}

static float value_flat(float value)
{
    (void)value;
    return 128.0f / 255;
}

static float value_full(float value)
{
    (void)value;
    return 1;
}

/* From 128 + d to the two's complement of d. */
static float value_signed(float value)
{
    return (float)((int)lrintf(value * 255) ^ 128) / 255;
}

/* What the shader's 2 x - 1 turns back into `value`. */
static float value_unexpanded(float value)
{
    return (value + 1) / 2;
}

/* OpenGL 3.3, equations 3.24 and 4.1. */
static float srgb_decoded(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float srgb_encoded(float value)
{
    return value < 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static float gamma_decoded(float value)
{
    return powf(value, 2.2f);
}

static float gamma_encoded(float value)
{
    return powf(value, 1 / 2.2f);
}

/* What each edit does to red, green and blue. */
static const struct {
    unsigned edit;
    float (*channels[3])(float value);
} curves[] = {
    {EDIT_STORE_FLAT, {value_flat, value_flat, value_full}},
    {EDIT_INVERT_RED, {value_inverted, NULL, NULL}},
    {EDIT_INVERT_GREEN, {NULL, value_inverted, NULL}},
    {EDIT_STORE_SIGNED, {value_signed, value_signed, NULL}},
    {EDIT_DECODE_SRGB, {srgb_decoded, srgb_decoded, srgb_decoded}},
    {EDIT_DECODE_GAMMA, {gamma_decoded, gamma_decoded, gamma_decoded}},
    {EDIT_SKIP_EXPANSION, {value_unexpanded, value_unexpanded, value_unexpanded}},
    {EDIT_SKIP_DUDV_EXPANSION, {value_unexpanded, value_unexpanded, NULL}},
    {EDIT_NEGATE_X, {value_inverted, NULL, NULL}},
    {EDIT_NEGATE_Y, {NULL, value_inverted, NULL}},
    {EDIT_IGNORE, {value_flat, value_flat, value_full}},
    {EDIT_ENCODE_SRGB, {srgb_encoded, srgb_encoded, srgb_encoded}},
    {EDIT_ENCODE_GAMMA, {gamma_encoded, gamma_encoded, gamma_encoded}},
};

typedef struct {
    uint16_t quarters[3][256]; /* what each byte becomes, times 4 */
    int red_from;              /* the channel that feeds red; blue takes the other end */
    bool changes_colors;
} Recoding;

/* What is added to quarters before they become a byte, in each 2 x 2 block. A port keeps a recoded
 * normal as a float, and on a flat mirror half a step of error moves the whole reflection; so
 * textures are dithered, which keeps the mean. */
typedef int Offsets[2][2];
static const Offsets rounding = {{2, 2}, {2, 2}}, dithering = {{2, 0}, {1, 3}};

static Recoding recoding_of(unsigned edits)
{
    Recoding recoding = {.red_from = edits & EDIT_SWAP_RED_BLUE ? 2 : 0};
    recoding.changes_colors = recoding.red_from != 0;
    for (int channel = 0; channel < 3; channel++) {
        for (int byte = 0; byte < 256; byte++) {
            float value = (float)byte / 255;
            for (size_t i = 0; i < COUNT_OF(curves); i++)
                if ((edits & curves[i].edit) && curves[i].channels[channel])
                    value = curves[i].channels[channel](value);
            recoding.quarters[channel][byte] = (uint16_t)lrintf(value * 255 * 4);
            recoding.changes_colors |= recoding.quarters[channel][byte] != 4 * byte;
        }
    }
    return recoding;
}

static void image_recode(Image *image, const Recoding *recoding, const Offsets offsets,
                         const Image *mask)
{
    const int red_from = recoding->red_from, width = image->width, step = image->channels;
    for (int y = 0; recoding->changes_colors && y < image->height; y++) {
        const uint8_t *chosen = mask ? image_row(mask, y) : NULL;
        uint8_t *texel = image_row(image, y);
        for (int x = 0; x < width; x++, texel += step) {
            if (chosen && !chosen[x])
                continue;
            const uint8_t from[3] = {texel[red_from], texel[1], texel[2 - red_from]};
            const int offset = offsets[y % 2][x % 2];
            for (int channel = 0; channel < 3; channel++)
                texel[channel] =
                    (uint8_t)((recoding->quarters[channel][from[channel]] + offset) >> 2);
        }
    }
}

void image_edit(Image *image, unsigned edits, const Image *mask)
{
    if (edits & ~(unsigned)EDIT_REVERSE_ROWS) {
        const Recoding recoding = recoding_of(edits);
        image_recode(image, &recoding, rounding, mask);
    }
    if (edits & EDIT_REVERSE_ROWS)
        image_flip(image);
}

static void texels_recode(float *texels, int count, int channels, const void *params)
{
    const unsigned edits = *(const unsigned *)params;
    for (float *texel = texels; count--; texel += channels) {
        if (edits & EDIT_SWAP_RED_BLUE)
            glm_swapf(&texel[0], &texel[2]);
        for (size_t i = 0; i < COUNT_OF(curves); i++)
            for (int channel = 0; (edits & curves[i].edit) && channel < 3; channel++)
                if (curves[i].channels[channel])
                    texel[channel] = curves[i].channels[channel](texel[channel]);
    }
}

bool texture_edited(const Texture *from, int first, unsigned edits, Texture *to, Error *error)
{
    const bool remake = edits & EDIT_REMAKE_MIPMAPS;
    const Recoding recoding = recoding_of(edits);
    *to = (Texture){
        .faces = from->faces,
        .levels = remake ? 1 : from->levels - first,
        .serial = serial_next(),
    };
    for (int face = 0; face < to->faces; face++) {
        const bool swapped = edits & (unsigned)EDIT_SWAP_X_FACES << face / 2;
        for (int level = 0; level < to->levels; level++) {
            const Image *source = &from->images[swapped ? face ^ 1 : face][first + level];
            Image *image = &to->images[face][level];
            if (!image_alloc(image, source->width, source->height, source->channels, source->type,
                             error))
                return false;
            if (source->type == SAMPLE_U8) {
                memcpy(image->data, source->data, image_row_size(source) * source->height);
                image_recode(image, &recoding, dithering, NULL);
            } else {
                image_map(source, (TexelMap){texels_recode, &edits}, image);
            }
            if (edits & EDIT_REVERSE_ROWS)
                image_flip(image);
        }
    }
    return !remake || mipmaps_complete(to, MEAN_OF_VALUES, error);
}
