#include "change/reach.h"

#include "base/error.h"
#include "change/copy.h"
#include "change/names.h"
#include "message/citation.h"

/* These bound only the search for the very commit at which a standing changed between two refs. */
enum {
	MAX_PASSES = 8,
	PROBES_PER_PASS = 3
};

struct reach_search;

/* Make `event`, which starts as the inherited one, that of its commit. False if nothing changes. */
typedef bool reach_step(struct reach_search *search, struct reach_event *event);

struct reach_search {
	struct reach *reach;
	struct patch *patch;
	struct matcher *matcher;
	reach_step *step;

	uint64_t *touching; /* The commits that change a file at one of the patch's names. */
	uint64_t *probes;   /* Those whose files are read, whatever they inherit. */
	u32_vec attempts;   /* The set of those that name the patch's CVE, which excuses nothing. */
	u32_vec surprises;  /* Probes that differ from what they inherit, and may not be the cause.
			     */
	u32_vec earlier_blobs; /* A set of the hashes of its files' versions before the patch. */
	uint32_t needed;       /* For a bug. */
};

static commit_no parent_of(const struct reach_search *search, commit_no commit, uint32_t index)
{
	const struct history_commit *entry = history_commit(search->matcher->history, commit);

	return index < entry->parent_count ? history_parent(search->matcher->history, entry, index)
					   : NONE;
}

static enum matched_by how_matched(const struct reach_search *search, commit_no commit,
				   bool reverts)
{
	const struct copy_claim *claim = claims_find(&search->reach->claims, commit);

	if (claim && !claim->is_source && claim->reverts == reverts)
		return MATCH_NOTE;
	return commit_has_patch_id(search->patch, commit, reverts) ? MATCH_PATCH_ID : MATCH_CONTENT;
}

static bool arrive(struct reach_search *search, struct reach_event *event, enum matched_by how)
{
	*event = (struct reach_event){ event->commit, STANDING_HOLDS, how, .claim = NONE,
				       .arrival = search->reach->events.len };
	return true;
}

/* A fix */

/*
 * A commit that says it is a copy may be adapted, so what it leaves at a place that it changes is
 * fixed code, and what it replaces is faulty. For a revert it is the other way round.
 */
static void learn_from_claim(struct reach_search *search, struct copy_claim claim)
{
	struct reading *after = patch_read(search->patch, claim.commit);
	struct reading *before = patch_read(search->patch, parent_of(search, claim.commit, 0));

	for (uint32_t i = 0; i < search->patch->places; i++) {
		if (after[i].print == before[i].print || before[i].state == PLACE_UNREAD)
			continue;
		patch_learn(search->patch, i, after[i].print,
			    claim.reverts ? PLACE_LEANING : PLACE_FIXED);
		if (!claim.reverts && before[i].state == PLACE_OTHER)
			patch_learn(search->patch, i, before[i].print, PLACE_LEANING);
	}
	g_free(before);
	g_free(after);
}

/*
 * A fix that was lost as a whole stays lost, however its code is rewritten, until the lost place is
 * fixed again. If the rest of the fix held, it is enough that the place has been reworked since.
 */
static enum standing standing_after_arrival(struct reach_event *event, const struct tally *tally,
					    bool has_place_back)
{
	if (tally->worst == PLACE_UNREAD && event->standing < STANDING_LOST)
		return STANDING_HOLDS_UNREAD;
	if (tally->worst < PLACE_LEANING)
		return event->is_all_lost && !has_place_back
			       ? tally->places ? STANDING_LOST : event->standing
			       : STANDING_HOLDS;
	event->place = event->standing < STANDING_LOST ? tally->worst_place : event->place;
	event->is_all_lost |= !tally->states[PLACE_FIXED] && !tally->states[PLACE_OTHER];
	return tally->states[PLACE_FAULTY] == tally->places ? STANDING_REVERTED : STANDING_LOST;
}

