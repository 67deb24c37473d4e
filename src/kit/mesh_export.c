#include "kit/mesh_export.h"

#include <cglm/struct.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

/* GL's enumerants, which glTF uses. */
enum {
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_ARRAY_BUFFER = 34962,
    GLTF_ELEMENT_ARRAY_BUFFER = 34963,
};

/* The buffer holds whole vertices, then the indices. These are the first accessors. */
static const struct {
    const char *name, *type;
    size_t offset;
} attributes[] = {
    {"POSITION", "VEC3", offsetof(Vertex, position)},
    {"NORMAL", "VEC3", offsetof(Vertex, normal)},
    {"TANGENT", "VEC4", offsetof(Vertex, tangent)},
    {"TEXCOORD_0", "VEC2", offsetof(Vertex, uv)},
};

_Static_assert(offsetof(Vertex, handedness) == offsetof(Vertex, tangent) + sizeof(vec3s),
               "the handedness is the tangent's w");

static PartImages images_of(const MeshExport *source, int part)
{
    return source->images ? source->images[part] : (PartImages){0};
}

/* Writes up to a vertex's worth of 32-bit values, low byte first. */
static void words_write(FILE *stream, const void *words, size_t size)
{
    uint8_t bytes[sizeof(Vertex)];
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)words + at, 4);
        for (size_t i = 0; i < 4; i++)
            bytes[at + i] = (uint8_t)(word >> (8 * i));
    }
    fwrite(bytes, 1, size, stream);
}

/* glTF's bitangent points up the picture although its v runs down (section 3.9.3: a normal
 * texture has +y up), so the handedness stays as it is. */
static void buffer_write(const MeshExport *source, FILE *buffer)
{
    const Mesh *mesh = source->mesh;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vertex vertex = mesh->vertices[i];
        vertex.uv = (vec2s){{vertex.uv.x * source->tiles.x, 1 - vertex.uv.y * source->tiles.y}};
        words_write(buffer, &vertex, sizeof vertex);
    }
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        words_write(buffer, &mesh->indices[i], 3 * sizeof(uint32_t));
}

/* Escapes all but RFC 3986's unreserved characters, which leaves nothing that JSON escapes. */
static void uri_write(FILE *json, const char *name)
{
    const char *plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    fputs("\"uri\": \"", json);
    for (; *name; name++)
        fprintf(json, strchr(plain, *name) ? "%c" : "%%%02X", (unsigned char)*name);
    fputc('"', json);
}

static const char *separator(size_t index)
{
    return index ? ",\n    " : "\n    ";
}

static void views_write(const Mesh *mesh, FILE *json, const char *buffer_name)
{
    const size_t vertex_bytes = mesh->vertex_count * sizeof(Vertex);
    const size_t index_bytes = mesh->index_count * sizeof(uint32_t);
    fputs("  \"buffers\": [{", json);
    uri_write(json, buffer_name);
    fprintf(json,
            ", \"byteLength\": %zu}],\n  \"bufferViews\": [\n"
            "    {\"buffer\": 0, \"byteLength\": %zu, \"byteStride\": %zu, \"target\": %d},\n"
            "    {\"buffer\": 0, \"byteOffset\": %zu, \"byteLength\": %zu, \"target\": %d}],\n",
            vertex_bytes + index_bytes, vertex_bytes, sizeof(Vertex), GLTF_ARRAY_BUFFER,
            vertex_bytes, index_bytes, GLTF_ELEMENT_ARRAY_BUFFER);
}

static void bounds_write(const Mesh *mesh, FILE *json)
{
    vec3s low = mesh->vertices[0].position, high = low;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        low = glms_vec3_minv(low, mesh->vertices[i].position);
        high = glms_vec3_maxv(high, mesh->vertices[i].position);
    }
    fprintf(json, ",\n     \"min\": [%.9g, %.9g, %.9g], \"max\": [%.9g, %.9g, %.9g]", low.x, low.y,
            low.z, high.x, high.y, high.z);
}

static void accessor_begin(FILE *json, int view, size_t offset, int component, uint32_t count,
                           const char *type)
{
    fprintf(json,
            "{\"bufferView\": %d, \"byteOffset\": %zu, \"componentType\": %d, \"count\": %" PRIu32
            ", \"type\": \"%s\"",
            view, offset, component, count, type);
}

static void accessors_write(const Mesh *mesh, FILE *json)
{
    fputs("  \"accessors\": [", json);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        fputs(separator(i), json);
        accessor_begin(json, 0, attributes[i].offset, GLTF_FLOAT, mesh->vertex_count,
                       attributes[i].type);
        if (attributes[i].offset == offsetof(Vertex, position))
            bounds_write(mesh, json);
        fputc('}', json);
    }
    for (int i = 0; i < mesh->part_count; i++) {
        fputs(separator(1), json);
        accessor_begin(json, 1, mesh->parts[i].first * sizeof(uint32_t), GLTF_UNSIGNED_INT,
                       mesh->parts[i].count, "SCALAR");
        fputc('}', json);
    }
    fputs("],\n", json);
}

