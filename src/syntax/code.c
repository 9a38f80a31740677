#include "syntax/code.h"

#include "syntax/grammar.h"

enum {
	LOOK_BACK = 2048
};

/*
 * Whether the nearest mark above `offset` opens a comment. An opening mark counts only after
 * whitespace, since a pattern of file names in a string can look like one.
 */
static bool is_in_comment(const struct text *text, uint32_t offset)
{
	const char *floor = text->data + (offset > LOOK_BACK ? offset - LOOK_BACK : 0);

	for (const char *at = text->data + offset; (at = memrchr(floor, '/', at - floor));) {
		if (at > text->data && at[-1] == '*')
			return false;
		if (at + 1 < text->data + offset && at[1] == '*' &&
		    (at == text->data || g_ascii_isspace(at[-1])))
			return true;
	}
	return false;
}

struct span code_from(const struct text *text, struct line_range lines,
		      const struct language *language)
{
	struct span span = text_lines(text, lines);
	const char *end = span.at + span.len, *close;

	if (!span.len || !language || !(language->traits & TRAIT_SLASH_COMMENTS) ||
	    !is_in_comment(text, text->starts[lines.first]))
		return span;
	close = memmem(span.at, span.len, "*/", 2);
	return close ? (struct span){ close + 2, end - close - 2 } : (struct span){ end, 0 };
}

bool code_next(struct token *out, struct span *rest, const struct language *language)
{
	while (lexer_next(out, rest, language))
		if (out->kind != TOKEN_COMMENT)
			return true;
	return false;
}
