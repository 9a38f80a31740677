/* Methods side by side on labelled cases. No method sees a label, or the causes that a message
 * declares. */
#ifndef BUGBORN_CORPUS_EVALUATION_H
#define BUGBORN_CORPUS_EVALUATION_H

#include <stdatomic.h>

#include "corpus/labelled.h"
#include "corpus/runner.h"

/* It owns its methods and its cases. */
struct evaluation {
	bugborn_method **methods; /* The first is the baseline for gains. */
	size_t count;
	struct labelled labelled;
	bugborn_affected_options tag_options; /* For the cases that list their affected tags. */
	bool with_misses;

	atomic_size_t unknown_labels; /* The run counts those that name no commit. */
};

/*
 * Use up the cases, and give the scores as a new object, for report/scores.h. `plan` says where and
 * how to run; the evaluation supplies its callbacks, but for `watch`.
 */
bugborn_status evaluation_run(json_t **out, struct evaluation *evaluation, struct run_plan plan,
			      bugborn_error *err);
void evaluation_release(struct evaluation *evaluation);

#endif
