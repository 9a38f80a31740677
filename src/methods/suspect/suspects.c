#include "methods/suspect/suspects.h"

#include <math.h>

#include "methods/suspect/prior.h"

enum {
	SHORTLIST = 72,
	LATEST_COMMITS =
		100, /* Of those that change code, these are candidates whatever they touched. */
	MAX_WALKED = 2000,
};

struct suspect *suspect_of(const struct suspect_set *set, const struct candidate *candidate)
{
	struct suspect *suspect = g_hash_table_lookup(set->suspects, candidate);

	if (!suspect) {
		suspect = g_new0(struct suspect, 1);
		suspect->features[C_frame_first] = suspect->features[C_frame_newer] = NAN;
		suspect->features[C_frame_changes] = suspect->features[C_words_rank] = NAN;
		suspect->features[C_diff_words] = suspect->features[C_searched_newer] = NAN;
		suspect->features[C_latest_rank] = LATEST_COMMITS;
		g_hash_table_insert(set->suspects, (void *)candidate, suspect);
	}
	return suspect;
}

float candidate_age_days(const struct suspect_set *set, commit_no commit)
{
	const struct inquiry *inquiry = set->base.inquiry;

	return (history_commit(inquiry->history, inquiry_tip(inquiry))->clock -
		history_commit(inquiry->history, commit)->clock) /
	       86400.0F;
}

static void add_latest_commits(struct suspect_set *set)
{
	const struct history *history = set->base.inquiry->history;
	struct latest_walk walk = latest_walk_begin(set->base.inquiry);
	unsigned rank = 0;
	commit_no commit;

	for (int i = 0; i < MAX_WALKED && rank < LATEST_COMMITS && latest_walk_next(&commit, &walk);
	     i++)
		if (commit_changes_program(history, history_commit(history, commit)))
			suspect_features(set, candidate_of(&set->base, commit))[C_latest_rank] =
				rank++;
	latest_walk_end(&walk);
}

/* Only good enough to keep the true commit among the first few dozen. */
static float rough_score(const float *own, const float *shared)
{
	float score = 2 * own[C_frame_blame] + own[C_frame_blame_young] +
		      2 * own[C_frame_blame_old] + own[C_file_blame] +
		      0.3F * shared[F_removed_any] + 0.1F * shared[F_definition_any] +
		      0.05F * shared[F_closeness] + 0.02F * (shared[F_function_deleted] > 0);

	if (own[C_latest_rank] < LATEST_COMMITS)
		score += 0.3F / (3 + own[C_latest_rank]);
	if (!isnan(shared[F_message_rank]))
		score += 0.05F / (1 + shared[F_message_rank]);
	return score;
}

static int highest_score_first(gconstpointer a, gconstpointer b, gpointer set)
{
	const struct candidate *first = *(struct candidate *const *)a,
			       *second = *(struct candidate *const *)b;

	/* The sort is stable, so the newer of equals comes first. */
	return ORDER(suspect_features(set, second)[C_rough_score],
		     suspect_features(set, first)[C_rough_score]);
}

/* The two rankings take turns, and the one that has more to go by takes three for each other's. */
static float shortlist_place(const struct suspect_set *set, const struct candidate *candidate)
{
	const struct suspect *suspect = suspect_of(set, candidate);
	bool has_frames = set->base.inquiry->crash->frames.len;

	return fminf((suspect->rough_place + 0.5F) * (has_frames ? 1 : 3),
		     (suspect->features[C_words_rank] + 0.4F) * (has_frames ? 3 : 1));
}

static int first_place_first(gconstpointer a, gconstpointer b, gpointer set)
{
	return ORDER(shortlist_place(set, *(struct candidate *const *)a),
		     shortlist_place(set, *(struct candidate *const *)b));
}

