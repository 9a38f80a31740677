#include "syntax/repair.h"

#include "syntax/directive.h"
#include "syntax/grammar.h"

struct repair {
	char *text;
	size_t size;
	const struct language *language;
	VEC(struct token) tokens; /* Without comments and directives. */
	u32_vec partners;	  /* For each opening bracket its closing one; else 0. */
};

static void blank(struct repair *repair, const char *from, const char *to)
{
	for (char *at = repair->text + (from - repair->text); at < to; at++)
		if (*at != '\n')
			*at = ' ';
}

static const char *token_end(const struct token *token)
{
	return token->text.at + token->text.len;
}

static int bracket_step(const struct token *token)
{
	char byte = token->text.at[0];

	return (byte == '{' || byte == '(') - (byte == '}' || byte == ')');
}

/* The branch of a conditional that is being read. */
struct branch {
	const char *start;
	size_t first_token;
	long depth; /* Of brackets, at its start. */
};

/* Collect the tokens, blanking conditionals and the branches that cannot stay. */
static void repair_conditionals(struct repair *repair)
{
	struct span rest = { repair->text, repair->size };
	VEC(struct branch) open = { 0 };
	struct token token;
	long depth = 0;

	while (lexer_next(&token, &rest, repair->language)) {
		enum directive kind;

		if (!token_is(&token, "#")) {
			depth += bracket_step(&token);
			if (token.kind != TOKEN_COMMENT)
				vec_push(&repair->tokens, token);
			continue;
		}
		kind = directive_skip(&rest, repair->language);
		if (kind == DIRECTIVE_OTHER)
			continue;
		blank(repair, token.text.at, rest.at);
		if (kind == DIRECTIVE_ELSE && open.len && depth != vec_last(&open)->depth) {
			blank(repair, vec_last(&open)->start, rest.at);
			repair->tokens.len = vec_last(&open)->first_token;
			depth = vec_last(&open)->depth;
		}
		if (kind != DIRECTIVE_IF && open.len)
			open.len--;
		if (kind != DIRECTIVE_ENDIF)
			vec_push(&open, (struct branch){ rest.at, repair->tokens.len, depth });
	}
	vec_release(&open);
}

/* Braces and parentheses are matched apart, so that a stray one misleads only its kind. */
static void match_brackets(struct repair *repair)
{
	u32_vec open[2] = { { 0 }, { 0 } };

	for (uint32_t i = 0; i < repair->tokens.len; i++) {
		const struct token *token = &repair->tokens.at[i];
		u32_vec *stack = &open[token->text.at[0] == '{' || token->text.at[0] == '}'];

		vec_push(&repair->partners, 0);
		if (bracket_step(token) > 0)
			vec_push(stack, i);
		else if (bracket_step(token) < 0 && stack->len)
			repair->partners.at[stack->at[--stack->len]] = i;
	}
	vec_release(&open[0]);
	vec_release(&open[1]);
}

/* If token `i` is a word with a list in parentheses, the closing one; else 0. */
static size_t call_end(const struct repair *repair, size_t i)
{
	const struct token *token = &repair->tokens.at[i];

	if (token->kind != TOKEN_WORD || i + 1 == repair->tokens.len || !token_is(token + 1, "("))
		return 0;
	return repair->partners.at[i + 1];
}

static bool says_each(struct span word)
{
	for (size_t i = 0; i + 4 <= word.len; i++)
		if ((word.at[i] | 0x20) == 'e' && g_ascii_strncasecmp(word.at + i, "each", 4) == 0)
			return true;
	return false;
}

static void repair_loops(struct repair *repair, size_t first, size_t end)
{
	for (size_t i = first + 1; i < end; i++) {
		const struct token *word = &repair->tokens.at[i], *next;
		size_t close = call_end(repair, i);

		if (!close || close + 1 >= end || word->text.len < strlen("while") ||
		    !says_each(word->text) || !list_has("; { } ) : else", word[-1].text))
			continue;
		next = &repair->tokens.at[close + 1];
		if (next->kind != TOKEN_WORD && !token_is(next, "{"))
			continue;
		blank(repair, word->text.at, token_end(word));
		memcpy(repair->text + (word->text.at - repair->text), "while", strlen("while"));
	}
}

static bool is_shouted(struct span word)
{
	for (size_t i = 0; i < word.len; i++)
		if (g_ascii_islower(word.at[i]))
			return false;
	return true;
}

/* How much the word at `i` and its list look like a function's name and parameters; 0 is not. */
static int name_likeness(const struct repair *repair, size_t i)
{
	const struct token *word = &repair->tokens.at[i];
	size_t close = call_end(repair, i);
	bool declares;

	if (!close || lexer_is_keyword(word->text, repair->language))
		return 0;
	declares = close == i + 2 || lexer_is_keyword(word[2].text, repair->language) ||
		   (word[2].kind == TOKEN_WORD &&
		    (word[3].kind == TOKEN_WORD || token_is(word + 3, "*")));
	return 1 + 2 * declares + (!is_shouted(word->text) && !span_starts_with(word->text, "__"));
}

