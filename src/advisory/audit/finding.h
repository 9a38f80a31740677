/*
 * One record, checked against a repository. Each of its claims gets a finding:
 *
 *     the package's releases -> the fix (fix_search.h, window.h) -> a verdict on each release
 *         -> how the claim differs (comparison.h) -> its open ranges narrowed (narrow.h)
 *
 * The maintainers know more than the history does. So a start that a record states is never moved,
 * and a record that disagrees with its own fix is left as it is.
 */
#ifndef BUGBORN_ADVISORY_AUDIT_FINDING_H
#define BUGBORN_ADVISORY_AUDIT_FINDING_H

#include "advisory/audit/auditor.h"
#include "advisory/write/release_list.h"

enum finding_status {
	FINDING_ELSEWHERE,
	FINDING_NO_FIX,
	FINDING_CONTRADICTED,
	FINDING_UNKNOWN_ORIGIN,
	FINDING_CHECKED,
	FINDING_NARROWED
};

/* How the record and the history differ on a version. */
enum difference {
	DIFFERENCE_NONE,
	DIFFERENCE_MISSING,	     /* It is affected, and the record leaves it out. */
	DIFFERENCE_POSSIBLY_MISSING, /* It is not cleared, and the record leaves it out. */
	DIFFERENCE_DISPUTED,	     /* It would be cleared, but the record says otherwise. */
	DIFFERENCE_REMOVED,	     /* It was narrowed away. */
	DIFFERENCES
};

struct finding {
	const struct claim *claim;
	const struct package *package; /* NULL if no manifest declares it. */
	struct release_list releases;
	bool has_other_versions; /* The claim's need not be those of these releases. */

	enum finding_status status;
	const char *reason; /* Why it is unchecked, or was not narrowed; else NULL. */
	const char *source; /* Of the fix, as "fix_source" in docs/advisories.md; or NULL. */
	u32_vec fixes;
	const char *fix_doubt; /* Why these may not be the package's whole fix; or NULL. */

	const bugborn_affected *affected; /* NULL without a fix. */
	const bugborn_affected
		*estimate;	       /* Without a fix: what follows if the first offer is it. */
	enum difference *differences;  /* For each release, if the claim was compared. */
	VEC(bugborn_candidate) offers; /* Without a fix, the likeliest, best first. */
	verdict_vec asked;
};

struct bugborn_audit {
	bugborn_auditor *auditor;
	struct advisory advisory;
	int64_t time;
	bugborn_answer *notes;	 /* Keeps strings and warnings. */
	GHashTable *assessments; /* From fixes and a package to their bugborn_affected. */
	VEC(struct finding) findings;
};

static inline bool finding_is_checked(const struct finding *finding)
{
	return finding->status >= FINDING_CHECKED;
}

bugborn_audit_result finding_result(const struct finding *finding);
void finding_release(struct finding *finding);

/* The audit keeps the strings. */
const char *audit_hash(bugborn_audit *audit, commit_no commit);
bugborn_candidate audit_describe(bugborn_audit *audit, commit_no number);
const char *audit_say(bugborn_audit *audit, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
