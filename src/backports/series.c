/*
 * The order of the picks. First come the needed commits that apply by themselves, so that a
 * maintainer who wants no prerequisite can stop there. Then comes each of the others with its
 * prerequisites, and any fix of a prerequisite. The whole series is rehearsed as it is listed.
 */
#include "backports/plan.h"

#include "trace/answer.h"

struct arrangement {
	struct backport_plan *plan;
	struct rehearsal *rehearsal;
	struct oid tree; /* After the series so far. */
};

static const struct pick_trial *try_next(const struct arrangement *series, commit_no commit)
{
	return rehearsal_pick(series->rehearsal, &series->tree, commit);
}

static void append(struct arrangement *series, commit_no commit)
{
	series->tree = try_next(series, commit)->tree;
	plan_find(series->plan, commit)->is_in_series = true;
	vec_push(&series->plan->series, commit);
}

/* A commit of which git cannot tell stays in the series: the real pick will show. */
static void place_by_itself(struct arrangement *series, struct plan_entry *backport)
{
	const struct pick_trial *trial;

	if (!backport_is_needed(backport))
		return;
	trial = try_next(series, backport->commit);
	backport->outcome = trial->outcome;
	if (trial->outcome == PICK_IS_EMPTY) {
		backport->spared = SPARED_AS_EMPTY;
		backport->probability = 0;
	} else if (trial->outcome == PICK_CONFLICTS) {
		backport->conflicts = g_strdupv(trial->conflicts);
		plan_find_prerequisites(&backport->requires, series->plan, series->rehearsal,
					&series->tree, backport->commit);
	} else {
		append(series, backport->commit);
	}
}

/* The series has grown since the commit was first tried, so its prerequisites may be others now. */
static void place_with_prerequisites(struct arrangement *series, struct plan_entry *backport)
{
	struct backport_plan *plan = series->plan;
	u32_vec first = { 0 };

	if (backport->is_in_series ||
	    (backport->outcome != PICK_CONFLICTS && !backport_mends_series(plan, backport)))
		return;
	if (try_next(series, backport->commit)->outcome == PICK_APPLIES ||
	    plan_find_prerequisites(&first, plan, series->rehearsal, &series->tree,
				    backport->commit)) {
		vec_each (commit, &first)
			append(series, *commit);
		append(series, backport->commit);
	}
	vec_release(&first);
}

static bugborn_status place_all(struct arrangement *series, const char *stage,
				void (*place)(struct arrangement *, struct plan_entry *),
				bugborn_error *err)
{
	vec_each (backport, &series->plan->commits) {
		bugborn_status status = plan_report_progress(series->plan, stage, backport, err);

		if (status != BUGBORN_OK)
			return status;
		place(series, backport);
	}
	return BUGBORN_OK;
}

/* A late prerequisite may have an earlier fix, so this goes on until the series stops growing. */
static bugborn_status place_the_rest(struct arrangement *series, bugborn_error *err)
{
	bugborn_status status = place_all(series, "arranging", place_with_prerequisites, err);

	for (size_t known = 0; status == BUGBORN_OK && known < series->plan->series.len;) {
		known = series->plan->series.len;
		vec_each (backport, &series->plan->commits)
			if (!backport_is_needed(backport))
				place_with_prerequisites(series, backport);
	}
	return status;
}

bugborn_status plan_arrange_series(struct backport_plan *plan, bugborn_error *err)
{
	struct arrangement series = { plan };
	const bugborn_error *failure;
	bugborn_status status =
		reader_folder(&series.tree, &plan->reader, plan->branch->tip, "", err);

	if (status == BUGBORN_OK)
		status = rehearsal_open(&series.rehearsal, plan->repo, err);
	if (status == BUGBORN_OK)
		status = place_all(&series, "trying", place_by_itself, err);
	if (status == BUGBORN_OK)
		status = place_the_rest(&series, err);
	if (status == BUGBORN_OK && (failure = rehearsal_failure(series.rehearsal)))
		answer_warn(plan->remarks, "untried", NULL,
			    "cannot tell whether every commit applies: %s", failure->message);
	rehearsal_close(series.rehearsal);
	return status;
}
