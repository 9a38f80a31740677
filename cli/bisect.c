/* bugborn bisect: test the likeliest causes first. */
#include "bisect.h"

#include <stdio.h>

#include "base/escape.h"
#include "console.h"
#include "find.h"
#include "methods.h"
#include "query.h"
#include "report/text.h"

enum {
	SHOWN_OUTPUT = 2000, /* Bytes of a refused command's last run. */
	MAX_TIMEOUT = 30 * 24 * 3600,
};

/* The test */

struct watched_test {
	bugborn_test test;
	unsigned runs;
	GString *output; /* The end of the latest run's; NULL if it is shown as it comes. */
};

static void tell_start(const bugborn_candidate *at, size_t remaining, void *payload)
{
	struct watched_test *watched = payload;
	char left[sizeof(", with 18446744073709551615 commits left")] = "";

	if (remaining > 1)
		g_snprintf(left, sizeof(left), ", with %zu commits left", remaining);
	console_say("test %u%s: %.*s %s", ++watched->runs, left, SHORT_HASH,
		    at->commit ? at->commit : "the fix", at->subject);
	if (watched->output)
		g_string_truncate(watched->output, 0);
}

/* Standard output is for the answer, so the command's goes to standard error. */
static void take_output(const char *bytes, size_t size, void *payload)
{
	GString *kept = ((struct watched_test *)payload)->output;

	if (!kept) {
		fwrite(bytes, 1, size, stderr);
		return;
	}
	g_string_append_len(kept, bytes, (gssize)size);
	g_string_erase(kept, 0, (gssize)(kept->len - MIN(kept->len, SHOWN_OUTPUT)));
}

static void tell_outcome(const bugborn_run *run, void *unused G_GNUC_UNUSED)
{
	console_say("  %s%s%s", report_run_outcome(run->outcome), run->detail ? ": " : "",
		    run->detail ? run->detail : "");
}

/* Finish `out` after a failure too. */
static bugborn_status test_read(struct watched_test *out, const struct args *args, bool is_quiet,
				bugborn_error *err)
{
	static const char *const dependents[] = { "fails-with", "carry", "flaky", "timeout" };
	const char *command = args_get(args, "run");

	*out = (struct watched_test){
		{ command, args_get(args, "fails-with"), args_get_all(args, "carry"),
		  args_get(args, "flaky") != NULL, .starting = tell_start, .output = take_output,
		  .finished = tell_outcome, .payload = out },
		.output = is_quiet && !args_get(args, "verbose") ? g_string_new("") : NULL
	};
	if (command && !command[strspn(command, " \t\n")])
		return args_refuse(args, err, "--run needs a command");
	for (size_t i = 0; i < G_N_ELEMENTS(dependents) && !command; i++)
		if (args_get(args, dependents[i]))
			return args_refuse(args, err, "--%s goes with --run", dependents[i]);
	return settings_get_number(&out->test.timeout, (const char *const *)args->options->pdata,
				   "timeout", 0, MAX_TIMEOUT, err);
}

/* The output of a command that was refused usually tells why. */
static bugborn_status test_finish(struct watched_test *watched, bugborn_status status)
{
	GString *shown = g_string_new("");

	if (watched->output && status == BUGBORN_EINVALID)
		escape_lines(shown, g_strchomp(watched->output->str));
	if (shown->len) {
		console_say("its output ends:");
		fprintf(stderr, "%s\n", shown->str);
	}
	if (watched->output)
		g_string_free(watched->output, TRUE);
	g_string_free(shown, TRUE);
	g_free((void *)watched->test.carry);
	return status;
}

static void tell_proof(const bugborn_answer *answer)
{
	GString *line = g_string_new("");

	report_proof(line, answer);
	console_say("%s", g_strchomp(line->str));
	g_string_free(line, TRUE);
}

bugborn_status bisect_find_affected(bugborn_affected **out, bugborn_repo *repo,
				    bugborn_method *method, const bugborn_query *query,
				    const bugborn_affected_options *opts, const struct args *args,
				    bugborn_error *err)
{
	struct watched_test watched;
	bugborn_status status = test_read(&watched, args, true, err);

	*out = NULL;
	if (status == BUGBORN_OK && !watched.test.command)
		status = bugborn_affected_find(out, repo, method, query, opts, err);
	else if (status == BUGBORN_OK)
		status = bugborn_affected_prove(out, repo, method, query, opts, &watched.test, err);
	if (*out && watched.runs)
		tell_proof(bugborn_affected_answer(*out));
	return test_finish(&watched, status);
}

/* The command */

struct bisect_job {
	const struct args *args;
	struct query_args asked;
	bugborn_bisect_options options;
	bugborn_method *method;
	bugborn_repo *repo;
};

static bool has_fix(const struct args *args)
{
	return args_operand_count(args) || args_get(args, "staged") || args_get(args, "worktree") ||
	       args_get(args, "patch");
}

/* The default method is that of `find` for a fix, and that of `suspect` for a crash. */
static struct args args_for_method(const struct args *args)
{
	struct args own = *args;

	own.command = has_fix(args) ? &find_command : args->command;
	return own;
}

static bugborn_status check_args(const struct args *args, bugborn_error *err)
{
	if (has_fix(args) && !args_get(args, "run"))
		return args_refuse(args, err,
				   "with a fix, give the command for its test with --run");
	if (has_fix(args) &&
	    (args_get(args, "bad") || args_get(args, "at") || args_get(args, "skip")))
		return args_refuse(args, err,
				   "--bad, --at and --skip are for a crash that has no fix");
	if (!has_fix(args) && (args_get(args, "carry") || args_get(args, "vulnerability")))
		return args_refuse(args, err, "--carry and --vulnerability go with a fix");
	return BUGBORN_OK;
}

