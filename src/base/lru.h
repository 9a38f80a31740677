/* Reference-counted values by key, within a budget of bytes. Safe to share between threads. */
#ifndef BUGBORN_BASE_LRU_H
#define BUGBORN_BASE_LRU_H

#include <glib.h>
#include <stdint.h>

struct lru_key {
	uint64_t high, low;
};

struct lru;

typedef void *(*lru_ref)(void *value);

struct lru *lru_new(size_t budget, lru_ref ref, GDestroyNotify unref);
void lru_free(struct lru *lru);

/* A new reference, or NULL. */
void *lru_get(struct lru *lru, struct lru_key key);

/* Takes a reference of its own. A key that is already there keeps its value. */
void lru_put(struct lru *lru, struct lru_key key, void *value, size_t size);

#endif