/* `forked` is the tally where the tree's branch left the patch's history; NULL if it never did. */
static enum standing standing_before_arrival(const struct tally *tally, const struct tally *forked)
{
	if (tally_is_whole(tally))
		return STANDING_NEW_CODE;
	if (tally->worst >= PLACE_UNREAD)
		return tally->worst == PLACE_FAULTY ? STANDING_OLD_CODE : STANDING_UNREAD;
	if (forked && !forked->worst && tally->worst > PLACE_FIXED)
		return STANDING_LEANING;
	if (!forked || (tally->worst == PLACE_LEANING) == (forked->worst >= PLACE_LEANING))
		return STANDING_LACKS;
	return tally->worst == PLACE_LEANING ? STANDING_LEANING
	       : tally->has_file	     ? STANDING_REWRITTEN
					     : STANDING_LACKS;
}

static struct tally tally_at_fork(const struct reach *reach, commit_no commit)
{
	while (commit != NONE && !past_has(reach->before, commit))
		commit = history_first_parent(reach->before->history, commit);
	return patch_tally_at(reach->patch, commit, READ_TO_FAULTY);
}

/* A file is again just as it was at some time before the fix, and does not have the fixed code. */
static bool has_earlier_version(struct reach_search *search, commit_no commit,
				const struct reading *readings)
{
	vec_each (file, &search->patch->files) {
		bool is_fixed = true;
		struct oid blob;

		for (uint32_t place = file->first; place < file->first + file->count; place++)
			is_fixed &= readings[place].state == PLACE_FIXED ||
				    bits_have(search->patch->ignored, place);
		if (!is_fixed &&
		    matcher_blob(&blob, search->matcher, commit, file->names.at[0].path,
				 file->names.at[0].number) &&
		    u32_set_has(&search->earlier_blobs, oid_hash(&blob)))
			return true;
	}
	return false;
}

/* The commit takes the fix away by its own word, or keeps it out of a merge, whatever it leaves. */
static enum matched_by way_of_dropping(struct reach_search *search, commit_no commit,
				       const struct tally *tally)
{
	const struct copy_claim *claim = claims_find(&search->reach->claims, commit);
	commit_no first = parent_of(search, commit, 0);
	bool is_merged = !standing_has_arrived(reach_at(search->reach, first)->standing);
	bool is_same;

	if (tally_is_whole(tally) || !(is_merged ? tally->worst : claim && claim->reverts))
		return MATCH_NONE;
	is_same = patch_tally_at(search->patch, first, READ_ALL).print == tally->print;
	if (is_merged)
		return is_same ? MATCH_MERGE : MATCH_NONE;
	/* A change of a file's mode has no place, so only the note can tell. */
	return !is_same || !tally->places ? MATCH_NOTE : MATCH_NONE;
}

static bool step_after_arrival(struct reach_search *search, struct reach_event *event)
{
	const struct copy_claim *claim = claims_find(&search->reach->claims, event->commit);
	const struct reach_event inherited = *event;
	struct reading *readings = patch_read(search->patch, event->commit);
	struct tally tally = patch_tally(search->patch, readings);
	enum matched_by dropping = way_of_dropping(search, event->commit, &tally);
	bool was_lost = inherited.standing >= STANDING_LOST;
	bool is_back = was_lost && (tally.places ? readings[event->place].state == PLACE_FIXED
						 : claim && !claim->reverts);

	if (tally.worst < PLACE_LEANING &&
	    (dropping || has_earlier_version(search, event->commit, readings)))
		tally.worst = PLACE_LEANING;
	g_free(readings);
	event->standing = standing_after_arrival(event, &tally, is_back);
	event->is_all_lost |= dropping != MATCH_NONE;
	if (event->standing == STANDING_HOLDS && was_lost &&
	    (inherited.is_all_lost || tally_is_whole(&tally)))
		return arrive(search, event, how_matched(search, event->commit, false));
	if (event->standing >= STANDING_LOST && event->standing != inherited.standing)
		event->how = dropping ? dropping : how_matched(search, event->commit, true);
	/* Amid other work, the old code may have come back because the fix is no longer needed. */
	if (event->standing == STANDING_REVERTED && event->how != MATCH_NOTE &&
	    event->how != MATCH_PATCH_ID)
		event->standing = STANDING_LOST;
	return event->standing != inherited.standing || event->is_all_lost != inherited.is_all_lost;
}

