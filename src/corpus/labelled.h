/* The labelled cases of some files, held in memory for scoring or for training. */
#ifndef BUGBORN_CORPUS_LABELLED_H
#define BUGBORN_CORPUS_LABELLED_H

#include "corpus/case.h"

struct labelled {
	GQueue cases;	   /* In the order of the files, from 0, with the malformed rows. */
	size_t unlabelled; /* Cases that were left out for having no label. */
};

/* Fails if a file cannot be read, or none holds a case with a label. Release `out` either way. */
bugborn_status labelled_read(struct labelled *out, const char *const *paths, bugborn_error *err);
void labelled_release(struct labelled *labelled);

/*
 * Keep at most `max` cases of each repository: vulnerabilities first, since they are scarce, and
 * then by a hash of the fix. The choice does not depend on the order of the input, and a larger
 * sample holds every smaller one.
 */
void labelled_sample(struct labelled *labelled, size_t max);

/*
 * Make the case's labels distinct full hashes. One that names no commit stays, and is never hit.
 * Returns how many of those there are.
 */
size_t labels_resolve(struct bug_case *bug, const bugborn_repo *repo);

#endif
