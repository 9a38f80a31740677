#include "base/set_pool.h"

#include "base/bits.h"
#include "base/hash.h"

struct words {
	const uint64_t *at;
	size_t len;
};

static struct words words_of(const struct set_pool *pool, set_no set)
{
	struct words words;

	words.at = g_bytes_get_data(pool->sets.at[set], &words.len);
	words.len /= sizeof(*words.at);
	return words;
}

static uint64_t word_at(struct words words, size_t index)
{
	return index < words.len ? words.at[index] : 0;
}

static guint hash_set(gconstpointer set)
{
	size_t size;
	const void *words = g_bytes_get_data((GBytes *)set, &size);

	return (guint)hash_bytes(words, size);
}

/* Takes over `words`. */
static set_no intern(struct set_pool *pool, uint64_t *words, size_t len)
{
	GBytes *set = g_bytes_new_take(words, len * sizeof(*words));
	gpointer number;

	if (g_hash_table_lookup_extended(pool->numbers, set, NULL, &number)) {
		g_bytes_unref(set);
	} else {
		number = GUINT_TO_POINTER(pool->sets.len);
		g_hash_table_insert(pool->numbers, set, number);
		vec_push(&pool->sets, set);
	}
	return GPOINTER_TO_UINT(number);
}

void set_pool_init(struct set_pool *out)
{
	*out = (struct set_pool){ .numbers = g_hash_table_new_full(hash_set, g_bytes_equal,
								   (GDestroyNotify)g_bytes_unref,
								   NULL) };
	intern(out, NULL, 0);
}

void set_pool_release(struct set_pool *pool)
{
	g_clear_pointer(&pool->numbers, g_hash_table_destroy);
	vec_release(&pool->sets);
}

set_no set_with(struct set_pool *pool, set_no set, const uint32_t *members, size_t count)
{
	struct words old = words_of(pool, set);
	size_t len = old.len;
	uint64_t *words;

	if (!count)
		return set;
	for (size_t i = 0; i < count; i++)
		len = MAX(len, members[i] / 64 + 1);
	words = g_new(uint64_t, len);
	for (size_t i = 0; i < len; i++)
		words[i] = word_at(old, i);
	for (size_t i = 0; i < count; i++)
		bits_add(words, members[i]);
	return intern(pool, words, len);
}

bool set_is_within(const struct set_pool *pool, set_no set, set_no other)
{
	struct words members = words_of(pool, set), others = words_of(pool, other);

	for (size_t i = 0; i < members.len; i++)
		if (members.at[i] & ~word_at(others, i))
			return false;
	return true;
}

set_no set_union(struct set_pool *pool, set_no a, set_no b)
{
	struct words first, second;
	uint64_t *words;
	size_t len;

	if (a == b || !a || !b || set_is_within(pool, MIN(a, b), MAX(a, b)))
		return MAX(a, b);
	first = words_of(pool, a);
	second = words_of(pool, b);
	len = MAX(first.len, second.len);
	words = g_new(uint64_t, len);
	for (size_t i = 0; i < len; i++)
		words[i] = word_at(first, i) | word_at(second, i);
	return intern(pool, words, len);
}

bool set_has(const struct set_pool *pool, set_no set, uint32_t member)
{
	return word_at(words_of(pool, set), member / 64) >> member % 64 & 1;
}

void set_list(u32_vec *out, const struct set_pool *pool, set_no set, set_no without)
{
	struct words members = words_of(pool, set), left_out = words_of(pool, without);

	for (size_t i = 0; i < members.len; i++)
		for (uint64_t word = members.at[i] & ~word_at(left_out, i); word; word &= word - 1)
			vec_push(out, (uint32_t)(64 * i + __builtin_ctzll(word)));
}
