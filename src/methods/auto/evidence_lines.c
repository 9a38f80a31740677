/* Who wrote the traced lines, and who worked beside them. */
#include "methods/auto/dossier.h"

#include <math.h>

enum {
	MAX_DONORS = 4
};

/* Below this, V-SZZ would not follow a line. */
static const double SAME_LINE = 0.75;

static bool is_central(const struct clue_line *line)
{
	return line->weights[GROUP_REMOVED] + line->weights[GROUP_ABOVE] +
		       line->weights[GROUP_BELOW] >
	       0;
}

static bool is_real(const struct step *step)
{
	return !(step->kinship & (KIN_RESPACED | KIN_MOVED | KIN_REFACTORED));
}

/* The further a line is from the heart of the fix, the less is spent on its history. */
static unsigned wanted_by(uint32_t chain, void *payload)
{
	const struct clue_line *line = &((struct dossier *)payload)->clues.lines.at[chain];

	if (is_central(line))
		return ~0U;
	return line->weights[GROUP_DEFINITION] > 0 ? KIN_NONE : ~(unsigned)KIN_REFACTORED;
}

static bool is_ignored(commit_no commit, void *payload)
{
	return u32_set_has(&((struct dossier *)payload)->ignored, commit);
}

/* Whatever a listed commit did to a line, its project vouches that it meant nothing. */
static void excuse_ignored(struct dossier *dossier)
{
	vec_each (chain, &dossier->chains)
		vec_each (step, &chain->steps)
			if (step->kinship && is_real(step) && is_ignored(step->commit, dossier))
				step->kinship = KIN_RESPACED;
}

/* Lines between a hunk and a mark; 0 if the hunk wrote it. A deletion beside it is at 1. */
static uint32_t distance_between(const struct hunk *hunk, uint32_t line)
{
	if (line < hunk->new.first)
		return hunk->new.first - line;
	return line >= hunk->new.end ? line - hunk->new.end + 1 : 0;
}

static void note_nearness(struct suspect *suspect, const struct hunk *hunk, struct mark mark,
			  float weight)
{
	uint32_t distance = distance_between(hunk, mark.line);
	float closeness = sqrtf(weight) / (1 + distance / 2.0F);
	struct witness witness = { closeness, mark.chain, .count = distance };

	if (closeness > suspect->features[F_closeness]) {
		suspect->features[F_closeness] = closeness;
		suspect->features[F_hunk_size] = range_len(hunk->new);
		suspect->features[F_hunk_replaced] = range_len(hunk->old);
	}
	if (distance)
		suspect_witness(suspect, REASON_NEARBY, witness);
	if (range_len(hunk->old) > range_len(hunk->new)) {
		suspect_raise(suspect, F_deletion_closeness, closeness);
		witness.count = range_len(hunk->old) - range_len(hunk->new);
		suspect_witness(suspect, REASON_DELETED, witness);
	}
}

/* Whether the marks to either side of a hunk are lines of a function that the fix changes. */
static bool is_in_function(const struct clues *clues, const struct hunk *hunk,
			   const struct mark *marks, size_t count, size_t next)
{
	const struct clue_line *below, *above;

	if (!next || next == count)
		return false;
	above = &clues->lines.at[marks[next - 1].chain];
	below = &clues->lines.at[marks[next].chain];
	return above->weights[GROUP_FUNCTION] > 0 && below->weights[GROUP_FUNCTION] > 0 &&
	       (above->hunk == below->hunk ||
		marks[next].line - marks[next - 1].line <= range_len(hunk->new) + 3);
}

