/* Wavefront OBJ. Each run of faces between lines `o`, `g` or `usemtl` becomes a piece. */
#include <stdlib.h>
#include <string.h>

#include "files/mesh/obj_text.h"
#include "mesh/polygon.h"

enum {
    CHUNK_SIZE = 256 << 10,
    LINE_LIMIT = 16 << 20,
    COUNTED_FROM = 200 << 20, /* a larger file's triangles are counted before it is parsed */
    MATCHES_SEARCHED = 16,    /* at one position; import_weld() joins the other duplicates */
    BYTE_COLORS_FROM = 2,     /* some scanners write vertex colours from 0 to 255 */
};

enum { POSITION, UV, NORMAL, KINDS };
_Static_assert(POSITION == 0 && UV == 1 && NORMAL == 2, "a corner is written v/vt/vn");

typedef struct {
    vec3s at, color; /* the colour is NaN if the line has none */
    uint32_t newest; /* the last vertex so far with this position, or NO_INDEX */
} Position;

/* An OBJ indexes positions, uvs and normals separately. Each different triple of indices in a piece
 * is one vertex. */
typedef struct {
    vec3s values[KINDS], color; /* filled in when the whole file is read */
    uint32_t triple[KINDS];
    uint32_t older; /* the vertex before this one with the same position, or NO_INDEX */
} ObjVertex;

typedef struct {
    void *items;
    size_t count, capacity;
} List;

typedef struct {
    List values[KINDS];             /* of Position, vec3s and vec3s */
    List vertices, indices, pieces; /* of ObjVertex, three indices, and Piece */
    bool in_piece;                  /* the next face belongs to the last piece */
    const char *material;           /* the name in the last `usemtl` */
    List materials;                 /* that name for each piece */
    TextList libraries;
    uint64_t triangles, points_and_lines;
    bool has_colors;
    float brightest;
    PolygonCorner *polygon;
    Import *import;
    Error *error;
} Obj;

