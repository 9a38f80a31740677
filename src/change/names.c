#include "change/names.h"

#include "base/error.h"
#include "base/hash.h"
#include "diff/words.h"
#include "git/tree.h"
#include "history/former_paths.h"
#include "syntax/path_role.h"

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* "ring.inc" and "ring.c.in" may hold the code of "ring.c", but "ring.patch" only quotes it. */
bool patched_file_may_be_in(const struct patched_file *file, const char *path)
{
	const char *own = file->edit.new.path, *ending = strrchr(base_name(path), '.');

	vec_each (name, &file->names)
		if (strcmp(base_name(path), base_name(name->path)) == 0)
			return true;
	if (!ending || !file->places.old)
		return false;
	if (span_equal(path_stem(path), path_stem(own)))
		return !span_is_among(span_of(ending + 1),
				      "diff orig patch rej o obj lo so a pyc class") &&
		       !path_is_plainly_ancillary(path, NULL);
	return language_of_path(own) ? language_of_path(path) != NULL
				     : g_str_has_suffix(own, ending);
}

static size_t count_found(struct patch *patch, struct patched_file *file, const char *path,
			  const struct oid *blob, enum kinship kinship)
{
	const struct reading *readings;

	if (oid_is_zero(blob))
		return 0;
	readings = patch_read_version(patch, file, path, blob, NULL, kinship);
	return file->count - readings_count(readings, file->count, PLACE_ABSENT) -
	       readings_count(readings, file->count, PLACE_UNREAD);
}

static bool has_name(const struct patched_file *file, path_no path)
{
	vec_each (name, &file->names)
		if (name->number == path)
			return true;
	return false;
}

static struct oid blob_before(struct patch *patch, path_no path)
{
	struct oid blob = { { 0 } };

	if (patch->parent != NONE)
		matcher_blob(&blob, patch->matcher, patch->parent,
			     history_path(patch->matcher->history, path), path);
	return blob;
}

bool patch_has_lookalike(struct patch *patch, struct patched_file *file, path_no path)
{
	struct oid blob = blob_before(patch, path);

	return count_found(patch, file, history_path(patch->matcher->history, path), &blob,
			   KIN_UNKNOWN);
}

bool patch_add_name(struct patch *patch, struct patched_file *file, path_no path,
		    enum name_kind kind)
{
	struct oid blob;

	if (path == NONE || has_name(file, path) || patch_has_lookalike(patch, file, path))
		return false;
	/* A name that the file once had may since have gone to another file. */
	blob = blob_before(patch, path);
	vec_push(
		&file->names,
		(struct file_name){ history_path(patch->matcher->history, path), path,
				    kind == NAME_OWN && !oid_is_zero(&blob) ? NAME_FORMER : kind });
	return true;
}

static void add_renames(struct patch *patch, struct patched_file *file)
{
	u32_vec paths = { 0 };

	vec_each (name, &file->names)
		if (name->number != NONE)
			vec_push(&paths, name->number);
	paths_add_other_names(&paths, patch->matcher->past, patch->matcher->reader);
	vec_each (path, &paths)
		patch_add_name(patch, file, *path, NAME_OWN);
	vec_release(&paths);
}

/* A copy of a file is most like the original on the day that it is added. */
static bool arrives_with_code(struct patch *patch, struct patched_file *file, path_no path)
{
	const struct history *history = patch->matcher->history;

	vec_each (number, past_log(patch->matcher->past, path)) {
		const struct change *change = history_change(history, *number);

		if (change->replaced == NONE &&
		    count_found(patch, file, history_path(history, path), &change->blob,
				KIN_UNKNOWN))
			return true;
	}
	return false;
}

static void add_namesakes(struct patch *patch, struct patched_file *file)
{
	struct history *history = patch->matcher->history;
	const char *own = file->edit.new.path;
	u32_vec paths = { 0 };

	history_paths_named(&paths, history, word_hash(path_stem(own)));
	vec_each (path, &paths)
		if (strcmp(base_name(history_path(history, *path)), base_name(own)) == 0 &&
		    !has_name(file, *path) && arrives_with_code(patch, file, *path))
			patch_add_name(patch, file, *path, NAME_COPY);
	vec_release(&paths);
}

