/* From a file that was given as bumps to the surface that normals are made from. */
#ifndef EMBM_TEXTURE_HEIGHTS_H
#define EMBM_TEXTURE_HEIGHTS_H

#include "texture/normals.h"
#include "texture/texture.h"

/* For a texture that may hold heights or normals, as params->from or else its content says. Heights
 * go through heights_prepare(), and a normal map stays as it is. `name` is for notices. */
bool bumps_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error);

/* After bumps_prepare(): whether the texture is a normal map, and not heights. */
static inline bool texture_holds_normals(const Texture *prepared)
{
    return prepared->images[0][0].channels > 1;
}

/* Changes a flat texture, as it was read, into one channel of heights for normals_from_heights().
 * This is the work that does not depend on the depth, the scale or the kernel: it finds a shape in
 * alpha, applies the range, and smooths terraces. */
bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error);

/* Applies only the range, to a grey image of floats; any other texture stays as it is. No-data
 * texels become NaN. If range[0] is NaN, values that lie clearly outside 0..1 are stretched to
 * 0..1, with a notice. */
bool heights_stretch(Texture *texture, const float range[2], const char *name, Error *error);

#endif
