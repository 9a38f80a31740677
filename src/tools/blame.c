/* The tools that trace lines: one, a range, or all that use a name. */
#include "diff/words.h"
#include "tools/call.h"

enum {
	MAX_BLAMED_LINES = 400,
	USUAL_BLAMED_LINES = 30,
	MAX_USES = 60,
	MAX_USING_FILES = 300,
};

const struct trace_policy tools_policy = {
	{ LINE_RESPACED | LINE_MOVED | LINE_REFACTORED | LINE_CHANGED | LINE_CARRIED, 0.75, 0.5 }
};

const char *step_verb(const struct step *step)
{
	switch (step->line_change) {
	case LINE_NEW:
		return "wrote";
	case LINE_RESPACED:
		return "reformatted";
	case LINE_MOVED:
		return "moved";
	case LINE_REFACTORED:
		return "refactored";
	case LINE_CARRIED:
		return "moved and changed";
	default:
		return "changed";
	}
}

const char *step_path(const struct inquiry *inquiry, const struct step *step)
{
	return history_path(inquiry->history, history_change(inquiry->history, step->change)->path);
}

struct text *step_text(struct inquiry *inquiry, const struct step *step)
{
	const struct change *change = history_change(inquiry->history, step->change);
	struct text *text;

	reader_text(&text, &inquiry->reader, step_path(inquiry, step), &change->blob, NULL);
	return text;
}

/* Trace at most `count` lines from the call's "line" on. Release both results, even on failure. */
static bugborn_status trace_lines(chain_vec *out, struct traced_file *file, struct tool_call *call,
				  uint32_t count, bugborn_error *err)
{
	uint32_t first = argument_number(call->arguments, "line") - 1;
	bugborn_status status = call_read_file(file, call, err);
	start_vec starts = { 0 };

	if (status != BUGBORN_OK)
		return status;
	if (first >= file->text->lines)
		return error_fail(err, BUGBORN_EINVALID, "'%.200s' has only %u lines", call->path,
				  file->text->lines);
	for (uint32_t line = first; line < MIN(first + count, file->text->lines); line++)
		vec_push(&starts, (struct start){ file, line, START_CONTEXT, NONE });
	status = chains_trace(out, call->inquiry, &starts, &tools_policy, err);
	vec_release(&starts);
	return status;
}

/* One line */

static void view_step(struct tool_call *call, const struct step *step)
{
	struct text *text = step_text(call->inquiry, step);

	view_commit(call->out, call->inquiry, step->commit);
	g_string_append_printf(call->out, "\n  %s %s:%u: ", step_verb(step),
			       step_path(call->inquiry, step), step->line + 1);
	view_line(call->out,
		  text ? span_trim(text_line(text, step->line)) : span_of("[unreadable]"));
	text_unref(text);
}

bugborn_status tool_line_history(struct tool_call *call, bugborn_error *err)
{
	struct traced_file file;
	chain_vec chains = { 0 };
	bugborn_status status = trace_lines(&chains, &file, call, 1, err);

	vec_each (chain, &chains) {
		vec_each (step, &chain->steps)
			if (call_goes_on(call))
				view_step(call, step);
		g_string_append(call->out, chain->is_cut ? CUT_NOTE : "");
	}
	chains_release(&chains);
	traced_file_release(&file);
	return status;
}

/* A range */

/* Each is NONE if history is cut before it. */
struct authors {
	commit_no changer, writer;
};

static struct authors authors_of(const struct chain *chain)
{
	struct authors authors = { NONE, NONE };

	vec_each (step, &chain->steps)
		if (authors.changer == NONE && !step_is_cosmetic(step))
			authors.changer = step->commit;
	if (!chain->is_cut && chain->steps.len)
		authors.writer = vec_last(&chain->steps)->commit;
	return authors;
}

/* In full the first time, and then by its hash alone. */
static void view_commit_once(struct tool_call *call, u32_vec *seen, commit_no commit)
{
	if (commit == NONE) {
		g_string_append(call->out, CUT_NOTE);
		return;
	}
	if (u32_set_has(seen, commit))
		view_hash(call->out, call->inquiry, commit);
	else
		view_commit(call->out, call->inquiry, commit);
	g_string_append_c(call->out, '\n');
	vec_push(seen, commit);
	u32_vec_make_set(seen);
}

/* Blank lines and braces, whose history says little, go with the line above. */
static void view_blame(struct tool_call *call, const chain_vec *chains)
{
	struct authors above = { NONE, NONE };
	u32_vec seen = { 0 };

	vec_each (chain, chains) {
		const struct start *start = &chain->start;
		struct authors authors = authors_of(chain);
		struct span code = text_line(start->file->text, start->line), rest = code, word;

		if (chain == chains->at ||
		    (word_next(&word, &rest) &&
		     (authors.changer != above.changer || authors.writer != above.writer))) {
			view_commit_once(call, &seen, authors.changer);
			if (authors.writer != authors.changer) {
				g_string_append(call->out, "  first written by ");
				view_commit_once(call, &seen, authors.writer);
			}
			above = authors;
		}
		g_string_append_printf(call->out, "  %u: ", start->line + 1);
		view_line(call->out, code);
	}
	vec_release(&seen);
}

bugborn_status tool_blame(struct tool_call *call, bugborn_error *err)
{
	uint32_t first = argument_number(call->arguments, "line");
	uint32_t last = argument_number(call->arguments, "end");
	uint32_t count = last >= first ? last - first + 1 : USUAL_BLAMED_LINES;
	struct traced_file file;
	chain_vec chains = { 0 };
	bugborn_status status =
		trace_lines(&chains, &file, call, MIN(count, MAX_BLAMED_LINES), err);

	view_blame(call, &chains);
	if (count > MAX_BLAMED_LINES && chains.len == MAX_BLAMED_LINES)
		g_string_append_printf(call->out, "[stopped after %d lines]\n", MAX_BLAMED_LINES);
	chains_release(&chains);
	traced_file_release(&file);
	return status;
}

