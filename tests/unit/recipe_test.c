#include "unit.h"

#include "git/delta.h"
#include "git/object.h"
#include "git/recipe.h"

enum {
	ROOT_SIZE = 20000,
	VERSIONS = 300,
	EDITS = 3
};

static void put_size(GString *delta, size_t size)
{
	for (; size >= 0x80; size >>= 7)
		g_string_append_c(delta, (char)(size | 0x80));
	g_string_append_c(delta, (char)size);
}

static size_t put_copy(GString *delta, size_t offset, size_t len)
{
	const char op[] = { (char)0xb3, offset, offset >> 8, len, len >> 8 };

	if (len)
		g_string_append_len(delta, op, sizeof(op));
	return len;
}

static size_t put_literal(GString *delta, GRand *random, size_t len)
{
	g_string_append_c(delta, (char)len);
	for (size_t i = 0; i < len; i++)
		g_string_append_c(delta, (char)g_rand_int(random));
	return len;
}

/* In a few places it drops some bytes, adds new ones, and repeats some from anywhere. */
static GString *random_delta(GRand *random, size_t base_size)
{
	GString *delta = g_string_new(""), *body = g_string_new("");
	size_t size = 0, at = 0;

	for (int i = 0; i < EDITS; i++) {
		size_t kept = g_rand_int_range(random, 0, base_size / (EDITS + 1));

		size += put_copy(body, at, kept);
		at += kept + g_rand_int_range(random, 0, 60);
		size += put_literal(body, random, g_rand_int_range(random, 1, 30));
		size += put_copy(body, g_rand_int_range(random, 0, base_size - 30),
				 g_rand_int_range(random, 0, 30));
	}
	size += put_copy(body, at, base_size - at);
	put_size(delta, base_size);
	put_size(delta, size);
	g_string_append_len(delta, body->str, body->len);
	g_string_free(body, TRUE);
	return delta;
}

static struct folded random_root(GRand *random)
{
	char *data = g_malloc(ROOT_SIZE);

	for (size_t i = 0; i < ROOT_SIZE; i++)
		data[i] = (char)g_rand_int(random);
	return (struct folded){ NULL, g_bytes_new_take(data, ROOT_SIZE), 7 };
}

TEST(folding_deltas_gives_what_applying_them_does)
{
	GRand *random = g_rand_new_with_seed(1);
	struct folded object = random_root(random);
	int roots = 0;

	for (int i = 0; i < VERSIONS; i++) {
		GBytes *base = folded_expand(&object), *applied, *expanded;
		GString *delta = random_delta(random, g_bytes_get_size(base));
		struct span bytes = { delta->str, delta->len };

		assert_int_equal(delta_apply(&applied, span_of_bytes(base), bytes, SIZE_MAX),
				 BUGBORN_OK);
		if (folded_add(&object, bytes)) {
			assert_int_equal(recipe_root_name(object.recipe), 7);
		} else {
			folded_release(&object);
			object.root = g_bytes_ref(applied);
			roots++;
		}
		expanded = folded_expand(&object);
		assert_true(g_bytes_equal(expanded, applied));
		g_bytes_unref(expanded);
		g_bytes_unref(applied);
		g_bytes_unref(base);
		g_string_free(delta, TRUE);
	}
	assert_in_range(roots, 1, VERSIONS / 10); /* Recipes grew too long, but seldom. */
	folded_release(&object);
	g_rand_free(random);
}

TEST(a_damaged_delta_is_not_folded)
{
	GRand *random = g_rand_new_with_seed(2);
	struct folded object = random_root(random);
	GString *delta = random_delta(random, ROOT_SIZE), *other = random_delta(random, 9000);

	for (size_t len = 0; len < delta->len; len++)
		assert_false(folded_add(&object, (struct span){ delta->str, len }));
	assert_false(folded_add(&object, (struct span){ delta->str, delta->len + 1 }));
	assert_false(folded_add(&object, (struct span){ other->str, other->len }));
	assert_null(object.recipe);
	assert_true(folded_add(&object, (struct span){ delta->str, delta->len }));
	g_string_free(other, TRUE);
	g_string_free(delta, TRUE);
	folded_release(&object);
	g_rand_free(random);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(folding_deltas_gives_what_applying_them_does),
		cmocka_unit_test(a_damaged_delta_is_not_folded),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
