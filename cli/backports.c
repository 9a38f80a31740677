/* bugborn backports: which upstream fixes does a branch need? */
#include "backports/backports.h"

#include "args.h"
#include "base/settings.h"
#include "console.h"
#include "progress.h"
#include "report/backports.h"
#include "report/json.h"

static bool is_interrupted(void *payload G_GNUC_UNUSED)
{
	return console_signal() != 0;
}

static void show_progress(const char *stage, size_t done, size_t total, void *payload)
{
	if (done)
		progress_step(payload);
	else
		progress_start_stage(payload, stage, total);
}

static bugborn_status read_options(bugborn_backports_options *options, const struct args *args,
				   bugborn_error *err)
{
	if (args_operand_count(args) != 1)
		return args_refuse(args, err, "name one upstream, such as origin/main");
	options->onto = args_get(args, "onto");
	return settings_get_number(&options->min_probability,
				   (const char *const *)args->options->pdata, "min-probability", 0,
				   1, err);
}

/* A list of hashes cannot show what it has too much or too little of. */
static void tell_of_series(struct backport_counts counts)
{
	if (counts.extra)
		console_say("prerequisites and their fixes in the series: %zu", counts.extra);
	if (counts.left_out)
		console_warning(&(bugborn_warning){
			"left-out", "the series leaves out needed commits that do not apply",
			"run it again without --format to see them" });
}

static bugborn_status print_plan(const bugborn_backports *plan, const struct args *args,
				 bugborn_error *err)
{
	const bugborn_warning *warning;
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "json"))
		report_json_line(out, plan->report);
	else if (args_is(args, "format", "hash"))
		report_backports_hashes(out, plan->report);
	else if (args_is(args, "format", "todo"))
		report_backports_todo(out, plan->report);
	else
		report_backports_text(out, plan->report, args_get(args, "verbose") != NULL,
				      console_has_color());
	status = console_print(out, err);
	g_string_free(out, TRUE);
	if (args_is(args, "format", "hash"))
		tell_of_series(report_backports_count(plan->report));
	for (size_t i = 0; (warning = bugborn_backports_warning(plan, i)); i++)
		if (!args_is(args, "format", "json"))
			console_warning(warning);
	return status;
}

static int run(const struct args *args, bugborn_error *err)
{
	bugborn_backports_options options = BUGBORN_BACKPORTS_OPTIONS_INIT;
	struct progress progress = { 0 };
	bugborn_backports *plan = NULL;
	bugborn_method *method = NULL;
	bugborn_repo *repo = NULL;
	int exit_status = EXIT_TROUBLE;

	options.progress = show_progress;
	options.canceled = is_interrupted;
	options.payload = &progress;
	console_catch_signals();
	if (read_options(&options, args, err) == BUGBORN_OK &&
	    bugborn_method_open(&method, NULL, NULL, err) == BUGBORN_OK &&
	    args_open_repo(&repo, args, err) == BUGBORN_OK)
		bugborn_backports_find(&plan, repo, method, args_operands(args)[0], &options, err);
	progress_hide(&progress);
	if (plan && print_plan(plan, args, err) == BUGBORN_OK)
		exit_status =
			report_backports_count(plan->report).needed ? EXIT_ANSWER : EXIT_NO_ANSWER;
	bugborn_backports_free(plan);
	bugborn_repo_free(repo);
	bugborn_method_free(method);
	return exit_status;
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	{ "onto", 0, "COMMIT", "the branch that takes the fixes (default HEAD)" },
	{ "min-probability", 0, "P", "a commit is needed from this probability on (default 0.25)" },
	{ "verbose", 'v', NULL, "also list the unlikely and the present commits, with reasons" },
	{ "format", 0, "FORMAT", "what to print", "text json hash todo" },
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn backports origin/main", "Which fixes of the main branch does this one need?" },
	{ "bugborn backports --format hash origin/main | git cherry-pick -x --stdin",
	  "Take them, with their prerequisites." },
	{ "bugborn backports -v --onto v2.0 v2.1",
	  "Account for every commit between two releases." },
	{ NULL },
};

const struct command backports_command = {
	.name = "backports",
	.summary = "list the upstream fixes that a branch needs, as a series that applies",
	.operands = "UPSTREAM",
	.description =
		"For each commit of UPSTREAM that the branch lacks, judge whether it is a fix, and "
		"whether the branch has its bug or would get it from another needed commit. Fixes: and "
		"Cc: stable tags count for much, but are not required.\n\n"
		"Git tries each needed commit, without touching the work tree. For one that conflicts, "
		"bugborn looks for the fewest commits that make it apply. The formats hash and todo "
		"give the series: the needed commits that apply, and then the others with their "
		"prerequisites.\n\n"
		"An unlikely commit is not proved needless; -v lists each with its reason.\n\n"
		"The exit status is 0 if a commit is needed, 1 if none is, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.run = run,
};
