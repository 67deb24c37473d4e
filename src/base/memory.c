#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "system/system.h"

enum { SPARE_BYTES = 64 };

static bool size_fits(uint64_t count, size_t size)
{
    return size == 0 || count <= SIZE_MAX / 2 / size;
}

static void *memory_report(void *block, uint64_t count, size_t size, Error *error)
{
    if (!block)
        error_set(error, "out of memory (wanted %.1f MiB more)",
                  (double)count * (double)size / (1 << 20));
    return block;
}

void *memory_alloc(uint64_t count, size_t size, Error *error)
{
    void *block = size_fits(count, size) ? system_alloc((size_t)count * size + SPARE_BYTES) : NULL;
    return memory_report(block, count, size, error);
}

void *memory_zeroed(uint64_t count, size_t size, Error *error)
{
    void *block = memory_alloc(count, size, error);
    return block ? memset(block, 0, (size_t)count * size) : NULL;
}

void *memory_resize(void *block, uint64_t count, size_t size, Error *error)
{
    void *resized = size_fits(count, size) ? realloc(block, (size_t)count * size + 1) : NULL;
    return memory_report(resized, count, size, error);
}

uint64_t serial_next(void)
{
    static atomic_uint_fast64_t last;
    return atomic_fetch_add(&last, 1) + 1;
}
