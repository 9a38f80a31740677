#include "syntax/path_role.h"

#include <fnmatch.h>

#include "syntax/lexer.h"

enum {
	HEADER_BYTES = 2048 /* A generator signs its work within so many. */
};

/* "src/net/ring.test.js" has the folders "src/net/", the stem "ring.test" and the ending "js". */
struct path_parts {
	struct span folders, top, name, stem, ending;
	bool is_source;
};

static struct path_parts split_path(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	const char *dot = *name ? strrchr(name + 1, '.') : NULL;
	struct span folders = { path, name - path }, rest = folders;

	return (struct path_parts){ folders,
				    span_cut(&rest, '/'),
				    span_of(name),
				    { name, dot ? (size_t)(dot - name) : strlen(name) },
				    span_of(dot ? dot + 1 : ""),
				    language_of_path(path) != NULL };
}

/* Words are parted by punctuation, and begin at a capital: RingTest, ring_test, ring.test. */
static bool starts_word(const char *at)
{
	return !g_ascii_isalpha(at[-1]) || !g_ascii_isalpha(at[0]) ||
	       (g_ascii_isupper(at[0]) && (g_ascii_islower(at[-1]) || g_ascii_islower(at[1])));
}

static struct span first_word(struct span name)
{
	size_t len = MIN(name.len, 1);

	while (len < name.len && !starts_word(name.at + len))
		len++;
	return (struct span){ name.at, len };
}

static struct span last_word(struct span name)
{
	size_t start = name.len - MIN(name.len, 1);

	while (start && !starts_word(name.at + start))
		start--;
	return (struct span){ name.at + start, name.len - start };
}

static bool is_in_folder(const struct path_parts *path, const char *names)
{
	for (struct span rest = path->folders; rest.len;)
		if (span_is_among(span_cut(&rest, '/'), names))
			return true;
	return false;
}

static bool has_test_folder(const struct path_parts *path)
{
	for (struct span rest = path->folders; rest.len;)
		if (span_is_among(last_word(span_cut(&rest, '/')), "test tests"))
			return true;
	return span_is_among(path->top, "t spec specs") ||
	       is_in_folder(path, "__tests__ testing testsuite testdata selftests topotests "
				  "unittest unittests");
}

/* A bare test.c is as often the shell's command of that name. */
static bool has_test_name(const struct path_parts *path)
{
	struct span last = last_word(path->stem);

	if (span_is_among(path->ending, "t phpt bats") ||
	    span_is_among(path->name, "conftest.py tox.ini"))
		return true;
	if (span_is_among(path->stem, "test spec"))
		return false;
	return span_is_among(first_word(path->stem), "test") || span_is_among(last, "test tests") ||
	       (span_equal(last, span_of("spec")) &&
		span_is_among(path->ending, "rb js jsx mjs ts tsx"));
}

static bool is_build_file(const struct path_parts *path)
{
	struct span name = path->name, first = span_cut(&name, '.');

	return span_is_among(path->name, "CMakeLists.txt meson.build meson_options.txt pom.xml "
					 "setup.py setup.cfg pyproject.toml package.json Gemfile "
					 "Cargo.toml go.mod composer.json configure") ||
	       span_is_among(path->top, ".github .gitlab .circleci") ||
	       span_is_among(path->name, ".gitlab-ci.yml .travis.yml") ||
	       span_is_among(path->ending, "mk cmake m4 gradle gemspec csproj") ||
	       (!path->is_source &&
		span_is_among(first, "Makefile GNUmakefile Kconfig Kbuild configure")) ||
	       (span_is_among(path->ending, "txt") &&
		span_is_among(first_word(path->stem), "requirements constraints"));
}

static bool is_lock_file(const struct path_parts *path)
{
	return span_is_among(path->ending, "lock lockfile") ||
	       span_is_among(path->name, "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml "
					 "packages.lock.json go.sum go.work.sum Package.resolved");
}

static bool has_prose_ending(const struct path_parts *path)
{
	return span_is_among(path->ending, "md markdown rst txt adoc asciidoc pod texi rdoc");
}

/* NEWS and HISTORY.old are prose, as is news.md; but history.rb and bin/history are programs. */
static bool is_prose_named(const struct path_parts *path, const char *names)
{
	struct span name = path->name, first = span_cut(&name, '.');

	if (path->is_source ||
	    !(span_is_among(first, names) || span_is_among(span_cut(&first, '-'), names)))
		return false;
	return has_prose_ending(path) || (path->ending.len ? g_ascii_isupper(path->name.at[1])
							   : g_ascii_isupper(path->name.at[0]));
}

