/* The file is cut into chunks of whole lines, and read twice. The first pass only counts, so that
 * the limit is met before any allocation and each chunk knows where its part of each list begins.
 */
#include "files/mesh/obj_lists.h"

#include <stdlib.h>
#include <string.h>

#include "files/mesh/obj_text.h"

enum { CHUNK_SIZE = 256 << 10, LINE_LIMIT = 16 << 20, CHUNKS_AT_ONCE = 64 };

static const char *const changed = "the file changed while it was read";

typedef struct {
    uint64_t start;
    size_t size;
    ObjCounts count; /* its own after the first pass; for the second, of all before it */
    const char *fault;
    uint64_t fault_at;
} Chunk;

typedef struct {
    const Source *source;
    Chunk *chunks;
    size_t chunk_count;
    ObjLists *lists;
} Reader;

/* Each of these reads the rest of a line, and returns what is wrong with it, or NULL. */

static const char *value_read(char *at, int attribute, size_t index, const ObjLists *lists)
{
    float numbers[6] = {0};
    int count = 0;
    while (count < 6 && *at != '\n' && obj_take_number(&at, &numbers[count]))
        count++;
    /* A fourth number is a weight, unless it is the first of a colour. */
    const float w = attribute == OBJ_POSITION && count == 4 && numbers[3] != 0 ? numbers[3] : 1;
    lists->values[attribute][index] = (vec3s){{numbers[0] / w, numbers[1] / w, numbers[2] / w}};
    if (attribute == OBJ_POSITION && lists->colors)
        lists->colors[index] =
            count == 6 ? (vec3s){{numbers[3], numbers[4], numbers[5]}} : (vec3s){{NAN, NAN, NAN}};
    const bool short_uv = attribute == OBJ_UV && count > 0 && (*at == '\n' || *at == '#');
    return count >= 3 || short_uv ? NULL : "a number is missing or misspelt";
}

/* From 1 upwards, or from -1 back from the last so far. One that leads nowhere is NO_INDEX. */
static char *index_read(char *at, size_t so_far, size_t total, uint32_t *index)
{
    const bool relative = *at == '-';
    at += relative || *at == '+';
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = number < NO_INDEX ? 10 * number + (uint64_t)(*at - '0') : number;
    const uint64_t place = relative ? so_far - number : number - 1;
    *index = number && place < total ? (uint32_t)place : NO_INDEX;
    return at;
}

/* Up to the comment, if there is one. */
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

static const char *face_read(char *at, size_t count, const ObjCounts *so_far, const ObjLists *lists)
{
    lists->starts[so_far->faces] = (uint32_t)so_far->corners;
    for (ObjCorner *corner = &lists->corners[so_far->corners]; count--; corner++) {
        for (int i = 0; i < OBJ_ATTRIBUTES; i++) {
            at += i > 0 && *at == '/';
            at = index_read(at, so_far->values[i], lists->count.values[i], &corner->at[i]);
        }
        if (*at != ' ' && *at != '\n' && *at != '#')
            return "a face has something other than v/vt/vn";
        if (corner->at[OBJ_POSITION] == NO_INDEX)
            return "a face names a vertex that does not exist";
        at = obj_skip_spaces(at);
    }
    return NULL;
}

static const char *mark_read(const char *at, ObjMarkKind kind, size_t face, ObjMark *mark)
{
    *mark = (ObjMark){kind, face, NULL};
    if (kind != OBJ_GROUP &&
        !(mark->name = text_format(&(Error){0}, "%.*s", obj_rest_length(at), at)))
        return "out of memory";
    return NULL;
}

