/* What is left open: the question that would settle it, and what other origins would mean. */
#ifndef BUGBORN_AFFECTED_QUESTION_H
#define BUGBORN_AFFECTED_QUESTION_H

#include "affected/affected.h"
#include "affected/evidence.h"

/* Fill in `question` and `scenarios`. `tag_commits` has the commit of each tag. */
void add_question(bugborn_affected *affected, const struct release_evidence *evidence,
		  const u32_vec *tag_commits);

#endif
