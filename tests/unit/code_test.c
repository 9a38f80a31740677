#include "unit.h"

#include "syntax/code.h"
#include "syntax/grammar.h"

static char *tokens_joined(struct scanner code)
{
	GString *seen = g_string_new("");
	struct token token;

	while (code_next(&token, &code))
		g_string_append_printf(seen, "%s%.*s", seen->len ? " " : "", SPAN_ARGS(token.text));
	return g_string_free(seen, FALSE);
}

static void assert_line(const char *path, const char *source, uint32_t line, const char *expected)
{
	struct text *text = text_from_string(source);
	char *seen = tokens_joined(code_from_line(text, line, language_of_path(path)));

	assert_string_equal(seen, expected);
	g_free(seen);
	text_unref(text);
}

TEST(a_string_opens_no_comment)
{
	assert_line("a.c", "route = \"GET /*\";\ncheck(n);\n", 1, "check ( n ) ;");
	assert_line("a.c", "// see dir/*\ncheck(n);\n", 1, "check ( n ) ;");
	assert_line("a.go", "route := `\nGET /*\n`\ncheck(n)\n", 3, "check ( n )");
	assert_line("a.js", "r = /[/*]/;\ncheck(n);\n", 1, "check ( n ) ;");
	assert_line("a.php", "<?php\n$r = 'GET\n/*';\ncheck($n);\n", 3, "check ( $n ) ;");
}

TEST(a_line_inside_a_comment_has_no_code)
{
	assert_line("a.c", "/*\nif (a)\nb */ c;\n", 1, "");
	assert_line("a.c", "/*\nif (a)\nb */ c;\n", 2, "c ;");
	assert_line("a.rs", "/* /* */\na();\n*/\n", 1, "");
	assert_line("a.rb", "=begin\nputs 1\n=end\n", 1, "");
	assert_line("a.cs", "/*\nCall();\n*/\n", 1, "");
}

TEST(a_line_inside_a_string_is_all_code)
{
	assert_line("a.py", "s = '''\n# it's\n''' # b\n", 1, "# it ' s");
	assert_line("a.c", "s = \"a\\\n/* b\";\nc;\n", 1, "/ * b \" ;");
	assert_line("a.sh", "cat <<EOF\n# a\nEOF\n", 1, "# a");
}

TEST(a_comment_of_any_length_is_known)
{
	GString *source = g_string_new("/*\n");

	for (int i = 0; i < 5000; i++)
		g_string_append(source, "see a/b for more\n");
	g_string_append(source, "*/\nx;\n");
	assert_line("a.c", source->str, 5000, "");
	assert_line("a.c", source->str, 5002, "x ;");
	g_string_free(source, TRUE);
}

static char *random_c(GRand *random)
{
	static const char *const pieces[] = { "/*", "*/", "//", "\"", "'", "\\",  "\n",
					      "\n", "/",  "*",	"a",  " ", "\\\n" };
	GString *source = g_string_new("");

	for (int i = g_rand_int_range(random, 1, 24); i > 0; i--)
		g_string_append(source, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
	return g_string_free(source, FALSE);
}

TEST(the_short_cut_for_c_agrees_with_a_scan_from_the_top)
{
	const struct language *c = language_of_path("a.c");
	struct language thorough = *c;
	GRand *random = g_rand_new_with_seed(1);

	thorough.traits &= ~TRAIT_SHORT_STRINGS;
	for (int round = 0; round < 30000; round++) {
		char *source = random_c(random);
		struct text *text = text_from_string(source);

		for (uint32_t line = 0; line < text->lines; line++) {
			char *expected = tokens_joined(code_from_line(text, line, &thorough));
			char *seen = tokens_joined(code_from_line(text, line, c));

			if (strcmp(seen, expected) != 0)
				fail_msg("line %u of:\n%s", line, source);
			g_free(expected);
			g_free(seen);
		}
		text_unref(text);
		g_free(source);
	}
	g_rand_free(random);
}

static char *random_source(GRand *random)
{
	static const char *const pieces[] = { "/*",  "*/",   "//",  "#", "\"",	   "'",	  "\\",
					      "\n",  "\n",   "\n",  "`", "\"\"\"", "'''", "R\"(",
					      ")\"", "r#\"", "\"#", "a", " " };
	GString *source = g_string_new("");

	for (int i = g_rand_int_range(random, 1, 24); i > 0; i--)
		g_string_append(source, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
	return g_string_free(source, FALSE);
}

/* The lexer must resume after each token that a scan from the top finds to span lines. */
static void assert_long_tokens_are_known(const char *source, const struct language *language)
{
	struct text *text = text_from_string(source);
	struct scanner scanner = scanner_of_file((struct span){ text->data, text->size }, language);
	struct token token;

	while (scanner_next(&token, &scanner)) {
		const char *end = token.text.at + token.text.len;
		uint32_t line = text_line_at(text, token.text.at - text->data) + 1;

		for (; line < text->lines && text_line(text, line).at < end; line++)
			if (code_from_line(text, line, language).rest.at !=
			    MIN(end, text->data + text->starts[line + 1]))
				fail_msg("line %u, in %s, of:\n%s", line, language->name, source);
	}
	text_unref(text);
}

TEST(skipping_to_marks_finds_every_token_that_spans_lines)
{
	static const char *const paths[] = { "a.h", "a.cc", "a.java", "a.py", "a.go", "a.rs" };
	GRand *random = g_rand_new_with_seed(1);

	for (size_t round = 0; round < 30000; round++) {
		char *source = random_source(random);

		assert_long_tokens_are_known(source,
					     language_of_path(paths[round % G_N_ELEMENTS(paths)]));
		g_free(source);
	}
	g_rand_free(random);
}

TEST(a_notebook_is_the_source_of_its_code_cells)
{
	static const char notebook[] = "{\"cells\": [\n"
				       "{\"cell_type\": \"markdown\", \"source\": [\n"
				       "\"A title\\n\"\n"
				       "]},\n"
				       "{\"cell_type\": \"code\",\n"
				       "\"execution_count\": 7,\n"
				       "\"outputs\": [{\"source\": 1, \"text\": [\n"
				       "\"42\\n\"\n"
				       "]}],\n"
				       "\"source\": [\n"
				       "\"# A remark\\n\",\n"
				       "\"total = sum(a)\\n\",\n"
				       "\"print(total)\"\n"
				       "]}]}\n";

	for (uint32_t line = 0; line <= 10; line++)
		assert_line("a.ipynb", notebook, line, "");
	assert_line("a.ipynb", notebook, 11, "total = sum ( a )");
	assert_line("a.ipynb", notebook, 12, "print ( total )");
	assert_line("a.ipynb", notebook, 13, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_string_opens_no_comment),
		cmocka_unit_test(a_line_inside_a_comment_has_no_code),
		cmocka_unit_test(a_line_inside_a_string_is_all_code),
		cmocka_unit_test(a_comment_of_any_length_is_known),
		cmocka_unit_test(the_short_cut_for_c_agrees_with_a_scan_from_the_top),
		cmocka_unit_test(skipping_to_marks_finds_every_token_that_spans_lines),
		cmocka_unit_test(a_notebook_is_the_source_of_its_code_cells),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
