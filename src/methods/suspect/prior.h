/* How suspect a commit is where no evidence ties it to the crash. */
#ifndef BUGBORN_METHODS_SUSPECT_PRIOR_H
#define BUGBORN_METHODS_SUSPECT_PRIOR_H

#include "trace/inquiry.h"

/*
 * Each tenfold step back in history holds about as many causes. This is the weight of `count`
 * commits that have `newer` ones between them and the crash, in no particular unit.
 */
double prior_by_age(double newer, double count);

/* How many commits a bisection has cleared because they come after a bad one. */
uint32_t prior_count_later(const struct inquiry *inquiry);

/* How many commits are neither known to be good nor cleared by a bisection. */
uint32_t prior_count_left(const struct inquiry *inquiry);

/* Of the weight of the commits that are not listed, the share that is not yet cleared. */
double prior_share_unlisted(const struct inquiry *inquiry, uint32_t listed);

/* The bad commit and its ancestors, newest first. It costs only the commits that are taken. */
struct latest_walk {
	const struct history *history;
	GTree *waiting;
};

struct latest_walk latest_walk_begin(const struct inquiry *inquiry);
bool latest_walk_next(commit_no *out, struct latest_walk *walk);
void latest_walk_end(struct latest_walk *walk);

/* A fuzzer counts as code, since a change to one can lay a bug bare. */
bool commit_changes_program(const struct history *history, const struct history_commit *commit);

#endif
