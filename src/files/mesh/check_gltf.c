/* glTF 2.0: the JSON gives the number of triangles before any buffer is read. Whatever else is
 * wrong with it is left for Assimp to name. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/mesh/check.h"
#include "files/source.h"
#include "mesh/mesh.h"

enum { MODE_TRIANGLES = 4 };

/* A JSON value is a pointer to its first character, and NULL stands for one that is absent. */

static const char *json_skip_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* What follows the string that opens here, or NULL if the text ends first. */
static const char *json_skip_string(const char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];)
        at += 2;
    return *at == '"' ? at + 1 : NULL;
}

/* The same for any value. */
static const char *json_skip(const char *at)
{
    if (*at != '{' && *at != '[')
        return *at == '"' ? json_skip_string(at) : at + strcspn(at, ",:]}");
    size_t depth = 0;
    while (at && *(at += strcspn(at, "\"{}[]"))) {
        if (*at == '"') {
            at = json_skip_string(at);
            continue;
        }
        depth = *at == '{' || *at == '[' ? depth + 1 : depth - 1;
        at++;
        if (depth == 0)
            return at;
    }
    return NULL;
}

/* The first item of an array or, with '{', the first key of an object. */
static const char *json_first(const char *value, char opening)
{
    const char *first = value && *value == opening ? json_skip_blanks(value + 1) : NULL;
    return first && *first != ']' && *first != '}' ? first : NULL;
}

/* The next item or key or, with ':', a key's value. */
static const char *json_after(const char *value, char separator)
{
    const char *end = value ? json_skip(value) : NULL;
    return end && *(end = json_skip_blanks(end)) == separator ? json_skip_blanks(end + 1) : NULL;
}

static const char *json_member(const char *object, const char *name)
{
    const size_t length = strlen(name);
    for (const char *key = json_first(object, '{'); key;
         key = json_after(json_after(key, ':'), ','))
        if (*key == '"' && strncmp(key + 1, name, length) == 0 && key[length + 1] == '"')
            return json_after(key, ':');
    return NULL;
}

static uint64_t json_count(const char *value, uint64_t otherwise)
{
    return value && *value >= '0' && *value <= '9' ? strtoull(value, NULL, 10) : otherwise;
}

typedef struct {
    uint64_t *counts;
    size_t size;
} Accessors;

static bool accessors_read(const char *array, Accessors *accessors, Error *error)
{
    size_t size = 0;
    for (const char *item = json_first(array, '['); item; item = json_after(item, ','))
        size++;
    accessors->counts = memory_alloc(size, sizeof(uint64_t), error);
    if (!accessors->counts)
        return false;
    for (const char *item = json_first(array, '['); item; item = json_after(item, ',')) {
        const uint64_t count = json_count(json_member(item, "count"), 0);
        if (!mesh_check_count(count / 3, error))
            return false;
        accessors->counts[accessors->size++] = count;
    }
    return true;
}

/* Section 3.7.2.1: modes below 4 are points and lines, and those above are strips and fans. */
static uint64_t primitive_triangles(const char *primitive, const Accessors *accessors)
{
    const uint64_t mode = json_count(json_member(primitive, "mode"), MODE_TRIANGLES);
    const char *positions = json_member(json_member(primitive, "attributes"), "POSITION");
    const uint64_t index =
        json_count(json_member(primitive, "indices"), json_count(positions, UINT64_MAX));
    const uint64_t count = index < accessors->size ? accessors->counts[index] : 0;
    if (mode < MODE_TRIANGLES || count < 3)
        return 0;
    return mode == MODE_TRIANGLES ? count / 3 : count - 2;
}

static bool json_check(const char *text, Error *error)
{
    const char *root = json_skip_blanks(text);
    if (*root != '{')
        return FAIL(error, "is cut off, or not a glTF file");
    if (!json_skip(root))
        return FAIL(error, "is cut off in its JSON");
    Accessors accessors = {0};
    const bool ok = accessors_read(json_member(root, "accessors"), &accessors, error);
    uint64_t triangles = 0;
    for (const char *mesh = json_first(json_member(root, "meshes"), '['); ok && mesh;
         mesh = json_after(mesh, ','))
        for (const char *primitive = json_first(json_member(mesh, "primitives"), '['); primitive;
             primitive = json_after(primitive, ','))
            triangles += primitive_triangles(primitive, &accessors);
    free(accessors.counts);
    return ok && mesh_check_count(triangles, error);
}

/* Section 4.4: GLB begins with its magic, version and length, then the JSON's length and type. */
bool mesh_check_gltf(Scanner *scanner, Error *error)
{
    enum { HEADER_SIZE = 20 };
    const uint8_t *header = scanner_take(scanner, HEADER_SIZE);
    uint64_t size = scanner->extent.size;
    if (header && memcmp(header, "glTF", 4) == 0) {
        size = little_endian_32(header + 12);
        if (little_endian_32(header + 8) > scanner->extent.size || size > scanner_left(scanner))
            return FAIL(error, MESH_CUT_OFF);
    } else {
        scanner_seek(scanner, 0);
    }
    char *text = memory_alloc(size + 1, 1, error);
    if (!text)
        return false;
    for (uint64_t done = 0; done < size; done += SCANNER_SIZE) {
        const size_t part = size - done < SCANNER_SIZE ? size - done : SCANNER_SIZE;
        const uint8_t *bytes = scanner_take(scanner, part);
        if (!bytes)
            size = done;
        else
            memcpy(text + done, bytes, part);
    }
    text[size] = '\0';
    const bool ok = json_check(text, error);
    free(text);
    return ok;
}
