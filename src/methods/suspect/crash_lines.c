/* The files, keys and lines that a crash points to, in the form that auto takes from a fix. */
#include "methods/suspect/suspects.h"

#include <math.h>

#include "diff/words.h"
#include "syntax/code.h"

enum {
	MAX_MAIN_FILES = 3, /* These have their whole histories searched. */
	MAX_LINES = 240,    /* Traced of the innermost function; of the others, fewer. */
	NEAR_REACH = 5,
	KEY_REACH = 2, /* Lines around a frame's own whose names are keys. */
	MAX_KEYS = 64,
	MAX_KEYED_LINES =
		60, /* Where no line is known, the calls of a function this short are keys. */
};

float frame_weight(const struct crash_frame *frame)
{
	return (frame->stack ? 0.6F : 1) * (frame->is_doubtful ? 0.4F : 1) /
	       (1 + frame->depth / 2.0F);
}

static void add_files(struct fix_features *fix)
{
	const struct inquiry *inquiry = fix->inquiry;

	vec_each (frame, &inquiry->crash->frames) {
		const struct fix_file *file = &inquiry->files.at[frame->file];
		bool is_known = false;

		vec_each (known, &fix->files)
			is_known |= known->file == file;
		if (!is_known) {
			bool is_minor = fix->files.len >= MAX_MAIN_FILES;

			vec_push(&fix->files,
				 (struct weighted_file){ file, frame_weight(frame), is_minor });
		}
	}
}

static void add_key(struct fix_features *fix, struct span word, enum key_kind kind, float weight,
		    bool is_called)
{
	struct key *key = NULL;

	vec_each (known, &fix->keys)
		if (known->word == word_hash(word))
			key = known;
	if (!key && (word.len < 2 || fix->keys.len >= MAX_KEYS))
		return;
	if (!key) {
		vec_push(&fix->keys, (struct key){ word_hash(word), word });
		key = vec_last(&fix->keys);
	}
	key->weights[kind] = fmaxf(key->weights[kind], weight);
	key->is_called |= is_called;
}

static void add_keys_of_lines(struct fix_features *fix, const struct traced_file *file,
			      struct line_range lines, float weight, bool only_calls)
{
	struct scanner code = code_from(file->text, lines, file->language);
	struct token token, name = { TOKEN_SYMBOL };

	for (; code_next(&token, &code); name = token) {
		bool is_called = token_is(&token, "(");

		if (name.kind == TOKEN_WORD && (is_called || !only_calls) &&
		    !lexer_is_keyword(name.text, file->language))
			add_key(fix, name.text, KEY_KEPT, weight, is_called);
	}
}

static int compare_keys(const void *a, const void *b)
{
	return ORDER(((const struct key *)a)->word, ((const struct key *)b)->word);
}

static void add_keys(struct fix_features *fix)
{
	const struct crash *crash = fix->inquiry->crash;

	vec_each (frame, &crash->frames)
		add_key(fix, frame->site.name, KEY_SCOPE, frame_weight(frame), true);
	vec_each (frame, &crash->frames) {
		const struct traced_file *file = &fix->inquiry->files.at[frame->file].before;
		const struct frame_site *site = &frame->site;

		if (site->line != NONE)
			add_keys_of_lines(fix, file,
					  (struct line_range){
						  site->line - MIN(site->line, KEY_REACH),
						  MIN(site->line + KEY_REACH, file->text->lines) },
					  frame_weight(frame), false);
		else if (range_len(site->body) <= MAX_KEYED_LINES)
			add_keys_of_lines(fix, file, site->body, frame_weight(frame) / 2, true);
	}
	vec_sort(&fix->keys, compare_keys);
}

static uint32_t file_index(const struct fix_features *fix, const struct fix_file *file)
{
	uint32_t index = 0;

	while (fix->files.at[index].file != file)
		index++;
	return index;
}

/* With a line to go by, the lines around it are traced; without, a sample of them all. */
static void add_frame_lines(struct suspect_set *set, uint32_t index)
{
	struct fix_features *fix = &set->base.fix;
	const struct crash_frame *frame = &fix->inquiry->crash->frames.at[index];
	const struct frame_site *site = &frame->site;
	const struct fix_file *file = &fix->inquiry->files.at[frame->file];
	float weight = frame_weight(frame);
	uint32_t budget = MAX(MAX_LINES * weight, 1), seen = 0, stride;
	struct line_range lines = site->body;

	if (site->line != NONE && !site->is_line_inferred) {
		lines.first = MAX(lines.first, site->line - MIN(site->line, budget / 3));
		lines.end = MIN(lines.end, site->line + budget / 6 + 1);
	}
	stride = 1 + range_len(lines) / (2 * budget);
	vec_push(&set->strides, stride);
	vec_push(&fix->hunk_weights, weight);
	for (uint32_t line = site->body.first; line < site->body.end; line++) {
		struct weighted_line weighted = { .file = file_index(fix, file),
						  .hunk = index,
						  .replacement = NONE };
		uint32_t away =
			site->line == NONE ? NONE : MAX(line, site->line) - MIN(line, site->line);

		if (away && line != site->name_line &&
		    (!range_has(lines, line) || !line_is_meaningful(&file->before, line) ||
		     (seen++ % stride && away > NEAR_REACH)))
			continue;
		weighted.weights[GROUP_FUNCTION] = weight * stride / range_len(lines);
		weighted.weights[GROUP_SIGNATURE] = line == site->name_line ? weight : 0;
		weighted.weights[GROUP_REMOVED] = away ? 0 : weight;
		weighted.weights[GROUP_NEAR] = away <= NEAR_REACH ? weight / (1 + away) : 0;
		vec_push(&fix->starts, (struct start){ &file->before, line, START_CONTEXT, NONE });
		vec_push(&fix->lines, weighted);
		vec_push(&set->frame_of_line, index);
	}
}

void crash_add_lines(struct suspect_set *set)
{
	struct fix_features *fix = &set->base.fix;

	add_files(fix);
	add_keys(fix);
	for (uint32_t i = 0; i < fix->inquiry->crash->frames.len; i++)
		add_frame_lines(set, i);
	fix_add_definitions(fix);
	while (set->frame_of_line.len < fix->lines.len)
		vec_push(&set->frame_of_line, NONE);
}
