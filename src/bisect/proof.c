/*
 * Prove a fix's origin with its test.
 *
 * A commit that cannot be tested usually has only such commits behind it: the feature is not there
 * yet, or the tools are too new for it. So the search first takes it for an end of the range, and
 * finds the oldest commit that shows the bug on this side of it. If that commit's parents pass, it
 * is the culprit. If not, a few probes look further back, in case only a stretch was broken.
 *
 *     passes --- ? --- ? --- other --- BUG --- bug --- bug --- fix
 *        ^ a probe                      ^ the bug is in this one, and may be older
 */
#include "affected/affected.h"
#include "base/error.h"
#include "base/query.h"
#include "bisect/flaky.h"
#include "bisect/trial.h"
#include "methods/method.h"
#include "trace/declared.h"

enum {
	MAX_PROBES = 10,     /* Behind one commit... */
	MAX_VAIN_PROBES = 3, /* ...of which so many may tell nothing. */
	MAX_VAIN_TESTS = 3, /* With no pass, a search that has little to gain ends after so many. */
	FEW_COMMITS = 8,
};

/* Commits are not worth more runs once they hold no more of the probability than this. */
static const double WORTH_A_RUN = 0.1;

/*
 * A commit at which the outcome changes is so much likelier. It may have brought both the feature
 * and its bug; or, if the test fails otherwise there and passes before, the bug with another
 * symptom.
 */
static const double EDGE_ODDS = 10;

/*
 * A test that never passes may fail alike where the feature is missing, as with "no error was
 * raised". The commits that its failures speak for then keep this share of their weight.
 */
static const double ALIKE_BY_CHANCE = 0.05;

struct proof {
	struct inquiry *inquiry;
	struct trials trials;
	struct remaining
		ranked; /* Every commit that the query leaves, with the ranking's weight. */

	commit_no bad;	    /* The oldest that has shown the bug. */
	u32_vec good;	    /* Where the test has passed, and often enough if it is flaky. */
	u32_vec untestable; /* Where it has told nothing. */
	unsigned tests;
	bool has_passed;
	unsigned probes, vain_probes; /* Since `bad` was found. */
};

/* What is known of a descendant of the bad commit says nothing of the commits behind it. */
static void add_ends(u32_vec *out, const struct proof *proof, const u32_vec *commits)
{
	vec_each (commit, commits)
		if (!commit_descends_from(proof->inquiry->history, *commit, proof->bad))
			vec_push(out, *commit);
}

/* The first of the bad commit's parents that is in neither list; NONE if there is none. */
static commit_no parent_outside(const struct proof *proof, const u32_vec *commits,
				const u32_vec *others)
{
	const struct history *history = proof->inquiry->history;
	const struct history_commit *bad = history_commit(history, proof->bad);

	for (uint32_t i = 0; i < bad->parent_count; i++) {
		commit_no parent = history_parent(history, bad, i);

		if (!commits_have(commits, parent) && !commits_have(others, parent))
			return parent;
	}
	return NONE;
}

static bool parents_pass(const struct proof *proof)
{
	const struct history_commit *bad = history_commit(proof->inquiry->history, proof->bad);

	return bad->parent_count && parent_outside(proof, &proof->good, &proof->good) == NONE;
}

static bool is_at_edge(const struct proof *proof)
{
	return parent_outside(proof, &proof->good, &proof->untestable) == NONE;
}

static bool changes_outcome(const struct proof *proof, const struct remaining_commit *entry)
{
	if (entry->commit == proof->bad)
		return is_at_edge(proof);
	return entry->is_skipped &&
	       commits_have(&proof->good,
			    history_first_parent(proof->inquiry->history, entry->commit)) &&
	       tester_count(&proof->trials.tester, entry->commit, BUGBORN_RUN_FAILED_OTHERWISE);
}

/* The commits that may still be the origin; with `is_near`, only on this side of untestable ones.
 */
