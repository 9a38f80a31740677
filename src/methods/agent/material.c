#include "methods/agent/material.h"

#include <math.h>

#include "crash/long_log.h"
#include "diff/words.h"
#include "llm/prompt.h"
#include "message/mask.h"
#include "methods/agent/briefing.h"
#include "syntax/heading.h"
#include "syntax/lexer.h"
#include "tools/tools.h"

enum {
	LONGEST_REACH = 36, /* Lines around a hunk, within its function. */
	MAX_ASIDES = 2,
	MAX_TRACED_LINES = 600,
	MAX_LETTERS = 18,
	MAX_WORDS_A_LINE = 32,
	HALVING_USES = 12, /* A word that the fixed files have so often weighs half. */
};

/* How telling a word is, in percent, if it is rare. */
enum {
	WEIGHT_CHANGED = 100,
	WEIGHT_MENTIONED = 80,
	WEIGHT_FUNCTION = 60,
};

/* Files */

/* The copies of a fix on several branches make the same edits. */
static bool is_shown_already(const struct material *material, const struct edit *edit)
{
	vec_each (shown, &material->files)
		if (g_str_equal(shown->file->edit.new.path, edit->new.path) &&
		    edit_id(&shown->file->edit) == edit_id(edit))
			return true;
	return false;
}

/* Without a fix, an inquiry's files are those that a report points at. */
static bool is_unchanged(const struct edit *edit)
{
	return oid_equal(&edit->old.blob, &edit->new.blob) &&
	       g_str_equal(edit->old.path, edit->new.path);
}

static void add_file(struct material *material, const struct fix_file *file, size_t max_files)
{
	bool is_aside = material->files.len && file->role > PATH_BUILD &&
			file->role > material->files.at[0].file->role;
	size_t asides = 0;

	vec_each (shown, &material->files)
		asides += shown->is_aside;
	if (material->files.len == max_files || asides == MAX_ASIDES)
		material->files_left_out++;
	else
		vec_push(&material->files, (struct shown_file){ file, .is_aside = is_aside });
}

static void choose_files(struct material *material, size_t max_files)
{
	for (enum path_role role = 0; role < PATH_ROLES; role++)
		vec_each (file, &material->inquiry->files)
			if (file->role == role && !is_unchanged(&file->edit) &&
			    !is_shown_already(material, &file->edit))
				add_file(material, file, max_files);
}

bool material_shows(const struct material *material, const char *path, uint32_t line)
{
	vec_each (shown, &material->files)
		if (g_str_equal(shown->file->before.path, path) && ranges_have(&shown->lines, line))
			return true;
	return false;
}

/* Returns the tokens of the code that is then shown. */
static size_t choose_lines(struct material *material, uint32_t reach)
{
	GString *diff = g_string_new("");
	size_t tokens;

	vec_each (shown, &material->files) {
		shown->lines.len = 0;
		if (shown->is_aside) {
			ranges_around_hunks(&shown->lines, &shown->file->edit);
			continue;
		}
		ranges_around_functions(&shown->lines, shown->file, reach);
		view_edit(diff, &shown->file->edit, &shown->lines);
	}
	tokens = tokens_in(span_of(diff->str));
	g_string_free(diff, TRUE);
	return tokens;
}

/* Chains */

static void add_central_lines(start_vec *starts, const struct fix_file *file)
{
	starts_add_removed(starts, file, true);
	for (uint32_t i = 0; i < file->edit.hunk_count; i++)
		if (!range_len(file->edit.hunks[i].old))
			starts_add_anchors(starts, file, i);
}

static void add_context(start_vec *starts, const struct shown_file *shown)
{
	const struct traced_file *file = &shown->file->before;

	vec_each (range, &shown->lines)
		for (uint32_t line = range->first; line < range->end; line++)
			if (line_is_meaningful(file, line))
				vec_push(starts, (struct start){ file, line, START_CONTEXT, NONE });
}

static void free_traced_file(void *file)
{
	traced_file_release(file);
	g_free(file);
}

