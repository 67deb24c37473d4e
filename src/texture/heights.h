/* From a file that was given as heights to the surface that normals are made from. */
#ifndef EMBM_TEXTURE_HEIGHTS_H
#define EMBM_TEXTURE_HEIGHTS_H

#include "texture/normals.h"
#include "texture/texture.h"

/* Whether a picture that could be either holds normals, and not heights. */
bool texture_holds_normals(const Texture *texture);

/* Changes a flat texture, as it was read, into heights for normals_from_heights(). This is the work
 * that does not depend on the depth, the scale or the kernel. `name` is for notices. */
bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error);

#endif
