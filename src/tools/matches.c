#include "tools/matches.h"

/* So that one table or one sweeping change cannot fill a page, unless its file was asked for. */
enum {
	MAX_LINES_A_FILE = 8
};

struct file_matches matches_begin(const struct tool_call *call, const char *path)
{
	return (struct file_matches){ call->out, path, argument_string(call->arguments, "text"),
				      .limit = g_str_equal(path, call->path) ? SIZE_MAX
									     : MAX_LINES_A_FILE };
}

void matches_add(struct file_matches *matches, const char *prefix, uint32_t line, struct span code)
{
	if (matches->count++ >= matches->limit)
		return;
	if (matches->count == 1)
		g_string_append_printf(matches->out, "file %s\n", matches->path);
	g_string_append_printf(matches->out, "  %s%u: ", prefix, line + 1);
	view_line(matches->out, span_trim(code));
}

void matches_add_lines(struct file_matches *matches, const char *prefix, const struct text *text,
		       struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		if (span_holds(text_line(text, line), matches->text))
			matches_add(matches, prefix, line, text_line(text, line));
}

void matches_end(const struct file_matches *matches)
{
	if (matches->count > matches->limit)
		g_string_append_printf(matches->out, "  [and %zu more]\n",
				       matches->count - matches->limit);
}
