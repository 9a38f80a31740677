/* The lines of one file that hold a call's "text", listed under the file's name. */
#ifndef BUGBORN_TOOLS_MATCHES_H
#define BUGBORN_TOOLS_MATCHES_H

#include "tools/call.h"

struct file_matches {
	GString *out; /* The call's, unless it is replaced. */
	const char *path, *text;
	size_t count, limit;
};

struct file_matches matches_begin(const struct tool_call *call, const char *path);

/* `prefix` goes before each line's number. */
void matches_add(struct file_matches *matches, const char *prefix, uint32_t line, struct span code);

/* Add those of the lines that hold the text. */
void matches_add_lines(struct file_matches *matches, const char *prefix, const struct text *text,
		       struct line_range lines);
void matches_end(const struct file_matches *matches);

static inline bool span_holds(struct span text, const char *part)
{
	return text.len && memmem(text.at, text.len, part, strlen(part));
}

#endif
