/*
 * Teaching a network from labelled graphs: stage one, then stage two on the frozen encoder, then
 * the margin of the verdict. It knows nothing of repositories.
 */
#ifndef BUGBORN_METHODS_TRACEVIC_COURSE_H
#define BUGBORN_METHODS_TRACEVIC_COURSE_H

#include "methods/tracevic/network.h"

struct example {
	struct graph graph;
	uint32_t truths; /* Inducing commits, whether or not the graph has them. */
	uint32_t weight; /* How many times an epoch shows it. */
};

typedef VEC(const struct example *) example_vec;

struct course {
	const char *name; /* Starts each line of progress. */
	example_vec training, validation;
	unsigned epochs; /* At most, for each stage. */
	uint64_t seed;
	const struct blas *blas;
	unsigned jobs;
	void (*say)(const char *line);
	const char *checkpoints; /* The start of their paths; NULL for none. */
};

struct tally {
	size_t cases, hits, named, truths;
	size_t near; /* Cases with a true commit among the first three. */
};

/* The F-score, as a micro average like the papers'. */
static inline double tally_f(struct tally tally, unsigned beta)
{
	return (1.0 + beta * beta) * tally.hits / MAX(tally.named + beta * beta * tally.truths, 1);
}

bugborn_status course_teach(struct network *network, const struct course *course,
			    bugborn_error *err);

/* Remove the checkpoints whose paths start so, once the model is safe. */
void course_forget(const char *checkpoints);

struct tally network_tally(const struct network *network, const example_vec *examples,
			   unsigned jobs);

#endif
