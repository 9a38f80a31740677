/* Opening and saving the index, and looking things up in its segments. */
#include "history/index.h"

#include "history/index_files.h"
#include "history/index_sharing.h"

/* Change it with any layout, and when message_words() or word_hash() give something else. */
#define FILE_NAME "index-1"

enum {
	MAX_THREADS = 16,	/* More would wait for the thread that walks the graph. */
	WORTH_A_WARNING = 1000, /* Commits. */
};

static void pools_init(struct history *history)
{
	const struct {
		struct pool *pool;
		size_t item_size;
	} pools[POOLS] = {
		[POOL_OF_COMMITS] = { &history->commits, sizeof(struct history_commit) },
		{ &history->parents, sizeof(commit_no) },
		{ &history->edges, sizeof(struct history_edge) },
		{ &history->changes, sizeof(struct change) },
		{ &history->words, sizeof(uint32_t) },
		{ &history->names, sizeof(char) },
		{ &history->name_starts, sizeof(uint32_t) },
		{ &history->index->unread, sizeof(struct unread_object) },
	};

	for (size_t i = 0; i < POOLS; i++) {
		history->index->pools[i] = pools[i].pool;
		pool_init(pools[i].pool, pools[i].item_size);
	}
}

static void release_contents(struct index *index)
{
	segments_truncate(&index->segments, 0);
	for (size_t i = 0; i < POOLS; i++)
		pool_release(index->pools[i]);
}

static bool has_unread_arrived(const struct history *history)
{
	const struct pool *unread = &history->index->unread;
	bugborn_status status = BUGBORN_EMISSING;

	for (uint32_t i = 0; i < unread->count && status == BUGBORN_EMISSING; i++) {
		const struct unread_object *object = pool_at(unread, i);
		GBytes *bytes;

		status = git_read(&bytes, history->git, &object->id, object->type, NULL);
		g_bytes_unref(bytes);
	}
	return status != BUGBORN_EMISSING;
}

/* Another shallow list or other replace refs make another graph, with an index of its own. */
static char *manifest_path(const struct history *history)
{
	char *name = g_strdup_printf(FILE_NAME "-%d-%" G_GINT64_MODIFIER "x", G_BYTE_ORDER,
				     history->git->ancestry_hash);
	char *path = cache_file_path(history->cache, name);

	g_free(name);
	return path ? index_choose_shared(path, history->git) : NULL;
}

static void load(struct history *history)
{
	struct index *index = history->index;

	index_files_load(index->files, index);
	if (has_unread_arrived(history)) {
		index_files_discard(index->files);
		release_contents(index);
		pools_init(history);
	}
	index->saved_commits = history->commits.count;

	/* A run that was killed has saved commits and no segment for them. */
	index_publish(history);
}

static struct index *index_new(const bugborn_repo_options *options)
{
	struct index *index = g_new0(struct index, 1);
	size_t threads = options->threads ? options->threads : g_get_num_processors();

	index->options = *options;
	index->options.threads = MIN(threads, MAX_THREADS);
	pthread_mutex_init(&index->lock, NULL);
	pthread_rwlock_init(&index->segments_lock, NULL);
	return index;
}

struct history *history_open(const struct git *git, struct cache *cache,
			     const bugborn_repo_options *options)
{
	struct history *history = g_new0(struct history, 1);
	char *path;

	history->git = git;
	history->cache = cache;
	history->index = index_new(options);
	pools_init(history);
	path = manifest_path(history);
	if (path) {
		history->index->files = index_files_new(path);
		load(history);
	}
	return history;
}

void history_close(struct history *history)
{
	if (!history)
		return;
	index_save(history, NULL);
	release_contents(history->index);
	index_files_free(history->index->files);
	g_free(history->index);
	g_free(history);
}

bugborn_status index_save(struct history *history, bugborn_error *err)
{
	struct index *index = history->index;
	uint32_t unsaved = history->commits.count - index->saved_commits;
	bugborn_error why;

	if (!index->files || (!unsaved && !index->has_unsaved_segment))
		return BUGBORN_OK;
	if (index_files_save(index->files, index, &why) == BUGBORN_OK) {
		index->saved_commits = history->commits.count;
		index->has_unsaved_segment = false;
		return BUGBORN_OK;
	}
	if (unsaved >= WORTH_A_WARNING && !index->has_warned && index->options.cannot_save) {
		index->options.cannot_save(&why, index->options.payload);
		index->has_warned = true;
	}
	if (err)
		*err = why;
	return BUGBORN_EIO;
}

bugborn_status history_save(struct history *history, bugborn_error *err)
{
	bugborn_status status;

	pthread_mutex_lock(&history->index->lock);
	status = index_save(history, err);
	pthread_mutex_unlock(&history->index->lock);
	return status;
}

void index_publish(struct history *history)
{
	struct index *index = history->index;
	struct segments *segments = &index->segments;
	commit_no listed = segments->len ? segment_end(segments->at[segments->len - 1]) : 0;
	GBytes *segment;
	size_t kept;

	if (listed == history->commits.count)
		return;
	segment = segment_new(&kept, segments, history);
	pthread_rwlock_wrlock(&index->segments_lock);
	segments_truncate(segments, kept);
	segments->at[segments->len++] = segment;
	pthread_rwlock_unlock(&index->segments_lock);
	index->has_unsaved_segment = true;
}

void index_look_up(struct history *history, enum segment_table table, uint32_t key,
		   index_visit *visit, void *payload)
{
	struct index *index = history->index;

	pthread_rwlock_rdlock(&index->segments_lock);
	for (size_t i = 0; i < index->segments.len; i++) {
		struct number_list list = segment_find(index->segments.at[i], table, key);

		if (list.len)
			visit(list, payload);
	}
	pthread_rwlock_unlock(&index->segments_lock);
}

static void append_list(struct number_list list, void *payload)
{
	u32_vec *out = payload;

	vec_reserve(out, out->len + list.len);
	memcpy(out->at + out->len, list.at, list.len * sizeof(*list.at));
	out->len += list.len;
}

void index_list(u32_vec *out, struct history *history, enum segment_table table, uint32_t key)
{
	index_look_up(history, table, key, append_list, out);
}

static void keep_last(struct number_list list, void *last)
{
	*(uint32_t *)last = list.at[list.len - 1];
}

change_no index_latest_change(struct history *history, path_no path)
{
	change_no latest = NONE;

	index_look_up(history, TABLE_CHANGES, path, keep_last, &latest);
	return latest;
}
