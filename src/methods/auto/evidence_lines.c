/* Who wrote the traced lines, and who worked beside them. */
#include "methods/auto/candidates.h"

#include <math.h>

#include "syntax/code.h"

enum {
	MAX_FORMER_FILES = 4
};

/* Below this, V-SZZ would not follow a line. */
static const double SAME_LINE = 0.75;

/* The further a line is from the heart of the fix, the less is spent on its history. */
static unsigned wanted_by(uint32_t chain, void *payload)
{
	const struct weighted_line *line = &((struct candidate_set *)payload)->fix.lines.at[chain];

	if (line_is_central(line) || line->weights[GROUP_GUARDED] > 0)
		return ~0U;
	if (line->weights[GROUP_DEFINITION] + line->weights[GROUP_TEST] > 0)
		return line->weights[GROUP_TEST] > 0 ? LINE_RESPACED | LINE_CHANGED : LINE_NEW;
	return ~(unsigned)LINE_REFACTORED;
}

static bool is_ignored(commit_no commit, void *payload)
{
	return u32_set_has(&((struct candidate_set *)payload)->ignored, commit);
}

/* Whatever a listed commit did to a line, its project vouches that it meant nothing. */
static void excuse_ignored(struct candidate_set *set)
{
	vec_each (chain, &set->chains)
		vec_each (step, &chain->steps)
			if (step->line_change && step_is_real(step) &&
			    is_ignored(step->commit, set))
				step->line_change = LINE_RESPACED;
}

/* Lines between a hunk and a mark; 0 if the hunk wrote it. A deletion beside it is at 1. */
static uint32_t distance_between(const struct hunk *hunk, uint32_t line)
{
	if (line < hunk->new.first)
		return hunk->new.first - line;
	return line >= hunk->new.end ? line - hunk->new.end + 1 : 0;
}

static void note_nearness(struct candidate *candidate, const struct hunk *hunk, struct mark mark,
			  float weight)
{
	uint32_t distance = distance_between(hunk, mark.line);
	float closeness = sqrtf(weight) / (1 + distance / 2.0F);
	struct reason_example example = { closeness, mark.chain, .count = distance };

	if (closeness > candidate->features[F_closeness]) {
		candidate->features[F_closeness] = closeness;
		candidate->features[F_hunk_size] = range_len(hunk->new);
		candidate->features[F_hunk_replaced] = range_len(hunk->old);
	}
	if (distance)
		candidate_offer_example(candidate, REASON_NEARBY, example);
	if (range_len(hunk->old) > range_len(hunk->new)) {
		candidate_raise(candidate, F_deletion_closeness, closeness);
		example.count = range_len(hunk->old) - range_len(hunk->new);
		candidate_offer_example(candidate, REASON_DELETED, example);
	}
}

/* Whether the marks to either side of a hunk are lines of a function that the fix changes. */
static bool is_in_function(const struct fix_features *fix, const struct hunk *hunk,
			   const struct mark *marks, size_t count, size_t next)
{
	const struct weighted_line *below, *above;

	if (!next || next == count)
		return false;
	above = &fix->lines.at[marks[next - 1].chain];
	below = &fix->lines.at[marks[next].chain];
	return above->weights[GROUP_FUNCTION] > 0 && below->weights[GROUP_FUNCTION] > 0 &&
	       (above->hunk == below->hunk ||
		marks[next].line - marks[next - 1].line <= range_len(hunk->new) + 3);
}

/* evidence_of_files() will want it, by when the texts would have to be read again. */
static void keep_vocabulary(struct candidate_set *set, const struct edit *edit)
{
	struct edit loaded = *edit;
	struct vocabulary vocabulary;

	vec_each (file, &set->fix.files)
		if (!file->is_minor && strcmp(file->file->edit.old.path, edit->new.path) == 0 &&
		    edit_vocabulary(&vocabulary, &loaded, &set->inquiry->reader) == BUGBORN_OK)
			g_bytes_unref(vocabulary.record);
}

/* This is what finds commits that only deleted, or whose own lines are gone. */
static void observe(change_no change, const struct edit *edit, const struct mark *marks,
		    size_t count, void *payload)
{
	struct candidate_set *set = payload;
	const struct fix_features *fix = &set->fix;
	commit_no commit = history_change(set->inquiry->history, change)->commit;
	size_t next = 0;

	if (edit->old.text && edit->new.text)
		keep_vocabulary(set, edit);
	for (size_t i = 0; i < count && edit->hunk_count; i++) {
		const struct weighted_line *line = &fix->lines.at[marks[i].chain];
		uint32_t after;

		if (!line_is_central(line))
			continue;
		after = edit_hunk_at(edit, marks[i].line);
		for (uint32_t h = after - (after > 0); h <= after && h < edit->hunk_count; h++)
			note_nearness(candidate_of(set, commit), &edit->hunks[h], marks[i],
				      fix->hunk_weights.at[line->hunk]);
	}
	for (const struct hunk *hunk = edit->hunks; hunk < edit->hunks + edit->hunk_count; hunk++) {
		while (next < count && marks[next].line < hunk->new.first)
			next++;
		if (is_in_function(fix, hunk, marks, count, next)) {
			float *features = candidate_of(set, commit)->features;

			features[F_function_added] += range_len(hunk->new);
			features[F_function_deleted] +=
				range_len(hunk->old) -
				MIN(range_len(hunk->old), range_len(hunk->new));
		}
	}
}