/* With `lists` NULL it only counts. Otherwise it writes nothing beyond `room`. */
static const char *line_read(char *at, const char *end, ObjCounts *count, const ObjCounts *room,
                             const ObjLists *lists)
{
    at = obj_skip_spaces(at);
    if (obj_take_word(&at, "f") || obj_take_word(&at, "fo")) {
        const ObjCounts before = *count;
        const size_t corners = words_count(at, end);
        if (corners < 3)
            return NULL;
        count->faces++;
        count->corners += corners;
        if (lists && (count->faces > room->faces || count->corners > room->corners))
            return changed;
        return lists ? face_read(at, corners, &before, lists) : NULL;
    }
    const int attribute = obj_take_word(&at, "v")    ? OBJ_POSITION
                          : obj_take_word(&at, "vt") ? OBJ_UV
                          : obj_take_word(&at, "vn") ? OBJ_NORMAL
                                                     : -1;
    if (attribute >= 0) {
        const size_t i = count->values[attribute]++;
        count->colors += !lists && attribute == OBJ_POSITION && words_count(at, end) >= 6;
        if (lists && i >= room->values[attribute])
            return changed;
        return lists ? value_read(at, attribute, i, lists) : NULL;
    }
    const int kind = obj_take_word(&at, "o") || obj_take_word(&at, "g") ? OBJ_GROUP
                     : obj_take_word(&at, "usemtl")                     ? OBJ_MATERIAL
                     : obj_take_word(&at, "mtllib")                     ? OBJ_LIBRARY
                                                                        : -1;
    if (kind >= 0) {
        const size_t i = count->marks++;
        if (lists && i >= room->marks)
            return changed;
        return lists ? mark_read(at, (ObjMarkKind)kind, count->faces, &lists->marks[i]) : NULL;
    }
    count->lines += !lists && (obj_take_word(&at, "l") || obj_take_word(&at, "p"));
    return NULL;
}

/* A last line without a line end is whole if its three corners or more all have one form. */
static bool face_is_cut_off(char *at, const char *end)
{
    at = obj_skip_spaces(at);
    if (!obj_take_word(&at, "f") || memchr(at, '#', (size_t)(end - at)))
        return false;
    const size_t corners = words_count(at, end);
    size_t slashes = 0;
    for (const char *c = at; c < end; c++)
        slashes += *c == '/';
    return corners < 3 || slashes % corners != 0 || end[-1] == '/';
}

static void chunk_read(const Source *source, Chunk *chunk, const ObjCounts *room,
                       const ObjLists *lists)
{
    char *text = malloc(chunk->size + 1);
    chunk->fault_at = chunk->start;
    if (!text || source_read_at(source, chunk->start, text, chunk->size) != chunk->size) {
        chunk->fault = text ? "the file could not be read to its end" : "out of memory";
        free(text);
        return;
    }
    obj_text_tidy(text, chunk->size);
    ObjCounts count = chunk->count;
    char *const stop = text + chunk->size;
    for (char *line = text, *end = NULL; line < stop && !chunk->fault; line = end + 1) {
        end = memchr(line, '\n', (size_t)(stop + 1 - line));
        chunk->fault = end == stop && face_is_cut_off(line, end)
                           ? "the file is cut off in the middle of a face"
                           : line_read(line, end, &count, room, lists);
        if (chunk->fault)
            chunk->fault_at += (uint64_t)(line - text);
    }
    if (!lists)
        chunk->count = count;
    else if (!chunk->fault && memcmp(&count, room, offsetof(ObjCounts, colors)) != 0)
        chunk->fault = changed;
    free(text);
}

static uint64_t line_number_at(const Source *source, uint64_t position)
{
    uint64_t feeds = 0, returns = 0;
    char bytes[1 << 14];
    for (uint64_t done = 0; done < position; done += sizeof bytes) {
        const size_t count = source_read_at(source, done, bytes, sizeof bytes);
        for (size_t i = 0; i < count && done + i < position; i++) {
            feeds += bytes[i] == '\n';
            returns += bytes[i] == '\r';
        }
    }
    return 1 + (feeds ? feeds : returns);
}

/* Reads the chunks from `first` on, and reports the first fault. */
static bool chunks_read(const Reader *reader, size_t first, const ObjLists *lists, Error *error)
{
    Chunk *chunks = reader->chunks;
    const size_t end = reader->chunk_count;
#pragma omp parallel for schedule(dynamic) if (end - first > 1)
    for (size_t i = first; i < end; i++)
        chunk_read(reader->source, &chunks[i],
                   i + 1 < end ? &chunks[i + 1].count : &reader->lists->count, lists);
    for (size_t i = first; i < end; i++)
        if (chunks[i].fault)
            return FAIL(error, "line %llu: %s",
                        (unsigned long long)line_number_at(reader->source, chunks[i].fault_at),
                        chunks[i].fault);
    return true;
}

