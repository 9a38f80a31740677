/* One record, from its text to its findings, and the public calls. finding.h has the steps. */
#include "advisory/audit/claim_scope.h"
#include "advisory/audit/comparison.h"
#include "advisory/audit/fix_search.h"
#include "advisory/audit/narrow.h"
#include "advisory/audit/offers.h"
#include "advisory/audit/record_word.h"
#include "advisory/audit/window.h"
#include "advisory/read/parse.h"
#include "advisory/write/record.h"

/* Assessing a fix */

/* Every tag of the package is judged, whichever are asked about: any may contradict the record. */
static bugborn_status find_affected(bugborn_affected **out, bugborn_audit *audit,
				    const struct affected_request *request,
				    const char *const *fixes, bugborn_error *err)
{
	const bugborn_auditor *auditor = audit->auditor;
	bugborn_query query = auditor->query;

	query.fixes = fixes[0] ? fixes : query.fixes;
	query.vulnerability = true;
	if (!query.report && audit->advisory.text->len)
		query.report = audit->advisory.text->str;
	return affected_find(out, auditor->repo, auditor->method, &query, request, err);
}

/* The claims of one record often share their fix. */
static bugborn_status assess(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	struct affected_request request = audit->auditor->request;
	GString *key = g_string_new("");
	bugborn_status status = BUGBORN_OK;
	bugborn_affected *affected;
	name_vec fixes = { 0 };

	request.opts.tags = NULL;
	request.opts.package = auditor_package_name(audit->auditor, finding->package);
	request.vouched = finding_vouched(finding, audit->auditor);
	g_string_append(key, request.opts.package ? request.opts.package : "");
	vec_each (commit, &request.vouched)
		g_string_append_printf(key, " ^%u", *commit);
	vec_each (fix, &finding->fixes) {
		vec_push(&fixes, audit_hash(audit, *fix));
		g_string_append_printf(key, " %s", *vec_last(&fixes));
	}
	vec_push(&fixes, NULL);
	affected = g_hash_table_lookup(audit->assessments, key->str);
	if (!affected) {
		status = find_affected(&affected, audit, &request, fixes.at, err);
		g_hash_table_insert(audit->assessments, g_strdup(key->str), affected);
	}
	finding->affected = affected;
	vec_release(&request.vouched);
	g_string_free(key, TRUE);
	vec_release(&fixes);
	return status;
}

static void conclude(struct finding *finding, enum finding_status status, const char *reason)
{
	finding->status = status;
	finding->reason = reason;
}

/* Assess the finding's fixes, and see whether they can be those of the record. */
static bugborn_status try_fix(struct finding *finding, bugborn_audit *audit, const char *source,
			      bugborn_error *err)
{
	bugborn_status status = assess(finding, audit, err);
	const char *contradiction;

	if (status != BUGBORN_OK)
		return status;
	finding->source = source;
	finding_judge(finding, audit->auditor);
	contradiction = finding_contradiction(finding, audit);
	if (finding->affected->fix_is_release)
		conclude(finding, FINDING_NO_FIX,
			 "what is given as the fix seems only to mark a release");
	else if (contradiction)
		conclude(finding, FINDING_CONTRADICTED, contradiction);
	else if (!finding->affected->answer->inducing)
		conclude(finding, FINDING_UNKNOWN_ORIGIN,
			 "no commit can be named that introduced the bug");
	else
		conclude(finding, FINDING_CHECKED, NULL);
	return BUGBORN_OK;
}

/* In the order of trust. Each appends commits. */
static const struct fix_source {
	const char *name;
	void (*list)(u32_vec *out, bugborn_audit *audit, const struct finding *finding);
} fix_sources[] = {
	{ "events", fixes_from_events },
	{ "references", fixes_from_links },
	{ "message", fixes_from_messages },
};

