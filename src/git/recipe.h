/*
 * A chain of deltas, folded into one list of pieces.
 *
 *     root  <-  delta  <-  delta  <-  delta     becomes     root  <-  recipe
 *
 * Each piece is a stretch of the root, the whole object at the chain's end, or bytes of the
 * recipe's own. A recipe is a small part of its object's size, so many more versions of a file can
 * be kept, and those in the middle of a chain are never written out.
 */
#ifndef BUGBORN_GIT_RECIPE_H
#define BUGBORN_GIT_RECIPE_H

#include <stdint.h>

#include "base/span.h"

/* An object, as a recipe with its root. It owns both. */
struct folded {
	GBytes *recipe; /* NULL for the root itself. */
	GBytes *root;
	uint64_t root_name; /* Any number; recipes remember it. */
};

void folded_release(struct folded *object);

/*
 * Make it the object that `delta` makes of it. This changes nothing and returns false if the delta
 * is damaged, or if the object is better kept whole: it is small, huge, or far from the root.
 */
bool folded_add(struct folded *object, struct span delta);

/* A new reference to the object's bytes. */
GBytes *folded_expand(const struct folded *object);

uint64_t recipe_root_name(GBytes *recipe);

#endif
