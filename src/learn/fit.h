/*
 * Gradient descent: AdamW on small batches, with clipping, early stopping and checkpoints.
 *
 * Each example of a batch has a tape of its own, seeded by its place in the run, and the gradients
 * are summed in that order. So the result depends neither on the number of threads nor on whether
 * the run was interrupted and resumed.
 */
#ifndef BUGBORN_LEARN_FIT_H
#define BUGBORN_LEARN_FIT_H

#include "learn/tape.h"

struct fit {
	const char *name; /* Starts each line of progress. */
	float *weights;
	size_t count;	   /* Of weights. */
	size_t first, end; /* Those that may change. */

	size_t examples;
	void *context;
	/* Called from several threads. NULL if the example has nothing to teach. */
	struct tensor *(*loss)(struct tape *tape, void *context, size_t example);
	/* Scores the weights as they are on held-out examples; higher is better. */
	double (*validate)(void *context);
	const char *measure; /* What that score is called. */

	unsigned epochs;
	double tolerance;  /* A score this near the best is as good: the rest is noise. */
	unsigned patience; /* Stop after this many epochs in a row that are not as good. */
	float rate; /* At its peak: it warms up, then falls to zero at the last epoch's end. */
	uint64_t seed;

	const struct blas *blas;
	unsigned jobs;
	void (*say)(const char *line);

	/* Written after each epoch, and resumed from if it bears this fingerprint. May be NULL. */
	const char *checkpoint;
	uint64_t fingerprint;
};

/* Leaves in the weights those of the last epoch that was as good as the best. */
bugborn_status fit_run(const struct fit *fit, bugborn_error *err);

/* Call `work` for each index below `count`, on up to `jobs` threads. */
void for_each_index(size_t count, unsigned jobs, void (*work)(void *context, size_t index),
		    void *context);

void say_formatted(void (*say)(const char *line), const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
