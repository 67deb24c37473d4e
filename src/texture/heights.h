/* From a file that was given as heights to the surface that normals are made from. */
#ifndef EMBM_TEXTURE_HEIGHTS_H
#define EMBM_TEXTURE_HEIGHTS_H

#include "texture/normals.h"
#include "texture/texture.h"

/* Whether a picture that could be either holds normals, and not heights. */
bool texture_holds_normals(const Texture *texture);

/* Changes a flat texture, as it was read, into one channel of heights for normals_from_heights().
 * This is the work that does not depend on the depth, the scale or the kernel: it finds a shape in
 * alpha, applies the range, and smooths terraces. `name` is for notices. */
bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error);

/* Only the range, for a grey image of floats; any other texture stays as it is. No-data texels
 * become NaN. If range[0] is NaN, values that go outside 0..1 are stretched to it, with a notice.
 */
bool heights_stretch(Texture *texture, const float range[2], const char *name, Error *error);

/* For a file without a header. Swaps the bytes of 16-bit grey, with a notice, if that makes the
 * image far smoother. Any other image stays as it is. */
void heights_fix_byte_order(Image *image, const char *name);

#endif