/* This is what finds commits that only deleted, or whose own lines are gone. */
static void observe(change_no change, const struct edit *edit, const struct mark *marks,
		    size_t count, void *payload)
{
	struct dossier *dossier = payload;
	const struct clues *clues = &dossier->clues;
	commit_no commit = history_change(dossier->inquiry->history, change)->commit;
	size_t next = 0;

	for (size_t i = 0; i < count && edit->hunk_count; i++) {
		const struct clue_line *line = &clues->lines.at[marks[i].chain];
		uint32_t after;

		if (!is_central(line))
			continue;
		after = edit_hunk_at(edit, marks[i].line);
		for (uint32_t h = after - (after > 0); h <= after && h < edit->hunk_count; h++)
			note_nearness(dossier_suspect(dossier, commit), &edit->hunks[h], marks[i],
				      clues->hunk_weights.at[line->hunk]);
	}
	for (const struct hunk *hunk = edit->hunks; hunk < edit->hunks + edit->hunk_count; hunk++) {
		while (next < count && marks[next].line < hunk->new.first)
			next++;
		if (is_in_function(clues, hunk, marks, count, next)) {
			float *features = dossier_suspect(dossier, commit)->features;

			features[F_function_added] += range_len(hunk->new);
			features[F_function_deleted] +=
				range_len(hunk->old) -
				MIN(range_len(hunk->old), range_len(hunk->new));
		}
	}
}

static void credit(struct suspect *suspect, enum credit kind, const float *shares)
{
	for (int group = 0; group < GROUPS; group++)
		suspect->features[line_feature(group, kind)] += shares[group];
}

static void witness_step(struct suspect *suspect, const struct clue_line *line, uint32_t chain,
			 uint32_t step, float strength)
{
	for (int group = 0; group < GROUPS; group++) {
		/* A function's lines weigh little, which lets its signature speak for it. */
		float weight = line->weights[group];

		if (weight > 0 && (group == GROUP_REMOVED || line->weights[GROUP_REMOVED] == 0))
			suspect_witness(suspect, feature_table[line_feature(group, 0)].reason,
					(struct witness){ weight * strength, chain, step });
	}
}

static void count_hunk(struct suspect *suspect, enum feature feature, uint32_t *last, uint32_t hunk,
		       float share)
{
	if (hunk + 1 > *last)
		suspect->features[feature] += share;
	*last = MAX(*last, hunk + 1);
}

static void credit_real_step(struct suspect *suspect, const struct step *step,
			     const struct clue_line *line, float hunk_share)
{
	const float *weights = line->weights;
	float change = step->kinship ? 1 - step->similarity : 1;

	suspect_raise(suspect, F_best_line,
		      weights[GROUP_REMOVED] + weights[GROUP_ABOVE] + weights[GROUP_BELOW]);
	suspect_raise(suspect, F_best_use, weights[GROUP_USE]);
	suspect_raise(suspect, F_best_definition, weights[GROUP_DEFINITION]);
	if (weights[GROUP_REMOVED] > 0)
		suspect_raise(suspect, F_removed_change, change);
	if (line->hunk == NONE)
		return;
	if (is_central(line))
		count_hunk(suspect, F_hunks_hit, &suspect->last_hit, line->hunk, hunk_share);
	count_hunk(suspect, F_hunks_reached, &suspect->last_reached, line->hunk, hunk_share);
}

static void note_donor(struct dossier *dossier, const struct step *step,
		       const struct clue_line *line, const float *shares)
{
	float weight = shares[GROUP_REMOVED] + shares[GROUP_NEAR] + shares[GROUP_FUNCTION];

	if (!step->kinship || weight == 0 ||
	    step->source.path == history_change(dossier->inquiry->history, step->change)->path)
		return;
	vec_each (donor, &dossier->donors) {
		if (donor->path == step->source.path && donor->until == step->commit) {
			donor->weight += weight;
			return;
		}
	}
	vec_push(&dossier->donors,
		 (struct donor){ step->source.path, step->commit, line->file, weight });
}

