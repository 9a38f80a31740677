#include "crash/frame.h"

#include "syntax/definition.h"
#include "syntax/heading.h"

enum {
	LOOSE_REACH = 15, /* Lines to either side of a frame that is in no function. */
	CALL_REACH = 3,	  /* A call that spans lines may be reported at any of them. */
	MIN_QUOTE = 8,
};

static uint32_t distance(uint32_t a, uint32_t b)
{
	return a > b ? a - b : b - a;
}

static uint32_t next_mention(const struct text *text, uint32_t first, uint32_t end,
			     struct span name)
{
	return identifier_line(text, (struct line_range){ first, end }, name);
}

static struct frame_site site_of(const struct definition *definition, enum frame_fit fit)
{
	return (struct frame_site){
		fit, NONE, false, definition->lines, definition->name_line, definition->name
	};
}

/* A function that holds the reported line beats one in the right class, and that the caller. */
static int score_definition(const struct definition *definition, const struct text *text,
			    const struct reported_frame *frame, struct span callee)
{
	return 4 * range_has(definition->lines, frame->line - 1) +
	       2 * definition_is_in(definition, text, span_of(frame->scope)) +
	       (next_mention(text, definition->name_line + 1, definition->lines.end, callee) !=
		NONE);
}

/* Of equals, the nearest. Only a place that the user gave may be a type. */
static struct frame_site find_function(const struct traced_file *file,
				       const struct reported_frame *frame, struct span callee)
{
	struct frame_site best = { FIT_NONE };
	definition_vec found = { 0 };
	int best_score = -1;

	definitions_find(&found, file->text, file->outline, span_of(frame->function));
	vec_each (definition, &found) {
		int score = score_definition(definition, file->text, frame, callee);

		if ((definition->is_function || frame->is_given) &&
		    (score > best_score || (score == best_score && frame->line &&
					    distance(definition->name_line, frame->line) <
						    distance(best.name_line, frame->line)))) {
			best = site_of(definition, score ? FIT_SCOPE : FIT_FUNCTION);
			best_score = score;
		}
	}
	vec_release(&found);
	return best;
}

static struct frame_site site_of_range(const struct text *text, const struct reported_frame *frame)
{
	struct line_range lines = { frame->line - 1, MIN(frame->last_line, text->lines) };

	return (struct frame_site){ lines.first < lines.end ? FIT_LINE : FIT_NONE, NONE, false,
				    lines, NONE };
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

	if (frame->line && frame->last_line)
		return site_of_range(file->text, frame);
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
