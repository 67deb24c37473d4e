#include "texture/formats/source.h"

#include <string.h>

uint64_t source_left(const Source *source)
{
    return source->size - source->position;
}

void source_seek(Source *source, uint64_t position)
{
    source->position = position < source->size ? position : source->size;
    if (source->stream && fseek(source->stream, (long)source->position, SEEK_SET) != 0)
        source->position = source->size;
}

size_t source_read(Source *source, void *bytes, size_t size)
{
    if (size > source_left(source))
        size = source_left(source);
    if (source->stream)
        size = fread(bytes, 1, size, source->stream);
    else if (size > 0)
        memcpy(bytes, source->data + source->position, size);
    source->position += size;
    return size;
}

bool source_take(Source *source, void *bytes, size_t size, Error *error)
{
    return source_read(source, bytes, size) == size || FAIL(error, CUT_OFF);
}

int source_byte(Source *source)
{
    uint8_t byte = 0;
    return source_read(source, &byte, 1) ? byte : EOF;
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
