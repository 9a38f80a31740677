/*
 * Drive a `git bisect` to its end: the one thing that changes a work tree, and only through git.
 *
 * Git keeps the state: each outcome goes to `git bisect good`, `bad` or `skip`, and each step reads
 * it back. So a search can be stopped at any time, and be taken up again by hand or by another. The
 * passes of a flaky test reach git only once they are sure.
 */
#include <signal.h>

#include "base/error.h"
#include "base/query.h"
#include "bisect/bisect.h"
#include "bisect/flaky.h"
#include "bisect/scratch.h"
#include "git/bisect_state.h"
#include "report/text.h"

struct driver {
	bugborn_repo *repo; /* The caller's, but with `git` below. */
	bugborn_method *method;
	bugborn_query query;
	bugborn_bisect_options options;
	struct tester tester;
	struct git git; /* Runs at the top, since a checkout may remove any other folder. */
	struct bisect_state state; /* As it was before the first test. */
	char *report;		   /* The output at the bad commit, if the query has no report. */
	commit_no bad;		   /* The latest that git was told of. */

	bool is_command_sound;
	bool has_passed, has_failed; /* The command has, at some commit. */
	bool has_tried_bad, bug_hangs;
};

#define GIT(driver, err, ...) \
	git_do(&(driver)->git, (const char *const[]){ __VA_ARGS__, NULL }, (err))

/* Marks */

/*
 * After each mark git checks out its own choice, which would make a build redo files that no test
 * changed. While BISECT_HEAD exists, git moves that instead. Git fails once only skipped commits
 * are left, but it has noted the commit by then.
 */
static bugborn_status mark(const struct driver *driver, const char *term, const char *commit,
			   bugborn_error *err)
{
	char *ref = g_strcmp0(term, driver->state.bad_term) == 0
			    ? g_strdup_printf("refs/bisect/%s", term)
			    : g_strdup_printf("refs/bisect/%s-%s", term, commit);
	bugborn_status status = GIT(driver, err, "update-ref", "--no-deref", "BISECT_HEAD", commit);
	struct oid noted;

	if (status == BUGBORN_OK)
		status = GIT(driver, err, "bisect", term, commit);
	if (driver->state.has_checkout)
		GIT(driver, NULL, "update-ref", "--no-deref", "-d", "BISECT_HEAD");
	if (status != BUGBORN_OK && git_resolve(&noted, &driver->git, ref, NULL) == BUGBORN_OK &&
	    strcmp(oid_hex(&noted).digits, commit) == 0)
		status = BUGBORN_OK;
	g_free(ref);
	return status;
}

/* Nothing is checked out meanwhile, so a name such as HEAD~3 keeps its meaning. */
static bugborn_status mark_all(const struct driver *driver, const char *term,
			       const char *const *revisions, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	for (; list_has_any(revisions) && status == BUGBORN_OK; revisions++) {
		struct oid id;

		status = git_resolve(&id, &driver->git, *revisions, err);
		if (status == BUGBORN_OK)
			status = mark(driver, term, oid_hex(&id).digits, err);
	}
	return status;
}

static bugborn_status read_state(struct driver *driver, bugborn_error *err)
{
	bisect_state_release(&driver->state);
	driver->state = (struct bisect_state){ 0 };
	return bisect_state_read(&driver->state, &driver->git, err);
}

/* Starting */

static bugborn_status check_work_tree(struct driver *driver, bugborn_error *err)
{
	static const char *const show_top[] = { "rev-parse", "--show-toplevel", NULL };
	static const char *const changes[] = { "status", "--porcelain", "--untracked-files=no",
					       "--ignore-submodules", NULL };
	char *top = git_ask(&driver->git, show_top, NULL), *changed;
	bugborn_status status = BUGBORN_OK;

	driver->git.path = top ? top : g_strdup(driver->git.path);
	if (driver->state.is_running && !driver->state.has_checkout)
		return BUGBORN_OK;
	if (!top) {
		error_set(err, "--run needs a work tree, and this repository has none");
		error_hint(
			err,
			"if the command reads BISECT_HEAD, begin with 'git bisect start --no-checkout'");
		return BUGBORN_EINVALID;
	}
	changed = git_ask(&driver->git, changes, err);
	if (!changed)
		return BUGBORN_EIO;
	if (*changed) {
		status = error_fail(err, BUGBORN_EINVALID, "the work tree has uncommitted changes");
		error_hint(err, "commit them, or put them away with 'git stash'");
	}
	g_free(changed);
	return status;
}

static bool has_report(const bugborn_query *query)
{
	return query->report || list_has_any(query->at);
}

