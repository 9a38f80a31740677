/*
 * The plan for a stable branch: what to do about each upstream commit that it lacks.
 *
 *     branch.c         does the branch have the commit already?
 *     need.c           is it a fix, and does the branch have its bug?
 *     taste.c          what do the branch's earlier picks say of that?
 *     series.c         does it apply, and in which order are the picks made?
 *     prerequisites.c  if it does not, which commits make it apply?
 *
 * The plan is advice. An unlikely commit is one that is less likely to be needed, not one that is
 * proved needless, so every commit stays in the list with its probability and a reason.
 */
#ifndef BUGBORN_BACKPORTS_PLAN_H
#define BUGBORN_BACKPORTS_PLAN_H

#include <jansson.h>

#include "backports/branch.h"
#include "backports/rehearsal.h"
#include "message/intent.h"

#define BACKPORTS_SCHEMA 1

/* Why a commit is not needed. */
enum spared_by {
	SPARED_BY_NOTHING,
	SPARED_AS_PRESENT,
	SPARED_AS_NO_FIX,
	SPARED_FOR_LACK_OF_BUG,
	SPARED_AS_REVERTED, /* By the upstream itself. */
	SPARED_AS_EMPTY,    /* Picking it would change nothing. */
};

/* A commit that may have brought the bug. */
struct likely_cause {
	commit_no commit;
	double probability;
};

struct plan_entry {
	commit_no commit;
	char *message;
	struct presence presence;
	commit_no reverted_by; /* An upstream commit that stands, or NONE. */

	double fix_probability;
	u32_vec declared; /* The causes that its message names. */
	VEC(struct likely_cause) ranked;
	u32_vec inducing; /* The ranking's verdict. */

	double probability; /* That it is a fix, and the branch has its bug. */
	enum spared_by spared;
	u32_vec follows; /* The needed or present commits that it mends. */

	enum pick_outcome outcome; /* After the needed commits before it that apply. */
	char **conflicts;	   /* NULL unless that is a conflict. */
	u32_vec requires;
	bool is_in_series;
};

struct backport_plan {
	bugborn_repo *repo;
	bugborn_method *method;
	const bugborn_backports_options *options;
	bugborn_query query; /* Only for stopping. */
	struct reader reader;
	struct stable_branch *branch;

	VEC(struct plan_entry) commits; /* Oldest first. */
	GHashTable *by_commit;		/* From a commit's number to its entry. */
	u32_vec series;			/* The commits to pick, in order. */
	bugborn_answer *remarks;	/* It holds only the warnings. */
};

/* NULL unless the commit is one of the plan's. */
static inline struct plan_entry *plan_find(const struct backport_plan *plan, commit_no commit)
{
	return g_hash_table_lookup(plan->by_commit, GUINT_TO_POINTER(commit));
}

static inline bool backport_is_needed(const struct plan_entry *backport)
{
	return backport->spared == SPARED_BY_NOTHING;
}

/* Tell the caller how far a stage is. It fails if the caller wants to stop. */
bugborn_status plan_report_progress(const struct backport_plan *plan, const char *stage,
				    const struct plan_entry *next, bugborn_error *err);

/* Fill in each commit, from `presence` to `follows`. */
bugborn_status plan_judge_needs(struct backport_plan *plan, bugborn_error *err);

/* Whether a commit is a fix of something that the series brings, needed or not. */
bool backport_mends_series(const struct backport_plan *plan, const struct plan_entry *backport);

/* Fill in the rest, and the series. */
bugborn_status plan_arrange_series(struct backport_plan *plan, bugborn_error *err);

/*
 * Fill an empty `out` with few commits, oldest first, after which a commit applies to `tree`. None
 * is present or in the series, and none can be left out. False if no short list was found.
 */
bool plan_find_prerequisites(u32_vec *out, const struct backport_plan *plan,
			     struct rehearsal *rehearsal, const struct oid *tree, commit_no commit);

/* A new object: the report that docs/backports.md describes. */
json_t *plan_json(const struct backport_plan *plan);

#endif
