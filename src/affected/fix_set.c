#include "affected/fix_set.h"

#include "change/names.h"

typedef VEC(struct patch *) patch_vec;

/* Patches */

static struct patch *patch_of_part(const struct fix_search *search, const struct fix_part *part)
{
	struct matcher *matcher = search->scan->matcher;
	commit_no commit = history_find_commit(matcher->history, &part->id);
	edit_vec backwards = { 0 };
	struct patch *patch;

	if (!search->is_revert)
		return patch_new(matcher, &part->edits, commit, part->parent, NULL);
	vec_each (edit, &part->edits)
		vec_push(&backwards, (struct edit){ edit->new, edit->old });
	patch = patch_new(matcher, &backwards, NONE, commit, NULL);
	vec_release(&backwards);
	return patch;
}

/* Code that was moved from another file is still there on older branches. */
static void add_former_homes(struct patch *patch, const struct fix_search *search, uint32_t part)
{
	vec_each (file, &patch->files) {
		u32_vec paths = { 0 };

		vec_each (chain, search->chains) {
			const struct fix_file *traced = chain->start.file->fix;

			if (traced->part != part ||
			    strcmp(traced->edit.new.path, file->edit.new.path) != 0)
				continue;
			vec_each (step, &chain->steps)
				vec_push(&paths,
					 history_change(search->scan->history, step->change)->path);
		}
		u32_vec_make_set(&paths);
		vec_each (path, &paths)
			patch_add_name(patch, file, *path, NAME_FORMER);
		vec_release(&paths);
	}
}

/* A commit that changes only tests or documents needs no backport, unless all of them do. */
static void list_patches(patch_vec *out, const struct fix_search *search)
{
	bool has_code = false;
	size_t kept = 0;

	for (uint32_t i = 0; i < search->fix->parts.len; i++) {
		struct patch *patch = patch_of_part(search, &search->fix->parts.at[i]);

		patch_add_known_names(patch);
		vec_each (file, &patch->files)
			patch_add_faulty_copies(patch, file);
		add_former_homes(patch, search, i);
		patch_search_commits(patch, search->strangers);
		has_code |= !patch->is_ancillary;
		vec_push(out, patch);
	}
	vec_each (patch, out) {
		if (!has_code || !(*patch)->is_ancillary) {
			out->at[kept++] = *patch;
			continue;
		}
		if (!search->is_revert)
			answer_warn(
				search->scan->answer, "part-not-required",
				"if it is needed, also ask about that commit alone",
				"%.12s changes only tests, documents or comments, so a release is cleared without it",
				ref_scan_hash(search->scan, (*patch)->commit));
		patch_free(*patch);
	}
	out->len = kept;
}

/* Where a later part changes what an earlier one wrote, the later part says what is fixed. */
static void defer_to(struct patch *patch, const struct patch *later)
{
	struct reading *before = patch_read(patch, later->parent),
		       *after = patch_read(patch, later->commit);

	for (uint32_t i = 0; i < patch->places; i++) {
		if (after[i].print == before[i].print || after[i].state == PLACE_FIXED ||
		    after[i].state == PLACE_UNREAD)
			continue;
		if (after[i].state == PLACE_OTHER)
			patch_learn(patch, i, after[i].print, PLACE_FIXED);
		else
			bits_add(patch->ignored, i);
	}
	g_free(after);
	g_free(before);
}

static void defer_to_later_parts(const patch_vec *patches, const struct history *history)
{
	vec_each (patch, patches)
		vec_each (later, patches)
			if ((*patch)->commit != NONE && (*later)->parent != NONE &&
			    commit_descends_from(history, (*later)->parent, (*patch)->commit))
				defer_to(*patch, *later);
}

/* Parts */

/* A commit that repeats a part and does more is a part too, unless it says that it is a backport.
 */
static bool is_copy_of_part(const struct fix_set *fix_set, struct patch *patch)
{
	bool repeats = false, is_covered = false;

	vec_each (part, &fix_set->parts) {
		const struct reach_event *event = reach_at(*part, patch->commit);
		struct tally tally = patch_tally_at(patch, (*part)->patch->commit, READ_TO_UNFIXED);
		bool is_arrival = patch->commit != NONE && event->commit == patch->commit &&
				  event_is_arrival(*part, event);

		repeats |= is_arrival;
		is_covered |= tally_is_whole(&tally) || (is_arrival && event->how == MATCH_NOTE);
	}
	return repeats && is_covered;
}

/* A part that came only within another part's commit is not one that goes together with it. */
static bool is_held(const struct fix_set *fix_set, const struct reach *part, commit_no commit)
{
	const struct reach_event *event = reach_at(part, commit);

	vec_each (other, &fix_set->parts)
		if (*other != part && event->arrival &&
		    (*other)->patch->commit == part->events.at[event->arrival].commit)
			return false;
	return standing_has_arrived(event->standing) || part->patch->commit == NONE;
}

/* A commit that squashes several parts must be found as a copy of them, not they of it. */
static int smallest_first(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
	return ORDER((*(struct patch *const *)a)->places, (*(struct patch *const *)b)->places);
}

static bool is_subset(const u32_vec *set, const u32_vec *of)
{
	vec_each (item, set)
		if (!u32_set_has(of, *item))
			return false;
	return true;
}

