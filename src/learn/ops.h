/* Operations on a tape. A row is an item, such as a node. Lists must last until the reset. */
#ifndef BUGBORN_LEARN_OPS_H
#define BUGBORN_LEARN_OPS_H

#include "learn/tape.h"

/* Some rows of a table. */
struct bag {
	const uint16_t *rows;
	uint32_t count;
};

/* For each bag, the sum of its rows over the root of their number. */
struct tensor *op_embed(struct tape *tape, struct weight table, const struct bag *bags,
			uint32_t count);

/* x w, plus the one row `bias`. */
struct tensor *op_linear(struct tape *tape, struct tensor *x, struct tensor *w,
			 struct tensor *bias);

struct tensor *op_add(struct tape *tape, struct tensor *a, struct tensor *b);
struct tensor *op_gelu(struct tape *tape, struct tensor *x);

/* LayerNorm. The two rows of `affine` are the gain and the bias. */
struct tensor *op_normalize(struct tape *tape, struct tensor *x, struct tensor *affine);

struct tensor *op_gather(struct tape *tape, struct tensor *x, const uint32_t *rows, uint32_t count);

/* Zero a random share of the values and scale up the rest, on a tape that learns. */
struct tensor *op_dropout(struct tape *tape, struct tensor *x, float share);

#endif
