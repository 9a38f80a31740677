#include "syntax/definition.h"

#include "diff/diff.h"
#include "syntax/heading.h"

enum {
	MAX_HEADINGS = 64, /* Of one name in one file. */
	MAX_MENTIONS =
		12, /* Other lines with the name that are parsed, if no heading has a body. */
	MAX_TRIES = 4,
};

/* Bodies */

/* Where the parser finds no function, it ends before the next line that is indented no deeper. */
static struct line_range body_by_indent(const struct text *text, uint32_t first)
{
	struct span heading = text_line(text, first);
	size_t indent = span_trim(heading).at - heading.at;
	uint32_t end = first + 1;

	for (; end < text->lines; end++) {
		struct span line = text_line(text, end), code = span_trim(line);

		if (code.len && (size_t)(code.at - line.at) <= indent &&
		    (code.at[0] == '}' ||
		     (g_ascii_isalpha(code.at[0]) && code.at[code.len - 1] != ':')))
			break;
	}
	return (struct line_range){ first, end };
}

static bool ends_with(struct span code, const char *end)
{
	return span_common_suffix(code, span_of(end)) == strlen(end);
}

static bool is_overload_stub(const struct text *text, uint32_t name_line)
{
	for (uint32_t line = name_line; line--;) {
		struct span above = span_trim(text_line(text, line));

		if (!span_starts_with(above, "@"))
			break;
		if (ends_with(above, "overload"))
			return true;
	}
	return false;
}

static bool has_body(const struct definition *definition, const struct text *text)
{
	struct line_range lines = { definition->name_line, definition->lines.end };
	struct span code = span_trim(text_lines(text, lines));

	if (is_overload_stub(text, lines.first))
		return false;
	if (span_starts_with(code, "#") || memchr(code.at, '{', code.len) ||
	    memchr(code.at, '=', code.len))
		return !ends_with(code, ");") || memchr(code.at, '{', code.len) ||
		       span_starts_with(code, "#") || memmem(code.at, code.len, "=>", 2);
	return !ends_with(code, ";") && !ends_with(code, ": ...") &&
	       (range_len(lines) > 1 || !ends_with(code, ")"));
}

/* A parser's name may start with a class or a namespace. */
static bool is_called(const struct definition *definition, struct span name)
{
	struct span own = definition->name;

	return span_common_suffix(own, name) == name.len &&
	       (own.len == name.len || strchr(":.", own.at[own.len - name.len - 1]));
}

/* A line that looks like a heading may be a call, which the parser tells. */
static bool read_at_heading(struct definition *out, const struct text *text,
			    struct outline *outline, uint32_t line, const struct heading *heading)
{
	bool is_parsed = outline_definition(out, outline, line);

	if (is_parsed && out->name_line == line)
		return true;
	if ((is_parsed && out->is_function && g_ascii_isspace(*text_line(text, line).at)) ||
	    !outline_is_code(outline, line))
		return false;
	*out = (struct definition){ body_by_indent(text, line), line, heading->name,
				    heading->is_function };
	return true;
}

static void find_at_headings(definition_vec *out, const struct text *text, struct outline *outline,
			     struct span name)
{
	struct definition found;
	struct heading heading;

	for (uint32_t line = 0, tried = 0;
	     tried < MAX_HEADINGS &&
	     (line = identifier_line(text, (struct line_range){ line, text->lines }, name)) <
		     text->lines;
	     line++) {
		if (!heading_read(&heading, text_line(text, line)) ||
		    !span_equal(heading.name, name))
			continue;
		tried++;
		if (read_at_heading(&found, text, outline, line, &heading) &&
		    has_body(&found, text))
			vec_push(out, found);
	}
}

/* Such as `const pop = () => {`, or a table. */
static void find_at_mentions(definition_vec *out, const struct text *text, struct outline *outline,
			     struct span name)
{
	struct definition found;

	for (uint32_t line = 0, tried = 0;
	     tried++ < MAX_MENTIONS &&
	     (line = identifier_line(text, (struct line_range){ line, text->lines }, name)) <
		     text->lines;
	     line++)
		if (outline_definition(&found, outline, line) && found.name_line == line &&
		    is_called(&found, name) && has_body(&found, text))
			vec_push(out, found);
}

void definitions_find(definition_vec *out, const struct text *text, struct outline *outline,
		      struct span name)
{
	size_t earlier = out->len;

	find_at_headings(out, text, outline, name);
	if (out->len == earlier)
		find_at_mentions(out, text, outline, name);
}