static void credit(struct candidate *candidate, enum credit kind, const float *shares)
{
	for (int group = 0; group < GROUPS; group++)
		candidate->features[line_features[group][kind]] += shares[group];
}

/* As examples. `end` or `return nil` tells a reader nothing, unless the fix removes it. */
static float worth_of_line(const struct fix_features *fix, uint32_t index)
{
	const struct start *start = &fix->starts.at[index];
	const struct language *language = start->file->language;
	struct scanner code = code_from_line(start->file->text, start->line, language);
	struct token token;

	while (code_next(&token, &code))
		if (token.kind != TOKEN_SYMBOL && !lexer_is_keyword(token.text, language))
			return 1;
	return fix->lines.at[index].weights[GROUP_REMOVED] > 0 ? 0.01F : 0;
}

static float worth_of_step(const struct step *step)
{
	return !step_is_real(step) ? 0.01F : step->line_change ? 0.8F : 1;
}

static void example_step(struct candidate *candidate, const struct weighted_line *line,
			 uint32_t chain, uint32_t step, float strength)
{
	for (int group = 0; group < GROUPS && strength > 0; group++) {
		/* A function's lines weigh little, which lets its signature speak for it. */
		float weight = line->weights[group];

		if (weight > 0 && (group == GROUP_REMOVED || line->weights[GROUP_REMOVED] == 0))
			candidate_offer_example(
				candidate, feature_table[line_features[group][CREDIT_LAST]].reason,
				(struct reason_example){ weight * strength, chain, step });
	}
}

static void count_hunk(struct candidate *candidate, enum feature feature, uint32_t *last,
		       uint32_t hunk, float share)
{
	if (hunk + 1 > *last)
		candidate->features[feature] += share;
	*last = MAX(*last, hunk + 1);
}

static void credit_real_step(struct candidate *candidate, const struct step *step,
			     const struct weighted_line *line, float hunk_share)
{
	const float *weights = line->weights;
	float change = step->line_change ? 1 - step->similarity : 1;

	candidate_raise(candidate, F_best_line,
			weights[GROUP_REMOVED] + weights[GROUP_ABOVE] + weights[GROUP_BELOW]);
	candidate_raise(candidate, F_best_use, weights[GROUP_USE]);
	candidate_raise(candidate, F_best_definition, weights[GROUP_DEFINITION]);
	if (weights[GROUP_REMOVED] > 0)
		candidate_raise(candidate, F_removed_change, change);
	if (line->hunk == NONE)
		return;
	if (line_is_central(line))
		count_hunk(candidate, F_hunks_hit, &candidate->last_hit, line->hunk, hunk_share);
	count_hunk(candidate, F_hunks_reached, &candidate->last_reached, line->hunk, hunk_share);
}

static void note_former_file(struct candidate_set *set, const struct step *step,
			     const struct weighted_line *line, const float *shares)
{
	float weight = shares[GROUP_REMOVED] + shares[GROUP_NEAR] + shares[GROUP_FUNCTION];

	if (!step->line_change || weight == 0 ||
	    step->source.path == history_change(set->inquiry->history, step->change)->path)
		return;
	vec_each (former, &set->former_files) {
		if (former->path == step->source.path && former->until == step->commit) {
			former->weight += weight;
			return;
		}
	}
	vec_push(&set->former_files,
		 (struct former_file){ step->source.path, step->commit, line->file, weight });
}

