/* Cases from a repository's own messages. A fix that declares its cause is a labelled one. */
#ifndef BUGBORN_CORPUS_MINE_H
#define BUGBORN_CORPUS_MINE_H

#include <jansson.h>

#include "corpus/issues.h"

struct mine_plan {
	const char *revision; /* It and its ancestors, or a range, are searched newest first. */
	const char *name;     /* The cases' "repo"; NULL to leave that out. */
	bool labelled;	      /* Give the fixes that declare their cause... */
	bool unlabelled;      /* ...and the likely ones that declare none. */
	bool no_reverts;

	/* With either, a fix is what meets them, however unlike one it looks. They may be NULL. */
	GRegex *pattern;
	struct issue_list *issues;

	/* Borrows the case. A failure stops the search. */
	bugborn_status (*take)(const json_t *bug, void *payload, bugborn_error *err);
	void *payload;
};

struct mine_tally {
	size_t cases;
	size_t codeless; /* Left out, in spite of their messages, for changing no code. */
	bool is_cut;	 /* Some of the history was missing, as in a shallow clone. */
};

bugborn_status mine_cases(struct mine_tally *out, bugborn_repo *repo, const struct mine_plan *plan,
			  bugborn_error *err);

#endif
