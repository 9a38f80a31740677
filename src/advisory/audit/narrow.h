/* Narrowing the ranges of a claim that start at 0. */
#ifndef BUGBORN_ADVISORY_AUDIT_NARROW_H
#define BUGBORN_ADVISORY_AUDIT_NARROW_H

#include "advisory/audit/finding.h"

/* The finding has been compared. Returns whether a version was lost; if none was, nothing is
 * changed. */
bool finding_narrow(struct finding *finding, bugborn_audit *audit);

#endif