static bugborn_status search_first_fix(struct finding *finding, bugborn_audit *audit,
				       bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	conclude(finding, FINDING_NO_FIX, "the record names no fix that is in this repository");
	for (size_t i = 0; i < G_N_ELEMENTS(fix_sources) && status == BUGBORN_OK &&
			   finding->status == FINDING_NO_FIX;
	     i++) {
		u32_vec found = { 0 };

		fix_sources[i].list(&found, audit, finding);
		if (!found.len)
			continue;
		vec_release(&finding->fixes);
		finding->fixes = found;
		status = try_fix(finding, audit, fix_sources[i].name, err);
	}
	return status;
}

/* Assess the fix with more parts. If one of them only marks a release, they are taken back. */
static bugborn_status try_parts(struct finding *finding, bugborn_audit *audit,
				const commit_no *parts, size_t count, bugborn_error *err)
{
	bugborn_status status;

	for (size_t i = 0; i < count; i++)
		vec_push(&finding->fixes, parts[i]);
	status = try_fix(finding, audit, finding->source, err);
	if (status != BUGBORN_OK || finding->status != FINDING_NO_FIX)
		return status;
	finding->fixes.len -= count;
	return try_fix(finding, audit, finding->source, err);
}

/* An event often names only one of the fix's commits, and the links name the others. */
static bugborn_status search_fix(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	bugborn_status status = search_first_fix(finding, audit, err);
	size_t known = finding->fixes.len;
	u32_vec parts = { 0 };

	if (status != BUGBORN_OK)
		return status;
	fixes_further_parts(&parts, audit, finding);
	if (finding->status == FINDING_NO_FIX)
		parts.len = 0;
	if (parts.len)
		status = try_parts(finding, audit, parts.at, parts.len, err);
	if (finding->fixes.len == known)
		for (size_t i = 0; i < parts.len && status == BUGBORN_OK; i++)
			status = try_parts(finding, audit, &parts.at[i], 1, err);
	vec_release(&parts);
	return status;
}

static bugborn_status take_fix(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	bugborn_status status;

	if (auditor_knows_fix(audit->auditor))
		return try_fix(finding, audit, "given", err);
	status = auditor_list_settled(&finding->fixes, audit->auditor, &audit->advisory, err);
	if (status != BUGBORN_OK)
		return status;
	return finding->fixes.len ? try_fix(finding, audit, "settled", err)
				  : search_fix(finding, audit, err);
}

/* The likeliest commit is assessed apart from the finding, so that nothing can be cleared by it. */
static bugborn_status guess_fix(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	struct finding guess = *finding;
	bugborn_status status;

	finding_add_offers(finding, audit);
	if (!finding->offers.len || finding->status != FINDING_NO_FIX)
		return BUGBORN_OK;
	guess.fixes = (u32_vec){ 0 };
	vec_push(&guess.fixes, auditor_commit(audit->auditor, finding->offers.at->commit));
	status = assess(&guess, audit, err);
	if (status == BUGBORN_OK && !guess.affected->fix_is_release)
		finding->estimate = guess.affected;
	vec_release(&guess.fixes);
	return status == BUGBORN_ECANCELED ? status : BUGBORN_OK;
}

static bugborn_status examine(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	bugborn_auditor *auditor = audit->auditor;
	bugborn_status status;

	finding->package = auditor_package(auditor, finding->claim);
	finding->has_other_versions = !claim_is_released_here(finding->claim, audit);
	finding_list_releases(finding, auditor);
	status = take_fix(finding, audit, err);
	if (status != BUGBORN_OK)
		return status;
	if (finding->status == FINDING_CHECKED && !finding->fix_doubt)
		finding->fix_doubt = finding_fix_astray(finding, audit);
	if (finding->status == FINDING_CHECKED)
		finding->reason = finding->has_other_versions
					  ? "its versions are not known to be those of the tags"
					  : finding_compare(finding, audit);
	if (finding->status == FINDING_CHECKED && !finding->reason &&
	    finding_narrow(finding, audit))
		finding->status = FINDING_NARROWED;
	if (finding->status == FINDING_NO_FIX || finding->status == FINDING_CONTRADICTED)
		status = guess_fix(finding, audit, err);
	finding_answer(finding, audit);
	return status;
}

