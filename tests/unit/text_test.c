#include "unit.h"

#include "diff/text.h"

TEST(last_line_needs_no_newline)
{
	struct text *text = text_from_string("one\n\nthree");

	assert_int_equal(text->lines, 3);
	assert_span_equal(text_line(text, 1), "\n");
	assert_span_equal(text_line(text, 2), "three");
	assert_int_equal(text_line_at(text, 3), 0);
	assert_int_equal(text_line_at(text, 4), 1);
	text_unref(text);
}

TEST(lines_are_found_at_every_offset)
{
	GString *string = g_string_new("");

	for (uint32_t lines = 0; lines < 100; lines++) {
		struct text *text = text_from_string(string->str);

		assert_int_equal(text->lines, lines);
		for (uint32_t line = 0; line < lines; line++)
			assert_int_equal(text_line(text, line).len, line + 1);
		text_unref(text);
		g_string_append_printf(string, "%*s\n", (int)lines, "");
	}
	g_string_free(string, TRUE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(last_line_needs_no_newline),
		cmocka_unit_test(lines_are_found_at_every_offset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
