/* An answer for every case of a file, written as soon as it is ready, in a run that can be resumed.
 */
#ifndef BUGBORN_CORPUS_BATCH_H
#define BUGBORN_CORPUS_BATCH_H

#include "corpus/batch_output.h"
#include "corpus/resume.h"
#include "corpus/runner.h"

struct batch_request {
	const char *cases_path;
	const char *output_path; /* NULL for standard output. */
	bugborn_method *method;
	struct results results; /* The identities are taken from the method. */
	bool resume;		/* Keep the answers that are in the output, and add the rest. */
	bool dry_run; /* List the cases to be answered on standard output, and touch no file. */
};

struct batch {
	struct batch_request request;
	struct case_file *cases;
	struct batch_output output;
	struct kept kept; /* From an earlier run. */
	size_t done;	  /* Cases that have their line, those that were kept included. */
	size_t failures;  /* Likewise. */
};

/* Release `out` after a failure too. */
bugborn_status batch_open(struct batch *out, const struct batch_request *request,
			  bugborn_error *err);
void batch_release(struct batch *batch);

/* `plan` says where and how to run; the batch supplies its callbacks, but for `watch`. */
bugborn_status batch_run(struct batch *batch, struct run_plan plan, bugborn_error *err);

#endif
