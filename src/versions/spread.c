#include "versions/spread.h"

#include "base/error.h"

/* What to ask of a commit. */
enum {
	ASK_CLAIM,
	ASK_COPY,
	ASK_REVERT,
	ASK_MERGE,
	QUESTIONS
};

/* A commit that may be a sighting. Passes are repeated, so what it was asked is remembered. */
struct suspect {
	struct sighting claim; /* What a note says that it is; HOW_NONE if none does. */
	struct sighting answers[QUESTIONS];
	bool is_asked[QUESTIONS];
	bool is_overruled; /* The claim comes from a note that says "reverts". */
	bool is_followed;  /* The notes that name it have been made claims. */
};

struct search {
	struct survey *survey;
	struct spread *spread;
	const struct patch *patch;
	const struct certainties *known;

	struct past *before; /* The patch's parent and its ancestors. */
	uint64_t *touching;  /* Commits that change the patch's paths. */
	uint64_t *claimed;
	GHashTable *suspects; /* From a commit's number. */
	GHashTable *unions;   /* From two standings' indexes to that of their union. */
	u32_vec barred;	      /* The set of commits whose sightings contradict what is known. */

	commit_no current;
	bool must_repeat; /* A note was followed to a commit that the pass had left behind. */
};

static bool is_sighted(struct sighting sighting)
{
	return sighting.how != HOW_NONE;
}

/* Standings */

static bool is_reverted(const struct spread *spread, const u32_vec *seen, uint32_t index)
{
	vec_each (other, seen) {
		const struct sighting *sighting = &spread->sightings.at[*other];

		if (sighting->undoes && *other > index &&
		    u32_set_has(&spread_at(spread, sighting->commit)->seen, index))
			return true;
	}
	return false;
}

static bool is_surer(const struct history *history, struct sighting a, struct sighting b)
{
	if (!is_sighted(b) || a.is_doubtful != b.is_doubtful)
		return !is_sighted(b) || b.is_doubtful;
	return a.how != b.how ? a.how < b.how : history_newer(history, b.commit, a.commit);
}

static void decide(struct standing *standing, const struct search *search)
{
	const struct history *history = search->survey->history;
	struct sighting applied = { NONE, HOW_NONE }, reverted = applied, doubt = applied;

	vec_each (index, &standing->seen) {
		struct sighting sighting = search->spread->sightings.at[*index];
		struct sighting *last = sighting.undoes ? &reverted : &doubt;

		if (sighting.undoes || sighting_is_doubt(&sighting)) {
			if (!is_sighted(*last) ||
			    history_newer(history, sighting.commit, last->commit))
				*last = sighting;
		} else if (is_surer(history, sighting, applied) &&
			   !is_reverted(search->spread, &standing->seen, *index)) {
			applied = sighting;
		}
	}
	standing->holds = is_sighted(applied);
	standing->held = standing->holds || is_sighted(reverted);
	standing->decider = standing->holds ? applied : standing->held ? reverted : doubt;
	standing->is_doubtful = standing->decider.is_doubtful;
}

static void add_all(u32_vec *out, const u32_vec *items)
{
	vec_each (item, items)
		vec_push(out, *item);
}

static uint32_t union_of(struct search *search, uint32_t a, uint32_t b)
{
	struct spread *spread = search->spread;
	uint64_t pair = (uint64_t)MIN(a, b) << 32 | MAX(a, b);
	struct standing both = { 0 };
	uint32_t index;

	if (a == b || !a || !b)
		return MAX(a, b);
	index = GPOINTER_TO_UINT(g_hash_table_lookup(search->unions, &pair));
	if (index)
		return index;
	add_all(&both.seen, &spread->standings.at[a].seen);
	add_all(&both.seen, &spread->standings.at[b].seen);
	u32_vec_make_set(&both.seen);

	/* Most often the later set holds the earlier. */
	index = MAX(a, b);
	if (both.seen.len > spread->standings.at[index].seen.len) {
		index = spread->standings.len;
		decide(&both, search);
		vec_push(&spread->standings, both);
	} else {
		vec_release(&both.seen);
	}
	g_hash_table_insert(search->unions, g_memdup2(&pair, sizeof(pair)),
			    GUINT_TO_POINTER(index));
	return index;
}

static void add_sighting(struct search *search, struct sighting sighting)
{
	struct spread *spread = search->spread;
	struct standing standing = { 0 };

	add_all(&standing.seen, &spread_at(spread, sighting.commit)->seen);
	vec_push(&standing.seen, (uint32_t)spread->sightings.len);
	vec_push(&spread->sightings, sighting);
	decide(&standing, search);
	spread->standing_of[sighting.commit] = spread->standings.len;
	vec_push(&spread->standings, standing);
}

static void forget_standings(struct spread *spread)
{
	vec_each (standing, &spread->standings)
		vec_release(&standing->seen);
	spread->standings.len = spread->sightings.len = 0;
}

/* Notes */

static struct suspect *suspect_of(struct search *search, commit_no commit)
{
	struct suspect *suspect = g_hash_table_lookup(search->suspects, GUINT_TO_POINTER(commit));

