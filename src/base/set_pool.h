/*
 * Sets of small numbers, each of which is kept once and known by a number of its own.
 *
 * A pass over history gives every commit the set of something among its ancestors. Nearly all
 * commits share a set with their parents, so each holds only that number. Sets never change, equal
 * sets have equal numbers, and 0 is the empty set.
 */
#ifndef BUGBORN_BASE_SET_POOL_H
#define BUGBORN_BASE_SET_POOL_H

#include <stdbool.h>

#include "base/vec.h"

typedef uint32_t set_no;

struct set_pool {
	VEC(GBytes *) sets;  /* Arrays of bits, the last word of which is not zero. */
	GHashTable *numbers; /* From a set to its number. */
};

void set_pool_init(struct set_pool *out);
void set_pool_release(struct set_pool *pool);

set_no set_with(struct set_pool *pool, set_no set, const uint32_t *members, size_t count);
set_no set_union(struct set_pool *pool, set_no a, set_no b);
bool set_has(const struct set_pool *pool, set_no set, uint32_t member);
bool set_is_within(const struct set_pool *pool, set_no set, set_no other);

/* Append the members of `set` that `without` lacks, in rising order. */
void set_list(u32_vec *out, const struct set_pool *pool, set_no set, set_no without);

#endif
