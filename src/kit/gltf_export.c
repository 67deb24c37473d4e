/* The JSON half of a glTF file. mesh_export.c writes the buffer that it describes. */
#include <cglm/struct.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "kit/mesh_export.h"
#include "render/variant.h"

/* GL's enumerants, which glTF uses. */
enum {
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_ARRAY_BUFFER = 34962,
    GLTF_ELEMENT_ARRAY_BUFFER = 34963,
};

/* A JSON array that grows as the parts are described. */
typedef struct {
    Json *items;
    int count;
} List;

typedef struct {
    List views, accessors, textures, images, samplers;
    int sampler_numbers[WRAP_COUNT][WRAP_COUNT]; /* by wrap modes: a sampler's index + 1, or 0 */
    Filter filter;
    bool transforms, shears;
} Gltf;

/* Returns the item's index. */
static int list_add(List *list, Json *item)
{
    if (list->count == 0)
        list->items = json_make("[]");
    json_add(&list->items, NULL, item);
    return list->count++;
}

/* Escapes all but RFC 3986's unreserved characters. */
static Json *uri_of(const char *name)
{
    const char *plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    char uri[1024] = "";
    for (; *name; name++)
        text_append(uri, sizeof uri, strchr(plain, *name) ? "%c" : "%%%02X", (unsigned char)*name);
    return json_text(uri);
}

/* A stride of 0 means indices. */
static int view_add(Gltf *gltf, size_t offset, size_t size, size_t stride)
{
    Json *view = json_make("{s:i, s:I, s:I, s:i}", "buffer", 0, "byteOffset", (long long)offset,
                           "byteLength", (long long)size, "target",
                           stride ? GLTF_ARRAY_BUFFER : GLTF_ELEMENT_ARRAY_BUFFER);
    if (stride)
        json_add(&view, "byteStride", json_make("i", (int)stride));
    return list_add(&gltf->views, view);
}

static Json *accessor_make(int view, size_t offset, uint32_t count, const char *type)
{
    return json_make("{s:i, s:I, s:i, s:i, s:s}", "bufferView", view, "byteOffset",
                     (long long)offset, "componentType",
                     strcmp(type, "SCALAR") == 0 ? GLTF_UNSIGNED_INT : GLTF_FLOAT, "count",
                     (int)count, "type", type);
}

/* The accessors that all primitives share come first, in this order. */
enum { POSITION, NORMAL, TANGENT, TEXCOORD_0, FIRST_OPTIONAL };

static void vertices_add(Gltf *gltf, const Mesh *mesh, BufferLayout layout)
{
    const uint32_t count = mesh->vertex_count;
    vec3s low = mesh->vertices[0].position, high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = glms_vec3_minv(low, mesh->vertices[i].position);
        high = glms_vec3_maxv(high, mesh->vertices[i].position);
    }
    int view = view_add(gltf, 0, layout.indices, BUFFER_VERTEX_STRIDE);
    Json *positions = accessor_make(view, offsetof(Vertex, position), count, "VEC3");
    json_add(&positions, "min", json_floats(low.raw, 3));
    json_add(&positions, "max", json_floats(high.raw, 3));
    list_add(&gltf->accessors, positions);
    list_add(&gltf->accessors, accessor_make(view, offsetof(Vertex, normal), count, "VEC3"));
    list_add(&gltf->accessors, accessor_make(view, offsetof(Vertex, tangent), count, "VEC4"));
    list_add(&gltf->accessors, accessor_make(view, offsetof(Vertex, uv), count, "VEC2"));
    if (layout.uv2) {
        view = view_add(gltf, layout.uv2, count * sizeof(vec2s), sizeof(vec2s));
        list_add(&gltf->accessors, accessor_make(view, 0, count, "VEC2"));
    }
    const size_t colors[] = {layout.linear_colors, layout.colors};
    for (size_t i = 0; layout.colors && i < COUNT_OF(colors); i++) {
        view = view_add(gltf, colors[i], count * sizeof(vec3s), sizeof(vec3s));
        list_add(&gltf->accessors, accessor_make(view, 0, count, "VEC3"));
    }
}

