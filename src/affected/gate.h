/* May a build go on? */
#ifndef BUGBORN_AFFECTED_GATE_H
#define BUGBORN_AFFECTED_GATE_H

#include <bugborn.h>

/*
 * Whether all that `opts` asks about is cleared: its tags and folders, or if it names neither,
 * every tag and branch. Patterns that match no tag clear nothing.
 */
bool affected_clears_asked(const bugborn_affected *affected, const bugborn_affected_options *opts);

#endif
