#include "files/mesh/piece.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/mesh/check.h"

enum {
    BATCH = 64,          /* vertices whose hash slots are fetched together */
    TWINS_SEARCHED = 16, /* at one position; a duplicate beyond them merely stays */
    WINDING_SAMPLES = 1024,
};

#define WANTED (NO_INDEX - 1)

/* A hash table of positions. Each leads to the vertices that have it. */
typedef struct {
    Mesh *mesh;
    uint32_t *slots; /* the newest vertex at a position, or NO_INDEX */
    uint32_t slot_count;
    uint32_t *older;  /* for each vertex, the one before it at its position */
    uint32_t *points; /* for each vertex, the first one at its position */
    uint32_t *places; /* for each vertex of the current piece, its index in the mesh */
    size_t non_finite;
} Welder;

/* What holds for a whole piece. */
typedef struct {
    const Piece *piece;
    mat3s linear, for_normals;
    bool reversed, has_uvs;
} Placement;

static uint32_t slot_of(const Welder *welder, vec3s position)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint32_t bits[3];
    memcpy(bits, position.raw, sizeof bits);
    uint64_t hash = ((uint64_t)bits[0] << 32 | bits[1]) * odd;
    hash = (hash ^ hash >> 32 ^ bits[2]) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return (uint32_t)((hash >> 32) * welder->slot_count >> 32);
}

static bool vec3_same(vec3s a, vec3s b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool attributes_same(const Vertex *a, const Vertex *b)
{
    return vec3_same(a->normal, b->normal) && vec3_same(a->tangent, b->tangent) &&
           a->handedness == b->handedness && a->uv.y == b->uv.y &&
           (a->uv.x == b->uv.x || (isnan(a->uv.x) && isnan(b->uv.x)));
}

static uint32_t welder_add(Welder *welder, const Vertex *vertex, uint32_t slot)
{
    Mesh *mesh = welder->mesh;
    while (welder->slots[slot] != NO_INDEX &&
           !vec3_same(mesh->vertices[welder->slots[slot]].position, vertex->position))
        slot = slot + 1 == welder->slot_count ? 0 : slot + 1;

    const uint32_t newest = welder->slots[slot];
    uint32_t twin = newest;
    for (int searched = 0; searched < TWINS_SEARCHED && twin != NO_INDEX; searched++) {
        if (attributes_same(&mesh->vertices[twin], vertex))
            return twin;
        twin = welder->older[twin];
    }
    const uint32_t index = mesh->vertex_count++;
    mesh->vertices[index] = *vertex;
    welder->older[index] = newest;
    welder->points[index] = newest == NO_INDEX ? index : welder->points[newest];
    welder->slots[slot] = index;
    return index;
}

/* A coordinate that is mere rounding noise beside the others, such as sin(pi), becomes 0, so that
 * the two sides of a seam meet. */
static vec3s position_placed(const Placement *placement, uint32_t index)
{
    const vec3s own = placement->piece->positions[index];
    vec3s at = glms_vec3_add(glms_mat3_mulv(placement->linear, own),
                             glms_vec3(placement->piece->transform.col[3]));
    const float noise = FLT_EPSILON * glm_max(glm_max(fabsf(at.x), fabsf(at.y)), fabsf(at.z));
    for (int axis = 0; axis < 3; axis++)
        at.raw[axis] = fabsf(at.raw[axis]) <= noise && noise <= FLT_MAX ? 0 : at.raw[axis];
    return at;
}

static void tangent_place(const Placement *placement, uint32_t index, Vertex *vertex)
{
    const Piece *piece = placement->piece;
    const vec3s along_u = direction_of(glms_mat3_mulv(placement->linear, piece->tangents[index]));
    const vec3s along_v = direction_of(glms_mat3_mulv(placement->linear, piece->bitangents[index]));
    const float volume = glms_vec3_dot(glms_vec3_cross(vertex->normal, along_u), along_v);
    if (fabsf(volume) > 1e-3f) {
        vertex->tangent = along_u;
        vertex->handedness = volume > 0 ? 1 : -1;
    }
}

/* Tiling multiplies a uv, which must stay finite. */
static vec2s uv_placed(const Piece *piece, uint32_t index)
{
    const vec3s own = {{piece->uvs[index].x, piece->uvs[index].y, 1}};
    const vec3s uv = glms_mat3_mulv(piece->uv_transform, own);
    return fabsf(uv.x) < 1e9f && fabsf(uv.y) < 1e9f ? (vec2s){{uv.x, uv.y}} : (vec2s){{NAN, 0}};
}

static void vertex_place(const Placement *placement, uint32_t index, Vertex *vertex)
{
    const Piece *piece = placement->piece;
    *vertex = (Vertex){.position = position_placed(placement, index), .uv = {{NAN, 0}}};
    if (piece->normals)
        vertex->normal =
            direction_of(glms_mat3_mulv(placement->for_normals, piece->normals[index]));
    if (placement->has_uvs)
        vertex->uv = uv_placed(piece, index);
    if (piece->tangents && piece->bitangents)
        tangent_place(placement, index, vertex);
}

/* Equal uvs say nothing, unless they pick one colour from a palette. */
static bool piece_has_uvs(const Piece *piece)
{
    if (!piece->uvs)
        return false;
    const vec3s first = piece->uvs[0];
    for (uint32_t i = 1; i < piece->vertex_count; i++)
        if (piece->uvs[i].x != first.x || piece->uvs[i].y != first.y)
            return true;
    return piece->color_map && first.x != 0;
}

/* Whether most triangles are clockwise as seen from where their normals point. */
static bool piece_is_clockwise(const Piece *piece)
{
    const uint32_t step = 3 * (piece->index_count / 3 / WINDING_SAMPLES + 1);
    int votes = 0;
    for (uint32_t i = 0; piece->normals && i < piece->index_count; i += step) {
        const uint32_t *at = &piece->indices[i];
        const vec3s area =
            area_vector(piece->positions[at[0]], piece->positions[at[1]], piece->positions[at[2]]);
        const float facing = glms_vec3_dot(area, piece->normals[at[0]]);
        votes += (facing < 0) - (facing > 0);
    }
    return votes > 0;
}

/* Normals take the cofactor matrix: the inverse transpose times the determinant, which exists even
 * for a transform that flattens. A mirror turns it and the winding round. */
static Placement placement_of(const Piece *piece)
{
    Placement placement = {piece, glms_mat4_pick3(piece->transform),
                           .has_uvs = piece_has_uvs(piece)};
    const vec3s *axes = placement.linear.col;
    const bool mirrors = glms_mat3_det(placement.linear) < 0;
    for (int i = 0; i < 3; i++)
        placement.for_normals.col[i] = glms_vec3_scale(
            glms_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), mirrors ? -1 : 1);
    placement.reversed = mirrors != piece_is_clockwise(piece);
    return placement;
}

