/* What `bisect` shares with `affected`: the options of a test, and telling how its runs go. */
#ifndef BUGBORN_CLI_BISECT_H
#define BUGBORN_CLI_BISECT_H

#include "args.h"

/* clang-format off */
#define FLAGS_OF_TEST                                                                            \
	{ "run", 0, "COMMAND", "test commits with this shell command, which exits with 0 where the bug is absent" }, \
	{ "fails-with", 0, "PATTERN", "a failure is the bug only if its output matches this regular expression" }, \
	{ "carry", 0, "PATHSPEC", "these files of the fix are its tests; may be repeated" },     \
	{ "flaky", 0, NULL, "the test may pass although the bug is there, so repeat it until sure" }, \
	{ "timeout", 0, "SECONDS", "stop a run of the test that takes longer" }
/* clang-format on */

/* bugborn_affected_prove() if the arguments have a test, and else bugborn_affected_find(). */
bugborn_status bisect_find_affected(bugborn_affected **out, bugborn_repo *repo,
				    bugborn_method *method, const bugborn_query *query,
				    const bugborn_affected_options *opts, const struct args *args,
				    bugborn_error *err);

#endif
