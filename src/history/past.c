#include "history/past.h"

#include "history/index.h"

/* A path's changes, and beside each a hash of its blob for scanning. */
struct log {
	u32_vec changes, blob_hashes;
	GHashTable *origins; /* From a commit to its past_origin(), where trees had to be read for
				that. */
};

static void log_free(void *pointer)
{
	struct log *log = pointer;

	vec_release(&log->changes);
	vec_release(&log->blob_hashes);
	g_hash_table_destroy(log->origins);
	g_free(log);
}

struct past *past_new(bugborn_repo *repo, const commit_no *tips, size_t count)
{
	struct past *past = g_new0(struct past, 1);

	past->repo = repo;
	past->history = repo->history;
	past->logs = g_hash_table_new_full(NULL, NULL, NULL, log_free);
	for (size_t i = 0; i < count; i++)
		past->end = MAX(past->end, tips[i] + 1);
	past->members = g_new0(uint64_t, past->end / 64 + 1);
	for (size_t i = 0; i < count; i++)
		bits_add(past->members, tips[i]);
	if (past->end)
		history_add_ancestors(past->members, past->history, past->end - 1, 0);
	return past;
}

void past_free(struct past *past)
{
	if (!past)
		return;
	g_hash_table_destroy(past->logs);
	g_free(past->members);
	g_free(past);
}

bool past_has_gap(const struct past *past, enum gap gap)
{
	u32_vec commits = { 0 };
	bool found = false;

	index_list(&commits, past->history, TABLE_TRAITS, gap);
	vec_each (commit, &commits)
		found |= past_has(past, *commit);
	vec_release(&commits);
	return found;
}

static const struct log *log_of(struct past *past, path_no path)
{
	struct log *log = g_hash_table_lookup(past->logs, GUINT_TO_POINTER(path));
	u32_vec all = { 0 };

	if (log)
		return log;
	log = g_new0(struct log, 1);
	log->origins = g_hash_table_new(NULL, NULL);
	index_list(&all, past->history, TABLE_CHANGES, path);
	for (size_t i = all.len; i--;) {
		const struct change *change = history_change(past->history, all.at[i]);

		if (past_has(past, change->commit)) {
			vec_push(&log->changes, all.at[i]);
			vec_push(&log->blob_hashes, oid_hash(&change->blob));
		}
	}
	vec_release(&all);
	g_hash_table_insert(past->logs, GUINT_TO_POINTER(path), log);
	return log;
}

const u32_vec *past_log(struct past *past, path_no path)
{
	return &log_of(past, path)->changes;
}

/* The log's first change whose commit is not above `commit`, or NONE. */
static change_no last_in_log(const struct history *history, const u32_vec *log, commit_no commit)
{
	size_t low = 0, high = log->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (history_change(history, log->at[middle])->commit > commit)
			low = middle + 1;
		else
			high = middle;
	}
	return low < log->len ? log->at[low] : NONE;
}

change_no past_last_change(struct past *past, commit_no *commit, path_no path)
{
	const struct history *history = past->history;
	const u32_vec *log = past_log(past, path);

	for (;;) {
		change_no change = last_in_log(history, log, *commit);
		const struct history_commit *start;

		*commit = history_commit(history, *commit)->run_start;
		if (change != NONE && history_change(history, change)->commit >= *commit)
			return change;
		start = history_commit(history, *commit);
		if (start->parent_count != 1)
			return NONE;
		*commit = history_parent(history, start, 0);
	}
}

/*
 * Finding which of several changes that left the same blob, after a revert or a cherry-pick, is the
 * one behind a commit. Each commit from the oldest of them on is marked with the change that it
 * inherits, if the graph alone tells; only merges that inherit several need their trees read.
 */
enum {
	INHERITS_NONE = NONE,
	INHERITS_SEVERAL = NONE - 1
};

struct descendants {
	commit_no first;
	change_no *marks;
};

static change_no mark_of(const struct descendants *descendants, commit_no commit)
{
	return commit < descendants->first ? INHERITS_NONE
					   : descendants->marks[commit - descendants->first];
}