/* NULL for one that is not worth tracing, or cannot be read. */
static const struct traced_file *file_at(struct material *material, const char *path)
{
	struct inquiry *inquiry = material->inquiry;
	struct traced_file *other;
	commit_no commit;

	vec_each (shown, &material->files)
		if (g_str_equal(shown->file->before.path, path))
			return shown->is_aside ? NULL : &shown->file->before;
	if (path_is_ancillary(path))
		return NULL;
	for (guint i = 0; i < material->other_files->len; i++) {
		other = material->other_files->pdata[i];
		if (g_str_equal(other->path, path))
			return other;
	}
	if (tools_resolve(&commit, inquiry, "", NULL) != BUGBORN_OK)
		return NULL;
	other = g_new(struct traced_file, 1);
	if (traced_file_read(other, &inquiry->reader, commit, path, NULL) != BUGBORN_OK) {
		free_traced_file(other);
		return NULL;
	}
	g_ptr_array_add(material->other_files, other);
	return other;
}

static void add_evidence(start_vec *starts, struct material *material,
			 const struct answer_candidate *candidate)
{
	vec_each (evidence, &candidate->evidence) {
		const struct traced_file *file =
			evidence->path && evidence->line ? file_at(material, evidence->path) : NULL;

		if (file && evidence->line <= file->text->lines)
			vec_push(starts,
				 (struct start){ file, evidence->line - 1, START_BELOW, NONE });
	}
}

static size_t candidates_shown(const struct material *material)
{
	return MIN(material->inquiry->answer->candidates.len, BRIEFING_CANDIDATES);
}

static bugborn_status trace_lines(struct material *material, bugborn_error *err)
{
	start_vec starts = { 0 };
	bugborn_status status;

	for (size_t i = 0; i < candidates_shown(material); i++)
		add_evidence(&starts, material, &material->inquiry->answer->candidates.at[i]);
	vec_each (shown, &material->files)
		if (!shown->is_aside)
			add_central_lines(&starts, shown->file);
		else if (shown->file->role == PATH_TEST)
			starts_add_removed(&starts, shown->file, true);
	vec_each (shown, &material->files)
		if (!shown->is_aside)
			add_context(&starts, shown);
	starts.len = MIN(starts.len, MAX_TRACED_LINES);
	starts_make_distinct(&starts);
	status = chains_trace(&material->chains, material->inquiry, &starts, &tools_policy, err);
	vec_release(&starts);
	return status;
}

/* Letters */

char material_letter(const struct material *material, commit_no commit)
{
	for (size_t i = 0; i < material->commits.len; i++)
		if (material->commits.at[i] == commit)
			return (char)('A' + i);
	return 0;
}

static void give_letter(struct material *material, commit_no commit)
{
	if (material->commits.len < MAX_LETTERS && !material_letter(material, commit) &&
	    inquiry_may_name(material->inquiry, commit))
		vec_push(&material->commits, commit);
}

static void give_letters(struct material *material)
{
	const struct inquiry *inquiry = material->inquiry;

	for (size_t i = 0; i < candidates_shown(material); i++) {
		struct oid id;

		oid_parse(&id, span_of(inquiry->answer->candidates.at[i].public.commit));
		vec_push(&material->commits, history_find_commit(inquiry->history, &id));
	}
	for (enum start_kind kind = START_REMOVED; kind < START_CONTEXT; kind++)
		vec_each (chain, &material->chains)
			vec_each (step, &chain->steps)
				if (chain->start.kind == kind && !step_is_cosmetic(step))
					give_letter(material, step->commit);
}

/* Words */

static unsigned weight_of(const struct material *material, uint32_t word)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(material->weights, GUINT_TO_POINTER(word)));
}

static void raise_weight(struct material *material, struct span word, unsigned weight)
{
	uint32_t hash = word_hash(word);

	g_hash_table_insert(material->weights, GUINT_TO_POINTER(hash),
			    GUINT_TO_POINTER(MAX(weight, weight_of(material, hash))));
}

static void weigh_prose(struct material *material, const char *prose)
{
	struct span all = span_of(prose ? prose : "");

	for (struct span rest = all, word; word_next(&word, &rest);)
		if (word_looks_like_code(word, all))
			raise_weight(material, word, WEIGHT_MENTIONED);
}

