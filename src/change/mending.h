/*
 * Which of a folder's applied patches (quilt.h) brings a fix.
 *
 * The patches count as commits do. One that names the fix or its bug is a backport, and may be
 * adapted. Once every place has been fixed, later patches may rewrite the code, as long as no place
 * comes nearer to the faulty code.
 */
#ifndef BUGBORN_CHANGE_MENDING_H
#define BUGBORN_CHANGE_MENDING_H

#include "change/patch.h"
#include "change/quilt.h"

struct mending {
	const struct quilt_patch *patch; /* The one that completes the fix; NULL if none does. */
	struct reading *readings; /* If there is one: each place as the last patch leaves it. */
};

/* `ids` are the bug's. The caller frees `readings`. */
struct mending mending_find(const struct quilt *quilt, struct patch *fix, const name_vec *ids);

#endif
