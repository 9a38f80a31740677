#include "backports/intent_training.h"

#include "backports/branch.h"
#include "base/error.h"
#include "corpus/code_change.h"
#include "learn/archive.h"
#include "learn/fit.h"
#include "message/declaration.h"
#include "message/intent.h"

enum {
	FOLDS = 3,
	MIN_SOURCES = 4,
	VIEW_STRIDE =
		3 /* Of so many commits, one is also shown by its message, and one by its diff. */
};

static const float PENALTY = 20;

struct intent_training {
	const struct intent_lesson *lesson;
	linear_examples examples; /* A group is a branch, and a source is a repository. */
	u32_vec whole;		  /* The examples that have both message and diff. */
	uint32_t branches;
	GPtrArray *names;   /* Of the repositories. */
	bugborn_repo *repo; /* The last of them. */
};

/* Reading */

static bool is_tagged(const char *message)
{
	declaration_vec declarations = { 0 };
	bool found = message_asks_backport(message);

	declarations_read_in_fix(&declarations, message);
	vec_each (declaration, &declarations)
		found |= declaration->how == DECLARED_BY_TRAILER;
	vec_release(&declarations);
	return found;
}

static void add_view(struct intent_training *training, bool is_fix, const char *message,
		     edit_vec *edits, struct reader *reader)
{
	struct linear_example example = { .is_labelled = is_fix,
					  .group = training->branches,
					  .source = training->names->len - 1 };

	intent_score(&example.cues, message, edits, reader);
	vec_push(&training->examples, example);
}

static void add_commit(struct intent_training *training, struct stable_branch *branch,
		       commit_no commit)
{
	struct reader *reader = branch->matcher->reader;
	const struct history *history = training->repo->history;
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	bool is_fix = !message_tells_of_blemish(message) &&
		      (is_tagged(message) || stable_branch_names(branch, commit));
	edit_vec edits = { 0 };

	commit_list_edits(&edits, history, commit);
	vec_push(&training->whole, training->examples.len);
	add_view(training, is_fix, message, &edits, reader);
	if (training->whole.len % VIEW_STRIDE == 0)
		add_view(training, is_fix && commit_changes_code(reader, commit), message, NULL,
			 NULL);
	if (training->whole.len % VIEW_STRIDE == 1)
		add_view(training, is_fix, "", &edits, reader);
	edits_release(&edits);
	g_free(message);
}

static bugborn_status enter_repo(struct intent_training *training, const char *name,
				 bugborn_error *err)
{
	const struct intent_lesson *lesson = training->lesson;
	GPtrArray *names = training->names;
	bugborn_status status;
	char *path;

	if (names->len && g_str_equal(names->pdata[names->len - 1], name))
		return BUGBORN_OK;
	say_formatted(lesson->say, "reading %s", name);
	g_ptr_array_add(names, g_strdup(name));
	g_clear_pointer(&training->repo, bugborn_repo_free);
	path = g_build_filename(lesson->repos_dir ? lesson->repos_dir : ".", name, NULL);
	status = bugborn_repo_open(&training->repo, path, &lesson->repo_options, err);
	g_free(path);
	return status;
}

static void add_branch(struct intent_training *training, commit_no tip, commit_no upstream)
{
	struct reader reader = { training->repo };
	struct stable_branch *branch = stable_branch_new(&reader, tip, upstream, NULL);

	vec_each (commit, &branch->lacking)
		add_commit(training, branch, *commit);
	training->branches++;
	stable_branch_free(branch);
	reader_release(&reader);
}

static bugborn_status read_line(struct intent_training *training, const char *line,
				bugborn_error *err)
{
	char **fields = g_strsplit(line, "\t", -1);
	commit_no tip, upstream;
	bugborn_status status =
		g_strv_length(fields) == 3
			? enter_repo(training, fields[0], err)
			: error_fail(err, BUGBORN_EINVALID,
				     "'%s' is not a repository, a branch and an upstream", line);

	if (status == BUGBORN_OK)
		status = repo_commit(&tip, training->repo, fields[1], NULL, err);
	if (status == BUGBORN_OK)
		status = repo_commit(&upstream, training->repo, fields[2], NULL, err);
	if (status == BUGBORN_OK)
		add_branch(training, tip, upstream);
	g_strfreev(fields);
	return status;
}

