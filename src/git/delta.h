/* Git's deltas: instructions that make one object from pieces of another, its base. */
#ifndef BUGBORN_GIT_DELTA_H
#define BUGBORN_GIT_DELTA_H

#include <bugborn.h>
#include <stdint.h>

#include "base/span.h"

struct delta {
	uint64_t base_size;
	uint64_t size; /* Of the result. */
	uint64_t left; /* Of the result, for the instructions that are not yet taken. */
	struct span rest;
};

struct instruction {
	const char *literal; /* The bytes to add, or NULL to copy the base's from `offset`. */
	uint32_t offset, len;
};

/* False if it is damaged, or meant for a base of another size. */
bool delta_open(struct delta *out, struct span bytes, size_t base_size);

/* The next instruction, which stays within the base and the result. False at the end or damage. */
bool delta_next(struct instruction *out, struct delta *delta);

static inline bool delta_is_spent(const struct delta *delta)
{
	return !delta->left && !delta->rest.len;
}

/* Returns BUGBORN_EMISSING for damage, and BUGBORN_ELIMIT for a result above `max_size`. */
bugborn_status delta_apply(GBytes **out, struct span base, struct span bytes, size_t max_size);

#endif
