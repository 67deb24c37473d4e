/* The decoders of BC1 to BC5. A name that ends in s is the signed form. */
#ifndef EMBM_TEXTURE_BLOCKS_S3TC_H
#define EMBM_TEXTURE_BLOCKS_S3TC_H

#include "texture/blocks/blocks.h"

BlockDecoder bc1_decode, bc2_decode, bc3_decode, rxgb_decode, dxt5nm_decode;
BlockDecoder bc4_decode, bc4s_decode, bc5_decode, bc5s_decode;

#endif
