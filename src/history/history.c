/* Loading, saving and reading the index. */
#include "history/history.h"

#include "diff/words.h"
#include "git/tree.h"

enum {
	POOLS = 6
};

struct pools {
	struct pool *at[POOLS];
};

static struct pools pools_of(struct history *history)
{
	return (struct pools){ { &history->commits, &history->parents, &history->changes,
				 &history->words, &history->names, &history->name_starts } };
}

/* Another shallow list or other replace refs make another graph, with an index of its own. */
static struct lru_key manifest_key(const struct git *git)
{
	return cache_key("index 2", &git->ancestry_hash, sizeof(git->ancestry_hash));
}

static void pools_init(struct history *history)
{
	pool_init(&history->commits, sizeof(struct history_commit));
	pool_init(&history->parents, sizeof(commit_no));
	pool_init(&history->changes, sizeof(struct change));
	pool_init(&history->words, sizeof(uint32_t));
	pool_init(&history->names, sizeof(char));
	pool_init(&history->name_starts, sizeof(uint32_t));
}

static void pools_release(struct history *history)
{
	for (int i = 0; i < POOLS; i++)
		pool_release(pools_of(history).at[i]);
}

static bool pools_load(struct history *history)
{
	GBytes *manifest = cache_load(history->cache, manifest_key(history->git));
	struct span rest = manifest ? span_of_bytes(manifest) : span_of("");
	bool whole = true;

	for (int i = 0; i < POOLS && whole; i++)
		whole = pool_load(pools_of(history).at[i], history->cache, &rest);
	g_bytes_unref(manifest);
	return whole;
}

static void pools_save(struct history *history)
{
	GByteArray *manifest = g_byte_array_new();
	GBytes *bytes;

	for (int i = 0; i < POOLS; i++)
		pool_save(pools_of(history).at[i], history->cache, manifest);
	bytes = g_byte_array_free_to_bytes(manifest);
	cache_store(history->cache, manifest_key(history->git), bytes);
	cache_flush(history->cache);
	g_bytes_unref(bytes);
}

static void derive_tables(struct history *history)
{
	history->commit_numbers = g_hash_table_new(oid_hash, oid_equal);
	history->path_numbers = g_hash_table_new(g_str_hash, g_str_equal);
	history->stems = g_hash_table_new(NULL, NULL);
	for (commit_no i = 0; i < history->commits.count; i++)
		g_hash_table_insert(history->commit_numbers,
				    (void *)&history_commit(history, i)->id,
				    GUINT_TO_POINTER(i + 1));
	for (path_no i = 0; i < history->name_starts.count; i++) {
		g_hash_table_insert(history->path_numbers, (void *)history_path(history, i),
				    GUINT_TO_POINTER(i + 1));
		vec_push(&history->latest, NONE);
	}
	for (change_no i = 0; i < history->changes.count && history->latest.len; i++)
		history->latest.at[history_change(history, i)->path] = i;
}

struct history *history_open(const struct git *git, struct cache *cache)
{
	struct history *history = g_new0(struct history, 1);

	history->git = git;
	history->cache = cache;
	pthread_mutex_init(&history->lock, NULL);
	pools_init(history);
	if (!pools_load(history)) {
		pools_release(history);
		pools_init(history);
	}
	derive_tables(history);
	return history;
}

void history_close(struct history *history)
{
	if (!history)
		return;
	if (history->commits.count > history->commits.saved_count && !history->is_damaged)
		pools_save(history);
	g_hash_table_destroy(history->commit_numbers);
	g_hash_table_destroy(history->path_numbers);
	g_hash_table_destroy(history->stems);
	vec_release(&history->same_stem);
	vec_release(&history->latest);
	pools_release(history);
	g_free(history);
}

static uint32_t find_number(struct history *history, GHashTable *numbers, const void *key)
{
	uint32_t number;

	pthread_mutex_lock(&history->lock);
	number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)) - 1;
	pthread_mutex_unlock(&history->lock);
	return number;
}

