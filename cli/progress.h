/* A line on standard error that tells how far a long job is. It shows only on a terminal. */
#ifndef BUGBORN_CLI_PROGRESS_H
#define BUGBORN_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For one thread at a time. */
struct progress {
	bool enabled, visible;
	size_t done, total; /* The total is 0 if it is not known. */
	size_t head_start;  /* Done by an earlier run, so no part of the rate. */
	int64_t started, drawn;
	const char *stage; /* NULL while it counts cases. */
};

bool progress_is_wanted(void);
void progress_start(struct progress *progress, size_t done, size_t total);

/* For a job that goes over some commits several times. `stage` must be static. */
void progress_start_stage(struct progress *progress, const char *stage, size_t total);
void progress_step(struct progress *progress);

/* Before other output, and at the end. The next step brings the line back. */
void progress_hide(struct progress *progress);

/* A bugborn_repo_options callback, for any thread. It takes the line over for a while. */
void progress_of_index(size_t indexed, size_t found, void *unused);

#endif
