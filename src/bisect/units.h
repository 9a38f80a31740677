/*
 * A file of tests, cut into the units that can be moved to another version of it.
 *
 *     import json                      an import
 *     class Checks(TestCase):          a group...
 *         @slow                        ...of a function, with what stands above it
 *         def test_empty(self): ...
 *     it('adds', () => { ... })        a test that the parser takes for a statement
 *
 * Brackets and indentation give a unit its extent, and the parser gives it its name.
 */
#ifndef BUGBORN_BISECT_UNITS_H
#define BUGBORN_BISECT_UNITS_H

#include "base/vec.h"
#include "syntax/code.h"
#include "syntax/outline.h"

enum unit_kind {
	UNIT_OTHER, /* A statement, a constant, or a type that has no functions. */
	UNIT_COMMENT,
	UNIT_IMPORT,
	UNIT_FUNCTION,
	UNIT_GROUP, /* A class, module or suite; or the whole file. */
};

struct unit {
	enum unit_kind kind;
	struct line_range lines, body; /* The body is where a group's members lie. */
	uint32_t head;		       /* The line that names it. */
	struct span name;	       /* May be empty. */
	bool is_test;		       /* By its name, or by an attribute such as #[test]. */
	VEC(struct unit) members;

	/* For graft.c. */
	const struct unit *twin; /* The same unit in the other version. */
	bool is_wanted, is_used, is_extended;
};

struct unit_file {
	struct text *text;
	const struct language *language;
	struct unit root;
};

void unit_file_read(struct unit_file *out, struct text *text, const struct language *language,
		    const struct outline_memo *memo);
void unit_file_release(struct unit_file *file);

static inline struct scanner unit_code(const struct unit_file *file, struct line_range lines)
{
	return scanner_of_code(text_lines(file->text, lines), file->language);
}

/* How many spaces and tabs the line starts with; UINT32_MAX if it has nothing else. */
uint32_t line_indent(const struct text *text, uint32_t line);

/* An import as a list: `from shop import (`, then `tax` and `total as sum`, then `)`. */
struct import_list {
	struct span before, after;
	VEC(struct span) items;
	const char *separator;
};

/* It has no items if it does not say which names it brings, as #include does not. */
struct import_list import_list_read(const struct unit_file *file, const struct unit *unit);

#endif
