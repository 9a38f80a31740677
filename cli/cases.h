/* What the commands that run many cases share. */
#ifndef BUGBORN_CLI_CASES_H
#define BUGBORN_CLI_CASES_H

#include "args.h"
#include "corpus/labelled.h"
#include "corpus/runner.h"
#include "progress.h"

/* clang-format off */
#define FLAGS_OF_REPOS \
	{ "repos", 0, "DIR", "a case's repository is DIR/<repo> (default: the current folder)" }, \
	{ "directory", 'C', "DIR", "every case is in the repository at DIR" }
#define FLAGS_OF_CASES \
	FLAGS_OF_REPOS, \
	{ "jobs", 'j', "N", "work on N cases at once (default: one for each processor)" }, \
	{ "max-open", 0, "N", "keep at most N repositories in memory (default 4)" }, \
	FLAG_NO_CACHE
/* clang-format on */

/* Fill in all of the plan but its callbacks and payload, from those flags. It obeys signals. */
bugborn_status cases_plan(struct run_plan *plan, const struct args *args, bugborn_error *err);

/* Read the files that are the operands, and tell of the cases that have no label. */
bugborn_status cases_read_labelled(struct labelled *out, const struct args *args,
				   bugborn_error *err);

struct watcher {
	struct progress progress;
	size_t failures, gaps;
};

/* Have the plan tell of its first few failures, and of its progress once that is started. */
void cases_watch(struct run_plan *plan, struct watcher *watcher);

/* After the run: hide the progress, and warn once if clones were incomplete. */
void cases_end_watch(struct watcher *watcher);

#endif
