#include "render/cpu/cache.h"

#include <stdlib.h>

#include "base/memory.h"

/* How much is kept of what the present frame does not use, for callers that switch to and fro. */
enum { IDLE_ENTRY_LIMIT = 32, IDLE_TEXEL_LIMIT = 24 << 20 };

struct CacheEntry {
    CacheEntry *older;
    uint64_t serial;
    const Texture *requested; /* NULL unless the present frame uses it */
    Padded padded;
};

bool cache_request(Cache *cache, const Texture *texture, Wrap wrap, const Padded **padded,
                   Error *error)
{
    *padded = NULL;
    if (!texture)
        return true;

    CacheEntry **link = &cache->newest;
    while (*link && ((*link)->serial != texture->serial || (*link)->padded.wrap != wrap))
        link = &(*link)->older;

    CacheEntry *entry = *link;
    if (entry) {
        *link = entry->older;
    } else {
        entry = memory_alloc(1, sizeof *entry, error);
        if (!entry)
            return false;
        *entry = (CacheEntry){.serial = texture->serial, .padded.wrap = wrap};
    }
    entry->requested = texture;
    entry->older = cache->newest;
    cache->newest = entry;
    *padded = &entry->padded;
    return true;
}

static void entry_remove(CacheEntry **link)
{
    CacheEntry *entry = *link;
    *link = entry->older;
    free(entry->padded.texels);
    free(entry);
}

static void cache_trim(Cache *cache)
{
    size_t entries = 0, texels = 0;
    for (CacheEntry **link = &cache->newest; *link;) {
        CacheEntry *entry = *link;
        if (!entry->requested) {
            if (entries == IDLE_ENTRY_LIMIT || texels + entry->padded.count > IDLE_TEXEL_LIMIT) {
                entry_remove(link);
                continue;
            }
            entries++;
            texels += entry->padded.count;
        }
        link = &entry->older;
    }
}

bool cache_fill(Cache *cache, bool ok, Error *error)
{
    cache_trim(cache);
    for (CacheEntry *entry = cache->newest; entry; entry = entry->older) {
        if (ok && entry->requested && !entry->padded.texels)
            ok = padded_create(entry->requested, entry->padded.wrap, &entry->padded, error);
        entry->requested = NULL;
    }
    return ok;
}

void cache_free(Cache *cache)
{
    while (cache->newest)
        entry_remove(&cache->newest);
}
