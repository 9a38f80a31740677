/* The C preprocessor's lines, as far as they bear on a text's shape. */
#ifndef BUGBORN_SYNTAX_DIRECTIVE_H
#define BUGBORN_SYNTAX_DIRECTIVE_H

#include "syntax/lexer.h"

enum directive {
	DIRECTIVE_OTHER,
	DIRECTIVE_IF,
	DIRECTIVE_ELSE,
	DIRECTIVE_ENDIF
};

/* Take the rest of a directive, continued lines and all, off the text that follows its `#`. */
enum directive directive_skip(struct span *rest, const struct language *language);

#endif