/* Returns room for `count` more items. */
static inline void *list_add(List *list, size_t count, size_t size, Error *error)
{
    if (list->count + count > list->capacity) {
        const size_t capacity = list->count + list->count / 2 + count;
        void *items = memory_resize(list->items, capacity, size, error);
        if (!items)
            return NULL;
        *list = (List){items, list->count, capacity};
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * size;
}

static bool value_read(Obj *obj, char *at, int kind)
{
    float n[6] = {0};
    int count = 0;
    while (count < 6 && *at != '\n' && obj_take_number(&at, &n[count]))
        count++;
    if (count < 3 && !(kind == UV && count > 0 && (*at == '\n' || *at == '#')))
        return FAIL(obj->error, "a number is missing or misspelt");
    if (obj->values[kind].count == (size_t)3 * MESH_TRIANGLE_LIMIT)
        return FAIL(obj->error, "the file is over the limit of 60 million vertices");
    void *value = list_add(&obj->values[kind], 1,
                           kind == POSITION ? sizeof(Position) : sizeof(vec3s), obj->error);
    if (value && kind == POSITION) {
        /* A fourth number is a weight, unless it is the first of a colour. */
        const float w = count == 4 && n[3] != 0 ? n[3] : 1;
        *(Position *)value = (Position){
            {{n[0] / w, n[1] / w, n[2] / w}}, {{count == 6 ? n[3] : NAN, n[4], n[5]}}, NO_INDEX};
        obj->has_colors |= count == 6;
        for (int i = 3; count == 6 && i < 6; i++)
            obj->brightest = glm_max(n[i], obj->brightest);
    } else if (value) {
        *(vec3s *)value = (vec3s){{n[0], n[1], n[2]}};
    }
    return value != NULL;
}

/* Counts from 1, or backwards from -1 for the latest value. An absent index is NO_INDEX. */
static char *index_read(char *at, size_t so_far, uint32_t *index)
{
    const bool relative = *at == '-';
    at += relative || *at == '+';
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = number < NO_INDEX ? 10 * number + (uint64_t)(*at - '0') : number;
    const uint64_t place = relative ? so_far - number : number - 1;
    *index = number && place < NO_INDEX ? (uint32_t)place : NO_INDEX;
    return at;
}

/* Reads v/vt/vn, and finds or adds the piece's vertex with those indices. */
static bool corner_read(Obj *obj, char **at, Piece *piece, PolygonCorner *corner)
{
    uint32_t triple[KINDS];
    for (int i = 0; i < KINDS; i++)
        *at = index_read(*at + (i > 0 && **at == '/'), obj->values[i].count, &triple[i]);
    if (!obj_word_ends(*at) && **at != '#')
        return FAIL(obj->error, "a face's corner is not of the form v, v/vt, v//vn or v/vt/vn");
    if (triple[POSITION] >= obj->values[POSITION].count)
        return FAIL(obj->error, "a face names a vertex that no earlier line defines");
    *at = obj_skip_spaces(*at);

    Position *position = (Position *)obj->values[POSITION].items + triple[POSITION];
    const ObjVertex *vertices = obj->vertices.items;
    const uint32_t first = (uint32_t)obj->vertices.count - piece->vertex_count;
    uint32_t match = position->newest;
    for (int n = 1; match != NO_INDEX && memcmp(vertices[match].triple, triple, sizeof triple) != 0;
         n++)
        match = n < MATCHES_SEARCHED ? vertices[match].older : NO_INDEX;
    if (match == NO_INDEX || match < first) {
        ObjVertex *vertex = list_add(&obj->vertices, 1, sizeof *vertex, obj->error);
        if (!vertex)
            return false;
        *vertex =
            (ObjVertex){.triple = {triple[0], triple[1], triple[2]}, .older = position->newest};
        match = position->newest = first + piece->vertex_count++;
    }
    corner->position = position->at;
    corner->vertex = match - first;
    return true;
}

static bool piece_begin(Obj *obj)
{
    Piece *piece = list_add(&obj->pieces, 1, sizeof *piece, obj->error);
    const char **material = list_add(&obj->materials, 1, sizeof *material, obj->error);
    if (!piece || !material)
        return false;
    *piece = (Piece){.transforms = &transform_identity, .copies = 1};
    *material = obj->material;
    return obj->in_piece = true;
}

/* A face of fewer than three corners is skipped. */
static bool face_read(Obj *obj, char *at)
{
    if (!obj->in_piece && !piece_begin(obj))
        return false;
    Piece *piece = (Piece *)obj->pieces.items + obj->pieces.count - 1;
    uint32_t count = 0;
    while (*at != '\n' && *at != '#') {
        if (count == POLYGON_CORNER_LIMIT)
            return FAIL(obj->error, "a face is over the limit of %d corners; export triangles",
                        POLYGON_CORNER_LIMIT);
        if (!corner_read(obj, &at, piece, &obj->polygon[count++]))
            return false;
    }
    if (count < 3)
        return true;
    uint32_t *indices = list_add(&obj->indices, count - 2, 3 * sizeof *indices, obj->error);
    if (indices)
        polygon_split(obj->polygon, count, indices);
    piece->index_count += 3 * (count - 2);
    obj->triangles = obj->indices.count;
    return indices != NULL;
}

/* Some exporters name the same library before each object. */
static bool library_add(Obj *obj, const char *name)
{
    enum { LIBRARY_LIMIT = 1000 };
    for (size_t i = 0; i < obj->libraries.count; i++)
        if (strcmp(obj->libraries.items[i], name) == 0)
            return true;
    if (obj->libraries.count == LIBRARY_LIMIT)
        return FAIL(obj->error, "the file is over the limit of %d material libraries",
                    LIBRARY_LIMIT);
    return text_list_add(&obj->libraries, text_format(obj->error, "%s", name), obj->error);
}

static bool line_read(Obj *obj, char *at, const char *end)
{
    (void)end;
    if (obj_take_word(&at, "f") || obj_take_word(&at, "fo"))
        return face_read(obj, at);
    if (obj_take_word(&at, "v"))
        return value_read(obj, at, POSITION);
    if (obj_take_word(&at, "vt"))
        return value_read(obj, at, UV);
    if (obj_take_word(&at, "vn"))
        return value_read(obj, at, NORMAL);
    if (obj_take_word(&at, "mtllib"))
        return library_add(obj, obj_take_rest(at));
    if (obj_take_word(&at, "usemtl")) {
        char *name = text_format(obj->error, "%s", obj_take_rest(at));
        obj->in_piece = false;
        return (obj->material = import_keep(obj->import, name, obj->error)) != NULL;
    }
    if (obj_take_word(&at, "o") || obj_take_word(&at, "g"))
        obj->in_piece = false;
    else if (obj_take_word(&at, "l") || obj_take_word(&at, "p"))
        obj->points_and_lines++;
    return true;
}

/* Counts the words before any comment. */
static size_t words_count(const char *at, const char *end)
{
    const char *comment = memchr(at, '#', (size_t)(end - at));
    const size_t length = (size_t)((comment ? comment : end) - at);
    unsigned words = length > 0;
#pragma omp simd reduction(+ : words)
    for (size_t i = 1; i < length; i++)
        words += (at[i - 1] == ' ') > (at[i] == ' ');
    return words;
}

static bool line_count(Obj *obj, char *at, const char *end)
{
    const size_t corners = obj_take_word(&at, "f") ? words_count(at, end) : 0;
    obj->triangles += corners > 2 ? corners - 2 : 0;
    return true;
}

/* A last line without a line end is complete if it has at least three corners, all of one form. */
static bool last_line_check(char *at, const char *end, Error *error)
{
    if (!obj_take_word(&at, "f") || memchr(at, '#', (size_t)(end - at)))
        return true;
    const size_t corners = words_count(at, end);
    size_t slashes = 0;
    for (const char *c = at; c < end; c++)
        slashes += *c == '/';
    return (corners >= 3 && slashes % corners == 0 && end[-1] != '/') ||
           FAIL(error, "the file is cut off in the middle of a face");
}

/* Puts the number of the line at this position before the error. */
static bool error_prefix_line(const Source *source, uint64_t position, Error *error)
{
    unsigned long long feeds = 0, returns = 0;
    char bytes[1 << 14];
    for (uint64_t done = 0; done < position; done += sizeof bytes) {
        const size_t count = source_read_at(source, done, bytes, sizeof bytes);
        for (size_t i = 0; i < count && done + i < position; i++) {
            feeds += bytes[i] == '\n';
            returns += bytes[i] == '\r';
        }
    }
    snprintf(bytes, sizeof bytes, "line %llu", 1 + (feeds ? feeds : returns));
    return FAIL_IN(error, bytes);
}

/* Calls `read` for each line, after obj_text_tidy(). `text` has room for the longest chunk and a
 * byte. A line that the end of one chunk cuts is read again with the next, and a chunk that holds
 * no whole line is made larger. */
static bool lines_read(const Source *source, char *text, Obj *obj,
                       bool (*read)(Obj *obj, char *at, const char *end))
{
    char head[4] = "";
    source_read_at(source, 0, head, 3);
    uint64_t position = text_bom_size(head);
    for (size_t room = CHUNK_SIZE; room <= LINE_LIMIT;) {
        const size_t size = source_read_at(source, position, text, room);
        obj_text_tidy(text, size);
        char *line = text, *const stop = text + size;
        for (char *end = NULL; line < stop; line = end + 1) {
            end = memchr(line, '\n', (size_t)(stop + 1 - line));
            if (end == stop && size == room)
                break;
            char *at = obj_skip_spaces(line);
            if ((end == stop && !last_line_check(at, end, obj->error)) || !read(obj, at, end))
                return error_prefix_line(source, position + (uint64_t)(line - text), obj->error);
        }
        if (!import_check_limits(obj->triangles, 0, obj->error))
            return false;
        if (size < room)
            return true;
        position += (uint64_t)(line - text);
        room = line == text ? 2 * room : CHUNK_SIZE;
    }
    return FAIL(obj->error, "has a line over the limit of %d MiB", LINE_LIMIT >> 20);
}

/* An OBJ has no end mark, but one that was cut off has positions whose faces never came. This finds
 * the run at the end of the positions in which unused positions most outnumber used ones. */
static void cut_off_detect(const Obj *obj)
{
    const Position *positions = obj->values[POSITION].items;
    const size_t total = obj->values[POSITION].count;
    size_t unused = 0, worst_unused = 0, worst_length = 0;
    for (size_t length = 1; length <= total; length++) {
        unused += positions[total - length].newest == NO_INDEX;
        if (2 * unused + worst_length >= 2 * worst_unused + length) {
            worst_unused = unused;
            worst_length = length;
        }
    }
    if (worst_unused >= 2 * obj->points_and_lines + 3)
        snprintf(obj->import->warning, sizeof obj->import->warning,
                 "may be cut off: no face uses %zu of its last %zu vertices", worst_unused,
                 worst_length);
}

/* A missing uv is NaN, a missing normal zero, and a missing colour white. */
static void vertex_fill(const Obj *obj, ObjVertex *vertex)
{
    const Position *position = (Position *)obj->values[POSITION].items + vertex->triple[POSITION];
    vertex->values[POSITION] = position->at;
    vertex->values[UV].x = NAN;
    for (int kind = UV; kind <= NORMAL; kind++)
        if (vertex->triple[kind] < obj->values[kind].count)
            vertex->values[kind] = ((vec3s *)obj->values[kind].items)[vertex->triple[kind]];
    vertex->color =
        isnan(position->color.x)
            ? GLMS_VEC3_ONE
            : glms_vec3_divs(position->color, obj->brightest >= BYTE_COLORS_FROM ? 255 : 1);
}

/* Points the pieces at their shares of the lists, and drops those without a triangle. */
static void pieces_finish(const Obj *obj)
{
    Import *import = obj->import;
    ObjVertex *vertex = obj->vertices.items;
    const uint32_t *indices = obj->indices.items;
    const size_t stride = sizeof *vertex / sizeof(float);
    for (size_t i = 0; i < obj->pieces.count; i++) {
        Piece piece = import->pieces[i];
        piece.indices = indices;
        piece.attributes[AT_POSITION] = (Attribute){vertex->values[POSITION].raw, stride};
        if (obj->values[UV].count > 0)
            piece.attributes[AT_UV] = (Attribute){vertex->values[UV].raw, stride};
        if (obj->values[NORMAL].count > 0)
            piece.attributes[AT_NORMAL] = (Attribute){vertex->values[NORMAL].raw, stride};
        if (obj->has_colors)
            piece.attributes[AT_COLOR] = (Attribute){vertex->color.raw, stride};
        if (piece.index_count > 0)
            import->pieces[import->piece_count++] = piece;
        indices += piece.index_count;
        for (uint32_t n = 0; n < piece.vertex_count; n++)
            vertex_fill(obj, vertex++);
    }
}

bool obj_read(const Source *source, Import *import, Error *error)
{
    Obj obj = {.material = "", .import = import, .error = error};
    const uint64_t longest = source->size < LINE_LIMIT ? source->size : LINE_LIMIT;
    char *text = memory_resize(NULL, longest + 1, 1, error);
    obj.polygon = import_alloc(import, POLYGON_CORNER_LIMIT, sizeof *obj.polygon, error);
    bool ok = text && obj.polygon &&
              (source->size < COUNTED_FROM || lines_read(source, text, &obj, line_count)) &&
              lines_read(source, text, &obj, line_read) &&
              (obj.indices.count > 0 || FAIL(error, MESH_NO_TRIANGLES));
    ok &= import_keep(import, obj.vertices.items, error) != NULL;
    ok &= import_keep(import, obj.indices.items, error) != NULL;
    import->pieces = import_keep(import, obj.pieces.items, error);
    ok = ok && import->pieces &&
         mtl_read(source->path, &obj.libraries, obj.materials.items, obj.pieces.count, import,
                  error);
    if (ok) {
        pieces_finish(&obj);
        cut_off_detect(&obj);
    }
    if (ok && obj.brightest >= BYTE_COLORS_FROM) {
        notice("%s: its vertex colours reach %g, so they are read as 0 to 255",
               source->path ? source->path : "-", obj.brightest);
    }
    if (obj.points_and_lines > 0)
        import_omit(import, "points and lines");
    for (int i = 0; i < KINDS; i++)
        free(obj.values[i].items);
    free(obj.materials.items);
    text_list_free(&obj.libraries);
    free(text);
    return ok;
}
