/* Which files and hunks of a fix matter. */
#include "methods/auto/clues.h"

#include <math.h>

#include "corpus/mask.h"
#include "diff/similar.h"
#include "syntax/code.h"

enum {
	MAX_FILES = 32,
	MIN_PRINT_WEIGHT = 6
};

static bool has_part(const char *path, const char *const *parts)
{
	for (; *parts; parts++)
		if (strstr(path, *parts))
			return true;
	return false;
}

enum role role_of_path(const char *path)
{
	static const char *const logs[] = { "/changelog",     "/changes",  "/news",
					    "/release-notes", "/release_", "/relnotes",
					    "/authors",	      "/thanks",   "/.mailmap",
					    "/maintainers",   NULL };
	static const char *const docs[] = { "/doc/", "/docs/",	"/documentation/",
					    "/man/", "/readme", ".md$",
					    ".rst$", ".adoc$",	".txt$",
					    ".pod$", NULL };
	static const char *const tests[] = {
		"/test/", "/tests/",	   "/t/",	  "/testing/",	"/testsuite/",
		"/test_", "/test-",	   "_test.",	  "-test.",	".test.",
		".spec.", "/__tests__/",   "/topotests/", "test.java$", "tests.java$",
		".phpt$", "/conftest.py$", "/tox.ini$",	  "/testdata/", NULL
	};
	static const char *const builds[] = {
		"/makefile",  "/cmakelists.txt$", "/meson.build$",  "/kconfig",	    "/configure.",
		".mk$",	      ".cmake$",	  ".m4$",	    "/pom.xml$",    ".gradle$",
		"/setup.py$", "/pyproject.toml$", "/package.json$", "/cargo.toml$", "/go.mod$",
		NULL
	};
	char *marked = g_strconcat("/", path, "$", NULL), *lower = g_ascii_strdown(marked, -1);
	bool is_source = language_of_path(path) != NULL;
	enum role role = has_part(lower, tests)		       ? ROLE_TEST
			 : has_part(lower, builds)	       ? ROLE_BUILD
			 : !is_source && has_part(lower, logs) ? ROLE_LOG
			 : !is_source && has_part(lower, docs) ? ROLE_DOC
							       : ROLE_CODE;

	g_free(lower);
	g_free(marked);
	return role;
}

static bool only_imports(const struct text *text, struct line_range lines)
{
	for (uint32_t i = lines.first; i < lines.end; i++) {
		struct span line = span_trim(text_line(text, i));

		if (line.len && !span_starts_with(line, "#include") &&
		    !span_starts_with(line, "import ") && !span_starts_with(line, "use "))
			return false;
	}
	return true;
}

static bool same_code(const struct fix_file *file, const struct hunk *hunk)
{
	struct span old = code_from(file->edit.old.text, hunk->old, file->language);
	struct span new = code_from(file->edit.new.text, hunk->new, file->language);
	struct token a, b;

	while (code_next(&a, &old, file->language))
		if (!code_next(&b, &new, file->language) || !span_equal(a.text, b.text))
			return false;
	return !code_next(&b, &new, file->language);
}

/* `int ret;` or `struct foo *bar = NULL;`: a variable that the real change needs. */
static bool only_declares(const struct text *text, struct line_range lines,
			  const struct language *language)
{
	struct span rest = code_from(text, lines, language);
	struct token token;
	int words = 0;

	while (code_next(&token, &rest, language)) {
		if (token_is(&token, "=") && words >= 2 && code_next(&token, &rest, language))
			continue;
		if (token_is(&token, ";") && words >= 2)
			words = 0;
		else if (token.kind == TOKEN_WORD && !token_is(&token, "return") &&
			 !token_is(&token, "goto"))
			words++;
		else if (!token_is(&token, "*") && !token_is(&token, ","))
			return false;
	}
	return words == 0;
}

