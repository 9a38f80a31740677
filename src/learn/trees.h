/* A sum of decision trees over rows of floats, in which NaN means "not known". */
#ifndef BUGBORN_LEARN_TREES_H
#define BUGBORN_LEARN_TREES_H

#include <stdbool.h>

#include "base/vec.h"

struct tree_node {
	int32_t column;	 /* Negative in a leaf. */
	float threshold; /* Lower values go to the first child. */
	uint32_t children[2];
	uint32_t if_unknown; /* 0 or 1: the child that NaN goes to. */
	float value; /* Above the leaves: their mean over the training rows that came here. */
};

/* A node's children come after it. */
struct trees {
	VEC(struct tree_node) nodes;
	u32_vec roots;
};

void trees_release(struct trees *trees);

/* Add each row's score to `scores`. */
void trees_score(float *scores, const struct trees *trees, const float *rows, size_t count,
		 size_t width);

/* Add to each column's effect how far the splits on it moved this row's score (Saabas, 2014). */
void trees_attribute(float *effects, const struct trees *trees, const float *row);

/* As floats, for a file: TREE_NODE_FLOATS a node. Roots are the nodes that are nobody's child. */
enum {
	TREE_NODE_FLOATS = 6
};

float *trees_flatten(const struct trees *trees);

/* `columns` maps the stored columns to those of today's rows. False if the trees are malformed. */
bool trees_unflatten(struct trees *out, const float *values, size_t count, const u32_vec *columns);

#endif
