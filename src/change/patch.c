/* Making a patch from a commit's edits. patch_read.c reads it in other trees. */
#include "change/patch.h"

#include "base/hash.h"
#include "change/inert.h"
#include "git/tree.h"
#include "syntax/path_role.h"

static void file_release(struct patched_file *file)
{
	edit_release(&file->edit);
	places_release(&file->places);
	vec_release(&file->names);
	g_clear_pointer(&file->versions, g_hash_table_destroy);
}

static bool is_opaque(const struct patched_file *file)
{
	return !file->places.old;
}

static void cut_file(struct patched_file *file, struct matcher *matcher)
{
	const struct edit_side *old = &file->edit.old, *new = &file->edit.new;
	struct token_list *after =
		matcher_tokens(matcher, new->path, &new->blob, new->text, file->language);
	struct token_list *before =
		matcher_tokens(matcher, new->path, &old->blob, old->text, file->language);

	if (before && after)
		places_cut(&file->places, before, after);
	token_list_unref(before);
	token_list_unref(after);
}

/* A file that becomes a test, or ceases to be one, is code. */
static bool is_plainly_ancillary(const struct edit *edit)
{
	const struct text *text = oid_is_zero(&edit->new.blob) ? edit->old.text : edit->new.text;

	return path_is_plainly_ancillary(edit->old.path, text) &&
	       path_is_plainly_ancillary(edit->new.path, text);
}

/* As a last resort every file counts, and one whose code is unchanged is compared as a whole. */
static void add_file(struct patch *patch, const struct edit *edit, bool is_last_resort)
{
	struct patched_file file = { edit_copy(edit), tokens_language(edit->new.path) };
	bool is_read = edit_read(&file.edit, patch->matcher->reader, NULL) == BUGBORN_OK;
	bool counts = !oid_equal(&edit->old.blob, &edit->new.blob) &&
		      (is_last_resort || !is_plainly_ancillary(&file.edit));

	if (counts && is_read)
		cut_file(&file, patch->matcher);
	if (is_last_resort && !file.places.all.len)
		places_release(&file.places);
	if (counts && (is_opaque(&file) || file.places.all.len))
		vec_push(&patch->files, file);
	else
		file_release(&file);
}

static void add_submodule(const char *path, const struct oid *old, const struct oid *new,
			  void *payload)
{
	struct patch *patch = payload;
	const char *kept = g_string_chunk_insert(patch->paths, path);

	vec_push(&patch->files,
		 (struct patched_file){ { { kept, *old }, { kept, *new } }, .is_submodule = true });
}

static void add_submodules(struct patch *patch)
{
	struct reader *reader = patch->matcher->reader;
	struct oid old, new;

	if (patch->commit != NONE && patch->parent != NONE &&
	    reader_folder(&old, reader, patch->parent, "", NULL) == BUGBORN_OK &&
	    reader_folder(&new, reader, patch->commit, "", NULL) == BUGBORN_OK)
		tree_diff(reader->repo->git, &old, &new, ENTRY_SUBMODULE, add_submodule, patch,
			  NULL);
}

/* Choosing among the places */

struct choice {
	const struct place_filter *filter;
	const char *path;
};

static bool is_chosen(const struct file_places *places, const struct place *place, void *payload)
{
	const struct choice *choice = payload;

	return choice->filter->keeps(choice->path, places, place, choice->filter->payload);
}

static bool keeps_any(const struct patch *patch, const struct place_filter *filter)
{
	vec_each (file, &patch->files)
		vec_each (place, &file->places.all)
			if (filter->keeps(file->edit.new.path, &file->places, place,
					  filter->payload))
				return true;
	return false;
}

/* Keep the places that pass the filter, if any does. */
static void narrow(struct patch *patch, const struct place_filter *filter)
{
	size_t kept = 0;

	if (!keeps_any(patch, filter))
		return;
	vec_each (file, &patch->files) {
		places_keep(&file->places, is_chosen,
			    &(struct choice){ filter, file->edit.new.path });
		if (is_opaque(file) || file->places.all.len)
			patch->files.at[kept++] = *file;
		else
			file_release(file);
	}
	patch->files.len = kept;
}

static bool is_active(const char *path G_GNUC_UNUSED, const struct file_places *places,
		      const struct place *place, void *payload G_GNUC_UNUSED)
{
	return !place_is_inert(places, place);
}

static bool can_stand_alone(const char *path G_GNUC_UNUSED, const struct file_places *places,
			    const struct place *place, void *payload G_GNUC_UNUSED)
{
	return !place_is_braces(places, place) && !place_only_declares(places, place);
}

/* The set of the tokens that the patch adds, other than in definitions. */
static u32_vec list_uses(const struct patch *patch)
{
	u32_vec uses = { 0 };

	vec_each (file, &patch->files)
		vec_each (place, &file->places.all)
			if (!place_defines(&(uint32_t){ 0 }, &file->places, place))
				for (uint32_t i = place->new.tokens.first;
				     i < place->new.tokens.end; i++)
					vec_push(&uses, file->places.new->hashes.at[i]);
	u32_vec_make_set(&uses);
	return uses;
}

/* The loss of a new function, variable or closing brace shows at the place that needs it. */
static void mark_dependent(struct patch *patch)
{
	bool has_code = keeps_any(patch, &(struct place_filter){ can_stand_alone });
	u32_vec uses = list_uses(patch);
	uint32_t name;

	vec_each (file, &patch->files)
		vec_each (place, &file->places.all)
			place->is_dependent =
				place_defines(&name, &file->places, place)
					? u32_set_has(&uses, name)
					: has_code && !can_stand_alone(NULL, &file->places, place,
								       NULL);
	vec_release(&uses);
}