static Json *attributes_of(const Part *part, BufferLayout layout)
{
    Json *attributes = json_make("{s:i, s:i, s:i, s:i}", "POSITION", POSITION, "NORMAL", NORMAL,
                                 "TANGENT", TANGENT, "TEXCOORD_0", TEXCOORD_0);
    if (layout.uv2)
        json_add(&attributes, "TEXCOORD_1", json_make("i", FIRST_OPTIONAL));
    if (part->vertex_colors) {
        const int first = FIRST_OPTIONAL + (layout.uv2 > 0);
        json_add(&attributes, "COLOR_0", json_make("i", first));
        json_add(&attributes, "_STORED_COLOR", json_make("i", first + 1));
    }
    return attributes;
}

/* glTF has no border. */
static int gltf_wrap(Wrap wrap)
{
    return gl_wraps[wrap == WRAP_BORDER ? WRAP_CLAMP : wrap].value;
}

/* Returns the object by which a material refers to the texture. */
static Json *texture_add(Gltf *gltf, const char *file, const Wrap wrap[2])
{
    int *sampler = &gltf->sampler_numbers[wrap[0]][wrap[1]];
    if (!*sampler)
        *sampler = 1 + list_add(&gltf->samplers,
                                json_make("{s:i, s:i, s:i, s:i}", "magFilter",
                                          gl_filters[filter_magnifying(gltf->filter)].value,
                                          "minFilter", gl_filters[gltf->filter].value, "wrapS",
                                          gltf_wrap(wrap[0]), "wrapT", gltf_wrap(wrap[1])));
    const int image = list_add(&gltf->images, json_make("{s:o}", "uri", uri_of(file)));
    Json *texture = json_make("{s:i, s:i}", "source", image, "sampler", *sampler - 1);
    return json_make("{s:i}", "index", list_add(&gltf->textures, texture));
}

/* KHR_texture_transform scales, rotates by r, and then moves. So the first two columns of its
 * matrix are scale.x (cos r, -sin r) and scale.y (sin r, cos r). */
static void transform_add(Gltf *gltf, Json **texture, mat3s m)
{
    const mat3s identity = GLMS_MAT3_IDENTITY;
    float departure = 0;
    for (int i = 0; i < 3; i++)
        departure += glms_vec3_distance(m.col[i], identity.col[i]);
    if (departure < 1e-6f)
        return;
    const float r = m.m00 != 0 || m.m01 != 0 ? atan2f(-m.m01, m.m00) : atan2f(m.m10, m.m11);
    const float scale[2] = {hypotf(m.m00, m.m01), m.m10 * sinf(r) + m.m11 * cosf(r)};
    gltf->transforms = true;
    gltf->shears |= fabsf(m.m10 * cosf(r) - m.m11 * sinf(r)) > 1e-4f * fabsf(scale[1]);
    json_add(texture, "extensions",
             json_make("{s:{s:o, s:f, s:o}}", "KHR_texture_transform", "offset",
                       json_floats(m.raw[2], 2), "rotation", r + 0.0, "scale",
                       json_floats(scale, 2)));
}

static Json *material_of(Gltf *gltf, const Part *part, PartImages images, bool closed)
{
    vec4s factor = glms_vec4_one();
    for (int i = 0; i < 3; i++)
        factor.raw[i] = glm_clamp_zo(srgb_to_linear(part->tint.raw[i]));
    Json *surface = json_make("{s:o, s:i}", "baseColorFactor", json_floats(factor.raw, 4),
                              "roughnessFactor", 0);
    if (images.color) {
        Json *texture = texture_add(gltf, images.color, part->color_wrap);
        if (part->color_on_uv2)
            json_add(&texture, "texCoord", json_make("i", 1));
        transform_add(gltf, &texture, part->color_transform);
        json_add(&surface, "baseColorTexture", texture);
    }
    Json *material =
        json_make("{s:b, s:o}", "doubleSided", !closed, "pbrMetallicRoughness", surface);
    if (images.normal)
        json_add(&material, "normalTexture", texture_add(gltf, images.normal, part->normal_wrap));
    return material;
}

