/* From the pieces that a file holds to one list of vertices and one of triangles. */
#include <stdlib.h>
#include <string.h>

#include "files/mesh/import.h"

enum {
    BATCH = 64,            /* vertices whose hash slots are fetched together */
    MATCHES_SEARCHED = 16, /* at one position; a duplicate beyond them merely stays */
    WINDING_SAMPLES = 1024,
};

/* A hash table of positions. Each position leads to a list of its vertices. */
typedef struct {
    const Conventions *file;
    Mesh *mesh;
    uint32_t *slots; /* the newest vertex at a position, or NO_INDEX */
    uint32_t slot_count;
    uint32_t *older;  /* for each vertex, the one before it at its position */
    uint32_t *points; /* for each vertex, the first one at its position */
    uint32_t *places; /* for each vertex of the current piece, its index in the mesh */
    size_t non_finite;
} Welder;

/* How one copy of a piece is placed in the mesh. */
typedef struct {
    const Piece *piece;
    const Conventions *file;
    Attribute uv, uv2;
    mat3s uv_transform;
    bool faceted;
    bool by_corner; /* each corner is placed, and not each vertex */
    bool reversed;
    mat3s linear, for_normals;
    vec3s offset;
    float mirror; /* -1 if the transform mirrors, else 1 */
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

/* Compares every member but the position, which comes first. */
static bool attributes_same(const Vertex *a, const Vertex *b)
{
    const size_t from = offsetof(Vertex, normal);
    return memcmp((const char *)a + from, (const char *)b + from, sizeof *a - from) == 0;
}

static uint32_t welder_add(Welder *welder, const Vertex *vertex, uint32_t slot)
{
    Mesh *mesh = welder->mesh;
    while (welder->slots[slot] != NO_INDEX &&
           !glms_vec3_eqv(mesh->vertices[welder->slots[slot]].position, vertex->position))
        slot = slot + 1 == welder->slot_count ? 0 : slot + 1;

    const uint32_t newest = welder->slots[slot];
    uint32_t match = newest;
    for (int searched = 0; searched < MATCHES_SEARCHED && match != NO_INDEX; searched++) {
        if (attributes_same(&mesh->vertices[match], vertex))
            return match;
        match = welder->older[match];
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
static vec3s position_placed(const Placement *placement, vec3s own)
{
    vec3s at = glms_vec3_add(glms_mat3_mulv(placement->linear, own), placement->offset);
    const float noise = FLT_EPSILON * glm_max(glm_max(fabsf(at.x), fabsf(at.y)), fabsf(at.z));
    for (int axis = 0; axis < 3; axis++)
        at.raw[axis] = fabsf(at.raw[axis]) <= noise && noise <= FLT_MAX ? 0 : at.raw[axis];
    return at;
}

/* Adding 0 turns -0 into 0, so that equal directions have equal bytes. */
static vec3s direction_placed(mat3s matrix, vec3s own)
{
    return glms_vec3_adds(direction_of(glms_mat3_mulv(matrix, own)), 0);
}

/* Tiling multiplies a uv, which must stay finite. */
static vec2s uv_placed(const Placement *placement, Attribute uvs, uint32_t index, const mat3s *by)
{
    if (!uvs.values)
        return (vec2s){{NAN, 0}};
    const float *own = attribute_at(uvs, index);
    vec3s uv = {{own[0], placement->file->v_down ? 1 - own[1] : own[1], 1}};
    uv = by ? glms_mat3_mulv(*by, uv) : uv;
    const bool usable = fabsf(uv.x) < 1e9f && fabsf(uv.y) < 1e9f;
    return usable ? (vec2s){{uv.x + 0.0f, uv.y + 0.0f}} : (vec2s){{NAN, 0}};
}

/* embm lights display values, so linear light is encoded as sRGB. */
static float color_to_display(const Conventions *file, float value)
{
    if (!(value > 0 && value < 1))
        return value >= 1 ? 1 : 0;
    if (!file->linear_colors)
        return value;
    return value < 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static vec3s piece_area_vector(const Piece *piece, uint32_t triangle)
{
    const Attribute positions = piece->attributes[AT_POSITION];
    const uint32_t *at = &piece->indices[(size_t)3 * triangle];
    return area_vector(attribute_vec3(positions, at[0]), attribute_vec3(positions, at[1]),
                       attribute_vec3(positions, at[2]));
}

static void vertex_place(const Placement *placement, uint32_t number, Vertex *vertex)
{
    const Piece *piece = placement->piece;
    const Attribute *own = piece->attributes;
    const uint32_t index = placement->by_corner ? piece->indices[number] : number;
    *vertex = (Vertex){
        .position = position_placed(placement, attribute_vec3(own[AT_POSITION], index)),
        .uv = uv_placed(placement, placement->uv, index, &placement->uv_transform),
        .uv2 = uv_placed(placement, placement->uv2, index, NULL),
        .color = {255, 255, 255, 255},
    };
    if (own[AT_NORMAL].values || placement->faceted)
        vertex->normal = direction_placed(
            placement->for_normals, placement->faceted ? piece_area_vector(piece, number / 3)
                                                       : attribute_vec3(own[AT_NORMAL], index));
    if (own[AT_NORMAL].values && own[AT_TANGENT].values) {
        const vec3s tangent =
            direction_placed(placement->linear, attribute_vec3(own[AT_TANGENT], index));
        const float w = attribute_at(own[AT_TANGENT], index)[3] * placement->mirror;
        if (glms_vec3_norm2(glms_vec3_cross(vertex->normal, tangent)) > 1e-6f) {
            vertex->tangent = tangent;
            vertex->handedness = (float)((w > 0) - (w < 0));
        }
    }
    for (int i = 0; own[AT_COLOR].values && i < 3; i++)
        vertex->color[i] = (uint8_t)lrintf(
            255 * color_to_display(placement->file, attribute_at(own[AT_COLOR], index)[i]));
}

/* Uvs that are all equal are placeholders, unless they pick one colour from a palette. */
static bool uvs_are_useful(const Piece *piece, Attribute uvs)
{
    const float *first = attribute_at(uvs, piece->indices[0]);
    for (uint32_t i = 1; i < piece->index_count; i++) {
        const float *uv = attribute_at(uvs, piece->indices[i]);
        if (uv[0] != first[0] || uv[1] != first[1])
            return true;
    }
    return piece->material->color.texture && first[0] != 0;
}

/* Whether most triangles are clockwise as seen from where their normals point. */
static bool piece_is_clockwise(const Piece *piece)
{
    const Attribute normals = piece->attributes[AT_NORMAL];
    const uint32_t step = 3 * (piece->index_count / 3 / WINDING_SAMPLES + 1);
    int votes = 0;
    for (uint32_t i = 0; normals.values && i < piece->index_count; i += step) {
        const float facing = glms_vec3_dot(piece_area_vector(piece, i / 3),
                                           attribute_vec3(normals, piece->indices[i]));
        votes += (facing < 0) - (facing > 0);
    }
    return votes > 0;
}

static bool mat3_same(mat3s a, mat3s b)
{
    return glms_vec3_eqv(a.col[0], b.col[0]) && glms_vec3_eqv(a.col[1], b.col[1]) &&
           glms_vec3_eqv(a.col[2], b.col[2]);
}

static Attribute piece_uvs(const Piece *piece, const MapSource *map)
{
    const bool has_set = (unsigned)map->uv_set < UV_SETS;
    const Attribute own = piece->attributes[AT_UV + (has_set ? map->uv_set : 0)];
    return own.values ? own : piece->attributes[AT_UV];
}

/* Vertex.uv is the bump map's set with its transform applied or, without a bump map, the colour
 * map's. If the colour map lies on the same set, the part's color_transform undoes the bump map's
 * transform. If it lies on another set, it takes uv2. Returns the part, without its range of
 * indices. */
static Part uvs_assign(Placement *placement)
{
    const Piece *piece = placement->piece;
    const MapSource *color = &piece->material->color, *normal = &piece->material->normal;
    const MapSource *main_map = normal->name ? normal : color;
    placement->uv = piece_uvs(piece, main_map);
    placement->uv2 = piece->attributes[AT_UV + 1];
    placement->uv_transform = main_map->transform;

    Part part = part_plain(0, 0);
    const mat3s undone = glms_mat3_mul(color->transform, glms_mat3_inv(main_map->transform));
    const bool moved = !mat3_same(color->transform, main_map->transform);
    if (color->texture && (piece_uvs(piece, color).values != placement->uv.values ||
                           (moved && !(fabsf(glms_mat3_det(undone)) < 1e12f)))) {
        placement->uv2 = piece_uvs(piece, color);
        part.color_on_uv2 = true;
        part.color_transform = color->transform;
    } else if (color->texture && moved) {
        part.color_transform = undone;
    }
    for (int i = 0; i < 3; i++) /* the renderers need finite uvs */
        if (!(glms_vec3_norm(part.color_transform.col[i]) < 1e9f))
            part.color_transform = glms_mat3_identity();
    if (placement->uv.values && !uvs_are_useful(piece, placement->uv))
        placement->uv.values = NULL;

    part.color_map = color->texture;
    part.normal_map = normal->texture;
    for (int i = 0; i < 2; i++) {
        part.color_wrap[i] = color->texture ? color->wrap[i] : WRAP_REPEAT;
        part.normal_wrap[i] = normal->texture ? normal->wrap[i] : WRAP_REPEAT;
    }
    for (int i = 0; i < 3; i++)
        part.tint.raw[i] = color_to_display(placement->file, piece->material->tint.raw[i]);
    part.vertex_colors = piece->attributes[AT_COLOR].values != NULL;
    return part;
}

static bool piece_is_faceted(const Piece *piece, const Conventions *file)
{
    return file->flat && !piece->attributes[AT_NORMAL].values;
}

/* Whether a vertex is made for each corner. That is less work if the piece uses only a few vertices
 * of a long list that it shares with other pieces. */
static bool piece_goes_by_corner(const Piece *piece, const Conventions *file)
{
    return piece->index_count < piece->vertex_count || piece_is_faceted(piece, file);
}

static bool vec3_finite(vec3s v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Adds the piece's vertices that are finite, and gives the others NO_INDEX as their place. */
static void vertices_add(Welder *welder, const Placement *placement)
{
    const Piece *piece = placement->piece;
    const uint32_t total = placement->by_corner ? piece->index_count : piece->vertex_count;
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
        const uint32_t corners[3] = {i, i + 1, i + 2};
        const uint32_t *at = placement->by_corner ? corners : &piece->indices[i];
        const uint32_t a = welder->places[at[0]], b = welder->places[at[1 + placement->reversed]],
                       c = welder->places[at[2 - placement->reversed]];
        if (a == NO_INDEX || b == NO_INDEX || c == NO_INDEX) {
            welder->non_finite++;
        } else if (points[a] != points[b] && points[b] != points[c] && points[c] != points[a]) {
            memcpy(&mesh->indices[mesh->index_count], (uint32_t[]){a, b, c}, 3 * sizeof a);
            mesh->index_count += 3;
        }
    }
}

static bool parts_look_alike(const Part *a, const Part *b)
{
    bool alike = a->color_map == b->color_map && a->normal_map == b->normal_map &&
                 a->color_on_uv2 == b->color_on_uv2 && a->vertex_colors == b->vertex_colors &&
                 a->needs_back == b->needs_back && glms_vec3_eqv(a->tint, b->tint) &&
                 mat3_same(a->color_transform, b->color_transform);
    for (int i = 0; i < 2; i++)
        alike &= a->color_wrap[i] == b->color_wrap[i] && a->normal_wrap[i] == b->normal_wrap[i];
    return alike;
}

static void piece_add(Welder *welder, const Piece *piece)
{
    Mesh *mesh = welder->mesh;
    Placement placement = {piece, welder->file, .faceted = piece_is_faceted(piece, welder->file),
                           .by_corner = piece_goes_by_corner(piece, welder->file)};
    Part part = uvs_assign(&placement);
    part.first = mesh->index_count;
    part.needs_back = mesh->closed && !piece->material->single_sided;
    const bool clockwise = !piece->material->single_sided && piece_is_clockwise(piece);
    for (uint32_t copy = 0; copy < piece->copies; copy++) {
        placement.linear = glms_mat4_pick3(piece->transforms[copy]);
        placement.offset = glms_vec3(piece->transforms[copy].col[3]);
        placement.for_normals = normal_matrix(placement.linear, &placement.mirror);
        placement.reversed = (placement.mirror < 0) != clockwise;
        vertices_add(welder, &placement);
        triangles_add(welder, &placement);
    }
    part.count = mesh->index_count - part.first;
    mesh->has_uv2 |= placement.uv2.values != NULL;
    if (mesh->part_count > 0 && parts_look_alike(&mesh->parts[mesh->part_count - 1], &part))
        mesh->parts[mesh->part_count - 1].count += part.count;
    else if (part.count > 0)
        mesh->parts[mesh->part_count++] = part;
}

/* Drops the vertices that no triangle uses, and updates `points`. The hash table is no longer
 * needed, so its arrays serve as scratch. */
static void welder_compact(Welder *welder)
{
    Mesh *mesh = welder->mesh;
    uint32_t *moved = welder->older, *new_points = welder->slots, kept = 0;
    memset(moved, 0xFF, mesh->vertex_count * sizeof *moved);
    memset(new_points, 0xFF, mesh->vertex_count * sizeof *new_points);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        moved[mesh->indices[corner]] = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (moved[i] == NO_INDEX)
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

static bool welder_start(Welder *welder, const Import *import, Draft *draft, Error *error)
{
    const size_t count = import->piece_count;
    uint64_t vertices = 0, indices = 0;
    uint32_t largest = 0;
    for (const Piece *piece = import->pieces; piece < import->pieces + count; piece++) {
        const uint32_t placed =
            piece_goes_by_corner(piece, &import->file) ? piece->index_count : piece->vertex_count;
        vertices += (uint64_t)placed * piece->copies;
        indices += (uint64_t)piece->index_count * piece->copies;
        draft->mesh->closed |= piece->material->single_sided;
        largest = placed > largest ? placed : largest;
    }
    if (!import_check_limits(indices / 3, 0, error))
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
    draft->points = welder->points = memory_alloc(vertices, sizeof(uint32_t), error);
    welder->places = memory_alloc(largest, sizeof(uint32_t), error);
    if (!mesh->vertices || !mesh->indices || !mesh->parts || !welder->slots || !welder->older ||
        !welder->points || !welder->places)
        return false;
    memset(welder->slots, 0xFF, welder->slot_count * sizeof(uint32_t));
    return true;
}

static int serials_compare(const Texture *a, const Texture *b)
{
    const uint64_t first = a ? a->serial : 0, second = b ? b->serial : 0;
    return (first > second) - (first < second);
}

/* Pieces with the same maps and tint come together, and otherwise keep the file's order. */
static int pieces_compare(const void *first, const void *second)
{
    const Piece *a = *(const Piece *const *)first, *b = *(const Piece *const *)second;
    const MeshMaterial *p = a->material, *q = b->material;
    int order = serials_compare(p->color.texture, q->color.texture);
    order = order ? order : serials_compare(p->normal.texture, q->normal.texture);
    order = order ? order : memcmp((const char *)&p->tint, (const char *)&q->tint, sizeof p->tint);
    return order ? order : (a > b) - (a < b);
}

bool import_weld(const Import *import, Draft *draft, Error *error)
{
    Welder welder = {.file = &import->file, .mesh = draft->mesh};
    const Piece **sorted = memory_alloc(import->piece_count, sizeof(void *), error);
    const bool ok = sorted && welder_start(&welder, import, draft, error);
    if (ok) {
        for (size_t i = 0; i < import->piece_count; i++)
            sorted[i] = &import->pieces[i];
        qsort(sorted, import->piece_count, sizeof(void *), pieces_compare);
        for (size_t i = 0; i < import->piece_count; i++)
            piece_add(&welder, sorted[i]);
        welder_compact(&welder);
    }
    free(sorted);
    free(welder.slots);
    free(welder.older);
    free(welder.places);
    draft->non_finite = welder.non_finite;
    return ok && (draft->mesh->index_count > 0 ||
                  FAIL(error, "has nothing to draw: each triangle has %s",
                       welder.non_finite ? "a NaN or infinite corner, or no area" : "no area"));
}