static void primitives_write(const Mesh *mesh, FILE *json)
{
    fputs("  \"meshes\": [{\"primitives\": [", json);
    for (size_t part = 0; part < (size_t)mesh->part_count; part++) {
        fprintf(json, "%s{\"attributes\": {", separator(part));
        for (size_t i = 0; i < COUNT_OF(attributes); i++)
            fprintf(json, "%s\"%s\": %zu", i ? ", " : "", attributes[i].name, i);
        fprintf(json, "}, \"indices\": %zu, \"material\": %zu}", COUNT_OF(attributes) + part, part);
    }
    fputs("]}],\n", json);
}

/* Numbers the textures part by part, colour before normal, and returns how many there are. */
static size_t materials_write(const MeshExport *source, FILE *json)
{
    size_t textures = 0;
    fputs("  \"materials\": [", json);
    for (int part = 0; part < source->mesh->part_count; part++) {
        const PartImages images = images_of(source, part);
        fprintf(json, "%s{\"doubleSided\": %s, \"pbrMetallicRoughness\": {\"roughnessFactor\": 0",
                separator((size_t)part), source->mesh->closed ? "false" : "true");
        if (images.color)
            fprintf(json, ", \"baseColorTexture\": {\"index\": %zu}", textures++);
        fputc('}', json);
        if (images.normal)
            fprintf(json, ", \"normalTexture\": {\"index\": %zu}", textures++);
        fputc('}', json);
    }
    fputc(']', json);
    return textures;
}

static void textures_write(const MeshExport *source, FILE *json, size_t count)
{
    fputs(",\n  \"textures\": [", json);
    for (size_t i = 0; i < count; i++)
        fprintf(json, "%s{\"source\": %zu}", separator(i), i);
    fputs("],\n  \"images\": [", json);
    size_t written = 0;
    for (int part = 0; part < source->mesh->part_count; part++) {
        const char *names[] = {source->images[part].color, source->images[part].normal};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (!names[i])
                continue;
            fprintf(json, "%s{", separator(written++));
            uri_write(json, names[i]);
            fputc('}', json);
        }
    }
    fputc(']', json);
}

void mesh_export_gltf(const MeshExport *source, FILE *json, FILE *buffer, const char *buffer_name)
{
    buffer_write(source, buffer);
    fputs("{\n  \"asset\": {\"version\": \"2.0\", \"generator\": \"embm " EMBM_VERSION "\"},\n"
          "  \"scene\": 0,\n  \"scenes\": [{\"nodes\": [0]}],\n  \"nodes\": [{\"mesh\": 0}],\n",
          json);
    primitives_write(source->mesh, json);
    views_write(source->mesh, json, buffer_name);
    accessors_write(source->mesh, json);
    const size_t textures = materials_write(source, json);
    if (textures > 0) /* glTF forbids empty arrays */
        textures_write(source, json, textures);
    fputs("\n}\n", json);
}

/* OBJ has no quoting. A line break in a name would start a statement, so it becomes a space. */
static void statement_write(FILE *stream, const char *keyword, const char *name)
{
    if (!name)
        return;
    fprintf(stream, "%s ", keyword);
    for (; *name; name++)
        fputc((unsigned char)*name < ' ' ? ' ' : *name, stream);
    fputc('\n', stream);
}

static void faces_write(const Mesh *mesh, const Part *part, FILE *obj)
{
    for (uint32_t i = part->first; i < part->first + part->count; i += 3) {
        const unsigned long a = mesh->indices[i] + 1UL, b = mesh->indices[i + 1] + 1UL,
                            c = mesh->indices[i + 2] + 1UL;
        fprintf(obj, "f %lu/%lu/%lu %lu/%lu/%lu %lu/%lu/%lu\n", a, a, a, b, b, b, c, c, c);
    }
}

void mesh_export_obj(const MeshExport *source, FILE *obj, FILE *mtl, const char *mtl_name)
{
    const Mesh *mesh = source->mesh;
    statement_write(obj, "mtllib", mtl_name);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const Vertex *vertex = &mesh->vertices[i];
        fprintf(obj, "v %.9g %.9g %.9g\nvt %.9g %.9g\nvn %.9g %.9g %.9g\n", vertex->position.x,
                vertex->position.y, vertex->position.z, vertex->uv.x * source->tiles.x,
                vertex->uv.y * source->tiles.y, vertex->normal.x, vertex->normal.y,
                vertex->normal.z);
    }
    for (int part = 0; part < mesh->part_count; part++) {
        fprintf(obj, "usemtl part%d\n", part);
        faces_write(mesh, &mesh->parts[part], obj);
        fprintf(mtl, "newmtl part%d\nKd 1 1 1\n", part);
        statement_write(mtl, "map_Kd", images_of(source, part).color);
        statement_write(mtl, "norm", images_of(source, part).normal);
    }
}
