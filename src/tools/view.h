/* Code, diffs and commits as a model reads them. While a bug is judged, messages are masked. */
#ifndef BUGBORN_TOOLS_VIEW_H
#define BUGBORN_TOOLS_VIEW_H

#include "trace/inquiry.h"

enum {
	VIEW_CONTEXT = 3, /* Unchanged lines around a hunk. */
	VIEW_HASH = 12,
};

typedef VEC(struct line_range) range_vec;

/* Append a range that lies nowhere before the last, joining those that touch. */
void ranges_add(range_vec *ranges, struct line_range range);

bool ranges_have(const range_vec *ranges, uint32_t line);

/* Stretch a range to hold another. */
void range_cover(struct line_range *range, struct line_range more);

/* So many lines more on each side, within a text of `lines` lines. */
struct line_range range_widen(struct line_range range, uint32_t by, uint32_t lines);

/* The old side's lines that an ordinary diff shows. The edit is read and diffed. */
void ranges_around_hunks(range_vec *out, const struct edit *edit);

/*
 * The old lines of every function that the fix touches, and three lines around each other hunk. No
 * line is more than `reach` from a hunk.
 */
void ranges_around_functions(range_vec *out, const struct fix_file *file, uint32_t reach);

/* A unified diff of those old lines and the hunks among them, under the file's name. */
void view_edit(GString *out, const struct edit *edit, const range_vec *ranges);

/* The same, with ordinary context. */
void view_patch(GString *out, const struct edit *edit);

/* The parts of one: the line that names the file, and a hunk without context. */
void view_name(GString *out, const struct edit *edit);
void view_hunk(GString *out, const struct edit *edit, const struct hunk *hunk);

/* Lines as they are, and each after a diff's mark. */
void view_lines(GString *out, const struct text *text, struct line_range lines);
void view_marked(GString *out, char mark, const struct text *text, struct line_range lines);

/* " in NAME" if the line lies in a definition, and a line feed. */
void view_place(GString *out, struct outline *outline, uint32_t line);

/* One line without its end, cut if it is very long, and a line feed. */
void view_line(GString *out, struct span line);

/* A commit's message as a new string. */
char *view_message(const struct inquiry *inquiry, commit_no commit);

/* Its short hash, and that with its date and subject. Neither ends the line. */
void view_hash(GString *out, const struct inquiry *inquiry, commit_no commit);
void view_commit(GString *out, const struct inquiry *inquiry, commit_no commit);

#endif
