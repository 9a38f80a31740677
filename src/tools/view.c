#include "tools/view.h"

#include "message/mask.h"
#include "trace/start.h"

enum {
	MAX_LINE_BYTES = 400
};

void range_cover(struct line_range *range, struct line_range more)
{
	range->first = MIN(range->first, more.first);
	range->end = MAX(range->end, more.end);
}

void ranges_add(range_vec *ranges, struct line_range range)
{
	while (ranges->len && vec_last(ranges)->end >= range.first)
		range_cover(&range, ranges->at[--ranges->len]);
	vec_push(ranges, range);
}

bool ranges_have(const range_vec *ranges, uint32_t line)
{
	vec_each (range, ranges)
		if (range->first <= line && line < range->end)
			return true;
	return false;
}

struct line_range range_widen(struct line_range range, uint32_t by, uint32_t lines)
{
	return (struct line_range){ range.first - MIN(range.first, by),
				    range.end + MIN(lines - range.end, by) };
}

void ranges_around_hunks(range_vec *out, const struct edit *edit)
{
	for (uint32_t i = 0; i < edit->hunk_count; i++)
		ranges_add(out, range_widen(edit->hunks[i].old, VIEW_CONTEXT, edit->old.lines));
}

static struct line_range expand_hunk(const struct fix_file *file, const struct hunk *hunk)
{
	struct line_range lines = hunk->old;
	struct definition first, last;
	bool starts_inside = hunk_definition(&first, file, hunk) && first.is_function;
	bool ends_inside = range_len(hunk->old) &&
			   outline_definition(&last, file->before.outline, hunk->old.end - 1) &&
			   last.is_function;

	if (ends_inside)
		range_cover(&lines, last.lines);
	range_cover(&lines, starts_inside
				    ? first.lines
				    : range_widen(hunk->old, VIEW_CONTEXT, file->edit.old.lines));
	return lines;
}

void ranges_around_functions(range_vec *out, const struct fix_file *file, uint32_t reach)
{
	for (uint32_t i = 0; i < file->edit.hunk_count; i++) {
		const struct hunk *hunk = &file->edit.hunks[i];
		struct line_range lines = expand_hunk(file, hunk);
		struct line_range limit = range_widen(hunk->old, reach, file->edit.old.lines);

		ranges_add(out, (struct line_range){ MAX(lines.first, limit.first),
						     MIN(lines.end, limit.end) });
	}
}

void view_line(GString *out, struct span line)
{
	while (line.len && (line.at[line.len - 1] == '\n' || line.at[line.len - 1] == '\r'))
		line.len--;
	g_string_append_printf(out, "%.*s%s\n", (int)MIN(line.len, MAX_LINE_BYTES), line.at,
			       line.len > MAX_LINE_BYTES ? " [...]" : "");
}

void view_lines(GString *out, const struct text *text, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		view_line(out, text_line(text, line));
}

void view_marked(GString *out, char mark, const struct text *text, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		view_line(g_string_append_c(out, mark), text_line(text, line));
}

void view_name(GString *out, const struct edit *edit)
{
	g_string_append_printf(out, "file %s", edit->new.path);
	if (strcmp(edit->old.path, edit->new.path) != 0)
		g_string_append_printf(out, " (renamed from %s)", edit->old.path);
	else if (edit->is_binary)
		g_string_append(out, " (binary)");
	else if (!edit->old.text->lines)
		g_string_append(out, " (new)");
	else if (!edit->new.text->lines)
		g_string_append(out, " (deleted)");
	g_string_append_c(out, '\n');
}

void view_hunk(GString *out, const struct edit *edit, const struct hunk *hunk)
{
	g_string_append_printf(out, "@@ -%u +%u @@\n", hunk->old.first + 1, hunk->new.first + 1);
	view_marked(out, '-', edit->old.text, hunk->old);
	view_marked(out, '+', edit->new.text, hunk->new);
}

void view_edit(GString *out, const struct edit *edit, const range_vec *ranges)
{
	uint32_t next = 0, shift = 0; /* Modulo 2^32, so it may be negative. */

	view_name(out, edit);
	vec_each (range, ranges) {
		uint32_t line = range->first;

		for (; next < edit->hunk_count && edit->hunks[next].old.first < line; next++)
			shift = edit->hunks[next].new.end - edit->hunks[next].old.end;
		g_string_append_printf(out, "@@ -%u +%u @@\n", line + 1, line + shift + 1);
		for (; next < edit->hunk_count && edit->hunks[next].old.end <= range->end; next++) {
			const struct hunk *hunk = &edit->hunks[next];

			view_marked(out, ' ', edit->old.text,
				    (struct line_range){ line, hunk->old.first });
			view_marked(out, '-', edit->old.text, hunk->old);
			view_marked(out, '+', edit->new.text, hunk->new);
			line = hunk->old.end;
			shift = hunk->new.end - hunk->old.end;
		}
		view_marked(out, ' ', edit->old.text, (struct line_range){ line, range->end });
	}
}

void view_patch(GString *out, const struct edit *edit)
{
	range_vec ranges = { 0 };

	ranges_around_hunks(&ranges, edit);
	view_edit(out, edit, &ranges);
	vec_release(&ranges);
}

void view_place(GString *out, struct outline *outline, uint32_t line)
{
	struct definition around;

	if (outline_definition(&around, outline, line) && around.name.len)
		g_string_append_printf(out, " in %.*s", (int)MIN(around.name.len, MAX_LINE_BYTES),
				       around.name.at);
	g_string_append_c(out, '\n');
}

void view_hash(GString *out, const struct inquiry *inquiry, commit_no commit)
{
	g_string_append_len(out, oid_hex(&history_commit(inquiry->history, commit)->id).digits,
			    VIEW_HASH);
}

char *view_message(const struct inquiry *inquiry, commit_no commit)
{
	char *whole =
		git_message(inquiry->repo->git, &history_commit(inquiry->history, commit)->id);
	char *masked = inquiry->message ? mask_message(whole) : g_strdup(whole);

	g_free(whole);
	return masked;
}

void view_commit(GString *out, const struct inquiry *inquiry, commit_no commit)
{
	const struct history_commit *entry = history_commit(inquiry->history, commit);
	GDateTime *authored = g_date_time_new_from_unix_utc(entry->authored);
	char *day = authored ? g_date_time_format(authored, "%F") : g_strdup("undated");
	char *message = view_message(inquiry, commit);

	view_hash(out, inquiry, commit);
	g_string_append_printf(out, " %s %.*s", day,
			       (int)MIN(strcspn(message, "\n"), MAX_LINE_BYTES), message);
	g_free(message);
	g_free(day);
	g_clear_pointer(&authored, g_date_time_unref);
}
