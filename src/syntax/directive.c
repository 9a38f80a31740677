#include "syntax/directive.h"

static enum directive directive_named(struct span word)
{
	if (span_starts_with(word, "if"))
		return DIRECTIVE_IF;
	if (span_starts_with(word, "el"))
		return DIRECTIVE_ELSE;
	return span_starts_with(word, "endif") ? DIRECTIVE_ENDIF : DIRECTIVE_OTHER;
}

enum directive directive_skip(struct span *rest, const struct language *language)
{
	enum directive kind = DIRECTIVE_OTHER;
	bool is_first = true, is_continued = false;
	struct token token;

	for (struct span ahead = *rest; lexer_next(&token, &ahead, language); *rest = ahead) {
		unsigned line_ends = 0;

		for (const char *at = rest->at; at < token.text.at; at++)
			line_ends += *at == '\n';
		if (line_ends > is_continued)
			break;
		if (is_first)
			kind = directive_named(token.text);
		is_first = false;
		is_continued = token.text.at[token.text.len - 1] == '\\';
	}
	return kind;
}