float hunk_weight(const struct fix_file *file, const struct hunk *hunk)
{
	if (!lines_hold_code(file->before, hunk->old) && !lines_hold_code(file->after, hunk->new))
		return 0;
	if (same_code(file, hunk) || (only_imports(file->edit.old.text, hunk->old) &&
				      only_imports(file->edit.new.text, hunk->new)))
		return 0.1F;
	if (file->edit.hunk_count > 1 &&
	    only_declares(file->edit.old.text, hunk->old, file->language) &&
	    only_declares(file->edit.new.text, hunk->new, file->language))
		return 0.3F;
	return 1;
}

static struct clue_file weigh_file(const struct fix_file *file)
{
	static const float by_role[] = { [ROLE_CODE] = 1,
					 [ROLE_BUILD] = 0.6F,
					 [ROLE_TEST] = 0.15F,
					 [ROLE_DOC] = 0.1F,
					 [ROLE_LOG] = 0.01F };
	float most = 0.05F; /* Of a file in which only comments change. */

	for (uint32_t i = 0; i < file->edit.hunk_count && most < 1; i++)
		most = fmaxf(most, hunk_weight(file, &file->edit.hunks[i]));
	return (struct clue_file){ file, most * by_role[role_of_path(file->edit.old.path)] };
}

static int weightiest_first(const void *first, const void *second)
{
	const struct clue_file *a = first, *b = second;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->file, b->file);
}

/* The same change in two copies of a fix is one clue. */
static bool is_repeat(const struct clues *clues, const struct edit *edit)
{
	vec_each (known, &clues->files)
		if (oid_equal(&known->file->edit.old.blob, &edit->old.blob) &&
		    oid_equal(&known->file->edit.new.blob, &edit->new.blob) &&
		    strcmp(known->file->edit.old.path, edit->old.path) == 0)
			return true;
	return false;
}

static void choose_files(struct clues *clues)
{
	struct inquiry *inquiry = clues->inquiry;
	float most;

	vec_each (file, &inquiry->files)
		if (!oid_is_zero(&file->edit.old.blob) && !is_repeat(clues, &file->edit))
			vec_push(&clues->files, weigh_file(file));
	vec_sort(&clues->files, weightiest_first);
	if (clues->files.len > MAX_FILES) {
		answer_warn(inquiry->answer, "limit", NULL,
			    "only %d of the fix's %zu files are traced, code first", MAX_FILES,
			    clues->files.len);
		clues->files.len = MAX_FILES;
	}
	most = clues->files.len ? clues->files.at[0].weight : 1;
	vec_each (file, &clues->files) {
		file->weight /= most;
		file->is_minor = file->weight < 0.5F;
	}
}

static void add_prints(u32_vec *out, const struct version *version)
{
	for (uint32_t i = 0; i < version->changed; i++)
		if (print_weight(version->prints[i]) >= MIN_PRINT_WEIGHT)
			vec_push(out, version->prints[i]);
}

float count_shared(const u32_vec *set, const struct version *side, const u32_vec *but)
{
	u32_vec shared = { 0 };
	float count;

	for (uint32_t i = 0; i < side->changed && set->len; i++)
		if (u32_set_has(set, side->prints[i]) && !u32_set_has(but, side->prints[i]))
			vec_push(&shared, side->prints[i]);
	u32_vec_make_set(&shared);
	count = shared.len;
	vec_release(&shared);
	return count;
}

void clues_gather(struct clues *out, struct inquiry *inquiry)
{
	*out = (struct clues){ inquiry, mask_message(inquiry->message) };
	choose_files(out);

	vec_each (file, &out->files) {
		if (file->is_minor)
			continue;
		add_prints(&out->added_prints, &file->file->edit.new);
		add_prints(&out->removed_prints, &file->file->edit.old);
	}
	u32_vec_make_set(&out->added_prints);
	u32_vec_make_set(&out->removed_prints);
	clues_add_keys(out);
	clues_add_lines(out);
	clues_add_definitions(out);
}

void clues_release(struct clues *clues)
{
	g_free(clues->message);
	vec_release(&clues->files);
	vec_release(&clues->hunk_weights);
	vec_release(&clues->keys);
	vec_release(&clues->starts);
	vec_release(&clues->lines);
	g_clear_pointer(&clues->other_files, g_ptr_array_unref);

	vec_release(&clues->added_prints);
	vec_release(&clues->removed_prints);
}
