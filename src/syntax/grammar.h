/*
 * The table that describes a language. A new one is a grammar and an entry in language.c. Beyond
 * it, tree.c and the files of walk.h know the names that grammars give to a node's fields, such as
 * "body" and "condition", and a few shapes that are peculiar to one grammar.
 */
#ifndef BUGBORN_SYNTAX_GRAMMAR_H
#define BUGBORN_SYNTAX_GRAMMAR_H

#include "base/span.h"
#include "syntax/scanner.h"

enum trait {
	TRAIT_SLASH_COMMENTS = 1 << 0,
	TRAIT_NESTED_COMMENTS = 1 << 1,
	TRAIT_HASH_COMMENTS = 1 << 2,
	TRAIT_QUOTED_STRINGS = 1 << 3,	 /* '...' is a string rather than one character. */
	TRAIT_TRIPLE_QUOTES = 1 << 4,	 /* """...""" */
	TRAIT_RAW_BACKTICKS = 1 << 5,	 /* `...` without escapes. */
	TRAIT_TEMPLATES = 1 << 6,	 /* `...` with escapes and ${...}. */
	TRAIT_DELIMITED_RAW = 1 << 7,	 /* R"x(...)x" */
	TRAIT_FENCED_RAW = 1 << 8,	 /* r#"..."# */
	TRAIT_LONG_STRINGS = 1 << 9,	 /* "..." may hold line ends. */
	TRAIT_SHORT_STRINGS = 1 << 10,	 /* Only a backslash carries a string over a line end. */
	TRAIT_PREPROCESSOR = 1 << 11,	 /* Directives, and macros that look like syntax. */
	TRAIT_PLAIN_HEADS = 1 << 12,	 /* Outside functions, `name(...) {` starts one. */
	TRAIT_INDENTED = 1 << 13,	 /* Blocks are made by indentation. */
	TRAIT_FALLS_THROUGH = 1 << 14,	 /* One case of a switch runs on into the next. */
	TRAIT_MAYBE_CPLUSPLUS = 1 << 15, /* Only the text can tell. */
	TRAIT_MAYBE_TEMPLATE = 1 << 16,	 /* The same: PHP with text between its tags. */
	TRAIT_UNCUT = 1 << 17,		 /* No part of a file parses alone. */
	TRAIT_WORD_BLOCKS = 1 << 18,	 /* Words such as `end` and `fi` close blocks. */
	TRAIT_FUNCTION_SCOPE = 1 << 19,	 /* A block has no variables of its own. */
	TRAIT_SPACED_WORDS = 1 << 20,	 /* Blanks make the words: `a=b` is not `a = b`. */
};

/* What a kind of node in the parser's tree means to us. Stored networks know these by number. */
enum node_role {
	ROLE_NONE,
	ROLE_COMMENT,
	ROLE_BLOCK,

	ROLE_FUNCTION,
	ROLE_LAMBDA, /* Named, if at all, by what it is assigned to. */
	ROLE_TYPE,   /* A definition if it has a body. */
	ROLE_MACRO,
	ROLE_DECLARATION, /* A statement, and outside functions a definition too. */

	ROLE_STATEMENT,
	ROLE_RETURN,
	ROLE_THROW,
	ROLE_BREAK,
	ROLE_CONTINUE,
	ROLE_GOTO,
	ROLE_FALLTHROUGH,

	ROLE_IF,
	ROLE_LOOP,
	ROLE_DO, /* A loop that tests at its end. */
	ROLE_SWITCH,
	ROLE_CATCH,
	ROLE_WITH, /* A head, then a body that runs once. */
	ROLE_TRY,

	ROLE_ELSE,
	ROLE_CASE,
	ROLE_ARM, /* A case that never falls through. */
	ROLE_FINALLY,
	ROLE_LABEL,
	ROLE_SEQUENCE, /* Statements, without brackets of their own. */
	ROLE_TABLE,    /* A block of values rather than statements. */

	ROLE_NAME,
	ROLE_MEMBER,
	ROLE_CALL,
	ROLE_ASSIGNMENT,
	ROLE_UPDATE,  /* Reads and writes its operand, as ++ does. */
	ROLE_BINDING, /* Gives a new variable its first value. */

	/* These refine a role above, and never come alone. */
	ROLE_ELSE_IF,
	ROLE_GUARD,	 /* An `if` that is one statement: `a unless b`, or `b || a`. */
	ROLE_EACH,	 /* A loop whose items are in no one field. */
	ROLE_BARE_BLOCK, /* Its parent holds the words that open and close it. */
	ROLE_COUNT,
};

enum {
	KEYWORD_MAX = 16
};

struct language {
	const char *name;
	const char *endings; /* Like all lists here, words with one space between them. */
	unsigned traits;
	const char *string_prefixes;
	const char *const *keywords;		   /* A list for each length up to KEYWORD_MAX. */
	const struct TSLanguage *(*grammar)(void); /* NULL if it has only comments and code. */
	const char *const *roles;		   /* A list of node types for each role. */

	/* The rest may be NULL. */
	const char *(*skip_literal)(enum token_kind *kind, struct scanner *scanner);
	const char *file_names;
	const char *const *commands; /* For each role of a jump, the calls that make one. */
};

/* Every language, then an entry without a name. */
extern const struct language languages[];

/* A NULL list is empty. */
bool list_has(const char *list, struct span word);

#endif
