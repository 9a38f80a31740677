#include "backports/plan.h"

#include "base/escape.h"
#include "report/json.h"
#include "trace/answer.h"

static json_t *hash_json(const struct backport_plan *plan, commit_no commit)
{
	return commit == NONE
		       ? NULL
		       : json_string(
				 oid_hex(&history_commit(plan->repo->history, commit)->id).digits);
}

static json_t *hashes_json(const struct backport_plan *plan, const u32_vec *commits)
{
	json_t *array = json_array();

	vec_each (commit, commits)
		json_array_append_new(array, hash_json(plan, *commit));
	return array;
}

static const char *status_of(const struct plan_entry *backport)
{
	if (backport->spared == SPARED_AS_PRESENT)
		return "present";
	return backport_is_needed(backport) ? "needed" : "unlikely";
}

static const char *reason_of(const struct backport_plan *plan, const struct plan_entry *backport)
{
	static const char *const to_spare[] = { [SPARED_AS_NO_FIX] = "no-fix",
						[SPARED_FOR_LACK_OF_BUG] = "lacks-bug",
						[SPARED_AS_REVERTED] = "reverted-upstream",
						[SPARED_AS_EMPTY] = "changes-nothing" };
	static const char *const to_need[] = { [PRESENCE_PARTIAL] = "partly-picked",
					       [PRESENCE_REVERTED] = "pick-reverted",
					       [PRESENCE_WHOLE] = NULL };

	if (backport_mends_series(plan, backport))
		return "mends-prerequisite";
	return backport_is_needed(backport) ? to_need[backport->presence.kind]
					    : to_spare[backport->spared];
}

static json_t *applies_json(const struct plan_entry *backport)
{
	return backport_is_needed(backport) && backport->outcome != PICK_UNKNOWN
		       ? json_boolean(backport->outcome == PICK_APPLIES)
		       : json_null();
}

static json_t *backport_json(const struct backport_plan *plan, const struct plan_entry *backport)
{
	char *subject = message_subject(backport->message);
	json_t *object =
		json_pack("{s:o, s:o, s:s, s:s?, s:o, s:o, s:s?}", "commit",
			  hash_json(plan, backport->commit), "subject", escape_json(subject),
			  "status", status_of(backport), "reason", reason_of(plan, backport),
			  "probability", report_json_number(backport->probability),
			  "fix_probability", report_json_number(backport->fix_probability), "harm",
			  harm_name(message_harm(backport->message)));

	json_object_update_new(
		object,
		json_pack("{s:o, s:o, s:o, s:o?, s:o?, s:o, s:o, s:o}", "inducing",
			  hashes_json(plan, &backport->inducing), "declared",
			  hashes_json(plan, &backport->declared), "follows",
			  hashes_json(plan, &backport->follows), "on_branch",
			  hash_json(plan, backport->presence.witness), "reverted_by",
			  hash_json(plan, backport->reverted_by), "applies", applies_json(backport),
			  "requires", hashes_json(plan, &backport->requires), "conflicts",
			  report_json_strings((const char *const *)backport->conflicts)));
	g_free(subject);
	return object;
}

json_t *plan_json(const struct backport_plan *plan)
{
	json_t *commits = json_array(), *warnings = json_array();

	vec_each (backport, &plan->commits)
		json_array_append_new(commits, backport_json(plan, backport));
	vec_each (warning, &plan->remarks->warnings)
		json_array_append_new(warnings, report_json_warning(warning));
	return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o}", "schema", BACKPORTS_SCHEMA, "onto",
			 hash_json(plan, plan->branch->tip), "upstream",
			 hash_json(plan, plan->branch->upstream), "commits", commits, "series",
			 hashes_json(plan, &plan->series), "warnings", warnings);
}
