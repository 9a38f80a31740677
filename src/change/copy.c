#include "change/copy.h"

#include "change/claims.h"
#include "change/names.h"
#include "syntax/path_role.h"

enum {
	MAX_OTHER_FILES = 50 /* A commit with more tests and documents is not diffed for its id. */
};

static bool is_old(const struct tally *tally)
{
	return tally->states[PLACE_FAULTY] + tally->states[PLACE_ABSENT] == tally->places;
}

enum copy_kind commit_copies(struct patch *patch, commit_no commit)
{
	struct tally after = patch_tally_at(patch, commit, READ_ALL);
	struct tally before = patch_tally_at(
		patch, history_first_parent(patch->matcher->history, commit), READ_ALL);

	if (tally_is_whole(&after) && !tally_is_whole(&before))
		return COPY_REPEATS;
	return tally_is_whole(&before) && is_old(&after) ? COPY_REVERTS : COPY_NONE;
}

/* 0 if it cannot be read, or changes no line. */
static uint64_t id_of_edit(struct edit edit, struct reader *reader)
{
	uint64_t id = edit_diff(&edit, reader, NULL) == BUGBORN_OK ? edit_id(&edit) : 0;

	edit_release(&edit);
	return id;
}

static uint64_t id_of_change(const struct matcher *matcher, change_no change)
{
	return id_of_edit(
		edit_of_change(matcher->history, history_change(matcher->history, change)),
		matcher->reader);
}

static bool counts_in_id(const struct history *history, const u32_vec *own_paths, change_no change)
{
	path_no path = history_change(history, change)->path;

	return u32_set_has(own_paths, path) || !path_is_ancillary(history_path(history, path));
}

bool commit_has_patch_id(struct patch *patch, commit_no number, bool backwards)
{
	const struct matcher *matcher = patch->matcher;
	const struct history_commit *commit = history_commit(matcher->history, number);
	uint64_t own = 0, other = 0;
	u32_vec paths = { 0 };

	if (commit->change_count > patch->files.len + MAX_OTHER_FILES)
		return false;
	patch_list_paths(&paths, patch);
	vec_each (file, &patch->files)
		own += file->is_submodule ? 0 : id_of_edit(edit_copy(&file->edit), matcher->reader);
	for (change_no change = commit->first_change;
	     change < commit->first_change + commit->change_count; change++)
		if (counts_in_id(matcher->history, &paths, change))
			other += id_of_change(matcher, change);
	vec_release(&paths);
	return own == (backwards ? -other : other);
}

enum copy_kind change_copies(struct matcher *matcher, change_no original, change_no other)
{
	const struct change *change = history_change(matcher->history, original);
	uint64_t id = id_of_change(matcher, original),
		 other_id = id ? id_of_change(matcher, other) : 0;
	struct patch *patch;
	enum copy_kind kind;

	if (!id || (other_id != id && other_id != -id))
		return COPY_NONE;
	patch = patch_of_commit(matcher, change->commit,
				&(u32_vec){ &(path_no){ change->path }, 1 }, NULL);
	kind = commit_copies(patch, history_change(matcher->history, other)->commit);
	patch_free(patch);
	return kind;
}

/* A copy changes the patch's first file, and uses there every word that the patch brings to it. */
static bool may_repeat(const struct matcher *matcher, const struct vocabulary *own,
		       change_no change)
{
	struct edit edit =
		edit_of_change(matcher->history, history_change(matcher->history, change));
	struct vocabulary other;
	bool has_all = edit_vocabulary(&other, &edit, matcher->reader) == BUGBORN_OK;

	edit_release(&edit);
	if (!has_all)
		return false;
	for (uint32_t i = 0; i < own->count && has_all; i++)
		has_all = own->terms[i].added == own->terms[i].removed ||
			  vocabulary_find(&other, own->terms[i].word);
	g_bytes_unref(other.record);
	return has_all;
}

static void list_by_content(u32_vec *out, struct patch *patch)
{
	struct matcher *matcher = patch->matcher;
	struct patched_file *file = patch->files.at;
	struct vocabulary own;

	if (!file || file->is_submodule ||
	    edit_vocabulary(&own, &file->edit, matcher->reader) != BUGBORN_OK)
		return;
	vec_each (name, &file->names) {
		vec_each (change, name->number == NONE ? &(u32_vec){ 0 }
						       : past_log(matcher->past, name->number)) {
			commit_no commit = history_change(matcher->history, *change)->commit;

			if (may_repeat(matcher, &own, *change) &&
			    commit_copies(patch, commit) == COPY_REPEATS)
				vec_push(out, commit);
		}
	}
	g_bytes_unref(own.record);
}

void commit_list_copies(u32_vec *out, struct matcher *matcher, commit_no commit)
{
	struct claims claims = { 0 };
	size_t known = out->len;

	claims_add_source(&claims, matcher, commit);
	claims_add_relatives(&claims, matcher, commit);
	vec_each (claim, &claims.all)
		if (!claim->reverts && !claim->is_source)
			vec_push(out, claim->commit);
	claims_release(&claims);
	if (out->len == known) {
		struct patch *patch = patch_of_commit(matcher, commit, NULL, NULL);

		list_by_content(out, patch);
		patch_free(patch);
	}
}

void hash_list_noted_copies(u32_vec *out, struct matcher *matcher, struct span hash)
{
	struct hash_prefix named;
	struct oid id;

	if (!oid_parse(&id, hash))
		return;
	named = hash_prefix_of_oid(&id);
	named.digits = MIN(named.digits, hash.len);
	vec_each (note, matcher_notes(matcher))
		if (note->kind == NOTE_COPIES &&
		    hash_prefixes_agree(hash_prefix_of_note(note), named))
			vec_push(out, note->commit);
}