static bool is_faulty(struct patch *patch, struct patched_file *file, const char *path,
		      const struct oid *blob)
{
	const struct reading *readings =
		patch_read_version(patch, file, path, blob, NULL, KIN_UNKNOWN);

	return readings_count(readings, file->count, PLACE_FAULTY) > 0;
}

void patch_add_faulty_copies(struct patch *patch, struct patched_file *file)
{
	struct matcher *matcher = patch->matcher;
	path_no own = history_find_path(matcher->history, file->edit.old.path);

	if (own == NONE || !file->places.old)
		return;
	vec_each (number, past_log(matcher->past, own)) {
		const struct oid *blob = &history_change(matcher->history, *number)->blob;

		for (const GSList *at = matcher_additions(matcher, blob); at && !oid_is_zero(blob);
		     at = at->next) {
			const struct change *added = at->data;
			const char *path = history_path(matcher->history, added->path);

			if (!has_name(file, added->path) && patched_file_may_be_in(file, path) &&
			    is_faulty(patch, file, path, &added->blob))
				patch_add_name(patch, file, added->path, NAME_COPY);
		}
	}
}

void patch_add_known_names(struct patch *patch)
{
	vec_each (file, &patch->files) {
		if (file->is_submodule || query_is_canceled(patch->matcher->query))
			continue;
		add_renames(patch, file);
		if (file->places.old)
			add_namesakes(patch, file);
	}
}

/* Following a move */

struct file_versions {
	struct patch *patch;
	struct patched_file *file;
	struct file_name name;
	u32_vec changes; /* Each replaced the blob of the next. */
};

static const struct change *change_at(const struct file_versions *versions, size_t index)
{
	return history_change(versions->patch->matcher->history, versions->changes.at[index]);
}

static const struct reading *readings_at(const struct file_versions *versions, size_t index)
{
	const struct oid *blob = &change_at(versions, index)->blob;

	return oid_is_zero(blob)
		       ? NULL
		       : patch_read_version(
				 versions->patch, versions->file, versions->name.path, blob, NULL,
				 versions->name.kind == NAME_OWN ? KIN_VERSION : KIN_UNKNOWN);
}

/* A few anchors may be left by the neighbours of code that has moved, so only plain finds count. */
static bool loses_place(const struct file_versions *versions, size_t newer, size_t older)
{
	const struct reading *before = readings_at(versions, older),
			     *after = readings_at(versions, newer);

	for (uint32_t i = 0; before && i < versions->file->count; i++)
		if (before[i].is_plain && !(after && after[i].is_plain))
			return true;
	return false;
}

static bool search_changes(struct patch *patch, struct patched_file *file, commit_no number)
{
	const struct history *history = patch->matcher->history;
	const struct history_commit *commit = history_commit(history, number);
	bool has_added = false;

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const struct change *change = history_change(history, commit->first_change + i);
		const char *path = history_path(history, change->path);

		if (!has_name(file, change->path) && patched_file_may_be_in(file, path) &&
		    count_found(patch, file, path, &change->blob, KIN_UNKNOWN))
			has_added |= patch_add_name(patch, file, change->path, NAME_FORMER);
	}
	return has_added;
}

/* Bisect for each change between two versions that takes a place away. */
static bool search_losses(const struct file_versions *versions, size_t newer, size_t older)
{
	size_t middle = newer + (older - newer) / 2;
	bool has_added;

	if (!loses_place(versions, newer, older))
		return false;
	if (newer + 1 == older)
		return search_changes(versions->patch, versions->file,
				      change_at(versions, newer)->commit);
	has_added = search_losses(versions, newer, middle);
	return search_losses(versions, middle, older) || has_added;
}

static bool follow_name(struct patch *patch, struct patched_file *file, struct file_name name,
			commit_no commit, const struct past *before, GHashTable *followed)
{
	struct matcher *matcher = patch->matcher;
	struct file_versions versions = { patch, file, name };
	change_no change = NONE;
	struct oid blob;
	bool has_added;

	if (name.number != NONE && matcher_blob(&blob, matcher, commit, name.path, name.number))
		change = past_origin(matcher->past, commit, name.number, &blob);
	for (; change != NONE; change = history_change(matcher->history, change)->replaced) {
		vec_push(&versions.changes, change);
		if (!g_hash_table_add(followed, GUINT_TO_POINTER(change)) ||
		    past_has(before, history_change(matcher->history, change)->commit))
			break;
	}
	has_added = versions.changes.len && search_losses(&versions, 0, versions.changes.len - 1);
	vec_release(&versions.changes);
	return has_added;
}

