#include "cases.h"

#include "base/error.h"
#include "console.h"
#include "methods/method.h"

#define DEFAULT_OPEN 4
#define FAILURES_SHOWN 10

static bool is_interrupted(void)
{
	return console_signal() != 0;
}

bugborn_status cases_plan(struct run_plan *plan, const struct args *args, bugborn_error *err)
{
	bugborn_status status;

	plan->repo_path = args_get(args, "directory");
	plan->repos_dir = args_get(args, "repos");
	plan->repo_options = args_repo_options(args);
	plan->jobs = g_get_num_processors();
	plan->max_open = DEFAULT_OPEN;
	plan->interrupted = is_interrupted;

	if (!args_operand_count(args) && !args_get_setting(args, SETTING_ROWS))
		return args_refuse(args, err, "name a file of cases, or - for standard input");
	if (plan->repo_path && plan->repos_dir)
		return args_refuse(args, err, "give either -C or --repos, not both");
	status = args_get_count(&plan->jobs, args, "jobs", 1, MAX_JOBS, err);
	if (status == BUGBORN_OK)
		status = args_get_count(&plan->max_open, args, "max-open", 1, MAX_JOBS, err);
	if (status == BUGBORN_OK && !args_get(args, "dry-run"))
		status = runner_check_places(plan, err);
	return status;
}

bugborn_status cases_read_labelled(struct labelled *out, const struct args *args,
				   bugborn_error *err)
{
	bugborn_status status = labelled_read(out, args_operands(args), err);

	if (status == BUGBORN_OK && out->unlabelled)
		console_say("cases left out for having no label: %zu", out->unlabelled);
	return status;
}

static void report_failure(const struct job *job, struct watcher *watcher)
{
	const char *path = job->bug->path ? job->bug->path : "";
	bugborn_error err;

	if (++watcher->failures > FAILURES_SHOWN)
		return;
	if (job->bug->status == BUGBORN_OK)
		error_set(&err, "%s%sline %zu: %s", path, *path ? ", " : "", job->bug->line,
			  job->err.message);
	else
		error_set(&err, "%s%s%s", path, *path ? ", " : "", job->err.message);
	error_hint(&err, "%s", job->err.hint);
	progress_hide(&watcher->progress);
	console_error(&err);
	if (watcher->failures == FAILURES_SHOWN)
		console_say("further failures are not shown here");
}

static void watch(const struct job *job, void *payload)
{
	struct watcher *watcher = payload;

	if (job->status != BUGBORN_OK)
		report_failure(job, watcher);
	watcher->gaps += job->met_gap;
	progress_step(&watcher->progress);
}

void cases_watch(struct run_plan *plan, struct watcher *watcher)
{
	plan->watch = watch;
	plan->watcher = watcher;
}

void cases_end_watch(struct watcher *watcher)
{
	progress_hide(&watcher->progress);
	if (watcher->gaps)
		console_say(
			"warning: cases that need history or files which their clone lacks: %zu; clone without --depth and --filter",
			watcher->gaps);
}
