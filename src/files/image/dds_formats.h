/* The texel formats of DDS files, and the names and numbers that a header calls them by. */
#ifndef EMBM_FILES_IMAGE_DDS_FORMATS_H
#define EMBM_FILES_IMAGE_DDS_FORMATS_H

#include "files/image/fields.h"
#include "texture/blocks/blocks.h"

typedef struct {
    const char *option; /* its name after --format; NULL if embm does not write it */
    const char *name;   /* Direct3D 9's where it has one; a block format's is its FourCC */
    uint8_t d3d9;       /* its D3DFORMAT, which some files give as their FourCC */
    uint8_t dxgi[3];    /* its DXGI_FORMATs: plain, typeless and sRGB */
    PixelLayout pixels; /* if there is no codec */
    bool is_premultiplied;
    const BlockCodec *codec; /* NULL for an uncompressed format */
} DdsFormat;

/* The formats that have an `option` come first, so that those names are a list of Choices. */
extern const DdsFormat dds_formats[];

/* These return NULL for a format that is not in the table. */
const DdsFormat *dds_format_of_name(const char *name);
const DdsFormat *dds_format_of_four_cc(uint32_t four_cc);
const DdsFormat *dds_format_of_dxgi(uint32_t number);

/* An image is stored as rows of texels or of blocks, with no padding. */
int dds_row_count(const DdsFormat *format, int height);
size_t dds_row_size(const DdsFormat *format, int width);

/* The bytes of one face's first `levels` levels. */
uint64_t dds_face_size(const DdsFormat *format, int width, int height, int levels);

static inline int dds_level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

/* Of the images that the format decodes to. */
int dds_channels(const DdsFormat *format);
SampleType dds_sample_type(const DdsFormat *format);
bool dds_channel_is_signed(const DdsFormat *format, int channel);

#endif
