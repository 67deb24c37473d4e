#include "files/source.h"

#include <stdlib.h>
#include <string.h>

#include "files/input.h"

Source source_of_memory(const uint8_t *data, size_t size)
{
    return (Source){
        .next = data, .end = size ? data + size : data, .end_position = size, .size = size};
}

bool source_open(Source *source, const char *path, Error *error)
{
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
    if (size >= SOURCE_BUFFER_SIZE) { /* not worth a copy */
        size = source_read_at(source, source_position(source), bytes, size);
        source_seek(source, source_position(source) + size);
        return size;
    }
    size_t done = 0;
    while (done < size && source_fill(source)) {
        const size_t in_hand = (size_t)(source->end - source->next);
        const size_t count = in_hand < size - done ? in_hand : size - done;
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

bool source_check_promise(const Source *source, int64_t width, int64_t height, double least_bits,
                          Error *error)
{
    if (!image_check_size(width, height, error))
        return false;
    if ((double)(width * height) * least_bits > (double)source_left(source) * 8)
        return FAIL(error, "is cut off: %llu bytes cannot hold the %d x %d texels in its header",
                    (unsigned long long)source->size, (int)width, (int)height);
    return true;
}
