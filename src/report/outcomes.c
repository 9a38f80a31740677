#include "report/outcomes.h"

#include "base/escape.h"
#include "report/text.h"

const char *outcome_words(bugborn_outcome outcome)
{
	static const char *const words[] = { "cleared", "possibly affected", "affected" };

	return words[outcome];
}

size_t outcome_count(const verdict_vec *verdicts, bugborn_outcome outcome)
{
	size_t count = 0;

	vec_each (verdict, verdicts)
		count += verdict->outcome == outcome;
	return count;
}

char *outcome_odds(const bugborn_affected *affected, const bugborn_verdict *first,
		   const bugborn_verdict *last)
{
	double least = 1, most = 0;

	for (const bugborn_verdict *verdict = first; verdict <= last; verdict++) {
		least = MIN(least, verdict->probability);
		most = MAX(most, verdict->probability);
	}
	if (least < 0 || strcmp(affected->answer->method, METHOD_GIVEN) == 0)
		return g_strdup("");
	if (report_percent(least) == report_percent(most))
		return g_strdup_printf("%d%%", report_percent(most));
	return g_strdup_printf("%d%% to %d%%", report_percent(least), report_percent(most));
}

void question_append(GString *out, const bugborn_affected *affected)
{
	const struct open_question *question = &affected->question;

	g_string_append_printf(out, "was the flaw absent before %.*s?\n", SHORT_HASH,
			       question->commit.commit);
	if (question->is_fix || question->only_adds_check)
		g_string_append_printf(
			out,
			"  take care: that commit %s, so older code may have the flaw in a worse form\n",
			question->is_fix ? "is itself a fix" : "only adds a check");
	g_string_append_printf(
		out, "  if it was, this clears %zu tag%s:\n  bugborn affected --introduced %.*s",
		question->cleared, question->cleared == 1 ? "" : "s", SHORT_HASH,
		question->commit.commit);
	vec_each (word, &affected->fix_words) {
		g_string_append_c(out, ' ');
		escape_line(out, *word);
	}
	g_string_append_c(out, '\n');
}
