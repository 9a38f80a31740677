/*
 * Where nothing names the fix, the commits that may be it: those of the fixing release, ranked by
 * the rare words that their messages, paths and diffs share with the record's text, and by how
 * much they look like a fix at all.
 */
#ifndef BUGBORN_ADVISORY_AUDIT_OFFERS_H
#define BUGBORN_ADVISORY_AUDIT_OFFERS_H

#include "advisory/audit/finding.h"

void finding_add_offers(struct finding *finding, bugborn_audit *audit);

#endif
