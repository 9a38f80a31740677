/* Words for the outcomes of releases, which the text and the page share. */
#ifndef BUGBORN_REPORT_OUTCOMES_H
#define BUGBORN_REPORT_OUTCOMES_H

#include "affected/affected.h"

/* "affected", "possibly affected" or "cleared". */
const char *outcome_words(bugborn_outcome outcome);
size_t outcome_count(const verdict_vec *verdicts, bugborn_outcome outcome);

/* These return a new string. */

/* The probabilities from `first` to `last`, as "4%" or "4% to 30%". Empty if the method gives none.
 */
char *outcome_odds(const bugborn_affected *affected, const bugborn_verdict *first,
		   const bugborn_verdict *last);

/* The open question, which there must be, and the command that answers it with yes. */
void question_append(GString *out, const bugborn_affected *affected);

#endif
