/* Boxes, cushions, rods and turned shapes, all reduced to triangles. */
#include "room.h"

#include <assert.h>

enum { LATHE_COLUMNS = 41, MAX_RINGS = 16 };

void mesh_place(Mesh *mesh, Vec origin, float degrees)
{
    Vec turn = vec_turn(degrees / 360);
    mesh->origin = origin;
    mesh->right = vec(turn[0], 0, -turn[1]);
    mesh->ahead = vec(turn[1], 0, turn[0]);
}

static Vec mesh_turn(const Mesh *mesh, Vec local)
{
    return mesh->right * local[0] + vec(0, local[1], 0) + mesh->ahead * local[2];
}

static void mesh_patch(Mesh *mesh, MaterialId material, const Vec corner[4], const Vec normal[4],
                       const Vec spot[4])
{
    static const int halves[2][3] = {{0, 1, 2}, {0, 2, 3}};
    for (int half = 0; half < 2; half++) {
        assert(mesh->triangle_count < MAX_TRIANGLES);
        Triangle *triangle = &mesh->triangles[mesh->triangle_count++];
        triangle->material = material;
        for (int i = 0; i < 3; i++) {
            int from = halves[half][i];
            triangle->corner[i] = mesh->origin + mesh_turn(mesh, corner[from]);
            triangle->normal[i] = mesh_turn(mesh, normal[from]);
            triangle->spot[i] = spot[from];
        }
    }
}

void mesh_quad(Mesh *mesh, MaterialId material, Vec a, Vec b, Vec c, Vec d)
{
    Vec normal = vec_unit(vec_cross(c - a, d - b));
    const Vec corner[] = {a, b, c, d};
    mesh_patch(mesh, material, corner, (Vec[]){normal, normal, normal, normal}, corner);
}

void mesh_canvas(Mesh *mesh, MaterialId material, Vec centre, Vec half, float variant)
{
    const Vec spot[] = {{-1, -1, variant}, {1, -1, variant}, {1, 1, variant}, {-1, 1, variant}};
    Vec corner[4];
    Vec normal[4];
    for (int i = 0; i < 4; i++) {
        corner[i] = centre + spot[i] * vec(half[0], half[1], 0);
        normal[i] = vec(0, 0, -1);
    }
    mesh_patch(mesh, material, corner, normal, spot);
}

/* The direction of a line of points, at the one with the given index. */
static Vec line_tangent(const Vec *point, ptrdiff_t stride, int index, int count)
{
    return point[index + 1 < count ? stride : 0] - point[index > 0 ? -stride : 0];
}

void mesh_sheet(Mesh *mesh, MaterialId material, const Vec *points, int columns, int rows)
{
    for (int cell = 0; cell < (rows - 1) * (columns - 1); cell++) {
        Vec corner[4];
        Vec normal[4];
        for (int i = 0; i < 4; i++) {
            int column = cell % (columns - 1) + (i == 1 || i == 2);
            int row = cell / (columns - 1) + (i >= 2);
            const Vec *point = &points[row * columns + column];
            corner[i] = *point;
            normal[i] = vec_unit(vec_cross(line_tangent(point, 1, column, columns),
                                           line_tangent(point, columns, row, rows)));
        }
        mesh_patch(mesh, material, corner, normal, corner);
    }
}

void mesh_box(Mesh *mesh, MaterialId material, Vec low, Vec high)
{
    /* Bits 0, 1 and 2 of a corner's number say whether its x, y and z are high. */
    static const int sides[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    Vec corner[8];
    for (int i = 0; i < 8; i++)
        corner[i] = vec((i & 1 ? high : low)[0], (i & 2 ? high : low)[1], (i & 4 ? high : low)[2]);
    for (int i = 0; i < 6; i++) {
        const int *side = sides[i];
        mesh_quad(mesh, material, corner[side[0]], corner[side[1]], corner[side[2]],
                  corner[side[3]]);
    }
}

/* A sphere whose eight octants are pulled apart to the corners of the box. The first and last
 * rows shrink to the axis, which closes the top and the bottom. */
void mesh_cushion(Mesh *mesh, MaterialId material, Vec low, Vec high, float radius)
{
    enum { AROUND = 16, COLUMNS = AROUND + 1, ROWS = AROUND / 2 + 2 };
    Vec centre = (low + high) / 2;
    Vec core = (high - low) / 2 - radius;
    Vec points[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        Vec latitude = vec_turn(((float)row - 0.5F) / AROUND);
        for (int column = 0; column < COLUMNS; column++) {
            Vec longitude = vec_turn(((float)(column % AROUND) + 0.5F) / AROUND) * latitude[1];
            Vec offset = vec(longitude[0], latitude[0], longitude[1]) * radius;
            for (int axis = 0; axis < 3; axis++)
                offset[axis] += copysignf(core[axis], offset[axis]);
            if (row == 0 || row == ROWS - 1)
                offset *= vec(0, 1, 0);
            points[row * COLUMNS + column] = centre + offset;
        }
    }
    mesh_sheet(mesh, material, points, COLUMNS, ROWS);
}

void mesh_ball(Mesh *mesh, MaterialId material, Vec centre, float radius)
{
    mesh_cushion(mesh, material, centre - radius, centre + radius, radius);
}

void mesh_rod(Mesh *mesh, MaterialId material, Vec from, Vec to, float radius)
{
    enum { COLUMNS = 7 };
    Vec along = vec_unit(to - from);
    Vec across = vec_across(along);
    Vec points[2 * COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        Vec turn = vec_turn((float)column / (COLUMNS - 1)) * radius;
        Vec offset = across * turn[0] + vec_cross(along, across) * turn[1];
        points[column] = from + offset;
        points[COLUMNS + column] = to + offset;
    }
    mesh_sheet(mesh, material, points, COLUMNS, 2);
}

void mesh_lathe(Mesh *mesh, MaterialId material, Vec base, const Ring *rings, int count)
{
    assert(count <= MAX_RINGS);
    Vec points[MAX_RINGS * LATHE_COLUMNS];
    for (int i = 0; i < count * LATHE_COLUMNS; i++) {
        Ring ring = rings[i / LATHE_COLUMNS];
        Vec turn = vec_turn((float)(i % LATHE_COLUMNS) / (LATHE_COLUMNS - 1)) * ring.radius;
        points[i] = base + vec(turn[0], ring.height, turn[1]);
    }
    mesh_sheet(mesh, material, points, LATHE_COLUMNS, count);
}

void mesh_lamp(Mesh *mesh, Lamp lamp)
{
    assert(mesh->lamp_count < MAX_LAMPS);
    lamp.centre = mesh->origin + mesh_turn(mesh, lamp.centre);
    mesh->lamps[mesh->lamp_count++] = lamp;
}
