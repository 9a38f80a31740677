#include "bisect/bisect.h"

#include "base/error.h"
#include "base/query.h"
#include "bisect/flaky.h"
#include "bisect/forks.h"
#include "crash/crash.h"
#include "git/bisect_state.h"
#include "methods/method.h"

struct bisection {
	bugborn_query query;
	bugborn_bisect_options options;
	struct bisect_state state; /* Empty unless the query leaves the bad commit to git. */
	size_t top;
	struct flaky_step *flaky; /* NULL unless passes are in doubt. */

	struct inquiry *inquiry;
	struct remaining remaining;
	struct forks forks;
	u32_vec skipped;  /* A set. */
	u32_vec on_paths; /* What git's pathspecs leave, if it has any. */
};

/* The query's own good commits count beside git's. */
static void take_marks(struct bisection *bisection)
{
	bugborn_query *query = &bisection->query;
	const struct bisect_state *state = &bisection->state;

	for (const char *const *good = query->good; good && *good; good++)
		g_ptr_array_insert(state->good, 0, g_strdup(*good));
	query->good = (const char *const *)state->good->pdata;
	query->bad = state->first_bad;
	bisection->options.earliest_bad = state->bad;
}

static bugborn_status read_bounds(struct bisection *bisection, const struct git *git,
				  bugborn_error *err)
{
	bugborn_query *query = &bisection->query;
	const struct bisect_state *state = &bisection->state;
	bugborn_status status = BUGBORN_OK;

	if (!query->bad)
		status = bisect_state_read(&bisection->state, git, err);
	if (status == BUGBORN_OK && state->is_running && !state->bad) {
		error_set(err, "the running 'git bisect' knows no bad commit yet");
		error_hint(err, "mark one with 'git bisect %s'", state->bad_term);
		return BUGBORN_EINVALID;
	}
	if (status == BUGBORN_OK && state->is_running)
		take_marks(bisection);
	query->bad = query->bad ? query->bad : "HEAD";
	return status;
}

/* NONE if the commit is not indexed. */
static bugborn_status resolve(commit_no *out, const struct inquiry *inquiry, const char *revision,
			      bugborn_error *err)
{
	struct oid id;
	bugborn_status status = git_resolve(&id, inquiry->repo->git, revision, err);

	*out = status == BUGBORN_OK ? history_find_commit(inquiry->history, &id) : NONE;
	return status;
}

static bugborn_status narrow(struct bisection *bisection, bugborn_error *err)
{
	struct inquiry *inquiry = bisection->inquiry;
	const char *earliest = bisection->options.earliest_bad;
	commit_no bad = inquiry_tip(inquiry);
	bugborn_status status = earliest ? resolve(&bad, inquiry, earliest, err) : BUGBORN_OK;

	if (status != BUGBORN_OK)
		return status;
	if (!past_has(inquiry->past, bad)) {
		error_set(err, "'%s' is no ancestor of the first bad commit given, %.12s", earliest,
			  inquiry->answer->bad.commit);
		error_hint(err, "give the commit of the report first, and then those found since");
		return BUGBORN_EINVALID;
	}
	inquiry->bad = past_new(inquiry->repo, &bad, 1);
	status = forks_check_bad(&bisection->forks, inquiry, bad, err);
	return status == BUGBORN_OK ? crash_check_bad(inquiry, bad, err) : status;
}

static bugborn_status skip(struct bisection *bisection, const char *const *revisions,
			   bugborn_error *err)
{
	for (; revisions && *revisions; revisions++) {
		commit_no commit;
		bugborn_status status = resolve(&commit, bisection->inquiry, *revisions, err);
		struct remaining_commit *entry = remaining_find(&bisection->remaining, commit);

		if (status != BUGBORN_OK)
			return status;
		if (entry && entry != bisection->remaining.commits.at)
			entry->is_skipped = true;
		vec_push(&bisection->skipped, commit);
	}
	u32_vec_make_set(&bisection->skipped);
	return BUGBORN_OK;
}

static bugborn_status list_on_paths(struct bisection *bisection, bugborn_error *err)
{
	const struct inquiry *inquiry = bisection->inquiry;
	oid_vec listed = { 0 };
	bugborn_status status =
		bisect_state_list(&listed, &bisection->state, inquiry->repo->git, err);

	vec_each (id, &listed)
		vec_push(&bisection->on_paths, history_find_commit(inquiry->history, id));
	vec_release(&listed);
	return status;
}

static bugborn_status list_remaining(struct bisection *bisection, bugborn_error *err)
{
	const struct bisect_state *state = &bisection->state;
	bugborn_status status = forks_init(&bisection->forks, bisection->inquiry, err);

	if (status == BUGBORN_OK)
		status = narrow(bisection, err);
	if (status != BUGBORN_OK)
		return status;
	remaining_init(&bisection->remaining, bisection->inquiry->bad, bisection->inquiry->good);
	if (state->is_first_parent)
		remaining_keep_to_first_parents(&bisection->remaining);
	status = skip(bisection, bisection->options.skip, err);
	if (status == BUGBORN_OK && state->is_running)
		status = skip(bisection, (const char *const *)state->skipped->pdata, err);
	if (status == BUGBORN_OK && state->paths)
		status = list_on_paths(bisection, err);
	return status;
}

/* The answer */

