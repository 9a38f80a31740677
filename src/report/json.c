#include "report/json.h"

#include <math.h>

#include "base/escape.h"
#include "report/text.h"
#include "trace/answer.h"

/* At 15 digits a rounded number prints as it was rounded, not as 0.82000000000000006. */
#define DUMP_FLAGS (JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

json_t *report_json_number(double number)
{
	return isfinite(number) ? json_real(round(number * 1e6) / 1e6) : json_null();
}

const char *report_json_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

double report_json_real(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

json_t *report_json_strings(const char *const *strings)
{
	json_t *array = json_array();

	for (; strings && *strings; strings++)
		json_array_append_new(array, escape_json(*strings));
	return array;
}

json_t *report_json_warning(const bugborn_warning *warning)
{
	return json_pack("{s:o, s:o, s:o*}", "code", escape_json(warning->code), "message",
			 escape_json(warning->message), "hint",
			 warning->hint ? escape_json(warning->hint) : NULL);
}

static json_t *evidence_json(const bugborn_evidence *evidence)
{
	json_t *object = json_pack("{s:o}", "kind", escape_json(evidence->kind));

	escape_json_path(object, evidence->path);
	json_object_set_new(object, "line",
			    evidence->line ? json_integer(evidence->line) : json_null());
	if (evidence->lines > 1)
		json_object_set_new(object, "lines", json_integer(evidence->lines));
	json_object_set_new(object, "text", escape_json(evidence->text));
	return object;
}

static json_t *commit_json(const bugborn_candidate *commit, double probability)
{
	char date[DATE_SIZE];

	return json_pack("{s:s, s:o*, s:o, s:s}", "commit", commit->commit, "probability",
			 probability >= 0 ? report_json_number(probability) : NULL, "subject",
			 escape_json(commit->subject), "date", report_instant(date, commit->time));
}

static json_t *candidate_json(const bugborn_candidate *candidate)
{
	json_t *object = commit_json(candidate, candidate->probability);
	json_t *reasons = json_array();
	const bugborn_evidence *evidence;

	for (size_t i = 0; (evidence = bugborn_candidate_evidence(candidate, i)); i++)
		json_array_append_new(reasons, evidence_json(evidence));
	json_object_set_new(object, "evidence", reasons);
	return object;
}

static json_t *declared_json(const bugborn_answer *answer, const bugborn_declared_cause *cause)
{
	bugborn_candidate commit = declared_commit(cause);
	json_t *object = commit_json(&commit, -1);

	json_object_set_new(object, "how", json_string(cause->how));
	json_object_set_new(object, "rank",
			    cause->rank ? json_integer((json_int_t)cause->rank) : json_null());
	json_object_set_new(object, "agrees",
			    answer->inducing ? json_boolean(cause->agrees) : json_null());
	return object;
}

/* The fields that every answer has, with its lists empty. */
static json_t *skeleton(const char *method, const char *status)
{
	return json_pack("{s:i, s:[], s:o, s:s, s:[], s:[], s:[], s:[]}", "schema", ANSWER_SCHEMA,
			 "fix", "method", escape_json(method), "status", status, "inducing",
			 "candidates", "declared", "warnings");
}

static void append_to(json_t *object, const char *list, json_t *item)
{
	json_array_append_new(json_object_get(object, list), item);
}

static void add_crash(json_t *object, const bugborn_answer *answer)
{
	json_object_set_new(object, "bad", json_string(answer->bad.commit));
	json_object_set_new(object, "frames", json_array());
	vec_each (frame, &answer->frames) {
		json_t *entry =
			json_pack("{s:o}", "function",
				  frame->function ? escape_json(frame->function) : json_null());

		escape_json_path(entry, frame->path);
		json_object_set_new(entry, "line", json_integer(frame->line));
		json_object_set_new(entry, "exact", json_boolean(frame->exact));
		json_object_set_new(entry, "doubtful", json_boolean(frame->doubtful));
		append_to(object, "frames", entry);
	}
	json_object_set_new(object, "frames_reported",
			    json_integer((json_int_t)answer->frames_reported));
}

static void add_bisect_step(json_t *object, const bugborn_answer *answer)
{
	const bugborn_bisect_step *step = &answer->bisect_step;
	const bugborn_candidate *next = step->next, *culprit = bugborn_answer_culprit(answer);

	json_object_update_new(object, json_pack("{s:s?, s:o?, s:s?, s:I, s:o}", "next",
						 next ? next->commit : NULL, "next_fails",
						 next && next->probability >= 0
							 ? report_json_number(next->probability)
							 : NULL,
						 "culprit", culprit ? culprit->commit : NULL,
						 "remaining", (json_int_t)step->remaining,
						 "tests_left", report_json_number(step->tests)));
}

static json_t *run_json(const bugborn_run *run)
{
	static const char *const outcomes[] = {
		[BUGBORN_RUN_SKIPPED] = "skipped",
		[BUGBORN_RUN_PASSED] = "passed",
		[BUGBORN_RUN_SHOWED_BUG] = "showed-bug",
		[BUGBORN_RUN_FAILED_OTHERWISE] = "failed-otherwise",
	};

	return json_pack("{s:s?, s:o, s:s, s:s?, s:o}", "commit", run->at.commit, "subject",
			 escape_json(run->at.subject), "outcome", outcomes[run->outcome], "carried",
			 run->carried, "detail", escape_json(run->detail));
}

static void add_runs(json_t *object, const bugborn_answer *answer)
{
	json_object_set_new(object, "runs", json_array());
	vec_each (run, &answer->runs)
		append_to(object, "runs", run_json(run));
	if (answer->oldest_failing.commit)
		json_object_set_new(object, "bounds",
				    json_pack("{s:s, s:s?}", "fails", answer->oldest_failing.commit,
					      "passes", answer->newest_passing.commit));
}

json_t *report_json(const bugborn_answer *answer)
{
	json_t *object = skeleton(answer->method, answer->inducing ? "ok" : "unknown");
	const bugborn_candidate *candidate;

	vec_each (fix, &answer->fixes)
		if (fix->commit)
			append_to(object, "fix", json_string(fix->commit));
	for (size_t i = 0; (candidate = bugborn_answer_inducing(answer, i)); i++)
		append_to(object, "inducing", json_string(candidate->commit));
	for (size_t i = 0; (candidate = bugborn_answer_candidate(answer, i)); i++)
		append_to(object, "candidates", candidate_json(candidate));
	vec_each (cause, &answer->declared)
		append_to(object, "declared", declared_json(answer, cause));
	vec_each (warning, &answer->warnings)
		append_to(object, "warnings", report_json_warning(warning));
	if (answer->bad.commit)
		add_crash(object, answer);
	if (bugborn_answer_bisect_step(answer))
		add_bisect_step(object, answer);
	if (answer->runs.len)
		add_runs(object, answer);
	if (answer->account)
		json_object_set_new(object, "account", escape_json(answer->account));
	if (answer->details)
		json_object_set_new(object, "details", json_deep_copy(answer->details));
	return object;
}

json_t *report_json_failure(const char *method, const char *const *fixes, bugborn_status status,
			    const bugborn_error *err)
{
	json_t *object = skeleton(method, "error");
	bugborn_warning warning = { status == BUGBORN_ELIMIT ? "limit" : "missing-object",
				    err->message, NULL };

	json_object_set_new(object, "fix", report_json_strings(fixes));
	json_object_set_new(object, "error", escape_json(err->message));
	if (err->hint[0])
		json_object_set_new(object, "hint", escape_json(err->hint));
	if (status == BUGBORN_ELIMIT || status == BUGBORN_EMISSING)
		append_to(object, "warnings", report_json_warning(&warning));
	return object;
}

void report_json_line(GString *out, const json_t *value)
{
	char *line = json_dumps(value, DUMP_FLAGS);

	g_assert(line); /* Fails only on invalid UTF-8, which escape_json() repairs. */
	g_string_append(out, line);
	g_string_append_c(out, '\n');
	free(line);
}

char *bugborn_answer_json(const bugborn_answer *answer)
{
	json_t *object = report_json(answer);
	char *line = json_dumps(object, DUMP_FLAGS);

	json_decref(object);
	return line;
}
