/* Keeps padded textures from frame to frame. A frame asks for all its textures and then has the
 * missing ones made, so that those which it no longer needs can be freed first. */
#ifndef EMBM_RENDER_CPU_CACHE_H
#define EMBM_RENDER_CPU_CACHE_H

#include "render/cpu/padded.h"

typedef struct CacheEntry CacheEntry;

/* All zeros is an empty cache. */
typedef struct {
    CacheEntry *newest;
} Cache;

/* Points `*padded` at what cache_fill() will have made ready. No texture gives NULL. */
bool cache_request(Cache *cache, const Texture *texture, Wrap wrap, const Padded **padded,
                   Error *error);

/* Ends a frame's requests, also those of a frame that failed, for which `ok` is false. Returns
 * whether they are all ready. They stay valid until the next call. */
bool cache_fill(Cache *cache, bool ok, Error *error);

void cache_free(Cache *cache);

#endif
