#include "files/mesh/check.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "files/source.h"
#include "mesh/mesh.h"

enum { HEAD_SIZE = 1024, TAIL_SIZE = 4096, ENDING_SIZE = 64 };

bool mesh_check_count(uint64_t triangles, Error *error)
{
    return triangles <= MESH_TRIANGLE_LIMIT ||
           FAIL(error, "is over the limit of %d million triangles", MESH_TRIANGLE_LIMIT / 1000000);
}

bool mesh_check_vertices(uint64_t vertices, Error *error)
{
    return vertices <= 6 * (uint64_t)MESH_TRIANGLE_LIMIT ||
           FAIL(error, "has far more vertices than the limit of %d million triangles can use",
                MESH_TRIANGLE_LIMIT / 1000000);
}

/* In any letter case. */
static bool line_begins(const Line *line, const char *word)
{
    size_t i = 0;
    while (word[i] && i < line->length && tolower((unsigned char)line->text[i]) == word[i])
        i++;
    return !word[i];
}

/* Goes to near the end of the file, which the buffer then holds whole. */
static void scanner_seek_tail(Scanner *scanner)
{
    const uint64_t size = scanner->extent.size;
    scanner_seek(scanner, size > TAIL_SIZE ? size - TAIL_SIZE : 0);
}

static bool stl_check_text(Scanner *scanner, Error *error)
{
    enum { SHORTEST_FACET = 80 };
    Line line;
    bool ends = false;
    scanner->extent.lower_case = true;
    scanner_seek_tail(scanner);
    while (scanner_line(scanner, &line))
        ends = line_begins(&line, "endsolid") || line_begins(&line, "end solid");
    if (!ends)
        return FAIL(error, MESH_CUT_OFF);

    uint64_t triangles = 0;
    const bool may_be_over = scanner->extent.size / SHORTEST_FACET > MESH_TRIANGLE_LIMIT;
    scanner_seek(scanner, 0);
    while (may_be_over && triangles <= MESH_TRIANGLE_LIMIT && scanner_line(scanner, &line))
        triangles += line_begins(&line, "endfacet");
    return mesh_check_count(triangles, error);
}

/* The binary form may begin with "solid" too, but text in place of its count would promise
 * gigabytes. */
static bool stl_check(Scanner *scanner, Error *error)
{
    enum { HEADER_SIZE = 84, FACET_SIZE = 50 };
    const uint8_t *header = scanner_take(scanner, HEADER_SIZE);
    const uint64_t triangles = header ? little_endian_32(header + HEADER_SIZE - 4) : 0;
    const uint64_t size = HEADER_SIZE + FACET_SIZE * triangles;
    if (header && size <= scanner->extent.size) {
        scanner->extent.size = size;
        return mesh_check_count(triangles, error);
    }
    Line line;
    scanner_seek(scanner, 0);
    if (scanner_line(scanner, &line) && line_begins(&line, "solid"))
        return stl_check_text(scanner, error);
    return FAIL(error, MESH_CUT_OFF);
}

/* After the keyword come the numbers of vertices and faces, each of which takes a line. */
static bool off_check(Scanner *scanner, Error *error)
{
    Line line;
    while (scanner_line(scanner, &line)) {
        const char *counts = line.text + strspn(line.text, "STCNnOF \t");
        if (*counts < '0' || *counts > '9')
            continue;
        char *rest = NULL;
        const double vertices = strtod(counts, &rest), faces = strtod(rest, NULL);
        if (vertices + faces > (double)scanner_left(scanner) / 4)
            return FAIL(error, MESH_CUT_OFF);
        uint64_t lines = 0;
        while (faces <= MESH_TRIANGLE_LIMIT && scanner_line(scanner, &line))
            lines++;
        return mesh_check_count(faces > 0 ? (uint64_t)faces : 0, error) &&
               ((double)lines >= vertices + faces || FAIL(error, MESH_CUT_OFF));
    }
    return true;
}

static bool ending_check(Scanner *scanner, const char *ending, Error *error)
{
    const uint64_t size = scanner->extent.size, length = size < ENDING_SIZE ? size : ENDING_SIZE;
    scanner_seek(scanner, size - length);
    const uint8_t *tail = scanner_take(scanner, length);
    for (size_t i = 0; tail && i + strlen(ending) <= length; i++)
        if (memcmp(tail + i, ending, strlen(ending)) == 0)
            return true;
    return FAIL(error, "is cut off");
}

static const struct {
    const char *extension; /* NULL if other formats have it too */
    const char *signature; /* for a file with another name */
    bool (*check)(Scanner *scanner, Error *error);
    const char *ending; /* in place of a check: what every whole file has near its end */
} formats[] = {
    {"ply", "ply", .check = mesh_check_ply},
    {"glb", "glTF", .check = mesh_check_gltf},
    {"gltf", .check = mesh_check_gltf},
    {.extension = "obj"}, /* its reader finds all faults but UTF-16 */
    {"stl", .check = stl_check},
    {"off", "OFF", .check = off_check},
    {"ogex", .check = mesh_check_opengex},
    {"x", "xof ", .check = mesh_check_x},
    {NULL, "IDST", .check = mesh_check_half_life},
    {"cob", .ending = "END "},
    {"dxf", .ending = "EOF"},
    {"md5mesh", .ending = "}"},
    {"smd", .ending = "end"},
};

static bool format_check(const char *extension, Scanner *scanner, Error *error)
{
    if (scanner->extent.size == 0)
        return FAIL(error, "is empty");
    char head[HEAD_SIZE + 1] = "";
    const size_t head_size = scanner->extent.size < HEAD_SIZE ? scanner->extent.size : HEAD_SIZE;
    scanner_seek(scanner, 0);
    const uint8_t *bytes = scanner_take(scanner, head_size);
    if (!bytes)
        return FAIL(error, "could not be read");
    memcpy(head, bytes, head_size);
    scanner_seek(scanner, 0);
    scanner->line_break = strchr(head, '\r') && !strchr(head, '\n') ? '\r' : '\n';

    const bool utf16 = memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *signature = formats[i].signature;
        if (!(formats[i].extension && text_same(extension, formats[i].extension)) &&
            !(signature && strncmp(head, signature, strlen(signature)) == 0))
            continue;
        if (utf16)
            return FAIL(error, "is UTF-16 text; save it as UTF-8");
        if (formats[i].check)
            return formats[i].check(scanner, error);
        return !formats[i].ending || ending_check(scanner, formats[i].ending, error);
    }
    return true;
}

/* Reads the start of a stream of this size. */
static Extent extent_of_text(FILE *stream, uint64_t size)
{
    char head[4] = "";
    const size_t mark = fread(head, 1, 3, stream) == 3 && size >= 3 ? text_bom_size(head) : 0;
    return (Extent){.start = mark, .size = size - mark};
}

bool mesh_check_file(const char *path, Extent *extent, Error *error)
{
    uint64_t size = 0;
    FILE *stream = input_open(path, &size, error);
    if (!stream)
        return false;
    Scanner scanner = {.stream = stream, .extent = extent_of_text(stream, size)};
    const bool ok = format_check(path_extension(path), &scanner, error);
    *extent = scanner.extent;
    fclose(stream);
    return ok || FAIL_IN(error, path);
}