/* Keep the parts that `commit` has or had as a combination, unless another has them and more. */
static void offer_combination(struct fix_set *fix_set, commit_no commit)
{
	u32_vec held = { 0 };
	size_t kept = 0;

	for (uint32_t i = 0; i < fix_set->parts.len; i++)
		if (is_held(fix_set, fix_set->parts.at[i], commit))
			vec_push(&held, i);
	vec_each (combination, &fix_set->combinations) {
		if (is_subset(&held, combination)) {
			vec_release(&held);
			return;
		}
	}
	vec_each (combination, &fix_set->combinations) {
		if (is_subset(combination, &held))
			vec_release(combination);
		else
			fix_set->combinations.at[kept++] = *combination;
	}
	fix_set->combinations.len = kept;
	vec_push(&fix_set->combinations, held);
}

static void find_combinations(struct fix_set *fix_set, const struct fix_search *search)
{
	vec_each (part, &fix_set->parts)
		offer_combination(fix_set, (*part)->patch->commit);
	vec_each (tip, search->tips)
		offer_combination(fix_set, *tip);
	if (fix_set->combinations.len > 1)
		answer_warn(
			search->scan->answer, "separate-fixes",
			"if they are parts of one fix, merge them on some branch",
			"no branch or tag has all the commits of the fix, so they are taken as %zu "
			"fixes for different branches",
			fix_set->combinations.len);
}

static void list_backports(struct fix_set *fix_set, const struct reach *part,
			   const struct history *history)
{
	vec_each (event, &part->events) {
		commit_no parent = history_first_parent(history, event->commit);

		if ((event_is_arrival(part, event) || event->claim == event->commit) &&
		    parent != NONE && !standing_has_arrived(reach_at(part, parent)->standing))
			vec_push(&fix_set->backports, (struct backport){ event->commit, parent });
	}
}

void fix_set_find(struct fix_set *out, const struct fix_search *search)
{
	patch_vec patches = { 0 };

	list_patches(&patches, search);
	defer_to_later_parts(&patches, search->scan->history);
	g_qsort_with_data(patches.at, (gint)patches.len, sizeof(*patches.at), smallest_first, NULL);
	vec_each (patch, &patches) {
		patch_list_paths(&out->paths, *patch);
		vec_push(&out->parents, (*patch)->parent);
		if (is_copy_of_part(out, *patch))
			patch_free(*patch);
		else
			vec_push(&out->parts, reach_of_fix(*patch, search->tips));
	}
	vec_release(&patches);
	u32_vec_make_set(&out->parents);
	find_combinations(out, search);
	out->only_removes = true;
	vec_each (part, &out->parts)
		out->only_removes &= patch_only_removes((*part)->patch);
	for (size_t i = 0; i < out->parts.len && !search->is_revert; i++)
		list_backports(out, out->parts.at[i], search->scan->history);
}

void fix_set_release(struct fix_set *fix_set)
{
	vec_each (part, &fix_set->parts)
		reach_free(*part);
	vec_each (combination, &fix_set->combinations)
		vec_release(combination);
	vec_release(&fix_set->parts);
	vec_release(&fix_set->combinations);
	vec_release(&fix_set->backports);
	vec_release(&fix_set->paths);
	vec_release(&fix_set->parents);
}

/* The state of one tree */

/* Order standings by how strongly they show that the bug is present. */
static int severity(const struct reach_event *event)
{
	static const int severities[] = {
		[STANDING_NEW_CODE] = 0,     [STANDING_HOLDS] = 1,   [STANDING_LACKS] = 2,
		[STANDING_REWRITTEN] = 3,    [STANDING_LEANING] = 4, [STANDING_UNREAD] = 5,
		[STANDING_HOLDS_UNREAD] = 6, [STANDING_LOST] = 7,    [STANDING_OLD_CODE] = 8,
		[STANDING_REVERTED] = 9,
	};

	return severities[event->standing];
}

static bool is_there(const struct reach_event *event)
{
	return event->standing == STANDING_HOLDS || event->standing == STANDING_NEW_CODE;
}

static bool is_combination_there(const u32_vec *combination, const struct reach_event *events)
{
	vec_each (part, combination)
		if (!is_there(&events[*part]))
			return false;
	return combination->len;
}

static size_t last_to_come(const struct fix_set *fix_set, const u32_vec *combination,
			   const struct reach_event *events)
{
	const struct history *history = fix_set->parts.at[0]->before->history;
	size_t last = combination->at[0];

	vec_each (part, combination)
		if (events[*part].standing == STANDING_HOLDS &&
		    (events[last].standing != STANDING_HOLDS ||
		     history_newer(history, events[*part].commit, events[last].commit)))
			last = *part;
	return last;
}

struct fix_state fix_state_of(const struct fix_set *fix_set, const struct reach_event *events)
{
	struct fix_state state = { 0 };

	for (size_t i = 0; i < fix_set->parts.len; i++) {
		state.is_begun |= standing_has_arrived(events[i].standing);
		if (severity(&events[i]) > severity(&events[state.part]))
			state.part = i;
	}
	vec_each (combination, &fix_set->combinations) {
		if (state.is_whole || !is_combination_there(combination, events))
			continue;
		state.is_whole = severity(&events[state.part]) <
				 severity(&(struct reach_event){ .standing = STANDING_UNREAD });
		state.is_whole_elsewhere = !state.is_whole;
		state.part =
			state.is_whole ? last_to_come(fix_set, combination, events) : state.part;
	}
	state.event = state.claimed = events[state.part];
	for (size_t i = 0; i < fix_set->parts.len; i++)
		if (events[i].claim != NONE)
			state.claimed = events[i];
	return state;
}
