#include "advisory/audit/audit.h"

#include "advisory/audit/claim_scope.h"
#include "advisory/audit/comparison.h"
#include "advisory/audit/fix_search.h"
#include "advisory/audit/narrow.h"
#include "advisory/audit/offers.h"
#include "advisory/audit/refs_asked.h"
#include "advisory/write/record.h"

const char *audit_say(bugborn_audit *audit, const char *format, ...)
{
	const char *kept;
	va_list args;
	char *text;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	kept = answer_keep(audit->notes, text);
	g_free(text);
	return kept;
}

const char *audit_hash(bugborn_audit *audit, commit_no commit)
{
	return answer_keep(
		audit->notes,
		oid_hex(&history_commit(audit->auditor->repo->history, commit)->id).digits);
}

bugborn_candidate audit_describe(bugborn_audit *audit, commit_no number)
{
	const bugborn_repo *repo = audit->auditor->repo;
	const struct history_commit *commit = history_commit(repo->history, number);
	char *message = git_message(repo->git, &commit->id);
	bugborn_candidate described =
		answer_describe(audit->notes, &commit->id, message, commit->authored);

	g_free(message);
	return described;
}

/* Assessing a fix */

/* A record that states where the bug starts vouches for the releases before all that it lists. */
static void list_vouched(u32_vec *out, const struct finding *finding)
{
	u32_vec earlier = { 0 };

	vec_each (release, &finding->releases.all) {
		if (release_is_claimed_firmly(release) && !finding->has_other_versions &&
		    !finding->claim->unreadable) {
			*out = earlier;
			return;
		}
		if (release->by_version || release->by_commit)
			break;
		if (release->tag)
			vec_push(&earlier, release->commit);
	}
	vec_release(&earlier);
}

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
	list_vouched(&request.vouched, finding);
	g_string_printf(key, "%s %zu", request.opts.package ? request.opts.package : "",
			request.vouched.len);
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

static bugborn_status search_first_fix(struct finding *finding, bugborn_audit *audit,
				       bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	u32_vec linked = { 0 };

	conclude(finding, FINDING_NO_FIX, "the record names no fix that is in this repository");
	fixes_from_events(&finding->fixes, audit, finding);
	if (finding->fixes.len)
		status = try_fix(finding, audit, "events", err);
	if (status != BUGBORN_OK || finding->status != FINDING_NO_FIX)
		return status;
	fixes_from_links(&linked, audit, finding);
	if (!linked.len)
		return BUGBORN_OK;
	vec_release(&finding->fixes);
	finding->fixes = linked;
	return try_fix(finding, audit, "references", err);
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

static bugborn_status examine(struct finding *finding, bugborn_audit *audit, bugborn_error *err)
{
	bugborn_auditor *auditor = audit->auditor;
	bugborn_status status;

	finding->package = auditor_package(auditor, finding->claim);
	finding->has_other_versions = !claim_is_released_here(finding->claim, audit);
	finding_list_releases(finding, auditor);
	status = auditor_knows_fix(auditor) ? try_fix(finding, audit, "given", err)
					    : search_fix(finding, audit, err);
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
		finding_add_offers(finding, audit);
	finding_answer(finding, audit);
	return BUGBORN_OK;
}

static void take_warnings(bugborn_audit *audit, const bugborn_answer *answer)
{
	vec_each (warning, &answer->warnings)
		answer_warn(audit->notes, warning->code, warning->hint, "%s", warning->message);
}

static bugborn_status examine_all(bugborn_audit *audit, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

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
	vec_each (finding, &audit->findings) {
		vec_release(&finding->asked);
		vec_release(&finding->offers);
		vec_release(&finding->fixes);
		release_list_release(&finding->releases);
		g_free(finding->differences);
	}
	vec_release(&audit->findings);
	g_hash_table_destroy(audit->assessments);
	bugborn_answer_free(audit->notes);
	advisory_release(&audit->advisory);
	g_free(audit);
}

bugborn_audit_result finding_result(const struct finding *finding)
{
	static const bugborn_audit_result results[] = {
		[FINDING_ELSEWHERE] = BUGBORN_AUDIT_ELSEWHERE,
		[FINDING_NO_FIX] = BUGBORN_AUDIT_UNCHECKED,
		[FINDING_CONTRADICTED] = BUGBORN_AUDIT_UNCHECKED,
		[FINDING_UNKNOWN_ORIGIN] = BUGBORN_AUDIT_UNCHECKED,
		[FINDING_CHECKED] = BUGBORN_AUDIT_CHECKED,
		[FINDING_NARROWED] = BUGBORN_AUDIT_NARROWED,
	};

	return results[finding->status];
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