static void take_warnings(bugborn_audit *audit, const bugborn_answer *answer)
{
	vec_each (warning, &answer->warnings)
		answer_warn(audit->notes, warning->code, warning->hint, "%s", warning->message);
}

static bugborn_status examine_all(bugborn_audit *audit, bugborn_error *err)
{
	name_vec names = advisory_names(&audit->advisory);
	bugborn_status status = BUGBORN_OK;

	vec_each (asked, &audit->auditor->request.folders)
		folder_set_bug_names(asked->folder, &names);
	vec_release(&names);
	vec_each (claim, &audit->advisory.claims) {
		vec_push(&audit->findings, (struct finding){ claim });
		if (status == BUGBORN_OK && claim_is_here(claim, audit) &&
		    !audit->advisory.is_withdrawn)
			status = examine(vec_last(&audit->findings), audit, err);
	}
	vec_each (finding, &audit->findings)
		if (finding->affected)
			take_warnings(audit, finding->affected->answer);
	if (bugborn_audit_get_result(audit) != BUGBORN_AUDIT_ELSEWHERE)
		take_warnings(audit, audit->auditor->notes);
	answer_warn_unread(audit->notes, &audit->auditor->reader, "cannot read the manifest");
	return status;
}

/* The public calls */

bugborn_status bugborn_audit_record(bugborn_audit **out, bugborn_auditor *auditor, const char *text,
				    size_t size, const bugborn_record_options *given,
				    bugborn_error *err)
{
	bugborn_record_options opts = record_options_read(given);
	bugborn_status status;
	bugborn_audit *audit;

	*out = NULL;
	audit = g_new(bugborn_audit, 1);
	*audit = (bugborn_audit){ auditor, .time = opts.time, answer_new(METHOD_GIVEN, 0),
				  g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							(GDestroyNotify)bugborn_affected_free) };
	status = advisory_read(&audit->advisory, (struct span){ text, size }, err);
	if (status == BUGBORN_OK)
		status = examine_all(audit, err);
	if (status == BUGBORN_OK)
		*out = g_steal_pointer(&audit);
	bugborn_audit_free(audit);
	return status;
}

void bugborn_audit_free(bugborn_audit *audit)
{
	if (!audit)
		return;
	vec_each (finding, &audit->findings)
		finding_release(finding);
	vec_release(&audit->findings);
	g_hash_table_destroy(audit->assessments);
	bugborn_answer_free(audit->notes);
	advisory_release(&audit->advisory);
	g_free(audit);
}

bugborn_audit_result bugborn_audit_get_result(const bugborn_audit *audit)
{
	bugborn_audit_result result =
		audit->advisory.is_withdrawn ? BUGBORN_AUDIT_WITHDRAWN : BUGBORN_AUDIT_ELSEWHERE;

	vec_each (finding, &audit->findings)
		result = MAX(result, finding_result(finding));
	return result;
}

bugborn_outcome bugborn_audit_outcome(const bugborn_audit *audit)
{
	bugborn_outcome worst = BUGBORN_CLEARED;

	vec_each (finding, &audit->findings)
		vec_each (verdict, &finding->asked)
			worst = MAX(worst, verdict->outcome);
	return worst;
}

const char *bugborn_audit_id(const bugborn_audit *audit)
{
	return audit->advisory.id;
}

const bugborn_warning *bugborn_audit_warning(const bugborn_audit *audit, size_t index)
{
	return bugborn_answer_warning(audit->notes, index);
}

char *bugborn_audit_text(const bugborn_audit *audit, bool as_yaml)
{
	return record_text(audit->advisory.tree, as_yaml);
}
