/* glTF's buffers, buffer views and accessors (section 3.6). */
#include <stdlib.h>
#include <string.h>

#include "files/mesh/gltf.h"

enum { ALLOWANCE_AT_LEAST = 256 << 20, ALLOWANCE_A_BYTE = 128 };

json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *index)
{
    json_t *item = index ? json_array_get(member(gltf->root, list), integer_of(index)) : NULL;
    if (json_is_object(item))
        return item;
    error_set(gltf->error, "is damaged: it refers to an entry of \"%s\" that does not exist", list);
    return NULL;
}

bool gltf_spend(Gltf *gltf, uint64_t bytes)
{
    gltf->spent += bytes;
    return gltf->spent <= ALLOWANCE_AT_LEAST + ALLOWANCE_A_BYTE * gltf->bytes_read ||
           FAIL(gltf->error, "is over the limit: it unpacks to more than %d times its size",
                ALLOWANCE_A_BYTE);
}

void *gltf_alloc(Gltf *gltf, uint64_t count, size_t size)
{
    return gltf_spend(gltf, count * size) ? import_alloc(gltf->import, count, size, gltf->error)
                                          : NULL;
}

static bool bytes_read(Gltf *gltf, const Source *source, uint64_t start, uint64_t size,
                       Bytes *bytes)
{
    if (start + size > source->size)
        return FAIL(gltf->error, MESH_CUT_OFF);
    uint8_t *data = import_alloc(gltf->import, size, 1, gltf->error);
    if (data)
        *bytes = (Bytes){data, source_read_at(source, start, data, size)};
    gltf->bytes_read += size;
    return data != NULL;
}

static bool buffer_read(Gltf *gltf, const json_t *buffer, bool is_first, Bytes *bytes)
{
    const char *uri = json_string_value(member(buffer, "uri"));
    const uint64_t size = integer_of(member(buffer, "byteLength"));
    if (uri && strncmp(uri, "data:", 5) == 0)
        return gltf_data_uri(gltf, uri, bytes);
    if (!uri && is_first && gltf->binary_start)
        return size <= gltf->binary_size
                   ? bytes_read(gltf, gltf->source, gltf->binary_start, size, bytes)
                   : FAIL(gltf->error, MESH_CUT_OFF);
    if (!uri || !gltf->source->path)
        return GLTF_DAMAGED(gltf, "a buffer has no data");
    char *path = mesh_find_file(gltf->source->path, uri, true, gltf->error);
    Source source;
    bool ok = path && source_open(&source, path, gltf->error);
    if (ok) {
        ok = bytes_read(gltf, &source, 0, size, bytes) || FAIL_IN(gltf->error, path);
        source_close(&source);
    }
    free(path);
    return ok;
}

/* The bytes that an object's buffer, byteOffset and byteLength name. */
static bool range_find(Gltf *gltf, const json_t *object, Bytes *bytes)
{
    const json_t *index = member(object, "buffer"), *buffer = gltf_item(gltf, "buffers", index);
    Bytes *whole = buffer ? &gltf->buffers[integer_of(index)] : NULL;
    if (!whole || (!whole->data && !buffer_read(gltf, buffer, whole == gltf->buffers, whole)))
        return false;
    const uint64_t start = integer_of(member(object, "byteOffset"));
    const uint64_t size = integer_of(member(object, "byteLength"));
    if (start + size > whole->size)
        return GLTF_DAMAGED(gltf, "a buffer view runs past the end of its buffer");
    *bytes = (Bytes){whole->data + start, size};
    return true;
}

#ifndef HAVE_MESHOPT
bool gltf_decompress(Gltf *gltf, const json_t *extension, Bytes packed, Bytes *bytes)
{
    (void)extension, (void)packed, (void)bytes;
    return FAIL(gltf->error, "this build cannot read EXT_meshopt_compression; install "
                             "libmeshoptimizer-dev and build again");
}
#endif

/* If a compressed view cannot be decoded, uses its uncompressed copy, if the file has one. */
bool gltf_view(Gltf *gltf, const json_t *index, Bytes *bytes)
{
    const json_t *view = gltf_item(gltf, "bufferViews", index);
    if (!view)
        return false;
    Bytes *own = &gltf->views[integer_of(index)], packed;
    const json_t *extension = extension_of(view, "EXT_meshopt_compression");
    extension = extension ? extension : extension_of(view, "KHR_meshopt_compression");
    if (!own->data && extension &&
        !(range_find(gltf, extension, &packed) && gltf_decompress(gltf, extension, packed, own)) &&
        !member(json_array_get(member(gltf->root, "buffers"), integer_of(member(view, "buffer"))),
                "uri"))
        return false;
    if (!own->data && !range_find(gltf, view, own))
        return false;
    *bytes = *own;
    return true;
}

/* Elements as they lie in a buffer view. */
typedef struct {
    const uint8_t *bytes;
    size_t stride, size; /* in bytes: from element to element, and of a component */
    uint64_t type;
    bool normalized;
} Elements;

