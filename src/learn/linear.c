#include "learn/linear.h"

enum {
	STEPS = 120
};

static const double RATE = 0.15, MEAN_DECAY = 0.9, SQUARE_DECAY = 0.99;

/* A number that is being fitted by Adam. */
struct parameter {
	double value, slope, mean, square;
};

struct regression {
	const linear_examples *examples;
	cue_vec *cues; /* For each example, those that get a weight. Here a key is an index. */
	struct parameter *weights, *diligences; /* The latter are log-odds. */
};

/* The index of a key, or the number of keys. */
static size_t find_key(const u32_vec *keys, uint32_t key)
{
	size_t index = u32_lower_bound(keys->at, keys->len, key);

	return index < keys->len && keys->at[index] == key ? index : keys->len;
}

double linear_score(const struct linear_model *model, const cue_vec *cues)
{
	double score = 0;

	vec_each (cue, cues) {
		size_t index = find_key(&model->keys, cue->key);

		score += index < model->keys.len ? model->weights[index] * cue->value : 0;
	}
	return score;
}

static void choose_keys(u32_vec *out, const linear_examples *examples, uint32_t min_sources)
{
	u32_vec all = { 0 }, own = { 0 };

	vec_each (example, examples) {
		vec_each (cue, &example->cues)
			vec_push(&own, cue->key);
		if (example != vec_last(examples) && example[1].source == example->source)
			continue;
		u32_vec_make_set(&own);
		vec_each (key, &own)
			vec_push(&all, *key);
		own.len = 0;
	}
	u32_vec_sort(&all);
	for (size_t i = min_sources - 1; i < all.len; i++)
		if (all.at[i] == all.at[i + 1 - min_sources])
			vec_push(out, all.at[i]);
	u32_vec_make_set(out);
	vec_release(&all);
	vec_release(&own);
}

static cue_vec index_cues(const cue_vec *cues, const u32_vec *keys)
{
	cue_vec indexed = { 0 };

	vec_each (cue, cues) {
		size_t index = find_key(keys, cue->key);

		if (index < keys->len)
			vec_push(&indexed, (struct cue){ index, cue->value });
	}
	return indexed;
}

/* Add the derivatives of one example's log-loss to the slopes. */
static void differentiate(struct regression *regression, size_t index)
{
	const struct linear_example *example = &regression->examples->at[index];
	const cue_vec *cues = &regression->cues[index];
	struct parameter *weights = regression->weights;
	struct parameter *group = &regression->diligences[example->group];
	double score = 0, diligence = probability_of_score(group->value), truth, pull;

	vec_each (cue, cues)
		score += weights[cue->key].value * cue->value;
	truth = probability_of_score(score);
	pull = example->is_labelled ? -1 : diligence * truth / fmax(1 - diligence * truth, 1e-9);
	group->slope += pull * (1 - diligence);
	vec_each (cue, cues)
		weights[cue->key].slope += pull * (1 - truth) * cue->value;
}

/* The steps shrink to nothing, so that the parameters settle. */
static void descend(struct parameter *parameters, size_t count, double penalty, int step)
{
	double rate = RATE * (STEPS - step) / STEPS / (1 - pow(MEAN_DECAY, step + 1));
	double square_scale = 1 / (1 - pow(SQUARE_DECAY, step + 1));

	for (struct parameter *one = parameters; one < parameters + count; one++) {
		double slope = one->slope + penalty * one->value;

		one->mean += (1 - MEAN_DECAY) * (slope - one->mean);
		one->square += (1 - SQUARE_DECAY) * (slope * slope - one->square);
		one->value -= rate * one->mean / (sqrt(one->square * square_scale) + 1e-8);
		one->slope = 0;
	}
}

void linear_fit(struct linear_model *out, const linear_examples *examples,
		const struct linear_plan *plan)
{
	struct regression regression = { examples, g_new(cue_vec, examples->len) };
	u32_vec keys = { 0 };

	choose_keys(&keys, examples, plan->min_sources);
	for (size_t i = 0; i < examples->len; i++)
		regression.cues[i] = index_cues(&examples->at[i].cues, &keys);
	regression.weights = g_new0(struct parameter, keys.len + plan->groups);
	regression.diligences = regression.weights + keys.len;
	for (int step = 0; step < STEPS; step++) {
		for (size_t i = 0; i < examples->len; i++)
			differentiate(&regression, i);
		descend(regression.weights, keys.len, plan->penalty, step);
		descend(regression.diligences, plan->groups, 0, step);
	}
	*out = (struct linear_model){ keys, g_new(float, keys.len) };
	for (size_t i = 0; i < keys.len; i++)
		out->weights[i] = (float)regression.weights[i].value;
	g_free(regression.weights);
	for (size_t i = 0; i < examples->len; i++)
		vec_release(&regression.cues[i]);
	g_free(regression.cues);
}

void linear_release(struct linear_model *model)
{
	vec_release(&model->keys);
	g_clear_pointer(&model->weights, g_free);
}

void linear_examples_release(linear_examples *examples)
{
	vec_each (example, examples)
		vec_release(&example->cues);
	vec_release(examples);
}

float *linear_flatten(const struct linear_model *model)
{
	size_t count = model->keys.len;
	float *values = g_new(float, 2 * count);

	for (size_t i = 0; i < count; i++) {
		values[i] = (float)model->keys.at[i];
		values[count + i] = model->weights[i];
	}
	return values;
}

void linear_unflatten(struct linear_model *out, const float *values, size_t count)
{
	size_t keys = count / 2;

	*out = (struct linear_model){ .weights = g_memdup2(values + keys, keys * sizeof(*values)) };
	for (size_t i = 0; i < keys; i++)
		vec_push(&out->keys, (uint32_t)values[i]);
}
