#include "versions/verdict.h"

static const char *const how_codes[] = {
	[HOW_ORIGINAL] = "ancestry", [HOW_NOTE] = "note",   [HOW_PATCH_ID] = "patch-id",
	[HOW_CONTENT] = "content",   [HOW_MERGE] = "merge", [HOW_NAMESAKE] = "subject",
	[HOW_REWRITE] = "rewrite",   [HOW_CUT] = "cut",	    [HOW_NONE] = NULL,
};

static const char *hash_of(const struct survey *survey, commit_no commit)
{
	if (commit == NONE)
		return NULL;
	return answer_keep(survey->answer,
			   oid_hex(&history_commit(survey->history, commit)->id).digits);
}

/* The more it ranks, the more it says that the bug is there. */
static int exposure(const struct standing *standing)
{
	if (standing->holds)
		return 4 - standing->is_doubtful;
	return standing->is_doubtful ? 2 : standing->held;
}

/* That of the introducing commit which says most of `commit`; NULL if none is known. */
static const struct standing *bug_at(const struct evidence *evidence, commit_no commit)
{
	const struct standing *worst = NULL;

	vec_each (bug, &evidence->bugs)
		if (!worst || exposure(spread_at(*bug, commit)) > exposure(worst))
			worst = spread_at(*bug, commit);
	return worst;
}

bool commit_is_affected(const struct evidence *evidence, commit_no commit)
{
	const struct standing *bug = bug_at(evidence, commit);

	return bug && bug->holds &&
	       !remedy_at(evidence->remedy, evidence->survey->history, commit).is_whole;
}

/* Verdicts */

static void describe(GString *out, const struct survey *survey, const struct standing *standing,
		     const char *what)
{
	static const char *const grounds[] = {
		[HOW_NOTE] = "its message says",
		[HOW_PATCH_ID] = "the same patch",
		[HOW_CONTENT] = "a like change",
		[HOW_NAMESAKE] = "has its subject",
		[HOW_REWRITE] = "rewrote the lines that it mends",
		[HOW_CUT] = "is cut off from its history",
	};
	struct sighting decider = standing->decider;
	const char *hash = hash_of(survey, decider.commit);

	if (decider.how == HOW_NONE)
		g_string_append_printf(out, "lacks %s", what);
	else if (sighting_is_doubt(&decider))
		g_string_append_printf(out, "seems to lack %s, but %.12s %s", what, hash,
				       grounds[decider.how]);
	else if (decider.how == HOW_ORIGINAL)
		g_string_append_printf(out, "has %s %.12s", what, hash);
	else if (decider.how == HOW_MERGE)
		g_string_append_printf(out, "merged %s in %.12s, but kept the old code", what,
				       hash);
	else
		g_string_append_printf(
			out, "has a %s of %s, %.12s (%s%s)", decider.undoes ? "revert" : "copy",
			what, hash, grounds[decider.how], decider.is_doubtful ? "; doubtful" : "");
}

/* Sets the reason, and returns the standing that it rests on. */
static const struct standing *explain(struct verdict_on_ref *verdict, GString *text,
				      const struct survey *survey, const struct standing *bug,
				      const struct standing *fix, struct cure cure)
{
	bool surely_lacks_bug = bug && !bug->holds && !bug->is_doubtful;
	bugborn_verdict *public = &verdict->public;

	if (cure.is_whole && !(cure.is_doubtful && surely_lacks_bug)) {
		public->reason = "fixed";
		public->doubtful = cure.is_doubtful;
		verdict->is_fixed = true;
		describe(text, survey, fix, "the fix");
		return fix;
	}
	if (!bug) {
		public->reason = "unknown";
		public->doubtful = true;
		g_string_append(text, "lacks the fix, but where the bug came in is unknown");
		return fix;
	}
	describe(text, survey, bug, "the bug");
	public->affected = bug->holds;
	public->doubtful = bug->is_doubtful || (bug->holds && cure.is_doubtful);
	if (!bug->holds) {
		public->reason = bug->held ? "bug-reverted" : "lacks-bug";
		verdict->is_fixed = bug->held;
		return bug;
	}
	public->reason = fix->held ? "fix-reverted" : cure.is_begun ? "fix-incomplete" : "has-bug";
	g_string_append(text, ", and ");
	describe(text, survey, fix, cure.is_begun && !fix->held ? "a part of the fix" : "the fix");
	if (cure.is_begun && !fix->held)
		g_string_append_printf(text, " (%.12s)", hash_of(survey, cure.part->patch->commit));
	return fix->decider.how == HOW_NONE ? bug : fix;
}

