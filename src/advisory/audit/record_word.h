/*
 * What a record's word does to a verdict. It counts in three ways, and no others:
 *
 *   - A stated start vouches for the releases that are older (affected_request.vouched).
 *   - Where there is no fix to look for, the record's ranges are the facts that the rule is given.
 *   - It makes the history's verdict worse where the two disagree. See heed_record().
 */
#ifndef BUGBORN_ADVISORY_AUDIT_RECORD_WORD_H
#define BUGBORN_ADVISORY_AUDIT_RECORD_WORD_H

#include "advisory/audit/finding.h"

/* The commits that the record shows to be older than the bug. The caller releases them. */
u32_vec finding_vouched(const struct finding *finding, const bugborn_auditor *auditor);

/* Give a verdict on each tag, branch and folder that the auditor asks about. */
void finding_answer(struct finding *finding, bugborn_audit *audit);

#endif
