#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CACHE_LINE = 64 };

void *allocate(size_t count, size_t size)
{
    size_t bytes = 0;
    void *memory = NULL;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, CACHE_LINE, bytes ? bytes : 1) != 0)
        return NULL;
    return memset(memory, 0, bytes);
}

bool reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t ample = *capacity + *capacity / 2 + 8;
    size_t count = needed > ample ? needed : ample;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return false;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = realloc(items, bytes);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}

static size_t within_ulimit(int resource, size_t bytes)
{
    struct rlimit limit;
    bool lower = getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes;
    return lower ? (size_t)limit.rlim_cur : bytes;
}

size_t memory_limit(void)
{
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t physical = pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;
    return within_ulimit(RLIMIT_DATA, within_ulimit(RLIMIT_AS, physical));
}
