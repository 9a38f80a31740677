/* The later commits that mend a given one. Whoever takes a fix needs these too. */
#ifndef BUGBORN_AFFECTED_FOLLOW_UPS_H
#define BUGBORN_AFFECTED_FOLLOW_UPS_H

#include "history/past.h"
#include "history/reader.h"

struct follow_up {
	commit_no commit;
	const char *how;    /* As for a declared cause, or else "ranked". It is static. */
	double probability; /* The ranking's; negative if the commit's message says so itself. */
};

typedef VEC(struct follow_up) follow_up_vec;

/*
 * Fill an empty `out`, oldest first, with the commits of `past` that name `fix` as their cause, and
 * the likely fixes whose bug the default method traces to it. `query` is only for stopping, and may
 * be NULL.
 */
void follow_ups_find(follow_up_vec *out, struct reader *reader, struct past *past, commit_no fix,
		     const bugborn_query *query);

#endif
