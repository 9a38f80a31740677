#include "crash/unfold.h"

enum {
	MAX_LAYERS = 3 /* A log may quote another. */
};

/* A line's end and then a frame, which is indented or numbered, or else follows a place. */
#define BEFORE_FRAME(end, tab)                                                        \
	end "(?:(?:" tab "| )++(?:at |from |File |\\d++: |#\\d|(?:[A-Z]:)?/)|#\\d++ " \
	    "| ++(?:\\? )?[\\w.]++\\+0x)|(?::\\d++|')" end "[^\\s\\\\/@]{0,200}+[/@]"

/* A Windows path whose backslashes were not doubled. */
#define BARE_PATH "\\b[A-Z]:\\\\(?!\\\\|n[\\s\\\\])[^:\"]*+"

/* The quote that ends a string in JSON or logfmt. */
#define LAST_QUOTE "\"(?=[]}]|, ?\"| \\w++=|\\s*+$)"

static const struct folding {
	const char *line_end, *sign, *escapes;
} foldings[] = {
	{ "#012", BEFORE_FRAME("#012", "#011"), "#0(?:1[125]|33)" },
	{ "\\n", BEFORE_FRAME("\\\\n", "\\\\{1,4}t"),
	  BARE_PATH "(*SKIP)(*FAIL)|\\\\(?:[nrt\"'/\\\\]|u00[0-7][[:xdigit:]])|" LAST_QUOTE },
};

static char byte_of(const char *escape)
{
	if (escape[0] == '"')
		return '\n';
	if (escape[0] == '#')
		return (char)g_ascii_strtoull(escape + 1, NULL, 8);
	switch (escape[1]) {
	case 'n':
		return '\n';
	case 'r':
		return '\r';
	case 't':
		return '\t';
	case 'u':
		return (char)g_ascii_strtoull(escape + 2, NULL, 16);
	default:
		return escape[1];
	}
}

static gboolean unescape(const GMatchInfo *match, GString *out, void *unused G_GNUC_UNUSED)
{
	char *escape = g_match_info_fetch(match, 0);

	if (byte_of(escape))
		g_string_append_c(out, byte_of(escape));
	g_free(escape);
	return FALSE;
}

static void unfold_line(GString *out, struct span line, const GRegex *sign, const GRegex *escapes)
{
	char *text = g_strndup(line.at, line.len), *unfolded = NULL;

	if (g_regex_match(sign, text, 0, NULL))
		unfolded = g_regex_replace_eval(escapes, text, -1, 0, 0, unescape, NULL, NULL);
	if (unfolded)
		line = span_of(unfolded);
	g_string_append_len(out, line.at, (gssize)line.len);
	g_string_append_c(out, '\n');
	g_free(unfolded);
	g_free(text);
}

/* Takes over `report`. */
static GString *unfold(GString *report, const struct folding *folding)
{
	GRegex *sign = g_regex_new(folding->sign, G_REGEX_RAW, 0, NULL);
	GRegex *escapes = g_regex_new(folding->escapes, G_REGEX_RAW, 0, NULL);
	GString *out = g_string_sized_new(report->len);

	for (struct span rest = { report->str, report->len }; rest.len;)
		unfold_line(out, span_cut(&rest, '\n'), sign, escapes);
	g_regex_unref(escapes);
	g_regex_unref(sign);
	g_string_free(report, TRUE);
	return out;
}

GString *unfold_traces(struct span report)
{
	GString *text = g_string_new_len(report.at, (gssize)report.len);

	for (int layer = 0; layer < MAX_LAYERS; layer++)
		for (size_t i = 0; i < G_N_ELEMENTS(foldings); i++)
			if (strstr(text->str, foldings[i].line_end))
				text = unfold(text, &foldings[i]);
	return text;
}
