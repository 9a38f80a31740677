#include "report/text.h"

#include <math.h>
#include <time.h>

#include "base/escape.h"
#include "trace/answer.h"

/* Reasons shown for one candidate. The JSON form has them all. */
#define MAX_REASONS 6

/* Below this probability a second opinion is worth its cost. */
#define SURE_ENOUGH 0.8

#define MARGIN "      "

void report_ink(GString *out, bool color, enum ink ink, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);

	if (color && ink != INK_PLAIN)
		g_string_append_printf(out, "\033[%dm", ink);
	escape_line(out, text);
	if (color && ink != INK_PLAIN)
		g_string_append(out, "\033[m");
	g_free(text);
}

const char *report_instant(char out[DATE_SIZE], int64_t time)
{
	const int64_t end_of_9999 = 253402300799;
	time_t clamped = CLAMP(time, 0, end_of_9999); /* A commit may claim any date. */
	struct tm parts;

	strftime(out, DATE_SIZE, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&clamped, &parts));
	return out;
}

const char *report_day(char out[DATE_SIZE], int64_t time)
{
	report_instant(out, time);
	out[strcspn(out, "T")] = '\0';
	return out;
}

int report_percent(double probability)
{
	return (int)MIN(lround(100 * probability), 99);
}

const char *report_claim(const bugborn_candidate *commit)
{
	if (commit->probability < 0)
		return "the method names";
	if (commit->probability < 0.5)
		return "the best guess is";
	return commit->probability < SURE_ENOUGH ? "probably introduced by" : "introduced by";
}

static void write_fix(GString *out, const bugborn_candidate *fix, bool color)
{
	g_string_append(out, "fix  ");
	report_ink(out, color, INK_YELLOW, "%.*s", SHORT_HASH,
		   fix->commit ? fix->commit : "uncommitted");
	if (fix->subject && fix->subject[0])
		report_ink(out, color, INK_PLAIN, "  %s", fix->subject);
	g_string_append_c(out, '\n');
}

static void write_crash(GString *out, const bugborn_answer *answer, bool color)
{
	size_t unused = answer->frames_reported - answer->frames.len;

	g_string_append(out, "bad  ");
	report_ink(out, color, INK_YELLOW, "%.*s", SHORT_HASH, answer->bad.commit);
	report_ink(out, color, INK_PLAIN, "  %s", answer->bad.subject);
	vec_each (frame, &answer->frames) {
		g_string_append(out, frame == answer->frames.at ? "\nat   " : "\n     ");
		report_ink(out, color, INK_CYAN, "%s:%u", frame->path, frame->line);
		if (frame->function)
			report_ink(out, color, INK_PLAIN, "  %s()", frame->function);
		if (frame->doubtful)
			report_ink(out, color, INK_FAINT, "  (doubtful)");
	}
	if (unused && answer->frames.len) {
		g_string_append(out, "\n     ");
		report_ink(out, color, INK_FAINT, "%zu more frame%s passed over", unused,
			   unused == 1 ? " is" : "s are");
	}
	g_string_append_c(out, '\n');
}

static void write_commit(GString *out, const bugborn_candidate *commit, enum ink ink, bool color)
{
	char day[DATE_SIZE];

	report_ink(out, color, INK_YELLOW, "%.*s", SHORT_HASH, commit->commit);
	g_string_append_printf(out, "  %s  ", report_day(day, commit->time));
	report_ink(out, color, ink, "%s", commit->subject);
	g_string_append_c(out, '\n');
}

static void write_reason(GString *out, const bugborn_evidence *evidence, bool color)
{
	g_string_append(out, MARGIN);
	if (evidence->path && evidence->line)
		report_ink(out, color, INK_CYAN, "%s:%u  ", evidence->path, evidence->line);
	else if (evidence->path)
		report_ink(out, color, INK_CYAN, "%s  ", evidence->path);
	escape_line(out, evidence->text);
	g_string_append_c(out, '\n');
}

