#include "change/tokens.h"

#include "base/hash.h"
#include "syntax/code.h"
#include "syntax/grammar.h"

/* The hashes of tokens that are not in the text. */
enum {
	FILE_START = 1,
	FILE_END,
	SAME_INDENT = 1 << 16
};

enum {
	TAB_WIDTH = 4,
	KEY_BYTES = 96, /* Two versions must agree for so long before tokens are copied. */
	LEAST_SEARCHED =
		4096 /* The rest of a text is read sooner than searched, below this size. */
};

uint32_t token_hash(struct span text)
{
	return (uint32_t)hash_bytes(text.at, text.len);
}

/* Reading a text */

struct lexing {
	struct token_list *list;
	struct scanner scanner;
	bool counts_indent, has_directives;
	const char *last_end; /* Of the previous token; NULL at the start. */
	uint32_t indent;      /* Of the last line that started a statement. */
};

static void add_token(struct token_list *list, uint32_t hash, uint32_t mark)
{
	vec_push(&list->hashes, hash);
	vec_push(&list->marks, mark);
}

static uint32_t indent_before(const struct text *text, const char *at)
{
	uint32_t width = 0;

	for (; at > text->data && (at[-1] == ' ' || at[-1] == '\t'); at--)
		width += at[-1] == '\t' ? TAB_WIDTH : 1;
	return width;
}

/* A line that goes on with the statement above it may be indented in any way. */
static bool continues_statement(const struct lexing *lexing, const struct token *token)
{
	return (lexing->last_end && strchr("([{,\\", lexing->last_end[-1])) ||
	       strchr(")]}", token->text.at[0]);
}

/* Add the token for a change of indentation, if there is one. Returns the line's flags. */
static uint32_t start_line(struct lexing *lexing, const struct token *token, bool is_plain)
{
	const struct text *text = lexing->list->text;
	uint32_t indent;

	is_plain &= token->kind == TOKEN_WORD;
	if (!lexing->counts_indent)
		return MARK_STARTS_LINE | (is_plain ? MARK_RESUMES : 0);
	if (continues_statement(lexing, token))
		return MARK_STARTS_LINE;
	indent = indent_before(text, token->text.at);
	if (indent != lexing->indent)
		add_token(lexing->list, SAME_INDENT + indent - lexing->indent,
			  MARK_STARTS_LINE | (token->text.at - text->data));
	lexing->indent = indent;
	return MARK_STARTS_LINE | (is_plain && !indent ? MARK_RESUMES : 0);
}

/* Whether the directive that starts with this token is `#if 0`. */
static bool switches_off(struct scanner scanner, const struct token *hash)
{
	struct token word, zero, next;

	return token_is(hash, "#") && code_next(&word, &scanner) && token_is(&word, "if") &&
	       code_next(&zero, &scanner) && token_is(&zero, "0") &&
	       (!code_next(&next, &scanner) ||
		memchr(zero.text.at, '\n', next.text.at - zero.text.at));
}

/* Code under `#if 0` is a comment. Skip it, with the directive that ends it. */
static void skip_switched_off(struct scanner *scanner)
{
	struct token token;

	code_next(&token, scanner);
	for (int depth = 1; depth && code_next(&token, scanner);) {
		if (!token_is(&token, "#") || !code_next(&token, scanner))
			continue;
		depth += span_starts_with(token.text, "if");
		depth -= token_is(&token, "endif") ||
			 (depth == 1 && span_starts_with(token.text, "el"));
	}
}

/* Returns false at the end of the text. */
static bool lex_token(struct lexing *lexing)
{
	struct scanner *scanner = &lexing->scanner;
	bool is_plain = !scanner->plain.len && !scanner->heredocs.len && !scanner->depth;
	const char *gap = lexing->last_end;
	struct token token;
	uint32_t mark;

	if (!code_next(&token, scanner))
		return false;
	if (*token.text.at == '#' && lexing->has_directives && switches_off(*scanner, &token)) {
		skip_switched_off(scanner);
		return lex_token(lexing);
	}
	mark = (token.text.at - lexing->list->text->data) |
	       (token.kind == TOKEN_SYMBOL ? 0 : MARK_IS_WORD);
	while (gap && gap < token.text.at && *gap != '\n')
		gap++;
	if (!gap || gap < token.text.at)
		mark |= start_line(lexing, &token, is_plain);
	add_token(lexing->list, token_hash(token.text), mark);
	lexing->last_end = token.text.at + token.text.len;
	return true;
}

