/* The tools that show a function: at one commit, or through its history. */
#include "syntax/definition.h"
#include "tools/call.h"
#include "tools/range_history.h"

enum {
	MAX_REMOVED_LINES = 12, /* Shown of one hunk in a history, beyond the function's length. */
};

/* The call's function, in its file. The caller releases `file`, unless this fails. */
static bugborn_status read_function(struct definition *out, struct traced_file *file,
				    struct tool_call *call, bugborn_error *err)
{
	const char *wanted = argument_string(call->arguments, "function");
	bugborn_status status = call_read_file(file, call, err);

	if (status != BUGBORN_OK ||
	    definition_named(out, file->text, file->outline, span_of(wanted)))
		return status;
	error_set(err, "no definition of '%.100s' is in '%.200s' at that commit", wanted,
		  file->path);
	error_hint(err,
		   "give its bare name or a line in it; first_commit finds where a name began");
	traced_file_release(file);
	return BUGBORN_ENOTFOUND;
}

/* Its history */

/* A hunk may remove far more than the function, such as its whole file. */
static bool view_step(const struct range_step *step, void *payload)
{
	struct tool_call *call = payload;

	view_commit(call->out, call->inquiry, step->commit);
	g_string_append_c(call->out, '\n');
	view_name(call->out, step->edit);
	vec_each (whole, &step->hunks) {
		struct hunk hunk = *whole;

		hunk.old.end = MIN(hunk.old.end,
				   hunk.old.first + range_len(step->new) + MAX_REMOVED_LINES);
		view_hunk(call->out, step->edit, &hunk);
		g_string_append(call->out,
				hunk.old.end < whole->old.end ? "[it removes more]\n" : "");
	}
	g_string_append_c(call->out, '\n');
	return call_goes_on(call);
}

bugborn_status tool_function_history(struct tool_call *call, bugborn_error *err)
{
	struct definition function;
	struct traced_file file;
	bugborn_status status = read_function(&function, &file, call, err);

	if (status != BUGBORN_OK)
		return status;
	if (!range_history(call->inquiry, &file, function.lines, function.name, view_step, call))
		g_string_append(call->out, CUT_NOTE);
	traced_file_release(&file);
	return BUGBORN_OK;
}

/* Beside its parent's */

/* Unchanged lines are shown as the commit has them. */
static void view_beside(GString *out, const struct former_lines *former, const struct text *text,
			struct line_range lines)
{
	hunk_vec hunks = { 0 };
	uint32_t next = lines.first;

	diff_ranges(&hunks, former->side.text, former->lines, text, lines);
	g_string_append(out, hunks.len ? "" : "[the same as in its parent]\n");
	vec_each (hunk, &hunks) {
		view_marked(out, ' ', text, (struct line_range){ next, hunk->new.first });
		view_marked(out, '-', former->side.text, hunk->old);
		view_marked(out, '+', text, hunk->new);
		next = hunk->new.end;
	}
	view_marked(out, ' ', text, (struct line_range){ next, lines.end });
	vec_release(&hunks);
}

static void view_function(struct tool_call *call, const struct traced_file *file,
			  const struct definition *function, edit_vec *edits)
{
	struct former_lines former;

	if (!former_function_find(&former, call->inquiry, edits, file->path, function->lines,
				  function->name)) {
		g_string_append(call->out, "[the same as in its parent]\n");
		view_marked(call->out, ' ', file->text, function->lines);
		return;
	}
	if (!former.side.text)
		g_string_append(call->out, "[its parent has no such function]\n");
	else if (!g_str_equal(former.side.path, file->path))
		g_string_append_printf(call->out, "[its parent has it in %s]\n", former.side.path);
	view_beside(call->out, &former, file->text, function->lines);
}

bugborn_status tool_show_function(struct tool_call *call, bugborn_error *err)
{
	struct inquiry *inquiry = call->inquiry;
	struct definition function;
	struct traced_file file;
	edit_vec edits = { 0 };
	GStringChunk *paths;
	bugborn_status status = read_function(&function, &file, call, err);

	if (status != BUGBORN_OK)
		return status;
	paths = g_string_chunk_new(1024);
	view_commit(call->out, inquiry, call->commit);
	g_string_append_printf(call->out, "\nfile %s, from line %u\n", file.path,
			       function.lines.first + 1);
	if (history_commit(inquiry->history, call->commit)->gap ||
	    edits_of_commit(&edits, paths, &inquiry->reader, call->commit, NULL) != BUGBORN_OK) {
		view_marked(g_string_append(call->out, CUT_NOTE), ' ', file.text, function.lines);
	} else {
		edits_pair_renames(&edits, &inquiry->reader);
		view_function(call, &file, &function, &edits);
	}
	edits_release(&edits);
	g_string_chunk_free(paths);
	traced_file_release(&file);
	return BUGBORN_OK;
}
