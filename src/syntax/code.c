/*
 * Whether a line starts inside a comment or a string depends on all the text above it. So a text is
 * scanned once, and keeps a list of its tokens that span lines. C, which has thousands of long
 * revisions, is mostly spared that: its marks show a nearby line that starts outside both.
 */
#include "syntax/code.h"

#include "base/vec.h"
#include "syntax/grammar.h"

#define NO_LINE UINT32_MAX

enum {
	NEARBY_BYTES = 16 * 1024,   /* May be lexed to reach a line... */
	SEARCHED_BYTES = 32 * 1024, /* ...and searched for a mark, which is far cheaper. */
	MAX_MARKS = 1024,
};

/* A comment or a string of several lines, in offsets. */
struct long_token {
	uint32_t start, end;
	enum token_kind kind;
};

struct long_tokens {
	struct text_note note;
	size_t count;
	struct long_token at[];
};

static struct scanner scanner_of_text(const struct text *text, const struct language *language)
{
	return scanner_of_file((struct span){ text->data, text->size }, language);
}

static struct long_token long_token_of(const struct text *text, const struct token *token)
{
	uint32_t start = token->text.at - text->data;

	return (struct long_token){ start, start + token->text.len, token->kind };
}

/* A long token starts on a line that has one of a few marks, so other lines need no lexing. */
static const struct {
	const char *mark;
	unsigned traits; /* Of the languages in which it can open one. */
} opening_marks[] = {
	{ "\\", ~0U },
	{ "/*", TRAIT_SLASH_COMMENTS },
	{ "\"\"\"", TRAIT_TRIPLE_QUOTES },
	{ "'''", TRAIT_TRIPLE_QUOTES },
	{ "`", TRAIT_RAW_BACKTICKS | TRAIT_TEMPLATES },
	{ "R\"", TRAIT_DELIMITED_RAW },
	{ "\"", TRAIT_FENCED_RAW | TRAIT_LONG_STRINGS },
};

struct openers {
	const char
		*next[G_N_ELEMENTS(opening_marks)]; /* Where each is, once that was looked for. */
	const char *passed; /* The lexer is on its way to here, just past a mark. */
};

/* The end of `rest` if it has no such mark. For marks this short, memmem() is slower. */
static const char *find_mark(struct span rest, const char *mark)
{
	const char *end = rest.at + rest.len;

	for (const char *at = rest.at; (at = memchr(at, *mark, end - at)); at++)
		if (!mark[1] || (end - at > 1 && at[1] == mark[1] &&
				 span_starts_with((struct span){ at, end - at }, mark)))
			return at;
	return end;
}

static void skip_to_opener(struct span *rest, struct openers *openers,
			   const struct language *language)
{
	const char *end = rest->at + rest->len, *first = end, *above;

	if (language->skip_literal || (openers->passed && rest->at < openers->passed))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(opening_marks); i++) {
		const char **next = &openers->next[i];

		if (!(language->traits & opening_marks[i].traits))
			continue;
		if (!*next || *next < rest->at)
			*next = find_mark(*rest, opening_marks[i].mark);
		first = MIN(first, *next);
	}
	above = memrchr(rest->at, '\n', first - rest->at);
	if (above)
		*rest = (struct span){ above, end - above };
	openers->passed = first + (first < end);
}

static struct text_note *long_tokens_new(const struct text *text, const struct language *language)
{
	struct scanner scanner = scanner_of_text(text, language);
	struct openers openers = { 0 };
	VEC(struct long_token) found = { 0 };
	struct long_tokens *tokens;
	struct token token;

	while (skip_to_opener(&scanner.rest, &openers, language), scanner_next(&token, &scanner))
		if ((token.kind == TOKEN_STRING || token.kind == TOKEN_COMMENT) &&
		    memchr(token.text.at, '\n', token.text.len))
			vec_push(&found, long_token_of(text, &token));
	tokens = g_malloc(sizeof(*tokens) + found.len * sizeof(*found.at));
	*tokens = (struct long_tokens){ { .key = language }, found.len };
	for (size_t i = 0; i < found.len; i++)
		tokens->at[i] = found.at[i];
	vec_release(&found);
	return &tokens->note;
}

