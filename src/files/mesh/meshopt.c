/* EXT_meshopt_compression and KHR_meshopt_compression, through meshoptimizer. */
#ifdef HAVE_JSON

#include <meshoptimizer.h>

#include "files/mesh/gltf.h"

/* The library asserts the conditions that the extension sets, so they are tested first. */
static bool stream_decode(const json_t *mode, Bytes packed, void *to, size_t count, size_t stride)
{
    const bool of_indices = stride == 2 || stride == 4;
    if (text_is(mode, "ATTRIBUTES") && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(to, count, stride, packed.data, packed.size) == 0;
    if (text_is(mode, "TRIANGLES") && of_indices && count % 3 == 0)
        return meshopt_decodeIndexBuffer(to, count, stride, packed.data, packed.size) == 0;
    return text_is(mode, "INDICES") && of_indices &&
           meshopt_decodeIndexSequence(to, count, stride, packed.data, packed.size) == 0;
}

static bool filter_undo(const json_t *filter, void *data, size_t count, size_t stride)
{
    if (text_is(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (text_is(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (text_is(filter, "EXPONENTIAL") && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
#if MESHOPTIMIZER_VERSION >= 250
    else if (text_is(filter, "COLOR") && (stride == 4 || stride == 8))
        meshopt_decodeFilterColor(data, count, stride);
#endif
    else
        return !filter || text_is(filter, "NONE");
    return true;
}

bool gltf_decompress(Gltf *gltf, const json_t *extension, Bytes packed, Bytes *bytes)
{
    enum { ATTRIBUTES_VERSION_1 = 0xA1 }; /* the stream's first byte */
    const uint64_t count = integer_of(member(extension, "count"));
    const uint64_t stride = integer_of(member(extension, "byteStride"));
    const json_t *filter = member(extension, "filter");
    if (count == 0 || stride == 0 || stride > 256 || packed.size == 0)
        return GLTF_DAMAGED(gltf, "a compressed buffer view has the wrong size");
    uint8_t *data = gltf_alloc(gltf, count, stride);
    if (!data)
        return false;
    if (stream_decode(member(extension, "mode"), packed, data, count, stride) &&
        filter_undo(filter, data, count, stride)) {
        *bytes = (Bytes){data, count * stride};
        return true;
    }
    if (MESHOPTIMIZER_VERSION < 250 &&
        (packed.data[0] == ATTRIBUTES_VERSION_1 || text_is(filter, "COLOR")))
        return FAIL(gltf->error, "uses parts of KHR_meshopt_compression that need meshoptimizer "
                                 "0.25; build with that, or pack it with EXT_meshopt_compression");
    return GLTF_DAMAGED(gltf, "a compressed buffer view cannot be decoded");
}

#endif
