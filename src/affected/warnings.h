/* What a reader of the verdicts should know before trusting them. */
#ifndef BUGBORN_AFFECTED_WARNINGS_H
#define BUGBORN_AFFECTED_WARNINGS_H

#include "affected/affected.h"
#include "affected/evidence.h"

/* Add them to the answer, once all is judged. `has_patterns` is whether the user chose the tags. */
void add_warnings(bugborn_affected *affected, const struct release_evidence *evidence,
		  bool has_patterns);

#endif
