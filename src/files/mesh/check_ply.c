/* PLY: a header that declares elements and their properties, then the values, as text with an
 * element a line, or in binary. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "files/mesh/check.h"
#include "mesh/mesh.h"

enum { ELEMENT_LIMIT = 32, PROPERTY_LIMIT = 128, WORD_SIZE = 32 };

typedef struct {
    uint8_t count_size; /* of a list's length; 0 for a single value */
    uint8_t value_size;
    bool is_face; /* the list of a polygon's vertices */
} Property;

typedef struct {
    uint64_t count;
    bool is_face;
    Property properties[PROPERTY_LIMIT];
    int property_count;
} Element;

typedef struct {
    bool binary, big_endian;
    Element elements[ELEMENT_LIMIT];
    int element_count;
} Header;

static uint8_t type_size(const char *name)
{
    static const struct {
        const char *name, *sized_name;
        uint8_t size;
    } types[] = {
        {"char", "int8", 1},     {"uchar", "uint8", 1},    {"short", "int16", 2},
        {"ushort", "uint16", 2}, {"int", "int32", 4},      {"uint", "uint32", 4},
        {"float", "float32", 4}, {"double", "float64", 8},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(name, types[i].name) == 0 || strcmp(name, types[i].sized_name) == 0)
            return types[i].size;
    return 0;
}

static bool property_add(Header *header, char words[][WORD_SIZE])
{
    if (header->element_count == 0)
        return false;
    Element *element = &header->elements[header->element_count - 1];
    const bool list = strcmp(words[1], "list") == 0;
    const Property property = {
        .count_size = list ? type_size(words[2]) : 0,
        .value_size = type_size(words[list ? 3 : 1]),
        .is_face = list && element->is_face && strncmp(words[4], "vertex_ind", 10) == 0,
    };
    if (!property.value_size || (list && !property.count_size) ||
        element->property_count == PROPERTY_LIMIT)
        return false;
    element->properties[element->property_count++] = property;
    return true;
}

static bool element_add(Header *header, char words[][WORD_SIZE])
{
    if (header->element_count == ELEMENT_LIMIT || words[2][0] < '0' || words[2][0] > '9')
        return false;
    header->elements[header->element_count++] =
        (Element){.count = strtoull(words[2], NULL, 10), .is_face = strcmp(words[1], "face") == 0};
    return true;
}

static bool header_read(Scanner *scanner, Header *header, Error *error)
{
    Line line;
    for (bool first = true; scanner_line(scanner, &line) && line.ended; first = false) {
        char text[256], words[5][WORD_SIZE] = {""};
        snprintf(text, sizeof text, "%.*s", (int)line.length, line.text);
        sscanf(text, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]);
        if (first && !text_same(words[0], "ply"))
            return FAIL(error, "is not a PLY file");
        if (strcmp(words[0], "end_header") == 0)
            return true;
        if (strcmp(words[0], "format") == 0) {
            header->binary = strcmp(words[1], "ascii") != 0;
            header->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        }
        if ((strcmp(words[0], "element") == 0 && !element_add(header, words)) ||
            (strcmp(words[0], "property") == 0 && !property_add(header, words)))
            return FAIL(error, "has a header line that cannot be read: %s", text);
    }
    return FAIL(error, "is cut off in its header");
}

static uint64_t polygon_triangles(const Property *property, uint64_t length)
{
    return property->is_face && length > 2 ? length - 2 : 0;
}

static bool binary_pass(Scanner *scanner, uint64_t count, uint64_t size)
{
    const uint64_t left = scanner_left(scanner);
    if (count > left / size)
        return false;
    scanner_seek(scanner, scanner->extent.size - left + count * size);
    return true;
}

static bool binary_element_pass(Scanner *scanner, const Header *header, const Element *element,
                                uint64_t *triangles)
{
    for (int i = 0; i < element->property_count; i++) {
        const Property *property = &element->properties[i];
        const uint8_t *bytes = scanner_take(scanner, property->count_size);
        if (!bytes)
            return false;
        uint64_t length = property->count_size == 0;
        for (int at = 0; at < property->count_size; at++)
            length = length << 8 | bytes[header->big_endian ? at : property->count_size - 1 - at];
        if (length > SCANNER_SIZE / 8 ? !binary_pass(scanner, length, property->value_size)
                                      : !scanner_take(scanner, length * property->value_size))
            return false;
        *triangles += polygon_triangles(property, length);
    }
    return true;
}

/* Any line may be wrong, but only a list can make Assimp allocate, and only the last can be cut. */
static bool text_element_pass(Scanner *scanner, const Element *element, uint64_t *triangles)
{
    Line line;
    if (!scanner_line(scanner, &line))
        return false;
    if (line.ended && !element->is_face)
        return true;
    const size_t words = line_count_words(&line);
    const char *at = line.text;
    uint64_t used = 0;
    for (int i = 0; i < element->property_count; i++) {
        const Property *property = &element->properties[i];
        const uint64_t length = property->count_size && used < words ? strtoull(at, NULL, 10) : 0;
        if (length >= words - used)
            return false;
        used += 1 + length;
        *triangles += polygon_triangles(property, length);
        for (uint64_t word = 0; word <= length && i + 1 < element->property_count; word++) {
            at += strcspn(at, " \t");
            at += strspn(at, " \t");
        }
    }
    return true;
}

/* The bytes that one element takes, or 0 if lists make that vary. */
static uint64_t element_fixed_size(const Element *element)
{
    uint64_t size = 0;
    for (int i = 0; i < element->property_count; i++) {
        if (element->properties[i].count_size)
            return 0;
        size += element->properties[i].value_size;
    }
    return size;
}

static bool elements_pass(Scanner *scanner, const Header *header, const Element *element,
                          uint64_t *triangles)
{
    if (element->count > scanner_left(scanner))
        return false;
    if (header->binary && element_fixed_size(element) > 0)
        return binary_pass(scanner, element->count, element_fixed_size(element));
    for (uint64_t i = 0; i < element->count && *triangles <= MESH_TRIANGLE_LIMIT; i++)
        if (!(header->binary ? binary_element_pass(scanner, header, element, triangles)
                             : text_element_pass(scanner, element, triangles)))
            return false;
    return true;
}

/* Assimp takes a line feed that follows the header's last line break for the rest of a CRLF. In one
 * binary file of 256 it is the first byte of the data, so such a file gets another to lose. */
static void data_start_protect(Scanner *scanner)
{
    const uint64_t start = scanner->extent.size - scanner_left(scanner);
    scanner_seek(scanner, start - 2);
    const uint8_t *bytes = scanner_take(scanner, 3);
    if (bytes && bytes[0] != '\r' && bytes[2] == '\n')
        scanner->extent.doubled = start;
    scanner_seek(scanner, start);
}

bool mesh_check_ply(Scanner *scanner, Error *error)
{
    Header header = {0};
    if (!header_read(scanner, &header, error))
        return false;
    scanner->extent.unended = !header.binary;
    if (header.binary)
        data_start_protect(scanner);
    for (int i = 0; i < header.element_count; i++)
        if (header.elements[i].is_face && !mesh_check_count(header.elements[i].count, error))
            return false;
    uint64_t triangles = 0;
    for (int i = 0; i < header.element_count; i++) {
        if (!elements_pass(scanner, &header, &header.elements[i], &triangles))
            return FAIL(error, MESH_CUT_OFF);
        if (!mesh_check_count(triangles, error))
            return false;
    }
    return true;
}
