/*
 * Which commits have a patch.
 *
 *     A --- P --- o --- R --- o --- P"      P is the patch, and P' a backport of it. R brings the
 *      \                                    old code back, and P" the new code again.
 *       o --- P' --- o
 *
 * Each commit has a standing. One pass over history, parents first, hands it down, and the matcher
 * reads the files only where it may change: at the refs, at commits that say they copy or revert
 * the patch, and at changes of its files on branches that still lack it. If a ref's files disagree
 * with the standing that it inherits, the commits before it are searched for the one that did it.
 */
#ifndef BUGBORN_CHANGE_REACH_H
#define BUGBORN_CHANGE_REACH_H

#include "change/claims.h"
#include "change/patch.h"

enum standing {
	/* The patch never arrived in the commit's line of history. */
	STANDING_LACKS,
	STANDING_REWRITTEN, /* Its own branch has changed the patch's places, in some other way. */
	STANDING_LEANING,  /* Its own branch has brought a place, or made it more like the old code.
			    */
	STANDING_OLD_CODE, /* A place has the old code, token for token. */
	STANDING_UNREAD,
	STANDING_NEW_CODE, /* Every place has the new code, as it did before a bug that is reverted.
			    */

	/* The patch arrived. */
	STANDING_HOLDS,
	STANDING_HOLDS_UNREAD,
	STANDING_LOST,	   /* Some place is nearer to the old code again. */
	STANDING_REVERTED, /* A revert gave every place the old code again. */
};

/* How a commit was recognised. */
enum matched_by {
	MATCH_NONE,
	MATCH_ORIGINAL,
	MATCH_NOTE,
	MATCH_PATCH_ID, /* By its content, which is also line for line that of the patch. */
	MATCH_CONTENT,
	MATCH_MERGE, /* It merges a commit that has the patch, but keeps the old code. */
};

/* A commit at which the standing changes. */
struct reach_event {
	commit_no commit; /* NONE for the first event, which stands for the start of history. */
	enum standing standing;
	enum matched_by how;
	uint32_t place;	  /* The worst, if the patch is lost. */
	bool is_all_lost; /* No place kept the fixed code, or anything in its stead. */
	commit_no
		claim; /* Unless NONE, a commit that says it is a copy, but brought only a part. */
	bool is_weakened; /* That commit left out a condition. */
	uint32_t arrival; /* If the patch arrived: the index of the event that last brought it. */
};

struct reach {
	struct patch *patch;
	struct past *before; /* The patch's parent and its ancestors. */
	struct claims claims;
	VEC(struct reach_event) events;
	uint32_t *event_of; /* For each commit of the matcher's past. */
};

/*
 * For a fix, which a commit has only if every place shows it. `refs` are the commits whose files
 * must be read. It takes over `patch`. If the query is stopped, the result means nothing.
 */
struct reach *reach_of_fix(struct patch *patch, const u32_vec *refs);

/*
 * For a commit that brings a bug, where doubt counts the other way. A note is believed, `needed`
 * places (NONE: no number) are enough to make a copy, and a revert needs both a note and the old
 * code at every place. A revert behind one of `holders` that would leave it without the bug is not
 * believed.
 */
struct reach *reach_of_bug(struct patch *patch, uint32_t needed, const u32_vec *holders);
void reach_free(struct reach *reach);

static inline const struct reach_event *reach_at(const struct reach *reach, commit_no commit)
{
	return &reach->events.at[commit == NONE ? 0 : reach->event_of[commit]];
}

static inline bool standing_has_arrived(enum standing standing)
{
	return standing >= STANDING_HOLDS;
}

/* The standing of a tree that is no commit, whose files give `tally`. `base` may be NONE. */
struct reach_event reach_of_tree(const struct reach *reach, commit_no base,
				 const struct tally *tally);

/* Whether the event's commit brings the patch, as the original or as a copy. */
static inline bool event_is_arrival(const struct reach *reach, const struct reach_event *event)
{
	return event->standing == STANDING_HOLDS && event == &reach->events.at[event->arrival];
}

#endif
