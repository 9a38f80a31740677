#include "report/affected.h"

#include "affected/affected.h"
#include "base/escape.h"
#include "release/version.h"
#include "report/outcomes.h"
#include "report/text.h"

enum {
	WIDTH = 100,
	MAX_COLUMN = 48,
	MAX_RUNS = 4 /* Of tags, in one line about a runner-up. */
};

/* Possibly affected tags and branches below this probability share one line. */
static const double UNLIKELY = 0.05;

struct text_report {
	GString *out;
	const bugborn_affected *affected;
	bool color;
};

static const char *plural(size_t count, const char *ending)
{
	return count == 1 ? "" : ending;
}

static void write_heading(const struct text_report *report, const char *heading)
{
	g_string_append_c(report->out, '\n');
	report_ink(report->out, report->color, INK_BOLD, "%s", heading);
	g_string_append_c(report->out, '\n');
}

static void write_commit(const struct text_report *report, const bugborn_candidate *commit)
{
	char day[DATE_SIZE];

	if (commit->commit) {
		report_ink(report->out, report->color, INK_YELLOW, "%.*s", SHORT_HASH,
			   commit->commit);
		g_string_append_printf(report->out, "  %s  ", report_day(day, commit->time));
	} else {
		report_ink(report->out, report->color, INK_YELLOW, "uncommitted  ");
	}
	escape_line(report->out, commit->subject);
	if (commit->probability >= 0)
		report_ink(report->out, report->color, INK_BOLD, "  (%d%%)",
			   report_percent(commit->probability));
	g_string_append_c(report->out, '\n');
}

static void write_commits(const struct text_report *report)
{
	const bugborn_answer *answer = report->affected->answer;

	vec_each (fix, &answer->fixes) {
		g_string_append(report->out, "fix  ");
		write_commit(report, fix);
	}
	for (size_t i = 0; i < answer->inducing; i++) {
		bugborn_candidate bug = answer->candidates.at[i].public;

		if (answer->is_proved)
			bug.probability = -1;
		g_string_append(report->out, "bug  ");
		write_commit(report, &bug);
	}
	vec_each (cause, &answer->declared) {
		bugborn_candidate commit = declared_commit(cause);

		if (cause->agrees)
			continue;
		g_string_append(report->out, "the fix declares as its cause\n     ");
		write_commit(report, &commit);
	}
}

/* Tags and branches */

static char *span_of_tags(const bugborn_verdict *first, const bugborn_verdict *last)
{
	return first == last ? g_strdup(first->name)
			     : g_strdup_printf("%s to %s", first->name, last->name);
}

static bool has_version(const bugborn_range *range)
{
	return version_same_family(range->first->name, range->first->name);
}

static enum ink ink_of(bugborn_outcome outcome)
{
	return outcome == BUGBORN_AFFECTED  ? INK_RED
	       : outcome == BUGBORN_CLEARED ? INK_PLAIN
					    : INK_YELLOW;
}

/* Such as "  (4% to 30%, in part)", as a new string; empty if there is nothing to remark. */
static char *remark_on(const struct text_report *report, const bugborn_range *range,
		       const char *word)
{
	char *odds = outcome_odds(report->affected, range->first, range->last);
	char *remark = *odds || *word
			       ? g_strdup_printf("(%s%s%s)", odds, *odds && *word ? ", " : "", word)
			       : g_strdup("");

	g_free(odds);
	return remark;
}