static bool vec3_finite(vec3s v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Adds the piece's vertices that are finite, and gives the others NO_INDEX as their place. */
static void vertices_add(Welder *welder, const Placement *placement)
{
    const uint32_t total = placement->piece->vertex_count;
    for (uint32_t first = 0; first < total; first += BATCH) {
        const uint32_t count = total - first < BATCH ? total - first : BATCH;
        Vertex batch[BATCH];
        uint32_t slots[BATCH];
        for (uint32_t i = 0; i < count; i++) {
            vertex_place(placement, first + i, &batch[i]);
            slots[i] = slot_of(welder, batch[i].position);
            __builtin_prefetch(&welder->slots[slots[i]]);
        }
        for (uint32_t i = 0; i < count; i++)
            welder->places[first + i] =
                vec3_finite(batch[i].position) ? welder_add(welder, &batch[i], slots[i]) : NO_INDEX;
    }
}

static void triangles_add(Welder *welder, const Placement *placement)
{
    const Piece *piece = placement->piece;
    const uint32_t *points = welder->points;
    Mesh *mesh = welder->mesh;
    for (uint32_t i = 0; i < piece->index_count; i += 3) {
        const uint32_t a = welder->places[piece->indices[i]],
                       b = welder->places[piece->indices[i + 1 + placement->reversed]],
                       c = welder->places[piece->indices[i + 2 - placement->reversed]];
        if (a == NO_INDEX || b == NO_INDEX || c == NO_INDEX) {
            welder->non_finite++;
        } else if (points[a] != points[b] && points[b] != points[c] && points[c] != points[a]) {
            memcpy(&mesh->indices[mesh->index_count], (uint32_t[]){a, b, c}, 3 * sizeof a);
            mesh->index_count += 3;
        }
    }
}

static void piece_add(Welder *welder, const Piece *piece)
{
    Mesh *mesh = welder->mesh;
    const uint32_t first = mesh->index_count;
    const Placement placement = placement_of(piece);
    vertices_add(welder, &placement);
    triangles_add(welder, &placement);
    if (mesh->index_count == first)
        return;
    Part *end = mesh->parts + mesh->part_count;
    if (mesh->part_count == 0 || end[-1].normal_map != piece->normal_map ||
        end[-1].color_map != piece->color_map) {
        Part *part = &mesh->parts[mesh->part_count++];
        *part = part_plain(first, 0);
        part->normal_map = piece->normal_map;
        part->color_map = piece->color_map;
    }
    mesh->parts[mesh->part_count - 1].count += mesh->index_count - first;
}

/* Drops the vertices that no triangle uses, and keeps `points` true. The table ends here, so its
 * arrays serve as scratch. */
static void welder_compact(Welder *welder)
{
    Mesh *mesh = welder->mesh;
    uint32_t *moved = welder->older, *new_points = welder->slots, kept = 0;
    memset(moved, 0xFF, mesh->vertex_count * sizeof *moved);
    memset(new_points, 0xFF, mesh->vertex_count * sizeof *new_points);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        moved[mesh->indices[corner]] = WANTED;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (moved[i] != WANTED)
            continue;
        uint32_t *point = &new_points[welder->points[i]];
        *point = *point == NO_INDEX ? kept : *point;
        welder->points[kept] = *point;
        if (kept < i)
            mesh->vertices[kept] = mesh->vertices[i];
        moved[i] = kept++;
    }
    if (kept < mesh->vertex_count)
        for (uint32_t corner = 0; corner < mesh->index_count; corner++)
            mesh->indices[corner] = moved[mesh->indices[corner]];
    mesh->vertex_count = kept;
}

