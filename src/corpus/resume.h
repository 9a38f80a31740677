/* Take up a batch's output file where an earlier run left it. */
#ifndef BUGBORN_CORPUS_RESUME_H
#define BUGBORN_CORPUS_RESUME_H

#include <sys/types.h>

#include "corpus/case_file.h"
#include "corpus/results.h"

/* The part of the file that stays. */
struct kept {
	off_t size; /* 0, or the format's opening and then whole answers. */
	size_t answers, errors;
	size_t outdated;	 /* Answers that an earlier built-in model gave. */
	bool has_former_columns; /* An earlier release began it, in its own layout. */
};

/*
 * Check the file at `path` line by line against the head of `cases`, which is used up. The file is
 * not changed. One that this batch would not have written is BUGBORN_EINVALID. Answers of an
 * earlier release's built-in model are kept, and its layout of the format becomes
 * that of `results`.
 */
bugborn_status resume_check(struct kept *out, const char *path, struct results *results,
			    struct case_file *cases, bugborn_error *err);

#endif
