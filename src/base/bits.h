/* Sets of small numbers, such as commits, as arrays of bits. */
#ifndef BUGBORN_BASE_BITS_H
#define BUGBORN_BASE_BITS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An empty set with room for the numbers below `end`. The caller frees it with g_free(). */
static inline uint64_t *bits_new(size_t end)
{
	return g_new0(uint64_t, end / 64 + 1);
}

static inline bool bits_have(const uint64_t *bits, uint32_t index)
{
	return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_add(uint64_t *bits, uint32_t index)
{
	bits[index / 64] |= UINT64_C(1) << index % 64;
}

#endif
