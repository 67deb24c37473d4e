/* How a texture's channels become those of the DDS format that it is written in. */
#ifndef EMBM_FILES_IMAGE_DDS_CHANNELS_H
#define EMBM_FILES_IMAGE_DDS_CHANNELS_H

#include "files/image/dds_formats.h"

enum { CHANNEL_NONE = -1 };

/* Each channel is source * scale + offset, or the offset alone if its source is CHANNEL_NONE. */
typedef struct {
    int count;
    struct {
        int source;
        float scale, offset;
    } channels[4];
} ChannelMap;

/* Channels come and go as in image_convert(). An unsigned sample stands for a signed value with its
 * middle code as zero: 128 + 127 v in 8 bits, and (v + 1) / 2 in a float. */
ChannelMap channel_map_make(const Texture *texture, const DdsFormat *format);

/* Fills the whole batch from row y, from x on. Past the image's edges, the last texels repeat. */
void channel_map_read(const ChannelMap *map, const Image *image, int x, int y, Batch *batch);

#endif
