#include "kit/mesh_export.h"

#include <cglm/struct.h>

_Static_assert(offsetof(Vertex, uv) + sizeof(vec2s) == BUFFER_VERTEX_STRIDE,
               "a Vertex begins with the buffer's 12 floats; the handedness is the tangent's w");

BufferLayout buffer_layout(const Mesh *mesh)
{
    bool has_uv2 = mesh->has_uv2, has_colors = false;
    for (const Part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        has_uv2 = has_uv2 || part->color_on_uv2;
        has_colors = has_colors || part->vertex_colors;
    }
    const size_t indices = (size_t)mesh->vertex_count * BUFFER_VERTEX_STRIDE;
    const size_t uv2 = indices + mesh->index_count * sizeof(uint32_t);
    const size_t colors = uv2 + (has_uv2 ? mesh->vertex_count * sizeof(vec2s) : 0);
    const size_t color_size = has_colors ? mesh->vertex_count * sizeof(vec3s) : 0;
    return (BufferLayout){indices, has_uv2 ? uv2 : 0, has_colors ? colors : 0,
                          has_colors ? colors + color_size : 0, colors + 2 * color_size};
}

mat3s buffer_to_map(mat3s to_map, vec2s tiles)
{
    to_map.col[0] = glms_vec3_divs(to_map.col[0], tiles.x);
    to_map.col[1] = glms_vec3_divs(to_map.col[1], -tiles.y);
    to_map.col[2] = glms_vec3_sub(to_map.col[2], to_map.col[1]);
    return to_map;
}

static vec2s uv_to_buffer(vec2s uv, vec2s tiles)
{
    return (vec2s){{uv.x * tiles.x, 1 - uv.y * tiles.y}};
}

static void colors_write(const Mesh *mesh, bool linear, FILE *buffer)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            const float stored = (float)mesh->vertices[i].color[channel] / 255;
            fwrite(&(float){linear ? srgb_to_linear(stored) : stored}, sizeof(float), 1, buffer);
        }
    }
}

/* glTF's bitangent points up the picture although its v runs down (section 3.9.3: a normal
 * texture has +y up), so the handedness stays as it is. */
void buffer_export(const MeshExport *source, FILE *buffer)
{
    const Mesh *mesh = source->mesh;
    const BufferLayout layout = buffer_layout(mesh);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vertex vertex = mesh->vertices[i];
        vertex.uv = uv_to_buffer(vertex.uv, source->tiles);
        fwrite(&vertex, BUFFER_VERTEX_STRIDE, 1, buffer);
    }
    fwrite(mesh->indices, sizeof(uint32_t), mesh->index_count, buffer);
    for (uint32_t i = 0; layout.uv2 && i < mesh->vertex_count; i++) {
        const vec2s uv2 = uv_to_buffer(mesh->vertices[i].uv2, source->tiles);
        fwrite(&uv2, sizeof uv2, 1, buffer);
    }
    if (layout.colors) {
        colors_write(mesh, false, buffer);
        colors_write(mesh, true, buffer);
    }
}

static void faces_write(const Mesh *mesh, const Part *part, FILE *obj)
{
    for (uint32_t i = part->first; i < part->first + part->count; i += 3) {
        const unsigned long a = mesh->indices[i] + 1UL, b = mesh->indices[i + 1] + 1UL,
                            c = mesh->indices[i + 2] + 1UL;
        fprintf(obj, "f %lu/%lu/%lu %lu/%lu/%lu %lu/%lu/%lu\n", a, a, a, b, b, b, c, c, c);
    }
}

void obj_export(const MeshExport *source, FILE *obj)
{
    const Mesh *mesh = source->mesh;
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
    }
}

void mtl_export(const MeshExport *source, FILE *mtl)
{
    for (int part = 0; part < source->mesh->part_count; part++) {
        const vec3s tint = source->mesh->parts[part].tint;
        const PartImages images = source->images ? source->images[part] : (PartImages){0};
        fprintf(mtl, "newmtl part%d\nKd %.9g %.9g %.9g\n", part, tint.r, tint.g, tint.b);
        if (images.color)
            fprintf(mtl, "map_Kd %s\n", images.color);
        if (images.normal)
            fprintf(mtl, "norm %s\n", images.normal);
    }
}
