#include "report/check.h"

#include "base/escape.h"
#include "report/json.h"
#include "report/text.h"

static void write_totals(GString *out, const json_t *report)
{
	size_t proposals = json_array_size(json_object_get(report, "proposals"));

	g_string_append_printf(out, "commits: %.0f, tags: %.0f, problems: %zu",
			       report_json_real(report, "commits"),
			       report_json_real(report, "tags"),
			       json_array_size(json_object_get(report, "problems")));
	if (proposals)
		g_string_append_printf(out, ", proposals: %zu", proposals);
	g_string_append_c(out, '\n');
}

static void write_findings(GString *out, const json_t *findings, enum ink ink, bool color)
{
	const json_t *finding;
	size_t i;

	json_array_foreach (findings, i, finding) {
		const char *commit = report_json_text(finding, "commit");
		const char *suggestion = report_json_text(finding, "suggestion");

		report_ink(out, color, INK_YELLOW, "%.*s", SHORT_HASH,
			   *commit ? commit : "message");
		report_ink(out, color, INK_BOLD, "  %s", report_json_text(finding, "subject"));
		g_string_append(out, "\n      ");
		report_ink(out, color, ink, "%s", report_json_text(finding, "message"));
		g_string_append_printf(out, " [%s]\n", report_json_text(finding, "code"));
		if (*suggestion) {
			report_ink(out, color, INK_GREEN, "      %s", suggestion);
			g_string_append_c(out, '\n');
		}
	}
}

void report_check_text(GString *out, const json_t *report, bool color)
{
	size_t start = out->len;

	write_findings(out, json_object_get(report, "problems"), INK_RED, color);
	write_findings(out, json_object_get(report, "proposals"), INK_PLAIN, color);
	if (out->len > start)
		g_string_append_c(out, '\n');
	write_totals(out, report);
}

void report_check_trailers(GString *out, const json_t *report)
{
	const json_t *proposal;
	size_t i;

	json_array_foreach (json_object_get(report, "proposals"), i, proposal) {
		escape_line(out, report_json_text(proposal, "suggestion"));
		g_string_append_c(out, '\n');
	}
}

/* A line end would let a commit's subject give a command of its own. */
static void write_data(GString *out, const char *before, const char *text)
{
	GString *line = g_string_new("");

	escape_line(line, text);
	g_string_replace(line, "%", "%25", 0);
	if (*text)
		g_string_append_printf(out, "%s%s", before, line->str);
	g_string_free(line, TRUE);
}

static void write_annotations(GString *out, const json_t *findings, const char *level)
{
	const json_t *finding;
	size_t i;

	json_array_foreach (findings, i, finding) {
		const char *commit = report_json_text(finding, "commit");

		g_string_append_printf(out, "::%s title=bugborn%s%.*s (%s)::", level,
				       *commit ? " on " : "", SHORT_HASH, commit,
				       report_json_text(finding, "code"));
		write_data(out, "", report_json_text(finding, "message"));
		write_data(out, "%0AIn: ", report_json_text(finding, "subject"));
		write_data(out, "%0A", report_json_text(finding, "suggestion"));
		write_data(out, "%0A", report_json_text(finding, "hint"));
		g_string_append_c(out, '\n');
	}
}

void report_check_github(GString *out, const json_t *report)
{
	write_annotations(out, json_object_get(report, "problems"), "error");
	write_annotations(out, json_object_get(report, "proposals"), "notice");
	write_annotations(out, json_object_get(report, "warnings"), "warning");
	write_totals(out, report);
}
