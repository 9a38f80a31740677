/*
 * A reader of a record takes a commit's state from the last event among its ancestors. After a
 * merge several may be last, and readers differ in which they heed:
 *
 *     bug ---- fix ---- M        M is given an event of its own, since the copy is
 *        `-- copy of bug         no ancestor of the fix, and would reopen it.
 *
 * So every commit keeps its latest events, and becomes one if any of them disagrees with it.
 */
#include "affected/events.h"

/* What is known of a commit. */
enum {
	IS_AFFECTED = 1,
	IS_FIXED = 2,
	BRINGS_BUG = 4
};

struct event_search {
	const struct history *history;
	const uint8_t *marks;
	GHashTable *earlier; /* From an event's commit to the set of events among its ancestors. */
	GPtrArray *sets;     /* Owns every set. */
	const u32_vec **latest; /* For each commit, or NULL if none. Most share their parent's. */
};

static void free_set(void *set)
{
	vec_release((u32_vec *)set);
	g_free(set);
}

static u32_vec *new_set(struct event_search *search)
{
	u32_vec *set = g_new0(u32_vec, 1);

	g_ptr_array_add(search->sets, set);
	return set;
}

static const u32_vec *events_before(const struct event_search *search, commit_no event)
{
	return g_hash_table_lookup(search->earlier, GUINT_TO_POINTER(event));
}

static bool is_superseded(const struct event_search *search, commit_no event, const u32_vec *others)
{
	vec_each (other, others)
		if (u32_set_has(events_before(search, *other), event))
			return true;
	return false;
}

static const u32_vec *latest_of_both(struct event_search *search, const u32_vec *a,
				     const u32_vec *b)
{
	u32_vec *both;

	if (!a || !b || a == b)
		return a ? a : b;
	both = new_set(search);
	vec_each (event, a)
		if (!is_superseded(search, *event, b))
			vec_push(both, *event);
	vec_each (event, b)
		if (!is_superseded(search, *event, a))
			vec_push(both, *event);
	u32_vec_make_set(both);
	return both;
}

static const u32_vec *inherit(struct event_search *search, const struct history_commit *commit)
{
	const u32_vec *latest = NULL;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		latest = latest_of_both(search, latest,
					search->latest[history_parent(search->history, commit, i)]);
	return latest;
}

static bool disagrees(const struct event_search *search, commit_no commit)
{
	if (!search->latest[commit])
		return search->marks[commit] & IS_AFFECTED;
	vec_each (event, search->latest[commit])
		if ((search->marks[*event] ^ search->marks[commit]) & IS_AFFECTED)
			return true;
	return false;
}

/* An introducing commit and a fix are listed even where they change nothing. */
static bool is_event(const struct event_search *search, commit_no number)
{
	const struct history_commit *commit = history_commit(search->history, number);
	unsigned own = search->marks[number], inherited = 0;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		inherited |= search->marks[history_parent(search->history, commit, i)];
	return disagrees(search, number) ||
	       (own & IS_AFFECTED ? own & BRINGS_BUG : own & ~inherited & IS_FIXED);
}

/* Its only parent is the commit before it, and nothing changes. */
static bool continues_run(const struct event_search *search, commit_no commit)
{
	return history_commit(search->history, commit)->run_start < commit &&
	       search->marks[commit] == search->marks[commit - 1] &&
	       !(search->marks[commit] & BRINGS_BUG);
}

static void make_event(struct event_search *search, commit_no commit)
{
	u32_vec *earlier = new_set(search), *alone = new_set(search);
	const u32_vec *latest = search->latest[commit];

	for (size_t i = 0; latest && i < latest->len; i++) {
		vec_push(earlier, latest->at[i]);
		vec_each (before, events_before(search, latest->at[i]))
			vec_push(earlier, *before);
	}
	u32_vec_make_set(earlier);
	g_hash_table_insert(search->earlier, GUINT_TO_POINTER(commit), earlier);
	vec_push(alone, commit);
	search->latest[commit] = alone;
}

static void find_events(u32_vec *out, const struct ref_scan *scan, const uint8_t *marks)
{
	struct event_search search = { scan->history, marks, g_hash_table_new(NULL, NULL),
				       g_ptr_array_new_with_free_func(free_set),
				       g_new0(const u32_vec *, scan->reachable->end) };
	commit_no commit = 0;

	while (commit < scan->reachable->end && !marks[commit])
		commit++;
	for (; commit < scan->reachable->end; commit++) {
		if (!past_has(scan->reachable, commit))
			continue;
		if (continues_run(&search, commit)) {
			search.latest[commit] = search.latest[commit - 1];
			continue;
		}
		search.latest[commit] = inherit(&search, history_commit(scan->history, commit));
		if (is_event(&search, commit)) {
			make_event(&search, commit);
			vec_push(out, commit);
		}
	}
	g_free(search.latest);
	g_ptr_array_unref(search.sets);
	g_hash_table_destroy(search.earlier);
}

static void list_events(event_vec *out, const struct ref_scan *scan, const uint8_t *marks)
{
	u32_vec events = { 0 };

	find_events(&events, scan, marks);
	g_qsort_with_data(events.at, (gint)events.len, sizeof(*events.at), commits_oldest_first,
			  scan->history);
	vec_each (number, &events) {
		const struct history_commit *commit = history_commit(scan->history, *number);

		vec_push(out, (struct range_event){ ref_scan_hash(scan, *number),
						    marks[*number] & IS_AFFECTED,
						    !commit->parent_count, commit->clock });
	}
	vec_release(&events);
}

static uint8_t mark_of(struct ruling ruling, bugborn_outcome least)
{
	return ruling.outcome >= least ? IS_AFFECTED : ruling.reason == REASON_FIXED ? IS_FIXED : 0;
}

/* Every commit is judged by the rule, so that a record's events and its versions cannot disagree.
 */
void add_events(bugborn_affected *affected, const struct release_evidence *evidence)
{
	const struct ref_scan *scan = evidence->scan;
	uint8_t *sure = g_new0(uint8_t, scan->reachable->end);
	uint8_t *possible = g_new0(uint8_t, scan->reachable->end);

	for (commit_no commit = 0; commit < scan->reachable->end; commit++) {
		struct release_facts facts;
		struct ruling ruling;

		if (!past_has(scan->reachable, commit))
			continue;
		facts = facts_at(evidence, commit);
		ruling = rule_on(&facts, evidence->risk);
		sure[commit] = mark_of(ruling, BUGBORN_AFFECTED);
		possible[commit] = mark_of(ruling, BUGBORN_POSSIBLY_AFFECTED);
	}
	vec_each (source, &evidence->bugs.sources) {
		if (!is_estimated_cause(evidence, source))
			continue;
		sure[source->commit] |= BRINGS_BUG;
		possible[source->commit] |= evidence->is_given ? BRINGS_BUG : 0;
	}
	list_events(&affected->events, scan, sure);
	list_events(&affected->possible_events, scan, possible);
	g_free(possible);
	g_free(sure);
}
