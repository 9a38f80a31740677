#include "advisory/audit/summary.h"

#include "advisory/audit/audit_report.h"
#include "advisory/audit/finding.h"
#include "report/outcomes.h"
#include "report/text.h"

static const char *base_of(const bugborn_auditor *auditor, const char *path)
{
	vec_each (asked, &auditor->request.folders)
		vec_each (tag, &auditor->tags)
			if (tag->commit == asked->base &&
			    strcmp(folder_path(asked->folder), path) == 0)
				return tag->name;
	return NULL;
}

static struct summary_subject *subject_named(struct audit_summary *summary, const char *name,
					     const bugborn_auditor *auditor)
{
	vec_each (subject, &summary->subjects)
		if (strcmp(subject->name, name) == 0)
			return subject;
	vec_push(&summary->subjects,
		 (struct summary_subject){ g_strdup(name), g_strdup(base_of(auditor, name)) });
	return vec_last(&summary->subjects);
}

/* Of a record about several packages, the worst verdict counts. */
static void add_line(struct summary_subject *subject, const char *id,
		     const bugborn_verdict *verdict)
{
	struct summary_line *line;

	if (!subject->lines.len || strcmp(vec_last(&subject->lines)->id, id) != 0)
		vec_push(&subject->lines, (struct summary_line){ g_strdup(id) });
	line = vec_last(&subject->lines);
	if (verdict->outcome <= line->outcome)
		return;
	g_free(line->text);
	*line = (struct summary_line){ line->id, g_strdup(verdict->text), verdict->outcome,
				       verdict->probability };
}

void summary_add(struct audit_summary *summary, const bugborn_audit *audit, const char *file)
{
	const char *id = audit->advisory.id ? audit->advisory.id : file;

	summary->results[bugborn_audit_get_result(audit)]++;
	summary->worst = MAX(summary->worst, bugborn_audit_outcome(audit));
	vec_each (finding, &audit->findings)
		vec_each (verdict, &finding->asked)
			add_line(subject_named(summary, verdict->name, audit->auditor), id,
				 verdict);
}

void summary_release(struct audit_summary *summary)
{
	vec_each (subject, &summary->subjects) {
		vec_each (line, &subject->lines) {
			g_free(line->id);
			g_free(line->text);
		}
		vec_release(&subject->lines);
		g_free(subject->name);
		g_free(subject->base);
	}
	vec_release(&summary->subjects);
}

size_t summary_count_here(const struct audit_summary *summary)
{
	return summary->results[BUGBORN_AUDIT_CHECKED] + summary->results[BUGBORN_AUDIT_UNCHECKED] +
	       summary->results[BUGBORN_AUDIT_NARROWED];
}

/* What only a record says, with no probability, follows what the history shows. */
static int worst_first(const void *first, const void *second)
{
	const struct summary_line *a = first, *b = second;
	int order = ORDER(b->outcome, a->outcome);

	if (!order)
		order = ORDER(b->probability, a->probability);
	return order ? order : strcmp(a->id, b->id);
}

static void write_subject(GString *out, struct summary_subject *subject, bool color)
{
	size_t counts[BUGBORN_AFFECTED + 1] = { 0 };

	vec_sort(&subject->lines, worst_first);
	vec_each (line, &subject->lines)
		counts[line->outcome]++;
	g_string_append_c(out, '\n');
	report_ink(out, color, INK_BOLD, "%s", subject->name);
	if (subject->base)
		report_ink(out, color, INK_PLAIN, " (made from %s)", subject->base);
	g_string_append_printf(out, ": affected by %zu, possibly affected by %zu, cleared of %zu\n",
			       counts[BUGBORN_AFFECTED], counts[BUGBORN_POSSIBLY_AFFECTED],
			       counts[BUGBORN_CLEARED]);
	vec_each (line, &subject->lines) {
		if (line->outcome == BUGBORN_CLEARED)
			break;
		report_ink(out, color, line->outcome == BUGBORN_AFFECTED ? INK_RED : INK_YELLOW,
			   "  %-17s", outcome_words(line->outcome));
		report_ink(out, color, INK_PLAIN, "  %s  %s", line->id, line->text);
		g_string_append_c(out, '\n');
	}
}

void summary_text(GString *out, struct audit_summary *summary, bool color)
{
	size_t total = summary->failures;

	for (size_t result = 0; result < G_N_ELEMENTS(summary->results); result++)
		total += summary->results[result];
	g_string_append_printf(out, "%zu record%s: ", total, total == 1 ? "" : "s");
	for (size_t result = G_N_ELEMENTS(summary->results); result-- > 0;)
		g_string_append_printf(out, "%zu %s, ", summary->results[result],
				       audit_result_name(result));
	g_string_append_printf(out, "%zu failed\n", summary->failures);
	vec_each (subject, &summary->subjects)
		write_subject(out, subject, color);
}
