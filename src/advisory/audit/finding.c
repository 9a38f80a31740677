#include "advisory/audit/finding.h"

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
	return answer_describe_commit(audit->notes, audit->auditor->repo, number);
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

void finding_release(struct finding *finding)
{
	vec_release(&finding->asked);
	vec_release(&finding->offers);
	vec_release(&finding->fixes);
	release_list_release(&finding->releases);
	g_free(finding->differences);
}