static bool welder_start(Welder *welder, const Piece *pieces, size_t count, Draft *draft,
                         Error *error)
{
    uint64_t vertices = 0, indices = 0;
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += pieces[i].vertex_count;
        indices += pieces[i].index_count;
        largest = pieces[i].vertex_count > largest ? pieces[i].vertex_count : largest;
    }
    if (!mesh_check_vertices(vertices, error))
        return false;

    /* Most meshes have half as many positions as triangles, and fill a quarter of the table. */
    welder->slot_count = (uint32_t)(vertices + indices / 3);
    draft->vertex_capacity = (uint32_t)(vertices + indices / 12 + 2);
    Mesh *mesh = draft->mesh;
    mesh->vertices = memory_alloc(draft->vertex_capacity, sizeof(Vertex), error);
    mesh->indices = memory_alloc(indices, sizeof(uint32_t), error);
    mesh->parts = memory_alloc(count, sizeof(Part), error);
    welder->slots = memory_alloc(welder->slot_count, sizeof(uint32_t), error);
    welder->older = memory_alloc(vertices, sizeof(uint32_t), error);
    welder->points = memory_alloc(vertices, sizeof(uint32_t), error);
    welder->places = memory_alloc(largest, sizeof(uint32_t), error);
    if (!mesh->vertices || !mesh->indices || !mesh->parts || !welder->slots || !welder->older ||
        !welder->points || !welder->places)
        return false;
    memset(welder->slots, 0xFF, welder->slot_count * sizeof(uint32_t));
    return true;
}

int pieces_order(const void *a, const void *b)
{
    const uint32_t first = ((const Piece *)a)->shape, second = ((const Piece *)b)->shape;
    return (first > second) - (first < second);
}

bool pieces_weld(const Piece *pieces, size_t count, Draft *draft, Error *error)
{
    Welder welder = {.mesh = draft->mesh};
    bool ok = welder_start(&welder, pieces, count, draft, error);
    if (ok) {
        for (size_t i = 0; i < count; i++)
            piece_add(&welder, &pieces[i]);
        welder_compact(&welder);
    }
    free(welder.slots);
    free(welder.older);
    free(welder.places);

    draft->non_finite = welder.non_finite;
    if (ok && draft->mesh->index_count == 0)
        ok = FAIL(error, "has nothing to draw: each triangle has %s",
                  welder.non_finite ? "a NaN or infinite corner, or no area" : "no area");
    ok = ok && draft_find_turns(draft, welder.points, error);
    free(welder.points);
    return ok;
}
