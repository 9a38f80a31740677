#include "bisect/remaining.h"

#include <math.h>

#include "methods/suspect/prior.h"

/* The part of the probability that all commits share evenly. */
static const double EVEN_SHARE = 0.15;

/* How likely a commit that changes no code is, beside one that does. */
static const double WITHOUT_CODE = 0.1;

/* Only the newest so many have their paths looked at for that. */
enum {
	MAX_INSPECTED = 5000
};

void remaining_init(struct remaining *out, const struct past *bad, const struct past *good)
{
	u32_vec commits = { 0 };

	*out = (struct remaining){ bad->history, .places = g_new(uint32_t, bad->end),
				   .end = bad->end };
	for (commit_no commit = 0; commit < bad->end; commit++) {
		out->places[commit] = NONE;
		if (past_has(bad, commit) && !(good && past_has(good, commit)))
			vec_push(&commits, commit);
	}
	history_sort_newest_first(bad->history, &commits);
	vec_each (commit, &commits) {
		out->places[*commit] = out->commits.len;
		vec_push(&out->commits, (struct remaining_commit){ *commit });
	}
	vec_release(&commits);
}

void remaining_release(struct remaining *remaining)
{
	vec_release(&remaining->commits);
	g_free(remaining->places);
}

struct remaining_commit *remaining_find(const struct remaining *remaining, commit_no commit)
{
	return commit < remaining->end && remaining->places[commit] != NONE
		       ? &remaining->commits.at[remaining->places[commit]]
		       : NULL;
}

void remaining_keep_to_first_parents(struct remaining *remaining)
{
	commit_no wanted = remaining->commits.at[0].commit;

	vec_each (entry, &remaining->commits) {
		const struct history_commit *commit =
			history_commit(remaining->history, entry->commit);

		entry->is_aside = entry->commit != wanted;
		if (!entry->is_aside && commit->parent_count)
			wanted = history_parent(remaining->history, commit, 0);
	}
}

/* Weighing */

/* Where a method gives no probabilities, each candidate counts half as much as the one before. */
static double probability_of(const bugborn_answer *answer, const struct answer_candidate *candidate)
{
	double given = candidate->public.probability;

	return given >= 0 ? given : ldexp(0.4, -(int)MIN(candidate - answer->candidates.at, 10));
}

/* Fills in the probabilities of the ranked commits, and returns their sum. */
static double take_ranking(double *out, const struct remaining *remaining,
			   const struct inquiry *inquiry)
{
	double sum = 0;

	vec_each (candidate, &inquiry->answer->candidates) {
		const struct remaining_commit *entry;
		struct oid id;

		oid_parse(&id, span_of(candidate->public.commit));
		entry = remaining_find(remaining, history_find_commit(inquiry->history, &id));
		if (entry)
			sum += out[entry - remaining->commits.at] =
				probability_of(inquiry->answer, candidate);
	}
	return sum;
}

/* Fills in how suspect the others are by their age and kind alone, and returns the sum. */
static double take_prior(double *out, const double *ranked, const struct remaining *remaining,
			 const struct inquiry *inquiry)
{
	double newer = prior_count_later(inquiry), sum = 0;

	for (size_t i = 0; i < remaining->commits.len; i++) {
		const struct history_commit *commit =
			history_commit(remaining->history, remaining->commits.at[i].commit);
		bool has_code = i < MAX_INSPECTED
					? commit_changes_program(remaining->history, commit)
					: commit->change_count > 0;

		if (ranked[i] == 0)
			sum += out[i] =
				prior_by_age(newer + (double)i, 1) * (has_code ? 1 : WITHOUT_CODE);
	}
	return sum;
}

void remaining_weigh(struct remaining *remaining, const struct inquiry *inquiry)
{
	size_t count = remaining->commits.len;
	double *ranked = g_new0(double, count), *prior = g_new0(double, count);
	double listed = take_ranking(ranked, remaining, inquiry);
	double prior_sum = take_prior(prior, ranked, remaining, inquiry);
	double unlisted = prior_sum > 0 ? fmax(1 - listed, 1e-6) : 0;

	for (size_t i = 0; i < count; i++) {
		double own = ranked[i] > 0 ? ranked[i] : unlisted * prior[i] / prior_sum;
		double share =
			(1 - EVEN_SHARE) * own / (listed + unlisted) + EVEN_SHARE / (double)count;

		remaining->commits.at[i].weight = (uint64_t)(share * (double)WEIGHT_OF_ALL);
	}
	g_free(prior);
	g_free(ranked);
}

