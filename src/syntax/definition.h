/*
 * Where a file defines a name.
 *
 * Lines are first judged by their looks, and only the likely ones are parsed. Where the parser has
 * no grammar, or finds nothing, a body ends where its indentation does.
 */
#ifndef BUGBORN_SYNTAX_DEFINITION_H
#define BUGBORN_SYNTAX_DEFINITION_H

#include "base/vec.h"
#include "syntax/outline.h"

typedef VEC(struct definition) definition_vec;

/*
 * Append the functions, types and macros of this bare name that have a body, in the file's order.
 * A prototype, an abstract method and an overload's stub have none.
 */
void definitions_find(definition_vec *out, const struct text *text, struct outline *outline,
		      struct span name);

/* Whether the definition is written as `scope`::name, or stands in a type of that name. */
bool definition_is_in(const struct definition *definition, const struct text *text,
		      struct span scope);

/*
 * The definition that a person means by `wanted`: a name, perhaps after its class, or the number of
 * a line. A function comes before a type of the same name.
 */
bool definition_named(struct definition *out, const struct text *text, struct outline *outline,
		      struct span wanted);

/* The first lines that say what a name is: all of a function, type or macro, or a field's own. */
bool definition_lines_of(struct line_range *out, const struct text *text, struct outline *outline,
			 struct span name);

#endif
