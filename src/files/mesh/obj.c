/* From an OBJ file's lists to pieces: one for each run of faces between two marks. */
#include <stdlib.h>
#include <string.h>

#include "files/mesh/mtl.h"
#include "mesh/polygon.h"

enum { TWINS_SEARCHED = 16 }; /* of one position; the welder meets those beyond them again */

/* An OBJ indexes positions, uvs and normals apart. Each different trio in a piece is a vertex. */
typedef struct {
    const ObjLists *lists;
    uint32_t *newest;  /* for each position, its last vertex so far, or NO_INDEX */
    uint32_t *older;   /* for each vertex, the one before it with its position */
    uint32_t *numbers; /* for each corner, its vertex, counted from its piece's first */
    uint32_t count;    /* of vertices. Their trios overwrite the corners that have been read. */
} Vertices;

/* Returns the piece's number of vertices. */
static uint32_t vertices_number(Vertices *vertices, uint32_t first_corner, uint32_t end_corner)
{
    ObjCorner *trios = vertices->lists->corners;
    const uint32_t first = vertices->count;
    for (uint32_t corner = first_corner; corner < end_corner; corner++) {
        const ObjCorner trio = trios[corner];
        uint32_t *newest = &vertices->newest[trio.at[OBJ_POSITION]], twin = *newest;
        for (int searched = 1; twin != NO_INDEX && memcmp(&trios[twin], &trio, sizeof trio) != 0;
             searched++)
            twin = searched < TWINS_SEARCHED ? vertices->older[twin] : NO_INDEX;
        if (twin == NO_INDEX || twin < first) {
            twin = vertices->count++;
            trios[twin] = trio;
            vertices->older[twin] = *newest;
            *newest = twin;
        }
        vertices->numbers[corner] = twin - first;
    }
    return vertices->count - first;
}

static void pieces_find(Vertices *vertices, const int *mark_materials, Import *import)
{
    const ObjLists *lists = vertices->lists;
    for (size_t i = 0; i <= lists->count.marks; i++) {
        const size_t first = i > 0 ? lists->marks[i - 1].face : 0;
        const size_t end = i < lists->count.marks ? lists->marks[i].face : lists->count.faces;
        const uint32_t first_corner = lists->starts[first], end_corner = lists->starts[end];
        if (first < end)
            import->pieces[import->piece_count++] = (Piece){
                .vertex_count = vertices_number(vertices, first_corner, end_corner),
                .index_count = 3 * (end_corner - first_corner - 2 * (uint32_t)(end - first)),
                .transforms = &transform_none,
                .copies = 1,
                .material = &import->materials[i > 0 ? mark_materials[i - 1] : 0],
            };
    }
}

/* An OBJ has no end mark, but one that was cut off has vertices whose faces never came. This finds
 * the tail of the vertices in which the unused ones most outnumber the others. */
static void tail_judge(const Vertices *vertices, Import *import)
{
    const size_t total = vertices->lists->count.values[OBJ_POSITION];
    size_t unused = 0, worst_unused = 0, worst_length = 0;
    for (size_t length = 1; length <= total; length++) {
        unused += vertices->newest[total - length] == NO_INDEX;
        if (2 * unused + worst_length >= 2 * worst_unused + length) {
            worst_unused = unused;
            worst_length = length;
        }
    }
    if (vertices->lists->count.lines > 0)
        import_omit(import, "points and lines");
    if (worst_unused >= 2 * vertices->lists->count.lines + 3)
        snprintf(import->warning, sizeof import->warning,
                 "may be cut off: no face uses %zu of its last %zu vertices", worst_unused,
                 worst_length);
}

/* Colours run from 0 to 1 or, in some scanners' files, to 255. A position without one is white. */
static void colors_normalize(const ObjLists *lists)
{
    float *values = lists->colors->raw, highest = 0;
    const size_t count = 3 * lists->count.values[OBJ_POSITION];
    for (size_t i = 0; i < count; i++)
        highest = values[i] > highest ? values[i] : highest;
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? 1 : highest >= 2 ? values[i] / 255 : values[i];
}

/* Gives the pieces one attribute, from `values` by one of the three indices. A missing uv is NaN,
 * and a missing normal zero. */