static uint64_t hash_of_file(const struct patched_file *file)
{
	const struct oid blobs[] = { file->edit.old.blob, file->edit.new.blob };
	uint64_t hash = hash_bytes(blobs, sizeof(blobs));

	vec_each (place, &file->places.all)
		hash = hash_mix(hash_mix(hash, place->new.tokens.first), place->is_dependent);
	return hash;
}

static void add_own_name(struct patched_file *file, struct history *history, const char *path)
{
	if (!file->names.len || strcmp(file->names.at[0].path, path) != 0)
		vec_push(&file->names,
			 (struct file_name){ path, history_find_path(history, path) });
}

static void finish_file(struct patched_file *file, struct patch *patch)
{
	if (!is_opaque(file))
		places_anchor(&file->places);
	/* New source is missed by the code that uses it, but nothing shows the loss of a setting.
	 */
	file->is_needed = oid_is_zero(&file->edit.old.blob) &&
			  (patch->files.len == 1 || !language_of_path(file->edit.new.path));
	file->first = patch->places;
	file->count = is_opaque(file) ? 1 : file->places.all.len;
	patch->places += file->count;
	file->hash = hash_of_file(file);
	file->versions = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
					       (GDestroyNotify)g_bytes_unref);
	add_own_name(file, patch->matcher->history, file->edit.new.path);
	add_own_name(file, patch->matcher->history, file->edit.old.path);
}

static size_t size_of(const struct patched_file *file)
{
	return is_opaque(file) ? 0 : file->places.new->hashes.len;
}

/* A reading that stops early then costs least. */
static int smallest_first(const void *first, const void *second)
{
	const struct patched_file *a = first, *b = second;

	return size_of(a) != size_of(b) ? ORDER(size_of(a), size_of(b))
					: strcmp(a->edit.new.path, b->edit.new.path);
}

struct patch *patch_new(struct matcher *matcher, const edit_vec *edits, commit_no commit,
			commit_no parent, const struct place_filter *filter)
{
	struct patch *patch = g_new(struct patch, 1);

	*patch = (struct patch){ matcher, commit, parent, .paths = g_string_chunk_new(256),
				 .forms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
								NULL) };
	patch->is_unread =
		commit != NONE && history_commit(matcher->history, commit)->gap != GAP_NONE;
	vec_each (edit, edits)
		add_file(patch, edit, false);
	if (!filter)
		add_submodules(patch);
	patch->is_ancillary = !patch->files.len;
	for (size_t i = 0; patch->is_ancillary && i < edits->len; i++)
		add_file(patch, &edits->at[i], true);
	vec_sort(&patch->files, smallest_first);
	narrow(patch, &(struct place_filter){ is_active });
	if (filter)
		narrow(patch, filter);
	mark_dependent(patch);
	vec_each (file, &patch->files) {
		file->edit.old.path =
			g_string_chunk_insert_const(patch->paths, file->edit.old.path);
		file->edit.new.path =
			g_string_chunk_insert_const(patch->paths, file->edit.new.path);
		finish_file(file, patch);
	}
	patch->ignored = bits_new(patch->places);
	return patch;
}

struct patch *patch_of_commit(struct matcher *matcher, commit_no commit, const u32_vec *paths,
			      const struct place_filter *filter)
{
	GStringChunk *names = g_string_chunk_new(4096);
	edit_vec edits = { 0 };
	struct patch *patch;
	size_t kept = 0;

	edits_of_commit(&edits, names, matcher->reader, commit, NULL);
	vec_each (edit, &edits)
		if (!paths ||
		    u32_set_has(paths, history_find_path(matcher->history, edit->new.path)))
			edits.at[kept++] = *edit;
	edits.len = kept;
	edits_pair_renames(&edits, matcher->reader);
	patch = patch_new(matcher, &edits, commit, history_first_parent(matcher->history, commit),
			  filter);
	edits_release(&edits);
	g_string_chunk_free(names);
	return patch;
}

void patch_free(struct patch *patch)
{
	if (!patch)
		return;
	vec_each (file, &patch->files)
		file_release(file);
	vec_release(&patch->files);
	g_free(patch->ignored);
	g_hash_table_destroy(patch->forms);
	g_string_chunk_free(patch->paths);
	g_free(patch);
}

const struct patched_file *patch_file_of(const struct patch *patch, uint32_t place)
{
	const struct patched_file *file = patch->files.at;

	while (place >= file->first + file->count)
		file++;
	return file;
}

bool patch_only_adds_check(const struct patch *patch)
{
	bool adds_test = false;

	vec_each (file, &patch->files) {
		if (is_opaque(file) || oid_is_zero(&file->edit.old.blob))
			return false;
		vec_each (place, &file->places.all) {
			uint32_t name;

			if (!place_only_adds(place) || place_defines(&name, &file->places, place))
				return false;
			adds_test |= place_adds_test(&file->places, place);
		}
	}
	return adds_test;
}

bool patch_only_removes(const struct patch *patch)
{
	vec_each (file, &patch->files) {
		if (is_opaque(file) && !oid_is_zero(&file->edit.new.blob))
			return false;
		vec_each (place, &file->places.all)
			if (range_len(place->new.tokens))
				return false;
	}
	return true;
}
