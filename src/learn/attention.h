/*
 * Attention along a list of links, with several heads.
 *
 * Each row of the result is a mean of the values that link to it, weighted by a softmax of
 *
 *     query . key / sqrt(head width) + bias[type, head]
 *
 * One operation thus serves three layers. With a graph's edges it is graph attention; with every
 * pair linked, a Transformer's; with learned queries and links from members to groups, pooling.
 */
#ifndef BUGBORN_LEARN_ATTENTION_H
#define BUGBORN_LEARN_ATTENTION_H

#include "learn/tape.h"

struct link {
	uint32_t from;	/* A row of the keys and values. */
	uint32_t to;	/* A row of the result. */
	uint32_t query; /* A row of the queries. */
	uint32_t type;	/* A row of the bias. */
};

struct links {
	const struct link *at; /* In any order. They must last until the tape's reset. */
	size_t count;
	uint32_t rows; /* Of the result. One that nothing links to is zero. */
};

/* `bias` has a column for each head, and their number divides the width of the other three. */
struct tensor *op_attend(struct tape *tape, struct links links, struct tensor *queries,
			 struct tensor *keys, struct tensor *values, struct tensor *bias);

#endif
