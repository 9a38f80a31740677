#include "affected/evidence.h"

#include "base/error.h"

/* A cause that the fix declares is taken to be right 19 times in 20. */
static const double DECLARED_CAUSE = 0.95;

enum {
	MAX_GAP_WARNINGS = 10
};

const struct reach_event *bug_event_at(const struct release_evidence *evidence, commit_no commit)
{
	const struct reach_event *found = NULL;

	vec_each (index, &evidence->bugs.searched) {
		const struct bug_source *source = &evidence->bugs.sources.at[*index];
		const struct reach_event *event = reach_at(source->reach, commit);

		if (is_estimated_cause(evidence, source) && standing_has_arrived(event->standing) &&
		    (!found || found->standing != STANDING_HOLDS))
			found = event;
	}
	return found;
}

static bool has_bug(const struct release_evidence *evidence, commit_no commit)
{
	const struct reach_event *event = bug_event_at(evidence, commit);

	return event && event->standing == STANDING_HOLDS;
}

/* Gathering */

/* A commit that is cut off from its parents may have had the bug's commit among its ancestors. */
static void mark_histories(struct release_evidence *evidence, uint64_t *related)
{
	const struct past *reachable = evidence->scan->reachable;
	uint64_t *cut = bits_new(reachable->end);

	for (commit_no number = 0; number < reachable->end; number++) {
		const struct history_commit *commit = history_commit(reachable->history, number);
		bool is_related = past_has(evidence->fix->past, number);
		bool is_cut = !is_related && commit->gap != GAP_NONE;

		for (uint32_t i = 0; i < commit->parent_count; i++) {
			is_related |=
				bits_have(related, history_parent(reachable->history, commit, i));
			is_cut |= bits_have(cut, history_parent(reachable->history, commit, i));
		}
		vec_each (part, &evidence->fix->parts)
			is_related |= !commit->parent_count && oid_equal(&commit->id, &part->id);
		if (is_related)
			bits_add(related, number);
		if (is_cut)
			bits_add(cut, number);
		if (is_related && !is_cut)
			bits_add(evidence->with_history, number);
	}
	g_free(cut);
}

static void find_fix(struct release_evidence *evidence, const chain_vec *chains,
		     const u32_vec *bases)
{
	struct ref_scan *scan = evidence->scan;
	uint64_t *related = bits_new(scan->reachable->end);
	u32_vec tips = { 0 }, strangers = { 0 };

	evidence->with_history = bits_new(scan->reachable->end);
	mark_histories(evidence, related);
	vec_each (ref, &scan->refs) {
		vec_push(&tips, ref->commit);
		if (!bits_have(related, ref->commit))
			vec_push(&strangers, ref->commit);
	}
	vec_each (base, bases)
		if (*base != NONE)
			vec_push(&tips, *base);
	fix_set_find(&evidence->fix_set,
		     &(struct fix_search){ scan, evidence->fix, evidence->has_no_fix, chains, &tips,
					   &strangers });
	vec_release(&strangers);
	vec_release(&tips);
	g_free(related);
}

/* Skip a backport that adds the faulty code and its fix together: the branch never had the bug. */
static void list_unexplained_backports(struct release_evidence *evidence)
{
	vec_each (backport, &evidence->fix_set.backports) {
		if (has_bug(evidence, backport->parent) || has_bug(evidence, backport->commit))
			continue;
		vec_push(&evidence->backports,
			 (struct unexplained_backport){
				 *backport, past_new(evidence->scan->repo, &backport->parent, 1) });
	}
}

void evidence_gather(struct release_evidence *evidence, const chain_vec *chains,
		     const u32_vec *vouched, const u32_vec *bases)
{
	find_fix(evidence, chains, bases);
	bug_set_find(&evidence->bugs, evidence->scan, &evidence->fix_set, chains);
	list_unexplained_backports(evidence);
	evidence->vouched = past_new(evidence->scan->repo, vouched->at, vouched->len);
	evidence->events = g_new(struct reach_event, evidence->fix_set.parts.len);
}

void evidence_release(struct release_evidence *evidence)
{
	vec_each (backport, &evidence->backports)
		past_free(backport->branch);
	vec_release(&evidence->backports);
	g_free(evidence->events);
	g_free(evidence->with_history);
	past_free(evidence->vouched);
	fix_set_release(&evidence->fix_set);
	bug_set_release(&evidence->bugs);
}

/* The facts */

static commit_no declared_cause_behind(const struct bug_set *bugs, commit_no commit)
{
	vec_each (index, &bugs->searched) {
		const struct bug_source *source = &bugs->sources.at[*index];

		if (source->is_declared && bug_source_is_behind(bugs, source, commit))
			return source->commit;
	}
	return NONE;
}

/* The fix of the commit's own branch, or of a branch that had no candidate which the commit lacks.
 */
static commit_no backport_implicating(const struct release_evidence *evidence, commit_no commit)
{
	vec_each (item, &evidence->backports)
		if ((past_has(item->branch, commit) && !past_has(evidence->fix->past, commit)) ||
		    is_exposed_like(&evidence->bugs, commit, item->backport.parent))
			return item->backport.commit;
	return NONE;
}

struct grounds grounds_at(const struct release_evidence *evidence, commit_no commit)
{
	struct exposure exposure = exposure_at(&evidence->bugs, commit);
	bool has_code = false;

	vec_each (part, &evidence->fix_set.parts)
		has_code |= reach_at(*part, commit)->standing == STANDING_OLD_CODE;
	return (struct grounds){ exposure.candidates, evidence->bugs.unlisted, exposure.forerunners,
				 has_code };
}

