#include "report/backports.h"

#include "base/escape.h"
#include "report/json.h"
#include "report/text.h"

#define MARGIN "                   "

enum {
	MAX_CONFLICTS = 3
};

struct plan_view {
	const json_t *rows, *series;
	GHashTable *by_hash, *in_series;
	GString *out;
	bool color;
};

static struct plan_view view_of(const json_t *report, GString *out, bool color)
{
	struct plan_view view = { json_object_get(report, "commits"),
				  json_object_get(report, "series"),
				  g_hash_table_new(g_str_hash, g_str_equal),
				  g_hash_table_new(g_str_hash, g_str_equal),
				  out,
				  color };
	json_t *item;
	size_t i;

	json_array_foreach (view.rows, i, item)
		g_hash_table_insert(view.by_hash, (char *)report_json_text(item, "commit"), item);
	json_array_foreach (view.series, i, item)
		g_hash_table_add(view.in_series, (char *)json_string_value(item));
	return view;
}

static void view_release(struct plan_view *view)
{
	g_hash_table_destroy(view->by_hash);
	g_hash_table_destroy(view->in_series);
}

static bool row_is(const json_t *row, const char *key, const char *value)
{
	return g_str_equal(report_json_text(row, key), value);
}

static bool is_in_series(const struct plan_view *view, const json_t *row)
{
	return g_hash_table_contains(view->in_series, report_json_text(row, "commit"));
}

static bool is_left_out(const struct plan_view *view, const json_t *row)
{
	return !is_in_series(view, row) &&
	       (row_is(row, "status", "needed") || row_is(row, "reason", "mends-prerequisite"));
}

struct backport_counts report_backports_count(const json_t *report)
{
	struct plan_view view = view_of(report, NULL, false);
	struct backport_counts counts = { 0 };
	const json_t *row;
	size_t i;

	json_array_foreach (view.rows, i, row) {
		counts.needed += row_is(row, "status", "needed");
		counts.present += row_is(row, "status", "present");
		counts.unlikely += row_is(row, "status", "unlikely");
		counts.clean += json_is_true(json_object_get(row, "applies"));
		counts.extra += is_in_series(&view, row) && !row_is(row, "status", "needed");
		counts.left_out += is_left_out(&view, row);
	}
	view_release(&view);
	return counts;
}

/* Text */

/* A line for each commit of a list. Those of the plan get their subjects. */
static void write_related(const struct plan_view *view, const json_t *hashes, const char *relation)
{
	const json_t *hash;
	size_t i;

	json_array_foreach (hashes, i, hash) {
		const json_t *row = g_hash_table_lookup(view->by_hash, json_string_value(hash));

		report_ink(view->out, view->color, INK_FAINT, MARGIN "%s %.*s%s%s", relation,
			   SHORT_HASH, json_string_value(hash), row ? "  " : "",
			   report_json_text(row, "subject"));
		g_string_append_c(view->out, '\n');
	}
}

static void write_conflicts(const struct plan_view *view, const json_t *paths)
{
	size_t count = json_array_size(paths);

	report_ink(view->out, view->color, INK_CYAN, MARGIN "conflicts");
	for (size_t i = 0; i < MIN(count, MAX_CONFLICTS); i++)
		report_ink(view->out, view->color, INK_CYAN, "%s %s", i ? "," : " in",
			   json_string_value(json_array_get(paths, i)));
	if (count > MAX_CONFLICTS)
		report_ink(view->out, view->color, INK_CYAN, " and %zu more",
			   count - MAX_CONFLICTS);
	g_string_append_c(view->out, '\n');
}