/* Reusing another version */

/* The first token whose offset is not below `offset`. */
static uint32_t token_at_offset(const struct token_list *list, uint32_t offset)
{
	uint32_t low = 0, high = list->marks.len;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if ((list->marks.at[middle] & MARK_OFFSET) < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void copy_tokens(struct token_list *list, const struct token_list *from,
			struct line_range range, uint32_t shift)
{
	size_t len = list->hashes.len;

	vec_reserve(&list->hashes, len + range_len(range));
	vec_reserve(&list->marks, len + range_len(range));
	memcpy(list->hashes.at + len, from->hashes.at + range.first,
	       range_len(range) * sizeof(uint32_t));
	for (uint32_t i = range.first; i < range.end; i++)
		list->marks.at[len++] = from->marks.at[i] + shift;
	list->hashes.len = list->marks.len = len;
}

static struct span bytes_from(const struct text *text, uint32_t offset)
{
	return (struct span){ text->data + offset, text->size - offset };
}

/* Another version of the text, and a way to find its definitions in this one. */
struct reuse {
	const struct token_list *similar;
	GHashTable *starts; /* From the hash of the bytes at a definition's start to its offset. */
};

/* A line that is not indented, or that follows an empty one, most often starts a definition. */
static bool may_start_definition(const struct text *text, uint32_t offset)
{
	const char *at = text->data + offset;

	while (at > text->data && (at[-1] == ' ' || at[-1] == '\t'))
		at--;
	return at == text->data + offset || (at > text->data + 1 && at[-2] == '\n');
}

static void *start_key(const struct text *text, uint32_t offset)
{
	return GSIZE_TO_POINTER(
		hash_bytes(text->data + offset, MIN(text->size - offset, KEY_BYTES)));
}

/* The offset in the other version of the definition that starts here; 0 if there is none. */
static uint32_t find_start(struct reuse *reuse, const struct text *text, uint32_t offset)
{
	const struct token_list *similar = reuse->similar;

	if (!may_start_definition(text, offset))
		return 0;
	if (!reuse->starts) {
		reuse->starts = g_hash_table_new(NULL, NULL);
		vec_each (mark, &similar->marks)
			if (*mark & MARK_RESUMES &&
			    may_start_definition(similar->text, *mark & MARK_OFFSET))
				g_hash_table_insert(reuse->starts,
						    start_key(similar->text, *mark & MARK_OFFSET),
						    GUINT_TO_POINTER(*mark & MARK_OFFSET));
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(reuse->starts, start_key(text, offset)));
}

/*
 * If the other version has the last token at `from`, copy the tokens of the whole lines that follow
 * it in both, and move the scanner past them. Returns whether there were any.
 */
static bool reuse_from(struct lexing *lexing, const struct token_list *similar, uint32_t from)
{
	struct token_list *list = lexing->list;
	uint32_t mark = *vec_last(&list->marks), offset = mark & MARK_OFFSET, first, end, common;

	if (from >= similar->text->size)
		return false;
	common =
		span_common_prefix(bytes_from(list->text, offset), bytes_from(similar->text, from));
	if (common < KEY_BYTES)
		return false;
	first = token_at_offset(similar, from + 1);
	end = token_at_offset(similar,
			      similar->text->starts[text_line_at(similar->text, from + common)]);
	while (end > first && !(similar->marks.at[--end] & MARK_RESUMES))
		continue;
	if (end <= first || similar->marks.at[first - 1] != mark - offset + from)
		return false;
	copy_tokens(list, similar, (struct line_range){ first, end }, offset - from);
	lexing->scanner.rest =
		bytes_from(list->text, (similar->marks.at[end] & MARK_OFFSET) + offset - from);
	lexing->last_end = NULL;
	return true;
}

/* The text may be as in the other version from its start, up to its end, or for one definition. */
static void reuse_after_token(struct lexing *lexing, struct reuse *reuse)
{
	const struct text *text = lexing->list->text;
	uint32_t offset = *vec_last(&lexing->list->marks) & MARK_OFFSET, start;

	if (reuse_from(lexing, reuse->similar, offset) ||
	    reuse_from(lexing, reuse->similar, offset + reuse->similar->text->size - text->size) ||
	    text->size - offset < LEAST_SEARCHED)
		return;
	start = find_start(reuse, text, offset);
	if (start)
		reuse_from(lexing, reuse->similar, start);
}

struct token_list *token_list_new(struct text *text, const struct language *language,
				  const struct token_list *similar)
{
	struct token_list *list = g_rc_box_new0(struct token_list);
	struct lexing lexing = { list, scanner_of_file(bytes_from(text, 0), language),
				 language && language->traits & TRAIT_INDENTED,
				 language && language->traits & TRAIT_PREPROCESSOR };
	/* A heredoc or a regular expression is known by what follows it, however far away. */
	bool can_reuse =
		similar && similar->language == language && !(language && language->skip_literal);
	struct reuse reuse = { similar };

	*list = (struct token_list){ text_ref(text), language };
	vec_reserve(&list->hashes,
		    can_reuse ? similar->hashes.len + similar->hashes.len / 16 : text->size / 6);
	vec_reserve(&list->marks, list->hashes.capacity);
	add_token(list, FILE_START, MARK_STARTS_LINE);
	while (lex_token(&lexing))
		if (can_reuse && *vec_last(&list->marks) & MARK_RESUMES)
			reuse_after_token(&lexing, &reuse);
	g_clear_pointer(&reuse.starts, g_hash_table_destroy);
	add_token(list, FILE_END, MARK_STARTS_LINE | text->size);
	return list;
}

struct token_list *token_list_ref(struct token_list *list)
{
	return g_rc_box_acquire(list);
}

static void token_list_clear(void *pointer)
{
	struct token_list *list = pointer;

	text_unref(list->text);
	vec_release(&list->hashes);
	vec_release(&list->marks);
}

void token_list_unref(struct token_list *list)
{
	if (list)
		g_rc_box_release_full(list, token_list_clear);
}

/* Questions */

struct line_range tokens_line_from(const struct token_list *list, uint32_t token)
{
	struct line_range line = { token, token + 1 };

	while (!token_starts_line(list, line.end))
		line.end++;
	return line;
}

uint32_t token_indent(const struct token_list *list, uint32_t token)
{
	return indent_before(list->text, list->text->data + (list->marks.at[token] & MARK_OFFSET));
}

uint32_t token_text_line(const struct token_list *list, uint32_t token)
{
	return text_line_at(list->text, list->marks.at[token] & MARK_OFFSET);
}

uint32_t tokens_hash(struct token_span tokens)
{
	return (uint32_t)hash_bytes(tokens.at, tokens.len * sizeof(*tokens.at));
}

const uint32_t *tokens_find(struct token_span tokens, struct token_span wanted)
{
	for (uint32_t i = 0; wanted.len && i + wanted.len <= tokens.len; i++)
		if (tokens.at[i] == wanted.at[0] &&
		    memcmp(tokens.at + i, wanted.at, wanted.len * sizeof(*wanted.at)) == 0)
			return tokens.at + i;
	return NULL;
}

uint32_t tokens_count(struct token_span tokens, uint32_t wanted)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < tokens.len; i++)
		count += tokens.at[i] == wanted;
	return count;
}