static void write_candidate(GString *out, const bugborn_answer *answer, size_t index, bool color)
{
	const struct answer_candidate *candidate = &answer->candidates.at[index];
	bool named = index < answer->inducing;
	enum ink ink = named ? INK_BOLD : INK_PLAIN;
	size_t reasons = candidate->evidence.len;
	size_t shown = reasons > MAX_REASONS ? MAX_REASONS - 1 : reasons;
	double probability = candidate->public.probability;

	if (named && answer->is_proved)
		report_ink(out, color, ink, "100%%  ");
	else if (probability < 0)
		report_ink(out, color, ink, "%4s  ", named ? "*" : "");
	else if (report_percent(probability) < 1)
		report_ink(out, color, ink, " <1%%  ");
	else
		report_ink(out, color, ink, "%3d%%  ", report_percent(probability));
	write_commit(out, &candidate->public, ink, color);
	for (size_t i = 0; i < shown; i++)
		write_reason(out, &candidate->evidence.at[i], color);
	if (shown < reasons) {
		report_ink(out, color, INK_FAINT, MARGIN "and %zu more", reasons - shown);
		g_string_append_c(out, '\n');
	}
}

static void write_declared(GString *out, const bugborn_answer *answer,
			   const bugborn_declared_cause *cause, bool color)
{
	bugborn_candidate commit = declared_commit(cause);

	g_string_append(out, "declared  ");
	write_commit(out, &commit, INK_PLAIN, color);
	g_string_append(out, MARGIN "the fix's message names this commit");
	if (answer->is_proved)
		report_ink(out, color, cause->agrees ? INK_GREEN : INK_RED,
			   cause->agrees ? ", and the test agrees" : ", but the test disagrees");
	else if (cause->agrees)
		report_ink(out, color, INK_GREEN, ", and the ranking agrees");
	else if (cause->rank && answer->inducing)
		report_ink(out, color, INK_RED, ", but the ranking disagrees: it is number %zu",
			   cause->rank);
	else if (answer->inducing)
		report_ink(out, color, INK_RED, ", but the ranking disagrees");
	g_string_append_c(out, '\n');
}

/* Only the default method's ranking can be put to a model. */
static void write_advice(GString *out, const bugborn_answer *answer, bool color)
{
	if (!g_str_equal(answer->method, "auto") || !answer->candidates.len || answer->runs.len ||
	    answer->candidates.at[0].public.probability >= SURE_ENOUGH || answer->declared.len)
		return;
	g_string_append_c(out, '\n');
	report_ink(out, color, INK_FAINT,
		   "unsure: add --method agent for a language model's opinion");
	g_string_append_c(out, '\n');
}

static void write_next(GString *out, const bugborn_bisect_step *step, bool color)
{
	long tests = lround(step->tests);

	g_string_append(out, "\ntest  ");
	write_commit(out, step->next, INK_BOLD, color);
	if (step->next->probability < 0)
		g_string_append(out, MARGIN "a good commit's branch forks there, and may have been "
					    "fixed since\n");
	else
		g_string_append_printf(out, MARGIN "%d%% likely to be bad\n",
				       report_percent(step->next->probability));
	g_string_append_printf(out, MARGIN "%zu commit%s left, about %ld test%s\n", step->remaining,
			       step->remaining == 1 ? "" : "s", tests, tests == 1 ? "" : "s");
}

const char *report_run_outcome(bugborn_run_outcome outcome)
{
	static const char *const words[] = {
		[BUGBORN_RUN_SKIPPED] = "tells nothing",
		[BUGBORN_RUN_PASSED] = "passes",
		[BUGBORN_RUN_SHOWED_BUG] = "shows the bug",
		[BUGBORN_RUN_FAILED_OTHERWISE] = "fails otherwise",
	};

	return words[outcome];
}

static void write_run(GString *out, const bugborn_run *run, const char *last_detail, bool color)
{
	enum ink ink = run->outcome == BUGBORN_RUN_PASSED	? INK_GREEN
		       : run->outcome == BUGBORN_RUN_SHOWED_BUG ? INK_RED
								: INK_FAINT;

	report_ink(out, color, ink, "%-17s", report_run_outcome(run->outcome));
	report_ink(out, color, INK_YELLOW, "%-*.*s", SHORT_HASH, SHORT_HASH,
		   run->at.commit ? run->at.commit : "uncommitted");
	report_ink(out, color, INK_PLAIN, "  %s", run->at.subject);
	if (run->detail && g_strcmp0(run->detail, last_detail) != 0) {
		g_string_append(out, "\n" MARGIN);
		report_ink(out, color, INK_FAINT, "%s", run->detail);
	}
	g_string_append_c(out, '\n');
}