static bool is_changelog(const struct path_parts *path)
{
	return span_is_among(path->name, "changelog .mailmap") ||
	       is_prose_named(path, "changelog changes news history release-notes release_notes "
				    "relnotes authors thanks maintainers") ||
	       is_in_folder(path, "changelog.d") ||
	       (has_prose_ending(path) &&
		is_in_folder(path, "changelog changelogs changes news relnotes release-notes "
				   "release_notes releasenotes"));
}

/* Below the top, a folder "doc" may well be the code that handles documents. */
static bool is_document(const struct path_parts *path)
{
	static const char folders[] = "doc docs documentation man";

	return has_prose_ending(path) || is_prose_named(path, "readme") ||
	       span_is_among(path->top, folders) ||
	       (is_in_folder(path, folders) &&
		span_is_among(path->ending, "html xml sgml in 1 2 3 4 5 6 7 8 9"));
}

static bool is_vendored(const struct path_parts *path)
{
	return span_is_among(path->top, "vendor") ||
	       is_in_folder(path, "node_modules third_party third-party");
}

/* The comments at the top; in an unknown language, the lines there that start with no letter. */
static char *header_of(const struct text *text, const struct language *language)
{
	struct span rest = { text->data, MIN(text->size, HEADER_BYTES) };
	GString *header = g_string_new("");
	struct token token;

	while (language && lexer_next(&token, &rest, language))
		if (token.kind == TOKEN_COMMENT)
			g_string_append_len(header, token.text.at, token.text.len);
		else if (token_is(&token, "{") || token_is(&token, "("))
			break;
	while (!language && rest.len && !g_ascii_isalpha(*rest.at)) {
		struct span line = span_cut(&rest, '\n');

		g_string_append_len(header, line.at, line.len);
	}
	return g_string_free(header, FALSE);
}

static bool has_generator_mark(const struct text *text, const struct language *language)
{
	static const char *const marks[] = {
		"@generated",
		"<auto-generated",
		"bison parser, made by",
		"generated by flex",
		"generated by cython",
		"generated by gnu autoconf",
		"file is generated",
		"file was generated",
		"file is automatically generated",
		"file is auto-generated",
		"file was automatically generated",
	};
	char *header = header_of(text, language);
	bool found = strcasestr(header, "generated") &&
		     (strcasestr(header, "do not edit") || strcasestr(header, "do not modify"));

	for (size_t i = 0; i < G_N_ELEMENTS(marks) && !found; i++)
		found = strcasestr(header, marks[i]) != NULL;
	g_free(header);
	return found;
}

static bool is_generated(const char *path, const struct text *text)
{
	static const char *const endings[] = { ".min.js", ".min.css", ".js.map", ".css.map",
					       ".pb.go",  ".pb.cc",   ".pb.h",	 "_pb2.py" };

	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		if (g_str_has_suffix(path, endings[i]))
			return true;
	return text && has_generator_mark(text, language_of_path(path));
}

enum path_role path_role(const char *path, const struct text *text,
			 const struct path_attributes *attributes)
{
	struct path_attributes said = attributes ? *attributes : (struct path_attributes){ 0 };
	struct path_parts parts = split_path(path);

	if (has_test_folder(&parts) || has_test_name(&parts))
		return PATH_TEST;
	if (is_lock_file(&parts))
		return PATH_LOCK;
	if (!is_build_file(&parts) && is_changelog(&parts))
		return PATH_CHANGELOG;
	if (!is_build_file(&parts) && is_document(&parts))
		return PATH_DOCUMENT;
	if (said.generated ? said.generated == ATTRIBUTE_SET : is_generated(path, text))
		return PATH_GENERATED;
	if (said.vendored ? said.vendored == ATTRIBUTE_SET : is_vendored(&parts))
		return PATH_VENDORED;
	return is_build_file(&parts) ? PATH_BUILD : PATH_CODE;
}

static bool is_program(const struct path_parts *path, const struct text *text)
{
	return path->is_source ||
	       span_is_among(path->ending,
			     "pl pm lua tcl swift kt scala groovy erl ex hs ml m s asm "
			     "dart zig sql vue html jinja tmpl erb jsp y l") ||
	       (text && span_starts_with((struct span){ text->data, text->size }, "#!"));
}

