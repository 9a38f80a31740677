#include "learn/boost.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/dynamic.h"
#include "base/error.h"

/* What we call of XGBoost's C API. Declared here, so that only training needs it installed. */
struct xgboost {
	const char *(*XGBGetLastError)(void);
	int (*XGDMatrixCreateFromMat)(const float *data, uint64_t rows, uint64_t columns,
				      float missing, void **out);
	int (*XGDMatrixFree)(void *matrix);
	int (*XGBoosterCreate)(void *const *matrices, uint64_t count, void **out);
	int (*XGBoosterFree)(void *booster);
	int (*XGBoosterSetParam)(void *booster, const char *name, const char *value);
	int (*XGBoosterPredict)(void *booster, void *matrix, int options, unsigned tree_limit,
				int training, uint64_t *count, const float **scores);
	int (*XGBoosterBoostOneIter)(void *booster, void *matrix, float *gradients, float *hessians,
				     uint64_t count);
	int (*XGBoosterSaveModelToBuffer)(void *booster, const char *config, uint64_t *size,
					  const char **text);
};

enum {
	RAW_SCORES = 1
};

struct growth {
	struct xgboost api;
	const struct boost_group *groups;
	size_t count, rows;
	void *matrix, *booster;
};

static bugborn_status load(struct xgboost *api, bugborn_error *err)
{
	static const char *const files[] = { "libxgboost.so.0", "libxgboost.so", NULL };
	static const struct dynamic_symbol symbols[] = {
		DYNAMIC_SYMBOL(struct xgboost, XGBGetLastError),
		DYNAMIC_SYMBOL(struct xgboost, XGDMatrixCreateFromMat),
		DYNAMIC_SYMBOL(struct xgboost, XGDMatrixFree),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterCreate),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterFree),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterSetParam),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterPredict),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterBoostOneIter),
		DYNAMIC_SYMBOL(struct xgboost, XGBoosterSaveModelToBuffer),
		{ NULL },
	};

	return dynamic_load(api, files, symbols, "libxgboost0", err);
}

bugborn_status boost_check(bugborn_error *err)
{
	struct xgboost api;

	return load(&api, err);
}

void scores_to_probabilities(float *scores, size_t count, float temperature)
{
	float most = -INFINITY, sum = 0;

	for (size_t i = 0; i < count; i++)
		most = fmaxf(most, scores[i]);
	for (size_t i = 0; i < count; i++)
		sum += scores[i] = expf((scores[i] - most) / temperature);
	for (size_t i = 0; i < count; i++)
		scores[i] /= sum;
}

/* Like XGBoost's own calls, these return 0 for success. */

static int make_matrix(struct growth *growth, size_t width)
{
	float *all = g_malloc_n(growth->rows, width * sizeof(float)), *at = all;
	int failed;

	for (size_t i = 0; i < growth->count; i++) {
		memcpy(at, growth->groups[i].rows, growth->groups[i].count * width * sizeof(*at));
		at += growth->groups[i].count * width;
	}
	failed = growth->api.XGDMatrixCreateFromMat(all, growth->rows, width, NAN, &growth->matrix);
	g_free(all);
	return failed;
}

static int configure(struct growth *growth, const struct boost_plan *plan)
{
	const struct {
		const char *name;
		double value;
	} numbers[] = {
		{ "max_depth", plan->depth },
		{ "eta", plan->rate },
		{ "nthread", plan->threads },
		{ "max_bin", 32 },
		{ "colsample_bytree", 0.25 },
		{ "colsample_bynode", 0.5 },
		{ "lambda", 20 },
		{ "min_child_weight", 1 },
		{ "base_score", 0 },
		{ "seed", 1 },
		{ "verbosity", 0 },
	};
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	int failed = growth->api.XGBoosterSetParam(growth->booster, "tree_method", "hist");

	for (size_t i = 0; i < G_N_ELEMENTS(numbers) && !failed; i++)
		failed = growth->api.XGBoosterSetParam(
			growth->booster, numbers[i].name,
			g_ascii_formatd(text, sizeof(text), "%g", numbers[i].value));
	return failed;
}