/* The uses of a name */

struct using_file {
	char *path;
	size_t nearness; /* To the fix's files; 0 for tests and documents. */
	struct traced_file file;
};

struct uses {
	struct tool_call *call;
	const char *name;
	VEC(struct using_file) files;
	start_vec starts;
	bool has_more;
};

static bool has_word(struct span text, const char *name)
{
	for (struct span word; word_next(&word, &text);)
		if (span_equal(word, span_of(name)))
			return true;
	return false;
}

static size_t nearness_to_fix(const struct inquiry *inquiry, const char *path)
{
	size_t shared = 0;

	vec_each (file, &inquiry->files)
		shared = MAX(shared, span_common_prefix(span_of(path), span_of(file->before.path)));
	return path_is_ancillary(path) ? 0 : shared + 1;
}

static bool add_using_file(const char *path, const struct text *text, void *payload)
{
	struct uses *uses = payload;

	if (has_word((struct span){ text->data, text->size }, uses->name))
		vec_push(&uses->files,
			 (struct using_file){ g_strdup(path),
					      nearness_to_fix(uses->call->inquiry, path) });
	return uses->files.len < MAX_USING_FILES;
}

static int nearest_first(const void *first, const void *second)
{
	const struct using_file *a = first, *b = second;

	return a->nearness != b->nearness ? ORDER(b->nearness, a->nearness)
					  : strcmp(a->path, b->path);
}

static void add_uses(struct uses *uses, struct using_file *using)
{
	struct traced_file *file = &using->file;

	if (traced_file_read(file, &uses->call->inquiry->reader, uses->call->commit, using->path,
			     NULL) != BUGBORN_OK)
		return;
	for (uint32_t line = 0; line < file->text->lines && !uses->has_more; line++) {
		if (!has_word(text_line(file->text, line), uses->name) ||
		    !outline_is_code(file->outline, line))
			continue;
		uses->has_more = uses->starts.len == MAX_USES;
		if (!uses->has_more)
			vec_push(&uses->starts, (struct start){ file, line, START_CONTEXT, NONE });
	}
}

/* The commit since which the line has had the name; NONE if history is cut before that. */
static commit_no commit_that_added(const struct uses *uses, const struct chain *chain)
{
	commit_no oldest = NONE;

	vec_each (step, &chain->steps) {
		struct text *text = step_text(uses->call->inquiry, step);
		bool has_it = text && has_word(text_line(text, step->line), uses->name);

		text_unref(text);
		if (!has_it)
			return oldest;
		oldest = step->commit;
	}
	return chain->is_cut ? NONE : oldest;
}

static void view_use(struct tool_call *call, const struct chain *chain, commit_no added_by)
{
	const struct start *start = &chain->start;
	commit_no changer = authors_of(chain).changer;

	g_string_append_printf(call->out, "  %s:%u", start->file->path, start->line + 1);
	view_place(call->out, start->file->outline, start->line);
	view_line(g_string_append(call->out, "    "),
		  span_trim(text_line(start->file->text, start->line)));
	if (changer != NONE && changer != added_by) {
		view_commit(g_string_append(call->out, "    last changed by "), call->inquiry,
			    changer);
		g_string_append_c(call->out, '\n');
	}
}

static void view_uses(const struct uses *uses, const chain_vec *chains)
{
	u32_vec added_by = { 0 }, commits = { 0 }, seen = { 0 };
	bool is_cut = false;

	vec_each (chain, chains) {
		commit_no commit = commit_that_added(uses, chain);

		vec_push(&added_by, commit);
		is_cut |= commit == NONE;
		if (commit != NONE)
			vec_push(&commits, commit);
	}
	u32_vec_make_set(&commits);
	history_sort_newest_first(uses->call->inquiry->history, &commits);
	if (is_cut)
		vec_push(&commits, NONE);
	vec_each (commit, &commits) {
		view_commit_once(uses->call, &seen, *commit);
		for (size_t i = 0; i < added_by.len; i++)
			if (added_by.at[i] == *commit)
				view_use(uses->call, &chains->at[i], *commit);
	}
	vec_release(&seen);
	vec_release(&commits);
	vec_release(&added_by);
}

bugborn_status tool_use_history(struct tool_call *call, bugborn_error *err)
{
	struct uses uses = { call, argument_string(call->arguments, "name") };
	chain_vec chains = { 0 };
	bugborn_status status;

	if (!has_word(span_of(uses.name), uses.name))
		return error_fail(err, BUGBORN_EINVALID,
				  "'name' must be one bare name; grep finds any text");
	status = call_search_files(call, uses.name, add_using_file, &uses, err);
	vec_sort(&uses.files, nearest_first);
	for (size_t i = 0; i < uses.files.len && !uses.has_more; i++)
		add_uses(&uses, &uses.files.at[i]);
	if (uses.has_more || uses.files.len == MAX_USING_FILES)
		g_string_append(call->out, "[only some of the uses: give a narrower path]\n");
	if (status == BUGBORN_OK)
		status = chains_trace(&chains, call->inquiry, &uses.starts, &tools_policy, err);
	view_uses(&uses, &chains);
	chains_release(&chains);
	vec_each (using, &uses.files) {
		traced_file_release(&using->file);
		g_free(using->path);
	}
	vec_release(&uses.files);
	vec_release(&uses.starts);
	return status;
}