static bool has_any_word(const struct text *text, const char *words)
{
	for (struct span rest = span_of(words); text && rest.len;) {
		struct span word = span_cut(&rest, ' ');

		if (memmem(text->data, text->size, word.at, word.len))
			return true;
	}
	return false;
}

/* The language's own tools take a file of such a name for a test, and never ship it. */
static bool has_reserved_test_name(const struct path_parts *path)
{
	return span_is_among(path->ending, "t phpt bats") ||
	       g_str_has_suffix(path->name.at, "_test.go") ||
	       (has_test_name(path) && memchr(path->stem.at, '.', path->stem.len) &&
		span_is_among(path->ending, "js jsx mjs ts tsx"));
}

static bool is_plainly_test(const struct path_parts *path, const struct text *text)
{
	if (has_reserved_test_name(path))
		return true;
	if (!has_test_folder(path))
		return has_test_name(path) &&
		       has_any_word(text,
				    "gtest unittest pytest junit cmocka minitest RSpec #[test]");
	return has_test_name(path) ||
	       (!is_program(path, text) && path->name.at[0] != '.' &&
		(span_is_among(path->top, "t spec specs") ||
		 is_in_folder(path, "test tests testdata testsuite __tests__"))) ||
	       (span_is_among(path->top, "test tests") &&
		has_any_word(text, "test Test TEST assert ASSERT expect check"));
}

/* A program may read a .txt file, such as a list of blocked hosts. */
static bool is_plainly_document(const struct path_parts *path, const struct text *text)
{
	if (is_build_file(path) || is_program(path, text))
		return false;
	return is_changelog(path) || is_prose_named(path, "readme") ||
	       (has_prose_ending(path) && !span_is_among(path->ending, "txt")) ||
	       (is_in_folder(path, "doc docs documentation man") && is_document(path));
}

bool path_is_plainly_ancillary(const char *path, const struct text *text)
{
	struct path_parts parts = split_path(path);

	return is_plainly_test(&parts, text) || is_plainly_document(&parts, text);
}

/* Attributes. Git can read them from a commit only since 2.40, and then at the cost of a process.
 */

static bool parts_match(char **pattern, char **path)
{
	char **retry_pattern = NULL, **retry_path = NULL;

	while (*path) {
		if (*pattern && strcmp(*pattern, "**") == 0) {
			if (!*++pattern)
				return true;
			retry_pattern = pattern;
			retry_path = path;
		} else if (*pattern && fnmatch(*pattern, *path, 0) == 0) {
			pattern++;
			path++;
		} else if (retry_pattern) {
			pattern = retry_pattern;
			path = ++retry_path;
		} else {
			return false;
		}
	}
	return !*pattern;
}

/* A pattern without a slash matches a name at any depth. */
static bool pattern_matches(const char *pattern, const char *path)
{
	char *rooted = strchr(pattern, '/') ? g_strdup(pattern + (*pattern == '/'))
					    : g_strconcat("**/", pattern, NULL);
	char **pattern_parts = g_strsplit(rooted, "/", 0), **path_parts = g_strsplit(path, "/", 0);
	bool matches = parts_match(pattern_parts, path_parts);

	g_strfreev(path_parts);
	g_strfreev(pattern_parts);
	g_free(rooted);
	return matches;
}

static void apply_word(enum attribute *attribute, const char *name, struct span word)
{
	enum attribute state = span_skip(&word, "-")   ? ATTRIBUTE_UNSET
			       : span_skip(&word, "!") ? ATTRIBUTE_UNSPECIFIED
						       : ATTRIBUTE_SET;

	if (span_equal(span_cut(&word, '='), span_of(name)))
		*attribute = span_is_among(word, "false") ? ATTRIBUTE_UNSET : state;
}

void path_attributes_apply(struct path_attributes *attributes, struct span file, const char *path)
{
	while (file.len) {
		struct span line = span_trim(span_cut(&file, '\n'));
		char *copy, **words;

		if (span_starts_with(line, "#") || !memmem(line.at, line.len, "linguist-", 9))
			continue;
		copy = g_strndup(line.at, line.len);
		words = g_strsplit_set(copy, " \t", 0);
		if (words[0] && pattern_matches(words[0], path)) {
			for (char **word = words + 1; *word; word++) {
				apply_word(&attributes->generated, "linguist-generated",
					   span_of(*word));
				apply_word(&attributes->vendored, "linguist-vendored",
					   span_of(*word));
			}
		}
		g_strfreev(words);
		g_free(copy);
	}
}
