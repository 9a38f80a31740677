/*
 * SQLite makes concurrent runs and `kill -9` safe. It does not notice a flipped byte, so each row
 * carries a hash of its whole key and value, and a row that fails it is absent. A file that SQLite
 * finds corrupt is deleted and begun again.
 */
#include "history/cache.h"

#include <glib/gstdio.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <utime.h>

#include "base/hash.h"
#include "base/vec.h"
#include "history/cache_folder.h"

enum {
	MEMORY_BUDGET = 128 << 20,
	FLUSH_BYTES = 32 << 20,
	BUSY_MILLISECONDS = 3000,
	TRIM_SECONDS = 600
};

static const int64_t FOLDER_BUDGET = INT64_C(4) << 30;

struct pending {
	struct lru_key key;
	GBytes *value;
};

struct cache {
	struct lru *memory;
	char *stem, *path; /* Of all the repository's files, and of this one; or NULL. */
	bool is_trim_due;
	atomic_bool is_empty; /* The file has no row yet, so is not worth asking. */

	pthread_mutex_t lock; /* For the rest. */
	sqlite3 *db;	      /* NULL without a usable file. */
	sqlite3_stmt *select, *insert;
	VEC(struct pending) pending;
	size_t pending_bytes;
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

static void disconnect(struct cache *cache)
{
	sqlite3_finalize(g_steal_pointer(&cache->select));
	sqlite3_finalize(g_steal_pointer(&cache->insert));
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

char *cache_file_path(const struct cache *cache, const char *name)
{
	return cache->stem ? g_strconcat(cache->stem, ".", name, NULL) : NULL;
}

static int note_row(void *cache, int count G_GNUC_UNUSED, char **values G_GNUC_UNUSED,
		    char **names G_GNUC_UNUSED)
{
	((struct cache *)cache)->is_empty = false;
	return SQLITE_OK;
}

static void open_file(struct cache *cache)
{
	GStatBuf info;

	cache->path = cache_file_path(cache, "history-1");
	cache->is_trim_due = g_stat(cache->path, &info) != 0 ||
			     info.st_mtime / TRIM_SECONDS != time(NULL) / TRIM_SECONDS;
	g_utime(cache->path, NULL);
	rebuild_if_damaged(cache, connect_file(cache));
	cache->is_empty = true;
	if (cache->db)
		rebuild_if_damaged(cache, sqlite3_exec(cache->db, "SELECT 1 FROM facts LIMIT 1",
						       note_row, cache, NULL));
}

struct cache *cache_open(const char *dir, const char *owner)
{
	struct cache *cache = g_new0(struct cache, 1);

	cache->memory = lru_new(MEMORY_BUDGET, (lru_ref)g_bytes_ref, (GDestroyNotify)g_bytes_unref);
	pthread_mutex_init(&cache->lock, NULL);
	if (dir) {
		cache->stem = cache_folder_stem(dir, owner);
		if (g_mkdir_with_parents(dir, 0700) == 0)
			open_file(cache);
	}
	return cache;
}

void cache_trim(const struct cache *cache)
{
	if (cache->is_trim_due)
		cache_folder_trim(cache->stem, FOLDER_BUDGET);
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

static GBytes *load(struct cache *cache, struct lru_key key)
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
	size_t size;
	const void *data = g_bytes_get_data(pending->value, &size);

	sqlite3_bind_int64(cache->insert, 1, pending->key.high);
	sqlite3_bind_int64(cache->insert, 2, seal_of(pending->key, data, size));
	sqlite3_bind_blob64(cache->insert, 3, data, size, SQLITE_STATIC);
	sqlite3_step(cache->insert);
	return sqlite3_reset(cache->insert);
}

static int in_key_order(const void *a, const void *b)
{
	return ORDER((int64_t)((const struct pending *)a)->key.high,
		     (int64_t)((const struct pending *)b)->key.high);
}

static void flush(struct cache *cache)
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

void cache_close(struct cache *cache)
{
	if (!cache)
		return;
	flush(cache);
	disconnect(cache);
	vec_release(&cache->pending);
	lru_free(cache->memory);
	g_free(cache->path);
	g_free(cache->stem);
	g_free(cache);
}

GBytes *cache_get(struct cache *cache, struct lru_key key)
{
	GBytes *value = lru_get(cache->memory, key);

	if (!value && (value = load(cache, key)))
		lru_put(cache->memory, key, value, g_bytes_get_size(value));
	return value;
}

void cache_put(struct cache *cache, struct lru_key key, GBytes *value)
{
	lru_put(cache->memory, key, value, g_bytes_get_size(value));
	pthread_mutex_lock(&cache->lock);
	if (cache->db) {
		vec_push(&cache->pending, (struct pending){ key, g_bytes_ref(value) });
		cache->pending_bytes += g_bytes_get_size(value);
	}
	if (cache->pending_bytes > FLUSH_BYTES)
		flush(cache);
	pthread_mutex_unlock(&cache->lock);
}