static void list_left(struct remaining *out, const struct proof *proof, bool is_near)
{
	const struct inquiry *inquiry = proof->inquiry;
	struct past *bad = past_new(inquiry->repo, &proof->bad, 1), *good;
	u32_vec ends = { 0 };
	double *odds;

	add_ends(&ends, proof, &proof->good);
	if (is_near)
		add_ends(&ends, proof, &proof->untestable);
	good = past_new(inquiry->repo, ends.at, ends.len);
	for (commit_no word = 0; inquiry->good && word <= MIN(bad->end, inquiry->good->end) / 64;
	     word++)
		bad->members[word] &= ~inquiry->good->members[word];
	remaining_init(out, bad, good);
	odds = g_new(double, out->commits.len);
	for (size_t i = 0; i < out->commits.len; i++) {
		struct remaining_commit *entry = &out->commits.at[i];

		entry->is_skipped = i && commits_have(&proof->untestable, entry->commit);
		odds[i] = (double)remaining_find(&proof->ranked, entry->commit)->weight *
			  (!is_near && changes_outcome(proof, entry) ? EDGE_ODDS : 1);
	}
	remaining_set_odds(out, odds);
	if (proof->trials.tester.test->flaky)
		flaky_discount(out, &proof->trials.tester);
	g_free(odds);
	past_free(good);
	past_free(bad);
	vec_release(&ends);
}

/* Searching */

struct choice {
	commit_no commit; /* NONE if the search is over. */
	bool is_probe;
	bool is_sure; /* A flaky test has passed there often enough. */
};

static bool is_worth_a_probe(const struct proof *proof, const struct remaining *left)
{
	return proof->probes < MAX_PROBES && proof->vain_probes < MAX_VAIN_PROBES &&
	       (!proof->probes || 1 - weight_share(left->commits.at[0].weight) > WORTH_A_RUN);
}

/*
 * Where the likely commits cannot be tested, more runs would only find where today's tools begin to
 * work. And a test that needs the fix fails everywhere, unless the fix restores what was removed.
 */
static bool is_in_vain(const struct proof *proof, const struct remaining *near)
{
	struct remaining all;
	uint64_t weight = 0;

	if (proof->trials.needs_fix && !proof->has_passed)
		return proof->tests >= MAX_VAIN_TESTS;
	if (proof->untestable.len < MAX_VAIN_TESTS || near->commits.len <= FEW_COMMITS)
		return false;
	list_left(&all, proof, false);
	vec_each (entry, &near->commits)
		weight += remaining_find(&all, entry->commit)->weight;
	remaining_release(&all);
	return weight_share(weight) <= WORTH_A_RUN;
}

/* Each parent of a culprit is tested itself, whatever its descendants on other branches did. */
static struct choice choose(struct proof *proof)
{
	struct tester *tester = &proof->trials.tester;
	struct choice choice = { NONE };
	struct remaining left;
	struct split split;

	list_left(&left, proof, true);
	split = remaining_split(&left);
	if (split.commit == NONE)
		split = (struct split){ parent_outside(proof, &proof->good, &proof->untestable),
					-1 };
	if (split.commit == NONE && !parents_pass(proof)) {
		remaining_release(&left);
		list_left(&left, proof, false);
		split = is_worth_a_probe(proof, &left) ? remaining_split(&left) : split;
		choice.is_probe = true;
	}
	choice.commit = (choice.is_probe && !proof->trials.needs_fix) || !is_in_vain(proof, &left)
				? split.commit
				: NONE;
	choice.is_sure =
		split.commit != NONE && tester->test->flaky && flaky_is_sure(tester, &left, split);
	tester->remaining = left.commits.len;
	remaining_release(&left);
	return choice;
}

static bugborn_status move_bad(struct proof *proof, commit_no commit, bugborn_error *err)
{
	if (!remaining_find(&proof->ranked, commit)) {
		error_set(
			err,
			"the test shows the bug at %.12s, which is given as good or comes before such a commit",
			proof->trials.tester.at.commit);
		error_hint(err, "leave out --good, or name an older commit");
		return BUGBORN_EINVALID;
	}
	proof->bad = commit;
	proof->probes = proof->vain_probes = 0;
	return BUGBORN_OK;
}

