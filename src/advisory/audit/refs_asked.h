/* "Do I still have this one?", for a tag, a branch or a folder. */
#ifndef BUGBORN_ADVISORY_AUDIT_REFS_ASKED_H
#define BUGBORN_ADVISORY_AUDIT_REFS_ASKED_H

#include "advisory/audit/audit.h"

/* Give a verdict on each that the auditor asks about, by the history and by the record's ranges. */
void finding_answer(struct finding *finding, bugborn_audit *audit);

#endif
