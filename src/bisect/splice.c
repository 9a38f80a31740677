#include "bisect/splice.h"

#include "bisect/units.h"

GString *splice_add(splice_vec *splices, struct line_range lines)
{
	struct splice splice = { lines, g_string_new(""), splices->len };

	vec_push(splices, splice);
	return splice.content;
}

static void append_line_end(GString *out)
{
	if (out->len && out->str[out->len - 1] != '\n')
		g_string_append_c(out, '\n');
}

static void append_span(GString *out, struct span span)
{
	if (span.len)
		append_line_end(out);
	g_string_append_len(out, span.at, (gssize)span.len);
}

void splice_append_lines(GString *out, const struct text *text, struct line_range lines)
{
	append_span(out, text_lines(text, lines));
	append_line_end(out);
}

static int by_place(const void *first, const void *second)
{
	const struct splice *a = first, *b = second;

	if (a->lines.first != b->lines.first)
		return ORDER(a->lines.first, b->lines.first);
	return a->lines.end != b->lines.end ? ORDER(a->lines.end, b->lines.end)
					    : ORDER(a->order, b->order);
}

static void splices_release(splice_vec *splices)
{
	vec_each (splice, splices)
		g_string_free(splice->content, TRUE);
	vec_release(splices);
}

GBytes *splices_apply(splice_vec *splices, const struct text *text)
{
	GString *out = g_string_new("");
	uint32_t done = 0;

	vec_sort(splices, by_place);
	vec_each (splice, splices) {
		append_span(out, text_lines(text, (struct line_range){
							  done, MAX(done, splice->lines.first) }));
		append_span(out, (struct span){ splice->content->str, splice->content->len });
		done = MAX(done, splice->lines.end);
	}
	append_span(out, text_lines(text, (struct line_range){ done, text->lines }));
	splices_release(splices);
	return g_string_free_to_bytes(out);
}

/* Where some lines of one text are in another, given the hunks between the two. */
static bool map_lines(struct line_range *out, const hunk_vec *drift, struct line_range lines)
{
	*out = lines;
	vec_each (hunk, drift) {
		if (hunk->old.end <= lines.first) {
			out->first = hunk->new.end + (lines.first - hunk->old.end);
		} else if (hunk->old.first < lines.end) {
			if (range_len(lines) || range_len(hunk->new))
				return false;
			out->first = hunk->new.first;
		}
	}
	out->end = out->first + range_len(lines);
	return true;
}

static uint32_t first_indent(const struct text *text, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		if (line_indent(text, line) != UINT32_MAX)
			return line_indent(text, line);
	return 0;
}

/* The nearest line above that is indented less, and is more than a bracket. */
static struct span heading_above(const struct text *text, uint32_t line, uint32_t indent)
{
	while (line--)
		if (line_indent(text, line) < indent && span_trim(text_line(text, line)).len > 1)
			return span_trim(text_line(text, line));
	return span_of("");
}

/* New lines must not cut a function of the target in two, nor land in another class. */
static bool fits(const struct hunk *hunk, struct line_range place, const struct text *before,
		 const struct text *after, const struct text *target)
{
	uint32_t indent = range_len(hunk->new) ? first_indent(after, hunk->new)
					       : first_indent(before, hunk->old);
	uint32_t next = first_indent(before, (struct line_range){ hunk->old.end, before->lines });

	return first_indent(target, (struct line_range){ place.end, target->lines }) <=
		       MAX(next, indent) &&
	       span_equal(heading_above(before, hunk->old.first, indent),
			  heading_above(target, place.first, indent));
}

GBytes *hunks_apply(const hunk_vec *hunks, const struct text *before, const struct text *after,
		    const struct text *target)
{
	splice_vec splices = { 0 };
	hunk_vec drift = { 0 };
	struct line_range place;

	diff_texts(&drift, before, target);
	vec_each (hunk, hunks)
		if (map_lines(&place, &drift, hunk->old) &&
		    fits(hunk, place, before, after, target))
			append_span(splice_add(&splices, place), text_lines(after, hunk->new));
	vec_release(&drift);
	if (splices.len == hunks->len)
		return splices_apply(&splices, target);
	splices_release(&splices);
	return NULL;
}
