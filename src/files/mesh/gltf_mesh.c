/* From a glTF primitive to a piece, with its morph targets and its skin applied (section 3.7). */
#include <string.h>

#include "files/mesh/gltf.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

enum { JOINT_SETS = 8 }; /* of four joints for each vertex */

static const struct {
    const char *name;
    uint32_t width;
} semantics[ATTRIBUTES] = {
    [AT_POSITION] = {"POSITION", 3}, [AT_NORMAL] = {"NORMAL", 3},
    [AT_TANGENT] = {"TANGENT", 4},   [AT_COLOR] = {"COLOR_0", 3},
    [AT_UV] = {"TEXCOORD_0", 2},     [AT_UV + 1] = {"TEXCOORD_1", 2},
    [AT_UV + 2] = {"TEXCOORD_2", 2}, [AT_UV + 3] = {"TEXCOORD_3", 2},
};

static uint64_t mode_of(const json_t *primitive)
{
    return member(primitive, "mode") ? integer_of(member(primitive, "mode")) : MODE_TRIANGLES;
}

uint64_t gltf_count_triangles(const Gltf *gltf, const json_t *primitive)
{
    const json_t *positions = member(member(primitive, "attributes"), "POSITION");
    const json_t *indices = member(primitive, "indices");
    const json_t *corners = gltf_item(gltf, "accessors", indices ? indices : positions);
    const uint64_t mode = mode_of(primitive);
    const uint64_t count =
        corners ? integer_of(member(corners, "count")) : 3; /* reading will fail */
    if (!positions || mode < MODE_TRIANGLES || mode > MODE_FAN || count < 3)
        return 0;
    return mode == MODE_TRIANGLES ? count / 3 : count - 2;
}

/* Section 3.7.2.1: a strip reverses every second triangle, and a fan turns round vertex 0. */
static uint32_t corner_source(uint64_t mode, uint32_t corner)
{
    const uint32_t i = corner / 3, k = corner % 3;
    if (mode == MODE_STRIP)
        return k == 0 ? i : k == 1 ? i + 1 + i % 2 : i + 2 - i % 2;
    return mode == MODE_FAN ? (k == 2 ? 0 : i + 1 + k) : corner;
}

static bool indices_read(Gltf *gltf, const json_t *primitive, Piece *piece)
{
    const json_t *index = member(primitive, "indices");
    const Accessor *given = index ? gltf_accessor(gltf, index, 0, 1) : NULL;
    if (index && !given)
        return false;
    const uint64_t mode = mode_of(primitive);
    piece->index_count = 3 * (uint32_t)gltf_count_triangles(gltf, primitive);
    piece->indices = given ? given->values : NULL;
    if (!given || mode != MODE_TRIANGLES) {
        uint32_t *made = gltf_alloc(gltf, piece->index_count, sizeof *made);
        if (!made)
            return false;
        for (uint32_t i = 0; i < piece->index_count; i++)
            made[i] = given ? piece->indices[corner_source(mode, i)] : corner_source(mode, i);
        piece->indices = made;
    }
    bool beyond = false;
    for (uint32_t i = 0; i < piece->index_count; i++)
        beyond |= piece->indices[i] >= piece->vertex_count;
    return !beyond || GLTF_DAMAGED(gltf, "a face names a vertex that does not exist");
}

static bool attribute_read(Gltf *gltf, const json_t *index, uint32_t count, uint32_t width,
                           Attribute *attribute)
{
    const Accessor *accessor = index ? gltf_accessor(gltf, index, count, width) : NULL;
    *attribute = accessor ? (Attribute){accessor->values, accessor->stride} : (Attribute){0};
    return accessor || !index;
}

/* Gives the piece a copy of an attribute that may be changed. */
static float *attribute_copy(Gltf *gltf, Piece *piece, int at)
{
    const size_t width = semantics[at].width;
    float *values = gltf_alloc(gltf, piece->vertex_count, width * sizeof *values);
    for (size_t i = 0; values && i < piece->vertex_count; i++)
        memcpy(values + i * width, attribute_at(piece->attributes[at], i), width * sizeof *values);
    piece->attributes[at] = (Attribute){values, width};
    return values;
}

