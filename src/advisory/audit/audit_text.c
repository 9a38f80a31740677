/*
 *     PYSEC-2099-1  narrowed  packet
 *       fix      4be91c0d2a77  packet: stay within the input
 *       bug      9d27f3a10c4e  packet: copy the terminator too  (88%)
 *       removed  5 versions from 0.9 to 1.2
 */
#include "advisory/audit/audit_report.h"

#include "advisory/audit/comparison.h"
#include "report/outcomes.h"
#include "report/text.h"

enum {
	MAX_NAMED = 4 /* Of more versions, only the first and the last are. */
};

struct audit_page {
	GString *out;
	bool color;
};

static void write_label(const struct audit_page *page, enum ink ink, const char *label)
{
	report_ink(page->out, page->color, ink, "  %-10s  ", label);
}

static void write_commit(const struct audit_page *page, const char *label,
			 const bugborn_candidate *commit)
{
	write_label(page, INK_PLAIN, label);
	report_ink(page->out, page->color, INK_YELLOW, "%.*s", SHORT_HASH,
		   commit->commit ? commit->commit : "uncommitted");
	report_ink(page->out, page->color, INK_PLAIN, "  %s", commit->subject);
	if (commit->probability >= 0)
		report_ink(page->out, page->color, INK_BOLD, "  (%d%%)",
			   report_percent(commit->probability));
	g_string_append_c(page->out, '\n');
}

static void write_commits(const struct audit_page *page, const struct finding *finding)
{
	const bugborn_answer *answer = finding->affected ? finding->affected->answer : NULL;

	for (size_t i = 0; answer && i < answer->fixes.len; i++)
		write_commit(page, "fix", &answer->fixes.at[i]);
	for (size_t i = 0; finding_is_checked(finding) && answer && i < answer->inducing; i++)
		write_commit(page, "bug", bugborn_answer_inducing(answer, i));
}

static void write_versions(const struct audit_page *page, const name_vec *versions)
{
	if (versions->len > MAX_NAMED) {
		report_ink(page->out, page->color, INK_PLAIN, "%zu versions from %s to %s",
			   versions->len, versions->at[0], *vec_last(versions));
		return;
	}
	vec_each (version, versions)
		report_ink(page->out, page->color, INK_PLAIN, "%s%s",
			   version == versions->at ? "" : ", ", *version);
}

static void write_differences(const struct audit_page *page, const struct finding *finding)
{
	static const struct {
		const char *label, *lead;
		enum ink ink;
	} kinds[DIFFERENCES] = {
		[DIFFERENCE_MISSING] = { "too narrow",
					 "affected, but not in the record: ", INK_RED },
		[DIFFERENCE_POSSIBLY_MISSING] = { "in doubt",
						  "possibly affected, but not in the record: ",
						  INK_YELLOW },
		[DIFFERENCE_DISPUTED] = { "kept", "cleared by the history, but not by the record: ",
					  INK_PLAIN },
		[DIFFERENCE_REMOVED] = { "removed", "", INK_GREEN },
	};

	for (enum difference kind = DIFFERENCE_MISSING; kind < DIFFERENCES; kind++) {
		name_vec versions = { 0 };

		finding_list_differing(&versions, finding, kind);
		if (versions.len) {
			write_label(page, kinds[kind].ink, kinds[kind].label);
			g_string_append(page->out, kinds[kind].lead);
			write_versions(page, &versions);
			g_string_append_c(page->out, '\n');
		}
		vec_release(&versions);
	}
}

static void write_estimate(const struct audit_page *page, const bugborn_affected *estimate)
{
	name_vec tags = { 0 };

	for (size_t i = 0; i < estimate->answer->inducing; i++)
		write_commit(page, "may be bug", bugborn_answer_inducing(estimate->answer, i));
	vec_each (tag, &estimate->tags)
		if (tag->outcome == BUGBORN_AFFECTED)
			vec_push(&tags, tag->name);
	if (tags.len) {
		write_label(page, INK_PLAIN, "estimate");
		g_string_append(page->out, "affected, if the first is the fix: ");
		write_versions(page, &tags);
		g_string_append_c(page->out, '\n');
	}
	vec_release(&tags);
}

static void write_verdict(const struct audit_page *page, const bugborn_verdict *verdict)
{
	static const enum ink inks[] = { INK_GREEN, INK_YELLOW, INK_RED };
	bugborn_outcome outcome = verdict->outcome;

	write_label(page, INK_BOLD, verdict->name);
	report_ink(page->out, page->color, inks[outcome], "%s", outcome_words(outcome));
	report_ink(page->out, page->color, INK_PLAIN, ": %s", verdict->text);
	g_string_append_c(page->out, '\n');
}

static void write_finding(const struct audit_page *page, const struct finding *finding,
			  const char *id)
{
	report_ink(page->out, page->color, INK_BOLD, "%s", id);
	report_ink(page->out, page->color, INK_PLAIN, "  %s%s%s",
		   audit_result_name(finding_result(finding)), finding->claim->name ? "  " : "",
		   finding->claim->name ? finding->claim->name : "");
	g_string_append_c(page->out, '\n');
	write_commits(page, finding);
	if (finding->reason) {
		write_label(page, INK_YELLOW, "unchanged");
		report_ink(page->out, page->color, INK_PLAIN, "%s", finding->reason);
		g_string_append_c(page->out, '\n');
	}
	vec_each (offer, &finding->offers)
		write_commit(page, offer == finding->offers.at ? "may be fix" : "", offer);
	if (finding->estimate)
		write_estimate(page, finding->estimate);
	write_differences(page, finding);
	vec_each (verdict, &finding->asked)
		write_verdict(page, verdict);
}

void audit_text(GString *out, const bugborn_audit *audit, const char *file, bool color)
{
	const struct audit_page page = { out, color };
	const char *id = audit->advisory.id ? audit->advisory.id : file;

	if (audit->advisory.is_withdrawn) {
		report_ink(out, color, INK_PLAIN, "%s  withdrawn", id);
		g_string_append_c(out, '\n');
	}
	vec_each (finding, &audit->findings)
		if (finding->status != FINDING_ELSEWHERE)
			write_finding(&page, finding, id);
}