static bugborn_status check_question(const struct driver *driver, bugborn_error *err)
{
	bugborn_query query = driver->query;
	bugborn_answer *answer;
	bugborn_status status;

	if (driver->state.is_running && (query.bad || list_has_any(query.good))) {
		error_set(err, "a 'git bisect' is running already");
		error_hint(err, "go on with it by leaving out --good and --bad, or end it with "
				"'git bisect reset'");
		return BUGBORN_EINVALID;
	}
	if (!has_report(&query))
		query.report = driver->tester.test->command;
	status = bugborn_bisect(&answer, driver->repo, driver->method, &query, &driver->options,
				err);
	bugborn_answer_free(answer);
	return status;
}

static bugborn_status start(struct driver *driver, bugborn_error *err)
{
	const char *bad[] = { driver->query.bad ? driver->query.bad : "HEAD",
			      driver->options.earliest_bad, NULL };
	bugborn_status status = GIT(driver, err, "bisect", "start");

	if (status == BUGBORN_OK)
		status = read_state(driver, err);
	if (status == BUGBORN_OK)
		status = mark_all(driver, "bad", bad, err);
	if (status == BUGBORN_OK)
		status = mark_all(driver, "good", driver->query.good, err);
	return status == BUGBORN_OK ? read_state(driver, err) : status;
}

/* Whatever is wrong with the question is found before anything is changed. */
static bugborn_status prepare(struct driver *driver, bugborn_error *err)
{
	bugborn_status status = read_state(driver, err);

	if (status == BUGBORN_OK)
		status = check_work_tree(driver, err);
	if (status == BUGBORN_OK)
		status = check_question(driver, err);
	if (status == BUGBORN_OK && !driver->state.is_running)
		status = start(driver, err);
	if (status == BUGBORN_OK)
		status = mark_all(driver, "skip", driver->options.skip, err);
	if (status == BUGBORN_OK)
		status = repo_commit(&driver->bad, driver->repo, driver->state.bad, &driver->query,
				     err);
	driver->tester.place = (struct shell_place){ driver->git.path, .has_input = true };
	driver->query.bad = NULL;
	driver->query.good = NULL;
	return status;
}

/* Testing */

/* A crash is a failure. These mean that the command, or somebody, wants the search to end. */
static bool asks_to_stop(int status)
{
	int number = status - STATUS_SIGNAL;

	return number == 0 || number >= NSIG || number == SIGINT || number == SIGTERM ||
	       number == SIGHUP;
}

/* A time-out is the bug only if the bad commit times out too. */
static bugborn_run_outcome judge(struct driver *driver, commit_no commit)
{
	const struct shell_result *result = &driver->tester.result;

	driver->has_tried_bad |= commit == driver->bad;
	driver->bug_hangs |= commit == driver->bad && result->timed_out;
	if (result->status == 0 || result->status == STATUS_SKIP)
		return result->status ? BUGBORN_RUN_SKIPPED : BUGBORN_RUN_PASSED;
	return tester_matches(&driver->tester) && (driver->bug_hangs || !result->timed_out)
		       ? BUGBORN_RUN_SHOWED_BUG
		       : BUGBORN_RUN_FAILED_OTHERWISE;
}

static bugborn_status test_commit(bugborn_run_outcome *out, struct driver *driver, commit_no commit,
				  bugborn_error *err)
{
	struct tester *tester = &driver->tester;
	bugborn_candidate at = tester_describe(tester, commit);
	bugborn_status status =
		driver->state.has_checkout
			? GIT(driver, err, "checkout", "--quiet", "--detach", at.commit)
			: GIT(driver, err, "update-ref", "--no-deref", "BISECT_HEAD", at.commit);

	*out = BUGBORN_RUN_SKIPPED;
	if (status == BUGBORN_OK)
		status = tester_run(tester, at, err);
	if (status != BUGBORN_OK)
		return status;
	if (asks_to_stop(tester->result.status)) {
		error_set(err, "the command ended with status %d, which stops a bisection",
			  tester->result.status);
		error_hint(err, "if that means that the commit is bad, add '|| exit 1' to the "
				"command, and go on without --good and --bad");
		return BUGBORN_ECANCELED;
	}
	*out = judge(driver, commit);
	tester_record(tester, commit, *out, NULL, NULL);
	driver->has_passed |= *out == BUGBORN_RUN_PASSED;
	driver->has_failed |= *out == BUGBORN_RUN_SHOWED_BUG;
	return BUGBORN_OK;
}

/* Checking the bounds */

