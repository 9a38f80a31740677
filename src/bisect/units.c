#include "bisect/units.h"

#include "diff/diff.h"

/* Groups inside groups are followed so far. */
enum {
	MAX_NESTING = 8
};

struct line_start {
	uint32_t depth;	   /* Of the brackets that are open there. */
	bool is_in_braces; /* The innermost of those is a brace. */
	bool is_continued; /* It lies inside a string or a comment, or follows a backslash. */
	bool has_code;
	struct token first;
};

struct unit_reader {
	const struct unit_file *file;
	struct outline *outline;
	struct line_start *starts;
};

uint32_t line_indent(const struct text *text, uint32_t line)
{
	struct span all = text_line(text, line), trimmed = span_trim(all);

	return trimmed.len ? trimmed.at - all.at : UINT32_MAX;
}

static bool is_one_of(const struct token *token, const char *symbols)
{
	return token->kind == TOKEN_SYMBOL && token->text.len == 1 &&
	       strchr(symbols, *token->text.at);
}

static struct line_start *read_starts(const struct unit_file *file)
{
	const struct text *text = file->text;
	struct line_start *starts = g_new0(struct line_start, text->lines + 1);
	struct scanner scanner =
		scanner_of_file((struct span){ text->data, text->size }, file->language);
	GString *open = g_string_new("");
	struct token token;

	while (scanner_next(&token, &scanner)) {
		uint32_t offset = token.text.at - text->data, line = text_line_at(text, offset);
		uint32_t last = text_line_at(text, offset + MAX(token.text.len, 1) - 1) +
				token_is(&token, "\\");

		if (!starts[line].first.text.len) {
			starts[line].first = token;
			starts[line].depth = open->len;
			starts[line].is_in_braces = g_str_has_suffix(open->str, "{");
		}
		starts[line].has_code |= token.kind != TOKEN_COMMENT;
		while (++line <= MIN(last, text->lines))
			starts[line].is_continued |=
				!token_is(&token, "\\") || text->data[offset + 1] == '\n';
		if (is_one_of(&token, "([{"))
			g_string_append_c(open, *token.text.at);
		else if (is_one_of(&token, ")]}") && open->len)
			g_string_truncate(open, open->len - 1);
	}
	g_string_free(open, TRUE);
	return starts;
}

/* Extents */

static bool is_blank(const struct unit_reader *reader, uint32_t line)
{
	return line_indent(reader->file->text, line) == UINT32_MAX;
}

/* A comment, decorator or attribute, which belongs to what follows. */
static bool is_preamble(const struct unit_reader *reader, uint32_t line)
{
	struct span code = span_trim(text_line(reader->file->text, line));
	bool is_assignment = memmem(code.at, code.len, " = ", 3) && code.at[code.len - 1] != ')';

	return !reader->starts[line].has_code || span_starts_with(code, "#[") ||
	       (!is_assignment && (span_starts_with(code, "@") || span_starts_with(code, "[")));
}

static bool continues(const struct unit_reader *reader, uint32_t head, uint32_t line)
{
	const struct line_start *start = &reader->starts[line];
	uint32_t indent = line_indent(reader->file->text, line),
		 outer = line_indent(reader->file->text, head);
	struct definition function;

	if (start->is_continued || !reader->starts[head].has_code)
		return start->is_continued;
	if (start->depth > reader->starts[head].depth || indent > outer)
		return true;
	if (indent == outer &&
	    span_is_among(
		    start->first.text,
		    "{ end fi done esac else elif elsif except finally rescue ensure when then do where"))
		return true;
	/* The type of a function may stand on a line of its own. */
	return !is_preamble(reader, head) && outline_definition(&function, reader->outline, head) &&
	       function.is_function && function.lines.first == head && line < function.lines.end;
}

