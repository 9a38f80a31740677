#include "unit.h"

#include <glib/gstdio.h>

#include "history/pool.h"

static void remove_folder(char *path)
{
	GDir *dir = g_dir_open(path, 0, NULL);

	for (const char *name; (name = g_dir_read_name(dir));) {
		char *file = g_build_filename(path, name, NULL);

		g_unlink(file);
		g_free(file);
	}
	g_dir_close(dir);
	g_rmdir(path);
	g_free(path);
}

/* Load what `manifest` names, append `more` numbers, and save. */
static void grow(GByteArray *manifest, const char *dir, uint32_t more)
{
	struct cache *cache = cache_open(dir, "owner");
	struct span rest = { (const char *)manifest->data, manifest->len };
	struct pool pool;

	pool_init(&pool, sizeof(uint32_t));
	assert_int_equal(pool_load(&pool, cache, &rest), manifest->len > 0);
	for (uint32_t i = 0; i < pool.count; i++)
		assert_int_equal(*(uint32_t *)pool_at(&pool, i), i);
	for (uint32_t i = pool.count, end = i + more; i < end; i++)
		assert_int_equal(pool_append(&pool, &i, 1), i);
	g_byte_array_set_size(manifest, 0);
	pool_save(&pool, cache, manifest);
	cache_close(cache);
	pool_release(&pool);
}

TEST(a_pool_grows_across_runs_and_pages)
{
	char *dir = g_dir_make_tmp(NULL, NULL);
	GByteArray *manifest = g_byte_array_new();

	grow(manifest, dir, 10);
	grow(manifest, dir, POOL_PAGE - 10);
	grow(manifest, dir, POOL_PAGE + 1);
	grow(manifest, dir, 0);
	grow(manifest, dir, 0);
	g_byte_array_unref(manifest);
	remove_folder(dir);
}

TEST(a_run_of_items_never_straddles_pages)
{
	static const char items[POOL_PAGE - 1];
	struct pool pool;

	pool_init(&pool, 1);
	assert_int_equal(pool_append(&pool, items, sizeof(items)), 0);
	assert_int_equal(pool_append(&pool, "ab", 3), POOL_PAGE);
	assert_string_equal(pool_at(&pool, POOL_PAGE), "ab");
	pool_release(&pool);
}

TEST(the_least_recently_used_goes_first)
{
	struct lru *lru = lru_new(25000, (lru_ref)g_bytes_ref, (GDestroyNotify)g_bytes_unref);
	GBytes *value = g_bytes_new("x", 1);

	lru_put(lru, (struct lru_key){ 1 }, value, 10000);
	lru_put(lru, (struct lru_key){ 2 }, value, 10000);
	g_bytes_unref(lru_get(lru, (struct lru_key){ 1 }));
	lru_put(lru, (struct lru_key){ 3 }, value, 10000);
	assert_null(lru_get(lru, (struct lru_key){ 2 }));
	assert_ptr_equal(lru_get(lru, (struct lru_key){ 1 }), value);
	g_bytes_unref(value);
	g_bytes_unref(value);
	lru_free(lru);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pool_grows_across_runs_and_pages),
		cmocka_unit_test(a_run_of_items_never_straddles_pages),
		cmocka_unit_test(the_least_recently_used_goes_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