static bugborn_status refuse_bound(const struct driver *driver, bool is_good, bugborn_error *err)
{
	error_set(err, "the command %s at the %s commit %.*s too, so its outcomes prove nothing",
		  is_good ? "fails" : "passes",
		  is_good ? driver->state.good_term : driver->state.bad_term, SHORT_HASH,
		  driver->tester.at.commit);
	error_hint(err, "run 'git bisect reset', mend the command or the bounds, and start again");
	return BUGBORN_EINVALID;
}

static bugborn_status check_bad(struct driver *driver, bugborn_error *err)
{
	int tries = driver->tester.test->flaky ? FLAKY_MAX_TRIES : 1;
	bugborn_run_outcome outcome = BUGBORN_RUN_PASSED;
	bugborn_status status = BUGBORN_OK;

	while (status == BUGBORN_OK && outcome == BUGBORN_RUN_PASSED && tries--)
		status = test_commit(&outcome, driver, driver->bad, err);
	return status == BUGBORN_OK && outcome == BUGBORN_RUN_PASSED
		       ? refuse_bound(driver, false, err)
		       : status;
}

/* NONE if git knows no good commit. */
static bugborn_status find_newest_good(commit_no *out, const struct driver *driver,
				       bugborn_error *err)
{
	*out = NONE;
	for (char **hash = (char **)driver->state.good->pdata; *hash; hash++) {
		commit_no good;
		bugborn_status status =
			repo_commit(&good, driver->repo, *hash, &driver->query, err);

		if (status != BUGBORN_OK)
			return status;
		if (*out == NONE || history_newer(driver->repo->history, good, *out))
			*out = good;
	}
	return BUGBORN_OK;
}

/* Without a good commit, `*out` and the tester's latest run are left as they are. */
static bugborn_status test_good(bugborn_run_outcome *out, struct driver *driver, bugborn_error *err)
{
	commit_no good;
	bugborn_status status = find_newest_good(&good, driver, err);

	return status == BUGBORN_OK && good != NONE ? test_commit(out, driver, good, err) : status;
}

static bugborn_status check_good(struct driver *driver, bugborn_error *err)
{
	bugborn_run_outcome outcome = BUGBORN_RUN_SKIPPED;
	bugborn_status status = test_good(&outcome, driver, err);

	return outcome == BUGBORN_RUN_SHOWED_BUG ? refuse_bound(driver, true, err) : status;
}

/* A mistyped command would make every commit bad. As git does, try it where all should be well. */
static bugborn_status check_command(struct driver *driver, bugborn_error *err)
{
	int first = driver->tester.result.status;
	bugborn_run_outcome outcome;
	bugborn_status status;

	if (driver->is_command_sound || !shell_cannot_run(&driver->tester.result))
		return BUGBORN_OK;
	status = test_good(&outcome, driver, err);
	driver->is_command_sound = driver->tester.result.status != first;
	if (status != BUGBORN_OK || driver->is_command_sound)
		return status;
	error_set(err, "the shell cannot run the command (status %d)", first);
	error_hint(err, "it runs at the top of the work tree; mend it, and go on without --good "
			"and --bad");
	return BUGBORN_EINVALID;
}

/* A command that always fails, or never does, convicts the commit at one end of the range. */
static bugborn_status check_verdict(struct driver *driver, bugborn_answer *answer,
				    bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	if (!driver->has_passed && !driver->state.good->pdata[0]) {
		error_set(err, "no test has passed, back to the first commit");
		error_hint(err,
			   "if the command is right, the bug is as old as the history; if not, "
			   "run 'git bisect reset' and start again");
		return BUGBORN_EINVALID;
	}
	if (!driver->has_passed)
		status = check_good(driver, err);
	if (status == BUGBORN_OK && !driver->has_failed)
		status = check_bad(driver, err);
	if (status == BUGBORN_OK && !(driver->has_passed && driver->has_failed))
		answer_warn(answer, "untested-bound", "try the command by hand",
			    "the command never %s, so the culprit may be wrong",
			    driver->has_passed ? "failed" : "passed");
	return status;
}

/* Searching */

/* The bad commit's run gives a missing report, and shows that a flaky test or a pattern can fail.
 */