static bugborn_status test_choice(struct proof *proof, struct choice choice, bugborn_error *err)
{
	const struct tester *tester = &proof->trials.tester;
	commit_no commit = flaky_next(tester, choice.commit, proof->bad);
	size_t passes = tester_count(tester, commit, BUGBORN_RUN_PASSED);
	bugborn_status status = trials_run(&proof->trials, commit, err);

	if (status != BUGBORN_OK || commit == proof->bad)
		return status;
	proof->tests++;
	proof->has_passed |= tester_count(tester, commit, BUGBORN_RUN_PASSED) > 0;
	if (tester_count(tester, commit, BUGBORN_RUN_SHOWED_BUG))
		return move_bad(proof, commit, err);
	proof->probes += choice.is_probe && !passes;
	if (tester_count(tester, commit, BUGBORN_RUN_PASSED) == passes) {
		vec_push(&proof->untestable, commit);
		proof->vain_probes += choice.is_probe;
	} else if (!tester->test->flaky) {
		vec_push(&proof->good, commit);
	}
	return BUGBORN_OK;
}

static bugborn_status search(struct proof *proof, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	struct choice choice;

	while (status == BUGBORN_OK && (choice = choose(proof)).commit != NONE)
		if (choice.is_sure)
			vec_push(&proof->good, choice.commit);
		else
			status = test_choice(proof, choice, err);
	return status;
}

/* Concluding */

/* Such a commit makes the test begin to run, or to notice. The bug was there before. */
static bool changes_only_tests(const struct proof *proof)
{
	const struct history *history = proof->inquiry->history;
	const struct history_commit *commit = history_commit(history, proof->bad);
	bool mends_program = false;

	vec_each (file, &proof->inquiry->files)
		mends_program |= !role_is_ancillary(file->role);
	for (uint32_t i = 0; i < commit->change_count; i++)
		if (path_role(history_path(history,
					   history_change(history, commit->first_change + i)->path),
			      NULL, NULL) != PATH_TEST)
			return false;
	return mends_program && commit->parent_count == 1 && commit->change_count;
}

static void warn_of_doubts(struct proof *proof)
{
	const struct history_commit *bad = history_commit(proof->inquiry->history, proof->bad);

	if (proof->trials.needs_fix && !proof->has_passed) {
		answer_warn(
			proof->inquiry->answer, "test-needs-fix",
			"use a reproducer that can run without the fix",
			"the test seems to fail only for lack of what the fix adds, so the ranking stands: %s",
			failure_summary(proof->trials.bug));
		proof->bad = proof->trials.carrier.before;
		proof->untestable.len = 0;
		return;
	}
	if (bad->gap && !bad->parent_count)
		inquiry_warn_gap(proof->inquiry, NULL, &bad->id, bad->gap);
	if (!parents_pass(proof) || !changes_only_tests(proof))
		return;
	answer_warn(
		proof->inquiry->answer, "only-tests",
		"use a reproducer that lies outside the repository",
		"the test begins to fail at %.12s, which changes only tests, so the passes before it prove nothing",
		oid_hex(&bad->id).digits);
	proof->good.len = 0;
}

static void add_bounds(const struct proof *proof)
{
	struct inquiry *inquiry = proof->inquiry;
	commit_no newest = NONE;

	vec_each (good, &proof->good)
		if (commit_descends_from(inquiry->history, proof->bad, *good) &&
		    (newest == NONE || history_newer(inquiry->history, *good, newest)))
			newest = *good;
	inquiry->answer->oldest_failing = inquiry_describe(inquiry, proof->bad);
	if (newest != NONE)
		inquiry->answer->newest_passing = inquiry_describe(inquiry, newest);
}

/* Widen `left` to all the ranked commits, for a test that has never passed. */
static void doubt_failures(struct remaining *left, struct proof *proof)
{
	struct remaining *all = &proof->ranked;
	double *odds = g_new(double, all->commits.len);

	for (size_t i = 0; i < all->commits.len; i++) {
		const struct remaining_commit *entry =
			remaining_find(left, all->commits.at[i].commit);

		odds[i] = (double)all->commits.at[i].weight * (!entry ? ALIKE_BY_CHANCE
							       : changes_outcome(proof, entry)
								       ? EDGE_ODDS
								       : 1);
	}
	remaining_set_odds(all, odds);
	g_free(odds);
	remaining_release(left);
	*left = *all;
	*all = (struct remaining){ 0 };
}

/* The likeliest commit; and the oldest that shows the bug, if its parents were tried. */
static void name_commits(u32_vec *out, const struct proof *proof, const struct remaining *left)
{
	const struct remaining_commit *likeliest = left->commits.at;

	vec_each (entry, &left->commits)
		if (!proof->inquiry->answer->is_proved && entry->weight > likeliest->weight)
			likeliest = entry;
	vec_push(out, likeliest->commit);
	if (likeliest->commit != proof->bad && is_at_edge(proof))
		vec_push(out, proof->bad);
}

