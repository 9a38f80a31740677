#include "affected/bug_set.h"

#include <math.h>

#include "change/names.h"

enum {
	MAX_RUNNERS_UP = 4,
	SHORTEST_PREFIX_BITS = 28 /* Of a hash in a note. */
};

/* A runner-up that is less likely than this is not worth a search. */
static const double MIN_PROBABILITY = 0.05;

/* How likely a branch is to be given a fix for a bug that it lacks, beside one that has it. */
static const double NEEDLESS_BACKPORT = 0.1;

/* Of the bugs whose commit is no candidate, the share that are older than all the traced lines. */
static const double OLDER_THAN_CODE = 0.1;

/*
 * A release that has some of the code is vulnerable more often than the ranker thinks. Its odds are
 * raised to this power, which bench/risk.py fitted.
 */
static const double LONG_ODDS_POWER = 0.75;

/* The sources */

static struct bug_source *source_at(struct bug_set *bugs, commit_no commit)
{
	vec_each (source, &bugs->sources)
		if (source->commit == commit)
			return source;
	vec_push(&bugs->sources, (struct bug_source){ commit });
	return vec_last(&bugs->sources);
}

static bugborn_status add_source(struct bug_source **out, struct bug_set *bugs, const char *hash,
				 const struct inquiry *fix, bugborn_error *err)
{
	commit_no commit;
	struct oid id;
	bugborn_status status;

	oid_parse(&id, span_of(hash));
	status = history_extend(&commit, fix->history, &id, fix->query, err);
	*out = status == BUGBORN_OK ? source_at(bugs, commit) : NULL;
	return status;
}

static void rank_source(struct bug_source *source, const bugborn_answer *answer, size_t rank)
{
	double probability = answer->candidates.at[rank].public.probability;

	source->candidate = &answer->candidates.at[rank].public;
	source->described = *source->candidate;
	source->weight = MAX(probability, 0);
	source->is_named = rank < answer->inducing;
	source->is_runner_up = !source->is_named && rank < answer->inducing + MAX_RUNNERS_UP &&
			       (probability < 0 || probability >= MIN_PROBABILITY);
}

bugborn_status bug_set_open(struct bug_set *out, const bugborn_answer *answer,
			    const struct inquiry *fix, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	struct bug_source *source;

	*out = (struct bug_set){ .has_probabilities = answer->inducing > 0 };
	set_pool_init(&out->sets);
	for (size_t i = 0; i < answer->candidates.len && status == BUGBORN_OK; i++) {
		status = add_source(&source, out, answer->candidates.at[i].public.commit, fix, err);
		if (status == BUGBORN_OK)
			rank_source(source, answer, i);
		out->has_probabilities &= answer->candidates.at[i].public.probability >= 0;
	}
	for (size_t i = 0; i < answer->declared.len && status == BUGBORN_OK; i++) {
		status = add_source(&source, out, answer->declared.at[i].commit, fix, err);
		if (status != BUGBORN_OK)
			break;
		source->is_declared = true;
		if (!source->candidate)
			source->described = declared_commit(&answer->declared.at[i]);
	}
	return status;
}

static bool is_whole(const struct chain *chain)
{
	return chain->steps.len && !chain->is_cut;
}

static void add_first_writers(struct bug_set *bugs, const chain_vec *chains)
{
	vec_each (chain, chains) {
		if (!is_whole(chain))
			continue;
		source_at(bugs, vec_last(&chain->steps)->commit)->lines += 1 / (double)chains->len;
		bugs->uncut_lines += 1 / (double)chains->len;
	}
}

struct culpable_search {
	const struct history *history;
	const chain_vec *chains;
	commit_no commit;
	bool has_found;
};

/* Whether a line that the fix removes passed through the place. */
static bool is_culpable(const char *path, const struct file_places *places,
			const struct place *place, void *payload)
{
	struct culpable_search *search = payload;
	struct line_range tokens = place->new.tokens, lines = { 0 };

	if (range_len(tokens))
		lines = (struct line_range){ token_text_line(places->new, tokens.first),
					     token_text_line(places->new, tokens.end - 1) + 1 };
	vec_each (chain, search->chains)
		vec_each (step, &chain->steps)
			if (step->commit == search->commit && chain->start.kind == START_REMOVED &&
			    range_has(lines, step->line) &&
			    strcmp(history_path(
					   search->history,
					   history_change(search->history, step->change)->path),
				   path) == 0)
				return search->has_found = true;
	return false;
}