static void shortlist(struct suspect_set *set)
{
	GPtrArray *candidates = set->base.candidates;

	for (guint i = 0; i < candidates->len; i++) {
		float *own = suspect_features(set, candidates->pdata[i]);

		own[C_rough_score] = rough_score(own, candidate_at(&set->base, i)->features);
	}
	g_ptr_array_sort_with_data(candidates, highest_score_first, set);
	for (guint i = 0; i < candidates->len; i++)
		suspect_features(set, candidates->pdata[i])[C_rough_rank] = i;
	candidates_drop_unnameable(&set->base);
	for (guint i = 0; i < candidates->len; i++)
		suspect_of(set, candidates->pdata[i])->rough_place = i;
	g_ptr_array_sort_with_data(candidates, first_place_first, set);
	g_ptr_array_set_size(candidates, MIN(candidates->len, SHORTLIST));
}

/* The candidates are in order, newest first. */
static void describe_crash(float *features, const struct suspect_set *set)
{
	const struct crash *crash = set->base.inquiry->crash;

	features[C_frames] = crash->frames.len;
	vec_each (frame, &crash->frames)
		features[C_has_lines] += frame->site.line != NONE && !frame->site.is_line_inferred;
	features[C_has_lines] = features[C_has_lines] > 0;
	features[C_is_from_fuzzer] = crash->reported.is_from_fuzzer;
	features[C_is_from_fix] = crash->is_made && crash->frames.len;
	features[C_frames_quiet_days] = NAN;
	for (guint i = set->base.candidates->len; i--;)
		if (suspect_features(set, candidate_at(&set->base, i))[C_frames_changed] > 0)
			features[C_frames_quiet_days] =
				candidate_age_days(set, candidate_at(&set->base, i)->commit);
}

static void describe_search(float *features, const struct suspect_set *set)
{
	const struct inquiry *inquiry = set->base.inquiry;
	const GPtrArray *candidates = set->base.candidates;

	features[C_report_words] = set->words.len;
	features[C_share_unlisted] =
		inquiry->crash->frames.len ? NAN : prior_share_unlisted(inquiry, candidates->len);
	for (guint i = 0; i < candidates->len; i++)
		features[C_best_words_score] =
			fmaxf(features[C_best_words_score],
			      suspect_features(set, candidates->pdata[i])[C_words_score]);
}

static void fill_rows(struct suspect_set *set, const struct candidate *nobody)
{
	size_t count = set->base.candidates->len + 1, width = crash_column_count();
	const float *common = suspect_features(set, nobody);
	float *row = set->base.rows = g_malloc_n(count * width, sizeof(float));

	for (size_t i = 0; i < count; i++, row += width) {
		const struct candidate *candidate =
			i + 1 < count ? candidate_at(&set->base, i) : nobody;
		const float *own = suspect_features(set, candidate);

		for (size_t column = 0; column < width; column++)
			row[column] = column < C_frames ? own[column]
				      : column < CRASH_FEATURES_COUNT
					      ? common[column]
					      : candidate->features[crash_columns[column].feature];
	}
}

bugborn_status suspects_gather(struct suspect_set *out, struct inquiry *inquiry, bugborn_error *err)
{
	struct candidate_set *base = &out->base;
	struct candidate nobody = { NONE };
	bugborn_status status;

	*out = (struct suspect_set){ .suspects = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
	candidates_init(base, inquiry);
	crash_add_lines(out);
	status = evidence_of_lines(base, err);
	if (status != BUGBORN_OK)
		return status;
	base->is_cut = false; /* The latest commits are suspects all the same. */
	evidence_of_files(base);
	add_latest_commits(out);
	status = evidence_of_words(out, err);
	if (status != BUGBORN_OK)
		return status;
	evidence_of_messages(base);

	candidates_sort_newest_first(base);
	evidence_of_lateness(base);
	evidence_of_frames(out);
	describe_crash(suspect_features(out, &nobody), out);
	shortlist(out);
	describe_search(suspect_features(out, &nobody), out);
	evidence_of_changes(out);
	evidence_of_telling_words(base);
	evidence_of_circumstances(base, &nobody);
	fill_rows(out, &nobody);
	g_hash_table_remove(out->suspects, &nobody);
	return BUGBORN_OK;
}

void suspects_release_own(struct suspect_set *set)
{
	g_hash_table_destroy(set->suspects);
	vec_release(&set->frame_of_line);
	vec_release(&set->strides);
	vec_release(&set->words);
}
