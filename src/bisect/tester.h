/* A test, and the record of its runs. Both the search from a fix and that from a crash use one. */
#ifndef BUGBORN_BISECT_TESTER_H
#define BUGBORN_BISECT_TESTER_H

#include "bisect/shell.h"
#include "history/past.h"
#include "trace/answer.h"

struct tester {
	bugborn_repo *repo;
	const bugborn_test *test;
	const bugborn_query *query;
	struct shell_place place;
	GRegex *pattern;     /* The test's `fails_with`, or NULL. */
	bugborn_answer *log; /* Holds the runs and their strings. */
	u32_vec commits;     /* For each run, the commit that it is evidence about, or NONE. */
	size_t remaining;    /* For the test's `starting` callback. */

	/* The latest run. */
	bugborn_candidate at;
	struct shell_result result;
};

/* The caller then sets `place`. Release `out` after a failure too. */
bugborn_status tester_open(struct tester *out, bugborn_repo *repo, const bugborn_test *test,
			   const bugborn_query *query, bugborn_error *err);
void tester_release(struct tester *tester);

/* A commit as runs show it. */
bugborn_candidate tester_describe(struct tester *tester, commit_no commit);

/* Run the command, which is to find the files of `at` in its place. */
bugborn_status tester_run(struct tester *tester, bugborn_candidate at, bugborn_error *err);

/* Whether the latest run's output has the pattern. Without a pattern, any output has. */
bool tester_matches(const struct tester *tester);

/* Record how the latest run is judged. With a NULL `detail`, a failure speaks for itself. */
void tester_record(struct tester *tester, commit_no commit, bugborn_run_outcome outcome,
		   const char *carried, const char *detail);

/* How many runs at the commit had the outcome. */
size_t tester_count(const struct tester *tester, commit_no commit, bugborn_run_outcome outcome);

/* Copy the runs into an answer. */
void tester_report(const struct tester *tester, bugborn_answer *answer);

#endif