/* The bug may be older than a commit whose parents are cut off, so tests cannot convict that. */
static bool warn_of_cuts(const struct bisection *bisection)
{
	bool is_cut = false;

	vec_each (entry, &bisection->remaining.commits) {
		const struct history_commit *commit =
			history_commit(bisection->inquiry->history, entry->commit);

		if (!commit->gap || commit->parent_count)
			continue;
		inquiry_warn_gap(bisection->inquiry, NULL, &commit->id, commit->gap);
		is_cut = true;
	}
	return is_cut;
}

/*
 * A fork is tested first where git would do so, or where the search has no other good end. Else
 * its test waits until a verdict rests on it, since most good commits on other branches are only
 * the outcomes of earlier steps. NONE if there is none to test now.
 */
static commit_no fork_to_test(const struct bisection *bisection, const u32_vec *forks,
			      bool is_last_test)
{
	if (!is_last_test && !bisection->state.is_running && bisection->forks.proved)
		return NONE;
	vec_each (fork, forks)
		if (!u32_set_has(&bisection->skipped, *fork))
			return *fork;
	return NONE;
}

static void choose_next(const struct bisection *bisection, const u32_vec *forks)
{
	struct inquiry *inquiry = bisection->inquiry;
	struct split split = remaining_split(&bisection->remaining);
	bugborn_answer *answer = inquiry->answer;
	commit_no fork = fork_to_test(bisection, forks, split.commit == NONE);

	if (fork != NONE)
		split = (struct split){ fork, -1 };
	if (split.commit == NONE)
		return;
	if (bisection->flaky)
		bisection->flaky->is_sure =
			flaky_is_sure(bisection->flaky->tester, &bisection->remaining, split);
	answer->next = inquiry_describe(inquiry, split.commit);
	answer->next.probability = split.probability;
	answer->bisect_step.next = &answer->next;
	answer->bisect_step.tests = MAX(remaining_tests(&bisection->remaining), 1);
}

/* With no test left, `forks` are all skipped. */
static void warn_of_skips(const struct bisection *bisection, const u32_vec *forks)
{
	static const char hint[] = "make a skipped commit testable, and give its outcome";
	const struct inquiry *inquiry = bisection->inquiry;
	size_t remaining = inquiry->answer->bisect_step.remaining;

	if (remaining > 1)
		answer_warn(
			inquiry->answer, "skipped-commits", hint,
			"only skipped commits are left to test, so any of %zu may be the culprit",
			remaining);
	vec_each (fork, forks)
		answer_warn(
			inquiry->answer, "skipped-commits", hint,
			"the bug may be older than the skipped commit %.12s, if a good commit's "
			"branch fixed it",
			oid_hex(&history_commit(inquiry->history, *fork)->id).digits);
}

static void conclude(struct bisection *bisection)
{
	struct remaining *remaining = &bisection->remaining;
	bugborn_answer *answer = bisection->inquiry->answer;
	bugborn_bisect_step *step = &answer->bisect_step;
	bool is_cut = warn_of_cuts(bisection);
	u32_vec forks, named = { 0 };

	remaining_weigh(remaining, bisection->inquiry);
	remaining_keep_to(remaining, &bisection->on_paths);
	if (bisection->flaky)
		flaky_discount(remaining, bisection->flaky->tester);
	vec_each (entry, &remaining->commits)
		step->remaining += !entry->is_aside;
	forks = forks_list(&bisection->forks, bisection->inquiry, remaining);
	choose_next(bisection, &forks);
	if (!step->next)
		warn_of_skips(bisection, &forks);
	answer->top = step->next ? bisection->top : 0;
	answer->is_proved = !step->next && step->remaining == 1 &&
			    !remaining->commits.at[0].is_aside && !is_cut && !forks.len;
	if (answer->is_proved)
		vec_push(&named, remaining->commits.at[0].commit);
	remaining_propose(remaining, bisection->inquiry, &named);
	vec_release(&named);
	vec_release(&forks);
}

bugborn_status bisect_step(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			   const bugborn_query *query, const bugborn_bisect_options *opts,
			   struct flaky_step *flaky, bugborn_error *err)
{
	struct bisection bisection = { .query = *query, .top = query->top, .flaky = flaky };
	bugborn_status status;

	*out = NULL;
	if (opts)
		bisection.options = *opts;
	bisection.query.top = 0;
	status = read_bounds(&bisection, repo->git, err);
	if (status == BUGBORN_OK)
		status = inquiry_open(&bisection.inquiry, repo, &bisection.query,
				      method->kind->name, err);
	if (status == BUGBORN_OK)
		status = list_remaining(&bisection, err);
	if (status == BUGBORN_OK)
		status = method_rank(method, bisection.inquiry, err);
	if (status == BUGBORN_OK) {
		conclude(&bisection);
		*out = inquiry_take_answer(bisection.inquiry);
	}
	vec_release(&bisection.on_paths);
	vec_release(&bisection.skipped);
	forks_release(&bisection.forks);
	remaining_release(&bisection.remaining);
	inquiry_free(bisection.inquiry);
	bisect_state_release(&bisection.state);
	return status;
}

bugborn_status bugborn_bisect(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			      const bugborn_query *query, const bugborn_bisect_options *opts,
			      bugborn_error *err)
{
	return bisect_step(out, repo, method, query, opts, NULL, err);
}
