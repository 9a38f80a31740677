/*
 * Losses for ranking. `scores` is one column, and `is_true` says which rows should come first.
 * Each is NULL where all rows are true or none is: then there is nothing to learn.
 */
#ifndef BUGBORN_LEARN_LOSS_H
#define BUGBORN_LEARN_LOSS_H

#include "learn/tape.h"

/* RankNet: the mean logistic loss over pairs of a true and a false row, or over a sample. */
struct tensor *loss_ranknet(struct tape *tape, struct tensor *scores, const bool *is_true,
			    uint32_t max_pairs);

struct focal {
	float temperature; /* p = softmax(scores / temperature) */
	float smoothing;   /* This share of the target is spread over all rows. */
	float focus;
};

/* Cross-entropy, times (1 - the mean p of the true rows) ^ focus. */
struct tensor *loss_focal(struct tape *tape, struct tensor *scores, const bool *is_true,
			  struct focal focal);

/* The mean, over pairs of a true and a false row, of what their gap lacks of `margin`. */
struct tensor *loss_margin(struct tape *tape, struct tensor *scores, const bool *is_true,
			   float margin);

#endif