/* Choosing among several */

/* Whether the nearest type above the line, of those that are indented less, is `scope`. */
static bool is_in_scope(const struct text *text, uint32_t line, struct span scope)
{
	struct span own = text_line(text, line);
	ptrdiff_t indent = span_trim(own).at - own.at;
	struct heading heading;

	while (scope.len && indent && line--) {
		struct span above = text_line(text, line);

		if (span_trim(above).at - above.at < indent && heading_read(&heading, above) &&
		    !heading.is_function)
			return span_equal(heading.name, scope);
	}
	return false;
}

bool definition_is_in(const struct definition *definition, const struct text *text,
		      struct span scope)
{
	struct heading heading;

	if (heading_read(&heading, text_line(text, definition->name_line)) && heading.scope.len)
		return span_equal(heading.scope, scope);
	return is_in_scope(text, definition->name_line, scope);
}

/* Take the last name off "net::Ring::pop" or "Ring.pop". */
static struct span cut_last_part(struct span *rest)
{
	struct span all = *rest, last;

	while (rest->len && !strchr(":.#", rest->at[rest->len - 1]))
		rest->len--;
	last = (struct span){ rest->at + rest->len, all.len - rest->len };
	while (rest->len && strchr(":.#", rest->at[rest->len - 1]))
		rest->len--;
	return last;
}

/* 0 if it is no number. */
static uint64_t number_in(struct span digits)
{
	uint64_t number = 0;

	for (size_t i = 0; i < digits.len && span_is_number(digits) && number < UINT32_MAX; i++)
		number = 10 * number + (digits.at[i] - '0');
	return number;
}

bool definition_named(struct definition *out, const struct text *text, struct outline *outline,
		      struct span wanted)
{
	uint64_t line = number_in(wanted);
	struct span name = cut_last_part(&wanted), scope = cut_last_part(&wanted);
	definition_vec found = { 0 };
	int best = -1;

	if (line)
		return line <= text->lines && outline_definition(out, outline, line - 1);
	definitions_find(&found, text, outline, name);
	vec_each (definition, &found) {
		int score = 2 * definition_is_in(definition, text, scope) + definition->is_function;

		if (score > best) {
			*out = *definition;
			best = score;
		}
	}
	vec_release(&found);
	return best >= 0;
}

/* Fields and constants too. Stored models depend on what this finds, so its rule is fixed. */

static bool is_name_byte(char byte)
{
	return g_ascii_isalnum(byte) || byte == '_';
}

/* Parsing is dear, so lines are first judged by looks: a name after a type, or at the margin. */
static bool may_define(struct span line, const char *name, size_t len)
{
	struct span before = span_trim((struct span){ line.at, name - line.at });
	struct span after = span_trim((struct span){ name + len, line.at + line.len - name - len });

	if ((name > line.at && is_name_byte(name[-1])) ||
	    (after.at == name + len && after.len && is_name_byte(*after.at)))
		return false;
	if (span_starts_with(before, "#"))
		return before.len >= 6 && memcmp(before.at + before.len - 6, "define", 6) == 0;
	if (span_starts_with(after, "(") && after.at[after.len - 1] == ';')
		return false;
	if (!before.len)
		return name == line.at || span_starts_with(after, ",") ||
		       (span_starts_with(after, "=") && after.at[after.len - 1] == ',');
	return (is_name_byte(before.at[before.len - 1]) || before.at[before.len - 1] == '*' ||
		before.at[before.len - 1] == '>') &&
	       !memchr(before.at, '(', before.len) && !memchr(before.at, '=', before.len) &&
	       !memchr(before.at, '-', before.len) && !span_starts_with(before, "return") &&
	       !span_starts_with(before, "*");
}

bool definition_lines_of(struct line_range *out, const struct text *text, struct outline *outline,
			 struct span name)
{
	const char *at = text->data, *end = at + text->size;
	struct definition around;

	for (int tries = 0; tries < MAX_TRIES && (at = memmem(at, end - at, name.at, name.len));
	     at += name.len) {
		uint32_t line = text_line_at(text, at - text->data);

		if (!may_define(text_line(text, line), at, name.len) ||
		    !outline_is_code(outline, line))
			continue;
		tries++;
		if (!outline_definition(&around, outline, line))
			continue;
		*out = span_equal(around.name, name) ? around.lines
						     : (struct line_range){ line, line + 1 };
		if (span_equal(around.name, name) || !around.is_function)
			return true;
	}
	return false;
}