/* What is to be said of a ref besides its probability. */
static const char *word_on(const bugborn_verdict *verdict)
{
	static const char *const words[][2] = {
		{ "has-code", "has the very code that the fix changes" },
		{ "fix-backported", "such code was given the fix" },
		{ "has-declared-cause", "has a cause that the fix declares" },
		{ "fix-lost", "has lost some of the fix" },
		{ "fix-weakened", "its copy of the fix is weaker" },
		{ "fix-incomplete", "has only a part of the fix" },
		{ "code-differs", "has other code there" },
		{ "lacks-code", "shares no history with the fix" },
		{ "unread", "cannot be read" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(words) && !verdict->affected; i++)
		if (strcmp(words[i][0], verdict->reason) == 0)
			return words[i][1];
	return "";
}

static void write_range(const struct text_report *report, const bugborn_range *range, int column)
{
	bool is_affected = range->first->affected;
	char *tags = span_of_tags(range->first, range->last);
	char *remark = remark_on(report, range, word_on(range->first));

	report_ink(report->out, report->color, ink_of(range->first->outcome), "  %-*s",
		   is_affected || *remark ? column : 0, tags);
	if (range->fixed)
		report_ink(report->out, report->color, INK_GREEN, "  fixed in %s",
			   range->fixed->name);
	else if (is_affected)
		g_string_append(report->out, "  no fixed release");
	if (*remark)
		report_ink(report->out, report->color, INK_YELLOW, "  %s", remark);
	g_string_append_c(report->out, '\n');
	g_free(remark);
	g_free(tags);
}

/* Add to a list that runs over lines; `*used` is how much of the current one it has filled. */
static void write_listed(const struct text_report *report, const bugborn_verdict *verdict,
			 size_t *used)
{
	char *remark = verdict->affected ? g_strdup("")
					 : remark_on(report, &(bugborn_range){ verdict, verdict },
						     word_on(verdict));
	char *item = g_strdup_printf("  %s%s%s", verdict->name, *remark ? " " : "", remark);

	if (*used && *used + strlen(item) > WIDTH) {
		g_string_append_c(report->out, '\n');
		*used = 0;
	}
	report_ink(report->out, report->color, ink_of(verdict->outcome), "%s", item);
	*used += strlen(item);
	g_free(item);
	g_free(remark);
}

static void write_count(const struct text_report *report, const verdict_vec *verdicts,
			bugborn_outcome outcome, const char *noun, const char *ending)
{
	size_t count = outcome_count(verdicts, outcome);
	const char *verb = count == 1 || verdicts->len == 1 ? "is" : "are";
	char *heading =
		g_strdup_printf("%zu of %zu %s%s %s %s", count, verdicts->len, noun,
				plural(verdicts->len, ending), verb, outcome_words(outcome));

	write_heading(report, heading);
	g_free(heading);
}

static void write_ranges(const struct text_report *report, const range_vec *ranges,
			 bugborn_outcome outcome)
{
	size_t column = 0, used = 0;

	write_count(report, &report->affected->tags, outcome, "tag", "s");
	vec_each (range, ranges) {
		char *tags = span_of_tags(range->first, range->last);

		column = has_version(range) ? MAX(column, strlen(tags)) : column;
		g_free(tags);
	}
	vec_each (range, ranges)
		if (has_version(range))
			write_range(report, range, (int)MIN(column, MAX_COLUMN));
	vec_each (range, ranges)
		if (!has_version(range))
			write_listed(report, range->first, &used);
	g_string_append(report->out, used ? "\n" : "");
}

static bool is_unlikely(const bugborn_verdict *verdict)
{
	return verdict->outcome == BUGBORN_POSSIBLY_AFFECTED && verdict->probability >= 0 &&
	       verdict->probability < UNLIKELY && !verdict_shows_fix(verdict);
}

/* Such as "91 unlikely ones, from v0.1 to v0.9  (at most 4%)". Nothing if there is none. */
static void write_unlikely(const struct text_report *report, const verdict_vec *verdicts)
{
	const bugborn_verdict *first = NULL, *last = NULL;
	size_t count = 0;
	double most = 0;

	vec_each (verdict, verdicts) {
		if (!is_unlikely(verdict))
			continue;
		first = count++ ? first : verdict;
		last = version_same_family(first->name, verdict->name) || !last ? verdict : last;
		most = MAX(most, verdict->probability);
	}
	if (count == 1)
		report_ink(report->out, report->color, INK_PLAIN, "  %s", first->name);
	else if (count && first != last)
		report_ink(report->out, report->color, INK_PLAIN,
			   "  %zu unlikely ones, such as %s to %s", count, first->name, last->name);
	else if (count)
		report_ink(report->out, report->color, INK_PLAIN, "  %zu unlikely ones, such as %s",
			   count, first->name);
	if (count)
		g_string_append_printf(report->out, "  (%s%d%%)\n", count > 1 ? "at most " : "",
				       MAX(report_percent(most), 1));
}

/* Neighbouring tags with the same remark share a line. */
static void write_possible_tags(const struct text_report *report)
{
	range_vec runs = { 0 };

	vec_each (tag, &report->affected->tags) {
		const bugborn_verdict *last = runs.len ? vec_last(&runs)->last : NULL;

		if (tag->outcome != BUGBORN_POSSIBLY_AFFECTED || is_unlikely(tag))
			continue;
		if (last && last + 1 == tag && version_same_family(last->name, tag->name) &&
		    strcmp(word_on(last), word_on(tag)) == 0)
			vec_last(&runs)->last = tag;
		else
			vec_push(&runs, (bugborn_range){ tag, tag });
	}
	if (outcome_count(&report->affected->tags, BUGBORN_POSSIBLY_AFFECTED))
		write_ranges(report, &runs, BUGBORN_POSSIBLY_AFFECTED);
	write_unlikely(report, &report->affected->tags);
	vec_release(&runs);
}

static void write_branches(const struct text_report *report, bugborn_outcome outcome)
{
	size_t used = 0;

	write_count(report, &report->affected->branches, outcome, "branch", "es");
	vec_each (branch, &report->affected->branches)
		if (branch->outcome == outcome && !is_unlikely(branch))
			write_listed(report, branch, &used);
	g_string_append(report->out, used ? "\n" : "");
	if (outcome == BUGBORN_POSSIBLY_AFFECTED)
		write_unlikely(report, &report->affected->branches);
}

static void write_verdicts(const struct text_report *report, const char *heading,
			   const verdict_vec *verdicts)
{
	int names = 0, outcomes = 0;

	if (verdicts->len)
		write_heading(report, heading);
	vec_each (verdict, verdicts) {
		names = MIN(MAX(names, (int)strlen(verdict->name)), MAX_COLUMN);
		outcomes = MAX(outcomes, (int)strlen(outcome_words(verdict->outcome)));
	}
	vec_each (verdict, verdicts) {
		char *odds = verdict->probability == 0
				     ? g_strdup("")
				     : remark_on(report, &(bugborn_range){ verdict, verdict }, "");

		report_ink(report->out, report->color, ink_of(verdict->outcome),
			   "  %-*s  %-*s  %s%s%s", names, verdict->name, outcomes,
			   outcome_words(verdict->outcome), verdict->text, *odds ? "  " : "", odds);
		g_string_append_c(report->out, '\n');
		g_free(odds);
	}
}

/* The grounds */

static void write_copies(const struct text_report *report, const char *heading, bool of_fix,
			 bool reverts)
{
	size_t column = strlen("patch-id");

	vec_each (copy, &report->affected->copies)
		if (copy->doubtful)
			column = MAX(column, strlen(copy->how) + strlen(", in part"));
	vec_each (copy, &report->affected->copies) {
		char *how;

		if (copy->of_fix != of_fix || copy->reverts != reverts)
			continue;
		if (heading)
			write_heading(report, g_steal_pointer(&heading));
		how = copy->doubtful ? g_strdup_printf("%s, in part", copy->how)
				     : g_strdup(copy->how);
		report_ink(report->out, report->color, copy->doubtful ? INK_YELLOW : INK_CYAN,
			   "  %-*s  ", (int)column, how);
		write_commit(report,
			     &(bugborn_candidate){ copy->commit, copy->subject, copy->time, -1 });
		g_free(how);
	}
}

static void write_follow_ups(const struct text_report *report)
{
	if (report->affected->follow_ups.len)
		write_heading(report, "later commits that mend the fix: take them with it");
	vec_each (later, &report->affected->follow_ups) {
		report_ink(report->out, report->color, INK_CYAN, "  %-8s  ", later->how);
		write_commit(report, &later->commit);
	}
}

static void write_change(const struct text_report *report, const char *verb, const u32_vec *indexes)
{
	const bugborn_verdict *tags = report->affected->tags.at;
	size_t first = 0;

	if (!indexes->len)
		return;
	g_string_append_printf(report->out, "      %s %zu tag%s", verb, indexes->len,
			       plural(indexes->len, "s"));
	for (size_t runs = 0, last; first < indexes->len && runs < MAX_RUNS; first = last + 1) {
		const uint32_t *at = indexes->at;
		char *run;

		for (last = first;
		     last + 1 < indexes->len && at[last + 1] == at[last] + 1 &&
		     version_same_family(tags[at[first]].name, tags[at[last + 1]].name);)
			last++;
		run = span_of_tags(&tags[at[first]], &tags[at[last]]);
		report_ink(report->out, false, INK_PLAIN, "%s %s", runs++ ? "," : ":", run);
		g_free(run);
	}
	g_string_append(report->out, first < indexes->len ? ", and more\n" : "\n");
}

static void write_scenarios(const struct text_report *report)
{
	if (report->affected->scenarios.len)
		write_heading(report, report->affected->answer->inducing
					      ? "if the bug came instead from"
					      : "if the bug came from");
	vec_each (scenario, &report->affected->scenarios) {
		g_string_append(report->out, "  ");
		write_commit(report, scenario->commit);
		write_change(report, "adds", &scenario->gained);
		write_change(report, "removes", &scenario->lost);
		if (!scenario->gained.len && !scenario->lost.len)
			g_string_append(report->out, "      the same tags are affected\n");
	}
}

static void write_refs(const struct text_report *report)
{
	const bugborn_affected *affected = report->affected;
	bool has_estimate = affected->answer->inducing || affected->answer->declared.len;

	if (has_estimate)
		write_ranges(report, &affected->ranges, BUGBORN_AFFECTED);
	else
		write_heading(
			report,
			"no introducing commit can be named, so only the fix clears a release");
	write_possible_tags(report);
	if (has_estimate)
		write_branches(report, BUGBORN_AFFECTED);
	if (outcome_count(&affected->branches, BUGBORN_POSSIBLY_AFFECTED))
		write_branches(report, BUGBORN_POSSIBLY_AFFECTED);
}

void report_affected_text(GString *out, const bugborn_affected *affected, bool verbose, bool color)
{
	const struct text_report report = { out, affected, color };

	write_commits(&report);
	write_verdicts(&report, "folders", &affected->trees);
	write_refs(&report);
	write_copies(&report, "copies of the fix", true, false);
	write_copies(&report, "reverts of the fix", true, true);
	write_follow_ups(&report);
	write_copies(&report, "copies of the bug", false, false);
	write_copies(&report, "reverts of the bug", false, true);
	if (verbose) {
		write_scenarios(&report);
		write_verdicts(&report, "tags", &affected->tags);
		write_verdicts(&report, "branches", &affected->branches);
	}
	if (affected->question.commit.commit) {
		g_string_append_c(out, '\n');
		question_append(out, affected);
	}
}
