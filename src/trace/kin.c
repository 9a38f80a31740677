#include "trace/kin.h"

#include "diff/similar.h"

enum {
	MAX_COMPARED = 1000, /* Removed lines that one line is compared with: the nearest. */
	CARRY_REACH = 12,    /* Lines to either side in which to look for one that moved. */
};

void kin_search_init(struct kin_search *out, bugborn_repo *repo, struct edit *edit,
		     commit_no commit)
{
	*out = (struct kin_search){ repo, edit, language_of_path(edit->new.path),
				    .commit = commit };
}

void kin_search_release(struct kin_search *search)
{
	edits_release(&search->siblings);
	respacing_free(search->respacing);
	removals_free(search->removals);
	renamings_free(search->renamings);
}

static void list_siblings(struct kin_search *search)
{
	const struct history *history = search->repo->history;
	const struct history_commit *commit = history_commit(history, search->commit);
	edit_vec *siblings = &search->siblings;
	size_t own = 0, first;

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const struct change *change = history_change(history, commit->first_change + i);
		const char *path = history_path(history, change->path);

		if (path == search->edit->new.path)
			own = siblings->len;
		else if (change->replaced != NONE && path != search->edit->old.path)
			vec_push(siblings, edit_of_change(history, change));
	}
	if (siblings->len <= KIN_MAX_SIBLINGS)
		return;
	first = MIN(own - MIN(own, KIN_MAX_SIBLINGS / 2), siblings->len - KIN_MAX_SIBLINGS);
	memmove(siblings->at, siblings->at + first, KIN_MAX_SIBLINGS * sizeof(*siblings->at));
	siblings->len = KIN_MAX_SIBLINGS;
	search->is_limited = true;
}

edit_vec *kin_siblings(struct kin_search *search)
{
	if (search->commit != NONE)
		list_siblings(search);
	search->commit = NONE;
	return &search->siblings;
}

struct comparison {
	struct line_pattern pattern;
	uint32_t expected; /* Of equally similar lines, the nearest to this one wins. */
	size_t left;
	struct kin best;
};

static uint32_t distance(uint32_t a, uint32_t b)
{
	return a > b ? a - b : b - a;
}

static void compare_lines(struct comparison *comparison, struct edit *edit, struct line_range lines,
			  double floor, enum kinship kind)
{
	struct kin *best = &comparison->best;

	if (range_len(lines) > comparison->left) {
		uint32_t middle = CLAMP(comparison->expected, lines.first, lines.end);

		lines.first = MAX(lines.first, middle - MIN(middle, comparison->left / 2));
		lines.end = MIN(lines.end, lines.first + comparison->left);
	}
	comparison->left -= range_len(lines);
	for (uint32_t line = lines.first; line < lines.end; line++) {
		double similarity =
			line_pattern_compare(&comparison->pattern, text_line(edit->old.text, line),
					     MAX(floor, best->similarity));

		if (similarity > floor && (similarity > best->similarity ||
					   (similarity == best->similarity &&
					    distance(line, comparison->expected) <
						    distance(best->line, comparison->expected))))
			*best = (struct kin){ kind, edit, line, similarity };
	}
}

/* The line's own hunk first, then outwards. */
static void find_changed(struct comparison *comparison, struct edit *edit, uint32_t line,
			 const struct kin_rules *rules)
{
	uint32_t own = edit_hunk_at(edit, line);
	const struct hunk *hunk = &edit->hunks[own];

	line_pattern_init(&comparison->pattern, text_line(edit->new.text, line));
	comparison->expected = hunk->old.first + (uint64_t)(line - hunk->new.first) *
							 range_len(hunk->old) /
							 range_len(hunk->new);
	compare_lines(comparison, edit, hunk->old, rules->min_similarity_nearby, KIN_CHANGED);
	for (uint32_t away = 1; away < edit->hunk_count && comparison->left; away++) {
		if (away <= own)
			compare_lines(comparison, edit, edit->hunks[own - away].old,
				      rules->min_similarity, KIN_CHANGED);
		if (own + away < edit->hunk_count)
			compare_lines(comparison, edit, edit->hunks[own + away].old,
				      rules->min_similarity, KIN_CHANGED);
	}
}

/* A line changed on its way from another file: look where its nearest neighbour came from. */
static void find_carried(struct comparison *comparison, struct kin_search *search, uint32_t line,
			 double floor)
{
	const struct hunk *own = &search->edit->hunks[edit_hunk_at(search->edit, line)];
	struct kin donor = { KIN_NONE };
	struct line_range near;
	int32_t away = 0;

	while (!donor.kind && away > -CARRY_REACH) {
		away = away > 0 ? -away : 1 - away;
		if (range_has(own->new, line + away))
			donor = kin_find_moved(search, line + away);
	}
	if (!donor.kind || edit_read(donor.edit, search->repo, NULL) != BUGBORN_OK ||
	    edit_read(search->edit, search->repo, NULL) != BUGBORN_OK)
		return;
	line_pattern_init(&comparison->pattern, text_line(search->edit->new.text, line));
	comparison->expected = MAX((int32_t)donor.line - away, 0);
	comparison->left = MAX_COMPARED;
	near.first = comparison->expected - MIN(comparison->expected, CARRY_REACH);
	near.end = comparison->expected + CARRY_REACH;
	for (uint32_t i = 0; i < donor.edit->hunk_count; i++) {
		struct line_range removed = donor.edit->hunks[i].old;

		removed = (struct line_range){ MAX(removed.first, near.first),
					       MIN(removed.end, near.end) };
		if (removed.first < removed.end)
			compare_lines(comparison, donor.edit, removed, floor, KIN_CARRIED);
	}
}

static struct kin find_similar(struct kin_search *search, uint32_t line,
			       const struct kin_rules *rules)
{
	struct comparison comparison; /* Too large to clear. */

	comparison.left = MAX_COMPARED;
	comparison.best = (struct kin){ KIN_NONE };
	if (search->edit->old.changed)
		find_changed(&comparison, search->edit, line, rules);
	if (!comparison.best.kind && (rules->wanted & KIN_CARRIED))
		find_carried(&comparison, search, line, rules->min_similarity_nearby);
	return comparison.best;
}

struct kin kin_find(struct kin_search *search, uint32_t line, const struct kin_rules *rules)
{
	struct kin kin = { KIN_NONE };

	search->is_thrifty = rules->is_thrifty;
	if ((rules->wanted & KIN_RESPACED) && search->edit->old.changed)
		kin = kin_find_respaced(search, line);
	if (!kin.kind && (rules->wanted & KIN_MOVED))
		kin = kin_find_moved(search, line);
	if (!kin.kind && (rules->wanted & KIN_REFACTORED))
		kin = kin_find_refactored(search, line);
	if (!kin.kind && (rules->wanted & KIN_CHANGED))
		kin = find_similar(search, line, rules);
	return kin;
}
