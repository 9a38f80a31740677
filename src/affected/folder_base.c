#include "affected/folder_base.h"

#include "git/blob_id.h"
#include "git/tree.h"
#include "release/refs.h"
#include "syntax/path_role.h"

enum {
	PROBES = 24,	     /* The files that are looked up in every tag. */
	MAX_CANDIDATES = 12, /* The tags that are then compared whole. */
	FILES_PER_MISFIT = 20
};

struct base_search {
	const struct folder *folder;
	struct reader reader;
	struct past *past;
	const ref_vec *tags;
	GHashTable *
		ids; /* From a path to the id of the folder's file, which is zero if it has none. */
};

static const struct oid *id_at(struct base_search *search, const char *path)
{
	struct oid *id = g_hash_table_lookup(search->ids, path);
	GBytes *bytes;

	if (id)
		return id;
	id = g_new0(struct oid, 1);
	bytes = folder_original(search->folder, path);
	if (bytes)
		*id = oid_of_blob(span_of_bytes(bytes), search->reader.repo->git->oid_width);
	g_hash_table_insert(search->ids, g_strdup(path), id);
	g_bytes_unref(bytes);
	return id;
}

/* Candidates */

struct probe {
	const char *path;
	size_t changes;
};

static int busiest_first(const void *a, const void *b)
{
	const struct probe *first = a, *second = b;
	int order = ORDER(second->changes, first->changes);

	return order ? order : strcmp(first->path, second->path);
}

/* The files that change most often tell releases apart best. */
static name_vec choose_probes(struct base_search *search)
{
	VEC(struct probe) all = { 0 };
	name_vec probes = { 0 };
	const char *path;

	for (size_t i = 0; (path = folder_file_path(search->folder, i)); i++) {
		path_no number = history_find_path(search->past->history, path);

		if (number != NONE)
			vec_push(&all, (struct probe){ path, past_log(search->past, number)->len });
	}
	vec_sort(&all, busiest_first);
	for (size_t i = 0; i < MIN(all.len, PROBES); i++)
		vec_push(&probes, all.at[i].path);
	vec_release(&all);
	return probes;
}

/* The set of the tags' commits that agree with the folder on most of the probes. */
static u32_vec list_candidates(struct base_search *search)
{
	name_vec probes = choose_probes(search);
	size_t best = (probes.len + 1) / 2;
	u32_vec commits = { 0 };

	vec_each (tag, search->tags) {
		size_t same = 0;
		struct oid blob;

		for (size_t i = 0; tag->is_tag && i < probes.len && same + probes.len - i >= best;
		     i++)
			same += reader_blob(&blob, &search->reader, tag->commit, probes.at[i],
					    NULL) == BUGBORN_OK &&
				oid_equal(&blob, id_at(search, probes.at[i]));
		if (same > best)
			commits.len = 0;
		if (same && same >= best)
			vec_push(&commits, tag->commit);
		best = MAX(best, same);
	}
	u32_vec_make_set(&commits);
	vec_release(&probes);
	return commits;
}

/* Comparing */

struct likeness {
	struct base_search *search;
	size_t same;	 /* Files of any kind. */
	size_t sources;	 /* The tag's source files... */
	size_t misfits;	 /* ...and those that the folder lacks, or has otherwise. */
	bool is_mixture; /* It has one as some other commit does. */
};

static bool is_known_version(struct base_search *search, const char *path, const struct oid *id)
{
	path_no number = history_find_path(search->past->history, path);

	if (number == NONE || oid_is_zero(id))
		return false;
	vec_each (change, past_log(search->past, number))
		if (oid_equal(&history_change(search->past->history, *change)->blob, id))
			return true;
	return false;
}

static void compare_file(const char *path, const struct oid *old G_GNUC_UNUSED,
			 const struct oid *tagged, void *payload)
{
	struct likeness *likeness = payload;
	const struct oid *id = id_at(likeness->search, path);
	bool is_same = oid_equal(id, tagged);

	likeness->same += is_same;
	if (path_role(path, NULL, NULL) != PATH_CODE || !language_of_path(path))
		return;
	likeness->sources++;
	likeness->misfits += !is_same;
	likeness->is_mixture |= !is_same && is_known_version(likeness->search, path, id);
}

/* A source file that came after the tag shows a later snapshot too. */
static bool has_later_file(struct base_search *search, commit_no commit)
{
	const char *path;
	struct oid blob;

	for (size_t i = 0; (path = folder_file_path(search->folder, i)); i++)
		if (path_role(path, NULL, NULL) == PATH_CODE && language_of_path(path) &&
		    history_find_path(search->past->history, path) != NONE &&
		    reader_blob(&blob, &search->reader, commit, path, NULL) == BUGBORN_OK &&
		    oid_is_zero(&blob) && is_known_version(search, path, id_at(search, path)))
			return true;
	return false;
}

static struct likeness likeness_to(struct base_search *search, commit_no commit)
{
	struct likeness likeness = { search };
	struct oid none = { { 0 } }, root;

	if (reader_folder(&root, &search->reader, commit, "", NULL) != BUGBORN_OK ||
	    tree_diff(search->reader.repo->git, &none, &root, ENTRY_FILE, compare_file, &likeness,
		      NULL) != BUGBORN_OK)
		likeness.is_mixture = true;
	return likeness;
}

static commit_no find_base(struct base_search *search)
{
	u32_vec candidates = list_candidates(search);
	struct likeness best = { search };
	commit_no base = NONE;

	for (size_t i = 0; candidates.len <= MAX_CANDIDATES && i < candidates.len; i++) {
		struct likeness likeness = likeness_to(search, candidates.at[i]);

		if (likeness.same >= best.same) {
			base = likeness.same > best.same ? candidates.at[i] : NONE;
			best = likeness;
		}
	}
	vec_release(&candidates);
	if (base == NONE || !best.sources || best.misfits * FILES_PER_MISFIT > best.sources ||
	    best.is_mixture)
		return NONE;
	return has_later_file(search, base) ? NONE : base;
}

static void set_bases(struct affected_request *request, bugborn_repo *repo, const ref_vec *refs)
{
	struct base_search search = { .reader = { repo }, .tags = refs };
	u32_vec tips = { 0 };

	vec_each (ref, refs)
		vec_push(&tips, ref->commit);
	search.past = past_new(repo, tips.at, tips.len);
	vec_each (asked, &request->folders) {
		search.folder = asked->folder;
		search.ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
		asked->base = find_base(&search);
		g_hash_table_destroy(search.ids);
	}
	reader_release(&search.reader);
	past_free(search.past);
	vec_release(&tips);
}

bugborn_status folders_find_bases(struct affected_request *request, bugborn_repo *repo,
				  bugborn_error *err)
{
	GStringChunk *names;
	name_vec lost = { 0 };
	bugborn_status status;
	ref_vec refs = { 0 };

	if (request->opts.base || !request->folders.len)
		return BUGBORN_OK;
	names = g_string_chunk_new(4096);
	status = refs_read(&refs, &lost, names, repo, NULL, err);
	if (status == BUGBORN_OK)
		set_bases(request, repo, &refs);
	vec_release(&refs);
	vec_release(&lost);
	g_string_chunk_free(names);
	return status;
}
