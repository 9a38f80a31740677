/*
 * Every commit that may have introduced the bug, and which of them lie behind each commit.
 *
 *     o --- A --- o --- B --- o --- fix       A: 30%   B: 60%   neither: 10%
 *        v1.0      v1.1      v1.2
 *        0%        30%       90%              by the candidates alone
 *
 * The likeliest are searched for as patches, so their backports and reverts count. The rest, which
 * may be hundreds, count by ancestry and by the notes of their copies: one pass gives each commit
 * the set of those behind it. The commits that first wrote the fix's traced lines are in these sets
 * too, so that a release can be told to be older than the code and all its forerunners.
 */
#ifndef BUGBORN_AFFECTED_BUG_SET_H
#define BUGBORN_AFFECTED_BUG_SET_H

#include "affected/fix_set.h"
#include "affected/grounds.h"
#include "base/set_pool.h"

/* A candidate, a cause that the fix declares, or a commit that first wrote a traced line. */
struct bug_source {
	commit_no commit;
	const bugborn_candidate *candidate; /* NULL if it is none. */
	bugborn_candidate described;	    /* For a candidate or a declared cause. */
	bool is_named;			    /* It is of the method's verdict, or was given. */
	bool is_declared;
	bool is_runner_up;
	double weight;	     /* Its probability, once the backports are allowed for. */
	double lines;	     /* The share of the traced lines that it first wrote. */
	struct reach *reach; /* NULL unless one of the three flags is set. */
};

/* How much of the candidates, and of the fix's code, a commit has behind it. */
struct exposure {
	double candidates;  /* The sum of their weights. */
	double forerunners; /* The share of the traced lines that are there in some form. */
};

struct bug_set {
	struct ref_scan *scan;
	VEC(struct bug_source) sources;
	u32_vec searched; /* The indexes of those with a reach. */
	bool has_probabilities;
	double unlisted;    /* The weight of "none of the candidates". */
	double uncut_lines; /* The share of the traced lines whose history is whole. */

	struct set_pool sets;		/* Of indexes into `sources`. */
	set_no *set_of;			/* For each commit of the scan. */
	VEC(struct exposure) exposures; /* For each set, of the sources without a reach. */
};

/* Take in the answer's commits, and index them. Release `out` after a failure too. */
bugborn_status bug_set_open(struct bug_set *out, const bugborn_answer *answer,
			    const struct inquiry *fix, bugborn_error *err);

/* `chains` are those of the fix's removed lines and their neighbours. */
void bug_set_find(struct bug_set *bugs, struct ref_scan *scan, const struct fix_set *fix_set,
		  const chain_vec *chains);
void bug_set_release(struct bug_set *bugs);

bool bug_source_is_behind(const struct bug_set *bugs, const struct bug_source *source,
			  commit_no commit);
struct exposure exposure_at(const struct bug_set *bugs, commit_no commit);

/* Whether `commit` has every source that `other` has, and `other` has any. */
bool is_exposed_like(const struct bug_set *bugs, commit_no commit, commit_no other);

double probability_of_bug(const struct grounds *grounds);

#endif