static void credit_chain(struct candidate_set *set, uint32_t index, const float *shares,
			 float hunk_share)
{
	const struct chain *chain = &set->chains.at[index];
	const struct weighted_line *line = &set->fix.lines.at[index];
	float worth = worth_of_line(&set->fix, index);
	bool is_blamed = false, has_last = false, has_root = false;

	for (uint32_t i = 0; i < chain->steps.len; i++) {
		const struct step *step = &chain->steps.at[i];
		struct candidate *candidate = candidate_of(set, step->commit);
		float *features = candidate->features;

		note_former_file(set, step, line, shares);
		if (!is_blamed && (step_is_real(step) || step->line_change == LINE_MOVED)) {
			features[F_removed_blamed] += shares[GROUP_REMOVED];
			is_blamed = true;
		}
		example_step(candidate, line, index, i, worth * worth_of_step(step));
		if (!step_is_real(step)) {
			features[step->line_change == LINE_MOVED ? F_removed_moved
								 : F_removed_tidied] +=
				shares[GROUP_REMOVED];
			features[F_near_moved] += shares[GROUP_NEAR];
			features[F_function_moved] += shares[GROUP_FUNCTION];
			features[F_crossed_moved] += shares[GROUP_CROSSED];
			continue;
		}
		if (step->line_change == LINE_REWORDED) {
			features[F_removed_reworded] += shares[GROUP_REMOVED];
			features[F_near_reworded] += shares[GROUP_NEAR];
			features[F_function_reworded] += shares[GROUP_FUNCTION];
		}
		credit(candidate, CREDIT_ANY, shares);
		if (!has_last)
			credit(candidate, CREDIT_LAST, shares);
		if (!step->line_change)
			credit(candidate, CREDIT_BORN, shares);
		if (!has_root && step->similarity <= SAME_LINE) {
			features[F_removed_rooted] += shares[GROUP_REMOVED];
			features[F_near_rooted] += shares[GROUP_NEAR];
			has_root = true;
		}
		has_last = inquiry_may_name(set->inquiry, step->commit) || has_last;
		credit_real_step(candidate, step, line, hunk_share);
	}
}

static void credit_chains(struct candidate_set *set)
{
	const struct fix_features *fix = &set->fix;
	float totals[GROUPS] = { 0 }, shares[GROUPS], all_hunks = 0;

	vec_each (line, &fix->lines)
		for (int group = 0; group < GROUPS; group++)
			totals[group] += line->weights[group];
	vec_each (weight, &fix->hunk_weights)
		all_hunks += *weight;

	/* Anchors of a minor hunk must not look like the heart of a fix that mostly removes. */
	totals[GROUP_ABOVE] = totals[GROUP_BELOW] = all_hunks;
	for (uint32_t i = 0; i < set->chains.len; i++) {
		const struct weighted_line *line = &fix->lines.at[i];

		for (int group = 0; group < GROUPS; group++)
			shares[group] =
				line->weights[group] > 0 ? line->weights[group] / totals[group] : 0;
		if (totals[GROUP_REMOVED] < 0.5F)
			shares[GROUP_REMOVED] *= 2 * totals[GROUP_REMOVED];
		credit_chain(set, i, shares,
			     line->hunk == NONE ? 0 : fix->hunk_weights.at[line->hunk] / all_hunks);
		credit_tokens(set, i, shares);
	}
}

/* Its history ends before any commit really changed it. */
static bool is_unseen(const struct chain *chain)
{
	vec_each (step, &chain->steps)
		if (step_is_real(step))
			return false;
	return chain->is_cut;
}

static float unseen_share(const struct candidate_set *set)
{
	float all = 0, unseen = 0;

	for (size_t i = 0; i < set->chains.len; i++) {
		const float *weights = set->fix.lines.at[i].weights;
		float weight = weights[GROUP_REMOVED] + weights[GROUP_ABOVE] + weights[GROUP_BELOW];

		all += weight;
		unseen += is_unseen(&set->chains.at[i]) ? weight : 0;
	}
	return all > 0 ? unseen / all : 0;
}

static void keep_main_former_files(struct candidate_set *set)
{
	struct former_file *former_files = set->former_files.at;

	for (size_t i = 1; i < set->former_files.len; i++) {
		for (size_t j = i; j && former_files[j].weight > former_files[j - 1].weight; j--) {
			struct former_file moved = former_files[j];

			former_files[j] = former_files[j - 1];
			former_files[j - 1] = moved;
		}
	}
	set->former_files.len = MIN(set->former_files.len, MAX_FORMER_FILES);
}

bugborn_status evidence_of_lines(struct candidate_set *set, bugborn_error *err)
{
	struct trace_policy policy = {
		{ LINE_RESPACED | LINE_MOVED | LINE_REFACTORED | LINE_CHANGED | LINE_CARRIED |
			  LINE_REWORDED,
		  SAME_LINE, 0.55, .reads_sparingly = true },
		.looks_through = is_ignored,
		.wanted_by = wanted_by,
		.observe = observe,
		.payload = set,
	};
	bugborn_status status =
		chains_trace(&set->chains, set->inquiry, &set->fix.starts, &policy, err);

	if (status != BUGBORN_OK)
		return status;
	excuse_ignored(set);
	credit_chains(set);
	keep_main_former_files(set);
	set->unseen = unseen_share(set);
	set->is_cut = set->unseen == 1;
	return BUGBORN_OK;
}
