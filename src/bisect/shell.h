/*
 * Run a test's command, and end all that it started.
 *
 * The command gets a session of its own. A process group would not do, since build tools and
 * `timeout` make groups of their own. Whatever is left of the session when the command ends is
 * stopped too: a server left over from one commit would answer the test of the next.
 */
#ifndef BUGBORN_BISECT_SHELL_H
#define BUGBORN_BISECT_SHELL_H

#include <bugborn.h>
#include <glib.h>

/* Exit statuses, as the shell and `git bisect run` have them. */
enum {
	STATUS_SKIP = 125,
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNAL = 128, /* Plus the signal's number. */
};

/* Of a longer output, the end is kept. */
enum {
	SHELL_MAX_OUTPUT = 1 << 20
};

struct shell_place {
	const char *folder;
	char **environment; /* NULL for this process's own. */
	bool has_input;	    /* The command may read this process's standard input. */
};

struct shell_result {
	int status; /* After a time-out, that of SIGKILL. */
	bool timed_out;
	GString *output; /* Both streams, without NULs. */
};

/* Release `out` after a failure too. Only the callback of `query` is used. */
bugborn_status shell_run(struct shell_result *out, const bugborn_test *test,
			 const struct shell_place *place, const bugborn_query *query,
			 bugborn_error *err);
void shell_result_release(struct shell_result *result);

static inline bool shell_cannot_run(const struct shell_result *result)
{
	return result->status == STATUS_CANNOT_RUN || result->status == STATUS_NOT_FOUND;
}

#endif
