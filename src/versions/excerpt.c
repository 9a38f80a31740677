#include "versions/excerpt.h"

#include "base/hash.h"
#include "syntax/code.h"

enum {
	MARGIN = 2,
	SURROUNDINGS = 15,
	LONGEST_RUN = 3
};

/* The low bits of a token's hash. A run of one token keeps them. */
enum {
	IS_NAME = 1,
	IS_OPERAND = 2, /* A name, a number or a string: what tells one check from the next. */
	TRAIT_BITS = 2,
	ANY_NAME = IS_NAME | IS_OPERAND
};

static struct line_range widen(struct line_range lines, uint32_t by, const struct text *text)
{
	return (struct line_range){ lines.first - MIN(by, lines.first),
				    MIN(lines.end + by, text->lines) };
}

static uint32_t hash_of(struct span text, uint32_t traits)
{
	return (uint32_t)hash_bytes(text.at, text.len) << TRAIT_BITS | traits;
}

static uint32_t traits_of(const struct token *token, const struct language *language)
{
	if (token->kind == TOKEN_WORD)
		return lexer_is_keyword(token->text, language) ? 0 : IS_NAME | IS_OPERAND;
	return token->kind == TOKEN_SYMBOL ? 0 : IS_OPERAND;
}

static void add_tokens(u32_vec *out, const struct version *version, struct line_range lines)
{
	const struct language *language = language_of_path(version->path);
	struct span rest = code_from(version->text, lines, language);
	struct token token;

	while (code_next(&token, &rest, language))
		vec_push(out, hash_of(token.text, traits_of(&token, language)));
}

static void add_side(u32_vec *out, const struct version *version, struct line_range lines,
		     bool verbatim)
{
	lines = widen(lines, MARGIN, version->text);
	if (!verbatim)
		add_tokens(out, version, lines);
	for (uint32_t line = lines.first; verbatim && line < lines.end; line++)
		vec_push(out, hash_of(text_line(version->text, line), 0));
}

static void add_names(u32_vec *set, const u32_vec *tokens)
{
	vec_each (token, tokens)
		if (*token & IS_NAME)
			vec_push(set, *token);
	u32_vec_make_set(set);
}

/* The sorted runs of one side of `excerpt`. `other` is NULL to keep every name. */
static u32_vec runs_of(const u32_vec *tokens, const struct excerpt *excerpt,
		       const struct excerpt *other)
{
	uint32_t recent[LONGEST_RUN] = { 0 };
	u32_vec runs = { 0 };

	for (size_t i = 0; i < tokens->len; i++) {
		uint32_t token = tokens->at[i];
		uint64_t hash;

		if (other && (token & IS_NAME) && u32_set_has(&excerpt->old_names, token) &&
		    !u32_set_has(&other->names, token))
			token = ANY_NAME;
		vec_push(&runs, token);
		hash = hash_mix(0, token);
		for (size_t back = 1; back < LONGEST_RUN && back <= i; back++) {
			hash = hash_mix(hash, recent[(i - back) % LONGEST_RUN]);
			vec_push(&runs, (uint32_t)hash << TRAIT_BITS);
		}
		recent[i % LONGEST_RUN] = token;
	}
	u32_vec_sort(&runs);
	return runs;
}

static shift_vec effect_of(const struct excerpt *excerpt, const struct excerpt *other)
{
	u32_vec before = runs_of(&excerpt->before, excerpt, other);
	u32_vec after = runs_of(&excerpt->after, excerpt, other);
	shift_vec effect = { 0 };

	for (size_t i = 0, j = 0; i < before.len || j < after.len;) {
		struct shift shift = { MIN(i < before.len ? before.at[i] : UINT32_MAX,
					   j < after.len ? after.at[j] : UINT32_MAX) };

		for (; i < before.len && before.at[i] == shift.run; i++)
			shift.count--;
		for (; j < after.len && after.at[j] == shift.run; j++)
			shift.count++;
		if (shift.count)
			vec_push(&effect, shift);
	}
	vec_release(&before);
	vec_release(&after);
	return effect;
}

/* Of the runs that have all of `traits`. */
static size_t size_of(const shift_vec *effect, uint32_t traits)
{
	size_t size = 0;

	vec_each (shift, effect)
		if ((shift->run & traits) == traits)
			size += abs(shift->count);
	return size;
}

static shift_vec common_effect(const shift_vec *a, const shift_vec *b)
{
	shift_vec common = { 0 };
	size_t j = 0;

	vec_each (shift, a) {
		while (j < b->len && b->at[j].run < shift->run)
			j++;
		if (j < b->len && b->at[j].run == shift->run &&
		    (b->at[j].count > 0) == (shift->count > 0))
			vec_push(&common,
				 abs(shift->count) < abs(b->at[j].count) ? *shift : b->at[j]);
	}
	return common;
}

struct excerpt excerpt_of(const struct edit *edit, struct hunk lines, bool verbatim)
{
	struct excerpt excerpt = { 0 };
	u32_vec around = { 0 };

	add_side(&excerpt.before, &edit->old, lines.old, verbatim);
	add_side(&excerpt.after, &edit->new, lines.new, verbatim);
	add_tokens(&around, &edit->old, widen(lines.old, SURROUNDINGS, edit->old.text));
	add_names(&excerpt.old_names, &around);
	add_names(&excerpt.names, &excerpt.old_names);
	add_names(&excerpt.names, &excerpt.after);
	excerpt.effect = effect_of(&excerpt, NULL);
	vec_release(&around);
	return excerpt;
}

void excerpt_release(struct excerpt *excerpt)
{
	vec_release(&excerpt->before);
	vec_release(&excerpt->after);
	vec_release(&excerpt->old_names);
	vec_release(&excerpt->names);
	vec_release(&excerpt->effect);
}

size_t excerpt_effect(const struct excerpt *excerpt)
{
	return size_of(&excerpt->effect, 0);
}

static double share(const shift_vec *part, const shift_vec *whole, uint32_t traits, double if_empty)
{
	size_t size = size_of(whole, traits);

	return size ? (double)size_of(part, traits) / (double)size : if_empty;
}

static struct overlap overlap_of(const shift_vec *wanted, const shift_vec *found)
{
	shift_vec common = common_effect(wanted, found);

	/* Any two checks share most of their runs, so the operands count a second time. */
	struct overlap overlap = {
		share(&common, wanted, 0, 0) * (1 + share(&common, wanted, IS_OPERAND, 1)) / 2,
		share(&common, found, 0, 0),
	};

	vec_release(&common);
	return overlap;
}

struct overlap excerpt_compare(const struct excerpt *model, const struct excerpt *other,
			       bool same_place)
{
	struct overlap literal = overlap_of(&model->effect, &other->effect), renamed;
	shift_vec wanted, found;

	if (!same_place || literal.recall == 0 || literal.recall == 1)
		return literal;
	wanted = effect_of(model, other);
	found = effect_of(other, model);
	renamed = overlap_of(&wanted, &found);
	vec_release(&wanted);
	vec_release(&found);
	return renamed.recall > literal.recall ? renamed : literal;
}