static void weigh_lines(struct material *material, const struct fix_file *file,
			const struct text *text, struct outline *outline, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		for (struct span rest = text_line(text, line), word;
		     outline_is_code(outline, line) && word_next(&word, &rest);)
			if (!file->language || !lexer_is_keyword(word, file->language))
				raise_weight(material, word, WEIGHT_CHANGED);
}

static void weigh_changes(struct material *material, const struct fix_file *file)
{
	for (uint32_t i = 0; i < file->edit.hunk_count; i++) {
		const struct hunk *hunk = &file->edit.hunks[i];
		struct definition around;

		weigh_lines(material, file, file->edit.old.text, file->before.outline, hunk->old);
		weigh_lines(material, file, file->edit.new.text, file->after, hunk->new);
		if (hunk_definition(&around, file, hunk) && around.name.len)
			raise_weight(material, around.name, WEIGHT_FUNCTION);
	}
}

/* A word that is all over the fixed files, as `ret` or `dev` may be, tells little. */
static void discount_common_words(struct material *material)
{
	u32_vec uses = { 0 };

	vec_each (shown, &material->files) {
		const struct text *text = shown->file->edit.old.text;

		for (struct span rest = { text->data, text->size }, word; word_next(&word, &rest);)
			if (weight_of(material, word_hash(word)))
				vec_push(&uses, word_hash(word));
	}
	u32_vec_sort(&uses);
	for (size_t first = 0, end; first < uses.len; first = end) {
		uint32_t word = uses.at[first];

		end = u32_lower_bound(uses.at, uses.len, word + 1);
		g_hash_table_insert(
			material->weights, GUINT_TO_POINTER(word),
			GUINT_TO_POINTER(lround(weight_of(material, word) /
						(1 + (double)(end - first) / HALVING_USES))));
	}
	vec_release(&uses);
}

static void weigh_words(struct material *material)
{
	weigh_prose(material, material->inquiry->message);
	weigh_prose(material, material->report);
	vec_each (shown, &material->files)
		if (!shown->is_aside)
			weigh_changes(material, shown->file);
	discount_common_words(material);
}

bool material_names(const struct material *material, struct span function)
{
	return weight_of(material, word_hash(function)) >= WEIGHT_FUNCTION / 2;
}

double material_relevance(const struct material *material, struct span line)
{
	u32_vec words = { 0 };
	unsigned sum = 0;

	for (struct span word; words.len < MAX_WORDS_A_LINE && word_next(&word, &line);)
		vec_push(&words, word_hash(word));
	u32_vec_make_set(&words);
	vec_each (word, &words)
		sum += weight_of(material, *word);
	vec_release(&words);
	return sum / 100.0;
}

static char *masked_report(const char *report)
{
	GString *failures = log_failures(span_of(report));
	char *masked = mask_message(failures->str);

	g_string_free(failures, TRUE);
	return masked;
}

bugborn_status material_gather(struct material *out, struct inquiry *inquiry, size_t fix_tokens,
			       size_t max_files, bugborn_error *err)
{
	uint32_t reach = LONGEST_REACH;
	bugborn_status status;

	*out = (struct material){ inquiry,
				  .other_files = g_ptr_array_new_with_free_func(free_traced_file),
				  .weights = g_hash_table_new(NULL, NULL) };
	if (inquiry->query->report)
		out->report = masked_report(inquiry->query->report);
	choose_files(out, max_files);
	while (choose_lines(out, reach) > fix_tokens && reach > VIEW_CONTEXT)
		reach = MAX(reach * 2 / 3, VIEW_CONTEXT);
	status = trace_lines(out, err);
	give_letters(out);
	weigh_words(out);
	return status;
}

void material_release(struct material *material)
{
	vec_each (shown, &material->files)
		vec_release(&shown->lines);
	vec_release(&material->files);
	g_free(material->report);
	chains_release(&material->chains);
	g_ptr_array_unref(material->other_files);
	first_releases_release(&material->releases);
	vec_release(&material->commits);
	g_hash_table_unref(material->weights);
}
