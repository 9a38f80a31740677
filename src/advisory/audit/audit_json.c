#include "advisory/audit/audit_report.h"

#include "advisory/audit/comparison.h"
#include "base/escape.h"
#include "report/affected.h"
#include "report/json.h"

#define AUDIT_SCHEMA 1

const char *audit_result_name(bugborn_audit_result result)
{
	static const char *const names[] = {
		[BUGBORN_AUDIT_ELSEWHERE] = "elsewhere", [BUGBORN_AUDIT_WITHDRAWN] = "withdrawn",
		[BUGBORN_AUDIT_CHECKED] = "checked",	 [BUGBORN_AUDIT_UNCHECKED] = "unchecked",
		[BUGBORN_AUDIT_NARROWED] = "narrowed",
	};

	return names[result];
}

static json_t *commit_json(const bugborn_candidate *commit)
{
	return json_pack("{s:s?, s:o, s:o*}", "commit", commit->commit, "subject",
			 escape_json(commit->subject), "probability",
			 commit->probability < 0 ? NULL : report_json_number(commit->probability));
}

static void add_commits(json_t *object, const struct finding *finding)
{
	const bugborn_answer *answer = finding->affected ? finding->affected->answer : NULL;
	json_t *fixes = json_array(), *inducing = json_array(), *offers = json_array();

	for (size_t i = 0; answer && i < answer->fixes.len; i++)
		json_array_append_new(fixes, commit_json(&answer->fixes.at[i]));
	for (size_t i = 0; finding_is_checked(finding) && answer && i < answer->inducing; i++)
		json_array_append_new(inducing, commit_json(bugborn_answer_inducing(answer, i)));
	vec_each (offer, &finding->offers)
		json_array_append_new(offers, commit_json(offer));
	json_object_set_new(object, "fixes", fixes);
	json_object_set_new(object, "inducing", inducing);
	json_object_set_new(object, "possible_fixes", offers);
}

static json_t *differing_json(const struct finding *finding, enum difference difference)
{
	name_vec versions = { 0 };
	json_t *array;

	finding_list_differing(&versions, finding, difference);
	vec_push(&versions, NULL);
	array = report_json_strings(versions.at);
	vec_release(&versions);
	return array;
}

static json_t *release_json(const struct release *release, const struct finding *finding)
{
	const bugborn_verdict *verdict = finding_is_checked(finding) ? release->verdict : NULL;

	return json_pack("{s:o, s:o, s:b, s:s?, s:o}", "version", escape_json(release->version),
			 "tag", escape_json(release->tag), "in_record",
			 release_is_in_record(release, finding->claim), "outcome",
			 verdict ? report_outcome_name(verdict->outcome) : NULL, "probability",
			 verdict && verdict->probability >= 0
				 ? report_json_number(verdict->probability)
				 : json_null());
}

static void add_releases(json_t *object, const struct finding *finding)
{
	static const char *const keys[DIFFERENCES] = {
		[DIFFERENCE_MISSING] = "missing",
		[DIFFERENCE_POSSIBLY_MISSING] = "possibly_missing",
		[DIFFERENCE_DISPUTED] = "disputed",
		[DIFFERENCE_REMOVED] = "removed",
	};
	json_t *releases = json_array(), *asked = json_array();

	for (enum difference kind = DIFFERENCE_MISSING; kind < DIFFERENCES; kind++)
		json_object_set_new(object, keys[kind], differing_json(finding, kind));
	vec_each (verdict, &finding->asked)
		json_array_append_new(asked, report_verdict_json(verdict));
	vec_each (release, &finding->releases.all)
		json_array_append_new(releases, release_json(release, finding));
	json_object_set_new(object, "asked", asked);
	json_object_set_new(object, "releases", releases);
}

/* NULL without a guess at the fix. */
static json_t *estimate_json(const bugborn_affected *estimate)
{
	json_t *inducing, *tags;

	if (!estimate)
		return NULL;
	inducing = json_array();
	tags = json_array();
	for (size_t i = 0; i < estimate->answer->inducing; i++)
		json_array_append_new(inducing,
				      commit_json(bugborn_answer_inducing(estimate->answer, i)));
	vec_each (tag, &estimate->tags)
		if (tag->outcome == BUGBORN_AFFECTED)
			json_array_append_new(tags, escape_json(tag->name));
	return json_pack("{s:s, s:o, s:o}", "fix", estimate->answer->fixes.at->commit, "inducing",
			 inducing, "affected", tags);
}

static json_t *finding_json(const struct finding *finding)
{
	static const char *const statuses[] = {
		[FINDING_ELSEWHERE] = "elsewhere",
		[FINDING_NO_FIX] = "no-fix",
		[FINDING_CONTRADICTED] = "contradicted",
		[FINDING_UNKNOWN_ORIGIN] = "unknown-origin",
		[FINDING_CHECKED] = "checked",
		[FINDING_NARROWED] = "narrowed",
	};
	json_t *object = json_pack(
		"{s:o, s:o, s:s, s:o, s:s?, s:o?}", "name", escape_json(finding->claim->name),
		"ecosystem", escape_json(finding->claim->ecosystem), "status",
		statuses[finding->status], "reason", escape_json(finding->reason), "fix_source",
		finding->source, "estimate", estimate_json(finding->estimate));

	add_commits(object, finding);
	add_releases(object, finding);
	return object;
}

static bool has_verdicts(const bugborn_audit *audit)
{
	vec_each (finding, &audit->findings)
		if (finding->asked.len)
			return true;
	return false;
}

json_t *audit_json(const bugborn_audit *audit)
{
	bugborn_audit_result result = bugborn_audit_get_result(audit);
	json_t *packages = json_array(), *warnings = json_array();

	vec_each (finding, &audit->findings)
		json_array_append_new(packages, finding_json(finding));
	vec_each (warning, &audit->notes->warnings)
		json_array_append_new(warnings, report_json_warning(warning));
	return json_pack(
		"{s:i, s:o, s:s, s:s?, s:o, s:o, s:O?}", "schema", AUDIT_SCHEMA, "id",
		escape_json(audit->advisory.id), "result", audit_result_name(result), "outcome",
		has_verdicts(audit) ? report_outcome_name(bugborn_audit_outcome(audit)) : NULL,
		"packages", packages, "warnings", warnings, "record",
		result == BUGBORN_AUDIT_NARROWED ? audit->advisory.tree : NULL);
}

json_t *audit_failure_json(const bugborn_error *err)
{
	return json_pack("{s:i, s:n, s:s, s:n, s:[], s:[], s:n, s:o}", "schema", AUDIT_SCHEMA, "id",
			 "result", "error", "outcome", "packages", "warnings", "record", "error",
			 escape_json(err->message));
}

char *bugborn_audit_json(const bugborn_audit *audit)
{
	json_t *object = audit_json(audit);
	char *text = json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));

	json_decref(object);
	return text;
}