/* The line after the last that belongs to `head`. */
static uint32_t end_of(const struct unit_reader *reader, uint32_t head, uint32_t limit)
{
	uint32_t end = head + 1;

	for (uint32_t line = end; line < limit; line++)
		if (!is_blank(reader, line) && continues(reader, head, line))
			end = line + 1;
		else if (!is_blank(reader, line) &&
			 (reader->starts[line].has_code || !reader->starts[head].has_code))
			break;
	return end;
}

static struct line_range body_of(const struct unit_reader *reader, const struct unit *unit)
{
	const struct text *text = reader->file->text;
	uint32_t depth = reader->starts[unit->head].depth, indent = line_indent(text, unit->head);
	struct line_range body = { unit->head + 1, unit->lines.end };

	if (range_len(body) && line_indent(text, body.end - 1) <= indent &&
	    !reader->starts[body.end - 1].is_continued)
		body.end--; /* That line closes it. */
	for (; range_len(body); body.first++) {
		const struct line_start *start = &reader->starts[body.first];

		if (!is_blank(reader, body.first) && !start->is_continued &&
		    (start->depth > depth ? start->is_in_braces
					  : line_indent(text, body.first) > indent))
			break;
	}
	return body;
}

/* Kinds and names */

static bool is_import(const struct unit_reader *reader, uint32_t head)
{
	struct span line = span_trim(text_line(reader->file->text, head)),
		    first = reader->starts[head].first.text;

	return span_starts_with(line, "#include") ||
	       (span_is_among(
			first,
			"import from use using require require_relative require_once source") &&
		!memmem(line.at, line.len, " = ", 3)) ||
	       (span_is_among(first, "const var let") && memmem(line.at, line.len, "require(", 8));
}

/* The `LIMIT` of `LIMIT = 3`, where the parser sees no definition. */
static struct span assigned_name(const struct unit_reader *reader, uint32_t head)
{
	struct scanner code = unit_code(reader->file, (struct line_range){ head, head + 1 });
	struct span name = { 0 };
	struct token token;

	while (code_next(&token, &code) && token.kind == TOKEN_WORD)
		name = token.text;
	return name.len && (token_is(&token, "=") || token_is(&token, ":=")) ? name
									     : (struct span){ 0 };
}

static bool has_test_attribute(const struct unit_reader *reader, const struct unit *unit)
{
	struct scanner code =
		unit_code(reader->file, (struct line_range){ unit->lines.first, unit->head });
	struct token token;
	bool is_test = false;

	while (code_next(&token, &code) && !token_is(&token, "not"))
		is_test |=
			span_is_among(token.text, "test fact theory testmethod parameterizedtest");
	return is_test;
}

static bool is_test_name(struct span name)
{
	return name.len >= 4 && (g_ascii_strncasecmp(name.at, "test", 4) == 0 ||
				 g_ascii_strncasecmp(name.at + name.len - 4, "test", 4) == 0);
}

static void identify(struct unit *unit, const struct unit_reader *reader)
{
	struct span first = reader->starts[unit->head].first.text;
	struct definition definition;

	unit->is_test = has_test_attribute(reader, unit);
	if (!reader->starts[unit->head].has_code) {
		unit->kind = UNIT_COMMENT;
	} else if (is_import(reader, unit->head)) {
		unit->kind = UNIT_IMPORT;
	} else if (
		span_is_among(
			first,
			"it test test_f test_p test_case test_expect_success specify scenario")) {
		unit->kind = UNIT_FUNCTION;
		unit->is_test = true;
	} else if (outline_definition(&definition, reader->outline, unit->head) &&
		   definition.lines.first >= unit->lines.first && definition.name.len) {
		unit->kind = definition.is_function ? UNIT_FUNCTION : UNIT_OTHER;
		unit->name = definition.name;
		unit->head = CLAMP(definition.name_line, unit->head, unit->lines.end - 1);
		unit->is_test |= definition.is_function && is_test_name(unit->name);
	} else {
		unit->name = assigned_name(reader, unit->head);
	}
}

static void release_members(struct unit *unit)
{
	vec_each (member, &unit->members)
		release_members(member);
	vec_release(&unit->members);
}

static void read_members(struct unit *group, const struct unit_reader *reader, int nesting);

