#include "crash/long_log.h"

/* In bytes. */
enum {
	SHORT_LOG = 64 << 10, /* It is read whole. */
	BEFORE_SIGN = 512,
	AFTER_SIGN = 8 << 10,
	MOST_KEPT = 1 << 20,
};

static const char SIGN[] =
	"#\\d++ ++(?:0x|/)|#0 |Traceback \\(|most recent call first|File \"|\\.py:\\d++: |Sanitizer|panic"
	"|goroutine \\d|Call Trace|BUG|(?:\\t|  |\\\\t|#011)at |(?:at|by) 0x|:in [`']|stack traceback"
	"|Crash [Ss]tate|(?:Error|Exception|error|Assertion)[:\\[ ]";

static size_t line_start(const GString *text, size_t offset)
{
	const char *line_end = memrchr(text->str, '\n', offset);

	return line_end ? line_end + 1 - text->str : 0;
}

static size_t next_line_start(const GString *text, size_t offset)
{
	const char *line_end =
		offset < text->len ? memchr(text->str + offset, '\n', text->len - offset) : NULL;

	return line_end ? (size_t)(line_end + 1 - text->str) : text->len;
}

static void keep_end(GString *text, size_t size)
{
	if (text->len > size)
		g_string_erase(text, 0,
			       (gssize)MAX(line_start(text, text->len - size),
					   text->len - MIN(text->len, 2 * size)));
}

static GString *stretches_around_signs(const GString *log)
{
	GRegex *sign = g_regex_new(SIGN, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
	GString *kept = g_string_new("");
	size_t copied = 0;
	GMatchInfo *match;

	for (g_regex_match_full(sign, log->str, (gssize)log->len, 0, 0, &match, NULL);
	     g_match_info_matches(match) && copied < log->len; g_match_info_next(match, NULL)) {
		size_t first, end;
		int at;

		g_match_info_fetch_pos(match, 0, &at, NULL);
		if ((size_t)at + AFTER_SIGN / 2 < copied)
			continue;
		first = MAX(copied, line_start(log, at - MIN(at, BEFORE_SIGN)));
		end = next_line_start(log, (size_t)at + AFTER_SIGN);
		g_string_append_len(kept, log->str + first, (gssize)(end - first));
		copied = end;
	}
	g_match_info_free(match);
	g_regex_unref(sign);
	return kept;
}

GString *log_failures(struct span log)
{
	GString *all = g_string_new_len(log.at, (gssize)log.len), *kept;

	for (char *at = all->str; (at = memchr(at, '\r', all->str + all->len - at)); at++)
		if (at[strspn(at, "\r")] != '\n' && at[1] != '\033')
			*at = '\n';
	if (all->len <= SHORT_LOG)
		return all;
	kept = stretches_around_signs(all);
	if (!kept->len) {
		g_string_free(kept, TRUE);
		keep_end(all, SHORT_LOG);
		return all;
	}
	g_string_free(all, TRUE);
	keep_end(kept, MOST_KEPT);
	return kept;
}
