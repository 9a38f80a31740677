#include "crash/frame.h"

#include "syntax/heading.h"

enum {
	MAX_PARSED = 6,	  /* Headings of one name in one file. */
	LOOSE_REACH = 15, /* Lines to either side of a frame that is in no function. */
	CALL_REACH = 3,	  /* A call that spans lines may be reported at any of them. */
	MIN_QUOTE = 8,
};

static uint32_t distance(uint32_t a, uint32_t b)
{
	return a > b ? a - b : b - a;
}

/* The first of the lines from `first` to `end` that has the identifier, or NONE. */
static uint32_t next_mention(const struct text *text, uint32_t first, uint32_t end,
			     struct span name)
{
	const char *at =
		first < end
			? identifier_find(text_lines(text, (struct line_range){ first, end }), name)
			: NULL;

	return at ? text_line_at(text, at - text->data) : NONE;
}

/* Where the parser finds no function, it ends before the next line that is indented no deeper. */
static struct line_range body_by_indent(const struct text *text, uint32_t first)
{
	struct span heading = text_line(text, first);
	size_t indent = span_trim(heading).at - heading.at;
	uint32_t end = first + 1;

	for (; end < text->lines; end++) {
		struct span line = text_line(text, end), code = span_trim(line);

		if (code.len && (size_t)(code.at - line.at) <= indent &&
		    (code.at[0] == '}' ||
		     (g_ascii_isalpha(code.at[0]) && code.at[code.len - 1] != ':')))
			break;
	}
	return (struct line_range){ first, end };
}

/* Whether the nearest type above the line, of those that are indented less, is `scope`. */
static bool is_in_scope(const struct text *text, uint32_t line, struct span scope)
{
	struct span own = text_line(text, line);
	ptrdiff_t indent = span_trim(own).at - own.at;
	struct heading heading;

	while (scope.len && indent && line--) {
		struct span above = text_line(text, line);

		if (span_trim(above).at - above.at < indent && heading_read(&heading, above) &&
		    !heading.is_function)
			return span_equal(heading.name, scope);
	}
	return false;
}

static struct frame_site site_of(const struct definition *definition, enum frame_fit fit)
{
	return (struct frame_site){
		fit, NONE, false, definition->lines, definition->name_line, definition->name
	};
}

/* A line that looks like a function's heading may be a call, which the parser tells. */
static struct frame_site site_at_heading(const struct traced_file *file, uint32_t line,
					 struct span name)
{
	struct definition around;
	bool is_parsed = outline_definition(&around, file->outline, line);

	if (is_parsed && around.name_line == line)
		return site_of(&around, FIT_FUNCTION);
	if ((is_parsed && around.is_function && g_ascii_isspace(*text_line(file->text, line).at)) ||
	    !outline_is_code(file->outline, line))
		return (struct frame_site){ FIT_NONE };
	around = (struct definition){ body_by_indent(file->text, line), line, name };
	return site_of(&around, range_len(around.lines) > 1 ? FIT_FUNCTION : FIT_NONE);
}

/* Of several functions with one name: that in the right class, then the caller, then the nearest.
 */
static struct frame_site find_function(const struct traced_file *file,
				       const struct reported_frame *frame, struct span callee)
{
	const struct text *text = file->text;
	struct span name = span_of(frame->function), scope = span_of(frame->scope);
	struct frame_site best = { FIT_NONE };
	int best_score = -1, parsed = 0;
	struct heading heading;

	for (uint32_t line = 0; (line = next_mention(text, line, text->lines, name)) != NONE;
	     line++) {
		struct frame_site site;
		int score;

		if (!heading_read(&heading, text_line(text, line)) || !heading.is_function ||
		    !span_equal(heading.name, name))
			continue;
		score = 2 * (heading.scope.len ? span_equal(heading.scope, scope)
					       : is_in_scope(text, line, scope));
		if (parsed++ >= MAX_PARSED && score <= best_score)
			continue;
		site = site_at_heading(file, line, heading.name);
		if (!site.fit)
			continue;
		score += next_mention(text, line + 1, site.body.end, callee) != NONE;
		site.fit = score ? FIT_SCOPE : FIT_FUNCTION;
		if (score > best_score ||
		    (score == best_score && frame->line &&
		     distance(line, frame->line) < distance(best.name_line, frame->line))) {
			best = site;
			best_score = score;
		}
	}
	return best;
}

static struct frame_site site_at_line(const struct traced_file *file, uint32_t line,
				      struct span name)
{
	struct frame_site site = { FIT_LINE, .name_line = NONE };
	struct definition around;

	if (outline_definition(&around, file->outline, line) && around.is_function)
		site = site_of(&around, span_equal(around.name, name) ? FIT_EXACT : FIT_LINE);
	else
		site.body = (struct line_range){ line - MIN(line, LOOSE_REACH),
						 MIN(line + LOOSE_REACH, file->text->lines) };
	site.line = line;
	return site;
}

/* The line nearest to `near` with which `quote` ends, or NONE. */
static uint32_t find_quoted(const struct text *text, struct span quote, uint32_t near)
{
	uint32_t best = NONE;

	for (uint32_t line = 0; line < text->lines && quote.len >= MIN_QUOTE; line++) {
		struct span code = span_trim(text_line(text, line));

		if (code.len >= MIN_QUOTE && span_common_suffix(code, quote) == code.len &&
		    (best == NONE || distance(line, near) < distance(best, near)))
			best = line;
	}
	return best;
}

/* Move to the call of the next frame, unless the site is there, or nothing tells several apart. */
static void settle_on_call(struct frame_site *site, const struct text *text, struct span callee,
			   uint32_t near)
{
	uint32_t line = site->name_line, best = NONE, calls = 0;

	while (line != NONE &&
	       (line = next_mention(text, line + 1, site->body.end, callee)) != NONE) {
		calls++;
		if (best == NONE || distance(line, near) < distance(best, near))
			best = line;
	}
	if (!calls || (calls > 1 && near == NONE) ||
	    (site->line != NONE && distance(best, site->line) <= CALL_REACH))
		return;
	site->line = best;
	site->is_line_inferred = true;
}

struct frame_site frame_locate(const struct traced_file *file, const struct reported_frame *frame,
			       struct span callee)
{
	struct span name = span_of(frame->function);
	struct frame_site site = { FIT_NONE }, named = { FIT_NONE };
	uint32_t line = frame->line ? frame->line - 1 : NONE;
	uint32_t quoted =
		frame->line ? find_quoted(file->text, span_of(frame->next_line), line) : NONE;

	if (quoted != NONE)
		line = quoted;
	if (line < file->text->lines)
		site = site_at_line(file, line, name);
	if (site.fit != FIT_EXACT && name.len)
		named = find_function(file, frame, callee);
	if (named.fit && range_has(named.body, line)) {
		named.fit = FIT_EXACT;
		named.line = line;
	}
	if (named.fit)
		site = named;
	if (site.fit && (quoted == NONE || site.line != quoted))
		settle_on_call(&site, file->text, callee, line);
	return site;
}
