/* The start of a DDS file, which says what the rest holds. */
#ifndef EMBM_FILES_IMAGE_DDS_HEADER_H
#define EMBM_FILES_IMAGE_DDS_HEADER_H

#include "files/image/dds_formats.h"
#include "files/source.h"

typedef struct {
    DdsFormat format;
    int width, height;
    int faces, levels;
    const char *swizzle;     /* of DXT5: what red, green, blue and alpha hold; or NULL */
    bool is_ati2;            /* the FourCC is ATI2, which may store x or y first */
    bool has_palette;        /* a texel's first byte picks a colour, and a second is its alpha */
    uint8_t palette[256][4]; /* RGBA */
    size_t face_size;        /* the bytes of one face with all its levels */
    size_t row_padding;      /* only in a file of one level */
} DdsContents;

/* Moves the source on to the texels. On success the texture's size is within the limits, and all
 * that `contents` describes lies in the file. */
bool dds_header_read(Source *source, DdsContents *contents, Error *error);

/* Writes the Direct3D 9 header, which every reader knows. `format` is one that embm writes. */
void dds_header_write(FILE *stream, const DdsFormat *format, const Texture *texture);

#endif
