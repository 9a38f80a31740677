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
	PARAGRAPHS_BUDGET = 64 << 20, /* In bytes. */
	TAB_WIDTH = 4,
	PARAGRAPH_BYTES = 512 /* At least. A shorter one is read sooner than looked up. */
};

#define DIRECTIVES "if ifdef ifndef elif else endif define undef include import pragma"

uint32_t token_hash(struct span text)
{
	return (uint32_t)hash_bytes(text.at, text.len);
}

/* Line ends do not count, nor the kind of quotes in the languages whose formatters change it. */
static uint32_t string_hash(struct span text, unsigned traits)
{
	uint64_t hash = 0;

	if (traits & (TRAIT_TEMPLATES | TRAIT_INDENTED) && text.len >= 2 && strchr("'\"", *text.at))
		text = (struct span){ text.at + 1, text.len - 2 };
	while (text.len) {
		struct span part = span_cut(&text, '\n');

		hash = hash_mix(hash,
				hash_bytes(part.at,
					   part.len - (part.len && part.at[part.len - 1] == '\r')));
	}
	return (uint32_t)hash;
}

/* Reading a text */

const struct language *tokens_language(const char *path)
{
	static const struct language yaml = { "YAML", "yml yaml",
					      TRAIT_HASH_COMMENTS | TRAIT_INDENTED, "" };
	const char *ending = strrchr(path, '.');

	return ending && list_has(yaml.endings, span_of(ending + 1)) ? &yaml
								     : language_of_path(path);
}

/* What the reading of one line hands to the next. */
struct line_state {
	uint32_t indent;    /* Of the last line that started a statement. */
	uint32_t continues; /* Its last token leaves the statement open, so any indentation may
			       follow. */
};

