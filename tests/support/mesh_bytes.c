#include "mesh_bytes.h"

#include <string.h>

const float triangle_corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

void buffer_add(Buffer *buffer, const void *bytes, size_t size)
{
    assert_true(buffer->size + size <= sizeof buffer->bytes);
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

Buffer buffer_of(const char *text)
{
    Buffer buffer = {0};
    buffer_add(&buffer, text, strlen(text));
    return buffer;
}

const char *saved(const char *name, Buffer buffer)
{
    write_file(scratch(name), buffer.bytes, buffer.size);
    return scratch(name);
}

Buffer glb(const char *count, const Bytes *picture)
{
    const uint32_t data_size =
        (uint32_t)(sizeof triangle_corners + (picture ? picture->size : 0) + 3) & ~3U;
    const char *primitive = "{\"attributes\":{\"POSITION\":0},\"material\":0}";
    const char *json = format(
        "{\"asset\":{\"version\":\"2.0\",\"copyright\":\"\\\"}\"},\"scene\":0,"
        "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[%s,%s,%s]}],\"buffers\":[{\"byteLength\":%u}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":%s,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}%s}   ",
        primitive, primitive, primitive, data_size, count,
        picture ? format(",{\"buffer\":0,\"byteOffset\":36,\"byteLength\":%zu}],"
                         "\"images\":[{\"bufferView\":1,\"mimeType\":\"image/png\"}],"
                         "\"textures\":[{\"source\":0}],\"materials\":[{\"pbrMetallicRoughness\":"
                         "{\"baseColorTexture\":{\"index\":0}}}]",
                         picture->size)
                : "],\"materials\":[{}]");
    const uint32_t json_size = (uint32_t)strlen(json) & ~3U;
    Buffer buffer = buffer_of("glTF");
    buffer_add(&buffer, (uint32_t[]){2, 28 + json_size + data_size, json_size}, 12);
    buffer_add(&buffer, "JSON", 4);
    buffer_add(&buffer, json, json_size);
    buffer_add(&buffer, &data_size, 4);
    buffer_add(&buffer, "BIN", 4);
    buffer_add(&buffer, triangle_corners, sizeof triangle_corners);
    if (picture)
        buffer_add(&buffer, picture->data, picture->size);
    buffer.size = 28 + json_size + data_size;
    return buffer;
}