/* Section 3.7.2.2: each target adds its displacements, times its weight. */
static bool targets_apply(Gltf *gltf, const json_t *targets, const json_t *weights, Piece *piece,
                          int at)
{
    const uint32_t stride = semantics[at].width, width = at == AT_TANGENT ? 3 : stride;
    float *values = NULL;
    for (size_t target = 0; target < json_array_size(targets); target++) {
        const float weight = float_of(json_array_get(weights, target), 0);
        const json_t *index = member(json_array_get(targets, target), semantics[at].name);
        const bool moves = weight != 0 && index;
        Attribute moved;
        if (!gltf_spend(gltf, 16 + (moves ? sizeof(float) * piece->vertex_count : 0)) ||
            !attribute_read(gltf, moves ? index : NULL, piece->vertex_count, width, &moved) ||
            (moves && !values && !(values = attribute_copy(gltf, piece, at))))
            return false;
        for (size_t i = 0; moves && i < piece->vertex_count; i++)
            for (size_t k = 0; k < width; k++)
                values[i * stride + k] += weight * attribute_at(moved, i)[k];
    }
    return true;
}

typedef struct {
    mat4s *matrices; /* for each joint: its place in the scene, times its inverse bind matrix */
    size_t joint_count;
    Attribute joints[JOINT_SETS], weights[JOINT_SETS];
} Skin;

static bool skin_read(Gltf *gltf, const json_t *index, const json_t *attributes, uint32_t count,
                      Skin *skin)
{
    const json_t *object = gltf_item(gltf, "skins", index), *joints = member(object, "joints");
    skin->joint_count = json_array_size(joints);
    Attribute inverses;
    if (!object || !(skin->matrices = gltf_alloc(gltf, skin->joint_count, sizeof(mat4s))) ||
        !attribute_read(gltf, member(object, "inverseBindMatrices"), (uint32_t)skin->joint_count,
                        16, &inverses))
        return false;
    for (size_t i = 0; i < skin->joint_count; i++) {
        if (!gltf_item(gltf, "nodes", json_array_get(joints, i)))
            return false;
        mat4s inverse = transform_identity;
        if (inverses.values)
            memcpy(&inverse, attribute_at(inverses, i), sizeof inverse);
        skin->matrices[i] =
            glms_mat4_mul(gltf->worlds[integer_of(json_array_get(joints, i))], inverse);
    }
    bool ok = true;
    for (int set = 0; ok && set < JOINT_SETS; set++) {
        char joints_name[] = "JOINTS_0", weights_name[] = "WEIGHTS_0";
        joints_name[7] = weights_name[8] = (char)('0' + set);
        ok = attribute_read(gltf, member(attributes, joints_name), count, 4, &skin->joints[set]) &&
             attribute_read(gltf, member(attributes, weights_name), count, 4, &skin->weights[set]);
    }
    return ok;
}

/* The weighted mean of a vertex's joints. Rounded weights need not add up to 1. */
static bool skin_blend(const Skin *skin, size_t vertex, mat4s *blend)
{
    *blend = glms_mat4_zero();
    float total = 0;
    for (int set = 0; set < JOINT_SETS && skin->joints[set].values && skin->weights[set].values;
         set++) {
        for (int i = 0; i < 4; i++) {
            const float joint = attribute_at(skin->joints[set], vertex)[i];
            const float weight = attribute_at(skin->weights[set], vertex)[i];
            if (weight != 0 && !(joint >= 0 && joint < (float)skin->joint_count))
                return false;
            for (int k = 0; weight != 0 && k < 4; k++)
                blend->col[k] =
                    glms_vec4_muladds(skin->matrices[(size_t)joint].col[k], weight, blend->col[k]);
            total += weight;
        }
    }
    *blend = total > 0 ? glms_mat4_scale(*blend, 1 / total) : transform_identity;
    return true;
}

