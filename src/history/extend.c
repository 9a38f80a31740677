/*
 * Adding commits to the index: a depth-first walk that enters each after its parents, at the cost
 * of one tree diff. No blob is read, so a blobless clone indexes like any other.
 */
#include "history/history.h"

#include "base/error.h"
#include "diff/words.h"
#include "git/tree.h"

enum {
	MAX_PARENTS = 1024,
	POLL_EVERY = 1024
};

/* A commit that waits for its parents. */
struct waiting {
	struct oid id;
	bugborn_status status; /* Of reading it. */
	GBytes *object;	       /* NULL if it cannot be read. */
	struct commit commit;
	struct span unvisited; /* Of its parent lines. */
};

struct extension {
	struct history *history;
	VEC(struct waiting) stack;
	GHashTable *on_stack; /* Grafts can make a cycle, which must not make a loop. */
	u32_vec parents, words;
	oid_vec parent_trees;
	struct oid last_tree; /* Of the last commit entered, which is most often the parent. */
	struct history_commit entry; /* The one being made. */
};

static commit_no number_of(const struct history *history, const struct oid *id)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(history->commit_numbers, id)) - 1;
}

static path_no intern_path(struct history *history, const char *path)
{
	path_no number = GPOINTER_TO_UINT(g_hash_table_lookup(history->path_numbers, path)) - 1;
	uint32_t start;

	if (number != NONE)
		return number;
	start = pool_append(&history->names, path, strlen(path) + 1);
	number = pool_append(&history->name_starts, &start, 1);
	g_hash_table_insert(history->path_numbers, (void *)history_path(history, number),
			    GUINT_TO_POINTER(number + 1));
	vec_push(&history->latest, NONE);
	return number;
}

static void add_change(const char *path, const struct oid *old, const struct oid *new,
		       void *payload)
{
	struct extension *extension = payload;
	struct history *history = extension->history;
	struct change change = { history->commits.count, intern_path(history, path), .blob = *new };

	change.previous = history->latest.at[change.path];
	change.replaced = oid_is_zero(old) ? NONE : change.previous;
	while (change.replaced != NONE &&
	       oid_compare(&history_change(history, change.replaced)->blob, old) != 0)
		change.replaced = history_change(history, change.replaced)->previous;
	if (change.replaced == NONE && !oid_is_zero(old))
		extension->entry.gap = GAP_MISSING; /* It came from a tree that was unreadable. */
	history->latest.at[change.path] = pool_append(&history->changes, &change, 1);
	extension->entry.change_count++;
}

static void add_parents(struct extension *extension, struct span lines)
{
	struct history *history = extension->history;
	struct history_commit *entry = &extension->entry;
	struct oid id;

	extension->parents.len = 0;
	while (extension->parents.len < MAX_PARENTS && commit_next_parent(&id, &lines)) {
		commit_no parent = number_of(history, &id);

		if (parent == NONE)
			continue;
		entry->clock = MAX(entry->clock, history_commit(history, parent)->clock + 1);
		entry->generation =
			MAX(entry->generation, history_commit(history, parent)->generation + 1);
		vec_push(&extension->parents, parent);
	}
	entry->parent_count = extension->parents.len;
	entry->run_start = history->commits.count;
	if (entry->parent_count == 1 && extension->parents.at[0] + 1 == entry->run_start)
		entry->run_start = history_commit(history, extension->parents.at[0])->run_start;
	entry->first_parent =
		pool_append(&history->parents, extension->parents.at, extension->parents.len);
}

static bugborn_status add_changes(struct extension *extension, const struct oid *tree)
{
	struct history *history = extension->history;
	oid_vec *trees = &extension->parent_trees;

	trees->len = 0;
	vec_each (parent, &extension->parents) {
		bugborn_status status = BUGBORN_OK;

		vec_push(trees, extension->last_tree);
		if (*parent + 1 != history->commits.count || oid_is_zero(vec_last(trees)))
			status = history_tree(vec_last(trees), history, *parent, NULL);
		if (status != BUGBORN_OK)
			return status;
	}
	return tree_diff_parents(history->git, trees->at, trees->len, tree, add_change, extension,
				 NULL);
}

static void enter(struct extension *extension, const struct waiting *waiting)
{
	struct history *history = extension->history;
	struct history_commit *entry = &extension->entry;
	const struct commit *commit = &waiting->commit;
	bugborn_status status = waiting->status;
	commit_no number;

	*entry = (struct history_commit){ waiting->id, commit->authored, commit->committed,
					  commit->committed,
					  .first_change = history->changes.count };
	add_parents(extension, commit->parents);
	message_words(&extension->words, commit->message);
	entry->word_count = extension->words.len;
	entry->first_word = pool_append(&history->words, extension->words.at, entry->word_count);

	if (status == BUGBORN_OK)
		status = add_changes(extension, &commit->tree);
	if (status != BUGBORN_OK)
		entry->gap = status == BUGBORN_ELIMIT ? GAP_LIMIT : GAP_MISSING;
	else if (g_hash_table_contains(history->git->shallow, &waiting->id))
		entry->gap = GAP_SHALLOW;
	history->is_damaged |= entry->gap == GAP_MISSING;
	extension->last_tree = commit->tree;

	number = pool_append(&history->commits, entry, 1);
	g_hash_table_insert(history->commit_numbers, (void *)&history_commit(history, number)->id,
			    GUINT_TO_POINTER(number + 1));
}

static void push(struct extension *extension, const struct oid *id)
{
	struct waiting waiting = { *id };

	if (number_of(extension->history, id) != NONE ||
	    !g_hash_table_add(extension->on_stack, g_memdup2(id, sizeof(*id))))
		return;
	waiting.status = git_read_commit(&waiting.object, &waiting.commit, extension->history->git,
					 id, NULL);
	if (waiting.status != BUGBORN_OK)
		waiting.commit = (struct commit){ .message = span_of("") };
	waiting.unvisited = waiting.commit.parents;
	vec_push(&extension->stack, waiting);
}

static void step(struct extension *extension)
{
	struct waiting *top = vec_last(&extension->stack);
	struct oid parent;

	if (commit_next_parent(&parent, &top->unvisited)) {
		push(extension, &parent);
		return;
	}
	enter(extension, top);
	g_hash_table_remove(extension->on_stack, &top->id);
	g_bytes_unref(top->object);
	extension->stack.len--;
}

bugborn_status history_extend(commit_no *out, struct history *history, const struct oid *id,
			      const bugborn_query *query, bugborn_error *err)
{
	struct extension extension = { history, .on_stack = g_hash_table_new_full(
							oid_hash, oid_equal, g_free, NULL) };

	pthread_mutex_lock(&history->lock);
	push(&extension, id);
	for (size_t steps = 1; extension.stack.len; steps++) {
		if (steps % POLL_EVERY == 0 && query_is_canceled(query))
			break;
		step(&extension);
	}
	*out = number_of(history, id);
	pthread_mutex_unlock(&history->lock);

	vec_each (waiting, &extension.stack)
		g_bytes_unref(waiting->object);
	vec_release(&extension.stack);
	vec_release(&extension.parents);
	vec_release(&extension.words);
	vec_release(&extension.parent_trees);
	g_hash_table_destroy(extension.on_stack);
	return *out == NONE ? error_fail(err, BUGBORN_ECANCELED, "stopped") : BUGBORN_OK;
}
