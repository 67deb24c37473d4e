/* The key to the lod view's colours. */
#ifndef EMBM_APP_LEGEND_H
#define EMBM_APP_LEGEND_H

#include "scene/frame.h"

/* Draws the key in the lower left corner, if the frame is a lod view and the picture has room. */
void legend_draw(Image *picture, const Frame *frame);

#endif
