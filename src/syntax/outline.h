/*
 * What the parser knows of a text: which lines hold code, and where its functions, blocks and
 * statements are.
 *
 * Parsing costs more than all tracing, so an outline is lazy: a question about a line parses only
 * the top-level definitions around it, once. An outline belongs to one thread.
 */
#ifndef BUGBORN_SYNTAX_OUTLINE_H
#define BUGBORN_SYNTAX_OUTLINE_H

#include "diff/text.h"
#include "syntax/language.h"

/* Keeps what was parsed, by a key that depends on the parsed bytes alone. */
struct outline_memo {
	GBytes *(*get)(void *owner, struct span key); /* A new reference, or NULL. */
	void (*put)(void *owner, struct span key, GBytes *value);
	void *owner;
};

/* A function, method or constructor; also a type, macro or table defined outside any function. */
struct definition {
	struct line_range lines;
	uint32_t name_line;
	struct span name; /* Inside the text; empty if it has none. */
	bool is_function;
};

struct outline;

/* With a NULL language every line that is not blank is code. `memo` may be NULL. */
struct outline *outline_new(struct text *text, const struct language *language,
			    const struct outline_memo *memo);
void outline_free(struct outline *outline);

/* False for a line that holds only whitespace, comments and docstrings. Parses nothing. */
bool outline_is_code(struct outline *outline, uint32_t line);

/* The innermost named function around a line, or else the innermost other definition. */
bool outline_definition(struct definition *out, struct outline *outline, uint32_t line);

/* The innermost block around a line, from the line that opens it to the one that closes it. */
bool outline_block(struct line_range *out, struct outline *outline, uint32_t line);

/*
 * The simple statement or declaration that a line is part of, or the head of a control structure
 * or function. Where there is none, the line itself.
 */
struct line_range outline_statement(struct outline *outline, uint32_t line);

/*
 * Whether some question so far was about a chunk beyond the parser's limits (see tree.h), or nested
 * thousands deep. There, outline_is_code() still holds, but no line has a definition, a block or a
 * longer statement.
 */
bool outline_is_limited(const struct outline *outline);

#endif