static bugborn_status learn_from_bad(struct driver *driver, bugborn_error *err)
{
	const struct tester *tester = &driver->tester;
	bugborn_status status;

	if (has_report(&driver->query) && !tester->test->flaky && !tester->pattern)
		return BUGBORN_OK;
	status = check_bad(driver, err);
	if (status != BUGBORN_OK)
		return status;
	if (!driver->has_failed) {
		error_set(err, "the command does not show the bug at the %s commit %.*s: %s",
			  driver->state.bad_term, SHORT_HASH, tester->at.commit,
			  vec_last(&tester->log->runs)->detail);
		error_hint(err, "mend the command%s, and go on without --good and --bad",
			   tester->pattern ? " or the pattern" : "");
		return BUGBORN_EINVALID;
	}
	if (!has_report(&driver->query))
		driver->query.report = driver->report =
			g_strdup(span_trim(span_of(tester->result.output->str)).len
					 ? tester->result.output->str
					 : tester->test->command);
	return check_command(driver, err);
}

static bugborn_status mark_outcome(struct driver *driver, commit_no commit,
				   bugborn_run_outcome outcome, bugborn_error *err)
{
	const char *term = outcome == BUGBORN_RUN_PASSED       ? driver->state.good_term
			   : outcome == BUGBORN_RUN_SHOWED_BUG ? driver->state.bad_term
							       : "skip";

	if (outcome == BUGBORN_RUN_SHOWED_BUG)
		driver->bad = commit;
	return mark(driver, term,
		    oid_hex(&history_commit(driver->repo->history, commit)->id).digits, err);
}

static bugborn_status test_and_mark(struct driver *driver, commit_no commit, bool is_fork,
				    bugborn_error *err)
{
	bugborn_run_outcome outcome;
	bugborn_status status = test_commit(&outcome, driver, commit, err);

	if (status == BUGBORN_OK && driver->tester.result.timed_out && !driver->has_tried_bad) {
		status = check_bad(driver, err);
		if (driver->bug_hangs)
			return status; /* The next step tests the commit again. */
	}
	if (status == BUGBORN_OK)
		status = check_command(driver, err);
	/* A bad fork ends the search at once. */
	if (status == BUGBORN_OK && is_fork && outcome == BUGBORN_RUN_SHOWED_BUG &&
	    !driver->has_passed)
		status = check_good(driver, err);
	if (status != BUGBORN_OK || (driver->tester.test->flaky && outcome == BUGBORN_RUN_PASSED))
		return status;
	return mark_outcome(driver, commit, outcome, err);
}

static bugborn_status take_step(struct driver *driver, const bugborn_bisect_step *step,
				bool is_sure, bugborn_error *err)
{
	commit_no next;
	bugborn_status status =
		repo_commit(&next, driver->repo, step->next->commit, &driver->query, err);

	driver->tester.remaining = step->remaining;
	if (status != BUGBORN_OK)
		return status;
	if (is_sure)
		return mark_outcome(driver, next, BUGBORN_RUN_PASSED, err);
	if (flaky_next(&driver->tester, next, driver->bad) != next)
		return check_bad(driver, err);
	return test_and_mark(driver, next, step->next->probability < 0, err);
}

static bugborn_status search(bugborn_answer **out, struct driver *driver, bugborn_error *err)
{
	struct flaky_step flaky = { &driver->tester };
	bugborn_status status = learn_from_bad(driver, err);

	while (status == BUGBORN_OK) {
		status = bisect_step(out, driver->repo, driver->method, &driver->query, NULL,
				     driver->tester.test->flaky ? &flaky : NULL, err);
		if (status != BUGBORN_OK || !bugborn_answer_bisect_step(*out)->next)
			break;
		status = take_step(driver, bugborn_answer_bisect_step(*out), flaky.is_sure, err);
		g_clear_pointer(out, bugborn_answer_free);
	}
	return status == BUGBORN_OK && (*out)->is_proved ? check_verdict(driver, *out, err)
							 : status;
}

bugborn_status bugborn_bisect_run(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
				  const bugborn_query *query, const bugborn_bisect_options *opts,
				  const bugborn_test *test, bugborn_error *err)
{
	bugborn_repo at_top = *repo;
	struct driver driver = { &at_top, method, *query, .git = *repo->git };
	bugborn_status status = tester_open(&driver.tester, &at_top, test, query, err);

	*out = NULL;
	at_top.git = &driver.git;
	if (opts)
		driver.options = *opts;
	if (status == BUGBORN_OK)
		status = prepare(&driver, err);
	if (status == BUGBORN_OK)
		status = search(out, &driver, err);
	if (status == BUGBORN_OK)
		tester_report(&driver.tester, *out);
	else
		g_clear_pointer(out, bugborn_answer_free);
	if (driver.git.path != repo->git->path)
		g_free(driver.git.path);
	g_free(driver.report);
	bisect_state_release(&driver.state);
	tester_release(&driver.tester);
	return status;
}
