/* bugborn mine: cases from a repository's own messages. */
#include "corpus/mine.h"

#include "args.h"
#include "console.h"

static bugborn_status print_case(const json_t *bug, void *payload G_GNUC_UNUSED, bugborn_error *err)
{
	return console_print_json(bug, err);
}

/* Messages are bytes in any encoding. */
static bugborn_status compile_pattern(GRegex **out, const struct args *args, bugborn_error *err)
{
	GError *failure = NULL;

	*out = g_regex_new(args_get(args, "pattern"), G_REGEX_RAW | G_REGEX_MULTILINE, 0, &failure);
	if (*out)
		return BUGBORN_OK;
	args_refuse(args, err, "--pattern is no regular expression: %s", failure->message);
	g_error_free(failure);
	return BUGBORN_EINVALID;
}

static bugborn_status read_plan(struct mine_plan *plan, const struct args *args, bugborn_error *err)
{
	const char *pattern = args_get(args, "pattern"), *issues = args_get(args, "issues");
	bool all = args_get(args, "all"), only_unlabelled = args_get(args, "unlabelled");

	plan->revision = args_operand_count(args) ? args_operands(args)[0] : "HEAD";
	plan->name = args_get(args, "repo");
	plan->labelled = !only_unlabelled;
	plan->unlabelled = all || only_unlabelled || pattern || issues;
	plan->no_reverts = args_get(args, "no-reverts") != NULL;
	if (args_operand_count(args) > 1)
		return args_refuse(args, err, "mine takes one revision or range");
	if (all && only_unlabelled)
		return args_refuse(args, err, "give either --all or --unlabelled, not both");
	if (pattern && compile_pattern(&plan->pattern, args, err) != BUGBORN_OK)
		return BUGBORN_EINVALID;
	return issues ? issue_list_read(&plan->issues, issues, err) : BUGBORN_OK;
}

static void tell_of(const struct mine_tally *tally, const struct mine_plan *plan)
{
	if (tally->is_cut)
		console_warning(&(bugborn_warning){
			"shallow", "part of the history is missing, and its cases with it",
			"use a full clone, or run 'git fetch --unshallow'" });
	if (plan->issues)
		console_say("issues that a commit names: %zu of %zu",
			    issue_list_count_named(plan->issues), issue_list_count(plan->issues));
	if (tally->codeless)
		console_say("commits left out for changing no code: %zu", tally->codeless);
	if (!tally->cases)
		console_say(plan->unlabelled ? "found no such fix"
					     : "no message declares a cause; try --unlabelled");
}

static int run(const struct args *args, bugborn_error *err)
{
	struct mine_plan plan = { .take = print_case };
	struct mine_tally tally;
	bugborn_repo *repo = NULL;
	int exit_status = EXIT_TROUBLE;

	if (read_plan(&plan, args, err) == BUGBORN_OK &&
	    args_open_repo(&repo, args, err) == BUGBORN_OK &&
	    mine_cases(&tally, repo, &plan, err) == BUGBORN_OK) {
		tell_of(&tally, &plan);
		exit_status = tally.cases ? EXIT_ANSWER : EXIT_NO_ANSWER;
	}
	bugborn_repo_free(repo);
	issue_list_free(plan.issues);
	g_clear_pointer(&plan.pattern, g_regex_unref);
	return exit_status;
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	{ "repo", 0, "NAME", "write NAME as each case's repository, for use with --repos" },
	{ "no-reverts", 0, NULL, "leave out reverts, whose cause is too easy to learn from" },
	{ "unlabelled", 0, NULL, "list instead the likely fixes that declare no cause" },
	{ "all", 0, NULL, "list both kinds of fix" },
	{ "pattern", 0, "REGEX", "a fix is any commit whose message matches REGEX" },
	{ "issues", 0, "FILE", "a fix is any commit that names an issue listed in FILE" },
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn mine --no-reverts >cases.jsonl && bugborn eval cases.jsonl",
	  "How well does bugborn do on this repository?" },
	{ "bugborn mine -C ~/clones/owner/name --repo owner/name v2.0",
	  "Cases up to a release, for use with --repos ~/clones." },
	{ "bugborn mine --unlabelled | bugborn batch -", "Answer for the fixes that have no tag." },
	{ "bugborn mine --issues jira.csv >fixes.jsonl",
	  "The fixes of a tracker's bugs, each with the date of its report." },
	{ NULL },
};

const struct command mine_command = {
	.name = "mine",
	.summary = "list a repository's fixes as cases, with the causes that they declare",
	.operands = "[REVISION | RANGE]",
	.description =
		"Search REVISION, HEAD by default, and its ancestors, or else a range such as v1.0..v2.0, for fixes whose messages name "
		"their cause: with a Fixes: tag, as a revert, or in words such as 'regression from' "
		"and 'broken by'. Write each as a case in JSON Lines, newest first.\n\n"
		"A label is always an ancestor of its fix. A mistyped hash is mended by its quoted "
		"subject, and a doubtful label is left out. A fix that names a CVE is marked as a "
		"vulnerability.\n\n"
		"A commit that declares no cause is a likely fix if a learned model takes its message and diff for one's, and it "
		"changes more than tests, documents, build files, comments and whitespace. --pattern "
		"and --issues take the place of the model, and imply --all.\n\n"
		"The exit status is 0 if there is a case, 1 if there is none, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.run = run,
};