static void conclude(struct proof *proof, size_t top)
{
	bugborn_answer *answer = proof->inquiry->answer;
	struct remaining left;
	u32_vec named = { 0 };

	warn_of_doubts(proof);
	answer->is_proved = parents_pass(proof);
	answer->top = top;
	list_left(&left, proof, false);
	answer->bisect_step.remaining = left.commits.len;
	if (!proof->has_passed)
		doubt_failures(&left, proof);
	name_commits(&named, proof, &left);
	remaining_propose(&left, proof->inquiry, &named);
	if (!answer->is_proved)
		add_bounds(proof);
	tester_report(&proof->trials.tester, answer);
	declared_add_causes(proof->inquiry);
	vec_release(&named);
	remaining_release(&left);
}

static bugborn_status rank(struct proof *proof, bugborn_method *method, bugborn_error *err)
{
	struct inquiry *inquiry = proof->inquiry;
	struct past *bad = past_new(inquiry->repo, &proof->trials.carrier.before, 1);
	bugborn_status status = method_rank(method, inquiry, err);

	remaining_init(&proof->ranked, bad, inquiry->good);
	remaining_weigh(&proof->ranked, inquiry);
	past_free(bad);
	return status == BUGBORN_OK ? move_bad(proof, proof->trials.carrier.before, err) : status;
}

/* `passing` gets the commits where the test passed, and may be NULL. */
static bugborn_status prove(bugborn_answer **out, u32_vec *passing, bugborn_repo *repo,
			    bugborn_method *method, const bugborn_query *query,
			    const bugborn_test *test, bugborn_error *err)
{
	bugborn_query uncut = *query;
	struct proof proof = { 0 };
	bugborn_status status = BUGBORN_OK;

	*out = NULL;
	uncut.top = 0;
	if (query->bad || !method)
		status = error_fail(err, BUGBORN_EINVALID,
				    "a proof needs a method, and a fix rather than a bad commit");
	if (status == BUGBORN_OK)
		status = inquiry_open(&proof.inquiry, repo, &uncut, method->kind->name, err);
	if (status == BUGBORN_OK)
		status = trials_open(&proof.trials, proof.inquiry, test, err);
	if (status == BUGBORN_OK)
		status = rank(&proof, method, err);
	if (status == BUGBORN_OK)
		status = search(&proof, err);
	if (status == BUGBORN_OK) {
		conclude(&proof, query->top);
		if (passing)
			add_ends(passing, &proof, &proof.good);
		*out = inquiry_take_answer(proof.inquiry);
	}
	vec_release(&proof.untestable);
	vec_release(&proof.good);
	remaining_release(&proof.ranked);
	trials_release(&proof.trials);
	inquiry_free(proof.inquiry);
	return status;
}

bugborn_status bugborn_prove(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			     const bugborn_query *query, const bugborn_test *test,
			     bugborn_error *err)
{
	return prove(out, NULL, repo, method, query, test, err);
}

bugborn_status bugborn_affected_prove(bugborn_affected **out, bugborn_repo *repo,
				      bugborn_method *method, const bugborn_query *query,
				      const bugborn_affected_options *opts,
				      const bugborn_test *test, bugborn_error *err)
{
	struct affected_request request;
	bugborn_status status = affected_request_open(&request, repo, opts, err);
	const char *culprit[2] = { NULL };
	bugborn_answer *answer = NULL;

	*out = NULL;
	if (status == BUGBORN_OK && list_has_any(request.opts.introduced))
		status = error_fail(
			err, BUGBORN_EINVALID,
			"the introducing commit is either given or proved by a test, not both");
	if (status == BUGBORN_OK)
		status = prove(&answer, &request.vouched, repo, method, query, test, err);
	if (status == BUGBORN_OK) {
		culprit[0] = answer->is_proved ? bugborn_answer_culprit(answer)->commit : NULL;
		request.opts.introduced = culprit;
		status = affected_from_answer(out, repo, answer, query, &request, err);
	}
	affected_request_release(&request);
	return status;
}