commit_no history_find_commit(struct history *history, const struct oid *id)
{
	return find_number(history, history->commit_numbers, id);
}

path_no history_find_path(struct history *history, const char *path)
{
	return find_number(history, history->path_numbers, path);
}

change_no history_latest_change(struct history *history, path_no path)
{
	change_no change;

	pthread_mutex_lock(&history->lock);
	change = path < history->latest.len ? history->latest.at[path] : NONE;
	pthread_mutex_unlock(&history->lock);
	return change;
}

struct span path_stem(const char *path)
{
	const char *slash = strrchr(path, '/');
	struct span name = span_of(slash ? slash + 1 : path);

	return span_cut(&name, '.');
}

void history_paths_named(u32_vec *out, struct history *history, uint32_t stem)
{
	pthread_mutex_lock(&history->lock);
	for (path_no path = history->same_stem.len; path < history->name_starts.count; path++) {
		void *key = GUINT_TO_POINTER(word_hash(path_stem(history_path(history, path))));

		vec_push(&history->same_stem,
			 GPOINTER_TO_UINT(g_hash_table_lookup(history->stems, key)) - 1);
		g_hash_table_insert(history->stems, key, GUINT_TO_POINTER(path + 1));
	}
	for (path_no path =
		     GPOINTER_TO_UINT(g_hash_table_lookup(history->stems, GUINT_TO_POINTER(stem))) -
		     1;
	     path < history->same_stem.len; path = history->same_stem.at[path])
		vec_push(out, path);
	pthread_mutex_unlock(&history->lock);
}

struct oid history_replaced_blob(const struct history *history, const struct change *change)
{
	if (change->replaced == NONE)
		return (struct oid){ { 0 } };
	return history_change(history, change->replaced)->blob;
}

bugborn_status history_tree(struct oid *out, const struct history *history, commit_no commit,
			    bugborn_error *err)
{
	struct commit parsed;
	GBytes *object;
	bugborn_status status = git_read_commit(&object, &parsed, history->git,
						&history_commit(history, commit)->id, err);

	*out = status == BUGBORN_OK ? parsed.tree : (struct oid){ { 0 } };
	g_bytes_unref(object);
	return status;
}

bugborn_status history_blob(struct oid *out, const struct history *history, commit_no commit,
			    const char *path, bugborn_error *err)
{
	bugborn_status status = history_tree(out, history, commit, err);
	struct oid root = *out;

	if (status != BUGBORN_OK)
		return status;
	return tree_find(out, history->git, &root, path, ENTRY_FILE, err);
}

bool history_newer(const struct history *history, commit_no a, commit_no b)
{
	const struct history_commit *first = history_commit(history, a);
	const struct history_commit *second = history_commit(history, b);

	if (first->clock != second->clock)
		return first->clock > second->clock;
	return oid_compare(&first->id, &second->id) < 0;
}

static int compare_newest_first(const void *a, const void *b, void *history)
{
	commit_no first = *(const commit_no *)a, second = *(const commit_no *)b;

	return history_newer(history, second, first) - history_newer(history, first, second);
}

void history_sort_newest_first(const struct history *history, u32_vec *commits)
{
	if (commits->len)
		qsort_r(commits->at, commits->len, sizeof(commit_no), compare_newest_first,
			(void *)history);
}

void history_add_ancestors(uint64_t *bits, const struct history *history, commit_no highest,
			   commit_no lowest)
{
	for (commit_no number = highest + 1; number-- > lowest;) {
		const struct history_commit *commit;

		if (!bits_have(bits, number))
			continue;
		for (commit_no start = history_commit(history, number)->run_start;
		     number > start;) {
			if (number % 64 == 0 && number - start >= 64)
				bits[(number -= 64) / 64] = UINT64_MAX;
			else
				bits_add(bits, --number);
		}
		commit = history_commit(history, number);
		for (uint32_t i = 0; i < commit->parent_count; i++)
			bits_add(bits, history_parent(history, commit, i));
	}
}
