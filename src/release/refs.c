#include "release/refs.h"

#include "release/version.h"

struct listing {
	bugborn_repo *repo;
	GStringChunk *names;
	name_vec *lost;
	GHashTable *locals; /* From a local branch's name to its commit's number plus one. */
};

static bool is_object(const struct git *git, const struct oid *id, enum object_type type)
{
	GBytes *object;
	bugborn_status status = git_read(&object, git, id, type, NULL);

	g_bytes_unref(object);
	return status != BUGBORN_EMISSING;
}

static bool is_indexed(struct history *history, const struct oid *id)
{
	commit_no commit = history_find_commit(history, id);

	return commit != NONE && history_commit(history, commit)->gap != GAP_MISSING;
}

/* `id` is what the ref was peeled to. */
static bool has_commit(const struct oid *id, const struct listing *listing, const char *name)
{
	const struct git *git = listing->repo->git;

	if (is_indexed(listing->repo->history, id) || is_object(git, id, OBJECT_COMMIT))
		return true;
	if (!is_object(git, id, OBJECT_TREE) && !is_object(git, id, OBJECT_BLOB))
		vec_push(listing->lost, name);
	return false;
}

static bool is_level_with_local(const struct listing *listing, const struct ref *remote)
{
	const char *slash = strchr(remote->name, '/');

	return slash && GPOINTER_TO_UINT(g_hash_table_lookup(listing->locals, slash + 1)) ==
				remote->commit + 1;
}

/* A line is "NAME TARGET", where only a symbolic ref has a target. */
static bugborn_status add_ref(ref_vec *out, struct listing *listing, const struct oid *id,
			      struct span line, const bugborn_query *query, bugborn_error *err)
{
	struct span name = span_cut(&line, ' ');
	struct ref ref = { .is_tag = span_skip(&name, "refs/tags/") };
	bool is_local = !ref.is_tag && span_skip(&name, "refs/heads/");
	bool is_remote = !ref.is_tag && !is_local && span_skip(&name, "refs/remotes/");
	bugborn_status status;

	ref.name = g_string_chunk_insert_len(listing->names, name.at, (gssize)name.len);
	if (line.len || !has_commit(id, listing, ref.name))
		return BUGBORN_OK;
	status = history_extend(&ref.commit, listing->repo->history, id, query, err);
	if (status != BUGBORN_OK || (is_remote && is_level_with_local(listing, &ref)))
		return status;
	if (is_local)
		g_hash_table_insert(listing->locals, (void *)ref.name,
				    GUINT_TO_POINTER(ref.commit + 1));
	vec_push(out, ref);
	return BUGBORN_OK;
}

/* The peeled id that starts each line. Thousands of tags lie all over the packs, so it is kept. */
static GBytes *peel_all(bugborn_repo *repo, struct span lines)
{
	struct lru_key key = repo_cache_key(repo, "peeled 1", lines.at, lines.len);
	oid_vec ids = { 0 };
	bool is_whole = true;
	GBytes *peeled;

	peeled = cache_get(repo->cache, key);
	if (peeled)
		return peeled;
	while (lines.len) {
		struct span line = span_cut(&lines, '\n');
		struct oid id = { { 0 } };

		oid_parse(&id, span_cut(&line, ' '));
		is_whole &= git_peel(&id, repo->git);
		vec_push(&ids, id);
	}
	peeled = g_bytes_new_take(ids.at, ids.len * sizeof(*ids.at));
	if (is_whole && ids.len)
		cache_put(repo->cache, key, peeled);
	return peeled;
}

static int in_version_order(const void *a, const void *b)
{
	return version_compare(((const struct ref *)a)->name, ((const struct ref *)b)->name);
}

bugborn_status refs_read(ref_vec *out, name_vec *lost, GStringChunk *names, bugborn_repo *repo,
			 const bugborn_query *query, bugborn_error *err)
{
	/* Git sorts by name, so local branches come before remote ones. */
	static const char *const args[] = {
		"for-each-ref", "--format=%(objectname) %(refname) %(symref)",
		"refs/heads/",	"refs/remotes/",
		"refs/tags/",	NULL
	};
	struct listing listing = { repo, names, lost };
	GBytes *output, *peeled;
	bugborn_status status = git_run(&output, repo->git, args, err);
	const struct oid *id;

	if (status != BUGBORN_OK)
		return status;
	listing.locals = g_hash_table_new(g_str_hash, g_str_equal);
	peeled = peel_all(repo, span_of_bytes(output));
	id = g_bytes_get_data(peeled, NULL);
	for (struct span rest = span_of_bytes(output); rest.len && status == BUGBORN_OK; id++) {
		struct span line = span_cut(&rest, '\n');

		span_cut(&line, ' ');
		status = add_ref(out, &listing, id, line, query, err);
	}
	vec_sort(out, in_version_order);
	g_hash_table_destroy(listing.locals);
	g_bytes_unref(peeled);
	g_bytes_unref(output);
	return status;
}
