/* The start of a DDS file, which says what the rest holds. */
#ifndef EMBM_FILES_IMAGE_DDS_HEADER_H
#define EMBM_FILES_IMAGE_DDS_HEADER_H

#include <stdio.h>

#include "files/image/dds_formats.h"

typedef struct {
    DdsFormat format;
    int width, height;
    int faces, levels;
    const uint8_t *palette; /* 256 RGBA colours that the texels' bytes pick from, or NULL */
    size_t start;           /* of the texels: face after face, each with all its levels */
    size_t face_size;       /* from one face to the next */
    size_t row_padding;     /* only in a file of one level */
} DdsContents;

/* The most that comes before the texels: the header and a palette. */
enum { DDS_HEAD_SIZE = 128 + 256 * 4 };

/* `data` is the head of a file of `size` bytes. On success the texture's size is within the limits,
 * and all that `contents` describes lies in the file. */
bool dds_header_read(const uint8_t *data, size_t size, DdsContents *contents, Error *error);

/* Writes the Direct3D 9 header, which every reader knows. The format exists in Direct3D 9. */
void dds_header_write(FILE *stream, const DdsFormat *format, const Texture *texture);

static inline int dds_level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

#endif