static bugborn_status read_list(struct intent_training *training, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	GError *failure = NULL;
	char *text, **lines;

	if (!g_file_get_contents(training->lesson->list_path, &text, NULL, &failure)) {
		error_set(err, "%s", failure->message);
		g_error_free(failure);
		return BUGBORN_EIO;
	}
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line && status == BUGBORN_OK; line++)
		if (*g_strstrip(*line) && **line != '#')
			status = read_line(training, *line, err);
	g_strfreev(lines);
	g_free(text);
	return status;
}

/* Learning */

/* From all repositories outside one fold, which may be one that does not exist. */
static void learn(struct linear_model *out, const struct intent_training *training, uint32_t fold)
{
	linear_examples taught = { 0 };

	vec_each (example, &training->examples)
		if (example->source % FOLDS != fold)
			vec_push(&taught, *example);
	linear_fit(out, &taught, &(struct linear_plan){ training->branches, MIN_SOURCES, PENALTY });
	vec_release(&taught);
}

struct scored_commit {
	double probability;
	bool is_labelled;
};

static int likeliest_first(const void *first, const void *second)
{
	const struct scored_commit *a = first, *b = second;

	return a->probability != b->probability ? ORDER(b->probability, a->probability)
						: ORDER(a->is_labelled, b->is_labelled);
}

/* Say how the model ranks one repository's commits, and return its average precision. */
static double validate_repo(const struct intent_training *training,
			    const struct linear_model *model, uint32_t source)
{
	VEC(struct scored_commit) ranking = { 0 };
	double labelled = 0, likely = 0, found = 0, precision = 0;

	vec_each (index, &training->whole) {
		const struct linear_example *example = &training->examples.at[*index];

		if (example->source == source)
			vec_push(&ranking,
				 (struct scored_commit){
					 probability_of_score(linear_score(model, &example->cues)),
					 example->is_labelled });
	}
	vec_sort(&ranking, likeliest_first);
	vec_each (commit, &ranking) {
		labelled += commit->is_labelled;
		likely += commit->probability >= INTENT_LIKELY;
		found += commit->is_labelled && commit->probability >= INTENT_LIKELY;
		precision += commit->is_labelled ? labelled / (double)(commit - ranking.at + 1) : 0;
	}
	precision /= fmax(labelled, 1);
	say_formatted(
		training->lesson->say,
		"%s: %zu commits, %.0f labelled, %.0f likely, %.0f both; average precision %.3f",
		(const char *)training->names->pdata[source], ranking.len, labelled, likely, found,
		precision);
	vec_release(&ranking);
	return precision;
}

static void validate(const struct intent_training *training)
{
	double sum = 0;

	for (uint32_t fold = 0; fold < FOLDS; fold++) {
		struct linear_model model;

		learn(&model, training, fold);
		for (uint32_t source = fold; source < training->names->len; source += FOLDS)
			sum += validate_repo(training, &model, source);
		linear_release(&model);
	}
	say_formatted(training->lesson->say, "on repositories left out: average precision %.3f",
		      sum / training->names->len);
}

static bugborn_status write_model(const struct intent_training *training, bugborn_error *err)
{
	struct linear_model model;
	struct archive archive;
	bugborn_status status;

	learn(&model, training, FOLDS);
	archive = (struct archive){ json_pack("{s:s, s:i}", "method", "intent", "format", 1),
				    linear_flatten(&model), 2 * model.keys.len };
	status = archive_write(&archive, ARCHIVE_EXACT, training->lesson->model_path, err);
	archive_release(&archive);
	linear_release(&model);
	return status;
}

bugborn_status intent_train(const struct intent_lesson *lesson, bugborn_error *err)
{
	struct intent_training training = { lesson,
					    .names = g_ptr_array_new_with_free_func(g_free) };
	bugborn_status status = read_list(&training, err);

	bugborn_repo_free(training.repo);
	if (status == BUGBORN_OK && training.names->len < MIN_SOURCES)
		status = error_fail(err, BUGBORN_EINVALID,
				    "training needs the branches of %d repositories, not %u",
				    MIN_SOURCES, training.names->len);
	if (status == BUGBORN_OK) {
		validate(&training);
		status = write_model(&training, err);
	}
	linear_examples_release(&training.examples);
	vec_release(&training.whole);
	g_ptr_array_unref(training.names);
	return status;
}