/* A failure is quoted only where it differs from the one above. */
static void write_runs(GString *out, const bugborn_answer *answer, bool color)
{
	const char *last_detail = NULL;

	if (answer->runs.len)
		g_string_append_c(out, '\n');
	vec_each (run, &answer->runs) {
		write_run(out, run, last_detail, color);
		last_detail = run->detail ? run->detail : last_detail;
	}
}

void report_proof(GString *out, const bugborn_answer *answer)
{
	const char *passing = answer->newest_passing.commit;

	if (answer->is_proved) {
		g_string_append_printf(
			out, "proved: the test shows the bug at %.*s, and passes just before it\n",
			SHORT_HASH, bugborn_answer_culprit(answer)->commit);
		return;
	}
	g_string_append_printf(out, "not proved: the test shows the bug back to %.*s, and ",
			       SHORT_HASH, answer->oldest_failing.commit);
	if (passing)
		g_string_append_printf(out, "last passes at %.*s\n", SHORT_HASH, passing);
	else
		g_string_append(out, "no older commit is shown to lack it\n");
}

/* A suspect earns its trailer only by tests. */
static void write_verdict(GString *out, const bugborn_answer *answer, bool color)
{
	const bugborn_bisect_step *step = bugborn_answer_bisect_step(answer);

	if (step && step->next) {
		write_next(out, step, color);
	} else if (step && answer->fixes.len) {
		g_string_append_c(out, '\n');
		report_proof(out, answer);
		if (answer->is_proved)
			report_trailers(out, answer);
	} else if (!answer->inducing) {
		g_string_append(out, step ? "\nno test is left that could tell which commit it is\n"
					  : "\nno commit can be named\n");
	} else if (step || !answer->bad.commit) {
		g_string_append(out, step ? "\nthat is the first bad commit\n" : "\n");
		report_trailers(out, answer);
	}
}

void report_text(GString *out, const bugborn_answer *answer, bool color)
{
	vec_each (fix, &answer->fixes)
		write_fix(out, fix, color);
	if (answer->bad.commit)
		write_crash(out, answer, color);
	write_runs(out, answer, color);
	if (answer->candidates.len)
		g_string_append_c(out, '\n');
	for (size_t i = 0; bugborn_answer_candidate(answer, i); i++)
		write_candidate(out, answer, i, color);
	if (answer->account) {
		g_string_append_c(out, '\n');
		escape_lines(out, answer->account);
		g_string_append_c(out, '\n');
	}
	if (answer->declared.len)
		g_string_append_c(out, '\n');
	vec_each (cause, &answer->declared)
		write_declared(out, answer, cause, color);
	write_advice(out, answer, color);
	write_verdict(out, answer, color);
}

void report_hashes(GString *out, const bugborn_answer *answer)
{
	if (answer->bisect_step.next)
		g_string_append_printf(out, "%s\n", answer->bisect_step.next->commit);
	for (size_t i = 0; i < answer->inducing; i++)
		g_string_append_printf(out, "%s\n", answer->candidates.at[i].public.commit);
}

void report_trailer(GString *out, const bugborn_candidate *commit)
{
	report_ink(out, false, INK_PLAIN, "Fixes: %.*s (\"%s\")", SHORT_HASH, commit->commit,
		   commit->subject);
}

/* A commit that only bounds the origin gets none beside the likeliest. */
void report_trailers(GString *out, const bugborn_answer *answer)
{
	size_t count = answer->oldest_failing.commit ? 1 : answer->inducing;

	for (size_t i = 0; i < count; i++) {
		report_trailer(out, &answer->candidates.at[i].public);
		g_string_append_c(out, '\n');
	}
}
