#include "files/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"

enum { MEMORY_LIMIT = 512 << 20 }; /* of a file that is held in memory as a whole */

Source source_of_memory(const uint8_t *data, size_t size)
{
    return (Source){
        .next = data, .end = size ? data + size : data, .end_position = size, .size = size};
}

/* Readers need a length and must seek, so standard input is read to its end first. The bytes stay
 * in memory, because the window may load it again. */
static bool standard_input_open(Source *source, Error *error)
{
    static Bytes held;
    if (system_is_terminal(stdin))
        return FAIL(error, "is a terminal; send a picture through a pipe");
    while (!feof(stdin) && held.size <= MEMORY_LIMIT) {
        const size_t more = held.size / 4 + SOURCE_BUFFER_SIZE;
        uint8_t *data = memory_resize(held.data, held.size + more, 1, error);
        if (!data)
            return false;
        held = (Bytes){data, held.size + fread(data + held.size, 1, more, stdin)};
        if (ferror(stdin))
            return FAIL(error, "%s", strerror(errno));
    }
    *source = source_of_memory(held.data, held.size);
    return held.size <= MEMORY_LIMIT ||
           FAIL(error, "is over the limit of %d MiB; save it as a file", MEMORY_LIMIT >> 20);
}

bool source_open(Source *source, const char *path, Error *error)
{
    if (strcmp(path, "-") == 0)
        return (input_protect(path, error) && standard_input_open(source, error)) ||
               FAIL_IN(error, "standard input");
    *source = (Source){.path = path};
    source->stream = input_open(path, &source->size, error);
    if (!source->stream)
        return false;
    source->next = source->end = source->buffer = memory_alloc(SOURCE_BUFFER_SIZE, 1, error);
    if (source->buffer)
        return true;
    source_close(source);
    return FAIL_IN(error, path);
}

void source_close(Source *source)
{
    if (source->stream)
        fclose(source->stream);
    free(source->buffer);
}

uint64_t source_position(const Source *source)
{
    return source->end_position - (uint64_t)(source->end - source->next);
}

uint64_t source_left(const Source *source)
{
    return source->size - source_position(source);
}

void source_seek(Source *source, uint64_t position)
{
    if (position > source->size)
        position = source->size;
    const uint64_t held = source->stream ? (uint64_t)(source->end - source->buffer) : source->size;
    if (position <= source->end_position && source->end_position - position <= held) {
        source->next = source->end - (source->end_position - position);
    } else {
        source->next = source->end = source->buffer;
        source->end_position = position;
    }
}

size_t source_read_at(const Source *source, uint64_t position, void *bytes, size_t size)
{
    if (position >= source->size)
        return 0;
    if (size > source->size - position)
        size = source->size - position;
    if (!source->stream) {
        memcpy(bytes, source->end - (source->size - position), size);
        return size;
    }
    return system_read_at(source->stream, position, bytes, size);
}

bool source_fill(Source *source)
{
    if (source->next == source->end && source->stream) {
        const size_t count =
            source_read_at(source, source->end_position, source->buffer, SOURCE_BUFFER_SIZE);
        source->next = source->buffer;
        source->end = source->buffer + count;
        source->end_position += count;
    }
    return source->next < source->end;
}

size_t source_read(Source *source, void *bytes, size_t size)
{
    if (size >= SOURCE_BUFFER_SIZE) { /* bypasses the buffer */
        size = source_read_at(source, source_position(source), bytes, size);
        source_seek(source, source_position(source) + size);
        return size;
    }
    size_t done = 0;
    while (done < size && source_fill(source)) {
        const size_t buffered = (size_t)(source->end - source->next);
        const size_t count = buffered < size - done ? buffered : size - done;
        memcpy((uint8_t *)bytes + done, source->next, count);
        source->next += count;
        done += count;
    }
    return done;
}

bool source_take(Source *source, void *bytes, size_t size, Error *error)
{
    return source_read(source, bytes, size) == size || FAIL(error, CUT_OFF);
}

uint8_t *source_copy(const Source *source, Error *error)
{
    if (source->size > MEMORY_LIMIT) {
        error_set(error, "is over the limit of %d MiB for its format", MEMORY_LIMIT >> 20);
        return NULL;
    }
    const size_t size = (size_t)source->size;
    uint8_t *bytes = memory_alloc(size, 1, error);
    if (!bytes || source_read_at(source, 0, bytes, size) == size)
        return bytes;
    free(bytes);
    error_set(error, CUT_OFF);
    return NULL;
}