struct lexing {
	struct token_list *list;
	struct scanner scanner;
	unsigned traits;
	const char *last_end; /* Of the previous token; NULL at the start of a line. */
	struct line_state state;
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

static void add_indent(struct lexing *lexing, const struct token *token)
{
	const struct text *text = lexing->list->text;
	uint32_t indent = indent_before(text, token->text.at);

	if (lexing->state.continues || strchr(")]}", *token->text.at) ||
	    indent == lexing->state.indent)
		return;
	add_token(lexing->list, SAME_INDENT + indent - lexing->state.indent,
		  MARK_STARTS_LINE | (token->text.at - text->data));
	lexing->state.indent = indent;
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

/* Some comments tell a compiler or the system what to do. */
static bool is_remark(const struct token *token)
{
	return token->kind == TOKEN_COMMENT && !span_starts_with(token->text, "//go:") &&
	       !span_starts_with(token->text, "#!");
}

/* In an unknown language, a line is a comment if it starts as one does in most. */
static bool skip_remark_line(struct lexing *lexing, const struct token *token)
{
	static const char *const marks[] = { "//", "-- ", "; ", ";;", "dnl " };
	struct span *rest = &lexing->scanner.rest,
		    line = { token->text.at, rest->at + rest->len - token->text.at }, word = line;
	const struct text *text = lexing->list->text;
	bool is_comment = span_skip(&word, "#") && !(word.len && strchr("![", *word.at));
	const char *start = token->text.at;

	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		is_comment |= span_starts_with(line, marks[i]);
	while (is_comment && start > text->data && (start[-1] == ' ' || start[-1] == '\t'))
		start--;
	if (!is_comment || (start > text->data && start[-1] != '\n') ||
	    (lexer_next(&(struct token){ 0 }, &word, NULL) && *line.at == '#' &&
	     list_has(DIRECTIVES, (struct span){ line.at + 1, word.at - line.at - 1 })))
		return false;
	span_cut(&line, '\n');
	start = line.len ? line.at - 1 : rest->at + rest->len;
	*rest = (struct span){ start, rest->at + rest->len - start };
	return true;
}

static void take_token(struct lexing *lexing, const struct token *token)
{
	uint32_t mark = (token->text.at - lexing->list->text->data) |
			(token->kind == TOKEN_SYMBOL ? 0 : MARK_IS_WORD);
	const char *gap = lexing->last_end;
	bool is_joined = lexing->traits & TRAIT_SPACED_WORDS && gap == token->text.at;

	while (gap && gap < token->text.at && *gap != '\n')
		gap++;
	if (!gap || gap < token->text.at)
		mark |= MARK_STARTS_LINE;
	lexing->last_end = token->text.at + token->text.len;
	if (lexing->traits & TRAIT_INDENTED) {
		if (mark & MARK_STARTS_LINE)
			add_indent(lexing, token);
		lexing->state.continues = strchr("([{,\\", lexing->last_end[-1]) != NULL;
	}
	add_token(lexing->list,
		  token->kind == TOKEN_STRING
			  ? string_hash(token->text, lexing->traits)
			  : token_hash(token->text) + (is_joined && !(mark & MARK_IS_WORD)),
		  mark);
}

/* Read the tokens that start before `end`. Returns whether the last of them ends there too. */
static bool read_up_to(struct lexing *lexing, const char *end)
{
	struct scanner *scanner = &lexing->scanner;
	struct token token;

	while (scanner->rest.at < end && scanner_next(&token, scanner)) {
		if (*token.text.at == '#' && lexing->traits & TRAIT_PREPROCESSOR &&
		    switches_off(*scanner, &token))
			skip_switched_off(scanner);
		else if (lexing->list->language ? !is_remark(&token)
						: !skip_remark_line(lexing, &token))
			take_token(lexing, &token);
	}
	return scanner->rest.at == end;
}

/* Remembering paragraphs */

struct paragraph {
	uint64_t key;
	struct line_state after;
	uint32_t count;
	uint32_t items[]; /* The hashes, then the marks, whose offsets start at the paragraph. */
};

/* The end of the last token before an empty line, or of the text. */
static const char *paragraph_end(struct span rest)
{
	const char *limit = rest.at + rest.len, *end = rest.at + MIN(rest.len, PARAGRAPH_BYTES);

	while ((end = memchr(end, '\n', limit - end)) && end + 1 < limit && end[1] != '\n')
		end++;
	if (!end || end + 1 == limit)
		return limit;
	while (end > rest.at + 1 && g_ascii_isspace(end[-1]))
		end--;
	return end;
}

static void remember(struct paragraphs *known, uint64_t key, const struct lexing *lexing,
		     size_t first, uint32_t offset)
{
	const struct token_list *list = lexing->list;
	uint32_t count = list->hashes.len - first;
	size_t size = sizeof(struct paragraph) + sizeof(uint32_t) * 2 * count;
	struct paragraph *paragraph = g_malloc(size);

	*paragraph = (struct paragraph){ key, lexing->state, count };
	for (uint32_t i = 0; i < count; i++) {
		paragraph->items[i] = list->hashes.at[first + i];
		paragraph->items[count + i] = list->marks.at[first + i] - offset;
	}
	if ((known->size += size) > PARAGRAPHS_BUDGET) {
		g_hash_table_remove_all(known->table);
		known->size = size;
	}
	g_hash_table_add(known->table, paragraph);
}

static void recall(struct lexing *lexing, const struct paragraph *paragraph, uint32_t offset)
{
	struct token_list *list = lexing->list;
	size_t len = list->hashes.len, count = paragraph->count;
	uint32_t *marks = vec_reserve(&list->marks, len + count) + len;

	memcpy(vec_reserve(&list->hashes, len + count) + len, paragraph->items,
	       count * sizeof(uint32_t));
	for (size_t i = 0; i < count; i++)
		marks[i] = paragraph->items[count + i] + offset;
	list->hashes.len = list->marks.len = len + count;
	lexing->state = paragraph->after;
}

static void read_paragraph(struct lexing *lexing, struct paragraphs *known)
{
	struct span *rest = &lexing->scanner.rest,
		    bytes = { rest->at, paragraph_end(*rest) - rest->at };
	uint32_t offset = rest->at - lexing->list->text->data;
	uint64_t key = hash_mix(
		hash_mix(hash_bytes(bytes.at, bytes.len), (uintptr_t)lexing->list->language),
		hash_bytes(&lexing->state, sizeof(lexing->state)));
	bool starts_line = *rest->at == '\n' || !lexing->last_end;
	const struct paragraph *paragraph =
		starts_line ? g_hash_table_lookup(known->table, &key) : NULL;
	size_t first = lexing->list->hashes.len;

	if (paragraph) {
		recall(lexing, paragraph, offset);
		*rest = (struct span){ bytes.at + bytes.len, rest->len - bytes.len };
		lexing->last_end = rest->at;
	} else if (read_up_to(lexing, bytes.at + bytes.len) && starts_line) {
		remember(known, key, lexing, first, offset);
	}
}

struct token_list *token_list_new(struct text *text, const struct language *language,
				  struct paragraphs *known)
{
	struct token_list *list = g_rc_box_new0(struct token_list);
	struct lexing lexing = { list,
				 scanner_of_file((struct span){ text->data, text->size }, language),
				 language ? language->traits : 0 };
	struct token token;

	*list = (struct token_list){ text_ref(text), language };
	vec_reserve(&list->hashes, text->size / 4);
	vec_reserve(&list->marks, text->size / 4);
	add_token(list, FILE_START, MARK_STARTS_LINE);
	if (!known->table)
		known->table = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	/* A heredoc or a regular expression is known by what is around it, however far away. */
	if (language && language->skip_literal)
		while (code_next(&token, &lexing.scanner))
			take_token(&lexing, &token);
	while (lexing.scanner.rest.len)
		read_paragraph(&lexing, known);
	add_token(list, FILE_END, MARK_STARTS_LINE | text->size);
	return list;
}

void paragraphs_release(struct paragraphs *known)
{
	g_clear_pointer(&known->table, g_hash_table_destroy);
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

void tokens_diff(hunk_vec *out, struct token_span old, struct token_span new)
{
	diff_items(out, &(u32_vec){ (uint32_t *)old.at, old.len },
		   &(u32_vec){ (uint32_t *)new.at, new.len });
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
	row = g_new0(uint32_t, (size_t)b.len + 1);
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
