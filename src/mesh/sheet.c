#include "mesh/sheet.h"

#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"

Vertex *sheet_begin(Mesh *mesh, Grid grid, Error *error)
{
    const size_t points = (size_t)(grid.columns + 1) * (size_t)(grid.rows + 1);
    uint32_t *indices =
        memory_resize(mesh->indices, mesh->index_count + 6 * points, sizeof *indices, error);
    if (!indices)
        return NULL;
    mesh->indices = indices;
    Vertex *vertices =
        memory_resize(mesh->vertices, mesh->vertex_count + points, sizeof *vertices, error);
    if (!vertices)
        return NULL;
    mesh->vertices = vertices;
    return vertices + mesh->vertex_count;
}

/* Leaves out the triangles that have no area because an edge of the sheet shrinks to a point. */
static void triangle_add(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const vec3s at_a = mesh->vertices[a].position, at_b = mesh->vertices[b].position,
                at_c = mesh->vertices[c].position;
    if (glms_vec3_eqv(at_a, at_b) || glms_vec3_eqv(at_b, at_c) || glms_vec3_eqv(at_c, at_a))
        return;
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

void sheet_end(Mesh *mesh, Grid grid)
{
    const uint32_t stride = (uint32_t)grid.columns + 1;
    for (int row = 0; row <= grid.rows; row++) {
        for (int column = 0; column <= grid.columns; column++) {
            const uint32_t here = mesh->vertex_count++;
            vec3s *position = &mesh->vertices[here].position;
            *position = glms_vec3_adds(*position, 0); /* -0 becomes 0 */
            mesh->vertices[here].uv2 = mesh->vertices[here].uv;
            memset(mesh->vertices[here].color, UINT8_MAX, sizeof mesh->vertices->color);
            mesh->radius = glm_max(mesh->radius, glms_vec3_norm(*position));
            if (row > 0 && column > 0) {
                triangle_add(mesh, here - stride - 1, here - stride, here);
                triangle_add(mesh, here - stride - 1, here, here - 1);
            }
        }
    }
}