struct verdict_on_ref verdict_on(const struct evidence *evidence, const struct ref *ref)
{
	const struct survey *survey = evidence->survey;
	struct verdict_on_ref verdict = { { ref->name, hash_of(survey, ref->commit) } };
	struct cure cure = remedy_at(evidence->remedy, survey->history, ref->commit);
	GString *text = g_string_new("");
	const struct standing *ground =
		explain(&verdict, text, survey, bug_at(evidence, ref->commit),
			spread_at(cure.part, ref->commit), cure);

	verdict.public.text = answer_keep(survey->answer, text->str);
	verdict.cause = hash_of(survey, ground->decider.commit);
	verdict.how = how_codes[ground->decider.how];
	g_string_free(text, TRUE);
	return verdict;
}

/* Echoes and turns */

/* For items that start with a commit's number. */
static int oldest_first(gconstpointer a, gconstpointer b, gpointer history)
{
	commit_no first = *(const commit_no *)a, second = *(const commit_no *)b;

	return first == second ? 0 : history_newer(history, first, second) ? 1 : -1;
}

static struct echo echo_of(const struct survey *survey, const struct patch *patch,
			   const struct sighting *sighting)
{
	const struct history_commit *commit = history_commit(survey->history, sighting->commit);
	char *message = git_message(survey->repo->git, &commit->id);
	struct echo echo = {
		answer_describe(survey->answer, &commit->id, message, commit->committed),
		hash_of(survey, patch->commit),
		how_codes[sighting->how],
		patch->is_fix,
		sighting->undoes,
		sighting->is_doubtful,
	};

	g_free(message);
	return echo;
}

static void add_echoes_of(bugborn_affected *affected, const struct survey *survey,
			  const struct spread *spread)
{
	VEC(struct sighting) sightings = { 0 };

	vec_each (sighting, &spread->sightings)
		if (sighting->how != HOW_ORIGINAL && !sighting_is_doubt(sighting))
			vec_push(&sightings, *sighting);
	g_qsort_with_data(sightings.at, (gint)sightings.len, sizeof(*sightings.at), oldest_first,
			  survey->history);
	vec_each (sighting, &sightings)
		vec_push(&affected->echoes, echo_of(survey, spread->patch, sighting));
	vec_release(&sightings);
}

void add_echoes(bugborn_affected *affected, const struct evidence *evidence)
{
	vec_each (part, &evidence->remedy->parts)
		add_echoes_of(affected, evidence->survey, *part);
	vec_each (bug, &evidence->bugs)
		add_echoes_of(affected, evidence->survey, *bug);
}

enum {
	IS_AFFECTED = 1,
	IS_FIXED = 2,
	BRINGS_BUG = 4
};

/* `states` has those of the commit and its parents. */
static bool is_turn(const struct history *history, commit_no number, const uint8_t *states)
{
	const struct history_commit *commit = history_commit(history, number);
	unsigned any = 0, all = commit->parent_count ? IS_AFFECTED : 0;

	for (uint32_t i = 0; i < commit->parent_count; i++) {
		any |= states[history_parent(history, commit, i)];
		all &= states[history_parent(history, commit, i)];
	}
	if (states[number] & IS_AFFECTED)
		return !(any & IS_AFFECTED) || (states[number] & BRINGS_BUG);
	return all || (states[number] & ~any & IS_FIXED);
}

static uint8_t state_of(const struct evidence *evidence, commit_no commit)
{
	const struct standing *bug = bug_at(evidence, commit);

	if (remedy_at(evidence->remedy, evidence->survey->history, commit).is_whole)
		return IS_FIXED;
	return bug && bug->holds ? IS_AFFECTED : 0;
}

void add_turns(bugborn_affected *affected, const struct evidence *evidence)
{
	const struct survey *survey = evidence->survey;
	uint8_t *states = g_new0(uint8_t, survey->world->end);
	u32_vec turns = { 0 };

	vec_each (bug, &evidence->bugs)
		states[(*bug)->patch->commit] = BRINGS_BUG;
	for (commit_no commit = 0; commit < survey->world->end; commit++) {
		if (!past_has(survey->world, commit))
			continue;
		states[commit] |= state_of(evidence, commit);
		if (is_turn(survey->history, commit, states))
			vec_push(&turns, commit);
	}
	g_qsort_with_data(turns.at, (gint)turns.len, sizeof(*turns.at), oldest_first,
			  survey->history);
	vec_each (commit, &turns)
		vec_push(&affected->turns,
			 (struct turn){ hash_of(survey, *commit), states[*commit] & IS_AFFECTED });
	vec_release(&turns);
	g_free(states);
}