/* Deleted files count as fixed only for the commit that deletes them. */
static bool completes_fix(struct reach_search *search, commit_no commit, const struct tally *tally)
{
	bool is_whole = tally_is_whole(tally);

	if (!is_whole && !(tally->deleted && tally->deleted == tally->places))
		return false;
	for (uint32_t i = 0; parent_of(search, commit, i) != NONE; i++) {
		struct tally earlier =
			patch_tally_at(search->patch, parent_of(search, commit, i), READ_TO_FAULTY);

		if (is_whole ? tally_is_whole(&earlier) : earlier.worst != PLACE_FAULTY)
			return false;
	}
	return is_whole || parent_of(search, commit, 0) != NONE;
}

/* A change that is no probe is only asked whether it brings the fix, which one file can deny. */
static bool step_before_arrival(struct reach_search *search, struct reach_event *event)
{
	const struct copy_claim *claim = claims_find(&search->reach->claims, event->commit);
	bool is_aside = !past_has(search->reach->before, event->commit);
	bool is_claimed = is_aside && claim && !claim->reverts && !claim->is_source;
	bool is_probe = bits_have(search->probes, event->commit);
	struct tally tally = patch_tally_at(search->patch, event->commit,
					    is_claimed ? READ_ALL
					    : is_probe ? READ_TO_FAULTY
						       : READ_TO_UNFIXED),
		     forked;
	enum standing inherited = event->standing;

	if (is_aside && completes_fix(search, event->commit, &tally))
		return arrive(search, event, how_matched(search, event->commit, false));
	if (!is_probe)
		return false;
	is_aside &= tally.worst < PLACE_UNREAD;
	is_claimed |= is_aside && u32_set_has(&search->attempts, event->commit);
	if (is_aside)
		forked = tally_at_fork(search->reach, event->commit);
	event->standing = standing_before_arrival(&tally, is_aside ? &forked : NULL);
	if (is_claimed || (claim && claim->reverts && event->claim != NONE)) {
		event->claim = is_claimed ? event->commit : NONE;
		event->is_weakened = tally.worst == PLACE_WEAKENED;
		return true;
	}
	return event->standing != inherited;
}

static bool step_fix(struct reach_search *search, struct reach_event *event)
{
	commit_no commit = event->commit;
	bool has_arrived = standing_has_arrived(event->standing);
	bool is_cause =
		has_arrived
			? !standing_has_arrived(
				  reach_at(search->reach, parent_of(search, commit, 0))->standing)
			: bits_have(search->touching, commit) &&
				  !past_has(search->reach->before, commit);

	if (!is_cause && !bits_have(search->probes, commit))
		return false;
	if (!(has_arrived ? step_after_arrival : step_before_arrival)(search, event))
		return false;
	if (!is_cause || !standing_has_arrived(event->standing))
		vec_push(&search->surprises, commit);
	return true;
}

struct reach_event reach_of_tree(const struct reach *reach, commit_no base,
				 const struct tally *tally)
{
	struct reach_event event = *reach_at(reach, base);
	struct tally forked = tally_at_fork(reach, base);
	enum standing inherited = event.standing;

	/* No history makes the very faulty code any less so. */
	if (standing_has_arrived(event.standing) && tally->worst != PLACE_FAULTY)
		event.standing = standing_after_arrival(&event, tally, tally_is_whole(tally));
	else
		event.standing = standing_before_arrival(tally, &forked);
	if (base == NONE && event.standing < STANDING_OLD_CODE &&
	    tally->states[PLACE_LEANING] + tally->states[PLACE_ABSENT] < tally->places)
		event.standing =
			tally->worst == PLACE_LEANING ? STANDING_LEANING : STANDING_REWRITTEN;
	if (event.standing != inherited)
		event = (struct reach_event){ NONE, event.standing, .claim = event.claim,
					      event.is_weakened, event.arrival };
	return event;
}

