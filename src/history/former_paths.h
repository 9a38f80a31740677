/* The paths at which a file's code has lived, on any branch. Backports are looked for there. */
#ifndef BUGBORN_HISTORY_FORMER_PATHS_H
#define BUGBORN_HISTORY_FORMER_PATHS_H

#include "history/past.h"
#include "history/reader.h"

/* Add to `paths` the earlier and later names of each, and make it a set. */
void paths_add_other_names(u32_vec *paths, struct past *reachable, struct reader *reader);

#endif