void remaining_set_odds(struct remaining *remaining, const double *odds)
{
	double sum = 0;

	for (size_t i = 0; i < remaining->commits.len; i++)
		sum += odds[i];
	for (size_t i = 0; i < remaining->commits.len && sum > 0; i++)
		remaining->commits.at[i].weight = (uint64_t)(odds[i] / sum * (double)WEIGHT_OF_ALL);
}

void remaining_keep_to(struct remaining *remaining, const u32_vec *listed)
{
	double *odds = g_new0(double, remaining->commits.len);
	bool has_any = false;

	vec_each (commit, listed) {
		const struct remaining_commit *entry = remaining_find(remaining, *commit);

		if (entry)
			odds[entry - remaining->commits.at] = (double)entry->weight + 1;
		has_any |= entry != NULL;
	}
	for (size_t i = 0; i < remaining->commits.len && has_any; i++)
		remaining->commits.at[i].is_aside |= odds[i] == 0;
	remaining_set_odds(remaining, odds);
	g_free(odds);
}

static double information(double probability)
{
	return probability > 0 ? -probability * log2(probability) : 0;
}

double remaining_tests(const struct remaining *remaining)
{
	double bits = 0;

	vec_each (entry, &remaining->commits)
		bits += information(weight_share(entry->weight));
	return bits;
}

/* Proposing */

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

void remaining_propose(const struct remaining *remaining, struct inquiry *inquiry,
		       const u32_vec *named)
{
	bugborn_answer *answer = inquiry->answer;
	struct answer_candidate *ranked = answer->candidates.at;
	size_t count = answer->candidates.len;
	VEC(const struct remaining_commit *) order = { 0 };

	memset(&answer->candidates, 0, sizeof(answer->candidates));
	answer->inducing = 0;
	vec_each (commit, named) {
		double share = weight_share(remaining_find(remaining, *commit)->weight);

		inquiry_propose(inquiry, *commit, answer->is_proved ? 1 : share, true);
		take_reasons(answer, ranked, count);
	}
	vec_each (entry, &remaining->commits)
		if (!answer->is_proved && (entry->weight || !entry->is_aside) &&
		    !commits_have(named, entry->commit))
			vec_push(&order, entry);
	vec_sort(&order, heaviest_first);
	vec_each (entry, &order) {
		if (!inquiry_propose(inquiry, (*entry)->commit, weight_share((*entry)->weight),
				     false))
			break;
		take_reasons(answer, ranked, count);
	}
	for (size_t i = 0; i < count; i++)
		vec_release(&ranked[i].evidence);
	g_free(ranked);
	vec_release(&order);
}

/* Splitting */

/* Which of a merge's parents a commit is an ancestor of. */
enum {
	OF_FIRST = 1,
	OF_OTHER = 2
};

struct splitter {
	const struct remaining *remaining;

	/* For each of the commits. */
	uint64_t *held;		  /* Its weight with that of its ancestors. */
	uint64_t *heaviest_child; /* The weight of that. */
	double *testable;	  /* The chance that it can be tested. */
	uint8_t *marks;		  /* All 0 between merges. */
};

static const struct history_commit *commit_at(const struct remaining *remaining, uint32_t place)
{
	return history_commit(remaining->history, remaining->commits.at[place].commit);
}

/* NONE for a parent that is good. */
static uint32_t parent_place(const struct remaining *remaining, uint32_t place, uint32_t index)
{
	return remaining
		->places[history_parent(remaining->history, commit_at(remaining, place), index)];
}

/* A walk from a merge down to where its other parents bring nothing that the first lacks. */
struct merge_walk {
	uint32_t waiting; /* Marked commits that so far belong only to the other parents. */
	uint32_t last;	  /* The furthest that is marked. */
};

static void mark(struct splitter *splitter, struct merge_walk *walk, uint32_t place, uint8_t side)
{
	if (place == NONE)
		return;
	walk->waiting -= splitter->marks[place] == OF_OTHER;
	splitter->marks[place] |= side;
	walk->waiting += splitter->marks[place] == OF_OTHER;
	walk->last = MAX(walk->last, place);
}

