/*
 * Run a fix's test at a commit, and say whether it shows the bug there.
 *
 * The bug is the failure that the test has just before the fix. Any other failure says only that
 * the commit cannot be tested. A pass is believed only if the test can be taken to have run.
 */
#ifndef BUGBORN_BISECT_TRIAL_H
#define BUGBORN_BISECT_TRIAL_H

#include "bisect/carry.h"
#include "bisect/failure.h"
#include "bisect/tester.h"

struct trials {
	struct tester tester;
	struct carrier carrier;
	struct scratch_tree scratch;
	char *passing;			 /* The output at the fix. */
	struct failure *bug;		 /* The failure before it. */
	VEC(struct failure *) obstacles; /* Failures that no way of carrying got past. */
	enum carry_way way;		 /* The last that worked, which is tried first. */
	bool needs_fix; /* Before the fix, the test seems only to miss something that the fix adds.
			 */
	bool needs_carrying; /* The command is known to rely on the carried files. */
};

/* Fails unless the test passes at the fix and fails before it. Release `out` after a failure too.
 */
bugborn_status trials_open(struct trials *out, struct inquiry *inquiry, const bugborn_test *test,
			   bugborn_error *err);
void trials_release(struct trials *trials);

/* This may take several runs, of which the tester counts one for the commit. */
bugborn_status trials_run(struct trials *trials, commit_no commit, bugborn_error *err);

#endif
