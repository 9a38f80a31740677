/* bugborn eval: methods side by side, on labelled cases. */
#include "base/error.h"
#include "cases.h"
#include "console.h"
#include "corpus/evaluation.h"
#include "methods.h"
#include "query.h"
#include "report/html.h"
#include "report/json.h"
#include "report/scores.h"

static bugborn_status print_scores(json_t *report, const struct args *args, bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "json"))
		report_json_line(out, report);
	else if (args_is(args, "format", "html"))
		report_scores_html(out, report);
	else
		report_scores_text(out, report, console_has_color());
	status = console_print(out, err);
	g_string_free(out, TRUE);
	return status;
}

static bugborn_status open_methods(struct evaluation *evaluation, const struct args *args,
				   bugborn_error *err)
{
	const char **given = args_get_all(args, "method");
	char *list = g_strjoinv(",", (char **)given);
	char **names = g_strsplit(list[0] ? list : methods[0]->name, ",", -1);
	bugborn_status status;

	evaluation->count = g_strv_length(names);
	evaluation->methods = g_new0(bugborn_method *, evaluation->count);
	status = methods_open(evaluation->methods, (const char *const *)names,
			      (const char *const *)args->settings->pdata, err);
	g_strfreev(names);
	g_free(list);
	g_free(given);
	return status;
}

static bugborn_status score(struct evaluation *evaluation, struct run_plan plan,
			    const struct args *args, bugborn_error *err)
{
	struct watcher watcher = { 0 };
	bugborn_status status;
	json_t *report;

	cases_watch(&plan, &watcher);
	console_catch_signals();
	progress_start(&watcher.progress, 0, evaluation->labelled.cases.length);
	status = evaluation_run(&report, evaluation, plan, err);
	cases_end_watch(&watcher);
	if (status == BUGBORN_OK)
		status = print_scores(report, args, err);
	json_decref(report);
	if (status == BUGBORN_OK && evaluation->unknown_labels)
		console_say("warning: labels that name no commit of their repository, and so "
			    "cannot be hit: %zu",
			    (size_t)evaluation->unknown_labels);
	if (status == BUGBORN_OK && watcher.failures)
		status = error_fail(err, BUGBORN_EINVALID, "%zu of %zu cases failed",
				    watcher.failures, watcher.progress.done);
	return status;
}

static int run(const struct args *args, bugborn_error *err)
{
	struct evaluation evaluation = { .tag_options = BUGBORN_AFFECTED_OPTIONS_INIT,
					 .with_misses = args_get(args, "misses") != NULL };
	struct run_plan plan = { 0 };
	bugborn_status status = cases_plan(&plan, args, err);

	if (status == BUGBORN_OK)
		status = query_args_risk(&evaluation.tag_options.risk, args, err);
	if (status == BUGBORN_OK)
		status = open_methods(&evaluation, args, err);
	if (status == BUGBORN_OK)
		status = cases_read_labelled(&evaluation.labelled, args, err);
	if (status == BUGBORN_OK)
		status = score(&evaluation, plan, args, err);
	evaluation_release(&evaluation);
	return status == BUGBORN_OK ? EXIT_ANSWER : EXIT_TROUBLE;
}

static const struct flag flags[] = {
	{ "method", 0, "METHOD", "a method to score; repeat it, or list several between commas" },
	{ "misses", 0, NULL, "also list the cases in which no labelled commit was named" },
	FLAG_RISK,
	{ "format", 0, "FORMAT", "what to print", "text json html" },
	FLAGS_OF_CASES,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn mine --no-reverts | bugborn eval - --misses",
	  "Score the default method on this repository's own tags." },
	{ "bugborn eval cases.jsonl --repos ~/clones --method r,b,v --format json",
	  "Compare three methods; the first is the baseline for gains." },
	{ NULL },
};

const struct command eval_command = {
	.name = "eval",
	.summary = "score methods on labelled cases",
	.operands = "CASES...",
	.description =
		"Score methods on the cases that have an 'inducing' label: precision, recall, F1 and F2 "
		"of the verdicts, and the share of cases with a labelled commit among the first 1, 3 and "
		"10 candidates (hit@k) or among all (reach). Each figure has a 95% bootstrap interval, "
		"and is also given for fixes that only add lines, for small and for large ones. Where cases "
		"list their 'affected' tags, the tags that follow from each verdict are scored too.\n\n"
		"A method sees neither the labels nor the hashes, ticket keys, quoted subjects and "
		"trailers in a fix's message. A case that fails counts as a miss, and makes the exit "
		"status 2.",
	.flags = flags,
	.examples = examples,
	.compares_methods = true,
	.offer_settings = methods_offer_settings,
	.run = run,
};