/*
 * A copy of the bug need not repeat the whole commit. Any one place that the fix goes back to will
 * do; if there is none, half of the places in the fix's files. A runner-up's copies must have a
 * note.
 */
static struct reach *reach_of_source(struct matcher *matcher, const struct bug_source *source,
				     const struct fix_set *fix_set, const chain_vec *chains)
{
	struct culpable_search search = { matcher->history, chains, source->commit };
	struct patch *patch = patch_of_commit(matcher, source->commit, &fix_set->paths,
					      &(struct place_filter){ is_culpable, &search });

	if (!source->is_named && !source->is_declared)
		return reach_of_bug(patch, NONE, &fix_set->parents);
	patch_add_known_names(patch);
	return reach_of_bug(patch, search.has_found ? 1 : (patch->places + 1) / 2,
			    &fix_set->parents);
}

static void search_likeliest(struct bug_set *bugs, const struct fix_set *fix_set,
			     const chain_vec *chains)
{
	for (uint32_t i = 0; i < bugs->sources.len; i++) {
		struct bug_source *source = &bugs->sources.at[i];

		if (!source->is_named && !source->is_declared && !source->is_runner_up)
			continue;
		source->reach = reach_of_source(bugs->scan->matcher, source, fix_set, chains);
		vec_push(&bugs->searched, i);
	}
}

/* The pass */

/* A commit that is a source, or a copy of one. */
struct arrival {
	commit_no commit;
	uint32_t source;
};

typedef VEC(struct arrival) arrival_vec;

static int by_commit(const void *a, const void *b)
{
	return ORDER(((const struct arrival *)a)->commit, ((const struct arrival *)b)->commit);
}

static struct hash_prefix prefix_of(const struct bug_set *bugs, uint32_t source)
{
	return hash_prefix_of_oid(
		&history_commit(bugs->scan->history, bugs->sources.at[source].commit)->id);
}

static uint32_t start_of(struct hash_prefix prefix)
{
	return prefix.bits >> (64 - SHORTEST_PREFIX_BITS);
}

static void add_noted_copies(arrival_vec *out, const struct bug_set *bugs)
{
	u32_vec starts = { 0 };

	for (uint32_t i = 0; i < bugs->sources.len; i++)
		vec_push(&starts, start_of(prefix_of(bugs, i)));
	u32_vec_make_set(&starts);
	vec_each (note, matcher_notes(bugs->scan->matcher)) {
		struct hash_prefix named = hash_prefix_of_note(note);

		if (note->kind != NOTE_COPIES || !u32_set_has(&starts, start_of(named)))
			continue;
		for (uint32_t i = 0; i < bugs->sources.len; i++)
			if (hash_prefixes_agree(named, prefix_of(bugs, i)))
				vec_push(out, (struct arrival){ note->commit, i });
	}
	vec_release(&starts);
}

static void list_arrivals(arrival_vec *out, const struct bug_set *bugs)
{
	for (uint32_t i = 0; i < bugs->sources.len; i++)
		vec_push(out, (struct arrival){ bugs->sources.at[i].commit, i });
	vec_each (index, &bugs->searched)
		vec_each (event, &bugs->sources.at[*index].reach->events)
			if (event->standing == STANDING_HOLDS)
				vec_push(out, (struct arrival){ event->commit, *index });
	add_noted_copies(out, bugs);
	vec_sort(out, by_commit);
}

