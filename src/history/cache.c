/*
 * SQLite makes concurrent runs and `kill -9` safe. It does not notice a flipped byte, so each row
 * carries a hash of its whole key and value, and a row that fails it is absent. A file that SQLite
 * finds corrupt is deleted and begun again.
 */
#include "history/cache.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <utime.h>

#include "base/hash.h"
#include "base/vec.h"

#define FILE_SUFFIX ".history-1"

enum {
	MEMORY_BUDGET = 128 << 20,
	FLUSH_BYTES = 32 << 20,
	BUSY_MILLISECONDS = 3000
};

static const int64_t FOLDER_BUDGET = INT64_C(4) << 30;

struct pending {
	struct lru_key key;
	GBytes *value;
};

struct cache {
	struct lru *memory;
	char *path;
	atomic_bool is_empty; /* The file is new and unwritten, so not worth asking. */

	pthread_mutex_t lock; /* For the rest. */
	sqlite3 *db;	      /* NULL without a usable file. */
	sqlite3_stmt *select, *insert, *delete;
	VEC(struct pending) pending;
	size_t pending_bytes;
};

struct cache_file {
	char *path;
	int64_t size, used;
};

static void remove_database(const char *path)
{
	static const char *const suffixes[] = { "", "-wal", "-shm" };

	for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
		char *part = g_strconcat(path, suffixes[i], NULL);

		g_unlink(part);
		g_free(part);
	}
}

static int last_used_first(const void *a, const void *b)
{
	return ORDER(((const struct cache_file *)b)->used, ((const struct cache_file *)a)->used);
}

/* Delete the files used longest ago, until the rest fit the budget. */
static void trim_folder(const char *path)
{
	GDir *dir = g_dir_open(path, 0, NULL);
	VEC(struct cache_file) files = { 0 };
	int64_t kept = 0;

	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		char *file = g_build_filename(path, name, NULL);
		GStatBuf info;

		if (g_str_has_suffix(name, FILE_SUFFIX) && g_stat(file, &info) == 0)
			vec_push(&files, (struct cache_file){ file, info.st_size, info.st_mtime });
		else
			g_free(file);
	}
	vec_sort(&files, last_used_first);
	vec_each (file, &files) {
		if (kept + file->size > FOLDER_BUDGET)
			remove_database(file->path);
		else
			kept += file->size;
		g_free(file->path);
	}
	vec_release(&files);
	g_clear_pointer(&dir, g_dir_close);
}

static void disconnect(struct cache *cache)
{
	sqlite3_finalize(g_steal_pointer(&cache->select));
	sqlite3_finalize(g_steal_pointer(&cache->insert));
	sqlite3_finalize(g_steal_pointer(&cache->delete));
	sqlite3_close(g_steal_pointer(&cache->db));
}

static int connect_file(struct cache *cache)
{
	int result = sqlite3_open(cache->path, &cache->db);

	sqlite3_busy_timeout(cache->db, BUSY_MILLISECONDS);
	if (result == SQLITE_OK)
		result = sqlite3_exec(cache->db,
				      "PRAGMA page_size = 8192; PRAGMA synchronous = OFF;"
				      "PRAGMA journal_mode = WAL; PRAGMA cache_size = -32768;"
				      "CREATE TABLE IF NOT EXISTS facts"
				      " (key INTEGER PRIMARY KEY, seal INTEGER, value BLOB)",
				      NULL, NULL, NULL);
	if (result == SQLITE_OK)
		result =
			sqlite3_prepare_v2(cache->db, "SELECT seal, value FROM facts WHERE key = ?",
					   -1, &cache->select, NULL);
	if (result == SQLITE_OK)
		result = sqlite3_prepare_v2(cache->db, "REPLACE INTO facts VALUES (?, ?, ?)", -1,
					    &cache->insert, NULL);
	if (result == SQLITE_OK)
		result = sqlite3_prepare_v2(cache->db, "DELETE FROM facts WHERE key = ?", -1,
					    &cache->delete, NULL);
	if (result != SQLITE_OK)
		disconnect(cache);
	return result;
}

static void rebuild_if_damaged(struct cache *cache, int result)
{
	if (result != SQLITE_CORRUPT && result != SQLITE_NOTADB && result != SQLITE_ERROR)
		return;
	disconnect(cache);
	remove_database(cache->path);
	connect_file(cache);
}

struct cache *cache_open(const char *dir, const char *owner)
{
	struct cache *cache = g_new0(struct cache, 1);

	cache->memory = lru_new(MEMORY_BUDGET, (lru_ref)g_bytes_ref, (GDestroyNotify)g_bytes_unref);
	pthread_mutex_init(&cache->lock, NULL);
	if (dir && g_mkdir_with_parents(dir, 0700) == 0) {
		cache->path = g_strdup_printf("%s/%016" G_GINT64_MODIFIER "x" FILE_SUFFIX, dir,
					      hash_bytes(owner, strlen(owner)));
		cache->is_empty = g_utime(cache->path, NULL) != 0 && errno == ENOENT;
		trim_folder(dir);
		rebuild_if_damaged(cache, connect_file(cache));
	}
	return cache;
}