static double probability_at(const struct release_evidence *evidence, commit_no commit,
			     const struct release_facts *facts)
{
	struct grounds grounds;
	double probability;

	if (evidence->is_given || !evidence->bugs.has_probabilities)
		return evidence->is_given && facts->has_bug ? 1 : -1;
	grounds = grounds_at(evidence, commit);
	probability = probability_of_bug(&grounds);
	return probability + (facts->declared_cause != NONE) * DECLARED_CAUSE * (1 - probability);
}

/* The faulty code came to the tree's own branch, as it came with the bug's commit to the fix's. */
static bool has_own_faulty_code(const struct release_evidence *evidence,
				const struct fix_state *fix)
{
	const struct reach *part = evidence->fix_set.parts.at[fix->part];

	if (fix->event.standing != STANDING_OLD_CODE || past_has(part->before, fix->event.commit) ||
	    fix->event.commit == NONE)
		return false;
	vec_each (index, &evidence->bugs.searched) {
		const struct bug_source *source = &evidence->bugs.sources.at[*index];

		if (is_estimated_cause(evidence, source) &&
		    reach_at(part, source->reach->patch->parent)->standing != STANDING_OLD_CODE)
			return true;
	}
	return false;
}

/* `evidence->events` has the tree's own. Without history, only the faulty code shows the bug. */
static struct release_facts facts_with(const struct release_evidence *evidence, commit_no commit,
				       bool base_lacks_fix)
{
	const struct reach_event *bug = bug_event_at(evidence, commit);
	struct release_facts facts = { fix_state_of(&evidence->fix_set, evidence->events),
				       commit != NONE && bits_have(evidence->with_history, commit),
				       bug && bug->standing == STANDING_HOLDS,
				       bug && bug->standing != STANDING_HOLDS,
				       .declared_cause = NONE,
				       NONE,
				       -1 };

	/* A folder that has the fix, though its base lacks it, was given it. */
	facts.fix.is_begun |= base_lacks_fix && facts.fix.is_whole;
	/* A tree that never had the lines which the fix removes may have the bug otherwise. */
	if (facts.has_history && evidence->fix_set.only_removes && facts.fix.is_whole &&
	    !facts.fix.is_begun)
		facts.fix = (struct fix_state){ .event = { NONE, .claim = NONE },
						.claimed.claim = NONE };
	/* With no fix, any change to the bug's code would count as a rewrite of it. */
	if (evidence->has_no_fix && facts.fix.event.standing == STANDING_REWRITTEN &&
	    facts.has_history)
		facts.fix.event.standing = STANDING_LACKS;
	if (!facts.has_history) {
		facts.has_bug |= facts.fix.event.standing == STANDING_OLD_CODE ||
				 facts.fix.event.standing == STANDING_REVERTED;
		return facts;
	}
	facts.has_bug |= !bug && has_own_faulty_code(evidence, &facts.fix);
	facts.is_vouched = evidence->is_given || past_has(evidence->vouched, commit) ||
			   (evidence->fix->good && past_has(evidence->fix->good, commit));
	facts.declared_cause = declared_cause_behind(&evidence->bugs, commit);
	facts.backport = facts.reverted_bug ? NONE : backport_implicating(evidence, commit);
	facts.probability = facts.fix.is_whole ? 0 : probability_at(evidence, commit, &facts);
	return facts;
}

struct release_facts facts_at(const struct release_evidence *evidence, commit_no commit)
{
	for (size_t i = 0; i < evidence->fix_set.parts.len; i++)
		evidence->events[i] = *reach_at(evidence->fix_set.parts.at[i], commit);
	return facts_with(evidence, commit, false);
}

static void warn_of_gaps(bugborn_answer *answer, const struct folder *folder,
			 const struct folder_reading *reading)
{
	for (size_t i = 0; i < MIN(reading->gaps.len, MAX_GAP_WARNINGS); i++)
		answer_warn(answer, "unread", NULL, "cannot search '%s' in '%s': %s",
			    reading->gaps.at[i].path, folder_path(folder),
			    reading->gaps.at[i].cause);
	if (reading->gaps.len > MAX_GAP_WARNINGS)
		answer_warn(answer, "unread", NULL, "cannot search %zu more paths in '%s'",
			    reading->gaps.len - MAX_GAP_WARNINGS, folder_path(folder));
}

struct release_facts facts_of_folder(const char **path, const struct release_evidence *evidence,
				     struct folder *folder, commit_no base)
{
	const struct fix_set *fix_set = &evidence->fix_set;
	const char **paths = g_new0(const char *, fix_set->parts.len);
	bool base_lacks_fix = base != NONE && !facts_at(evidence, base).fix.is_whole;
	struct release_facts facts;

	for (size_t i = 0; i < fix_set->parts.len; i++) {
		struct reach *part = fix_set->parts.at[i];
		struct folder_reading reading;
		struct tally tally;

		folder_read(&reading, folder, part->patch);
		tally = patch_tally(part->patch, reading.readings);
		evidence->events[i] = reach_of_tree(part, base, &tally);
		paths[i] = tally.places ? reading.paths[tally.worst_place] : NULL;
		warn_of_gaps(evidence->scan->answer, folder, &reading);
		folder_reading_release(&reading);
	}
	facts = facts_with(evidence, base, base_lacks_fix);
	*path = paths[facts.fix.part];
	g_free(paths);
	return facts;
}
