/* Who changed each frame's function: how much, how lately, and against how many others. */
#include "methods/suspect/suspects.h"

#include <math.h>

/* What one commit did to one frame's function. */
struct frame_change {
	struct candidate *candidate;
	float lines, nearness;
};

typedef VEC(struct frame_change) frame_change_vec;

/* A bug is about as likely to be one to ten days old as ten to a hundred. */
static float youth(const struct suspect_set *set, const struct candidate *candidate)
{
	return powf(3 + candidate_age_days(set, candidate->commit), -0.8F);
}

static void add_step(frame_change_vec *changes, struct candidate *candidate, float lines,
		     float nearness)
{
	vec_each (change, changes) {
		if (change->candidate == candidate) {
			change->lines += lines;
			change->nearness += nearness;
			return;
		}
	}
	vec_push(changes, (struct frame_change){ candidate, lines, nearness });
}

static int newest_first(const void *a, const void *b, void *history)
{
	return history_newer(history, ((const struct frame_change *)a)->candidate->commit,
			     ((const struct frame_change *)b)->candidate->commit)
		       ? -1
		       : 1;
}

/* Returns how many lines the traced ones stand for. */
static float list_changes(frame_change_vec *out, struct suspect_set *set, uint32_t frame)
{
	uint32_t at = set->base.inquiry->crash->frames.at[frame].site.line;
	float lines = 0;

	for (size_t i = 0; i < set->base.chains.len; i++) {
		const struct chain *chain = &set->base.chains.at[i];
		float nearness = at == NONE ? 0.1F : 1 / (1 + fabsf((float)chain->start.line - at));
		float share = 1; /* What later changes left of it. */

		if (set->frame_of_line.at[i] != frame)
			continue;
		lines += set->strides.at[frame];
		vec_each (step, &chain->steps) {
			if (!step_is_real(step))
				continue;
			add_step(out, candidate_of(&set->base, step->commit),
				 share * set->strides.at[frame], share * nearness);
			share = 0.7F;
		}
	}
	if (out->len)
		qsort_r(out->at, out->len, sizeof(*out->at), newest_first,
			set->base.inquiry->history);
	return lines;
}

static void lower(float *feature, float value)
{
	*feature = fminf(*feature, value); /* NaN gives way. */
}

static void credit_frame(struct suspect_set *set, uint32_t frame)
{
	float weight = frame_weight(&set->base.inquiry->crash->frames.at[frame]), young = 0,
	      near = 0;
	frame_change_vec changes = { 0 };
	float lines = list_changes(&changes, set, frame);

	vec_each (change, &changes) {
		young += sqrtf(change->lines) * youth(set, change->candidate);
		near += change->nearness;
	}
	vec_each (change, &changes) {
		float *features = suspect_features(set, change->candidate);
		float claim = weight * sqrtf(change->lines) * youth(set, change->candidate);

		features[C_frames_changed] += weight;
		features[C_frame_lines] += change->lines;
		features[C_frame_blame] += claim / young;
		features[C_frame_blame_young] += claim / powf(lines + 10, 0.25F);
		features[C_frame_blame_old] += weight * change->nearness / near;
		if (frame <= C_frame_2_share - C_frame_0_share)
			features[C_frame_0_share + frame] = change->lines / lines;
		lower(&features[C_frame_first], frame);
		lower(&features[C_frame_newer], change - changes.at);
		lower(&features[C_frame_changes], changes.len);
	}
	vec_release(&changes);
}

static void make_shares(struct suspect_set *set, enum crash_feature feature)
{
	const GPtrArray *candidates = set->base.candidates;
	float sum = 0;

	for (guint i = 0; i < candidates->len; i++)
		sum += suspect_features(set, candidates->pdata[i])[feature];
	for (guint i = 0; i < candidates->len && sum > 0; i++)
		suspect_features(set, candidates->pdata[i])[feature] /= sum;
}

/* The candidates are in order, newest first. */
void evidence_of_frames(struct suspect_set *set)
{
	float newer = 0;

	for (uint32_t i = 0; i < set->base.inquiry->crash->frames.len; i++)
		credit_frame(set, i);
	for (guint i = 0; i < set->base.candidates->len; i++) {
		const struct candidate *candidate = candidate_at(&set->base, i);
		const float *base = candidate->features;
		float *features = suspect_features(set, candidate);

		features[C_frames_newer] = newer;
		newer += features[C_frames_changed] > 0;
		features[C_file_blame] = base[F_files_touched] * youth(set, candidate) *
					 powf(base[F_file_added] + base[F_file_removed] / 2, 0.4F);
	}
	make_shares(set, C_frame_blame);
	make_shares(set, C_frame_blame_young);
	make_shares(set, C_frame_blame_old);
	make_shares(set, C_file_blame);
}
