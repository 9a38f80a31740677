/*
 * Where a record names no fix, the commits that may be it: those between the last affected release
 * and the first fixed one, ranked by the rare words that they share with the record's text.
 */
#ifndef BUGBORN_ADVISORY_AUDIT_OFFERS_H
#define BUGBORN_ADVISORY_AUDIT_OFFERS_H

#include "advisory/audit/audit.h"

void finding_add_offers(struct finding *finding, bugborn_audit *audit);

#endif