static uint64_t weight_brought(struct splitter *splitter, uint32_t merge)
{
	const struct remaining *remaining = splitter->remaining;
	struct merge_walk walk = { .last = merge };
	uint64_t brought = 0;

	for (uint32_t i = 0; i < commit_at(remaining, merge)->parent_count; i++)
		mark(splitter, &walk, parent_place(remaining, merge, i), i ? OF_OTHER : OF_FIRST);
	for (uint32_t place = merge + 1; walk.waiting; place++) {
		uint8_t side = splitter->marks[place];

		if (side == OF_OTHER) {
			brought += remaining->commits.at[place].weight;
			walk.waiting--;
		}
		for (uint32_t i = 0; side && i < commit_at(remaining, place)->parent_count; i++)
			mark(splitter, &walk, parent_place(remaining, place, i), side);
	}
	memset(splitter->marks + merge, 0, walk.last - merge + 1);
	return brought;
}

static void sum_weights(struct splitter *splitter)
{
	const struct remaining *remaining = splitter->remaining;

	for (uint32_t place = remaining->commits.len; place--;) {
		uint32_t parents = commit_at(remaining, place)->parent_count;
		uint64_t own = remaining->commits.at[place].weight;

		splitter->held[place] = own + (parents > 1 ? weight_brought(splitter, place) : 0);
		for (uint32_t i = 0; i < parents; i++) {
			uint32_t parent = parent_place(remaining, place, i);

			if (parent == NONE)
				continue;
			splitter->held[place] += i ? 0 : splitter->held[parent];
			splitter->heaviest_child[parent] =
				MAX(splitter->heaviest_child[parent], own);
		}
	}
}

/*
 * Commits that do not build come in stretches, which the search leaves by longer steps the more it
 * has met. Both ends of the range do build, so towards each end the chance rises to 1.
 */
static void estimate_testable(struct splitter *splitter)
{
	const struct remaining *remaining = splitter->remaining;
	uint32_t count = remaining->commits.len;
	u32_vec skipped = { 0 };

	for (uint32_t place = 0; place < count; place++)
		if (remaining->commits.at[place].is_skipped)
			vec_push(&skipped, place);
	for (uint32_t place = 0, next = 0; place < count; place++) {
		double after, before, distance, chance;

		next += next < skipped.len && skipped.at[next] < place;
		after = next ? place - skipped.at[next - 1] : count;
		before = next < skipped.len ? skipped.at[next] - place : count;
		distance = fmin(after, before);
		chance = distance / (distance + pow((double)skipped.len, 3));
		if (skipped.len && !next)
			chance = before / (before + place);
		else if (skipped.len && next == skipped.len)
			chance = after / (after + count - place);
		splitter->testable[place] = chance;
	}
	vec_release(&skipped);
}

/*
 * What a test tells, in bits. A likely commit is proved only by testing it and its parent, so a
 * test beside one may save another.
 */
static double worth_of(const struct splitter *splitter, uint32_t place)
{
	double fails = weight_share(splitter->held[place]);
	double beside = weight_share(splitter->remaining->commits.at[place].weight +
				     splitter->heaviest_child[place]);

	return (information(fails) + information(1 - fails) + beside / 2) *
	       splitter->testable[place];
}

struct split remaining_split(const struct remaining *remaining)
{
	size_t count = remaining->commits.len;
	struct splitter splitter = { remaining, g_new(uint64_t, count), g_new0(uint64_t, count),
				     g_new(double, count), g_new0(uint8_t, count) };
	struct split best = { NONE };
	double most = -1;

	sum_weights(&splitter);
	estimate_testable(&splitter);
	for (uint32_t place = 1; place < count; place++) {
		const struct remaining_commit *entry = &remaining->commits.at[place];
		double worth =
			entry->is_skipped || entry->is_aside ? -1 : worth_of(&splitter, place);

		if (worth > most) {
			most = worth;
			best = (struct split){ entry->commit, weight_share(splitter.held[place]) };
		}
	}
	g_free(splitter.held);
	g_free(splitter.heaviest_child);
	g_free(splitter.testable);
	g_free(splitter.marks);
	return best;
}
