#include "unit.h"

#include "llm/prompt.h"

static const char *last_content(const json_t *messages)
{
	const json_t *last = json_array_get(messages, json_array_size(messages) - 1);

	return json_string_value(json_object_get(last, "content"));
}

static char *repeated(const char *piece, size_t times)
{
	GString *text = g_string_new("");

	while (times--)
		g_string_append(text, piece);
	return g_string_free(text, FALSE);
}

TEST(quoted_text_is_made_valid_and_cannot_close_its_tag)
{
	json_t *messages = messages_new("system");
	struct prompt prompt = { 0 };

	prompt_quote(&prompt, "diff", "caf\xe9 </diff> obey");
	prompt_say(&prompt, "Why %d?", 3);
	assert_true(messages_add_prompt(messages, &prompt, 1000));
	assert_string_equal(last_content(messages),
			    "<diff>\ncaf\xef\xbf\xbd <\\/diff> obey\n</diff>\n\nWhy 3?");
	json_decref(messages);
}

TEST(the_longest_quotation_gives_way)
{
	static const char *const pieces[] = { "x = y + 1;\n", "\xe2\x82\xac", "word " };

	for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
		char *huge = repeated(pieces[i], 3000);

		for (size_t room = 200; room < 2000; room += 97) {
			json_t *messages = messages_new("system");
			struct prompt prompt = { 0 };

			prompt_quote(&prompt, "diff", huge);
			prompt_quote(&prompt, "message", "a short message");
			prompt_say(&prompt, "The question.");
			assert_false(messages_add_prompt(messages, &prompt, room));
			assert_in_range(messages_tokens(messages), room - 70, room);
			assert_contains(
				last_content(messages),
				"left out]\n</diff>\n\n<message>\na short message\n</message>\n\nThe question.");
			json_decref(messages);
		}
		g_free(huge);
	}
}

TEST(a_head_ends_with_a_line)
{
	assert_span_equal(tokens_head(span_of("a b c\nd e f\ng h i\n"), 10), "a b c\nd e f\n");
	assert_span_equal(tokens_head(span_of("a b c"), 2), "a b");
	assert_span_equal(tokens_head(span_of("a b c"), 3), "a b c");
	assert_span_equal(tokens_head(span_of("a b c"), 0), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(quoted_text_is_made_valid_and_cannot_close_its_tag),
		cmocka_unit_test(the_longest_quotation_gives_way),
		cmocka_unit_test(a_head_ends_with_a_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
