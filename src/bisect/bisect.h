/* One step of a crash's bisection: rank the commits that are left, and choose the next to test. */
#ifndef BUGBORN_BISECT_BISECT_H
#define BUGBORN_BISECT_BISECT_H

#include "bisect/tester.h"

/* The passes of a flaky test, which git has not been told of. */
struct flaky_step {
	const struct tester *tester;
	bool is_sure; /* Set by the step: its next commit has passed so often that it is good. */
};

/* bugborn_bisect(), with `flaky` weighed in unless it is NULL. */
bugborn_status bisect_step(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			   const bugborn_query *query, const bugborn_bisect_options *opts,
			   struct flaky_step *flaky, bugborn_error *err);

#endif
