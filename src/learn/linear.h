/*
 * Logistic regression on sparse cues, from examples of which only some true ones are labelled.
 *
 * An example without a label may be true all the same: few projects mark every fix. So each group
 * of examples has its own diligence, the share of its true examples that it labels, and
 *
 *     P(labelled) = diligence * P(true)          (Elkan and Noto, 2008)
 *
 * Both factors are fitted together. The model is the second, so it is calibrated for what is true
 * rather than for what is labelled.
 */
#ifndef BUGBORN_LEARN_LINEAR_H
#define BUGBORN_LEARN_LINEAR_H

#include <math.h>
#include <stdbool.h>

#include "base/vec.h"

/* A key has few enough bits to be stored as a float. */
enum {
	CUE_KEY_BITS = 24
};

struct cue {
	uint32_t key;
	float value;
};

typedef VEC(struct cue) cue_vec;

struct linear_model {
	u32_vec keys; /* A set. */
	float *weights;
};

struct linear_example {
	cue_vec cues;
	bool is_labelled;
	uint32_t group;
	uint32_t source; /* The examples of one source stand together. */
};

typedef VEC(struct linear_example) linear_examples;

struct linear_plan {
	uint32_t groups;
	uint32_t
		min_sources; /* A cue that fewer sources have is their habit, and gets no weight. */
	float penalty;	     /* On half the sum of the squared weights. */
};

void linear_fit(struct linear_model *out, const linear_examples *examples,
		const struct linear_plan *plan);
void linear_release(struct linear_model *model);
void linear_examples_release(linear_examples *examples);

/* The log-odds. */
double linear_score(const struct linear_model *model, const cue_vec *cues);

/* As floats, for a file: each key, and then each weight. */
float *linear_flatten(const struct linear_model *model);
void linear_unflatten(struct linear_model *out, const float *values, size_t count);

static inline double probability_of_score(double score)
{
	return 1 / (1 + exp(-score));
}

#endif
