/*
 * A run can slide when its first line equals the one after its last:
 *
 *      }                 }
 *     +
 *     +int b(void)      +int b(void)
 *     +{                +{
 *     +}                +}
 *                       +
 *      int c(void)       int c(void)
 *
 * It goes where it faces a run of the other text, so that the two make one hunk; failing that,
 * where its two edges best follow blank lines and indentation. The weights are those that Michael
 * Haggerty fitted for git's indent heuristic, so our lines are the ones that git shows.
 */
#include "diff/slide.h"

enum {
	NO_INDENT = -1, /* Of a blank line, or of none. */
	MAX_INDENT = 200,
	MAX_BLANKS = 20,
	MAX_SLIDE = 100,
	INDENT_WEIGHT = 60,
};

/* The changed lines between two unchanged ones; often there are none. */
struct run {
	const struct marked_text *in;
	int32_t first, end;
};

struct badness {
	int indent, penalty;
};

static void grow_down(struct run *run)
{
	while (run->in->changed[run->end])
		run->end++;
}

static void grow_up(struct run *run)
{
	while (run->in->changed[run->first - 1])
		run->first--;
}

static void go_to_next(struct run *run)
{
	run->first = ++run->end;
	grow_down(run);
}

static void go_to_previous(struct run *run)
{
	run->end = --run->first;
	grow_up(run);
}

static bool lines_equal(const struct text *text, uint32_t a, uint32_t b)
{
	return span_equal(text_line(text, a), text_line(text, b));
}

/* Both slides swallow any run that they come to touch, and keep `facing` opposite. */
static bool slide_up(struct run *run, struct run *facing)
{
	if (!run->first || !lines_equal(run->in->text, run->first - 1, run->end - 1))
		return false;
	run->in->changed[--run->first] = true;
	run->in->changed[--run->end] = false;
	grow_up(run);
	go_to_previous(facing);
	return true;
}

static bool slide_down(struct run *run, struct run *facing)
{
	if (run->end == (int32_t)run->in->text->lines ||
	    !lines_equal(run->in->text, run->first, run->end))
		return false;
	run->in->changed[run->first++] = false;
	run->in->changed[run->end++] = true;
	grow_down(run);
	go_to_next(facing);
	return true;
}

static int indent_of(const struct text *text, uint32_t line)
{
	struct span span = text_line(text, line);
	int indent = 0;

	for (size_t i = 0; i < span.len; i++) {
		if (!g_ascii_isspace(span.at[i]))
			return MIN(indent, MAX_INDENT);
		indent += span.at[i] == '\t' ? 8 - indent % 8 : span.at[i] == ' ';
	}
	return NO_INDENT;
}

/* The indent of the nearest line with one, going by `step` from `line`. */
static int nearest_indent(int *blanks, const struct text *text, int32_t line, int step)
{
	for (*blanks = 0; line >= 0 && line < (int32_t)text->lines; line += step) {
		int indent = indent_of(text, line);

		if (indent != NO_INDENT)
			return indent;
		if (++*blanks == MAX_BLANKS)
			return 0;
	}
	return NO_INDENT;
}

/* Add how bad it looks to cut the text just above `line`. */
static void judge_cut(struct badness *badness, const struct text *text, int32_t line)
{
	bool at_end = line >= (int32_t)text->lines;
	int blanks_above, blanks_below, blanks;
	int above = nearest_indent(&blanks_above, text, line - 1, -1);
	int below = nearest_indent(&blanks_below, text, line + 1, 1);
	int indent = at_end ? NO_INDENT : indent_of(text, line);

	blanks_below = indent == NO_INDENT ? blanks_below + 1 : 0;
	blanks = blanks_above + blanks_below;
	if (indent == NO_INDENT)
		indent = below;

	badness->indent += indent;
	badness->penalty += (line == 0) + 21 * at_end - 30 * blanks + 6 * blanks_below;
	if (indent == NO_INDENT || above == NO_INDENT || indent == above)
		return;
	if (indent > above)
		badness->penalty += blanks ? 10 : -4;
	else if (blanks)
		badness->penalty += 17;
	else
		badness->penalty += below > indent ? 24 : 23;
}

/* Of the ends from `highest` down to where the run is now, the one that looks best. */
static int32_t best_end(const struct run *run, int32_t highest)
{
	int32_t size = run->end - run->first, best = -1;
	struct badness least = { 0 };

	highest = MAX(highest, run->end - MIN(size + 1, MAX_SLIDE));
	for (int32_t end = highest; end <= run->end; end++) {
		struct badness badness = { 0 };
		int deeper;

		judge_cut(&badness, run->in->text, end);
		judge_cut(&badness, run->in->text, end - size);
		deeper = (badness.indent > least.indent) - (badness.indent < least.indent);
		if (best < 0 || INDENT_WEIGHT * deeper + badness.penalty <= least.penalty) {
			least = badness;
			best = end;
		}
	}
	return best;
}

static void settle(struct run *run, struct run *facing)
{
	int32_t size, highest, paired, wanted;

	do { /* Explore both ways, and again whenever that swallowed a neighbour. */
		size = run->end - run->first;
		while (slide_up(run, facing))
			;
		highest = run->end;
		paired = -1;
		do {
			if (facing->end > facing->first)
				paired = run->end;
		} while (slide_down(run, facing));
	} while (size != run->end - run->first);

	if (highest == run->end)
		return;
	wanted = paired >= 0 ? paired : best_end(run, highest);
	while (run->end > wanted && slide_up(run, facing))
		;
}

/* Go to the next place where either text has a run, but no further than `limit`. */
static void skip_unchanged(struct run *run, struct run *facing, int32_t limit)
{
	uint32_t same = unchanged_run(run->in->changed + run->end, limit - run->end);

	same = unchanged_run(facing->in->changed + facing->end, same);
	run->end += same - 1;
	facing->end += same - 1;
	go_to_next(run);
	go_to_next(facing);
}

void slide_runs(const struct marked_text *side, const struct marked_text *other,
		struct line_range window)
{
	struct run run = { side, window.first, window.first };
	struct run facing = { other, window.first, window.first };

	grow_down(&run);
	grow_down(&facing);
	for (;;) {
		if (run.end > run.first)
			settle(&run, &facing);
		if (run.end >= (int32_t)window.end)
			return;
		skip_unchanged(&run, &facing, window.end);
	}
}