static bool lacks_place(const struct patched_file *file, const struct reading *readings)
{
	for (uint32_t i = 0; i < file->count; i++)
		if (!readings[file->first + i].is_plain)
			return true;
	return false;
}

/* Older commits come first, so that each searches only the versions since the one before it. */
bool patch_follow_moves(struct patch *patch, u32_vec *commits, const struct past *before)
{
	GHashTable *followed = g_hash_table_new(NULL, NULL);
	bool has_added = false;

	history_sort_newest_first(patch->matcher->history, commits);
	for (size_t n = commits->len; n--;) {
		struct reading *readings = patch_read(patch, commits->at[n]);

		vec_each (file, &patch->files)
			for (size_t i = 0;
			     i < file->names.len && file->places.old && lacks_place(file, readings);
			     i++)
				has_added |= follow_name(patch, file, file->names.at[i],
							 commits->at[n], before, followed);
		g_free(readings);
	}
	g_hash_table_destroy(followed);
	return has_added;
}

/* Searching whole trees */

struct tree_search {
	struct patch *patch;
	GString *found; /* For each find, the number of the patch's file, a space, a path and a NUL.
			 */
};

static void search_file(const char *path, const struct oid *old G_GNUC_UNUSED,
			const struct oid *blob, void *payload)
{
	struct tree_search *search = payload;
	struct patch *patch = search->patch;

	vec_each (file, &patch->files)
		if (!query_is_canceled(patch->matcher->query) &&
		    patched_file_may_be_in(file, path) &&
		    count_found(patch, file, path, blob, KIN_UNKNOWN))
			g_string_append_printf(search->found, "%td %s%c", file - patch->files.at,
					       path, 0);
}

/* Search the files in which a tree differs from the one that was searched before. */
static GBytes *search_tree(struct patch *patch, const struct oid *searched, const struct oid *tree)
{
	struct reader *reader = patch->matcher->reader;
	uint64_t hash = hash_bytes(searched, sizeof(*searched));
	struct tree_search search = { patch };
	struct lru_key key;
	bugborn_status status;
	GBytes *found;

	vec_each (file, &patch->files)
		hash = hash_mix(hash_mix(hash, file->hash), g_str_hash(file->edit.new.path));
	key = cache_key_with("copies 1", tree, hash);
	found = cache_get(reader->repo->cache, key);
	if (found)
		return found;
	search.found = g_string_new("");
	status = tree_diff(reader->repo->git, searched, tree, ENTRY_FILE, search_file, &search,
			   NULL);
	found = g_string_free_to_bytes(search.found);
	if (status == BUGBORN_OK && !reader->unread && !query_is_canceled(patch->matcher->query))
		cache_put(reader->repo->cache, key, found);
	return found;
}

void patch_search_commits(struct patch *patch, const u32_vec *commits)
{
	struct oid searched = { { 0 } }, tree;

	vec_each (commit, commits) {
		GBytes *found;

		if (reader_folder(&tree, patch->matcher->reader, *commit, "", NULL) != BUGBORN_OK)
			continue;
		found = search_tree(patch, &searched, &tree);
		for (struct span rest = span_of_bytes(found); rest.len;) {
			char *path;
			size_t file = strtoul(span_cut(&rest, '\0').at, &path, 10);

			patch_add_name(patch, &patch->files.at[file],
				       history_find_path(patch->matcher->history, path + 1),
				       NAME_COPY);
		}
		g_bytes_unref(found);
		searched = tree;
	}
}

void patch_list_paths(u32_vec *out, const struct patch *patch)
{
	vec_each (file, &patch->files)
		vec_each (name, &file->names)
			if (name->number != NONE)
				vec_push(out, name->number);
	u32_vec_make_set(out);
}
