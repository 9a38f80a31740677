/*
 * One version of a file as the matcher sees it: the hashes of its tokens, without layout and
 * comments. Where indentation makes blocks, a change of indentation is a token too. The first and
 * the last token stand for the two ends of the file, so that all code has neighbours.
 */
#ifndef BUGBORN_CHANGE_TOKENS_H
#define BUGBORN_CHANGE_TOKENS_H

#include "diff/diff.h"
#include "syntax/language.h"

/* A run is so many tokens in a row. Runs that are unique in a file show where its code lies. */
enum {
	RUN_LENGTH = 4
};

/* A token's mark holds its offset in the text, below these flags. */
enum {
	MARK_STARTS_LINE = 1 << 30,
	MARK_IS_WORD = 1 << 28, /* Or a literal: anything but a symbol. */
	MARK_OFFSET = MARK_IS_WORD - 1
};

/* Immutable and reference-counted. */
struct token_list {
	struct text *text;
	const struct language *language;
	u32_vec hashes, marks;
};

/* Versions of a file share most of their paragraphs, so the tokens of each are kept. Start at zero.
 */
struct paragraphs {
	GHashTable *table;
	size_t size;
};

void paragraphs_release(struct paragraphs *known);

/* language_of_path(), or a bare description of a format whose comments or layout are known. */
const struct language *tokens_language(const char *path);

struct token_list *token_list_new(struct text *text, const struct language *language,
				  struct paragraphs *known);
struct token_list *token_list_ref(struct token_list *list);
void token_list_unref(struct token_list *list);

/* Borrowed hashes. */
struct token_span {
	const uint32_t *at;
	uint32_t len;
};

static inline struct token_span tokens_in(const struct token_list *list, struct line_range range)
{
	return (struct token_span){ list->hashes.at + range.first, range_len(range) };
}

/* The range with up to `margin` more tokens on each side. */
static inline struct line_range tokens_around(const struct token_list *list,
					      struct line_range range, uint32_t margin)
{
	return (struct line_range){ range.first - MIN(range.first, margin),
				    MIN(range.end + margin, (uint32_t)list->hashes.len) };
}

static inline bool token_starts_line(const struct token_list *list, uint32_t token)
{
	return token >= list->marks.len || list->marks.at[token] & MARK_STARTS_LINE;
}

/* The tokens from this one to the end of its line. */
struct line_range tokens_line_from(const struct token_list *list, uint32_t token);

/* The width of the space before a token that starts a line. */
uint32_t token_indent(const struct token_list *list, uint32_t token);

/* The number of the text's line that holds the token. */
uint32_t token_text_line(const struct token_list *list, uint32_t token);

static inline uint32_t run_hash(const uint32_t *at)
{
	uint64_t head = (uint64_t)at[0] << 32 | at[1], tail = (uint64_t)at[2] << 32 | at[3];

	return (head * UINT64_C(0x9e3779b97f4a7c15) + tail * UINT64_C(0xc2b2ae3d27d4eb4f)) >> 32;
}

uint32_t token_hash(struct span text);
uint32_t tokens_hash(struct token_span tokens);

/* Where `wanted` first stands in `tokens`, or NULL. */
const uint32_t *tokens_find(struct token_span tokens, struct token_span wanted);

void tokens_diff(hunk_vec *out, struct token_span old, struct token_span new);
uint32_t tokens_count(struct token_span tokens, uint32_t wanted);

/* How many of the tokens start or extend a condition, as `if` and `||` do. */
uint32_t tokens_count_tests(struct token_span tokens);

/* The fewest tokens to add, remove or replace. The count stops at `limit + 1`, to bound the work.
 */
uint32_t tokens_distance(struct token_span a, struct token_span b, uint32_t limit);

#endif
