/* Which files and hunks of a fix matter. */
#include "methods/auto/fix_features.h"

#include <math.h>

#include "diff/similar.h"
#include "syntax/code.h"

enum {
	MAX_FILES = 32,
	MIN_LINE_WEIGHT = 6
};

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
	struct scanner old = code_from(file->edit.old.text, hunk->old, file->language);
	struct scanner new = code_from(file->edit.new.text, hunk->new, file->language);
	struct token a, b;

	while (code_next(&a, &old))
		if (!code_next(&b, &new) || !span_equal(a.text, b.text))
			return false;
	return !code_next(&b, &new);
}

/* `int ret;` or `struct foo *bar = NULL;`: a variable that the real change needs. */
static bool only_declares(const struct text *text, struct line_range lines,
			  const struct language *language)
{
	struct scanner code = code_from(text, lines, language);
	struct token token;
	int words = 0;

	while (code_next(&token, &code)) {
		if (token_is(&token, "=") && words >= 2 && code_next(&token, &code))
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
	if (!lines_hold_code(file->before.outline, hunk->old) &&
	    !lines_hold_code(file->after, hunk->new))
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

static struct weighted_file weigh_file(const struct fix_file *file)
{
	static const float by_role[] = {
		[PATH_CODE] = 1,	  [PATH_BUILD] = 0.6F,	    [PATH_TEST] = 0.15F,
		[PATH_DOCUMENT] = 0.1F,	  [PATH_CHANGELOG] = 0.01F, [PATH_VENDORED] = 0.3F,
		[PATH_GENERATED] = 0.05F, [PATH_LOCK] = 0.02F
	};
	float most = 0.05F; /* Of a file in which only comments change. */

	for (uint32_t i = 0; i < file->edit.hunk_count && most < 1; i++)
		most = fmaxf(most, hunk_weight(file, &file->edit.hunks[i]));
	return (struct weighted_file){ file, most * by_role[file->role] };
}

static int weightiest_first(const void *first, const void *second)
{
	const struct weighted_file *a = first, *b = second;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->file, b->file);
}

/* The same change in two copies of a fix counts once. */
static bool is_repeat(const struct fix_features *fix, const struct edit *edit)
{
	vec_each (known, &fix->files)
		if (oid_equal(&known->file->edit.old.blob, &edit->old.blob) &&
		    oid_equal(&known->file->edit.new.blob, &edit->new.blob) &&
		    strcmp(known->file->edit.old.path, edit->old.path) == 0)
			return true;
	return false;
}

/* Where there is code, what a program made of it says nothing more, and only dilutes the shares. */
static void drop_derived(struct fix_features *fix)
{
	size_t kept = 0;

	vec_each (file, &fix->files)
		if (!kept ||
		    (file->file->role != PATH_GENERATED && file->file->role != PATH_LOCK) ||
		    fix->files.at[0].file->role > PATH_BUILD)
			fix->files.at[kept++] = *file;
	fix->files.len = kept;
}

/* Nearly every commit writes in a change log, so its history is long and says nothing of the code.
 */
static bool only_logs_changes(const struct inquiry *inquiry)
{
	vec_each (file, &inquiry->files)
		if (file->role != PATH_CHANGELOG)
			return false;
	return true;
}

static void choose_files(struct fix_features *fix)
{
	struct inquiry *inquiry = fix->inquiry;
	bool takes_logs = only_logs_changes(inquiry);
	float most;

	vec_each (file, &inquiry->files)
		if (!oid_is_zero(&file->edit.old.blob) &&
		    (takes_logs || file->role != PATH_CHANGELOG) && !is_repeat(fix, &file->edit))
			vec_push(&fix->files, weigh_file(file));
	vec_sort(&fix->files, weightiest_first);
	drop_derived(fix);
	fix->files.len = answer_limit(inquiry->answer, fix->files.len, MAX_FILES,
				      "files of the fix are traced, code first");
	most = fix->files.len ? fix->files.at[0].weight : 1;
	vec_each (file, &fix->files) {
		file->weight /= most;
		file->is_minor = file->weight < 0.5F;
	}
}

static void add_hashes(u32_vec *out, const struct edit_side *version)
{
	for (uint32_t i = 0; i < version->changed; i++)
		if (line_hash_weight(version->hashes[i]) >= MIN_LINE_WEIGHT)
			vec_push(out, version->hashes[i]);
}

float count_shared(const u32_vec *set, const struct edit_side *side, const u32_vec *but)
{
	u32_vec shared = { 0 };
	float count;

	for (uint32_t i = 0; i < side->changed && set->len; i++)
		if (u32_set_has(set, side->hashes[i]) && !u32_set_has(but, side->hashes[i]))
			vec_push(&shared, side->hashes[i]);
	u32_vec_make_set(&shared);
	count = shared.len;
	vec_release(&shared);
	return count;
}

float fix_path_nearness(const struct fix_features *fix, const char *path)
{
	float most = 0;

	vec_each (file, &fix->files) {
		struct span own = span_of(file->file->edit.old.path);

		if (!file->is_minor)
			most = fmaxf(most, (float)span_common_prefix(own, span_of(path)) / own.len);
	}
	return most;
}

void fix_features_read(struct fix_features *out, struct inquiry *inquiry)
{
	*out = (struct fix_features){ inquiry };
	choose_files(out);

	vec_each (file, &out->files) {
		if (file->is_minor)
			continue;
		add_hashes(&out->added_hashes, &file->file->edit.new);
		add_hashes(&out->removed_hashes, &file->file->edit.old);
	}
	u32_vec_make_set(&out->added_hashes);
	u32_vec_make_set(&out->removed_hashes);
	fix_add_keys(out);
	fix_add_lines(out);
	fix_add_definitions(out);
}

void fix_features_release(struct fix_features *fix)
{
	vec_release(&fix->files);
	vec_release(&fix->hunk_weights);
	vec_release(&fix->keys);
	vec_release(&fix->starts);
	vec_release(&fix->lines);
	g_clear_pointer(&fix->other_files, g_ptr_array_unref);

	vec_release(&fix->added_hashes);
	vec_release(&fix->removed_hashes);
}