/* A bug */

static bool has_old_code_back(struct reach_search *search, commit_no commit)
{
	struct tally tally = patch_tally_at(search->patch, commit, READ_ALL);

	return tally.places &&
	       tally.states[PLACE_FAULTY] + tally.states[PLACE_ABSENT] == tally.places;
}

static bool has_new_code(struct reach_search *search, commit_no commit)
{
	return search->needed != NONE &&
	       patch_tally_at(search->patch, commit, READ_ALL).states[PLACE_FIXED] >=
		       search->needed;
}

static bool step_bug(struct reach_search *search, struct reach_event *event)
{
	commit_no commit = event->commit;
	const struct copy_claim *claim = bits_have(search->probes, commit)
						 ? claims_find(&search->reach->claims, commit)
						 : NULL;

	if (event->standing == STANDING_HOLDS) {
		if (!claim || !claim->reverts || !has_old_code_back(search, commit))
			return false;
		*event = (struct reach_event){ commit, STANDING_REVERTED, MATCH_NOTE, .claim = NONE,
					       .arrival = event->arrival };
		return true;
	}
	if (past_has(search->reach->before, commit))
		return false;
	if (claim && !claim->reverts && !claim->is_source)
		return arrive(search, event, MATCH_NOTE);
	return bits_have(search->touching, commit) && has_new_code(search, commit) &&
	       !has_new_code(search, parent_of(search, commit, 0)) &&
	       arrive(search, event, how_matched(search, commit, false));
}

/* The pass */

/* At a merge the patch's arrival counts for more than its absence, and else the later event. */
static uint32_t merge_events(const struct reach *reach, uint32_t first, uint32_t second)
{
	const struct reach_event *a = &reach->events.at[first], *b = &reach->events.at[second];

	if (first == second || !first || !second)
		return MAX(first, second);
	if (standing_has_arrived(a->standing) != standing_has_arrived(b->standing))
		return standing_has_arrived(a->standing) ? first : second;
	if (a->standing == b->standing && (a->how == MATCH_ORIGINAL || b->how == MATCH_ORIGINAL))
		return a->how == MATCH_ORIGINAL ? first : second;
	return history_newer(reach->before->history, a->commit, b->commit) ? first : second;
}

static void visit(struct reach_search *search, commit_no number)
{
	const struct history *history = search->matcher->history;
	const struct history_commit *commit = history_commit(history, number);
	struct reach *reach = search->reach;
	struct reach_event event;
	uint32_t index = 0;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		index = merge_events(reach, index,
				     reach->event_of[history_parent(history, commit, i)]);
	reach->event_of[number] = index;
	if (commit->parent_count < 2 && !bits_have(search->touching, number) &&
	    !bits_have(search->probes, number))
		return;
	event = reach->events.at[index];
	event.commit = number;
	if (number == search->patch->commit
		    ? arrive(search, &event, MATCH_ORIGINAL)
		    : !query_is_canceled(search->matcher->query) && search->step(search, &event)) {
		reach->event_of[number] = reach->events.len;
		vec_push(&reach->events, event);
	}
}

static void mark_touching(struct reach_search *search)
{
	u32_vec paths = { 0 };

	patch_list_paths(&paths, search->patch);
	vec_each (path, &paths)
		vec_each (change, past_log(search->matcher->past, *path))
			bits_add(search->touching,
				 history_change(search->matcher->history, *change)->commit);
	vec_release(&paths);
}

static void pass(struct reach_search *search)
{
	const struct past *past = search->matcher->past;

	mark_touching(search);
	search->surprises.len = search->reach->events.len = 0;
	vec_push(&search->reach->events, (struct reach_event){ NONE, .claim = NONE });
	for (commit_no commit = 0; commit < past->end; commit++)
		if (past_has(past, commit))
			visit(search, commit);
}

