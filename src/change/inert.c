#include "change/inert.h"

#include "syntax/code.h"
#include "syntax/grammar.h"
#include "syntax/heading.h"

enum {
	SCOPE = 200 /* About as many tokens as a variable is seen for. */
};

#define IMPORTS "import from use using"

/* These start a statement that has the shape of a declaration, as `return x;` does. */
#define COMMANDS \
	"return goto break continue throw delete else do case yield await echo print unset global"

/* `use` is a call in Ruby and the shell, and an import that binds no name is made for its effect.
 */
static bool is_import(struct span code, const struct language *language)
{
	if (language->traits & TRAIT_PREPROCESSOR)
		return span_skip(&code, "#") && span_starts_with(span_trim(code), "include");
	return !(language->traits & TRAIT_WORD_BLOCKS) && list_has(IMPORTS, span_cut(&code, ' ')) &&
	       code.len && !strchr("_'\"", *code.at) && !memchr(code.at, '(', code.len);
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

/* From the line that does least. */
enum activity {
	ACTIVITY_NONE,
	ACTIVITY_DECLARES,
	ACTIVITY_RUNS
};

/* `(void)name;` only quiets a compiler. */
static enum activity activity_of(const struct token_list *list, struct line_range line)
{
	bool is_c = list->language && list->language->traits & TRAIT_PLAIN_HEADS;
	struct span code;

	if (!list->language || range_len(line) < 2)
		return ACTIVITY_RUNS;
	code = text_of(list, line);
	if (is_import(code, list->language))
		return list->language->traits & TRAIT_PREPROCESSOR ? ACTIVITY_NONE
		       : token_indent(list, line.first)		   ? ACTIVITY_RUNS
								   : ACTIVITY_DECLARES;
	if (is_c && range_len(line) == 5 && span_starts_with(code, "(void)"))
		return ACTIVITY_NONE;
	return is_c && is_declaration(code, list->language) ? ACTIVITY_DECLARES : ACTIVITY_RUNS;
}

/*
 * To declare or import a name that the other version has too may change what that name means. An
 * import binds its last word.
 */
static bool has_own_word(const struct token_list *list, struct line_range line,
			 const struct token_list *other)
{
	for (uint32_t token = line.end; token-- > line.first;) {
		if (!(list->marks.at[token] & MARK_IS_WORD))
			continue;
		if (!tokens_count((struct token_span){ other->hashes.at, other->hashes.len },
				  list->hashes.at[token]))
			return true;
		if (!(list->language->traits & TRAIT_PREPROCESSOR))
			break;
	}
	return false;
}

/* Step to the next line of `tokens` that is no conditional. Begin with an empty one before them. */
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

/* The most that any of the lines does. `other` is the version that lacks them. */
static enum activity activity_among(const struct token_list *list, struct line_range tokens,
				    const struct token_list *other)
{
	struct line_range line = { 0, tokens.first };
	enum activity most = ACTIVITY_NONE;
	bool has_any = false;

	for (; most < ACTIVITY_RUNS && next_line(&line, list, tokens); has_any = true) {
		enum activity activity = activity_of(list, line);

		if (activity != ACTIVITY_DECLARES || !has_own_word(list, line, other))
			most = MAX(most, activity);
	}
	return has_any ? most : ACTIVITY_RUNS;
}

bool place_is_inert(const struct file_places *places, const struct place *place)
{
	if (place_only_adds(place))
		return !activity_among(places->new, place->new.tokens, places->old);
	return !range_len(place->new.tokens) &&
	       !activity_among(places->old, place->old.tokens, places->new);
}

bool place_only_declares(const struct file_places *places, const struct place *place)
{
	return place_only_adds(place) && places->new->language &&
	       places->new->language->traits &TRAIT_PLAIN_HEADS &&activity_among(
		       places->new, place->new.tokens, places->old) < ACTIVITY_RUNS;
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
		if (activity_of(list, line) < ACTIVITY_RUNS)
			continue;
		if (!defines_variable(name, list, line))
			return false;
		has_any = true;
	}
	return has_any;
}

/* Without a semicolon, an indented call looks like a heading too. */
static struct span name_defined_by(struct span line)
{
	struct span code = span_trim(line);
	struct heading heading;

	if (heading_read(&heading, line) &&
	    (code.at == line.at || strchr("{:", code.at[code.len - 1])))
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

	/* A variable that has the name of one nearby may hide that one, and then matters by itself.
	 */
	if (place_only_adds(place) && only_defines_variables(name, list, place->new.tokens))
		return !tokens_count(
			tokens_in(places->old,
				  tokens_around(places->old, place->old.tokens, SCOPE)),
			*name);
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

bool place_is_braces(const struct file_places *places, const struct place *place)
{
	struct token_span old = tokens_in(places->old, place->old.tokens),
			  new = tokens_in(places->new, place->new.tokens);
	uint32_t open = token_hash(span_of("{")), close = token_hash(span_of("}"));

	return tokens_count(old, open) + tokens_count(old, close) + tokens_count(new, open) +
		       tokens_count(new, close) ==
	       old.len + new.len;
}