/* `place` has the bufferView and byteOffset, and `format` the componentType. */
static bool elements_find(Gltf *gltf, const json_t *place, const json_t *format, uint64_t count,
                          uint32_t width, Elements *elements)
{
    const uint64_t type = integer_of(member(format, "componentType"));
    if (type < BYTE || type > FLOAT || type == UNSIGNED_SHORT + 1 ||
        (width == 1 && (type == BYTE || type == SHORT || type == FLOAT)))
        return GLTF_DAMAGED(gltf, "an accessor has the wrong component type");
    const json_t *index = member(place, "bufferView");
    Bytes view;
    if (!gltf_view(gltf, index, &view))
        return false;
    const size_t size = type >= UNSIGNED_INT ? 4 : type >= SHORT ? 2 : 1;
    const uint64_t given = integer_of(member(gltf_item(gltf, "bufferViews", index), "byteStride"));
    const uint64_t stride = given && width > 1 ? given : size * width;
    const uint64_t start = integer_of(member(place, "byteOffset"));
    if (stride < size * width || stride > UINT16_MAX || count > view.size ||
        start + (count ? stride * (count - 1) + size * width : 0) > view.size)
        return GLTF_DAMAGED(gltf, "an accessor does not fit in its buffer view");
    *elements = (Elements){view.data + start, stride, size, type,
                           json_is_true(member(format, "normalized"))};
    return true;
}

static uint32_t component_bits(const Elements *elements, size_t element, size_t component)
{
    const uint8_t *at = elements->bytes + element * elements->stride + component * elements->size;
    return elements->size == 4   ? little_endian_32(at)
           : elements->size == 2 ? little_endian_16(at)
                                 : *at;
}

/* Section 3.11 gives the divisors of normalised integers. */
static float component_value(const Elements *elements, uint32_t bits)
{
    float value = 0;
    if (elements->type == FLOAT)
        return *(float *)memcpy(&value, &bits, sizeof value);
    const bool is_signed = elements->type == BYTE || elements->type == SHORT;
    const uint32_t most = UINT32_MAX >> (32 - 8 * elements->size + is_signed);
    value = bits > most ? (float)bits - 2 * ((float)most + 1) : (float)bits;
    return elements->normalized ? glm_max(value / (float)most, -1) : value;
}

static void element_copy(const Elements *elements, size_t from, uint32_t width, void *values,
                         size_t to)
{
    if (width == 1)
        ((uint32_t *)values)[to] = component_bits(elements, from, 0);
    for (size_t i = 0; width > 1 && i < width; i++)
        ((float *)values)[to * width + i] =
            component_value(elements, component_bits(elements, from, i));
}

/* Section 3.6.2.3: a list of indices, and a list of the elements to put at those indices. */
static bool sparse_apply(Gltf *gltf, const json_t *object, const Accessor *accessor, void *values)
{
    const json_t *sparse = member(object, "sparse"), *indices = member(sparse, "indices");
    const uint64_t count = integer_of(member(sparse, "count"));
    Elements places, elements;
    if (!elements_find(gltf, indices, indices, count, 1, &places) ||
        !elements_find(gltf, member(sparse, "values"), object, count, accessor->width, &elements))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t place = component_bits(&places, i, 0);
        if (place >= accessor->count || count > accessor->count)
            return GLTF_DAMAGED(gltf, "a sparse accessor names an element that does not exist");
        element_copy(&elements, i, accessor->width, values, place);
    }
    return true;
}

/* Floats and 32-bit indices stay where they are in the buffer. Without a view, all are zero. */
static bool accessor_read(Gltf *gltf, const json_t *object, Accessor *accessor)
{
    const uint32_t count = accessor->count, width = accessor->width;
    Elements elements = {0};
    if (member(object, "bufferView") &&
        !elements_find(gltf, object, object, count, width, &elements))
        return false;
    if (elements.type == (width == 1 ? UNSIGNED_INT : FLOAT) && !member(object, "sparse") &&
        ((uintptr_t)elements.bytes | elements.stride) % 4 == 0) {
        accessor->values = elements.bytes;
        accessor->stride = elements.stride / 4;
        return true;
    }
    void *values = gltf_alloc(gltf, count, sizeof(float) * width);
    if (values && !elements.bytes)
        memset(values, 0, sizeof(float) * width * count);
    for (size_t i = 0; values && elements.bytes && i < count; i++)
        element_copy(&elements, i, width, values, i);
    if (!values || (member(object, "sparse") && !sparse_apply(gltf, object, accessor, values)))
        return false;
    accessor->values = values;
    accessor->stride = width;
    return true;
}

const Accessor *gltf_accessor(Gltf *gltf, const json_t *index, uint32_t count, uint32_t width)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const json_t *object = gltf_item(gltf, "accessors", index);
    if (!object)
        return NULL;
    Accessor *accessor = &gltf->accessors[integer_of(index)];
    const uint64_t own_count = integer_of(member(object, "count"));
    for (uint32_t i = 1; !accessor->width && i < COUNT_OF(types); i++)
        accessor->width = types[i] && text_is(member(object, "type"), types[i]) ? i : 0;
    if (own_count < count || accessor->width < width || (width == 1 && accessor->width > 1)) {
        error_set(gltf->error, "is damaged: an accessor has the wrong type or count for its use");
        return NULL;
    }
    accessor->count = (uint32_t)own_count;
    return accessor->values || accessor_read(gltf, object, accessor) ? accessor : NULL;
}
