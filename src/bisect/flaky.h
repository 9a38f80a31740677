/*
 * A flaky test may pass where the bug is, but never fails where it is not. So a failure is proof,
 * and a pass only makes the commit's ancestors less likely.
 *
 * How much less depends on how often the test fails when the bug is there, which nobody knows
 * beforehand. Each possible culprit implies its own count of runs that missed the bug. Its
 * likelihood is that of those misses beside the failures, averaged over all rates of failure.
 */
#ifndef BUGBORN_BISECT_FLAKY_H
#define BUGBORN_BISECT_FLAKY_H

#include "bisect/remaining.h"
#include "bisect/tester.h"

/* A commit that is said to have the bug gets so many runs to show it. */
enum {
	FLAKY_MAX_TRIES = 50
};

/* Weigh the tester's passes in. */
void flaky_discount(struct remaining *remaining, const struct tester *tester);

/* Has the split's commit passed so often that it counts as good? The weights must be discounted. */
bool flaky_is_sure(const struct tester *tester, const struct remaining *remaining,
		   struct split split);

/* What to run in place of `wanted`: the bad commit, while the rate of failure is too little known.
 */
commit_no flaky_next(const struct tester *tester, commit_no wanted, commit_no bad);

#endif
