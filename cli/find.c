/* bugborn find: one bug's answer. */
#include "find.h"

#include "base/escape.h"
#include "console.h"
#include "git/range.h"
#include "history/repo.h"
#include "methods.h"
#include "query.h"
#include "report/html.h"
#include "report/json.h"
#include "report/text.h"
#include "trace/answer.h"

/* Only a commit this recent is looked for on the fix's own branch, since git walks to find out. */
static const int64_t BRANCH_LIFE_SECONDS = 30 * 24 * 3600L;

static bugborn_status write_page(GString *out, const bugborn_answer *answer, bugborn_repo *repo,
				 const bugborn_query *query, const struct args *args,
				 bugborn_error *err)
{
	char *forge = args_forge(args, repo);
	bugborn_status status = report_html(out, answer, repo, query, forge, err);

	g_free(forge);
	return status;
}

static bugborn_status write_answer(GString *out, const bugborn_answer *answer, bugborn_repo *repo,
				   const bugborn_query *query, const struct args *args,
				   bugborn_error *err)
{
	if (args_is(args, "format", "html"))
		return write_page(out, answer, repo, query, args, err);
	if (args_is(args, "format", "json")) {
		char *line = bugborn_answer_json(answer);

		g_string_append_printf(out, "%s\n", line);
		free(line);
	} else if (args_is(args, "format", "text")) {
		report_text(out, answer, console_has_color());
	} else if (args_is(args, "format", "hash")) {
		report_hashes(out, answer);
	} else if (args_is(args, "format", "fixes")) {
		report_trailers(out, answer);
	} else if (answer->drawing) {
		escape_lines(out, answer->drawing);
	}
	return BUGBORN_OK;
}

/* For the formats that have no room for it. */
static void note_contradiction(const bugborn_answer *answer)
{
	const bugborn_declared_cause *cause;

	for (size_t i = 0; (cause = bugborn_answer_declared(answer, i)); i++)
		if (!cause->agrees)
			console_say("the fix's message names %s cause: %.12s (\"%s\")",
				    bugborn_answer_inducing(answer, 0) ? "another" : "a",
				    cause->commit, cause->subject);
}

static void note_suspicion(const bugborn_answer *answer)
{
	const bugborn_candidate *named;

	if (!answer->bad.commit || bugborn_answer_bisect_step(answer))
		return;
	for (size_t i = 0; (named = bugborn_answer_inducing(answer, i)); i++) {
		char odds[sizeof(", at -2147483648%")] = "";

		if (named->probability >= 0)
			g_snprintf(odds, sizeof(odds), ", at %d%%",
				   report_percent(named->probability));
		console_say("%.12s is only a suspect%s; 'bugborn bisect' puts it to the test",
			    named->commit, odds);
	}
}

static void note_own_branch(const bugborn_answer *answer, const bugborn_repo *repo)
{
	const bugborn_candidate *named = bugborn_answer_inducing(answer, 0),
				*fix = bugborn_answer_fix(answer, 0);

	if (named && fix && fix->commit && fix->time - named->time < BRANCH_LIFE_SECONDS &&
	    git_is_unmerged(repo->git, named->commit))
		console_say(
			"%.12s is not in origin/HEAD; if it is part of the fix, ask about origin/HEAD..%.12s",
			named->commit, fix->commit);
}

static void print_remarks(const bugborn_answer *answer, const bugborn_repo *repo,
			  const struct args *args)
{
	const bugborn_warning *warning;

	if (args_is(args, "format", "json"))
		return;
	for (size_t i = 0; (warning = bugborn_answer_warning(answer, i)); i++)
		console_warning(warning);
	if (args_is(args, "format", "fixes") || args_is(args, "format", "hash")) {
		note_contradiction(answer);
		note_suspicion(answer);
	}
	if (args_is(args, "format", "text") || args_is(args, "format", "fixes"))
		note_own_branch(answer, repo);
}

