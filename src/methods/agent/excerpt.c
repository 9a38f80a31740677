/*
 * The part of a candidate's diff that bears on the bug. Each changed row gets a score: for being an
 * earlier form of a line at or near the fix, for lying in a function that the fix changes, and for
 * the names that it shares with the fix. The best are shown with their surroundings until the
 * tokens are spent.
 */
#include "llm/prompt.h"
#include "methods/agent/material.h"
#include "syntax/heading.h"
#include "tools/diff_rows.h"

enum {
	MAX_OTHER_FILES = 40, /* That are read, beyond those in which the fix's lines were. */
	HEADING_TOKENS = 30,
	EXCERPT_CONTEXT = 2,
};

static const double CENTRAL_SCORE = 3, CONTEXT_SCORE = 0.3, FUNCTION_SCORE = 0.5;
static const double LEAST_SCORE = 0.45;
static const double OTHER_FILE_FACTOR = 0.8;

struct excerpt_file {
	struct edit edit;
	row_vec rows;
};

struct scored_row {
	double score;
	uint32_t file, row;
};

struct commit_excerpt {
	const struct material *material;
	VEC(struct excerpt_file) files;
	VEC(struct scored_row) ranking;
	size_t changed_tokens; /* Of all that it removes and adds. */
};

static const struct step *step_by(const struct chain *chain, change_no change)
{
	vec_each (step, &chain->steps)
		if (step->change == change)
			return step;
	return NULL;
}

static bool is_near_fix(const struct material *material, change_no change)
{
	const struct history *history = material->inquiry->history;
	const char *path = history_path(history, history_change(history, change)->path);

	vec_each (shown, &material->files)
		if (!shown->is_aside && g_str_equal(shown->file->before.path, path))
			return true;
	vec_each (chain, &material->chains)
		if (step_by(chain, change))
			return true;
	return false;
}

/* Add to the scores of the old and new text's lines. */
static void score_steps(double *old, double *new, const struct material *material, change_no change,
			const struct edit *edit)
{
	vec_each (chain, &material->chains) {
		const struct step *step = step_by(chain, change);
		double score = chain_is_central(chain) ? CENTRAL_SCORE : CONTEXT_SCORE;

		if (!step)
			continue;
		score *= chain->start.kind == START_REMOVED ? 2 : 1;
		/* A line that is still as it was written is in the fix's diff already. */
		new[step->line] += chain->steps.len > 1 ? score : score / 2;
		if (step->line_change != LINE_NEW && oid_equal(&step->source.blob, &edit->old.blob))
			old[step->source_line] += score;
	}
}

/* Everything includes the same few files, so that says nothing of a commit. */
static bool line_is_import(struct span line)
{
	line = span_trim(line);
	return span_starts_with(line, "#include") || span_starts_with(line, "import ");
}

/* `*is_inside` says whether the rows so far end in a function that the fix changes or names. */
static void pass_heading(bool *is_inside, const struct material *material, struct span line)
{
	struct heading heading;

	if (line.len && !g_ascii_isspace(line.at[0]) && heading_read(&heading, line))
		*is_inside = material_names(material, heading.name);
	else if (span_starts_with(line, "}"))
		*is_inside = false;
}

static void score_rows(struct commit_excerpt *excerpt, change_no change, double factor)
{
	const struct excerpt_file *file = vec_last(&excerpt->files);
	double *old = g_new0(double, file->edit.old.lines + 1);
	double *new = g_new0(double, file->edit.new.lines + 1);
	bool is_inside = false;

	score_steps(old, new, excerpt->material, change, &file->edit);
	for (uint32_t i = 0; i < file->rows.len; i++) {
		const struct diff_row *row = &file->rows.at[i];
		struct span line = row_text(&file->edit, row);
		double score;

		pass_heading(&is_inside, excerpt->material, line);
		if (row->mark == ' ')
			continue;
		score = (line_is_import(line) ? 0 : material_relevance(excerpt->material, line)) +
			(is_inside ? FUNCTION_SCORE : 0) +
			(row->mark == '-' ? old[row->old] : new[row->new]);
		vec_push(&excerpt->ranking,
			 (struct scored_row){ factor * score, excerpt->files.len - 1, i });
		excerpt->changed_tokens += tokens_in(line);
	}
	g_free(old);
	g_free(new);
}