/* Whatever holds functions is a group. */
static void look_inside(struct unit *unit, const struct unit_reader *reader, int nesting)
{
	unit->body = body_of(reader, unit);
	read_members(unit, reader, nesting);
	vec_each (member, &unit->members)
		if (member->kind == UNIT_FUNCTION || member->kind == UNIT_GROUP)
			unit->kind = UNIT_GROUP;
	if (unit->kind != UNIT_GROUP)
		release_members(unit);
}

static void read_members(struct unit *group, const struct unit_reader *reader, int nesting)
{
	uint32_t limit = group->body.end;

	for (uint32_t line = group->body.first; line < limit;) {
		struct unit unit = { .lines = { line, end_of(reader, line, limit) }, .head = line };

		if (is_blank(reader, line)) {
			line++;
			continue;
		}
		while (is_preamble(reader, unit.head) && unit.lines.end < limit &&
		       !is_blank(reader, unit.lines.end)) {
			unit.head = unit.lines.end;
			unit.lines.end = end_of(reader, unit.head, limit);
		}
		identify(&unit, reader);
		if (unit.kind == UNIT_OTHER && nesting < MAX_NESTING)
			look_inside(&unit, reader, nesting + 1);
		vec_push(&group->members, unit);
		line = unit.lines.end;
	}
}

void unit_file_read(struct unit_file *out, struct text *text, const struct language *language,
		    const struct outline_memo *memo)
{
	struct unit_reader reader = { out, outline_new(text, language, memo) };

	*out = (struct unit_file){ text_ref(text),
				   language,
				   { UNIT_GROUP, { 0, text->lines }, { 0, text->lines } } };
	reader.starts = read_starts(out);
	read_members(&out->root, &reader, 0);
	g_free(reader.starts);
	outline_free(reader.outline);
}

void unit_file_release(struct unit_file *file)
{
	release_members(&file->root);
	g_clear_pointer(&file->text, text_unref);
}

/* Imports */

static const char *end_of_token(const struct token *token)
{
	return token->text.at + token->text.len;
}

/* The list is inside the first brackets, or else all that follows the keyword. NULL if none. */
static const char *list_start(struct scanner code)
{
	const char *start = NULL;
	struct token token;

	while (code_next(&token, &code) && !token_is(&token, "=")) {
		if (token_is(&token, "*") || token_is(&token, "require"))
			break;
		if (is_one_of(&token, "({"))
			return end_of_token(&token);
		if (span_is_among(token.text, "import use const var let"))
			start = end_of_token(&token);
	}
	return token_is(&token, "*") ? NULL : start;
}

struct import_list import_list_read(const struct unit_file *file, const struct unit *unit)
{
	struct line_range lines = { unit->head, unit->lines.end };
	struct span all = text_lines(file->text, lines), item = { 0 };
	const char *start = list_start(unit_code(file, lines)), *end = all.at + all.len,
		   *taken = start;
	struct import_list list = { .separator = "\n" };
	struct scanner code =
		scanner_of_code((struct span){ start, start ? end - start : 0 }, file->language);
	struct token token;

	for (int depth = 0; start && code_next(&token, &code);) {
		bool is_comma = !depth && token_is(&token, ",");

		depth += is_one_of(&token, "({") - is_one_of(&token, ")}");
		if (depth < 0 || token_is(&token, ";"))
			break;
		if (item.len && !depth &&
		    (is_comma || memchr(taken, '\n', token.text.at - taken))) {
			vec_push(&list.items, item);
			item.len = 0;
		}
		taken = end_of_token(&token);
		if (is_comma)
			list.separator = ", ";
		else if (!token_is(&token, "\\"))
			item = item.len ? (struct span){ item.at, taken - item.at } : token.text;
	}
	if (item.len)
		vec_push(&list.items, item);
	if (list.items.len) {
		list.before = (struct span){ all.at, list.items.at[0].at - all.at };
		list.after = (struct span){ taken, end - taken };
	}
	return list;
}
