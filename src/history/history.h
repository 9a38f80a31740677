/*
 * The index: the commit graph, and for each path the commits that changed it.
 *
 * It holds whatever ancestors were ever asked for, numbered so that parents come first. Those
 * numbers depend on the order of asking. They may order work, but must never reach an answer:
 * compare commits with history_newer(), and look at paths through a `struct past`.
 *
 * Entries never change or move, so threads read them without a lock while another extends the
 * index. They are read in place from mapped files: a loop over all commits costs far more than a
 * question should, so look things up instead.
 */
#ifndef BUGBORN_HISTORY_HISTORY_H
#define BUGBORN_HISTORY_HISTORY_H

#include "base/bits.h"
#include "git/git.h"
#include "history/cache.h"
#include "history/pool.h"

typedef uint32_t commit_no, change_no, path_no;

#define NONE UINT32_MAX

/* Why nothing is known of what came before. */
enum gap {
	GAP_NONE,
	GAP_SHALLOW,
	GAP_MISSING,
	GAP_LIMIT
};

struct history_commit {
	struct oid id;
	int64_t authored, committed;
	int64_t clock;	     /* The commit date, pushed forward to be later than every parent's. */
	uint32_t generation; /* The length of the longest path to a root. */
	uint32_t gap;	     /* An enum gap: its parents are cut off, or its changes unknown. */
	uint32_t first_parent, parent_count;
	change_no first_change;
	uint32_t change_count;
	uint32_t first_word, word_count;
	commit_no run_start; /* From there to here, each number is the next one's only parent. */
	uint32_t edge_end;   /* How many edges this commit and the lower numbers have. */
};

/*
 * The graph in brief. A run is a stretch of numbers of which each is the next one's only parent.
 * Its first commit has an edge for each parent, in order, and a root has one to NONE.
 */
struct history_edge {
	commit_no child, parent;
};

/* A file that differs from that of every parent. A clean merge has none, nor has a mode change. */
struct change {
	commit_no commit;
	path_no path;
	change_no previous; /* The last one indexed for this path, on any branch. */
	change_no replaced; /* One that left the blob which the first parent has here, or NONE. */
	struct oid blob;    /* Zero if the file was deleted. */
};

struct history {
	const struct git *git;
	struct cache *cache;
	struct pool commits, parents, edges, changes, words;
	struct pool names, name_starts; /* Paths, each with a NUL; and where each starts. */
	struct index *index;		/* The rest: see index.h. */
};

/* Of the options, it keeps those for indexing. */
struct history *history_open(const struct git *git, struct cache *cache,
			     const bugborn_repo_options *options);
void history_close(struct history *history);

/* Save now what history_close() would. It fails if the cache cannot be written. */
bugborn_status history_save(struct history *history, bugborn_error *err);

/*
 * Index a commit and all its ancestors. One that cannot be read becomes a root with a gap. Only
 * the query's callback is used, and `query` may be NULL; stopping is the only failure.
 */
bugborn_status history_extend(commit_no *out, struct history *history, const struct oid *id,
			      const bugborn_query *query, bugborn_error *err);

/* The same for many commits, which is faster than one by one. */
void history_extend_all(struct history *history, const oid_vec *ids);

/* These return NONE for what is not indexed. */
commit_no history_find_commit(struct history *history, const struct oid *id);
path_no history_find_path(struct history *history, const char *path);

/* Append, in no fixed order, the paths whose path_stem() has this word_hash(). */
void history_paths_named(u32_vec *out, struct history *history, uint32_t stem);
struct span path_stem(const char *path);

static inline const struct history_commit *history_commit(const struct history *history,
							  commit_no commit)
{
	return pool_at(&history->commits, commit);
}

static inline commit_no history_parent(const struct history *history,
				       const struct history_commit *commit, uint32_t index)
{
	return *(const commit_no *)pool_at(&history->parents, commit->first_parent + index);
}

/* NONE for a root, and for NONE. */
static inline commit_no history_first_parent(const struct history *history, commit_no number)
{
	const struct history_commit *commit =
		number == NONE ? NULL : history_commit(history, number);

	return commit && commit->parent_count ? history_parent(history, commit, 0) : NONE;
}

static inline const struct history_edge *history_edge(const struct history *history, uint32_t edge)
{
	return pool_at(&history->edges, edge);
}

/* The set that message_words() made of its message. */
static inline const uint32_t *history_words(const struct history *history,
					    const struct history_commit *commit)
{
	return pool_at(&history->words, commit->first_word);
}

static inline const struct change *history_change(const struct history *history, change_no change)
{
	return pool_at(&history->changes, change);
}

/* The string lasts as long as the index. */
static inline const char *history_path(const struct history *history, path_no path)
{
	return pool_at(&history->names, *(const uint32_t *)pool_at(&history->name_starts, path));
}

/* What the first parent had at the change's path; zero if nothing. */
struct oid history_replaced_blob(const struct history *history, const struct change *change);

/* A commit's root tree, and the blob at a path in it, which is zero if there is none. */
bugborn_status history_tree(struct oid *out, const struct history *history, commit_no commit,
			    bugborn_error *err);
bugborn_status history_blob(struct oid *out, const struct history *history, commit_no commit,
			    const char *path, bugborn_error *err);

/* A total order in which every commit is newer than its ancestors. */
bool history_newer(const struct history *history, commit_no a, commit_no b);
void history_sort_newest_first(const struct history *history, u32_vec *commits);

/* Add the parents of each member from `highest` down to `lowest`, and so their ancestors. */
void history_add_ancestors(uint64_t *bits, const struct history *history, commit_no highest,
			   commit_no lowest);

/* A commit descends from itself too. */
bool commit_descends_from(const struct history *history, commit_no commit, commit_no ancestor);

#endif