static void credit_chain(struct dossier *dossier, uint32_t index, const float *shares,
			 float hunk_share)
{
	const struct chain *chain = &dossier->chains.at[index];
	const struct clue_line *line = &dossier->clues.lines.at[index];
	bool is_blamed = false, has_last = false, has_root = false;

	for (uint32_t i = 0; i < chain->steps.len; i++) {
		const struct step *step = &chain->steps.at[i];
		struct suspect *suspect = dossier_suspect(dossier, step->commit);
		float *features = suspect->features;

		note_donor(dossier, step, line, shares);
		if (!is_blamed && (is_real(step) || step->kinship == KIN_MOVED)) {
			features[F_removed_blamed] += shares[GROUP_REMOVED];
			is_blamed = true;
		}
		witness_step(suspect, line, index, i,
			     !is_real(step)  ? 0.01F
			     : step->kinship ? 0.8F
					     : 1);
		if (!is_real(step)) {
			features[step->kinship == KIN_MOVED ? F_removed_moved : F_removed_tidied] +=
				shares[GROUP_REMOVED];
			features[F_near_moved] += shares[GROUP_NEAR];
			features[F_function_moved] += shares[GROUP_FUNCTION];
			continue;
		}
		credit(suspect, CREDIT_ANY, shares);
		if (!has_last)
			credit(suspect, CREDIT_LAST, shares);
		if (!step->kinship)
			credit(suspect, CREDIT_BORN, shares);
		if (!has_root && step->similarity <= SAME_LINE) {
			features[F_removed_rooted] += shares[GROUP_REMOVED];
			features[F_near_rooted] += shares[GROUP_NEAR];
			has_root = true;
		}
		has_last = inquiry_may_name(dossier->inquiry, step->commit) || has_last;
		credit_real_step(suspect, step, line, hunk_share);
	}
}

static void credit_chains(struct dossier *dossier)
{
	const struct clues *clues = &dossier->clues;
	float totals[GROUPS] = { 0 }, shares[GROUPS], all_hunks = 0;

	vec_each (line, &clues->lines)
		for (int group = 0; group < GROUPS; group++)
			totals[group] += line->weights[group];
	vec_each (weight, &clues->hunk_weights)
		all_hunks += *weight;

	/* Anchors of a minor hunk must not look like the heart of a fix that mostly removes. */
	totals[GROUP_ABOVE] = totals[GROUP_BELOW] = all_hunks;
	for (uint32_t i = 0; i < dossier->chains.len; i++) {
		const struct clue_line *line = &clues->lines.at[i];

		for (int group = 0; group < GROUPS; group++)
			shares[group] =
				line->weights[group] > 0 ? line->weights[group] / totals[group] : 0;
		if (totals[GROUP_REMOVED] < 0.5F)
			shares[GROUP_REMOVED] *= 2 * totals[GROUP_REMOVED];
		credit_chain(dossier, i, shares,
			     line->hunk == NONE ? 0
						: clues->hunk_weights.at[line->hunk] / all_hunks);
		credit_tokens(dossier, i, shares);
	}
}

static bool is_heart_cut(const struct dossier *dossier)
{
	bool any = false;

	for (size_t i = 0; i < dossier->chains.len; i++) {
		const struct chain *chain = &dossier->chains.at[i];

		if (!is_central(&dossier->clues.lines.at[i]))
			continue;
		if (!chain->is_cut)
			return false;
		vec_each (step, &chain->steps)
			if (is_real(step))
				return false;
		any = true;
	}
	return any;
}

static void keep_main_donors(struct dossier *dossier)
{
	struct donor *donors = dossier->donors.at;

	for (size_t i = 1; i < dossier->donors.len; i++) {
		for (size_t j = i; j && donors[j].weight > donors[j - 1].weight; j--) {
			struct donor moved = donors[j];

			donors[j] = donors[j - 1];
			donors[j - 1] = moved;
		}
	}
	dossier->donors.len = MIN(dossier->donors.len, MAX_DONORS);
}

bugborn_status evidence_of_lines(struct dossier *dossier, bugborn_error *err)
{
	struct trace_policy policy = {
		{ KIN_RESPACED | KIN_MOVED | KIN_REFACTORED | KIN_CHANGED | KIN_CARRIED, SAME_LINE,
		  0.55, .is_thrifty = true },
		.looks_through = is_ignored,
		.wanted_by = wanted_by,
		.observe = observe,
		.payload = dossier,
	};
	bugborn_status status = chains_trace(&dossier->chains, dossier->inquiry,
					     &dossier->clues.starts, &policy, err);

	if (status != BUGBORN_OK)
		return status;
	excuse_ignored(dossier);
	credit_chains(dossier);
	keep_main_donors(dossier);
	dossier->is_cut = is_heart_cut(dossier);
	return BUGBORN_OK;
}