/* Section 3.7.3: the joints alone place a skinned mesh, and its node's transform is ignored. */
static bool skin_apply(Gltf *gltf, const json_t *index, const json_t *attributes, Piece *piece)
{
    _Static_assert(AT_POSITION < AT_TANGENT && AT_NORMAL < AT_TANGENT && AT_TANGENT == 2,
                   "the three attributes that joints move come first");
    Skin skin;
    float *own[AT_TANGENT + 1] = {0};
    if (!skin_read(gltf, index, attributes, piece->vertex_count, &skin))
        return false;
    for (int at = 0; at <= AT_TANGENT; at++)
        if (piece->attributes[at].values && !(own[at] = attribute_copy(gltf, piece, at)))
            return false;
    for (size_t i = 0; i < piece->vertex_count; i++) {
        mat4s blend;
        if (!skin_blend(&skin, i, &blend))
            return GLTF_DAMAGED(gltf, "a vertex names a joint that does not exist");
        float mirror = 1;
        const mat3s linear = glms_mat4_pick3(blend), for_normals = normal_matrix(linear, &mirror);
        for (int at = 0; at <= AT_TANGENT; at++) {
            if (!own[at])
                continue;
            vec3s value = attribute_vec3(piece->attributes[at], i);
            value = glms_mat3_mulv(at == AT_NORMAL ? for_normals : linear, value);
            value = at == AT_POSITION ? glms_vec3_add(value, glms_vec3(blend.col[3])) : value;
            memcpy(own[at] + i * semantics[at].width, value.raw, sizeof value);
        }
        if (own[AT_TANGENT])
            own[AT_TANGENT][4 * i + 3] *= mirror;
    }
    piece->transforms = &transform_identity;
    piece->copies = 1;
    return true;
}

/* Always fails, and sets needs_assimp if Assimp can read the file. Assimp reads Draco, but takes
 * each attribute other than a colour for floats. */
static bool draco_pass_on(Gltf *gltf, const json_t *attributes)
{
    for (int at = 0; at < ATTRIBUTES; at++) {
        const json_t *accessor =
            gltf_item(gltf, "accessors", member(attributes, semantics[at].name));
        if (accessor && at != AT_COLOR && integer_of(member(accessor, "componentType")) != FLOAT)
            return FAIL(gltf->error, "has Draco compression of quantised attributes, which embm "
                                     "cannot read; save it with only one of the two");
    }
    gltf->import->needs_assimp = true;
    return FAIL(gltf->error, "has Draco compression, which cannot be read from a pipe");
}

bool gltf_primitive_read(Gltf *gltf, const json_t *node, const json_t *mesh,
                         const json_t *primitive, Piece *piece)
{
    const json_t *attributes = member(primitive, "attributes"), *skin = member(node, "skin");
    const json_t *weights = member(member(node, "weights") ? node : mesh, "weights");
    const json_t *first = member(attributes, "POSITION");
    if (extension_of(primitive, "KHR_draco_mesh_compression") &&
        !member(gltf_item(gltf, "accessors", first), "bufferView"))
        return draco_pass_on(gltf, attributes);
    const Accessor *positions = gltf_accessor(gltf, first, 0, 3);
    if (!positions)
        return false;
    piece->vertex_count = positions->count;
    for (int at = 0; at < ATTRIBUTES; at++) {
        const json_t *index = member(attributes, semantics[at].name);
        if (!attribute_read(gltf, index, positions->count, semantics[at].width,
                            &piece->attributes[at]) ||
            (index && weights &&
             !targets_apply(gltf, member(primitive, "targets"), weights, piece, at)))
            return false;
    }
    return indices_read(gltf, primitive, piece) &&
           (!skin || !member(attributes, "JOINTS_0") || skin_apply(gltf, skin, attributes, piece));
}
