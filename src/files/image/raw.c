/* Files without a header: the length gives the size, and what a texel is. */
#include <math.h>

#include "base/text.h"
#include "files/image/formats.h"
#include "files/image/rows.h"
#include "texture/guess.h"

typedef struct {
    const char *extension;
    RowLayout layouts[4];    /* the first that fits is taken; unused ones are zeros */
    const char *texel_sizes; /* for errors */
    const char *square_lengths;
} RawKind;

static const RawKind kinds[] = {
    {"r16", {{.channels = 1, .type = SAMPLE_U16}}, "2", "2N^2"},
    {"r32", {{.channels = 1, .type = SAMPLE_F32}}, "4", "4N^2"},
    {"raw",
     {{.channels = 1}, {.channels = 1, .type = SAMPLE_U16}, {.channels = 3}, {.channels = 4}},
     "1, 2, 3 or 4",
     "N^2, 2N^2, 3N^2 or 4N^2"},
};

static const RawKind *kind_of(const char *extension)
{
    const RawKind *kind = kinds;
    while (kind < &kinds[COUNT_OF(kinds) - 1] && !text_same(kind->extension, extension))
        kind++;
    return kind;
}

/* Whether the file is whole rows in this layout: a square, unless a size was named. */
static bool layout_fits(const Source *source, const int named[2], RowLayout layout, int64_t *width,
                        int64_t *height)
{
    const uint64_t texel_size = (uint64_t)layout.channels * sample_size(layout.type);
    if (texel_size == 0 || source->size % texel_size != 0)
        return false;
    const uint64_t texels = source->size / texel_size;
    *width = named[0] ? named[0] : llround(sqrt((double)texels));
    *height = named[0] ? named[1] : *width;
    return (uint64_t)*width * (uint64_t)*height == texels;
}

bool raw_read(Source *source, const char *name, const ReadParams *params, Image *image,
              Error *error)
{
    const RawKind *kind = kind_of(path_extension(name));
    const int *named = params->raw_size;
    const size_t count = COUNT_OF(kind->layouts);
    for (size_t i = 0; i < count; i++) {
        /* Only the first and the last can both fit: (2N)^2 is 4N^2. */
        RowLayout layout = kind->layouts[params->prefer_color ? count - 1 - i : i];
        int64_t width = 0, height = 0;
        if (!layout_fits(source, named, layout, &width, &height))
            continue;
        layout.big_endian = params->byte_order == BYTES_BIG;
        if (!rows_read(source, width, height, layout, image, error))
            return false;
        if (params->byte_order != BYTES_AUTO || layout.type != SAMPLE_U16 ||
            !bytes_look_swapped(image))
            return true;
        notice("%s: is noise as little-endian, so it is read as big-endian; --byte-order names the "
               "order",
               name);
        layout.big_endian = true;
        image_free(image);
        source_seek(source, 0);
        return rows_read(source, width, height, layout, image, error);
    }
    const unsigned long long length = source->size;
    if (named[0])
        return FAIL(error,
                    "%llu bytes are not %d x %d texels of %s bytes; check --raw-size, or whether "
                    "the file is cut off",
                    length, named[0], named[1], kind->texel_sizes);
    return FAIL(error,
                "%llu bytes are not a square raw image (%s bytes); if the file is not cut off, "
                "name its shape with --raw-size WxH",
                length, kind->square_lengths);
}

bool raw_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    RowLayout layout = kind_of(extension)->layouts[0];
    if (layout.type == SAMPLE_U8 && image->channels > 1)
        layout.channels = image->channels == 4 ? 4 : 3;
    else if (layout.type == SAMPLE_U8 && image->type != SAMPLE_U8)
        layout.type = SAMPLE_U16;
    return rows_write(stream, image, layout, error);
}
