#include "backports/taste.h"

/* All four were chosen on the branches of models/branches.tsv. */
static const double CUE_WEIGHT = 1.2, PATH_WEIGHT = 1.8;
static const double CUE_SMOOTHING = 3, PATH_SMOOTHING = 2;

struct pick_count {
	double seen, expected;
};

static void count_keys(GHashTable *counts, const u32_vec *keys, struct pick_count own)
{
	vec_each (key, keys) {
		struct pick_count *count = g_hash_table_lookup(counts, GUINT_TO_POINTER(*key));

		if (!count) {
			count = g_new0(struct pick_count, 1);
			g_hash_table_insert(counts, GUINT_TO_POINTER(*key), count);
		}
		count->seen += own.seen;
		count->expected += own.expected;
	}
}

/* The sum, over a commit's keys, of the log of how much more often the others were picked. */
static double surprise(GHashTable *counts, const u32_vec *keys, struct pick_count own,
		       double smoothing)
{
	double sum = 0;

	vec_each (key, keys) {
		const struct pick_count *count =
			g_hash_table_lookup(counts, GUINT_TO_POINTER(*key));

		sum += log((count->seen - own.seen + smoothing) /
			   (count->expected - own.expected + smoothing));
	}
	return sum;
}

/* The share of the likely fixes that the branch has picked. */
static double pick_rate(const tasted_commits *commits)
{
	double picks = 0, fixes = 0;

	vec_each (commit, commits) {
		picks += commit->is_picked;
		fixes += probability_of_score(commit->score);
	}
	return picks / fmax(fixes, 1);
}

static struct pick_count count_of(const struct tasted_commit *commit, double rate)
{
	return (struct pick_count){ commit->is_picked, rate * probability_of_score(commit->score) };
}

void taste_adjust(tasted_commits *commits)
{
	GHashTable *cues = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	GHashTable *paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	double rate = pick_rate(commits);

	vec_each (commit, commits) {
		count_keys(cues, &commit->cues, count_of(commit, rate));
		count_keys(paths, &commit->paths, count_of(commit, rate));
	}
	vec_each (commit, commits) {
		struct pick_count own = count_of(commit, rate);

		commit->score += CUE_WEIGHT * surprise(cues, &commit->cues, own, CUE_SMOOTHING) /
				 sqrt((double)commit->cues.len + 10);
		commit->score += PATH_WEIGHT *
				 surprise(paths, &commit->paths, own, PATH_SMOOTHING) /
				 (double)MAX(commit->paths.len, 1);
	}
	g_hash_table_destroy(paths);
	g_hash_table_destroy(cues);
}

void tasted_commits_release(tasted_commits *commits)
{
	vec_each (commit, commits) {
		vec_release(&commit->cues);
		vec_release(&commit->paths);
	}
	vec_release(commits);
}
