/*
 * Which claims concern this repository, and how far. A record may also be about a sibling in a
 * monorepo, bindings for another language, or a distribution's build. Those share a name or a link
 * with the package, but neither its versions nor always its fix.
 */
#ifndef BUGBORN_ADVISORY_AUDIT_CLAIM_SCOPE_H
#define BUGBORN_ADVISORY_AUDIT_CLAIM_SCOPE_H

#include "advisory/audit/finding.h"

/* Is it worth examining? */
bool claim_is_here(const struct claim *claim, const bugborn_audit *audit);

/* Are its versions those of this repository's tags? */
bool claim_is_released_here(const struct claim *claim, const bugborn_audit *audit);

/* Why the assessed fix need not be that of the finding's package; or NULL. */
const char *finding_fix_astray(const struct finding *finding, bugborn_audit *audit);

#endif