uint32_t tokens_count_tests(struct token_span tokens)
{
	static const char *const tests[] = { "||", "&&",   "or",    "and",
					     "if", "elif", "elsif", "unless" };
	uint32_t count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		count += tokens_count(tokens, token_hash(span_of(tests[i])));
	return count;
}

/* Levenshtein's table, one row at a time, and only within `limit` of its diagonal. */
uint32_t tokens_distance(struct token_span a, struct token_span b, uint32_t limit)
{
	uint32_t *row, least = 0, distance;

	if (MAX(a.len, b.len) - MIN(a.len, b.len) > limit)
		return limit + 1;
	row = g_new(uint32_t, b.len + 1);
	for (uint32_t j = 0; j <= b.len; j++)
		row[j] = j;
	for (uint32_t i = 1; i <= a.len && least <= limit; i++) {
		uint32_t first = i > limit ? i - limit : 1, diagonal = row[first - 1];

		least = row[first - 1] = first == 1 ? i : limit + 1;
		for (uint32_t j = first; j <= MIN(b.len, i + limit); j++) {
			uint32_t replaced = diagonal + (a.at[i - 1] != b.at[j - 1]);

			diagonal = row[j];
			row[j] = MIN(replaced, MIN(row[j - 1], diagonal) + 1);
			least = MIN(least, row[j]);
		}
	}
	distance = least <= limit ? MIN(row[b.len], limit + 1) : limit + 1;
	g_free(row);
	return distance;
}
