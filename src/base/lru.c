#include "base/lru.h"

#include <pthread.h>

#include "base/hash.h"

enum {
	ENTRY_OVERHEAD = 160
};

struct entry {
	struct lru_key key; /* First: the table holds entries as their own keys. */
	GList link;
	void *value;
	size_t size;
};

struct lru {
	pthread_mutex_t lock;
	GHashTable *entries;
	GQueue recent; /* The last used first. */
	size_t used, budget;
	lru_ref ref;
	GDestroyNotify unref;
};

static guint key_hash(gconstpointer pointer)
{
	const struct lru_key *key = pointer;

	return hash_mix(key->high, key->low);
}

static gboolean key_equal(gconstpointer first, gconstpointer second)
{
	const struct lru_key *a = first, *b = second;

	return a->high == b->high && a->low == b->low;
}

struct lru *lru_new(size_t budget, lru_ref ref, GDestroyNotify unref)
{
	struct lru *lru = g_new(struct lru, 1);

	*lru = (struct lru){ .lock = PTHREAD_MUTEX_INITIALIZER,
			     .entries = g_hash_table_new(key_hash, key_equal),
			     .budget = budget,
			     .ref = ref,
			     .unref = unref };
	return lru;
}

static void drop_oldest(struct lru *lru)
{
	struct entry *entry = g_queue_pop_tail_link(&lru->recent)->data;

	lru->used -= entry->size;
	lru->unref(entry->value);
	g_free(entry);
}

void lru_free(struct lru *lru)
{
	if (!lru)
		return;
	g_hash_table_destroy(lru->entries);
	while (lru->recent.length)
		drop_oldest(lru);
	g_free(lru);
}

void *lru_get(struct lru *lru, struct lru_key key)
{
	struct entry *entry;
	void *value = NULL;

	pthread_mutex_lock(&lru->lock);
	entry = g_hash_table_lookup(lru->entries, &key);
	if (entry) {
		g_queue_unlink(&lru->recent, &entry->link);
		g_queue_push_head_link(&lru->recent, &entry->link);
		value = lru->ref(entry->value);
	}
	pthread_mutex_unlock(&lru->lock);
	return value;
}

void lru_put(struct lru *lru, struct lru_key key, void *value, size_t size)
{
	pthread_mutex_lock(&lru->lock);
	if (size <= lru->budget / 2 && !g_hash_table_contains(lru->entries, &key)) {
		struct entry *entry = g_new(struct entry, 1);

		*entry = (struct entry){ key, { entry }, lru->ref(value), size + ENTRY_OVERHEAD };
		g_hash_table_add(lru->entries, entry);
		g_queue_push_head_link(&lru->recent, &entry->link);
		lru->used += entry->size;
	}
	while (lru->used > lru->budget) {
		g_hash_table_remove(lru->entries, lru->recent.tail->data);
		drop_oldest(lru);
	}
	pthread_mutex_unlock(&lru->lock);
}
