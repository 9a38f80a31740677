/* One step of a bisection: rank the commits that are left, and choose the next to test. */
#include "base/error.h"
#include "base/query.h"
#include "bisect/forks.h"
#include "crash/crash.h"
#include "git/bisect_state.h"
#include "methods/method.h"

struct bisection {
	bugborn_query query;
	bugborn_bisect_options options;
	struct bisect_state state; /* Empty unless the query leaves the bad commit to git. */
	size_t top;

	struct inquiry *inquiry;
	struct remaining remaining;
	struct forks forks;
	u32_vec skipped; /* A set. */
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

static bugborn_status list_remaining(struct bisection *bisection, bugborn_error *err)
{
	const struct bisect_state *state = &bisection->state;
	bugborn_status status = forks_init(&bisection->forks, bisection->inquiry, err);

	if (status == BUGBORN_OK)
		status = narrow(bisection, err);
	if (status != BUGBORN_OK)
		return status;
	remaining_init(&bisection->remaining, bisection->inquiry, bisection->inquiry->bad);
	if (state->is_first_parent)
		remaining_keep_to_first_parents(&bisection->remaining);
	status = skip(bisection, bisection->options.skip, err);
	if (status == BUGBORN_OK && state->is_running)
		status = skip(bisection, (const char *const *)state->skipped->pdata, err);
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

static int heaviest_first(const void *first, const void *second)
{
	const struct remaining_commit *a = *(const struct remaining_commit *const *)first,
				      *b = *(const struct remaining_commit *const *)second;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a, b);
}

/* The last candidate takes over the reasons that the method gave for its commit. */
static void take_reasons(bugborn_answer *answer, struct answer_candidate *ranked, size_t count)
{
	struct answer_candidate *last = vec_last(&answer->candidates);

	for (size_t i = 0; i < count; i++)
		if (strcmp(ranked[i].public.commit, last->public.commit) == 0)
			vec_each (reason, &ranked[i].evidence)
				vec_push(&last->evidence, *reason);
}

/* In place of the method's ranking: the culprit, or else the probabilities that the search uses. */
static void list_candidates(const struct bisection *bisection, bool is_found)
{
	bugborn_answer *answer = bisection->inquiry->answer;
	struct answer_candidate *ranked = answer->candidates.at;
	size_t count = answer->candidates.len;
	VEC(const struct remaining_commit *) order = { 0 };

	memset(&answer->candidates, 0, sizeof(answer->candidates));
	answer->inducing = 0;
	vec_each (entry, &bisection->remaining.commits)
		if (!is_found || !order.len)
			vec_push(&order, entry);
	vec_sort(&order, heaviest_first);
	vec_each (entry, &order) {
		double probability = is_found ? 1 : weight_share((*entry)->weight);

		if (!inquiry_propose(bisection->inquiry, (*entry)->commit, probability, is_found))
			break;
		take_reasons(answer, ranked, count);
	}
	for (size_t i = 0; i < count; i++)
		vec_release(&ranked[i].evidence);
	g_free(ranked);
	vec_release(&order);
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
	bugborn_answer *answer = bisection->inquiry->answer;
	bugborn_bisect_step *step = &answer->bisect_step;
	u32_vec forks = forks_list(&bisection->forks, bisection->inquiry, &bisection->remaining);
	bool is_cut = warn_of_cuts(bisection);

	remaining_weigh(&bisection->remaining, bisection->inquiry);
	vec_each (entry, &bisection->remaining.commits)
		step->remaining += !entry->is_aside;
	choose_next(bisection, &forks);
	if (!step->next)
		warn_of_skips(bisection, &forks);
	answer->top = step->next ? bisection->top : 0;
	list_candidates(bisection, !step->next && step->remaining == 1 && !is_cut && !forks.len);
	vec_release(&forks);
}

bugborn_status bugborn_bisect(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			      const bugborn_query *query, const bugborn_bisect_options *opts,
			      bugborn_error *err)
{
	struct bisection bisection = { .query = *query, .top = query->top };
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
	vec_release(&bisection.skipped);
	forks_release(&bisection.forks);
	remaining_release(&bisection.remaining);
	inquiry_free(bisection.inquiry);
	bisect_state_release(&bisection.state);
	return status;
}
