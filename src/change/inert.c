#include "change/inert.h"

#include "syntax/code.h"
#include "syntax/grammar.h"
#include "syntax/heading.h"

#define IMPORTS "import from use using"

/* These start a statement that has the shape of a declaration, as `return x;` does. */
#define COMMANDS \
	"return goto break continue throw delete else do case yield await echo print unset global"

static bool is_import(struct span code, const struct language *language)
{
	struct span word;

	if (language->traits & TRAIT_PREPROCESSOR && span_skip(&code, "#"))
		return span_starts_with(span_trim(code), "include");
	word = span_cut(&code, ' ');
	return !(language->traits & TRAIT_PREPROCESSOR) && list_has(IMPORTS, word) &&
	       !memchr(code.at, '(', code.len);
}

/* `#ifdef` and its like. Alone they switch code off; around inert lines they are inert too. */
static bool is_conditional(struct span code, const struct language *language)
{
	if (!language || !(language->traits & TRAIT_PREPROCESSOR) || !span_skip(&code, "#"))
		return false;
	code = span_trim(code);
	return span_starts_with(code, "if") || span_starts_with(code, "el") ||
	       span_starts_with(code, "endif");
}

/* Such as `struct ring *next;`, `int ring_sum(struct ring *r);` and `failed:`. */
static bool is_declaration(struct span code, const struct language *language)
{
	struct scanner scanner = scanner_of_code(code, language);
	struct token token, last = { 0 };
	size_t words = 0, count = 0;

	for (; code_next(&token, &scanner); last = token, count++) {
		if (token.kind == TOKEN_WORD && list_has(COMMANDS, token.text))
			return false;
		if (token.kind == TOKEN_WORD)
			words++;
		else if (!count || !(list_has(words < 2 ? "* :" : "* , ; [ ] ( )", token.text) ||
				     token.kind == TOKEN_NUMBER))
			return false;
	}
	return count == 2 ? token_is(&last, ":") && !span_starts_with(code, "default")
			  : words >= 2 && token_is(&last, ";");
}

static struct span text_of(const struct token_list *list, struct line_range line)
{
	uint32_t start = list->marks.at[line.first] & MARK_OFFSET;
	uint32_t end = list->text->starts[token_text_line(list, line.end - 1) + 1];

	return span_trim((struct span){ list->text->data + start, end - start });
}

/* `(void)name;` only quiets a compiler. */
static bool is_inert(const struct token_list *list, struct line_range line)
{
	struct span code;

	if (!list->language || range_len(line) < 2)
		return false;
	code = text_of(list, line);
	return is_import(code, list->language) ||
	       (list->language->traits & TRAIT_PLAIN_HEADS &&
		(is_declaration(code, list->language) ||
		 (range_len(line) == 5 && span_starts_with(code, "(void)"))));
}

/* Step to the next line of `tokens` that is no conditional. Start with an empty line at their
 * start. */
static bool next_line(struct line_range *line, const struct token_list *list,
		      struct line_range tokens)
{
	do {
		if (line->end >= tokens.end)
			return false;
		*line = tokens_line_from(list, line->end);
	} while (range_len(*line) >= 2 && is_conditional(text_of(list, *line), list->language));
	return true;
}

static bool are_inert(const struct token_list *list, struct line_range tokens)
{
	bool has_any = false;

	for (struct line_range line = { 0, tokens.first }; next_line(&line, list, tokens);
	     has_any = true)
		if (!is_inert(list, line))
			return false;
	return has_any;
}

bool place_is_inert(const struct file_places *places, const struct place *place)
{
	if (place_only_adds(place))
		return are_inert(places->new, place->new.tokens);
	return !range_len(place->new.tokens) && are_inert(places->old, place->old.tokens);
}

/* The variable of `int count = 0;`, where words and stars stand before the sign. */
static bool defines_variable(uint32_t *name, const struct token_list *list, struct line_range line)
{
	uint32_t star = token_hash(span_of("*")), token = line.first, words = 0;

	for (; token < line.end &&
	       (list->marks.at[token] & MARK_IS_WORD || (words && list->hashes.at[token] == star));
	     token++)
		words += list->hashes.at[token] != star;
	*name = list->hashes.at[token - 1];
	return words >= 2 && token < line.end &&
	       list->hashes.at[token] == token_hash(span_of("=")) &&
	       list->hashes.at[line.first] != token_hash(span_of("else"));
}

static bool only_defines_variables(uint32_t *name, const struct token_list *list,
				   struct line_range tokens)
{
	bool has_any = false;

	for (struct line_range line = { 0, tokens.first }; next_line(&line, list, tokens);) {
		if (is_inert(list, line))
			continue;
		if (!defines_variable(name, list, line))
			return false;
		has_any = true;
	}
	return has_any;
}

static struct span name_defined_by(struct span line)
{
	struct heading heading;

	if (heading_read(&heading, line))
		return heading.name;
	line = span_trim(line);
	if (!span_skip(&line, "#") || (line = span_trim(line), !span_skip(&line, "define ")))
		return (struct span){ 0 };
	line = span_trim(line);
	return span_cut(&line, ' ');
}

/* A line diff may start the added lines with the brace that closes the function above. */
bool place_defines(uint32_t *name, const struct file_places *places, const struct place *place)
{
	const struct token_list *list = places->new;
	struct line_range line = { 0, place->new.tokens.first };

	if (place_only_adds(place) && only_defines_variables(name, list, place->new.tokens))
		return true;
	for (int i = 0;
	     i < 3 && place_only_adds(place) && next_line(&line, list, place->new.tokens); i++) {
		struct span defined =
			name_defined_by(text_line(list->text, token_text_line(list, line.first)));

		*name = token_hash(defined);
		if (defined.len)
			return true;
		if (tokens_count_tests(tokens_in(list, line)))
			break;
	}
	return false;
}

static bool are_braces(struct token_span tokens)
{
	uint32_t open = token_hash(span_of("{")), close = token_hash(span_of("}"));

	for (uint32_t i = 0; i < tokens.len; i++)
		if (tokens.at[i] != open && tokens.at[i] != close)
			return false;
	return true;
}

bool place_is_braces(const struct file_places *places, const struct place *place)
{
	return are_braces(tokens_in(places->old, place->old.tokens)) &&
	       are_braces(tokens_in(places->new, place->new.tokens));
}
