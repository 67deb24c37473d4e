/* Which triangles are neighbours, and whether they enclose a solid. Both take linear time. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "mesh/draft.h"

typedef struct {
    const uint32_t *indices, *points;
    uint32_t *links; /* for each corner: first a list of its point's corners, then its neighbour */
    uint32_t *leaving; /* for each point, a stack of the corners whose edges lead there */
    uint32_t *under;   /* for each corner, the one below it in that stack */
} Fans;

static uint32_t point_at(const Fans *fans, uint32_t corner)
{
    return corner == NO_INDEX ? NO_INDEX : fans->points[fans->indices[corner]];
}

/* Round one point, a triangle's arriving edge is the leaving edge of the next. The point's corners
 * are listed from `last` downwards. Where more than two triangles share an edge, they are paired in
 * their order, as MikkTSpace pairs them. Returns whether there was such an edge. */
static bool fan_join(const Fans *fans, uint32_t point, uint32_t last)
{
    bool non_manifold = false;
    uint32_t first = NO_INDEX;
    for (uint32_t corner = last, next = 0; corner != NO_INDEX; first = corner, corner = next) {
        uint32_t *edge = &fans->leaving[point_at(fans, corner_next(corner))];
        non_manifold |= point_at(fans, *edge) == point;
        fans->under[corner] = *edge;
        *edge = corner;
        next = fans->links[corner];
        fans->links[corner] = first; /* the list is turned round */
    }
    for (uint32_t corner = first, next = 0; corner != NO_INDEX; corner = next) {
        uint32_t *edge = &fans->leaving[point_at(fans, corner_previous(corner))];
        const bool in_fan = point_at(fans, *edge) == point;
        next = fans->links[corner];
        fans->links[corner] = in_fan ? *edge : NO_INDEX;
        *edge = in_fan ? fans->under[*edge] : NO_INDEX;
    }
    return non_manifold;
}

bool draft_find_neighbours(Draft *draft, Error *error)
{
    const Mesh *mesh = draft->mesh;
    const size_t count = mesh->vertex_count;
    free(draft->neighbours);
    uint32_t *lasts = memory_alloc(2 * count + mesh->index_count, sizeof *lasts, error);
    draft->neighbours = lasts ? memory_alloc(mesh->index_count, sizeof(uint32_t), error) : NULL;
    if (draft->neighbours) {
        memset(lasts, 0xFF, 2 * count * sizeof *lasts);
        const Fans fans = {mesh->indices, draft->points, draft->neighbours, lasts + count,
                           lasts + 2 * count};
        for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
            fans.links[corner] = lasts[point_at(&fans, corner)];
            lasts[point_at(&fans, corner)] = corner;
        }
        for (uint32_t point = 0; point < count; point++)
            draft->non_manifold |= fan_join(&fans, point, lasts[point]);
    }
    free(lasts);
    return draft->neighbours != NULL;
}

/* A union-find forest in which a parent's index is never above its child's. */
static uint32_t shell_find(uint32_t *parents, uint32_t triangle)
{
    while (parents[triangle] != triangle)
        triangle = parents[triangle] = parents[parents[triangle]];
    return triangle;
}

/* A shell is a set of triangles that edges connect. Names each shell by its first triangle. */
static void shells_find(const Draft *draft, uint32_t *shells)
{
    const uint32_t triangles = draft->mesh->index_count / 3;
    for (uint32_t triangle = 0; triangle < triangles; triangle++) {
        uint32_t own = shells[triangle] = triangle;
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            if (draft->neighbours[corner] / 3 >= triangle)
                continue;
            const uint32_t other = shell_find(shells, draft->neighbours[corner] / 3);
            shells[other > own ? other : own] = other > own ? own : other;
            own = other > own ? own : other;
        }
    }
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        shells[triangle] = shells[shells[triangle]];
}

/* Sums the tetrahedra between each triangle and one point of its shell. */
static bool shells_are_solid(const Mesh *mesh, const uint32_t *shells, double *volumes)
{
    const uint32_t triangles = mesh->index_count / 3;
    for (uint32_t triangle = 0; triangle < triangles; triangle++) {
        const uint32_t shell = shells[triangle];
        const vec3s height = glms_vec3_sub(corner_vertex(mesh, 3 * triangle)->position,
                                           corner_vertex(mesh, 3 * shell)->position);
        volumes[shell] = (shell == triangle ? 0 : volumes[shell]) +
                         glms_vec3_dot(height, triangle_area_vector(mesh, triangle));
    }
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        if (shells[triangle] == triangle && volumes[triangle] <= 0)
            return false;
    return true;
}

bool draft_find_closed(Draft *draft, Error *error)
{
    Mesh *mesh = draft->mesh;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        if (draft->neighbours[corner] == NO_INDEX)
            return true;
    uint32_t *shells = memory_alloc(mesh->index_count / 3, sizeof *shells, error);
    double *volumes = memory_alloc(mesh->index_count / 3, sizeof *volumes, error);
    const bool ok = shells && volumes;
    if (ok) {
        shells_find(draft, shells);
        mesh->closed = shells_are_solid(mesh, shells, volumes);
    }
    free(shells);
    free(volumes);
    return ok;
}