	if (!suspect) {
		suspect = g_new0(struct suspect, 1);
		suspect->claim.how = HOW_NONE;
		g_hash_table_insert(search->suspects, GUINT_TO_POINTER(commit), suspect);
	}
	return suspect;
}

/* A revert's message may quote the notes of what it reverts, so "reverts" overrules them. */
static void claim(struct search *search, struct sighting claim, bool overrules)
{
	struct suspect *suspect = suspect_of(search, claim.commit);
	const struct sighting *known = &suspect->claim;

	if (is_sighted(*known) &&
	    (known->undoes == claim.undoes ? claim.is_doubtful || !known->is_doubtful
					   : !overrules || suspect->is_overruled))
		return;
	suspect->is_overruled |= overrules;
	suspect->claim = claim;
	suspect->is_asked[ASK_CLAIM] = suspect->is_followed = false;
	bits_add(search->claimed, claim.commit);
	search->must_repeat |= claim.commit <= search->current;
}

/* Make claims of the notes that name `stem`, which is what `named` is. */
static void follow_notes(struct search *search, struct stem stem, struct sighting named,
			 bool is_change_id)
{
	vec_each (note, &search->survey->notes) {
		bool reverts = note->kind == NOTE_REVERTS;

		if (stem_matches(stem_of_note(note), stem) && note->commit != named.commit &&
		    (note->kind == NOTE_CHANGE_ID) == is_change_id)
			claim(search,
			      (struct sighting){ note->commit, HOW_NOTE, named.undoes != reverts,
						 named.is_doubtful },
			      reverts);
	}
}

static void follow_source(struct search *search, struct stem source)
{
	const struct past *world = search->survey->world;
	struct sighting original = { search->patch->commit };

	follow_notes(search, source, original, false);
	for (commit_no commit = 0; commit < world->end; commit++)
		if (past_has(world, commit) &&
		    stem_matches(stem_of_oid(&history_commit(world->history, commit)->id), source))
			claim(search, (struct sighting){ commit, HOW_NOTE }, false);
}

/* The patch may itself be a backport. If it names several sources, each is only a part of it. */
static void follow_own_notes(struct search *search)
{
	struct sighting original = { search->patch->commit };
	const struct note *source = NULL;
	size_t sources = 0;

	vec_each (note, &search->survey->notes) {
		if (note->commit == original.commit && note->kind == NOTE_CHANGE_ID)
			follow_notes(search, stem_of_note(note), original, true);
		if (note->commit == original.commit && note->kind == NOTE_COPIES) {
			source = note;
			sources++;
		}
	}
	if (sources == 1)
		follow_source(search, stem_of_note(source));
}

/* The pass */

static struct sighting ask(struct search *search, commit_no commit, int question)
{
	struct suspect *suspect = suspect_of(search, commit);
	struct sighting *answer = &suspect->answers[question];
	struct survey *survey = search->survey;

	if (suspect->is_asked[question])
		return *answer;
	suspect->is_asked[question] = true;
	if (question == ASK_CLAIM)
		*answer = sight_claim(survey, search->patch, suspect->claim);
	else if (question == ASK_COPY) /* What led up to a patch often resembles it. */
		*answer =
			sight_copy(survey, search->patch, commit, past_has(search->before, commit));
	else if (question == ASK_REVERT)
		*answer = sight_revert(survey, search->patch, commit);
	else
		*answer = sight_hollow_merge(survey, search->patch, commit);
	return *answer;
}

/* Whether the patch, or its revert, may lie in the history that a commit is cut off from. */
static bool hides_history(const struct search *search, const struct history_commit *commit)
{
	const struct patch *patch = search->patch;

	return commit->gap != GAP_NONE && patch->commit != NONE &&
	       !past_has(search->before, search->current) &&
	       commit->committed >=
		       history_commit(search->survey->history, patch->commit)->authored;
}

static struct sighting sight_by_content(struct search *search, const struct history_commit *commit,
					const struct standing *inherited)
{
	const struct history *history = search->survey->history;
	commit_no number = search->current;
	bool touches = bits_have(search->touching, number);
	struct sighting sighting = { number, HOW_NONE };

	if (!inherited->holds || inherited->is_doubtful) {
		if (touches || commit_is_namesake(search->survey, search->patch, number))
			sighting = ask(search, number, ASK_COPY);
		if (inherited->holds && sighting.is_doubtful)
			sighting.how = HOW_NONE;
	}
	if (is_sighted(sighting) || !inherited->holds)
		return sighting;
	if (!spread_at(search->spread, history_parent(history, commit, 0))->holds)
		return ask(search, number, ASK_MERGE);
	return touches ? ask(search, number, ASK_REVERT) : sighting;
}

static struct sighting sight(struct search *search, const struct history_commit *commit)
{
	commit_no number = search->current;
	const struct standing *inherited = spread_at(search->spread, number);
	struct sighting sighting = { number, HOW_NONE };

