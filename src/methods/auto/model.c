/*
 * A model is an archive (learn/archive.h) whose values are the trees. Its header lists the features
 * by name, so it keeps working when later releases add others.
 */
#include "methods/auto/model.h"

#include "base/error.h"
#include "learn/archive.h"
#include "methods/auto/features.h"

enum {
	FORMAT = 1
};

extern const unsigned char model_auto[], model_auto_end[];

void ranker_release(struct ranker *ranker)
{
	trees_release(&ranker->trees);
}

float *ranker_score(const struct ranker *ranker, const float *rows, size_t count)
{
	float *scores = g_new0(float, count);

	trees_score(scores, &ranker->trees, rows, count, feature_count());
	return scores;
}

static json_t *feature_names(void)
{
	json_t *names = json_array();

	for (unsigned column = 0; column < feature_count(); column++) {
		char *name = feature_name(column);

		json_array_append_new(names, json_string(name));
		g_free(name);
	}
	return names;
}

bugborn_status ranker_write(const struct ranker *ranker, const char *path, bugborn_error *err)
{
	struct archive archive = {
		json_pack("{s:s, s:i, s:[f,f], s:o}", "method", "auto", "format", FORMAT,
			  "temperatures", ranker->temperatures[0], ranker->temperatures[1],
			  "features", feature_names()),
		trees_flatten(&ranker->trees),
		ranker->trees.nodes.len * TREE_NODE_FLOATS,
	};
	bugborn_status status = archive_write(&archive, ARCHIVE_EXACT, path, err);

	archive_release(&archive);
	return status;
}

/* False if the model has a feature that this release lacks. */
static bool map_columns(u32_vec *out, const json_t *stored)
{
	json_t *known = feature_names(), *name;
	size_t i;

	json_array_foreach (stored, i, name) {
		size_t column = 0;

		while (column < json_array_size(known) &&
		       !json_equal(name, json_array_get(known, column)))
			column++;
		if (column < json_array_size(known))
			vec_push(out, column);
	}
	json_decref(known);
	return out->len == json_array_size(stored);
}

static bugborn_status adopt(struct ranker *out, const struct archive *archive, const char *name,
			    bugborn_error *err)
{
	const char *method = json_string_value(json_object_get(archive->header, "method"));
	json_int_t format = json_integer_value(json_object_get(archive->header, "format"));
	double *temperatures = out->temperatures;
	bugborn_status status = BUGBORN_EINVALID;
	u32_vec columns = { 0 };

	if (g_strcmp0(method, "auto") != 0) {
		error_set(err, "'%s' is not a model for the method auto", name);
		error_hint(err, "name its method with --method");
	} else if (format > FORMAT ||
		   !map_columns(&columns, json_object_get(archive->header, "features"))) {
		error_set(err, "'%s' was trained by a later release of bugborn", name);
		error_hint(err, "upgrade, or train it again with this one");
	} else if (json_unpack(archive->header, "{s:[F,F]}", "temperatures", &temperatures[0],
			       &temperatures[1]) != 0 ||
		   !(MIN(temperatures[0], temperatures[1]) > 0.01) ||
		   !trees_unflatten(&out->trees, archive->values, archive->count, &columns)) {
		error_set(err, "'%s' is damaged: its trees are malformed", name);
		error_hint(err, "train it again");
	} else {
		out->checksum = archive->checksum;
		status = BUGBORN_OK;
	}
	vec_release(&columns);
	return status;
}

bugborn_status ranker_read(struct ranker *out, const char *path, bugborn_error *err)
{
	struct span built_in = { (const char *)model_auto, model_auto_end - model_auto };
	const char *name = path ? path : "the built-in model";
	struct archive archive;
	bugborn_status status = path ? archive_read(&archive, path, err)
				     : archive_decode(&archive, built_in, name, err);

	*out = (struct ranker){ 0 };
	if (status != BUGBORN_OK)
		return status;
	status = adopt(out, &archive, name, err);
	if (status != BUGBORN_OK)
		ranker_release(out);
	archive_release(&archive);
	return status;
}
