/* bugborn check: are the Fixes: tags in a range of commits right? */
#include "check/check.h"

#include "console.h"
#include "methods.h"
#include "report/check.h"
#include "report/json.h"

#define DEFAULT_CONFIDENCE 90
#define DEFAULT_MIN_PROBABILITY 0.5

static void print_warnings(const json_t *report)
{
	const json_t *warning;
	size_t i;

	json_array_foreach (json_object_get(report, "warnings"), i, warning)
		console_warning(&(bugborn_warning){
			report_json_text(warning, "code"), report_json_text(warning, "message"),
			json_string_value(json_object_get(warning, "hint")) });
}

static bool is_hook(const struct args *args)
{
	return args_get(args, "message-file") || args_get(args, "incoming");
}

static bool has_findings(const json_t *report)
{
	return json_array_size(json_object_get(report, "problems")) ||
	       json_array_size(json_object_get(report, "proposals"));
}

static bugborn_status print_report(const json_t *report, const struct args *args,
				   bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "json"))
		report_json_line(out, report);
	else if (args_is(args, "format", "github"))
		report_check_github(out, report);
	else if (args_is(args, "format", "fixes"))
		report_check_trailers(out, report);
	else if (!is_hook(args) || has_findings(report))
		report_check_text(out, report, console_has_color());
	status = console_print(out, err);
	if (args_is(args, "format", "text") || args_is(args, "format", "fixes"))
		print_warnings(report);
	g_string_free(out, TRUE);
	return status;
}

static bugborn_status read_plan(struct check_plan *plan, const struct args *args,
				bugborn_error *err)
{
	size_t percent = DEFAULT_CONFIDENCE;
	bugborn_status status = args_get_count(&percent, args, "confidence", 1, 100, err);

	if (plan->message && args_operand_count(args))
		return args_refuse(args, err, "give either a range or --message-file, not both");
	if (!plan->message && !args_operand_count(args))
		return args_refuse(args, err,
				   "name the commits to check, such as origin/main..HEAD");
	plan->ranges = args_operands(args);
	plan->incoming = args_get(args, "incoming") != NULL;
	plan->upstream = args_get(args, "upstream");
	plan->proposes = args_get(args, "propose") != NULL;
	plan->confidence = (double)percent / 100;
	if (status == BUGBORN_OK)
		status = settings_get_number(&plan->min_probability,
					     (const char *const *)args->options->pdata,
					     "min-probability", 0, 1, err);
	if (status == BUGBORN_OK && !args_get(args, "no-ranking") &&
	    (!plan->message || plan->proposes))
		status = methods_open_chosen(&plan->method, args, NULL, err);
	return status;
}

static int run(const struct args *args, bugborn_error *err)
{
	struct check_plan plan = { .min_probability = DEFAULT_MIN_PROBABILITY };
	bugborn_repo *repo = NULL;
	json_t *report = NULL;
	int exit_status = EXIT_TROUBLE;
	char *message;
	size_t size;

	if (args_read_file(&message, &size, args, "message-file", err) != BUGBORN_OK)
		goto done;
	plan.message = message;
	if (read_plan(&plan, args, err) == BUGBORN_OK &&
	    args_open_repo(&repo, args, err) == BUGBORN_OK &&
	    check_tags(&report, repo, &plan, err) == BUGBORN_OK &&
	    print_report(report, args, err) == BUGBORN_OK)
		exit_status = json_array_size(json_object_get(report, "problems")) > 0;
done:
	json_decref(report);
	bugborn_repo_free(repo);
	bugborn_method_free(plan.method);
	g_free(message);
	return exit_status;
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	FLAG_METHOD,
	{ "confidence", 0, "PERCENT",
	  "dispute a tag only when this sure of another commit (default 90)" },
	{ "no-ranking", 0, NULL, "go only by what messages say: dispute no tag, and read no diff" },
	{ "propose", 0, NULL, "also propose a tag for each likely fix that has none" },
	{ "min-probability", 0, "P",
	  "propose no commit that is less likely than this (default 0.5)" },
	{ "upstream", 0, "COMMIT",
	  "the branch picks from COMMIT: report the later fixes that its picks lack" },
	{ "incoming", 0, NULL,
	  "leave out the commits that a ref already has, as in a server's hook" },
	{ "message-file", 0, "FILE",
	  "check the next commit's message instead; --propose reads what is staged" },
	{ "format", 0, "FORMAT", "what to print", "text json github fixes" },
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn check origin/main..HEAD", "Check a branch before it is merged." },
	{ "bugborn check --no-ranking HEAD^!", "Check the spelling of the last commit's tags." },
	{ "bugborn check --propose --format github origin/main..HEAD",
	  "Annotate a pull request, and offer the tags that it lacks." },
	{ NULL },
};

const struct command check_command = {
	.name = "check",
	.summary = "check the Fixes: tags in a range of commits",
	.operands = "RANGE...",
	.description =
		"Report each Fixes: tag in RANGE that names no ancestor of its commit, misquotes the "
		"subject, or disagrees with a confident ranking, and suggest the tag that should stand "
		"there. RANGE is read as by git rev-list.\n\n"
		"On a stable branch, a tag may name the commit of which an ancestor is a backport. "
		"With --upstream, a pick is reported if the upstream has since mended it, and the branch "
		"lacks that fix. A commit that undoes a known fix is reported unless it says so.\n\n"
		"With --message-file or --incoming, as in hooks, nothing is printed if all is well.\n\n"
		"The ranking never sees the tags. Only a method that gives probabilities disputes "
		"one.\n\n"
		"The exit status is 0 if all is well, 1 if there is a problem, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.offer_settings = methods_offer_settings,
	.run = run,
};
