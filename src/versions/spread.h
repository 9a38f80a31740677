/*
 * Which commits hold a patch.
 *
 *     A --- P --- o --- R --- o        P, the patch, and P', a copy, apply it; R reverts it
 *      \
 *       o --- P' --- o
 *
 * A commit holds the patch if an ancestor applies it, and no ancestor reverts that application. One
 * pass, parents first, gives each commit the set of the sightings among its ancestors. There are
 * few distinct sets, so a commit costs a look-up. The pass also tells what to ask of a commit that
 * touches the patch's files: whether it is a copy, where the patch is lacking, or else a revert.
 */
#ifndef BUGBORN_VERSIONS_SPREAD_H
#define BUGBORN_VERSIONS_SPREAD_H

#include "versions/sighting.h"

/* What a set of sightings comes to. */
struct standing {
	u32_vec seen; /* The set of their indexes. */
	bool holds;
	bool held; /* Now, or before a revert. */
	bool is_doubtful;

	/* The surest application that stands, or else the last revert, or else HOW_NONE. */
	struct sighting decider;
};

struct spread {
	struct patch *patch;
	VEC(struct sighting) sightings;
	VEC(struct standing) standings; /* The first is that of the empty set. */
	uint32_t *standing_of;		/* For each commit of the survey. */
};

/* What is known beforehand, and overrules what a commit looks like. Both are sets of commits. */
struct certainties {
	u32_vec holders;    /* These hold the patch, if they ever did. */
	u32_vec no_reverts; /* These do not revert it. */
};

/* Takes over `patch`. Stopping is the only failure. */
bugborn_status spread_find(struct spread **out, struct survey *survey, struct patch *patch,
			   const struct certainties *known, bugborn_error *err);
void spread_free(struct spread *spread);

static inline const struct standing *spread_at(const struct spread *spread, commit_no commit)
{
	return &spread->standings.at[commit == NONE ? 0 : spread->standing_of[commit]];
}

#endif