static void fill_sets(struct bug_set *bugs)
{
	const struct past *reachable = bugs->scan->reachable;
	arrival_vec arrivals = { 0 };
	size_t next = 0;

	list_arrivals(&arrivals, bugs);
	bugs->set_of = g_new0(set_no, reachable->end);
	for (commit_no number = 0; number < reachable->end; number++) {
		const struct history_commit *commit = history_commit(reachable->history, number);
		set_no set = 0;

		for (uint32_t i = 0; i < commit->parent_count; i++)
			set = set_union(
				&bugs->sets, set,
				bugs->set_of[history_parent(reachable->history, commit, i)]);
		for (; next < arrivals.len && arrivals.at[next].commit == number; next++)
			set = set_with(&bugs->sets, set, &arrivals.at[next].source, 1);
		bugs->set_of[number] = set;
	}
	vec_release(&arrivals);
}

/* Weights */

static bool explains_every_fix(const struct bug_set *bugs, const struct bug_source *source,
			       const struct fix_set *fix_set)
{
	vec_each (backport, &fix_set->backports)
		if (!bug_source_is_behind(bugs, source, backport->parent))
			return false;
	return true;
}

/* Bayes' rule: a candidate is less likely if a branch without it was given the fix. */
static void weigh_sources(struct bug_set *bugs, const struct fix_set *fix_set)
{
	double listed = 0, total = 0;

	vec_each (source, &bugs->sources) {
		listed += source->weight;
		source->weight *= explains_every_fix(bugs, source, fix_set) ? 1 : NEEDLESS_BACKPORT;
		total += source->weight;
	}
	bugs->unlisted = MAX(1 - listed, 0);
	total += bugs->unlisted;
	bugs->unlisted /= total;
	vec_each (source, &bugs->sources)
		source->weight /= total;
}

/* A line whose history is cut may be as old as anything. */
static void sum_sets(struct bug_set *bugs)
{
	u32_vec members = { 0 };

	for (set_no set = 0; set < bugs->sets.sets.len; set++) {
		struct exposure sum = { .forerunners = MAX(1 - bugs->uncut_lines, 0) };

		members.len = 0;
		set_list(&members, &bugs->sets, set, 0);
		vec_each (index, &members) {
			const struct bug_source *source = &bugs->sources.at[*index];

			sum.candidates += source->reach ? 0 : source->weight;
			sum.forerunners += source->lines;
		}
		vec_push(&bugs->exposures, sum);
	}
	vec_release(&members);
}

void bug_set_find(struct bug_set *bugs, struct ref_scan *scan, const struct fix_set *fix_set,
		  const chain_vec *chains)
{
	bugs->scan = scan;
	add_first_writers(bugs, chains);
	search_likeliest(bugs, fix_set, chains);
	fill_sets(bugs);
	weigh_sources(bugs, fix_set);
	sum_sets(bugs);
}

void bug_set_release(struct bug_set *bugs)
{
	vec_each (source, &bugs->sources)
		reach_free(source->reach);
	vec_release(&bugs->sources);
	vec_release(&bugs->searched);
	vec_release(&bugs->exposures);
	set_pool_release(&bugs->sets);
	g_free(bugs->set_of);
}

bool bug_source_is_behind(const struct bug_set *bugs, const struct bug_source *source,
			  commit_no commit)
{
	if (source->reach)
		return reach_at(source->reach, commit)->standing == STANDING_HOLDS;
	return set_has(&bugs->sets, bugs->set_of[commit], source - bugs->sources.at);
}

struct exposure exposure_at(const struct bug_set *bugs, commit_no commit)
{
	struct exposure exposure = bugs->exposures.at[bugs->set_of[commit]];

	vec_each (index, &bugs->searched)
		if (bug_source_is_behind(bugs, &bugs->sources.at[*index], commit))
			exposure.candidates += bugs->sources.at[*index].weight;
	return exposure;
}

bool is_exposed_like(const struct bug_set *bugs, commit_no commit, commit_no other)
{
	return bugs->set_of[other] &&
	       set_is_within(&bugs->sets, bugs->set_of[other], bugs->set_of[commit]);
}

double probability_of_bug(const struct grounds *grounds)
{
	double presence = MAX(grounds->forerunners, grounds->code);
	double sum = grounds->candidates + grounds->unlisted * MAX(presence, OLDER_THAN_CODE), odds;

	if (sum >= 0.5 || presence == 0)
		return MIN(sum, 1);
	odds = pow(sum / (1 - sum), LONG_ODDS_POWER);
	return odds / (1 + odds);
}
