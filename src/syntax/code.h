/* The code of a few lines, read without lexing the text from its top. */
#ifndef BUGBORN_SYNTAX_CODE_H
#define BUGBORN_SYNTAX_CODE_H

#include "diff/text.h"
#include "syntax/lexer.h"

/* The lines, less the end of a block comment that opened shortly above them. */
struct span code_from(const struct text *text, struct line_range lines,
		      const struct language *language);

/* Like lexer_next(), passing over comments. */
bool code_next(struct token *out, struct span *rest, const struct language *language);

#endif