/* A new string, which may be empty. */
static char *explain(const json_t *row)
{
	static const struct {
		const char *key, *value, *words, *commit;
	} forms[] = {
		{ "status", "present", "picked as", "on_branch" },
		{ "reason", "partly-picked", "some of the old code is left after", "on_branch" },
		{ "reason", "pick-reverted", "its pick was reverted by", "on_branch" },
		{ "reason", "reverted-upstream", "the upstream reverted it in", "reverted_by" },
		{ "reason", "no-fix", "it does not look like a fix" },
		{ "reason", "lacks-bug", "the branch seems to lack its bug" },
		{ "reason", "changes-nothing", "picking it would change nothing" },
		{ "reason", "mends-prerequisite", "it mends a prerequisite" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
		if (row_is(row, forms[i].key, forms[i].value))
			return g_strchomp(g_strdup_printf(
				"%s %.*s", forms[i].words, SHORT_HASH,
				forms[i].commit ? report_json_text(row, forms[i].commit) : ""));
	return g_strdup("");
}

static void write_heading(const struct plan_view *view, const json_t *row)
{
	const char *harm = report_json_text(row, "harm");

	report_ink(view->out, view->color, INK_YELLOW, "%.*s", SHORT_HASH,
		   report_json_text(row, "commit"));
	if (row_is(row, "status", "present"))
		g_string_append(view->out, "       ");
	else
		g_string_append_printf(view->out, "  %2d%%  ",
				       report_percent(report_json_real(row, "probability")));
	if (*harm)
		report_ink(view->out, view->color, INK_RED, "[%s] ", harm);
	report_ink(view->out, view->color, *harm ? INK_BOLD : INK_PLAIN, "%s",
		   report_json_text(row, "subject"));
	g_string_append_c(view->out, '\n');
}

static void write_row(const struct plan_view *view, const json_t *row)
{
	const json_t *declared = json_object_get(row, "declared");
	bool is_prerequisite = is_in_series(view, row) && row_is(row, "reason", "no-fix");
	char *words = explain(row);

	write_heading(view, row);
	if (*words && !is_prerequisite) {
		report_ink(view->out, view->color, INK_FAINT, MARGIN "%s", words);
		g_string_append_c(view->out, '\n');
	}
	if (row_is(row, "reason", "lacks-bug") || row_is(row, "reason", "mends-prerequisite"))
		write_related(view,
			      json_array_size(declared) ? declared
							: json_object_get(row, "inducing"),
			      "its bug is from");
	write_related(view, json_object_get(row, "follows"), "mends");
	if (json_is_false(json_object_get(row, "applies")))
		write_conflicts(view, json_object_get(row, "conflicts"));
	write_related(view, json_object_get(row, "requires"), "requires");
	g_free(words);
}

enum plan_section {
	SECTION_CLEAN,
	SECTION_DEPENDENT,
	SECTION_EXTRA,
	SECTION_BY_HAND,
	SECTION_HARMFUL,
	SECTION_UNLIKELY, /* From here on, only if asked for. */
	SECTION_PRESENT,
	SECTIONS
};

static enum plan_section section_of(const struct plan_view *view, const json_t *row)
{
	if (is_left_out(view, row))
		return SECTION_BY_HAND;
	if (row_is(row, "status", "needed"))
		return json_is_false(json_object_get(row, "applies")) ? SECTION_DEPENDENT
								      : SECTION_CLEAN;
	if (row_is(row, "status", "present"))
		return SECTION_PRESENT;
	if (is_in_series(view, row))
		return SECTION_EXTRA;
	return row_is(row, "harm", "vulnerability") ? SECTION_HARMFUL : SECTION_UNLIKELY;
}

static void write_section(const struct plan_view *view, enum plan_section section)
{
	static const char *const titles[] = {
		"Needed:",
		"Needed, after other commits:",
		"Taken along, as prerequisites or their fixes:",
		"Needed, but to be backported by hand:",
		"Unlikely, but about a vulnerability:",
		"Unlikely:",
		"Present:",
	};
	size_t start = view->out->len, i;
	const json_t *row;

	json_array_foreach (view->rows, i, row) {
		if (section_of(view, row) != section)
			continue;
		if (view->out->len == start) {
			report_ink(view->out, view->color, INK_BOLD, "%s", titles[section]);
			g_string_append_c(view->out, '\n');
		}
		write_row(view, row);
	}
	if (view->out->len > start)
		g_string_append_c(view->out, '\n');
}

void report_backports_text(GString *out, const json_t *report, bool is_verbose, bool color)
{
	struct plan_view view = view_of(report, out, color);
	struct backport_counts counts = report_backports_count(report);

	for (int section = 0; section < (is_verbose ? SECTIONS : SECTION_UNLIKELY); section++)
		write_section(&view, section);
	g_string_append_printf(out,
			       "needed: %zu (apply cleanly: %zu), present: %zu, unlikely: %zu%s\n",
			       counts.needed, counts.clean, counts.present, counts.unlikely,
			       counts.unlikely && !is_verbose ? " (-v lists them)" : "");
	view_release(&view);
}

/* For git */

void report_backports_hashes(GString *out, const json_t *report)
{
	const json_t *hash;
	size_t i;

	json_array_foreach (json_object_get(report, "series"), i, hash)
		g_string_append_printf(out, "%s\n", json_string_value(hash));
}

/* A line end in a subject would be a command of its own. */
static void write_pick(GString *out, const char *before, const json_t *row)
{
	g_string_append_printf(out, "%spick %s ", before, report_json_text(row, "commit"));
	escape_line(out, report_json_text(row, "subject"));
	g_string_append_c(out, '\n');
}

void report_backports_todo(GString *out, const json_t *report)
{
	struct plan_view view = view_of(report, out, false);
	const json_t *item;
	size_t i;

	json_array_foreach (view.series, i, item) {
		const json_t *row = g_hash_table_lookup(view.by_hash, json_string_value(item));

		if (!row_is(row, "status", "needed"))
			g_string_append(out, "# A prerequisite, or the fix of one:\n");
		write_pick(out, "", row);
	}
	if (!json_array_size(view.series))
		g_string_append(out, "noop\n");
	json_array_foreach (view.rows, i, item)
		if (is_left_out(&view, item))
			write_pick(out, "# Needed, but it conflicts:\n# ", item);
	view_release(&view);
}
