/* The commits at which history becomes affected or stops being so, as records list them. */
#ifndef BUGBORN_AFFECTED_EVENTS_H
#define BUGBORN_AFFECTED_EVENTS_H

#include "affected/affected.h"
#include "affected/evidence.h"

/* Fill in the events of what is affected, and of what is not cleared. The oldest comes first. */
void add_events(bugborn_affected *affected, const struct release_evidence *evidence);

#endif
