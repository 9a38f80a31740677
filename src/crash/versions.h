/*
 * What a report shows of the versions that work and fail. Prose may be wrong, or speak of another
 * project, so these are only offered as bounds, in warnings.
 */
#ifndef BUGBORN_CRASH_VERSIONS_H
#define BUGBORN_CRASH_VERSIONS_H

#include "trace/inquiry.h"

/* Once the frames are found: tell of the bounds that the report names, or that its lines fit. */
void crash_offer_versions(struct inquiry *inquiry);

#endif
