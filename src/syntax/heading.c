#include "syntax/heading.h"

enum {
	MAX_HEADING = 400 /* Bytes. A longer line is data, or minified. */
};

static bool is_name_byte(char byte)
{
	return g_ascii_isalnum(byte) || byte == '_';
}

/* Take the identifier, if any, off the end of `rest`. */
static struct span cut_last_name(struct span *rest)
{
	size_t end = rest->len;

	while (rest->len &&
	       (is_name_byte(rest->at[rest->len - 1]) || rest->at[rest->len - 1] == '~'))
		rest->len--;
	return (struct span){ rest->at + rest->len, end - rest->len };
}

static struct span cut_first_name(struct span *rest)
{
	struct span name = { rest->at, 0 };

	while (name.len < rest->len && is_name_byte(rest->at[name.len]))
		name.len++;
	*rest = span_trim((struct span){ rest->at + name.len, rest->len - name.len });
	return name;
}

static bool ends_in_any(struct span span, const char *bytes)
{
	return span.len && span.at[span.len - 1] && strchr(bytes, span.at[span.len - 1]);
}

/* `name<T>` becomes `name`. */
static void drop_generics(struct span *rest)
{
	int depth = 0;

	for (size_t len = rest->len; ends_in_any(*rest, ">") && len--;) {
		depth += (rest->at[len] == '>') - (rest->at[len] == '<');
		if (!depth) {
			*rest = span_trim((struct span){ rest->at, len });
			return;
		}
	}
}

/* `class Ring`, `impl<T> Iterator for Ring` or `def self.pop`, after any modifiers. */
static bool read_after_keyword(struct heading *out, struct span line)
{
	for (struct span word; (word = cut_first_name(&line)).len;) {
		const char *type;

		out->is_function = span_is_among(word, "def defp fn fun function sub");
		if (!out->is_function &&
		    !span_is_among(word,
				   "struct class namespace impl interface trait module object"))
			continue;
		if (!out->is_function && memchr(line.at, '(', line.len) && !ends_in_any(line, ":"))
			return false;
		type = span_equal(word, span_of("impl")) ? memmem(line.at, line.len, " for ", 5)
							 : NULL;
		if (type)
			line = (struct span){ type + 5, line.at + line.len - type - 5 };
		out->name = cut_first_name(&line);
		while (out->is_function && line.len > 1 && strchr(".:", line.at[0]) &&
		       is_name_byte(line.at[1])) { /* As in `function M.home` and `def self.pop`. */
			line = (struct span){ line.at + 1, line.len - 1 };
			out->scope = span_is_among(out->name, "self") ? out->scope : out->name;
			out->name = cut_first_name(&line);
		}
		return out->name.len > 0;
	}
	return false;
}

/* What stands before the name of a function that is defined, not called, is at most a type. */
static bool is_type(struct span before)
{
	static const char marks[] = " \t*&<>:,[]?";
	struct span rest = before;

	for (size_t i = 0; i < before.len; i++)
		if (!is_name_byte(before.at[i]) && !memchr(marks, before.at[i], sizeof(marks) - 1))
			return false;
	return !span_is_among(cut_first_name(&rest),
			      "return else new throw await case if while for");
}

static bool read_before_parameters(struct heading *out, struct span line, bool is_indented)
{
	struct span rest = line, before;

	if (span_skip(&rest, "func (")) {
		before = span_cut(&rest, ')');
		out->scope = cut_last_name(&before);
	}
	if (!memchr(rest.at, '(', rest.len))
		return false;
	before = span_trim(span_cut(&rest, '('));
	drop_generics(&before);
	out->name = cut_last_name(&before);
	out->is_function = true;
	if (before.len > 2 && ends_in_any(before, ":")) {
		before.len -= 2;
		drop_generics(&before);
		out->scope = cut_last_name(&before);
	}
	if (!before.len && is_indented && !ends_in_any(line, "{:)"))
		return false;
	return out->name.len && is_type(before) &&
	       !span_is_among(out->name, "if while for switch catch return sizeof");
}

bool heading_read(struct heading *out, struct span line)
{
	bool is_indented = line.len && g_ascii_isspace(line.at[0]);

	*out = (struct heading){ 0 };
	line = span_trim(line);
	if (span_skip(&line, "#define ")) {
		line = span_trim(line);
		out->name = cut_first_name(&line);
		out->is_function = true;
		return out->name.len && span_starts_with(line, "(") &&
		       line.at == out->name.at + out->name.len;
	}
	if (!line.len || line.len > MAX_HEADING || ends_in_any(line, ";") ||
	    !(is_name_byte(line.at[0]) || line.at[0] == '~'))
		return false;
	return read_after_keyword(out, line) || read_before_parameters(out, line, is_indented);
}

const char *identifier_find(struct span text, struct span name)
{
	const char *at = text.at, *end = text.at + text.len;

	for (; name.len && (at = memmem(at, end - at, name.at, name.len)); at++)
		if ((at == text.at || !is_name_byte(at[-1])) &&
		    (at + name.len == end || !is_name_byte(at[name.len])))
			return at;
	return NULL;
}

uint32_t identifier_line(const struct text *text, struct line_range lines, struct span name)
{
	const char *at =
		lines.first < lines.end ? identifier_find(text_lines(text, lines), name) : NULL;

	return at ? text_line_at(text, at - text->data) : UINT32_MAX;
}

bool word_looks_like_code(struct span word, struct span prose)
{
	struct span before = { prose.at, word.at - prose.at };
	struct span after = { word.at + word.len, prose.len - before.len - word.len };

	for (size_t i = 1; i < word.len; i++)
		if (word.at[i] == '_' || g_ascii_isupper(word.at[i]))
			return true;
	return span_starts_with(after, "(") || (ends_in_any(before, "`'\".:") && after.len &&
						after.at[0] && strchr("`'\"", after.at[0]));
}
