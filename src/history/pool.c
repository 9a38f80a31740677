#include "history/pool.h"

/* Pages of the directory that are never touched take no memory. */
enum {
	MAX_PAGES = 1 << (32 - POOL_PAGE_BITS)
};

static uint32_t page_count(uint32_t items)
{
	return ((uint64_t)items + POOL_PAGE - 1) / POOL_PAGE;
}

static size_t page_bytes(const struct pool *pool, uint32_t page)
{
	return MIN(pool->count - page * POOL_PAGE, POOL_PAGE) * pool->item_size;
}

void pool_init(struct pool *pool, size_t item_size)
{
	*pool = (struct pool){ item_size, 0, g_new0(char *, MAX_PAGES) };
}

void pool_release(struct pool *pool)
{
	for (uint32_t page = 0; page < MAX_PAGES && pool->pages[page]; page++)
		g_free(pool->pages[page]);
	g_free(pool->pages);
	vec_release(&pool->saved);
}

uint32_t pool_append(struct pool *pool, const void *items, uint32_t count)
{
	uint32_t first = pool->count;

	if (first % POOL_PAGE + count > POOL_PAGE)
		first = page_count(first) * POOL_PAGE;
	if (first / POOL_PAGE == MAX_PAGES - 1)
		g_error("bugborn: the history is too large to index");
	if (!pool->pages[first / POOL_PAGE])
		pool->pages[first / POOL_PAGE] = g_malloc0_n(POOL_PAGE, pool->item_size);
	if (count)
		memcpy(pool_at(pool, first), items, count * pool->item_size);
	pool->count = first + count;
	return first;
}

/* Pages are stored under a hash of their bytes, so two runs that save at once cannot mix them. */
void pool_save(struct pool *pool, struct cache *cache, GByteArray *manifest)
{
	for (uint32_t page = pool->saved_count / POOL_PAGE; page < page_count(pool->count);
	     page++) {
		GBytes *bytes = g_bytes_new_static(pool->pages[page], page_bytes(pool, page));
		struct lru_key key = cache_key("page", pool->pages[page], page_bytes(pool, page));

		if (page == pool->saved.len)
			vec_push(&pool->saved, key);
		else if (pool->saved.at[page].high != key.high)
			cache_store(cache, pool->saved.at[page], NULL);
		pool->saved.at[page] = key;
		cache_store(cache, key, bytes);
		g_bytes_unref(bytes);
	}
	pool->saved_count = pool->count;
	g_byte_array_append(manifest, (const guint8 *)&pool->count, sizeof(pool->count));
	vec_each (key, &pool->saved)
		g_byte_array_append(manifest, (const guint8 *)key, sizeof(*key));
}

static bool take(void *out, size_t size, struct span *rest)
{
	if (rest->len < size)
		return false;
	memcpy(out, rest->at, size);
	*rest = (struct span){ rest->at + size, rest->len - size };
	return true;
}

bool pool_load(struct pool *pool, struct cache *cache, struct span *manifest)
{
	size_t full = POOL_PAGE * pool->item_size, size;

	if (!take(&pool->count, sizeof(pool->count), manifest))
		return false;
	pool->saved_count = pool->count;
	for (uint32_t page = 0; page < page_count(pool->count); page++) {
		struct lru_key key;
		GBytes *bytes = take(&key, sizeof(key), manifest) ? cache_load(cache, key) : NULL;

		if (!bytes)
			return false;
		pool->pages[page] = g_bytes_unref_to_data(bytes, &size);
		if (size != page_bytes(pool, page))
			return false;
		pool->pages[page] = g_realloc(pool->pages[page], full);
		memset(pool->pages[page] + size, 0, full - size);
		vec_push(&pool->saved, key);
	}
	return true;
}