/* The derivatives of each group's cross-entropy by its rows' scores. */
static void differentiate(float *gradients, float *hessians, const struct growth *growth,
			  const float *scores)
{
	memcpy(gradients, scores, growth->rows * sizeof(*scores));
	for (const struct boost_group *group = growth->groups;
	     group < growth->groups + growth->count; group++) {
		for (uint32_t i = 0; group->copies && i < group->count; i++)
			gradients[i] += logf(group->copies[i]);
		scores_to_probabilities(gradients, group->count, 1);
		for (uint32_t i = 0; i < group->count; i++, gradients++) {
			*hessians++ = group->weight * fmaxf(*gradients * (1 - *gradients), 1e-6F);
			*gradients = group->weight * (*gradients - group->targets[i]);
		}
	}
}

static int run_rounds(struct growth *growth, unsigned rounds)
{
	float *gradients = g_new(float, 2 * growth->rows), *hessians = gradients + growth->rows;
	int failed = 0;

	for (unsigned round = 0; round < rounds && !failed; round++) {
		const float *scores;
		uint64_t count;

		failed = growth->api.XGBoosterPredict(growth->booster, growth->matrix, RAW_SCORES,
						      0, true, &count, &scores);
		if (failed)
			break;
		differentiate(gradients, hessians, growth, scores);
		failed = growth->api.XGBoosterBoostOneIter(growth->booster, growth->matrix,
							   gradients, hessians, growth->rows);
	}
	g_free(gradients);
	return failed;
}

static double field(const json_t *tree, const char *name, size_t node)
{
	const json_t *value = json_array_get(json_object_get(tree, name), node);

	return json_is_true(value) ? 1 : json_number_value(value);
}

/* Returns the copy's index. XGBoost keeps a leaf's value where a split has its threshold. */
static uint32_t copy_node(struct trees *out, const json_t *tree, size_t source)
{
	static const char *const sides[] = { "left_children", "right_children" };
	struct tree_node node = { -1, .value = field(tree, "split_conditions", source) };
	uint32_t index = out->nodes.len;

	vec_push(&out->nodes, node);
	if (field(tree, sides[0], source) <= 0)
		return index;
	node = (struct tree_node){ field(tree, "split_indices", source), node.value,
				   .if_unknown = field(tree, "default_left", source) == 0 };
	for (int side = 0; side < 2; side++) {
		size_t child = field(tree, sides[side], source);

		node.children[side] = copy_node(out, tree, child);
		node.value += out->nodes.at[node.children[side]].value *
			      field(tree, "sum_hessian", child) /
			      field(tree, "sum_hessian", source);
	}
	out->nodes.at[index] = node;
	return index;
}

static bugborn_status copy_trees(struct trees *out, const char *text, size_t size,
				 bugborn_error *err)
{
	json_t *model = json_loadb(text, size, 0, NULL), *trees = NULL, *tree;
	size_t i;

	json_unpack(model, "{s:{s:{s:{s:o}}}}", "learner", "gradient_booster", "model", "trees",
		    &trees);
	json_array_foreach (trees, i, tree) {
		uint32_t root = copy_node(out, tree, 0);

		vec_push(&out->roots, root);
	}
	json_decref(model);
	if (!out->roots.len)
		return error_fail(err, BUGBORN_EIO, "cannot read the trees that XGBoost grew");
	return BUGBORN_OK;
}

bugborn_status boost_grow(struct trees *out, const struct boost_group *groups, size_t count,
			  const struct boost_plan *plan, bugborn_error *err)
{
	struct growth growth = { .groups = groups, .count = count };
	bugborn_status status = load(&growth.api, err);
	const char *text;
	uint64_t size;

	*out = (struct trees){ 0 };
	if (status != BUGBORN_OK)
		return status;
	for (size_t i = 0; i < count; i++)
		growth.rows += groups[i].count;
	if (make_matrix(&growth, plan->width) ||
	    growth.api.XGBoosterCreate(&growth.matrix, 1, &growth.booster) ||
	    configure(&growth, plan) || run_rounds(&growth, plan->rounds) ||
	    growth.api.XGBoosterSaveModelToBuffer(growth.booster, "{\"format\": \"json\"}", &size,
						  &text))
		status = error_fail(err, BUGBORN_EIO, "XGBoost failed: %s",
				    growth.api.XGBGetLastError());
	else
		status = copy_trees(out, text, size, err);
	if (growth.booster)
		growth.api.XGBoosterFree(growth.booster);
	if (growth.matrix)
		growth.api.XGDMatrixFree(growth.matrix);
	return status;
}