/* Blender and three.js put the middle of a panorama at +x, and embm at -z. So node 0 turns the
 * whole world by -90 degrees about y. */
static void staging_add(Json **root, const Staging *staging)
{
    const float quarter_turn[4] = {0, -GLM_SQRT1_2f, 0, GLM_SQRT1_2f};
    json_add(root, "nodes",
             json_make(
                 "[{s:s, s:o, s:[iii]}, {s:s, s:i, s:o}, {s:s, s:i, s:o}, {s:s, s:o, s:{s:{s:i}}}]",
                 "name", "room", "rotation", json_floats(quarter_turn, 4), "children", 1, 2, 3,
                 "name", "object", "mesh", 0, "matrix",
                 json_floats((const float *)&staging->model, 16), "name", "camera", "camera", 0,
                 "matrix", json_floats((const float *)&staging->camera, 16), "name", "light",
                 "translation", json_floats(staging->light.raw, 3), "extensions",
                 "KHR_lights_punctual", "light", 0));
    json_add(root, "cameras",
             json_make("[{s:s, s:{s:f, s:f, s:f, s:f}}]", "type", "perspective", "perspective",
                       "yfov", glm_rad(staging->fov_degrees), "aspectRatio", staging->aspect_ratio,
                       "znear", staging->near_plane, "zfar", staging->far_plane));

    /* embm's light does not fade, and glTF's does. At this intensity, a white matt surface at the
     * object's centre looks white. */
    json_add(root, "extensions",
             json_make("{s:{s:[{s:s, s:f}]}}", "KHR_lights_punctual", "lights", "type", "point",
                       "intensity", GLM_PI * glms_vec3_norm2(staging->light)));
}

bool gltf_export(const MeshExport *source, Filter filter, const char *buffer_name, FILE *stream,
                 Error *error)
{
    const Mesh *mesh = source->mesh;
    const BufferLayout layout = buffer_layout(mesh);
    Gltf gltf = {.filter = filter};
    vertices_add(&gltf, mesh, layout);
    const int index_view = view_add(&gltf, layout.indices, mesh->index_count * sizeof(uint32_t), 0);

    List primitives = {0}, materials = {0};
    for (int i = 0; i < mesh->part_count; i++) {
        const Part *part = &mesh->parts[i];
        const PartImages images = source->images ? source->images[i] : (PartImages){0};
        const int material = list_add(&materials, material_of(&gltf, part, images, mesh->closed));
        const int indices =
            list_add(&gltf.accessors, accessor_make(index_view, part->first * sizeof(uint32_t),
                                                    part->count, "SCALAR"));
        list_add(&primitives,
                 json_make("{s:o, s:i, s:i}", "attributes", attributes_of(part, layout), "indices",
                           indices, "material", material));
    }

    Json *root = json_make(
        "{s:{s:s, s:s}, s:i, s:[{s:[i]}], s:[{s:i}], s:[{s:o}], s:[{s:o, s:I}], s:o, "
        "s:o, s:o}",
        "asset", "version", "2.0", "generator", "embm " EMBM_VERSION, "scene", 0, "scenes", "nodes",
        0, "nodes", "mesh", 0, "meshes", "primitives", primitives.items, "buffers", "uri",
        uri_of(buffer_name), "byteLength", (long long)layout.size, "bufferViews", gltf.views.items,
        "accessors", gltf.accessors.items, "materials", materials.items);
    if (gltf.textures.count > 0) { /* glTF forbids empty arrays */
        json_add(&root, "textures", gltf.textures.items);
        json_add(&root, "images", gltf.images.items);
        json_add(&root, "samplers", gltf.samplers.items);
    }
    List extensions = {0};
    if (gltf.transforms)
        list_add(&extensions, json_text("KHR_texture_transform"));
    if (source->staging) {
        list_add(&extensions, json_text("KHR_lights_punctual"));
        staging_add(&root, source->staging);
    }
    if (extensions.count > 0)
        json_add(&root, "extensionsUsed", extensions.items);
    if (gltf.shears && !source->staging)
        notice("a colour map is sheared, which glTF cannot say; only scene.json has it exactly");
    return json_write(stream, root, 2, error);
}