/* The token that starts before `offset` and ends after it. If there is none, its end is 0. */
static struct long_token long_tokens_find(const struct text_note *note, uint32_t offset)
{
	const struct long_tokens *tokens = (const struct long_tokens *)note;
	size_t low = 0, high = tokens->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (offset <= tokens->at[middle].start)
			high = middle;
		else if (offset >= tokens->at[middle].end)
			low = middle + 1;
		else
			return tokens->at[middle];
	}
	return (struct long_token){ 0 };
}

static bool follows_backslash(const struct text *text, uint32_t line)
{
	struct span above = line ? span_trim(text_line(text, line - 1)) : (struct span){ 0 };

	return above.len && above.at[above.len - 1] == '\\';
}

/* A star that follows a slash may belong to a mark that opens a comment. */
static bool ends_closing_mark(const struct text *text, const char *slash)
{
	size_t offset = slash - text->data;

	return offset >= 1 && slash[-1] == '*' && (offset == 1 || slash[-2] != '/');
}

/*
 * In C, a line at or above `line` that starts outside comments and strings, or NO_LINE if none is
 * near. That is so if the last mark above it is one that closes comments, and it continues no line.
 */
static uint32_t find_plain_line(const struct text *text, uint32_t line)
{
	const char *from = text->data + text->starts[line], *at = from;
	const char *top = from - MIN(text->starts[line], SEARCHED_BYTES);

	for (int marks = 0;
	     marks < MAX_MARKS && from - (text->data + text->starts[line]) < NEARBY_BYTES;
	     marks++) {
		if (follows_backslash(text, line))
			line--;
		else if ((at = memrchr(top, '/', at - top)) && at[1] == '*')
			line = text_line_at(text, at - text->data);
		else if (!at)
			return top == text->data ? line : NO_LINE;
		else if (ends_closing_mark(text, at))
			return line;
		at = CLAMP(text->data + text->starts[line], top, at);
	}
	return NO_LINE;
}

static struct long_token scan_to(const struct text *text, uint32_t line, uint32_t offset,
				 const struct language *language)
{
	struct span rest = text_lines(text, (struct line_range){ line, text->lines });
	const char *place = text->data + offset;
	struct token token;

	while (rest.at < place && lexer_next(&token, &rest, language) && token.text.at < place)
		if (rest.at > place)
			return long_token_of(text, &token);
	return (struct long_token){ 0 };
}

/* The comment or string that a line starts in. */
static struct long_token token_around(const struct text *text, uint32_t line,
				      const struct language *language)
{
	const struct text_note *note = text_find_note(text, language);

	if (!note && language->traits & TRAIT_SHORT_STRINGS) {
		uint32_t plain = find_plain_line(text, line);

		if (plain != NO_LINE)
			return scan_to(text, plain, text->starts[line], language);
	}
	if (!note)
		note = text_keep_note(text, long_tokens_new(text, language));
	return long_tokens_find(note, text->starts[line]);
}

struct scanner code_from(const struct text *text, struct line_range lines,
			 const struct language *language)
{
	struct scanner code = scanner_of_text(text, language);
	const char *start = text->data + text->starts[lines.first];
	const char *end = text->data + text->starts[lines.end], *resume;
	struct long_token around = { 0 };

	if (language && lines.first && start < end)
		around = token_around(text, lines.first, language);
	resume = CLAMP(MAX(text->data + around.end, code.rest.at), start, end);
	if (around.kind == TOKEN_STRING)
		code.plain = (struct span){ start, resume - start };
	code.rest = (struct span){ resume, end - resume };
	code.is_at_top = !lines.first;
	return code;
}

bool code_next(struct token *out, struct scanner *code)
{
	while (scanner_next(out, code))
		if (out->kind != TOKEN_COMMENT)
			return true;
	return false;
}
