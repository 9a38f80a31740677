/* Where a record says that its fix is. */
#ifndef BUGBORN_ADVISORY_AUDIT_FIX_SEARCH_H
#define BUGBORN_ADVISORY_AUDIT_FIX_SEARCH_H

#include "advisory/audit/finding.h"

/* Does a link lead to a repository of this name? */
bool links_name(const struct advisory *advisory, struct span repository);

/* Does a link lead to this repository, by its name or to one of its commits? */
bool links_lead_here(const struct advisory *advisory, const bugborn_auditor *auditor);

/* Each appends commits. Of a range that tells of several lives of a bug, the open one counts. */
void fixes_from_events(u32_vec *out, bugborn_audit *audit, const struct finding *finding);
void fixes_from_links(u32_vec *out, bugborn_audit *audit, const struct finding *finding);

/*
 * Append the linked commits that are not among the finding's fixes, and may be parts of its fix.
 * A part that cannot be used sets the finding's `fix_doubt`.
 */
void fixes_further_parts(u32_vec *out, bugborn_audit *audit, struct finding *finding);

#endif