/* In `PHP_FUNCTION(strlen)` and its like, the function's name is among the macro's arguments. */
static const struct token *macro_subject(const struct token *macro)
{
	for (const struct token *word = macro + 2; word->kind == TOKEN_WORD; word += 2) {
		if (!is_shouted(word->text))
			return word;
		if (!token_is(word + 1, ","))
			break;
	}
	return macro;
}

/* The name in the head that fills tokens `first` to `end`, or NULL if it is no function's. */
static const struct token *head_name(const struct repair *repair, size_t first, size_t end)
{
	const struct token *tokens = repair->tokens.at, *name = NULL;
	int best = 0;

	if (end - first >= 2 && tokens[end - 1].kind == TOKEN_WORD &&
	    list_has("struct union enum", tokens[end - 2].text))
		return NULL;
	if (end > first && list_has("struct union enum", tokens[end - 1].text))
		return NULL;
	for (size_t i = first; i < end; i++) {
		int likeness = name_likeness(repair, i);

		if (token_is(&tokens[i], "=") || token_is(&tokens[i], "typedef"))
			return NULL;
		if (likeness && likeness >= best) {
			name = &tokens[i];
			best = likeness;
		}
		if (likeness || token_is(&tokens[i], "__attribute__"))
			i = MAX(i, call_end(repair, i));
	}
	return best == 1 && is_shouted(name->text) ? macro_subject(name) : name;
}

/* Where the head before the brace at `body` starts: after any blank line or directive. */
static size_t head_first(const struct repair *repair, size_t first, size_t body)
{
	for (size_t i = first; i + 1 < body; i++) {
		const struct token *token = &repair->tokens.at[i];
		struct span gap = { token_end(token), token[1].text.at - token_end(token) };

		if (token_is(token, "(") && repair->partners.at[i]) {
			i = repair->partners.at[i] - 1;
		} else if ((memmem(gap.at, gap.len, "\n\n", 2) || memchr(gap.at, '#', gap.len)) &&
			   head_name(repair, i + 1, body)) {
			first = i + 1;
		}
	}
	return first;
}

static void repair_head(struct repair *repair, const struct head *head)
{
	const char *plain = "T f()";
	char *at = repair->text + head->start, *end = repair->text + head->end;
	size_t room = 0;

	for (const char *byte = at; byte < end; byte++)
		room += *byte != '\n';
	if (room < strlen(plain))
		return;
	blank(repair, at, end);
	for (; *plain; at++)
		if (*at != '\n')
			*at = *plain++;
}

static void repair_function(head_vec *heads, struct repair *repair, size_t first, size_t body)
{
	enum {
		HEAD_TOKENS_MAX = 1024
	};
	const struct token *tokens = repair->tokens.at, *name;

	first = head_first(repair, MAX(first, body - MIN(body, HEAD_TOKENS_MAX)), body);
	name = head_name(repair, first, body);
	if (!name)
		return;
	vec_push(heads,
		 (struct head){
			 .start = tokens[first].text.at - repair->text,
			 .end = token_end(&tokens[body - 1]) - repair->text,
			 .body = tokens[body].text.at - repair->text,
			 .body_end = token_end(&tokens[repair->partners.at[body]]) - repair->text,
			 .name = name->text.at - repair->text,
			 .name_len = name->text.len,
		 });
	repair_head(repair, vec_last(heads));
}

/* A chunk may hold the start of a namespace or of `extern "C" {` without its end. */
static void repair_open_scope(struct repair *repair, size_t first, size_t brace)
{
	const struct token *tokens = repair->tokens.at;

	for (size_t i = brace; i-- > first;) {
		if (token_is(&tokens[i], "namespace") ||
		    (token_is(&tokens[i], "extern") && i + 2 == brace)) {
			blank(repair, tokens[i].text.at, token_end(&tokens[brace]));
			return;
		}
	}
}

static void repair_definitions(head_vec *heads, struct repair *repair)
{
	size_t first = 0;

	for (size_t i = 0; i < repair->tokens.len; i++) {
		const struct token *token = &repair->tokens.at[i];
		size_t partner = repair->partners.at[i];

		if (token_is(token, "(") && partner) {
			i = partner;
		} else if (token_is(token, "{") && partner && i && token[-1].kind != TOKEN_STRING) {
			repair_loops(repair, i, partner);
			if (repair->language->traits & TRAIT_PLAIN_HEADS)
				repair_function(heads, repair, first, i);
			i = partner;
			first = i + 1;
		} else if (list_has("; { }", token->text)) {
			if (token_is(token, "{") && !partner)
				repair_open_scope(repair, first, i);
			first = i + 1;
		}
	}
}

char *repair(head_vec *heads, struct span source, const struct language *language)
{
	struct repair state = {
		.text = g_memdup2(source.at, source.len),
		.size = source.len,
		.language = language,
	};

	repair_conditionals(&state);
	match_brackets(&state);
	repair_definitions(heads, &state);
	vec_release(&state.tokens);
	vec_release(&state.partners);
	return state.text;
}
