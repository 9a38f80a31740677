#include "check/undone.h"

#include "change/patch.h"
#include "diff/similar.h"
#include "diff/words.h"
#include "message/declaration.h"
#include "message/intent.h"
#include "syntax/path_role.h"

enum {
	MAX_FILES = 50,
	MAX_EARLIER_CHANGES = 300, /* Of each file. */
	MIN_LINE_WEIGHT = 4	   /* Lighter lines, such as braces, are anyone's. */
};

static const double SURE_FIX = 0.8;

static bool is_known_fix(const struct history *history, commit_no commit)
{
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	declaration_vec declarations = { 0 };
	bool is_fix;

	declarations_read(&declarations, message);
	is_fix = declarations.len || message_harm(message) == HARM_VULNERABILITY ||
		 intent_of(message, NULL, NULL) >= SURE_FIX;
	vec_each (declaration, &declarations)
		is_fix &= declaration->how != DECLARED_BY_REVERT;
	vec_release(&declarations);
	g_free(message);
	return is_fix;
}

static bool share_line(const struct edit_side *a, const struct edit_side *b)
{
	u32_vec lines = { 0 };
	bool shares = false;

	for (uint32_t i = 0; i < a->changed; i++)
		if (line_hash_weight(a->hashes[i]) >= MIN_LINE_WEIGHT)
			vec_push(&lines, a->hashes[i]);
	u32_vec_make_set(&lines);
	for (uint32_t i = 0; i < b->changed && !shares; i++)
		shares = u32_set_has(&lines, b->hashes[i]);
	vec_release(&lines);
	return shares;
}

/* The later edit removes a line that the change added, or adds one that it removed. */
static bool goes_against(const struct edit *later, struct reader *reader, change_no change)
{
	const struct history *history = reader->repo->history;
	struct edit edit = edit_of_change(history, history_change(history, change));
	bool is_against =
		edit_diff(&edit, reader, NULL) == BUGBORN_OK &&
		(share_line(&later->old, &edit.new) || share_line(&later->new, &edit.old));

	edit_release(&edit);
	return is_against;
}

static void list_opposed_fixes(u32_vec *out, struct matcher *matcher, const struct change *change)
{
	const struct history *history = matcher->history;
	struct edit edit = edit_of_change(history, change);
	commit_no parent = history_first_parent(history, change->commit);
	struct oid blob = edit.old.blob;
	bool is_read = edit_diff(&edit, matcher->reader, NULL) == BUGBORN_OK;

	for (size_t i = 0; is_read && i < MAX_EARLIER_CHANGES && !oid_is_zero(&blob); i++) {
		change_no number = past_origin(matcher->past, parent, change->path, &blob);
		const struct change *earlier =
			number == NONE ? NULL : history_change(history, number);

		if (!earlier)
			break;
		if (goes_against(&edit, matcher->reader, number) &&
		    is_known_fix(history, earlier->commit))
			vec_push(out, earlier->commit);
		parent = history_first_parent(history, earlier->commit);
		blob = history_replaced_blob(history, earlier);
	}
	edit_release(&edit);
}

/* A fix that is only in part gone has mostly been replaced by a better one. */
static bool undoes(struct matcher *matcher, commit_no commit, commit_no fix)
{
	struct patch *patch = patch_of_commit(matcher, fix, NULL, NULL);
	struct tally after = patch_tally_at(patch, commit, READ_ALL), before;
	bool is_undone = !patch->is_ancillary && after.states[PLACE_FAULTY] &&
			 after.states[PLACE_FAULTY] + after.states[PLACE_LEANING] == after.places;

	if (is_undone) {
		before = patch_tally_at(patch, history_first_parent(matcher->history, commit),
					READ_TO_UNFIXED);
		is_undone = tally_is_whole(&before);
	}
	patch_free(patch);
	return is_undone;
}

/* Its author knows, if the message cites the fix or speaks of a revert. */
static bool admits(const struct history *history, struct catalog *catalog, commit_no commit,
		   commit_no fix)
{
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	struct citation citation;
	bool says = false;

	for (size_t offset = 0; !says && citation_next(&citation, span_of(message), &offset);)
		says = catalog_resolve(catalog, &citation, commit) == fix;
	for (struct span rest = span_of(message), word; !says && word_next(&word, &rest);)
		says = span_is_among(word, "revert reverts reverted reverting undo undoes");
	g_free(message);
	return says;
}

void commit_list_undone_fixes(u32_vec *out, struct matcher *matcher, struct catalog *catalog,
			      commit_no number)
{
	const struct history *history = matcher->history;
	const struct history_commit *commit = history_commit(history, number);
	u32_vec fixes = { 0 };

	for (uint32_t i = 0; i < MIN(commit->change_count, MAX_FILES); i++) {
		const struct change *change = history_change(history, commit->first_change + i);

		if (!path_is_ancillary(history_path(history, change->path)))
			list_opposed_fixes(&fixes, matcher, change);
	}
	u32_vec_make_set(&fixes);
	history_sort_newest_first(history, &fixes);
	vec_each (fix, &fixes)
		if (undoes(matcher, number, *fix) && !admits(history, catalog, number, *fix))
			vec_push(out, *fix);
	vec_release(&fixes);
}
