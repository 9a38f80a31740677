/*
 * A hit only marks its entry. When a marked entry comes to be the oldest, it goes round once more.
 * That is nearly as good as true order of use, and a hit touches no other entry's memory.
 */
#include "base/lru.h"

#include <pthread.h>
#include <stdbool.h>

#include "base/hash.h"

enum {
	ENTRY_OVERHEAD = 160
};

struct entry {
	struct lru_key key; /* First: the table holds entries as their own keys. */
	GList link;
	void *value;
	size_t size;
	bool was_used;
};

struct lru {
	pthread_mutex_t lock;
	GHashTable *entries;
	GQueue recent; /* The newest first. */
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

	*lru = (struct lru){ .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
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
		entry->was_used = true;
		value = lru->ref(entry->value);
	}
	pthread_mutex_unlock(&lru->lock);
	return value;
}

static void make_room(struct lru *lru)
{
	while (lru->used > lru->budget) {
		struct entry *oldest = lru->recent.tail->data;

		if (oldest->was_used) {
			oldest->was_used = false;
			g_queue_push_head_link(&lru->recent, g_queue_pop_tail_link(&lru->recent));
		} else {
			g_hash_table_remove(lru->entries, oldest);
			drop_oldest(lru);
		}
	}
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
	make_room(lru);
	pthread_mutex_unlock(&lru->lock);
}
