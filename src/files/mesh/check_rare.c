/* Rarer formats in which a cut-off file makes Assimp crash or hang. */
#include <string.h>

#include "files/mesh/check.h"
#include "files/source.h"

/* A Half-Life model gives its length after its magic, its version and a name of 64 bytes. */
bool mesh_check_half_life(Scanner *scanner, Error *error)
{
    enum { LENGTH_AT = 72 };
    const uint8_t *header = scanner_take(scanner, LENGTH_AT + 4);
    return (header && little_endian_32(header + LENGTH_AT) <= scanner->extent.size) ||
           FAIL(error, MESH_CUT_OFF);
}

/* Goes past the next `ending`, of one or two characters, or else to the end of the file. */
static void scanner_skip_past(Scanner *scanner, const char *ending)
{
    const size_t length = strlen(ending);
    char last[2] = {0};
    for (const uint8_t *next; (next = scanner_take(scanner, 1));) {
        last[0] = last[1];
        last[1] = (char)*next;
        if (memcmp(last + 2 - length, ending, length) == 0)
            return;
    }
}

/* OpenGEX is a list of structures in braces, with C's strings and comments. */
bool mesh_check_opengex(Scanner *scanner, Error *error)
{
    const char line_end[] = {scanner->line_break, '\0'};
    int64_t depth = 0;
    uint8_t last = 0;
    for (const uint8_t *next; (next = scanner_take(scanner, 1));) {
        const uint8_t c = *next;
        if (c == '"')
            scanner_skip_past(scanner, "\"");
        if (c == '/' && (next = scanner_take(scanner, 1)))
            scanner_skip_past(scanner, *next == '*' ? "*/" : line_end);
        else if (c > ' ')
            last = c;
        depth += (c == '{') - (c == '}');
    }
    return (depth == 0 && last == '}') || FAIL(error, "is cut off");
}

/* The tokens of Direct3D's binary X format that have data or nest. */
enum { X_NAME = 1, X_STRING, X_INTEGER, X_GUID = 5, X_INTEGERS, X_FLOATS, X_OPEN = 10, X_CLOSE };

/* Goes past a token's data. Returns whether it is all there. */
static bool x_data_skip(Scanner *scanner, unsigned token, unsigned float_size)
{
    const uint64_t item_sizes[] = {
        [X_NAME] = 1, [X_STRING] = 1, [X_INTEGERS] = 4, [X_FLOATS] = float_size};
    if (token == X_INTEGER || token == X_GUID)
        return scanner_take(scanner, token == X_GUID ? 16 : 4);
    if (token > X_FLOATS || item_sizes[token] == 0)
        return true;
    const uint8_t *count = scanner_take(scanner, 4);
    const uint64_t size = count ? little_endian_32(count) * item_sizes[token] : UINT64_MAX;
    if (size > scanner_left(scanner))
        return false;
    scanner_seek(scanner, scanner->extent.size - scanner_left(scanner) + size);
    return true;
}

/* The header is such as "xof 0303bin 0032": a version, the form and the bits in a float. */
bool mesh_check_x(Scanner *scanner, Error *error)
{
    const uint8_t *header = scanner_take(scanner, 16);
    if (!header || memcmp(header + 8, "bin ", 4) != 0)
        return true;
    const unsigned float_size = memcmp(header + 12, "0064", 4) == 0 ? 8 : 4;
    int64_t depth = 0;
    for (const uint8_t *next; (next = scanner_take(scanner, 2));) {
        const unsigned token = little_endian_16(next);
        depth += (token == X_OPEN) - (token == X_CLOSE);
        if (!x_data_skip(scanner, token, float_size))
            return FAIL(error, MESH_CUT_OFF);
    }
    return depth <= 0 || FAIL(error, "is cut off");
}
