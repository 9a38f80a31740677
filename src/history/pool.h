/*
 * An array that only grows and never moves, so that one thread may append while others read what
 * was there. It is made of pages, and a full page is saved to the cache once.
 */
#ifndef BUGBORN_HISTORY_POOL_H
#define BUGBORN_HISTORY_POOL_H

#include "base/vec.h"
#include "history/cache.h"

enum {
	POOL_PAGE_BITS = 14,
	POOL_PAGE = 1 << POOL_PAGE_BITS
};

struct pool {
	size_t item_size;
	uint32_t count;
	char **pages;
	VEC(struct lru_key) saved; /* The cache's key for each page, as last loaded or saved. */
	uint32_t saved_count;
};

void pool_init(struct pool *pool, size_t item_size);
void pool_release(struct pool *pool);

static inline void *pool_at(const struct pool *pool, uint32_t index)
{
	return pool->pages[index >> POOL_PAGE_BITS] + (index % POOL_PAGE) * pool->item_size;
}

/* Append at most POOL_PAGE items so that they lie side by side; returns the first's index. */
uint32_t pool_append(struct pool *pool, const void *items, uint32_t count);

/* Store the new pages, and append to `manifest` what pool_load() needs. */
void pool_save(struct pool *pool, struct cache *cache, GByteArray *manifest);

/* Fill an empty pool from the front of `manifest`; false if a page is gone. */
bool pool_load(struct pool *pool, struct cache *cache, struct span *manifest);

#endif