static void add_change(struct commit_excerpt *excerpt, change_no number, double factor)
{
	struct inquiry *inquiry = excerpt->material->inquiry;
	const struct change *change = history_change(inquiry->history, number);
	struct excerpt_file file = { 0 };

	if (edit_from_parent(&file.edit, NULL, &inquiry->reader, change, 0, NULL) != BUGBORN_OK ||
	    edit_load(&file.edit, &inquiry->reader, NULL) != BUGBORN_OK) {
		edit_release(&file.edit);
		return;
	}
	rows_of_edit(&file.rows, &file.edit);
	vec_push(&excerpt->files, file);
	score_rows(excerpt, number, factor);
}

/* A version file changes with every release, and shares its numbers with any message. */
static bool is_worth_reading(const char *path)
{
	return !path_is_ancillary(path) && !span_is_among(path_stem(path), "version ver") &&
	       !g_str_has_suffix(path, "ver.h");
}

static void add_changes(struct commit_excerpt *excerpt, const struct history_commit *entry)
{
	const struct history *history = excerpt->material->inquiry->history;
	u32_vec others = { 0 };

	for (change_no i = entry->first_change; i < entry->first_change + entry->change_count; i++)
		if (is_near_fix(excerpt->material, i))
			add_change(excerpt, i, 1);
		else if (is_worth_reading(history_path(history, history_change(history, i)->path)))
			vec_push(&others, i);
	for (size_t i = 0; i < MIN(others.len, MAX_OTHER_FILES); i++)
		add_change(excerpt, others.at[i], OTHER_FILE_FACTOR);
	vec_release(&others);
}

static int best_first(const void *first, const void *second)
{
	const struct scored_row *a = first, *b = second;

	if (a->score != b->score)
		return ORDER(b->score, a->score);
	return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->row, b->row);
}

/* Show some rows, if they fit. Returns the tokens that are left. */
static size_t show_rows(struct excerpt_file *file, struct line_range around, size_t tokens)
{
	bool stands_alone = true;
	size_t cost = 0;

	for (uint32_t i = around.first; i < around.end; i++)
		if (file->rows.at[i].is_shown)
			stands_alone = false;
		else
			cost += 1 + tokens_in(row_text(&file->edit, &file->rows.at[i]));
	cost += stands_alone ? HEADING_TOKENS : 0;
	if (cost > tokens)
		return tokens;
	for (uint32_t i = around.first; i < around.end; i++)
		file->rows.at[i].is_shown = true;
	return tokens - cost;
}

/* With its surroundings; a row that matters much is shown without them rather than not at all. */
static size_t show_row(struct excerpt_file *file, const struct scored_row *scored, size_t tokens)
{
	struct line_range alone = { scored->row, scored->row + 1 };

	tokens = show_rows(file, rows_around(&file->rows, scored->row, EXCERPT_CONTEXT), tokens);
	if (scored->score >= 1 && !file->rows.at[scored->row].is_shown)
		tokens = show_rows(file, range_widen(alone, 1, file->rows.len), tokens);
	return tokens;
}

/* Returns how many changed rows are then shown. */
static size_t choose_rows(struct commit_excerpt *excerpt, size_t tokens)
{
	bool is_small = 2 * excerpt->changed_tokens < tokens;
	size_t shown = 0;

	vec_sort(&excerpt->ranking, best_first);
	vec_each (scored, &excerpt->ranking)
		if (is_small || scored->score >= LEAST_SCORE)
			tokens = show_row(&excerpt->files.at[scored->file], scored, tokens);
	vec_each (scored, &excerpt->ranking)
		shown += excerpt->files.at[scored->file].rows.at[scored->row].is_shown;
	return shown;
}

void view_excerpt(GString *out, const struct material *material, commit_no commit, size_t tokens)
{
	const struct history_commit *entry = history_commit(material->inquiry->history, commit);
	struct commit_excerpt excerpt = { material };
	size_t shown;

	add_changes(&excerpt, entry);
	shown = choose_rows(&excerpt, tokens);
	vec_each (file, &excerpt.files) {
		view_rows(out, material->inquiry->repo, &file->edit, &file->rows);
		vec_release(&file->rows);
		edit_release(&file->edit);
	}
	if (shown < excerpt.ranking.len)
		g_string_append_printf(out, "[and %zu more lines; files changed: %u]\n",
				       excerpt.ranking.len - shown, entry->change_count);
	vec_release(&excerpt.files);
	vec_release(&excerpt.ranking);
}
