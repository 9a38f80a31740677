#include "unit.h"

#include "syntax/grammar.h"
#include "syntax/lexer.h"

/* `expected` has a bar between tokens, and marks strings, comments and numbers: s:"a"|c://b|n:1 */
static void assert_tokens(const char *path, const char *source, const char *expected)
{
	static const char *const marks[] = { "", "n:", "s:", "", "c:" };
	struct span rest = span_of(source);
	GString *seen = g_string_new("");
	struct token token;

	while (lexer_next(&token, &rest, language_of_path(path)))
		g_string_append_printf(seen, "%s%s%.*s", seen->len ? "|" : "", marks[token.kind],
				       SPAN_ARGS(token.text));
	assert_string_equal(seen->str, expected);
	g_string_free(seen, TRUE);
}

TEST(languages_go_by_the_ending)
{
	assert_string_equal(language_name(language_of_path("a/b.h")), "C header");
	assert_string_equal(language_name(language_of_path("b.test.tsx")), "TSX");
	assert_null(language_of_path("a.c/Makefile"));
	assert_null(language_of_path("c"));
	assert_null(language_of_path("a."));
}

TEST(operators_and_numbers_are_whole)
{
	assert_tokens("a.c", "p->n<<=1e-3+0xe+1", "p|->|n|<<=|n:1e-3|+|n:0xe|+|n:1");
	assert_tokens("a.js", "a!==b=>...c", "a|!==|b|=>|...|c");
	assert_tokens("a.rs", "0..10", "n:0|.|.|n:10");
	assert_tokens("a.cpp", "1'000.5f", "n:1'000.5f");
}

TEST(comments_and_strings_hide_each_other)
{
	assert_tokens("a.c", "\"/*\\\"\" /* \" */ x // y\r\nz",
		      "s:\"/*\\\"\"|c:/* \" */|x|c:// y|z");
	assert_tokens("a.rs", "/* /* */ */ x", "c:/* /* */ */|x");
	assert_tokens("a.py", "a // b # c", "a|/|/|b|c:# c");
	assert_tokens("a.txt", "\"a\" // b", "\"|a|\"|/|/|b");
}

TEST(an_open_string_ends_with_its_line)
{
	assert_tokens("a.c", "\"open\nnext", "s:\"open|next");
	assert_tokens("a.rs", "\"open\nnext", "s:\"open|next");
	assert_tokens("a.c", "\"a\\\nb\" c", "s:\"a\\\nb\"|c");
}

TEST(an_apostrophe_swallows_nothing)
{
	assert_tokens("a.rs", "f<'a, 'b>('c')", "f|<|'|a|,|'|b|>|(|s:'c'|)");
	assert_tokens("a.c", "don't do it's", "don|'|t|do|it|'|s");
	assert_tokens("a.c", "'\\'' '\"' L'\\x41' 'é'", "s:'\\''|s:'\"'|s:L'\\x41'|s:'é'");
}

TEST(long_strings_span_lines)
{
	assert_tokens("a.py", "r'''a\n'b''' c", "s:r'''a\n'b'''|c");
	assert_tokens("a.go", "`a\\` b", "s:`a\\`|b");
	assert_tokens("a.ts", "`a${`b`}\n` c", "s:`a${`b`}\n`|c");
	assert_tokens("a.cpp", "R\"x()\"\n)x\" b", "s:R\"x()\"\n)x\"|b");
	assert_tokens("a.rs", "r#\"\"\n\"# r#fn", "s:r#\"\"\n\"#|r|#|fn");
}

TEST(every_keyword_is_listed_under_its_length)
{
	for (const struct language *language = languages; language->name; language++) {
		for (size_t len = 0; len <= KEYWORD_MAX; len++) {
			const char *list = language->keywords[len];

			for (struct span rest = span_of(list ? list : ""); rest.len;) {
				struct span word = span_cut(&rest, ' ');

				assert_int_equal(word.len, len);
				assert_true(lexer_is_keyword(word, language));
			}
		}
		assert_false(lexer_is_keyword(span_of("whilst"), language));
	}
	assert_false(lexer_is_keyword(span_of("if"), NULL));
}

TEST(random_fragments_are_covered_in_order)
{
	static const char alphabet[] = "\"'`\\/*#R(){}$\n\r ar1e+.<=\0\xc3";
	GRand *random = g_rand_new_with_seed(1);

	for (int round = 0; round < 50000; round++) {
		size_t size = g_rand_int_range(random, 1, 12);
		char *bytes = g_malloc(size); /* Exactly, so that a sanitizer sees an overrun. */
		struct span rest = { bytes, size };
		const char *end = bytes;
		struct token token;

		for (size_t i = 0; i < size; i++)
			bytes[i] = alphabet[g_rand_int_range(random, 0, sizeof(alphabet) - 1)];
		while (lexer_next(&token, &rest, &languages[round % 10])) {
			assert_true(token.text.len > 0 && token.text.at >= end);
			end = token.text.at + token.text.len;
			assert_ptr_equal(rest.at, end);
		}
		assert_ptr_equal(rest.at, bytes + size);
		g_free(bytes);
	}
	g_rand_free(random);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(languages_go_by_the_ending),
		cmocka_unit_test(operators_and_numbers_are_whole),
		cmocka_unit_test(comments_and_strings_hide_each_other),
		cmocka_unit_test(an_open_string_ends_with_its_line),
		cmocka_unit_test(an_apostrophe_swallows_nothing),
		cmocka_unit_test(long_strings_span_lines),
		cmocka_unit_test(every_keyword_is_listed_under_its_length),
		cmocka_unit_test(random_fragments_are_covered_in_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
