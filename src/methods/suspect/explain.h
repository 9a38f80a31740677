#ifndef BUGBORN_METHODS_SUSPECT_EXPLAIN_H
#define BUGBORN_METHODS_SUSPECT_EXPLAIN_H

#include "learn/trees.h"
#include "methods/suspect/suspects.h"

/* Give the answer's last candidate, which is the set's at `index`, its strongest reasons. */
void explain_suspect(const struct suspect_set *set, size_t index, const struct trees *trees);

/* Whether anything but its age ties a candidate to the report. */
bool suspect_has_evidence(const struct suspect_set *set, size_t index);

#endif
