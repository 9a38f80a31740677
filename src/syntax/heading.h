/*
 * The name that a line seems to define, judged by its looks alone, in any language. It is a hundred
 * times cheaper than parsing, so a whole tree can be searched; an outline then confirms the find.
 */
#ifndef BUGBORN_SYNTAX_HEADING_H
#define BUGBORN_SYNTAX_HEADING_H

#include "diff/text.h"

struct heading {
	struct span name;
	struct span scope; /* `Ring` of `int Ring::pop(` or `func (r *Ring) Pop(`; often empty. */
	bool is_function;  /* Or a macro with parameters. Else it is a type or a namespace. */
};

bool heading_read(struct heading *out, struct span line);

/* Where `name` next stands in `text` as a whole identifier, or NULL. */
const char *identifier_find(struct span text, struct span name);

/* The first of the lines that has the identifier, or UINT32_MAX. */
uint32_t identifier_line(const struct text *text, struct line_range lines, struct span name);

/* Whether a word of some prose names code, as get_peer, getPeer, PEER, peer() and `peer` do. */
bool word_looks_like_code(struct span word, struct span prose);

#endif