/* The first --bad is where the report comes from, and the last is the earliest found since. */
static void read_bounds(struct bisect_job *job)
{
	const char **bad = args_get_all(job->args, "bad"), **skip = args_get_all(job->args, "skip");

	g_ptr_array_add(job->asked.owned, bad);
	g_ptr_array_add(job->asked.owned, skip);
	job->asked.query.bad = bad[0];
	job->options.earliest_bad = bad[0] && bad[1] ? args_get(job->args, "bad") : NULL;
	job->options.skip = skip;
}

static bugborn_status ask(bugborn_answer **out, const struct bisect_job *job, bugborn_error *err)
{
	const bugborn_query *query = &job->asked.query;
	struct watched_test watched;
	bugborn_status status = test_read(&watched, job->args, has_fix(job->args), err);

	if (status != BUGBORN_OK)
		return test_finish(&watched, status);
	if (has_fix(job->args))
		status = bugborn_prove(out, job->repo, job->method, query, &watched.test, err);
	else if (!watched.test.command)
		status = bugborn_bisect(out, job->repo, job->method, query, &job->options, err);
	else
		status = bugborn_bisect_run(out, job->repo, job->method, query, &job->options,
					    &watched.test, err);
	if (status == BUGBORN_OK && watched.test.command && !has_fix(job->args))
		console_say("%u test%s; 'git bisect reset' goes back to where you were",
			    watched.runs, watched.runs == 1 ? "" : "s");
	if (status == BUGBORN_OK && has_fix(job->args) && !args_is(job->args, "format", "text"))
		tell_proof(*out);
	return test_finish(&watched, status);
}

static int run(const struct args *args, bugborn_error *err)
{
	struct bisect_job job = { args, .options = BUGBORN_BISECT_OPTIONS_INIT };
	struct args for_method = args_for_method(args);
	bugborn_answer *answer = NULL;
	int exit_status = EXIT_TROUBLE;

	if (query_args_read(&job.asked, args, err) != BUGBORN_OK ||
	    check_args(args, err) != BUGBORN_OK)
		goto done;
	read_bounds(&job);
	if (methods_open_chosen(&job.method, &for_method, NULL, err) != BUGBORN_OK ||
	    args_open_repo(&job.repo, args, err) != BUGBORN_OK ||
	    ask(&answer, &job, err) != BUGBORN_OK ||
	    find_print(answer, job.repo, &job.asked.query, args, err) != BUGBORN_OK)
		goto done;
	exit_status = bugborn_answer_bisect_step(answer)->next || bugborn_answer_inducing(answer, 0)
			      ? EXIT_ANSWER
			      : EXIT_NO_ANSWER;
done:
	bugborn_answer_free(answer);
	bugborn_repo_free(job.repo);
	bugborn_method_free(job.method);
	query_args_release(&job.asked);
	return exit_status;
}

static void failed(const struct args *args, const bugborn_error *err)
{
	struct args for_method = args_for_method(args);

	find_failed(&for_method, err);
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	FLAGS_OF_TEST,
	{ "verbose", 'v', NULL, "with a fix, show the command's output too" },
	FLAGS_UNCOMMITTED,
	FLAGS_OF_CRASH,
	{ "bad", 0, "COMMIT",
	  "the report comes from there (default HEAD); repeat it for a commit found bad since" },
	FLAG_GOOD,
	{ "skip", 0, "COMMIT", "this commit cannot be tested; may be repeated" },
	FLAG_METHOD,
	FLAG_VULNERABILITY,
	FLAG_TOP,
	{ "format", 0, "FORMAT", "what to print", "text json hash fixes" },
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn bisect HEAD --run 'python3 -m pytest tests/test_ring.py -k full'",
	  "Prove which commit brought the bug, with the test that came with its fix." },
	{ "bugborn bisect --good v2.3 --run 'make || exit 125; ./repro'",
	  "There is no fix yet: find the commit that brought the crash, building the likeliest first." },
	{ "git checkout $(bugborn bisect --report crash.txt --format hash)",
	  "Inside a 'git bisect' by hand, go to a better commit than git chose." },
	{ NULL },
};

const struct command bisect_command = {
	.name = "bisect",
	.summary = "prove which commit brought a bug, by testing the likeliest first",
	.operands = "[FIX...]",
	.description =
		"With a FIX, in any form that 'bugborn find' takes, carry its tests back to old "
		"commits and run them there, in a temporary checkout. The command must pass at the fix "
		"and fail just before it. Only that same failure counts as the bug. The culprit shows "
		"it, and its parents pass. If they cannot be tested, the answer says so.\n\n"
		"Without a fix, choose the commit that halves the probability that 'bugborn suspect' "
		"gives, where git halves the number of commits. A wrong ranking costs a few more "
		"tests, never a wrong culprit. Without --bad, the marks of a running 'git bisect' are "
		"used too. With --run, it starts a 'git bisect' or goes on with one, and tests in "
		"your work tree, which must have no uncommitted changes. With no report, it starts "
		"from the output at the bad commit. End with 'git bisect reset'.\n\n"
		"The command runs at the top of the checkout. It exits with 0 where the bug is "
		"absent, and with 125 for a commit that cannot be tested. A crash is a failure.\n\n"
		"The format 'hash' prints the next commit, or the verdict once there is one.\n\n"
		"The exit status is 0 if a commit is named, 1 if only commits that cannot be tested "
		"are left, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.is_for_crashes = true,
	.offer_settings = methods_offer_settings,
	.run = run,
	.failed = failed,
};
