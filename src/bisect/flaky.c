#include "bisect/flaky.h"

#include <math.h>

/* A commit is good once its passes alone are this unlikely if it had the bug... */
static const double MAX_LIKELIHOOD = 0.001;

/* ...and, with the ranking counted too, it is at most this likely to have it. */
static const double MAX_PROBABILITY = 0.002;

/* The runs at the bad commit and its descendants, which surely have the bug. */
struct known_runs {
	size_t failures, misses, all;
};

static struct known_runs count_known(const struct tester *tester, commit_no bad)
{
	struct known_runs known = { 0 };

	for (size_t i = 0; i < tester->commits.len; i++) {
		commit_no commit = tester->commits.at[i];

		if (commit == NONE || !commit_descends_from(tester->repo->history, commit, bad))
			continue;
		known.failures += tester->log->runs.at[i].outcome == BUGBORN_RUN_SHOWED_BUG;
		known.misses += tester->log->runs.at[i].outcome == BUGBORN_RUN_PASSED;
		known.all++;
	}
	return known;
}

/* The chance of so many more misses, each by Laplace's rule of succession. */
static double chance_of_misses(struct known_runs known, size_t more)
{
	double chance = 1;

	for (size_t misses = known.misses; misses < known.misses + more; misses++)
		chance *= (double)(misses + 1) / (double)(known.failures + misses + 2);
	return chance;
}

/* For each remaining commit, the passes at its descendants that are not known to have the bug. */
static size_t *count_passes(const struct remaining *remaining, const struct tester *tester)
{
	size_t *passes = g_new0(size_t, remaining->commits.len);
	u32_vec tested = { 0 };

	vec_each (commit, &tester->commits)
		if (*commit != NONE)
			vec_push(&tested, *commit);
	u32_vec_make_set(&tested);
	vec_each (commit, &tested) {
		size_t own = tester_count(tester, *commit, BUGBORN_RUN_PASSED);
		struct past *past = past_new(tester->repo, commit, 1);

		for (size_t i = 1;
		     i < remaining->commits.len && !past_has(past, remaining->commits.at[0].commit);
		     i++)
			passes[i] += past_has(past, remaining->commits.at[i].commit) ? own : 0;
		past_free(past);
	}
	vec_release(&tested);
	return passes;
}

void flaky_discount(struct remaining *remaining, const struct tester *tester)
{
	struct known_runs known = count_known(tester, remaining->commits.at[0].commit);
	size_t *passes = count_passes(remaining, tester);
	double *odds = g_new(double, remaining->commits.len);

	for (size_t i = 0; i < remaining->commits.len; i++)
		odds[i] = (double)remaining->commits.at[i].weight *
			  chance_of_misses(known, passes[i]);
	remaining_set_odds(remaining, odds);
	g_free(odds);
	g_free(passes);
}

bool flaky_is_sure(const struct tester *tester, const struct remaining *remaining,
		   struct split split)
{
	struct known_runs known = count_known(tester, remaining->commits.at[0].commit);
	size_t passes = tester_count(tester, split.commit, BUGBORN_RUN_PASSED);
	/* Where git's pathspecs leave no rival, the probability says nothing of the runs. */
	bool has_rival = !remaining->commits.at[0].is_aside;

	return chance_of_misses(known, passes) <= MAX_LIKELIHOOD &&
	       (split.probability <= MAX_PROBABILITY || !has_rival);
}

commit_no flaky_next(const struct tester *tester, commit_no wanted, commit_no bad)
{
	return tester_count(tester, wanted, BUGBORN_RUN_PASSED) > count_known(tester, bad).all
		       ? bad
		       : wanted;
}