static change_no inherited(const struct descendants *descendants, const struct history *history,
			   const struct history_commit *commit)
{
	change_no mark = INHERITS_NONE;

	for (uint32_t i = 0; i < commit->parent_count; i++) {
		change_no other = mark_of(descendants, history_parent(history, commit, i));

		if (other != INHERITS_NONE)
			mark = mark == INHERITS_NONE || mark == other ? other : INHERITS_SEVERAL;
	}
	return mark;
}

static void mark_descendants(struct descendants *descendants, struct past *past, commit_no last,
			     const u32_vec *log, const struct oid *blob)
{
	size_t next = log->len;

	for (commit_no number = descendants->first; number <= last; number++) {
		change_no *mark = &descendants->marks[number - descendants->first];
		const struct change *change = NULL;

		while (next &&
		       (change = history_change(past->history, log->at[next - 1]))->commit < number)
			next--;
		if (change && change->commit == number)
			*mark = oid_equal(&change->blob, blob) ? log->at[next - 1] : INHERITS_NONE;
		else
			*mark = inherited(descendants, past->history,
					  history_commit(past->history, number));
	}
}

/* The first parent that has the blob, or NONE. The last that may have it need not be read. */
static commit_no parent_with(const struct descendants *descendants, const struct history *history,
			     commit_no child, path_no path, const struct oid *blob)
{
	const struct history_commit *commit = history_commit(history, child);
	commit_no possible = NONE;
	struct oid found;

	for (uint32_t i = 0; i < commit->parent_count; i++) {
		commit_no parent = history_parent(history, commit, i);

		if (mark_of(descendants, parent) == INHERITS_NONE)
			continue;
		if (possible != NONE) {
			if (history_blob(&found, history, possible, history_path(history, path),
					 NULL) != BUGBORN_OK)
				return NONE;
			if (oid_equal(&found, blob))
				break;
		}
		possible = parent;
	}
	return possible;
}

/* Every commit on the way has the same origin, so a later question stops where it meets this one.
 */
static change_no follow_parents(const struct descendants *descendants, struct past *past,
				commit_no commit, path_no path, const struct oid *blob)
{
	GHashTable *origins = log_of(past, path)->origins;
	change_no origin = INHERITS_SEVERAL;
	u32_vec way = { 0 };
	void *known;

	while (commit != NONE && (origin = mark_of(descendants, commit)) == INHERITS_SEVERAL) {
		if (g_hash_table_lookup_extended(origins, GUINT_TO_POINTER(commit), NULL, &known)) {
			origin = GPOINTER_TO_UINT(known);
			break;
		}
		vec_push(&way, commit);
		commit = parent_with(descendants, past->history, commit, path, blob);
	}
	if (commit == NONE)
		origin = NONE;
	else
		vec_each (passed, &way)
			g_hash_table_insert(origins, GUINT_TO_POINTER(*passed),
					    GUINT_TO_POINTER(origin));
	vec_release(&way);
	return origin;
}

static change_no choose_origin(struct past *past, commit_no commit, commit_no oldest, path_no path,
			       const struct oid *blob)
{
	struct descendants descendants = { oldest, g_new(change_no, commit - oldest + 1) };
	change_no origin;

	mark_descendants(&descendants, past, commit, past_log(past, path), blob);
	origin = follow_parents(&descendants, past, commit, path, blob);
	g_free(descendants.marks);
	return origin;
}

change_no past_origin(struct past *past, commit_no commit, path_no path, const struct oid *blob)
{
	const struct log *log = log_of(past, path);
	uint32_t hash = oid_hash(blob), matches = 0;
	change_no oldest = NONE;

	for (size_t i = 0; i < log->changes.len; i++) {
		const struct change *change;

		if (log->blob_hashes.at[i] != hash)
			continue;
		change = history_change(past->history, log->changes.at[i]);
		if (change->commit <= commit && oid_equal(&change->blob, blob)) {
			oldest = log->changes.at[i];
			matches++;
		}
	}
	if (matches < 2)
		return oldest;
	return choose_origin(past, commit, history_change(past->history, oldest)->commit, path,
			     blob);
}

u32_vec past_commits(const struct past *past)
{
	u32_vec commits = { 0 };

	for (commit_no commit = 0; commit < past->end; commit++)
		if (past_has(past, commit))
			vec_push(&commits, commit);
	history_sort_newest_first(past->history, &commits);
	return commits;
}
