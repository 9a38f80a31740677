/* What a record claims of each release, beside what the history says. */
#ifndef BUGBORN_ADVISORY_AUDIT_COMPARISON_H
#define BUGBORN_ADVISORY_AUDIT_COMPARISON_H

#include "advisory/audit/finding.h"

/* List the finding's releases, with what the record claims of each. */
void finding_list_releases(struct finding *finding, bugborn_auditor *auditor);

/* Scanners go by versions, where the record has ranges of them, and otherwise by commits. */
bool release_is_in_record(const struct release *release, const struct claim *claim);
bool release_is_claimed_firmly(const struct release *release);

/* The tagged release that ends an affected span by having the fix; or NULL. */
const struct release *span_fixed_release(const struct version_span *span,
					 const struct release_list *releases);

/* Give the releases the verdicts of the finding's `affected`. */
void finding_judge(struct finding *finding, const bugborn_auditor *auditor);

/*
 * The history calls it fixed, though the record lists it or has it in a stated range. So the fix
 * may have a part that is not known.
 */
bool release_belies_fix(const struct release *release, const struct finding *finding);

/* Why the record's versions and the fix cannot both be right; or NULL. */
const char *finding_contradiction(const struct finding *finding, bugborn_audit *audit);

/* Fill in the differences. Returns why the record must not be narrowed, or NULL. */
const char *finding_compare(struct finding *finding, bugborn_audit *audit);

/* Append the versions that differ in this way, in order. The finding keeps them. */
void finding_list_differing(name_vec *out, const struct finding *finding,
			    enum difference difference);

#endif
