#include "backports/backports.h"

#include "backports/plan.h"
#include "base/error.h"
#include "report/json.h"
#include "trace/answer.h"

bugborn_status plan_report_progress(const struct backport_plan *plan, const char *stage,
				    const struct plan_entry *next, bugborn_error *err)
{
	const bugborn_backports_options *options = plan->options;

	if (options->progress)
		options->progress(stage, next - plan->commits.at, plan->commits.len,
				  options->payload);
	return query_is_canceled(&plan->query) ? error_fail(err, BUGBORN_ECANCELED, "stopped")
					       : BUGBORN_OK;
}

static void list_commits(struct backport_plan *plan)
{
	const struct history *history = plan->repo->history;

	vec_each (commit, &plan->branch->lacking)
		vec_push(&plan->commits,
			 (struct plan_entry){
				 *commit,
				 git_message(history->git, &history_commit(history, *commit)->id),
				 .reverted_by = NONE });
	vec_each (backport, &plan->commits)
		g_hash_table_insert(plan->by_commit, GUINT_TO_POINTER(backport->commit), backport);
}

static bool share_history(const struct stable_branch *branch)
{
	struct past *upstream = past_new(branch->past->repo, &branch->upstream, 1);
	bool shares = false;

	for (commit_no commit = 0; commit < upstream->end && !shares; commit++)
		shares = past_has(upstream, commit) && past_has(branch->past, commit);
	past_free(upstream);
	return shares;
}

static bugborn_status plan_open(struct backport_plan *plan, const char *upstream_name,
				bugborn_error *err)
{
	const char *onto = plan->options->onto ? plan->options->onto : "HEAD";
	commit_no tip, upstream;
	bugborn_status status = repo_commit(&tip, plan->repo, onto, &plan->query, err);

	if (status == BUGBORN_OK)
		status = repo_commit(&upstream, plan->repo, upstream_name, &plan->query, err);
	if (status != BUGBORN_OK)
		return status;
	plan->branch = stable_branch_new(&plan->reader, tip, upstream, &plan->query);
	if (!share_history(plan->branch)) {
		error_set(err, "'%s' and '%s' share no history", onto, upstream_name);
		error_hint(err, "if the clone is shallow, run 'git fetch --unshallow'");
		return BUGBORN_EINVALID;
	}
	list_commits(plan);
	return BUGBORN_OK;
}

static void plan_release(struct backport_plan *plan)
{
	vec_each (backport, &plan->commits) {
		g_free(backport->message);
		vec_release(&backport->declared);
		vec_release(&backport->ranked);
		vec_release(&backport->inducing);
		vec_release(&backport->follows);
		vec_release(&backport->requires);
		g_strfreev(backport->conflicts);
	}
	vec_release(&plan->commits);
	vec_release(&plan->series);
	g_hash_table_destroy(plan->by_commit);
	stable_branch_free(plan->branch);
	reader_release(&plan->reader);
	bugborn_answer_free(plan->remarks);
}

static const char *const *lend_list(bugborn_backports *result, const json_t *row, const char *key)
{
	const json_t *array = json_object_get(row, key);
	const char **list = g_new0(const char *, json_array_size(array) + 1);

	for (size_t i = 0; i < json_array_size(array); i++)
		list[i] = json_string_value(json_array_get(array, i));
	g_ptr_array_add(result->lists, list);
	return list;
}

static bugborn_backports *result_new(struct backport_plan *plan)
{
	bugborn_backports *result = g_new(bugborn_backports, 1);
	const json_t *row;
	size_t i;

	answer_warn_unread(plan->remarks, &plan->reader, "cannot read");
	*result = (bugborn_backports){ plan_json(plan),
				       .lists = g_ptr_array_new_with_free_func(g_free) };
	result->remarks = g_steal_pointer(&plan->remarks);
	json_array_foreach (json_object_get(result->report, "commits"), i, row)
		vec_push(&result->commits,
			 (bugborn_backport){ report_json_text(row, "commit"),
					     report_json_text(row, "subject"),
					     report_json_text(row, "status"),
					     json_string_value(json_object_get(row, "reason")),
					     report_json_real(row, "probability"),
					     json_is_true(json_object_get(row, "applies")),
					     lend_list(result, row, "follows"),
					     lend_list(result, row, "requires") });
	return result;
}

bugborn_status bugborn_backports_find(bugborn_backports **out, bugborn_repo *repo,
				      bugborn_method *method, const char *upstream,
				      const bugborn_backports_options *opts, bugborn_error *err)
{
	const bugborn_backports_options defaults = BUGBORN_BACKPORTS_OPTIONS_INIT;
	const bugborn_backports_options *options = opts ? opts : &defaults;
	struct backport_plan plan = {
		repo,
		method,
		options,
		{ .canceled = options->canceled, .payload = options->payload },
		{ repo },
		.by_commit = g_hash_table_new(NULL, NULL),
		.remarks = answer_new("backports", 0),
	};
	bugborn_status status = plan_open(&plan, upstream, err);

	if (status == BUGBORN_OK)
		status = plan_judge_needs(&plan, err);
	if (status == BUGBORN_OK)
		status = plan_arrange_series(&plan, err);
	*out = status == BUGBORN_OK ? result_new(&plan) : NULL;
	plan_release(&plan);
	return status;
}

void bugborn_backports_free(bugborn_backports *backports)
{
	if (!backports)
		return;
	json_decref(backports->report);
	vec_release(&backports->commits);
	g_ptr_array_unref(backports->lists);
	bugborn_answer_free(backports->remarks);
	g_free(backports);
}

const bugborn_backport *bugborn_backports_commit(const bugborn_backports *backports, size_t index)
{
	return index < backports->commits.len ? &backports->commits.at[index] : NULL;
}

const char *bugborn_backports_series(const bugborn_backports *backports, size_t index)
{
	return json_string_value(
		json_array_get(json_object_get(backports->report, "series"), index));
}

const bugborn_warning *bugborn_backports_warning(const bugborn_backports *backports, size_t index)
{
	return bugborn_answer_warning(backports->remarks, index);
}

char *bugborn_backports_json(const bugborn_backports *backports)
{
	GString *line = g_string_new("");

	report_json_line(line, backports->report);
	return g_strchomp(g_string_free(line, FALSE));
}
