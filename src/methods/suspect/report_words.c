/* The words of a report, and how much each says of what went wrong. */
#include "methods/suspect/suspects.h"

#include <math.h>

#include "diff/words.h"
#include "syntax/heading.h"

enum {
	MAX_WORDS = 400
};

static const float BODY_WEIGHT = 0.5F, PART_WEIGHT = 0.5F, REPEAT_WEIGHT = 0.15F;

static int compare_words(const void *a, const void *b)
{
	return ORDER(((const struct report_word *)a)->word, ((const struct report_word *)b)->word);
}

struct report_word *report_word_find(const report_word_vec *words, uint32_t word)
{
	return words->len ? bsearch(&(struct report_word){ word }, words->at, words->len,
				    sizeof(*words->at), compare_words)
			  : NULL;
}

static void add_word(report_word_vec *words, struct report_word added)
{
	vec_each (known, words) {
		if (known->word != added.word)
			continue;
		known->weight = fminf(
			fmaxf(known->weight, added.weight) + REPEAT_WEIGHT * added.weight, 1.5F);
		known->is_name |= added.is_name;
		known->is_in_heading |= added.is_in_heading;
		if (!known->text.len)
			known->text = added.text;
		return;
	}
	if (words->len < MAX_WORDS)
		vec_push(words, added);
}

static void add_line(report_word_vec *words, struct span line, bool is_heading)
{
	float weight = is_heading ? 1 : BODY_WEIGHT;
	u32_vec parts = { 0 };

	for (struct span rest = line, word; word_next(&word, &rest);) {
		bool is_name = word_looks_like_code(word, line);

		if (!is_name && word_is_common(word))
			continue;
		add_word(words, (struct report_word){ word_hash(word), word, weight, is_name,
						      is_heading });
		parts.len = 0;
		word_add_parts(&parts, word);
		vec_each (part, &parts)
			add_word(words, (struct report_word){ *part, .weight = PART_WEIGHT * weight,
							      .is_in_heading = is_heading });
	}
	vec_release(&parts);
}

static void mark_missing_names(report_word_vec *words, const char *failure)
{
	static const char sign[] =
		"(?i)has no |no (?:such|member|module|method|field|attribute)|cannot (?:import|find|resolve)"
		"|not (?:defined|declared|found|a function)|un(?:defined|declared|resolved|known|recogni)"
		"|uninitialized constant|unexpected keyword|NoSuch|NoClassDef|does not exist";
	struct span line = span_of(failure);

	if (!g_regex_match_simple(sign, failure, G_REGEX_RAW, 0))
		return;
	for (struct span rest = line, word; word_next(&word, &rest);) {
		struct report_word *known = report_word_find(words, word_hash(word));

		if (known && word_looks_like_code(word, line))
			known->is_missing = true;
	}
}

/* The first line is a title, or the frames' functions. An error's own text counts as much. */
void report_words_read(report_word_vec *out, const struct inquiry *inquiry)
{
	struct span message = span_trim(span_of(inquiry->message)), line;

	add_line(out, span_cut(&message, '\n'), true);
	add_line(out, span_of(inquiry->crash->reported.failure), true);
	while (message_next_prose(&line, &message))
		add_line(out, line, false);
	vec_sort(out, compare_words);
	mark_missing_names(out, inquiry->crash->reported.failure);
}