/* Probe some of the changes between a surprise and the probes before it. False if there is none. */
static bool probe_before(struct reach_search *search, commit_no surprise, uint64_t *seen)
{
	u32_vec pending = { 0 }, changes = { 0 };
	bool has_any;

	for (vec_push(&pending, surprise); pending.len;) {
		commit_no commit = pending.at[--pending.len], parent;

		for (uint32_t i = 0; (parent = parent_of(search, commit, i)) != NONE; i++) {
			if (bits_have(seen, parent) || bits_have(search->probes, parent) ||
			    reach_at(search->reach, parent)->commit == parent ||
			    search->reach->event_of[parent] !=
				    search->reach->event_of[parent_of(search, surprise, 0)])
				continue;
			bits_add(seen, parent);
			vec_push(&pending, parent);
			if (bits_have(search->touching, parent))
				vec_push(&changes, parent);
		}
	}
	history_sort_newest_first(search->matcher->history, &changes);
	for (size_t i = 1; i <= PROBES_PER_PASS && changes.len; i++)
		bits_add(search->probes, changes.at[i * changes.len / (PROBES_PER_PASS + 1)]);
	has_any = changes.len;
	vec_release(&changes);
	vec_release(&pending);
	return has_any;
}

static bool probe_before_surprises(struct reach_search *search)
{
	uint64_t *seen = bits_new(search->matcher->past->end);
	bool has_any = false;

	history_sort_newest_first(search->matcher->history, &search->surprises);
	vec_each (surprise, &search->surprises)
		has_any |= probe_before(search, *surprise, seen);
	g_free(seen);
	return has_any;
}

/* A copy that was found by its content may have copies and reverts that name it. */
static bool follow_arrivals(struct reach_search *search)
{
	struct claims *claims = &search->reach->claims;
	bool has_new = false;

	vec_each (event, &search->reach->events) {
		size_t known = claims->all.len;

		if (!event_is_arrival(search->reach, event) || claims_find(claims, event->commit))
			continue;
		claims_add_source(claims, search->matcher, event->commit);
		has_new |= claims->all.len > known + 1;
	}
	return has_new;
}

/* Probe the commits that have made a claim since the first `known`. */
static size_t take_claims(struct reach_search *search, size_t known)
{
	const struct claims *claims = &search->reach->claims;

	for (; known < claims->all.len; known++) {
		struct copy_claim claim = claims->all.at[known];

		if (!past_has(search->matcher->past, claim.commit))
			continue;
		bits_add(search->probes, claim.commit);
		if (search->step == step_fix && !claim.is_source)
			learn_from_claim(search, claim);
	}
	return known;
}

static struct reach_search search_open(struct patch *patch, reach_step *step)
{
	struct matcher *matcher = patch->matcher;
	struct reach *reach = g_new(struct reach, 1);

	*reach = (struct reach){
		patch, past_new(matcher->reader->repo, &patch->parent, patch->parent != NONE),
		.event_of = g_new0(uint32_t, matcher->past->end)
	};
	if (patch->commit != NONE) {
		claims_add_source(&reach->claims, matcher, patch->commit);
		claims_add_relatives(&reach->claims, matcher, patch->commit);
	}
	return (struct reach_search){ reach,
				      patch,
				      matcher,
				      step,
				      bits_new(matcher->past->end),
				      bits_new(matcher->past->end) };
}

static struct reach *search_close(struct reach_search *search)
{
	vec_release(&search->earlier_blobs);
	vec_release(&search->surprises);
	vec_release(&search->attempts);
	g_free(search->probes);
	g_free(search->touching);
	return search->reach;
}

/* A ref that shows the old code is settled already, wherever the rest of it has moved. */
static bool follow_moves(struct reach_search *search, const u32_vec *refs)
{
	u32_vec later = { 0 };
	bool has_added;

	vec_each (ref, refs)
		if (!past_has(search->reach->before, *ref) &&
		    reach_at(search->reach, *ref)->standing != STANDING_OLD_CODE)
			vec_push(&later, *ref);
	has_added = patch_follow_moves(search->patch, &later, search->reach->before);
	vec_release(&later);
	return has_added;
}

