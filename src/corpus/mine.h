/* Labelled cases from a repository's own messages: a fix that declares its cause is a case. */
#ifndef BUGBORN_CORPUS_MINE_H
#define BUGBORN_CORPUS_MINE_H

#include <bugborn.h>
#include <jansson.h>

struct mine_plan {
	const char *revision; /* It and its ancestors are searched, newest first. */
	const char *name;     /* The cases' "repo"; NULL to leave that out. */
	bool no_reverts;
	bool unlabelled; /* Give instead the likely fixes that declare no cause. */

	/* Borrows the case. A failure stops the search. */
	bugborn_status (*take)(const json_t *bug, void *payload, bugborn_error *err);
	void *payload;
};

/* `*is_cut` tells whether some of the history was missing, as in a shallow clone. */
bugborn_status mine_cases(bool *is_cut, bugborn_repo *repo, const struct mine_plan *plan,
			  bugborn_error *err);

#endif