static bool values_gather(const Vertices *vertices, const vec3s *values, int index, int attribute,
                          Import *import, Error *error)
{
    const ObjLists *lists = vertices->lists;
    if (!values || lists->count.values[index] == 0)
        return true;
    vec3s *gathered = import_alloc(import, vertices->count, sizeof *gathered, error);
    if (!gathered)
        return false;
    const vec3s missing = {{index == OBJ_UV ? NAN : 0, 0, 0}};
#pragma omp parallel for if (vertices->count >= DRAFT_THREADS_FROM)
    for (uint32_t i = 0; i < vertices->count; i++) {
        const uint32_t at = lists->corners[i].at[index];
        gathered[i] = at == NO_INDEX ? missing : values[at];
    }
    for (Piece *piece = import->pieces; piece < import->pieces + import->piece_count; piece++) {
        piece->attributes[attribute] = (Attribute){gathered->raw, 3};
        gathered += piece->vertex_count;
    }
    return true;
}

/* Splits the piece's faces, which begin at `face`, and returns the next piece's first. */
static size_t faces_split(const Vertices *vertices, size_t face, const Piece *piece, void *work,
                          uint32_t *indices)
{
    const uint32_t *starts = vertices->lists->starts;
    const vec3s *positions = (const vec3s *)piece->attributes[AT_POSITION].values;
    for (uint32_t done = 0; done < piece->index_count; face++) {
        const uint32_t count = starts[face + 1] - starts[face];
        polygon_split(positions, vertices->numbers + starts[face], count, work, indices + done);
        done += 3 * (count - 2);
    }
    return face;
}

static bool pieces_fill(const Vertices *vertices, Import *import, Error *error)
{
    const ObjLists *lists = vertices->lists;
    static const int attributes[OBJ_ATTRIBUTES] = {AT_POSITION, AT_UV, AT_NORMAL};
    for (int i = 0; i < OBJ_ATTRIBUTES; i++)
        if (!values_gather(vertices, lists->values[i], i, attributes[i], import, error))
            return false;
    if (lists->colors)
        colors_normalize(lists);
    if (!values_gather(vertices, lists->colors, OBJ_POSITION, AT_COLOR, import, error))
        return false;
    uint32_t largest = 0;
    for (size_t i = 0; i < lists->count.faces; i++)
        if (largest < lists->starts[i + 1] - lists->starts[i])
            largest = lists->starts[i + 1] - lists->starts[i];
    void *work = import_alloc(import, largest, POLYGON_WORK_SIZE, error);
    uint32_t *indices = import_alloc(import, lists->count.corners - 2 * lists->count.faces,
                                     3 * sizeof *indices, error);
    if (!work || !indices)
        return false;

    size_t face = 0;
    for (Piece *piece = import->pieces; piece < import->pieces + import->piece_count; piece++) {
        piece->indices = indices;
        face = faces_split(vertices, face, piece, work, indices);
        indices += piece->index_count;
    }
    return true;
}

static bool pieces_make(const ObjLists *lists, const int *mark_materials, Import *import,
                        Error *error)
{
    const ObjCounts *count = &lists->count;
    Vertices vertices = {
        .lists = lists,
        .newest = memory_alloc(count->values[OBJ_POSITION], sizeof(uint32_t), error),
        .older = memory_alloc(count->corners, sizeof(uint32_t), error),
        .numbers = memory_alloc(count->corners, sizeof(uint32_t), error),
    };
    const size_t most = count->marks < count->faces ? count->marks + 1 : count->faces;
    import->pieces = import_alloc(import, most, sizeof(Piece), error);
    bool ok = vertices.newest && vertices.older && vertices.numbers && import->pieces;
    if (ok) {
        memset(vertices.newest, 0xFF, count->values[OBJ_POSITION] * sizeof(uint32_t));
        pieces_find(&vertices, mark_materials, import);
        tail_judge(&vertices, import);
    }
    free(vertices.newest);
    free(vertices.older);
    ok = ok && pieces_fill(&vertices, import, error);
    free(vertices.numbers);
    return ok;
}

bool obj_read(const Source *source, Import *import, Error *error)
{
    ObjLists lists = {0};
    int *materials = NULL;
    const bool ok = obj_lists_read(source, &lists, error) &&
                    (lists.count.faces > 0 || FAIL(error, MESH_NO_TRIANGLES)) &&
                    (materials = import_alloc(import, lists.count.marks, sizeof(int), error)) &&
                    mtl_read(source->path, &lists, import, materials, error) &&
                    pieces_make(&lists, materials, import, error);
    obj_lists_free(&lists);
    return ok;
}
