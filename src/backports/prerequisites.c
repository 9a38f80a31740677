/*
 * The commits without which a pick conflicts.
 *
 * A conflict comes from an earlier commit that changed the same lines, or the next ones. So the
 * lines are followed back through the upstream, and the newest such commit is added to the list.
 * It may conflict in turn. When all apply, those that git can do without are taken out again.
 */
#include "backports/plan.h"

enum {
	MAX_PREREQUISITES = 6,
	MAX_TRIED_ALONE = 3
};

typedef VEC(struct line_range) range_vec;

struct prerequisite_search {
	const struct backport_plan *plan;
	struct rehearsal *rehearsal;
	const struct oid *tree;
	commit_no commit;
};

/* Following lines */

/* Where a boundary between lines of the new text was in the old. Inside a hunk it moves outwards.
 */
static uint32_t boundary_before(const struct edit *edit, uint32_t line, bool is_end)
{
	int64_t shift = 0;

	for (const struct hunk *hunk = edit->hunks; hunk < edit->hunks + edit->hunk_count; hunk++) {
		if (line < hunk->new.first)
			break;
		if (line <= hunk->new.end)
			return is_end ? hunk->old.end : hunk->old.first;
		shift = (int64_t)hunk->old.end - hunk->new.end;
	}
	return (uint32_t)(line + shift);
}

/* Carry ranges of the new text to the old. Returns whether the edit changed or touched any. */
static bool carry_back(range_vec *ranges, const struct edit *edit)
{
	bool touches = !edit->hunk_count || !ranges->len;

	vec_each (range, ranges) {
		for (uint32_t i = 0; i < edit->hunk_count; i++)
			touches |= edit->hunks[i].new.first <= range->end &&
				   range->first <= edit->hunks[i].new.end;
		*range = (struct line_range){ boundary_before(edit, range->first, false),
					      boundary_before(edit, range->end, true) };
	}
	return touches;
}

/* Read a change into `edit`. Returns the upstream's change before it, or NONE. */
static change_no step_back(struct edit *edit, const struct backport_plan *plan, change_no change)
{
	const struct history *history = plan->repo->history;
	struct reader *reader = plan->branch->matcher->reader;
	struct source source;
	change_no before;

	*edit = (struct edit){ 0 };
	if (edit_from_parent(edit, &source, reader, history_change(history, change), 0, NULL) !=
		    BUGBORN_OK ||
	    edit_diff(edit, reader, NULL) != BUGBORN_OK || source.path == NONE)
		return NONE;
	before = past_origin(plan->branch->both, source.commit, source.path, &source.blob);
	return before == NONE ||
			       past_has(plan->branch->past, history_change(history, before)->commit)
		       ? NONE
		       : before;
}

static void list_touching(u32_vec *out, const struct backport_plan *plan, change_no change)
{
	range_vec ranges = { 0 };
	struct edit edit;

	change = step_back(&edit, plan, change);
	for (uint32_t i = 0; i < edit.hunk_count; i++)
		vec_push(&ranges, edit.hunks[i].old);
	edit_release(&edit);
	while (change != NONE) {
		commit_no commit = history_change(plan->repo->history, change)->commit;
		const struct plan_entry *backport = plan_find(plan, commit);

		change = step_back(&edit, plan, change);
		if (carry_back(&ranges, &edit) && backport && !backport->is_in_series &&
		    backport->spared != SPARED_AS_PRESENT)
			vec_push(out, commit);
		edit_release(&edit);
	}
	vec_release(&ranges);
}

/* The commits that may be in the way of a pick, newest first. A renamed file conflicts elsewhere.
 */
static u32_vec list_obstacles(const struct backport_plan *plan, commit_no number,
			      const struct pick_trial *trial)
{
	const struct history *history = plan->repo->history;
	const struct history_commit *commit = history_commit(history, number);
	u32_vec found = { 0 };

	for (int is_any_file = 0; is_any_file < 2 && trial->conflicts && !found.len; is_any_file++)
		for (uint32_t i = 0; i < commit->change_count; i++) {
			change_no change = commit->first_change + i;
			const char *path =
				history_path(history, history_change(history, change)->path);

			if (is_any_file || g_strv_contains((const char **)trial->conflicts, path))
				list_touching(&found, plan, change);
		}
	u32_vec_make_set(&found);
	history_sort_newest_first(history, &found);
	return found;
}

/* Searching */

/*
 * Pick a list that is newest first, without its item `left_out`, and then the commit. Returns the
 * first that fails, or NONE.
 */
static commit_no first_failure(const struct pick_trial **trial,
			       const struct prerequisite_search *search, const u32_vec *list,
			       commit_no left_out)
{
	const struct oid *tree = search->tree;

	for (size_t i = list->len + 1; i--;) {
		commit_no commit = i ? list->at[i - 1] : search->commit;

		if (commit == left_out)
			continue;
		*trial = rehearsal_pick(search->rehearsal, tree, commit);
		if ((*trial)->outcome != PICK_APPLIES)
			return commit;
		tree = &(*trial)->tree;
	}
	return NONE;
}

static bool is_enough(const struct prerequisite_search *search, const u32_vec *list,
		      commit_no left_out)
{
	const struct pick_trial *trial;

	return first_failure(&trial, search, list, left_out) == NONE;
}

static bool find_one(u32_vec *list, const struct prerequisite_search *search)
{
	u32_vec obstacles =
		list_obstacles(search->plan, search->commit,
			       rehearsal_pick(search->rehearsal, search->tree, search->commit));

	for (size_t i = 0; i < MIN(obstacles.len, MAX_TRIED_ALONE) && !list->len; i++)
		if (is_enough(search, &(u32_vec){ &obstacles.at[i], 1 }, NONE))
			vec_push(list, obstacles.at[i]);
	vec_release(&obstacles);
	return list->len > 0;
}

static bool list_has(const u32_vec *list, commit_no commit)
{
	vec_each (member, list)
		if (*member == commit)
			return true;
	return false;
}

/* Add the newest of the obstacles that is not in the list yet, and release them. */
static bool add_newest(u32_vec *list, u32_vec obstacles, const struct history *history)
{
	size_t known = list->len;

	vec_each (obstacle, &obstacles)
		if (list->len == known && !list_has(list, *obstacle))
			vec_push(list, *obstacle);
	history_sort_newest_first(history, list);
	vec_release(&obstacles);
	return list->len > known;
}

static bool grow(u32_vec *list, const struct prerequisite_search *search)
{
	const struct pick_trial *trial = NULL;
	commit_no failed;

	while ((failed = first_failure(&trial, search, list, NONE)) != NONE)
		if (list->len == MAX_PREREQUISITES ||
		    !add_newest(list, list_obstacles(search->plan, failed, trial),
				search->plan->repo->history))
			return false;
	return true;
}

static void prune(u32_vec *list, const struct prerequisite_search *search)
{
	for (size_t i = 0; i < list->len;) {
		if (!is_enough(search, list, list->at[i])) {
			i++;
			continue;
		}
		memmove(&list->at[i], &list->at[i + 1], (--list->len - i) * sizeof(*list->at));
		i = 0;
	}
}

bool plan_find_prerequisites(u32_vec *out, const struct backport_plan *plan,
			     struct rehearsal *rehearsal, const struct oid *tree, commit_no commit)
{
	struct prerequisite_search search = { plan, rehearsal, tree, commit };
	u32_vec list = { 0 };
	bool is_found = find_one(&list, &search) || grow(&list, &search);

	if (is_found)
		prune(&list, &search);
	while (is_found && list.len)
		vec_push(out, list.at[--list.len]);
	vec_release(&list);
	return is_found;
}
