/* XXH3, whose values are the same on every machine and in every release, so they may be stored. */
#ifndef BUGBORN_BASE_HASH_H
#define BUGBORN_BASE_HASH_H

#include <stdint.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

static inline uint64_t hash_bytes(const void *data, size_t size)
{
	return XXH3_64bits(data, size);
}

/* Fold `value` into a running hash. Order matters. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 29);
}

#endif
