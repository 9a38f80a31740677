#include "bisect/tester.h"

#include "base/error.h"
#include "bisect/failure.h"

bugborn_status tester_open(struct tester *out, bugborn_repo *repo, const bugborn_test *test,
			   const bugborn_query *query, bugborn_error *err)
{
	GError *failure = NULL;

	*out = (struct tester){ repo, test, query, .log = answer_new("", 0) };
	if (!test->command || !span_trim(span_of(test->command)).len)
		return error_fail(err, BUGBORN_EINVALID, "the test needs a command");
	if (!(test->timeout >= 0))
		return error_fail(err, BUGBORN_EINVALID, "the time-out cannot be %g seconds",
				  test->timeout);
	if (test->fails_with)
		out->pattern =
			g_regex_new(test->fails_with, G_REGEX_RAW | G_REGEX_MULTILINE, 0, &failure);
	if (!failure)
		return BUGBORN_OK;
	error_set(err, "the failure's pattern is malformed: %s", failure->message);
	error_hint(err, "it is a regular expression, so write '\\(' for a bracket");
	g_error_free(failure);
	return BUGBORN_EINVALID;
}

void tester_release(struct tester *tester)
{
	shell_result_release(&tester->result);
	vec_release(&tester->commits);
	bugborn_answer_free(tester->log);
	g_clear_pointer(&tester->pattern, g_regex_unref);
}

bugborn_candidate tester_describe(struct tester *tester, commit_no commit)
{
	return answer_describe_commit(tester->log, tester->repo, commit);
}

bugborn_status tester_run(struct tester *tester, bugborn_candidate at, bugborn_error *err)
{
	const bugborn_test *test = tester->test;

	tester->at = at;
	if (test->starting)
		test->starting(&at, tester->remaining, test->payload);
	shell_result_release(&tester->result);
	return shell_run(&tester->result, test, &tester->place, tester->query, err);
}

bool tester_matches(const struct tester *tester)
{
	return !tester->pattern ||
	       g_regex_match(tester->pattern, tester->result.output->str, 0, NULL);
}

static bugborn_run run_kept_by(bugborn_answer *answer, bugborn_run run)
{
	run.at.commit = answer_keep(answer, run.at.commit);
	run.at.subject = answer_keep(answer, run.at.subject);
	run.detail = answer_keep(answer, run.detail);
	return run;
}

void tester_record(struct tester *tester, commit_no commit, bugborn_run_outcome outcome,
		   const char *carried, const char *detail)
{
	struct failure *failure =
		!detail && tester->result.status ? failure_read(&tester->result, NULL) : NULL;
	bugborn_run run = { tester->at, outcome, carried,
			    failure ? failure_summary(failure) : detail };

	vec_push(&tester->log->runs, run_kept_by(tester->log, run));
	vec_push(&tester->commits, commit);
	failure_free(failure);
	if (tester->test->finished)
		tester->test->finished(vec_last(&tester->log->runs), tester->test->payload);
}

size_t tester_count(const struct tester *tester, commit_no commit, bugborn_run_outcome outcome)
{
	size_t count = 0;

	for (size_t i = 0; i < tester->commits.len; i++)
		count += tester->commits.at[i] == commit &&
			 tester->log->runs.at[i].outcome == outcome;
	return count;
}

void tester_report(const struct tester *tester, bugborn_answer *answer)
{
	vec_each (run, &tester->log->runs)
		vec_push(&answer->runs, run_kept_by(answer, *run));
}