bugborn_status find_print(const bugborn_answer *answer, bugborn_repo *repo,
			  const bugborn_query *query, const struct args *args, bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status = write_answer(out, answer, repo, query, args, err);

	if (status == BUGBORN_OK)
		status = console_print(out, err);
	if (status == BUGBORN_OK)
		print_remarks(answer, repo, args);
	g_string_free(out, TRUE);
	return status;
}

int find_run(const struct args *args, ask_function ask, bugborn_error *err)
{
	struct query_args asked;
	bugborn_method *method = NULL;
	bugborn_repo *repo = NULL;
	bugborn_answer *answer = NULL;
	int exit_status = EXIT_TROUBLE;

	if (query_args_read(&asked, args, err) != BUGBORN_OK ||
	    methods_open_chosen(&method, args, args_is(args, "format", "dot") ? SETTING_DRAW : NULL,
				err) != BUGBORN_OK ||
	    args_open_repo(&repo, args, err) != BUGBORN_OK ||
	    ask(&answer, repo, method, &asked.query, err) != BUGBORN_OK ||
	    find_print(answer, repo, &asked.query, args, err) != BUGBORN_OK)
		goto done;
	if (!answer->bad.commit)
		query_note_uncommitted(&asked.query, repo);
	exit_status = bugborn_answer_inducing(answer, 0) ? EXIT_ANSWER : EXIT_NO_ANSWER;
done:
	bugborn_answer_free(answer);
	bugborn_repo_free(repo);
	bugborn_method_free(method);
	query_args_release(&asked);
	return exit_status;
}

static int run(const struct args *args, bugborn_error *err)
{
	return find_run(args, bugborn_find, err);
}

void find_failed(const struct args *args, const bugborn_error *err)
{
	json_t *object;

	if (!args_is(args, "format", "json"))
		return;
	object = report_json_failure(methods_chosen(args), args_operands(args), BUGBORN_EINVALID,
				     err);
	console_print_json(object, NULL);
	json_decref(object);
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	FLAG_METHOD,
	FLAG_VULNERABILITY,
	FLAG_GOOD,
	FLAG_EXCLUDE,
	{ "before", 0, "DATE", "name only commits authored before it, such as the bug's report" },
	{ "path", 0, "PATHSPEC", "read only these files of the fix; may be repeated" },
	FLAG_REPORT,
	{ "min-probability", 0, "P", "name no commit that is less likely than this" },
	FLAG_TOP,
	{ "format", 0, "FORMAT", "what to print", "text json hash fixes html dot" },
	FLAG_COMMIT_URL,
	FLAGS_UNCOMMITTED,
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn find", "Which commit caused the bug that the last commit fixes?" },
	{ "bugborn find --staged -m 'ring: do not read past the end' --format fixes",
	  "Write the Fixes: trailer before committing." },
	{ "bugborn find --good v3.4.21 main..topic",
	  "The fix is a pull request, and that release still worked." },
	{ "bugborn find -C ~/src/project --vulnerability --format json 4be91c0 77ab01e",
	  "One answer, as JSON, for a security fix in two parts." },
	{ "bugborn find --format html 4be91c0 >report.html",
	  "Make a page to read, or to pass on." },
	{ "git show $(bugborn find --format hash 4be91c0)", "Read the commit that is named." },
	{ NULL },
};

const struct command find_command = {
	.name = "find",
	.summary = "name the commit that introduced the bug which a commit fixes",
	.operands = "[FIX...]",
	.description =
		"Rank the commits that may have introduced the bug which FIX repairs, with the "
		"reasons for each. FIX is a revision, HEAD by default, or a commit's URL, or a range "
		"such as main..topic, which is read as one change. Several "
		"are parts or copies of one fix, and give one answer. A merge is read against its "
		"first parent.\n\n"
		"The formats 'hash' and 'fixes' print only the verdict, as full hashes or as Fixes: "
		"trailers. 'html' is a page with the diffs and the lines' history. 'dot' prints "
		"the graph that a graph method saw, for Graphviz.\n\n"
		"The exit status is 0 if a commit is named, 1 if none can be, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.compares_methods = true,
	.offer_settings = methods_offer_settings,
	.run = run,
	.failed = find_failed,
};