/* Ends the chunk after a line that no backslash continues. */
static bool chunk_measure(const Source *source, Chunk *chunk, Error *error)
{
    bool continued = true; /* for all that is known, until the first character */
    char bytes[256];
    for (size_t size = CHUNK_SIZE; size < CHUNK_SIZE + LINE_LIMIT; size += sizeof bytes) {
        const size_t count = source_read_at(source, chunk->start + size, bytes, sizeof bytes);
        for (size_t i = 0; i < count; i++) {
            if ((bytes[i] == '\n' || bytes[i] == '\r') && !continued) {
                chunk->size = size + i + 1;
                return true;
            }
            if ((unsigned char)bytes[i] > ' ')
                continued = bytes[i] == '\\';
        }
        if (count < sizeof bytes) {
            const uint64_t left = source->size - chunk->start;
            chunk->size = left < size + count ? left : size + count;
            return true;
        }
    }
    return FAIL(error, "has a line over the limit of %d MiB", LINE_LIMIT >> 20);
}

static void counts_add(ObjCounts *sum, const ObjCounts *more)
{
    for (int i = 0; i < OBJ_ATTRIBUTES; i++)
        sum->values[i] += more->values[i];
    sum->faces += more->faces;
    sum->corners += more->corners;
    sum->marks += more->marks;
    sum->colors += more->colors;
    sum->lines += more->lines;
}

static bool chunks_count(Reader *reader, Error *error)
{
    ObjCounts *total = &reader->lists->count;
    char head[4] = "";
    source_read_at(reader->source, 0, head, 3);
    if (memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0)
        return FAIL(error, "is UTF-16 text; save it as UTF-8");
    uint64_t position = text_bom_size(head);
    while (position < reader->source->size) {
        const size_t first = reader->chunk_count;
        for (int i = 0; i < CHUNKS_AT_ONCE && position < reader->source->size; i++) {
            Chunk *chunk = &reader->chunks[reader->chunk_count++];
            *chunk = (Chunk){.start = position};
            if (!chunk_measure(reader->source, chunk, error))
                return false;
            position += chunk->size;
        }
        if (!chunks_read(reader, first, NULL, error))
            return false;
        for (size_t i = first; i < reader->chunk_count; i++) {
            const ObjCounts own = reader->chunks[i].count;
            reader->chunks[i].count = *total;
            counts_add(total, &own);
        }
        if (total->faces > 0 && !import_check_counts(total->corners - 2 * total->faces, 0, error))
            return false;
        for (int i = 0; i < OBJ_ATTRIBUTES; i++)
            if (total->values[i] > 6 * (size_t)MESH_TRIANGLE_LIMIT)
                return FAIL(error, "has far more vertices than the limit on triangles can use");
    }
    return true;
}

static bool lists_alloc(ObjLists *lists, Error *error)
{
    const ObjCounts *count = &lists->count;
    for (int i = 0; i < OBJ_ATTRIBUTES; i++)
        if (!(lists->values[i] = memory_alloc(count->values[i], sizeof(vec3s), error)))
            return false;
    if (count->colors > 0 &&
        !(lists->colors = memory_alloc(count->values[OBJ_POSITION], sizeof(vec3s), error)))
        return false;
    lists->corners = memory_alloc(count->corners, sizeof(ObjCorner), error);
    lists->starts = memory_alloc(count->faces + 1, sizeof(uint32_t), error);
    lists->marks = memory_zeroed(count->marks, sizeof(ObjMark), error);
    if (lists->starts)
        lists->starts[count->faces] = (uint32_t)count->corners;
    return lists->corners && lists->starts && lists->marks;
}

bool obj_lists_read(const Source *source, ObjLists *lists, Error *error)
{
    Reader reader = {source, memory_alloc(source->size / CHUNK_SIZE + 1, sizeof(Chunk), error), 0,
                     lists};
    const bool ok = reader.chunks && chunks_count(&reader, error) && lists_alloc(lists, error) &&
                    chunks_read(&reader, 0, lists, error);
    free(reader.chunks);
    return ok;
}

void obj_lists_free(ObjLists *lists)
{
    for (size_t i = 0; lists->marks && i < lists->count.marks; i++)
        free(lists->marks[i].name);
    for (int i = 0; i < OBJ_ATTRIBUTES; i++)
        free(lists->values[i]);
    free(lists->colors);
    free(lists->corners);
    free(lists->starts);
    free(lists->marks);
    *lists = (ObjLists){0};
}
