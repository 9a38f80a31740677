#include "history/repo.h"

#include "base/error.h"

enum {
	TEXT_BUDGET = 48 << 20
};

static GBytes *outline_get(void *cache, struct span key)
{
	return cache_get(cache, cache_key("outline", key.at, key.len));
}

static void outline_put(void *cache, struct span key, GBytes *value)
{
	cache_put(cache, cache_key("outline", key.at, key.len), value);
}

static char *cache_dir_of(const bugborn_repo_options *opts)
{
	if (opts->no_cache)
		return NULL;
	if (opts->cache_dir)
		return g_strdup(opts->cache_dir);
	return g_build_filename(g_get_user_cache_dir(), "bugborn", NULL);
}

bugborn_status bugborn_repo_open(bugborn_repo **out, const char *path,
				 const bugborn_repo_options *opts, bugborn_error *err)
{
	bugborn_repo_options options =
		opts ? *opts : (bugborn_repo_options)BUGBORN_REPO_OPTIONS_INIT;
	struct git *git;
	bugborn_status status = git_open(&git, path, !options.no_discovery, err);
	bugborn_repo *repo;
	char *cache_dir;

	*out = NULL;
	if (status != BUGBORN_OK)
		return status;

	cache_dir = cache_dir_of(&options);
	*out = repo = g_new(bugborn_repo, 1);
	repo->git = git;
	repo->cache = cache_open(cache_dir, git->common_dir);
	repo->history = history_open(git, repo->cache, &options);
	cache_trim(repo->cache);
	repo->texts = lru_new(TEXT_BUDGET, (lru_ref)text_ref, (GDestroyNotify)text_unref);
	repo->outlines = (struct outline_memo){ outline_get, outline_put, repo->cache };
	g_free(cache_dir);
	return BUGBORN_OK;
}

void bugborn_repo_free(bugborn_repo *repo)
{
	if (!repo)
		return;
	lru_free(repo->texts);
	history_close(repo->history);
	cache_close(repo->cache);
	git_free(repo->git);
	g_free(repo);
}

/* HEAD comes first, so that its ancestors get numbers in few ranges. It may be unborn. */
static bugborn_status list_all_tips(oid_vec *out, const struct git *git, bugborn_error *err)
{
	static const char *const args[] = { "for-each-ref", "--format=%(objectname)",
					    "refs/heads/",  "refs/remotes/",
					    "refs/tags/",   NULL };
	GBytes *listing;
	bugborn_status status = git_run(&listing, git, args, err);
	struct oid id;

	if (status != BUGBORN_OK)
		return status;
	if (git_resolve(&id, git, "HEAD", NULL) == BUGBORN_OK)
		vec_push(out, id);
	for (struct span rest = span_of_bytes(listing); oid_parse(&id, span_cut(&rest, '\n'));) {
		git_peel(&id, git);
		if (git_resolve_hash(&id, git, oid_hex(&id).digits, NULL) == BUGBORN_OK)
			vec_push(out, id);
	}
	g_bytes_unref(listing);
	return BUGBORN_OK;
}

static bugborn_status list_tips(oid_vec *out, const struct git *git, const char *const *revisions,
				bugborn_error *err)
{
	if (!revisions || !*revisions)
		return list_all_tips(out, git, err);
	for (; *revisions; revisions++) {
		struct oid id;
		bugborn_status status = git_resolve(&id, git, *revisions, err);

		if (status != BUGBORN_OK)
			return status;
		vec_push(out, id);
	}
	return BUGBORN_OK;
}

bugborn_status bugborn_repo_index(bugborn_repo *repo, const char *const *revisions,
				  bugborn_error *err)
{
	oid_vec tips = { 0 };
	bugborn_status status = list_tips(&tips, repo->git, revisions, err);

	if (status == BUGBORN_OK) {
		history_extend_all(repo->history, &tips);
		status = history_save(repo->history, err);
	}
	vec_release(&tips);
	return status;
}

struct lru_key repo_cache_key(const bugborn_repo *repo, const char *kind, const void *subject,
			      size_t size)
{
	struct lru_key key = cache_key(kind, subject, size);

	key.low ^= repo->git->ancestry_hash;
	return key;
}

bugborn_status repo_text(struct text **out, bugborn_repo *repo, const struct oid *blob,
			 bugborn_error *err)
{
	struct lru_key key = cache_key("text", blob, sizeof(*blob));
	bugborn_status status;
	GBytes *bytes;

	*out = oid_is_zero(blob) ? text_from_string("") : lru_get(repo->texts, key);
	if (*out)
		return BUGBORN_OK;
	status = git_read(&bytes, repo->git, blob, OBJECT_BLOB, err);
	if (status != BUGBORN_OK)
		return status;
	*out = text_new(bytes);
	lru_put(repo->texts, key, *out, (*out)->size + sizeof(uint32_t) * (*out)->lines);
	return BUGBORN_OK;
}

bugborn_status repo_commit(commit_no *out, bugborn_repo *repo, const char *revision,
			   const bugborn_query *query, bugborn_error *err)
{
	struct oid id;
	bugborn_status status = git_resolve(&id, repo->git, revision, err);

	return status == BUGBORN_OK ? history_extend(out, repo->history, &id, query, err) : status;
}

struct lru_key cache_key_with(const char *kind, const struct oid *id, uint64_t hash)
{
	struct oid subject[] = { *id, { { 0 } } };

	memcpy(subject[1].bytes, &hash, sizeof(hash));
	return cache_key(kind, subject, sizeof(subject));
}