	if (number == search->patch->commit)
		return (struct sighting){ number, HOW_ORIGINAL };
	if (bits_have(search->claimed, number))
		sighting = ask(search, number, ASK_CLAIM);
	if (!is_sighted(sighting))
		sighting = sight_by_content(search, commit, inherited);
	if (!is_sighted(sighting) && hides_history(search, commit))
		return (struct sighting){ number, HOW_CUT, .is_doubtful = true };
	if (is_sighted(sighting) &&
	    (u32_set_has(&search->barred, number) ||
	     (sighting.undoes &&
	      (!inherited->holds || u32_set_has(&search->known->no_reverts, number)))))
		sighting.how = HOW_NONE;
	return sighting;
}

static void visit(struct search *search)
{
	const struct history *history = search->survey->history;
	const struct history_commit *commit = history_commit(history, search->current);
	uint32_t *standing_of = search->spread->standing_of, inherited = 0;
	struct sighting sighting;
	struct suspect *suspect;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		inherited = union_of(search, inherited,
				     standing_of[history_parent(history, commit, i)]);
	standing_of[search->current] = inherited;
	sighting = sight(search, commit);
	if (!is_sighted(sighting))
		return;
	add_sighting(search, sighting);
	suspect = suspect_of(search, search->current);
	if (!suspect->is_followed && sighting.how < HOW_MERGE) {
		suspect->is_followed = true;
		follow_notes(search, stem_of_oid(&commit->id), sighting, false);
	}
}

static bool pass(struct search *search)
{
	const struct past *world = search->survey->world;

	forget_standings(search->spread);
	vec_push(&search->spread->standings, (struct standing){ .decider = { NONE, HOW_NONE } });
	g_hash_table_remove_all(search->unions);
	search->must_repeat = false;
	for (search->current = 0; search->current < world->end; search->current++) {
		if (bits_have(search->touching, search->current) &&
		    query_is_canceled(search->survey->query))
			return false;
		if (past_has(world, search->current))
			visit(search);
	}
	return true;
}

/* Bar the applications, or else the reverts, behind a standing that cannot be true. */
static void bar_sightings(struct search *search, const struct standing *standing, bool reverts)
{
	vec_each (index, &standing->seen) {
		const struct sighting *sighting = &search->spread->sightings.at[*index];

		if (sighting->undoes == reverts && !sighting_is_doubt(sighting))
			vec_push(&search->barred, sighting->commit);
	}
	u32_vec_make_set(&search->barred);
}

/* Returns whether it barred any. What notes claimed on their account is then void too. */
static bool bar_contradictions(struct search *search)
{
	const struct standing *parent = spread_at(search->spread, search->patch->parent);
	size_t barred = search->barred.len;

	if (parent->holds)
		bar_sightings(search, parent, false);
	vec_each (holder, &search->known->holders)
		if (!spread_at(search->spread, *holder)->holds)
			bar_sightings(search, spread_at(search->spread, *holder), true);
	return search->barred.len > barred;
}

static bool settle(struct search *search)
{
	size_t words = search->survey->world->end / 64 + 1;

	do {
		g_hash_table_remove_all(search->suspects);
		memset(search->claimed, 0, words * sizeof(*search->claimed));
		follow_own_notes(search);
		do {
			if (!pass(search))
				return false;
		} while (search->must_repeat);
	} while (bar_contradictions(search));
	return true;
}

static uint64_t *commits_touching(struct past *world, const u32_vec *paths)
{
	uint64_t *bits = g_new0(uint64_t, world->end / 64 + 1);

	vec_each (path, paths) {
		const u32_vec *log = past_log(world, *path);

		vec_each (change, log)
			bits_add(bits, history_change(world->history, *change)->commit);
	}
	return bits;
}

bugborn_status spread_find(struct spread **out, struct survey *survey, struct patch *patch,
			   const struct certainties *known, bugborn_error *err)
{
	struct spread *spread = g_new0(struct spread, 1);
	struct search search = {
		survey,
		spread,
		patch,
		known,
		past_new(survey->repo, &patch->parent, patch->parent != NONE),
		commits_touching(survey->world, &patch->paths),
		g_new0(uint64_t, survey->world->end / 64 + 1),
		g_hash_table_new_full(NULL, NULL, NULL, g_free),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
	};

	spread->patch = patch;
	spread->standing_of = g_new0(uint32_t, survey->world->end);
	*out = settle(&search) ? g_steal_pointer(&spread) : NULL;

	spread_free(spread);
	vec_release(&search.barred);
	g_hash_table_destroy(search.unions);
	g_hash_table_destroy(search.suspects);
	g_free(search.claimed);
	g_free(search.touching);
	past_free(search.before);
	return *out ? BUGBORN_OK : error_fail(err, BUGBORN_ECANCELED, "stopped");
}

void spread_free(struct spread *spread)
{
	if (!spread)
		return;
	forget_standings(spread);
	vec_release(&spread->standings);
	vec_release(&spread->sightings);
	g_free(spread->standing_of);
	patch_free(spread->patch);
	g_free(spread);
}
