#include "unit.h"

#include <stdlib.h>

#include "llm/schema.h"

static json_t *example_new(void)
{
	json_t *schema = schema_object("lines", schema_array(schema_string(20), 2), "buggy",
				       schema_boolean(), NULL);

	schema_add_lenient_member(schema, "count", schema_integer());
	return schema;
}

/* Takes over `value`. */
static void assert_json(json_t *value, const char *expected)
{
	char *dumped = json_dumps(value, JSON_COMPACT);

	assert_string_equal(dumped ? dumped : "nothing", expected);
	free(dumped);
	json_decref(value);
}

TEST(replies_are_read_however_they_are_dressed)
{
	static const char *const replies[] = {
		"{\"lines\": [\"a\"], \"buggy\": true, \"count\": 0}",
		"Sure! {this} is it:\n```json\n{\"buggy\": true, \"lines\": [\"a\"]}\n```\nBye }",
		"{\"lines\": [\"a\",], \"buggy\": \"Yes\", \"count\": null,\n}",
		"{\"lines\": \"a\", \"buggy\": \"true\", \"count\": \"0\", \"mood\": 1}",
		"{\"answer\": {\"lines\": [\"a\"], \"buggy\": true}}",
		"{\"lines\": [], \"buggy\": false} no, {\"lines\": [\"a\"], \"buggy\": true}",
		"<think>a \" and a {</think>{\"lines\": [\"a\"], \"buggy\": true}",
	};
	json_t *schema = example_new();

	for (size_t i = 0; i < G_N_ELEMENTS(replies); i++)
		assert_json(schema_extract(schema, replies[i]),
			    "{\"lines\":[\"a\"],\"buggy\":true,\"count\":0}");
	json_decref(schema);
}

TEST(code_in_strings_survives)
{
	json_t *schema = schema_object("code", schema_string(20), NULL);

	assert_json(schema_extract(schema, "{\"code\": \"\tif (c == '\\0') {\n\\\"a,}\\\"\"}"),
		    "{\"code\":\"\\tif (c == '\\\\0') {\\n\\\"a,}\\\"\"}");
	assert_json(schema_extract(schema, "{\"code\": \"</think>\"}"), "{\"code\":\"</think>\"}");
	json_decref(schema);
}

TEST(nothing_is_guessed)
{
	static const char *const replies[] = {
		"",
		"yes",
		"{",
		"{\"lines\": [\"a\"],",
		"{\"lines\": [\"a\"], \"buggy\": \"tr",
		"{\"lines\": [\"a\\",
		"{\"lines\": [\"a\"]}",
		"{\"lines\": [1], \"buggy\": true}",
		"{\"lines\": [], \"buggy\": \"maybe\"}",
		"{\"lines\": [], \"buggy\": true, \"count\": \"3 or 4\"}",
		"<think>perhaps {\"lines\": [], \"buggy\": true}",
		"<think>perhaps {\"lines\": [], \"buggy\": true}</think> I cannot tell.",
	};
	json_t *schema = example_new();

	for (size_t i = 0; i < G_N_ELEMENTS(replies); i++)
		assert_null(schema_extract(schema, replies[i]));
	json_decref(schema);
}

TEST(a_constant_picks_the_alternative)
{
	json_t *schema = schema_any_of(json_pack(
		"[oo]", schema_object("tool", schema_constant("a"), "x", schema_integer(), NULL),
		schema_object("tool", schema_constant("b"), "y", schema_integer(), NULL)));
	GString *sketch = g_string_new("");

	assert_json(schema_extract(schema, "{\"tool\": \"b\", \"x\": 1, \"y\": 2}"),
		    "{\"tool\":\"b\",\"y\":2}");
	assert_null(schema_extract(schema, "{\"tool\": \"c\", \"x\": 1, \"y\": 2}"));
	schema_sketch(sketch, schema);
	assert_string_equal(
		sketch->str,
		"{\"tool\": \"a\", \"x\": integer} or {\"tool\": \"b\", \"y\": integer}");
	g_string_free(sketch, TRUE);
	json_decref(schema);
}

TEST(random_bytes_are_refused_without_harm)
{
	static const char alphabet[] = "{{}}[]\"\"\\,: \nux\xff";
	GRand *random = g_rand_new_with_seed(1);
	json_t *schema = example_new();

	for (int round = 0; round < 5000; round++) {
		size_t len = g_rand_int_range(random, 0, 30);
		char *text = g_malloc0(len + 1);

		for (size_t i = 0; i < len; i++)
			text[i] = alphabet[g_rand_int_range(random, 0, sizeof(alphabet) - 1)];
		assert_null(schema_extract(schema, text));
		g_free(text);
	}
	json_decref(schema);
	g_rand_free(random);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(replies_are_read_however_they_are_dressed),
		cmocka_unit_test(code_in_strings_survives),
		cmocka_unit_test(nothing_is_guessed),
		cmocka_unit_test(a_constant_picks_the_alternative),
		cmocka_unit_test(random_bytes_are_refused_without_harm),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
