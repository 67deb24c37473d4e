/* A glTF file's outer layers: the GLB container, the JSON, and data URIs. */
#include <stdlib.h>
#include <string.h>

#include "files/mesh/gltf.h"

/* Jansson takes up to about a second and 300 MB for VALUE_LIMIT values. */
enum { TEXT_LIMIT = 512 << 20, VALUE_LIMIT = 4000000 };

/* Jansson copies a string byte by byte, which is slow for a buffer of many megabytes. So each long
 * data URI is replaced by "data:@" and its offset in the text before Jansson sees it. */
enum { LONG_URI = 64 };
#define URI_STAND_IN "data:@"

/* Section 4.4: a header of magic, version and length; then chunks of length, type and bytes.
 * glTF 1 has no chunks, but its JSON and the length of that lie in the same places. */
static bool glb_measure(Gltf *gltf, const uint8_t *header, uint64_t *text_size)
{
    const Source *source = gltf->source;
    *text_size = little_endian_32(header + 12);
    if (little_endian_32(header + 8) > source->size || 20 + *text_size > source->size)
        return FAIL(gltf->error, MESH_CUT_OFF);
    uint8_t chunk[8] = {0};
    source_read_at(source, 20 + *text_size, chunk, sizeof chunk);
    if (memcmp(chunk + 4, "BIN", 4) == 0) {
        gltf->binary_start = 28 + *text_size;
        gltf->binary_size = little_endian_32(chunk);
    }
    return true;
}

static bool text_read(Gltf *gltf)
{
    uint8_t header[24] = {0};
    source_read_at(gltf->source, 0, header, 20);
    uint64_t start = text_bom_size((const char *)header), size = gltf->source->size - start;
    if (memcmp(header, "glTF", 4) == 0) {
        start = 20;
        if (!glb_measure(gltf, header, &size))
            return false;
    }
    if (size > TEXT_LIMIT)
        return FAIL(gltf->error, "is over the limit of %d MiB of JSON", TEXT_LIMIT >> 20);
    if (!(gltf->text.data = import_alloc(gltf->import, size + 1, 1, gltf->error)))
        return false;
    gltf->text.size = source_read_at(gltf->source, start, gltf->text.data, size);
    gltf->text.data[gltf->text.size] = '\0';
    gltf->bytes_read = gltf->text.size;
    return true;
}

/* Copies the string that opens at `at`, or its stand-in. Returns what follows the string. */
static const char *string_copy(const char *text, const char *at, char **to)
{
    const char *end = at + 1 + strcspn(at + 1, "\"\\");
    if (*end == '"' && end - at > LONG_URI && strncmp(at + 1, "data:", 5) == 0) {
        *to += snprintf(*to, LONG_URI, "\"" URI_STAND_IN "%ld\"", (long)(at + 1 - text));
        return end + 1;
    }
    while (*end == '\\' && end[1])
        end += 2 + strcspn(end + 2, "\"\\");
    end += *end != '\0';
    *to = (char *)memcpy(*to, at, (size_t)(end - at)) + (end - at);
    return end;
}

/* Copies the outermost object for Jansson, and refuses one that is cut off or too large before
 * Jansson spends time on it. A name costs as much as a value, and an object or array as three. */
static bool text_shorten(const Gltf *gltf, char *copy, size_t *size)
{
    const char *text = (const char *)gltf->text.data, *at = text;
    if (text[strspn(text, " \t\r\n")] != '{')
        return FAIL(gltf->error, "is not a glTF file");
    char *to = copy;
    for (long depth = 0, values = 0; *at;) {
        if (values + (to - copy) / 16 > VALUE_LIMIT)
            return FAIL(gltf->error, "is over the limit of about 4 million JSON values");
        if (*at == '"') {
            at = string_copy(text, at, &to);
            continue;
        }
        const char c = *to++ = *at++;
        const bool opens = c == '{' || c == '[';
        values += (c == ',' || c == ':') + 2 * opens;
        depth += opens;
        if ((c == '}' || c == ']') && --depth == 0) {
            *size = (size_t)(to - copy);
            return true;
        }
    }
    return FAIL(gltf->error, "is cut off in its JSON");
}

bool gltf_parse(Gltf *gltf)
{
    size_t size = 0;
    char *copy = text_read(gltf) ? memory_resize(NULL, gltf->text.size, 1, gltf->error) : NULL;
    if (copy && text_shorten(gltf, copy, &size)) {
        json_error_t fault;
        gltf->root = json_loadb(copy, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
        if (!gltf->root)
            error_set(gltf->error, "cannot be read as JSON: line %d: %s", fault.line,
                      *fault.text ? fault.text : "out of memory");
    }
    free(copy);
    return gltf->root != NULL;
}

/* RFC 2397, with RFC 4648's base64. */
bool gltf_data_uri(Gltf *gltf, const char *uri, Bytes *bytes)
{
    if (strncmp(uri, URI_STAND_IN, strlen(URI_STAND_IN)) == 0) {
        const unsigned long place = strtoul(uri + strlen(URI_STAND_IN), NULL, 10);
        uri = place < gltf->text.size ? (const char *)gltf->text.data + place : "";
    }
    const char *comma = uri + strcspn(uri, ",\"");
    if (*comma != ',' || comma - uri < 7 || strncmp(comma - 7, ";base64", 7) != 0)
        return FAIL(gltf->error, "has a data URI that is not in base64");
    const size_t length = strcspn(++comma, "\"=");
    uint8_t *data = gltf_alloc(gltf, length / 4 + 1, 3), values[256];
    if (!data)
        return false;
    memset(values, 0xFF, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(int)"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[i]] = i;
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (const uint8_t *c = (const uint8_t *)comma; c < (const uint8_t *)comma + length; c++) {
        if (values[*c] == 0xFF && *c > ' ')
            return GLTF_DAMAGED(gltf, "a data URI is not valid base64");
        if (*c <= ' ')
            continue;
        bits = bits << 6 | values[*c];
        if ((bit_count += 6) >= 8)
            data[size++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    *bytes = (Bytes){data, size};
    return true;
}