void cache_close(struct cache *cache)
{
	if (!cache)
		return;
	cache_flush(cache);
	disconnect(cache);
	vec_release(&cache->pending);
	lru_free(cache->memory);
	g_free(cache->path);
	g_free(cache);
}

struct lru_key cache_key(const char *kind, const void *subject, size_t size)
{
	XXH128_hash_t hash = XXH3_128bits_withSeed(subject, size, hash_bytes(kind, strlen(kind)));

	return (struct lru_key){ hash.high64, hash.low64 };
}

static int64_t seal_of(struct lru_key key, const void *value, size_t size)
{
	return hash_mix(hash_mix(hash_bytes(value, size), key.low), key.high);
}

static GBytes *select_value(struct cache *cache, struct lru_key key)
{
	GBytes *value = NULL;
	int result;

	sqlite3_bind_int64(cache->select, 1, key.high);
	result = sqlite3_step(cache->select);
	if (result == SQLITE_ROW) {
		const void *data = sqlite3_column_blob(cache->select, 1);
		size_t size = sqlite3_column_bytes(cache->select, 1);

		if (sqlite3_column_int64(cache->select, 0) == seal_of(key, data, size))
			value = g_bytes_new(data, size);
	}
	sqlite3_reset(cache->select);
	rebuild_if_damaged(cache, result);
	return value;
}

GBytes *cache_load(struct cache *cache, struct lru_key key)
{
	GBytes *value;

	if (cache->is_empty)
		return NULL;
	pthread_mutex_lock(&cache->lock);
	value = cache->db ? select_value(cache, key) : NULL;
	pthread_mutex_unlock(&cache->lock);
	return value;
}

static int write_pending(struct cache *cache, const struct pending *pending)
{
	sqlite3_stmt *statement = pending->value ? cache->insert : cache->delete;

	sqlite3_bind_int64(statement, 1, pending->key.high);
	if (pending->value) {
		size_t size;
		const void *data = g_bytes_get_data(pending->value, &size);

		sqlite3_bind_int64(statement, 2, seal_of(pending->key, data, size));
		sqlite3_bind_blob64(statement, 3, data, size, SQLITE_STATIC);
	}
	sqlite3_step(statement);
	return sqlite3_reset(statement);
}

static int in_key_order(const void *a, const void *b)
{
	return ORDER((int64_t)((const struct pending *)a)->key.high,
		     (int64_t)((const struct pending *)b)->key.high);
}

static void flush_locked(struct cache *cache)
{
	if (cache->db && cache->pending.len) {
		int result = sqlite3_exec(cache->db, "BEGIN IMMEDIATE", NULL, NULL, NULL);

		cache->is_empty = false;
		vec_sort(&cache->pending, in_key_order);
		for (size_t i = 0; i < cache->pending.len && result == SQLITE_OK; i++)
			result = write_pending(cache, &cache->pending.at[i]);
		if (result == SQLITE_OK)
			result = sqlite3_exec(cache->db, "COMMIT", NULL, NULL, NULL);
		if (result != SQLITE_OK)
			sqlite3_exec(cache->db, "ROLLBACK", NULL, NULL, NULL);
		rebuild_if_damaged(cache, result);
	}
	vec_each (pending, &cache->pending)
		g_bytes_unref(pending->value);
	cache->pending.len = cache->pending_bytes = 0;
}

void cache_flush(struct cache *cache)
{
	pthread_mutex_lock(&cache->lock);
	flush_locked(cache);
	pthread_mutex_unlock(&cache->lock);
}

static void enqueue(struct cache *cache, struct lru_key key, GBytes *value, bool may_flush)
{
	pthread_mutex_lock(&cache->lock);
	if (cache->db) {
		vec_push(&cache->pending,
			 (struct pending){ key, value ? g_bytes_ref(value) : NULL });
		cache->pending_bytes += value ? g_bytes_get_size(value) : 0;
	}
	if (may_flush && cache->pending_bytes > FLUSH_BYTES)
		flush_locked(cache);
	pthread_mutex_unlock(&cache->lock);
}

void cache_store(struct cache *cache, struct lru_key key, GBytes *value)
{
	enqueue(cache, key, value, false);
}

GBytes *cache_get(struct cache *cache, struct lru_key key)
{
	GBytes *value = lru_get(cache->memory, key);

	if (!value && (value = cache_load(cache, key)))
		lru_put(cache->memory, key, value, g_bytes_get_size(value));
	return value;
}

void cache_put(struct cache *cache, struct lru_key key, GBytes *value)
{
	lru_put(cache->memory, key, value, g_bytes_get_size(value));
	enqueue(cache, key, value, true);
}
