/*
 * The refs that one `affected` query judges, and the history behind them.
 *
 * The index may hold commits that earlier queries left there. A scan sees only those that a ref
 * reaches now, or that the user named. It belongs to one thread.
 */
#ifndef BUGBORN_AFFECTED_REF_SCAN_H
#define BUGBORN_AFFECTED_REF_SCAN_H

#include "change/matcher.h"
#include "release/refs.h"
#include "trace/answer.h"

struct ref_scan {
	bugborn_repo *repo;
	struct history *history;
	const bugborn_query *query;
	bugborn_answer *answer; /* Takes the warnings. */

	ref_vec refs;
	struct past *reachable;
	struct reader reader;
	struct matcher *matcher;
};

/* Index the refs. `named` are further commits to see. Release `scan` after a failure too. */
bugborn_status ref_scan_open(struct ref_scan *scan, const u32_vec *named, bugborn_error *err);
void ref_scan_release(struct ref_scan *scan);

/* refs_read(), with `answer` keeping the names and being warned of refs that cannot be judged. */
bugborn_status refs_read_and_warn(ref_vec *out, bugborn_repo *repo, const bugborn_query *query,
				  bugborn_answer *answer, bugborn_error *err);

/* The commit's full hash, which the answer keeps; NULL for NONE. */
const char *ref_scan_hash(const struct ref_scan *scan, commit_no commit);

/* For g_qsort_with_data(), on items that start with a commit's number. */
int commits_oldest_first(gconstpointer a, gconstpointer b, gpointer history);

#endif
