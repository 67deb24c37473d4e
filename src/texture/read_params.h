/* What the user must tell about an image file, because the file does not say it. */
#ifndef EMBM_TEXTURE_READ_PARAMS_H
#define EMBM_TEXTURE_READ_PARAMS_H

#include "base/options.h"

typedef enum { ATI2_XY, ATI2_YX } Ati2Order;
typedef enum { BYTES_AUTO, BYTES_LITTLE, BYTES_BIG } ByteOrder;

/* All zeros is the default. */
typedef struct {
    int raw_size[2];      /* the width and height of a raw file that is not square */
    bool prefer_color;    /* a raw file of 4 N^2 bytes is RGBA, not heights of side 2N */
    bool dxt5nm;          /* x is in alpha and y in green: give an ordinary RGB normal map */
    Ati2Order ati2_order; /* of the two halves of a block, in a DDS file with the FourCC ATI2 */
    ByteOrder byte_order; /* of a raw file */
    bool keep_faces;      /* never exchange or turn a sky's faces, and do not test their edges */
} ReadParams;

/* The options whose offsets are into a ReadParams. */
extern const Option read_options[];

#endif
