/* Growing trees that pick the right rows out of groups, with XGBoost, which is loaded on demand. */
#ifndef BUGBORN_LEARN_BOOST_H
#define BUGBORN_LEARN_BOOST_H

#include <bugborn.h>

#include "learn/trees.h"

/* Rows that compete. A softmax of their scores should give the targets, which sum to 1. */
struct boost_group {
	const float *rows;
	const float *targets;
	const float *copies; /* How many rows like it each stands for; NULL means 1. */
	uint32_t count;
	float weight;
};

struct boost_plan {
	size_t width;
	unsigned rounds, depth, threads;
	double rate;
};

/* Whether XGBoost can be loaded: worth asking before hours of preparation. */
bugborn_status boost_check(bugborn_error *err);

bugborn_status boost_grow(struct trees *out, const struct boost_group *groups, size_t count,
			  const struct boost_plan *plan, bugborn_error *err);

/* In place. */
void scores_to_probabilities(float *scores, size_t count, float temperature);

#endif