/* The index shows for nothing where a file goes back to one of its versions from before the fix. */
static void probe_returns(struct reach_search *search)
{
	const struct history *history = search->matcher->history;
	u32_vec paths = { 0 };

	patch_list_paths(&paths, search->patch);
	vec_each (path, &paths)
		vec_each (change, past_log(search->reach->before, *path))
			if (!oid_is_zero(&history_change(history, *change)->blob))
				vec_push(&search->earlier_blobs,
					 oid_hash(&history_change(history, *change)->blob));
	u32_vec_make_set(&search->earlier_blobs);
	vec_each (path, &paths)
		vec_each (number, past_log(search->matcher->past, *path)) {
			const struct change *change = history_change(history, *number);

			if (!past_has(search->reach->before, change->commit) &&
			    u32_set_has(&search->earlier_blobs, oid_hash(&change->blob)))
				bits_add(search->probes, change->commit);
		}
	vec_release(&paths);
}

/* The first CVE that the commit's message names, or NULL. The caller frees it. */
static char *cve_of(const struct history *history, commit_no commit)
{
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	struct span id = citation_cve(span_of(message));
	char *copy = id.len ? g_ascii_strup(id.at, id.len) : NULL;

	g_free(message);
	return copy;
}

/* A branch may mend the same vulnerability in a way of its own, and name no commit. */
static void probe_attempts(struct reach_search *search)
{
	const struct history *history = search->matcher->history;
	char *own = search->patch->commit == NONE ? NULL : cve_of(history, search->patch->commit);

	if (own)
		mark_touching(search);
	for (commit_no commit = 0; own && commit < search->matcher->past->end; commit++) {
		bool is_asked = bits_have(search->touching, commit) &&
				!past_has(search->reach->before, commit);
		char *named = is_asked ? cve_of(history, commit) : NULL;

		if (g_strcmp0(named, own) == 0) {
			vec_push(&search->attempts, commit);
			bits_add(search->probes, commit);
		}
		g_free(named);
	}
	g_free(own);
}

struct reach *reach_of_fix(struct patch *patch, const u32_vec *refs)
{
	struct reach_search search = search_open(patch, step_fix);
	size_t claims = 0;
	bool must_repeat = true;

	vec_each (ref, refs)
		bits_add(search.probes, *ref);
	if (past_has(search.matcher->past, patch->parent))
		bits_add(search.probes, patch->parent);
	probe_returns(&search);
	probe_attempts(&search);
	for (int passes = 1; must_repeat; passes++) {
		claims = take_claims(&search, claims);
		pass(&search);
		must_repeat = passes == 1 && follow_moves(&search, refs);
		must_repeat |= follow_arrivals(&search);
		must_repeat |= passes < MAX_PASSES && probe_before_surprises(&search);
	}
	return search_close(&search);
}

/* Stop probing the reverts that leave one of the holders without the bug. */
static bool doubt_reverts(struct reach_search *search, const u32_vec *holders)
{
	bool has_any = false;

	vec_each (holder, holders) {
		const struct reach_event *event = reach_at(search->reach, *holder);

		if (event->standing == STANDING_REVERTED) {
			search->probes[event->commit / 64] &= ~(UINT64_C(1) << event->commit % 64);
			has_any = true;
		}
	}
	return has_any;
}

struct reach *reach_of_bug(struct patch *patch, uint32_t needed, const u32_vec *holders)
{
	struct reach_search search = search_open(patch, step_bug);
	size_t claims = 0;

	search.needed = MAX(needed, 1);
	do {
		claims = take_claims(&search, claims);
		pass(&search);
	} while (follow_arrivals(&search) || doubt_reverts(&search, holders));
	return search_close(&search);
}

void reach_free(struct reach *reach)
{
	if (!reach)
		return;
	g_free(reach->event_of);
	vec_release(&reach->events);
	claims_release(&reach->claims);
	past_free(reach->before);
	patch_free(reach->patch);
	g_free(reach);
}
