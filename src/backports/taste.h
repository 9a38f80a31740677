/*
 * What a branch has picked so far shows what else it wants. Projects word their fixes in their own
 * ways, and fixes cluster in files.
 *
 * For each word, trait of a diff and file, the picks that have it are compared with the number that
 * the general model expects. A commit is never evidence about itself.
 */
#ifndef BUGBORN_BACKPORTS_TASTE_H
#define BUGBORN_BACKPORTS_TASTE_H

#include "learn/linear.h"

struct tasted_commit {
	u32_vec cues, paths; /* Sets. */
	bool is_picked;
	double score; /* The log-odds that it is a fix. */
};

typedef VEC(struct tasted_commit) tasted_commits;

/* Adjust each score. Without any pick, none changes. */
void taste_adjust(tasted_commits *commits);
void tasted_commits_release(tasted_commits *commits);

#endif
