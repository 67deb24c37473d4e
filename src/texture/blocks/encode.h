/* The encoders of BC1 to BC5. BC1 comes out opaque; bc5s is the signed form. */
#ifndef EMBM_TEXTURE_BLOCKS_ENCODE_H
#define EMBM_TEXTURE_BLOCKS_ENCODE_H

#include "texture/blocks/blocks.h"

BlockEncoder bc1_encode, bc3_encode, bc4_encode, bc5_encode, bc5s_encode;

#endif
