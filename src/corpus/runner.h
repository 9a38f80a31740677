/*
 * Run cases on threads, and hand back the results in the order of the input.
 *
 *     next()              work(), work(), ...           deliver()
 *     calling thread  ->  a window of cases  ->  one at a time, in order, as soon as ready
 *
 * The window is bounded, so memory does not grow with the number of cases. All threads share one
 * bugborn_repo for each repository, and only a few are open at once, since each may hold hundreds
 * of megabytes. Within the window, cases whose repository is open go first: input that interleaves
 * many repositories reopens each once a window, not once a case.
 */
#ifndef BUGBORN_CORPUS_RUNNER_H
#define BUGBORN_CORPUS_RUNNER_H

#include "corpus/case.h"

struct job {
	struct bug_case *bug;
	bugborn_repo *repo;  /* Set during work(). */
	bugborn_query query; /* The case without its labels. It is canceled when the run stops. */

	/* What work() returned, or why it was not called: a malformed row, or no repository. */
	bugborn_status status;
	bugborn_error err;
	void *result; /* For work() to set. */
	bool met_gap; /* Likewise: the clone lacks history or objects that the case needs. */
};

/* Set `met_gap` if the answer, which may be NULL, warns of one. */
void job_note_gaps(struct job *job, const bugborn_answer *answer);

struct run_plan {
	/* Every case is in `repo_path`, or else in `repos_dir`/<repo>, by default ./<repo>. */
	const char *repo_path, *repos_dir;
	bugborn_repo_options repo_options; /* Its `threads` and `no_discovery` are overruled. */
	size_t jobs, max_open;

	/* The next case, which the runner frees, or NULL at the end. A failure stops the run. */
	bugborn_status (*next)(struct bug_case **out, void *payload, bugborn_error *err);

	/* Called from several threads. Only BUGBORN_ELIMIT, a spent budget, stops the run. */
	bugborn_status (*work)(struct job *job, void *payload);

	/* Called for failed jobs too. A failure of its own stops the run. */
	bugborn_status (*deliver)(struct job *job, void *payload, bugborn_error *err);

	void (*free_result)(void *result); /* May be NULL. */
	bool (*interrupted)(void);	   /* Polled from any thread. May be NULL. */
	void *payload;

	/* Told of each job that was delivered, one at a time. May be NULL. */
	void (*watch)(const struct job *job, void *watcher);
	void *watcher;
};

/*
 * Returns once every case is delivered, or the run has stopped: BUGBORN_ECANCELED if it was
 * interrupted. What was delivered is always the head of the input, with no gap.
 */
bugborn_status runner_run(const struct run_plan *plan, bugborn_error *err);

/* Hand a job to the plan's deliver(), and then to its watch(). */
bugborn_status runner_deliver(const struct run_plan *plan, struct job *job, bugborn_error *err);

/* Fail if `repo_path` or `repos_dir` is mistyped, so that every case would. */
bugborn_status runner_check_places(const struct run_plan *plan, bugborn_error *err);

/*
 * The path of the case's repository, which the caller frees, or NULL after rejecting the case. With
 * `discover` it may be a folder inside the repository.
 */
char *runner_locate(bool *discover, struct bug_case *bug, const struct run_plan *plan);

/* Reject the case, as a run would, if it names no repository that the plan allows. */
void runner_vet(struct bug_case *bug, const struct run_plan *plan);

#endif
