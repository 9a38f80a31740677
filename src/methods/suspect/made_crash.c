#include "methods/suspect/made_crash.h"

#include "crash/crash.h"
#include "trace/start.h"

enum {
	MAX_FUNCTIONS = 3
};

static void add_frames(GString *report, int *count, const struct fix_file *file,
		       enum report_style style)
{
	uint32_t last = NONE;

	for (uint32_t i = 0; i < file->edit.hunk_count && *count < MAX_FUNCTIONS; i++) {
		const struct hunk *hunk = &file->edit.hunks[i];
		struct definition around;

		if (!hunk_definition(&around, file, hunk) || !around.is_function ||
		    !around.name.len || around.name_line == last)
			continue;
		last = around.name_line;
		g_string_append_printf(report, "#%d 0x0 in %.*s %s", (*count)++,
				       SPAN_ARGS(around.name), file->before.path);
		if (style == REPORT_LINES)
			g_string_append_printf(report, ":%u", hunk->old.first + 1);
		g_string_append_c(report, '\n');
	}
}

/* A fix that changes no function is told by its words. */
static char *report_of(const struct inquiry *fix, enum report_style style)
{
	GString *report = g_string_new("");
	int count = 0;

	vec_each (file, &fix->files)
		if (file->role == PATH_CODE && file->part == fix->files.at[0].part &&
		    style != REPORT_WORDS)
			add_frames(report, &count, file, style);
	if (!count)
		g_string_printf(report, "bug: %.*s\n", (int)strcspn(fix->message, "\n"),
				fix->message);
	return g_string_free(report, FALSE);
}

bugborn_status made_crash_open(struct made_crash *out, const struct inquiry *fix,
			       enum report_style style, bugborn_error *err)
{
	const bugborn_query *asked = fix->query;
	bugborn_query query = BUGBORN_QUERY_INIT;
	bugborn_status status;

	*out = (struct made_crash){ NULL, report_of(fix, style),
				    oid_hex(&history_commit(fix->history, inquiry_tip(fix))->id) };
	query.report = out->report;
	query.bad = out->bad.digits;
	query.good = asked->good;
	query.exclude = asked->exclude;
	query.before = asked->before;
	query.top = asked->top;
	query.canceled = asked->canceled;
	query.payload = asked->payload;
	status = inquiry_open(&out->inquiry, fix->repo, &query, fix->answer->method, err);
	if (status == BUGBORN_OK)
		out->inquiry->crash->is_made = true;
	return status;
}

void made_crash_release(struct made_crash *made)
{
	inquiry_free(made->inquiry);
	g_free(made->report);
}
