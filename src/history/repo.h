/* An open repository: git's objects, the index, and the caches that all its fixes share. */
#ifndef BUGBORN_HISTORY_REPO_H
#define BUGBORN_HISTORY_REPO_H

#include "history/history.h"
#include "syntax/outline.h"

struct bugborn_repo {
	struct git *git;
	struct cache *cache;
	struct history *history;
	struct lru *texts;
	struct outline_memo outlines; /* For outline_new(). */
};

/* Index the commit that a revision names. `query` is as for history_extend(). */
bugborn_status repo_commit(commit_no *out, bugborn_repo *repo, const char *revision,
			   const bugborn_query *query, bugborn_error *err);

/* The cache_key() of a fact that is read from objects, which replace refs can make others. */
struct lru_key repo_cache_key(const bugborn_repo *repo, const char *kind, const void *subject,
			      size_t size);

/* The key of a fact that depends on an object, and on whatever else `hash` stands for. */
struct lru_key cache_key_with(const char *kind, const struct oid *id, uint64_t hash);

/* A blob, cut into lines; a zero id is the empty text. The caller unrefs `*out`. */
bugborn_status repo_text(struct text **out, bugborn_repo *repo, const struct oid *blob,
			 bugborn_error *err);

#endif
