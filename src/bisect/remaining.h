/*
 * The commits that may still be the first bad one, each with its probability, and which to test.
 *
 * A test of a commit fails if the cause is that commit or one of its ancestors. So it tells most
 * where those hold half of the probability. Git does the same with every commit equally likely.
 *
 *     good --- a --- b --- c --- d --- e --- bad
 *              2%    2%    3%    3%   45%    45%     git tests c; this tests e
 *
 * A fixed part of the probability is always spread evenly. However wrong the ranking, the search
 * then takes only about three tests more than git's.
 */
#ifndef BUGBORN_BISECT_REMAINING_H
#define BUGBORN_BISECT_REMAINING_H

#include "trace/inquiry.h"

/* Weights are whole numbers, so that their sums do not depend on the order of adding. */
#define WEIGHT_OF_ALL ((uint64_t)1 << 48)

static inline double weight_share(uint64_t weight)
{
	return (double)weight / (double)WEIGHT_OF_ALL;
}

/* For a short list in no order. */
static inline bool commits_have(const u32_vec *commits, commit_no commit)
{
	vec_each (item, commits)
		if (*item == commit)
			return true;
	return false;
}

struct remaining_commit {
	commit_no commit;
	bool is_skipped;
	bool is_aside; /* Off the first parents or the paths that the search keeps to. */
	uint64_t weight;
};

struct remaining {
	const struct history *history;
	VEC(struct remaining_commit) commits; /* Newest first, so the bad one leads. */
	uint32_t *places;		      /* By commit number: where it is in there, or NONE. */
	commit_no end;			      /* The length of `places`. */
};

/* The members of `bad` that `good` lacks, which the bad commit must be. `good` may be NULL. */
void remaining_init(struct remaining *out, const struct past *bad, const struct past *good);
void remaining_release(struct remaining *remaining);

/* NULL if it is not among them. */
struct remaining_commit *remaining_find(const struct remaining *remaining, commit_no commit);

/* Set aside all that are not on the bad commit's line of first parents. */
void remaining_keep_to_first_parents(struct remaining *remaining);

/* Give each commit its weight, from the ranking in the inquiry's answer. */
void remaining_weigh(struct remaining *remaining, const struct inquiry *inquiry);

/* Make the weights proportional to `odds`, which has a number for each commit. */
void remaining_set_odds(struct remaining *remaining, const double *odds);

/* Set aside all but the `listed` commits, with no weight. If none is left, nothing changes. */
void remaining_keep_to(struct remaining *remaining, const u32_vec *listed);

/*
 * Replace the ranking in the inquiry's answer by these commits, the heaviest first, with the
 * reasons that the method gave. The verdict is the `named` commits, in their order.
 */
void remaining_propose(const struct remaining *remaining, struct inquiry *inquiry,
		       const u32_vec *named);

struct split {
	commit_no commit;   /* NONE if none is left that can be tested. */
	double probability; /* That the test fails. */
};

struct split remaining_split(const struct remaining *remaining);

/* How many more tests to expect: the entropy of the weights. */
double remaining_tests(const struct remaining *remaining);

#endif
