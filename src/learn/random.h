/* SplitMix64: its whole state is one number, so every use can have a seeded stream of its own. */
#ifndef BUGBORN_LEARN_RANDOM_H
#define BUGBORN_LEARN_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
	uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

/* From 0 up to, but without, 1. */
static inline float random_unit(uint64_t *state)
{
	return (float)(random_next(state) >> 40) / (1 << 24);
}

static inline uint32_t random_below(uint64_t *state, uint32_t end)
{
	return (random_next(state) >> 32) * end >> 32;
}

#endif
