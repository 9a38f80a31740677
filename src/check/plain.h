/* Most tags are plainly right, and git alone can show that: no index need be built. */
#ifndef BUGBORN_CHECK_PLAIN_H
#define BUGBORN_CHECK_PLAIN_H

#include "git/git.h"

/*
 * Whether each Fixes: tag of a message names `parent` or an ancestor of it, and quotes its subject
 * or none. `tags` is increased by their number. False is no verdict, but asks for the full check.
 */
bool tags_are_plainly_right(size_t *tags, const struct git *git, const char *message,
			    const char *parent);

#endif
