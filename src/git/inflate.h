/* The zlib streams that git keeps objects in. */
#ifndef BUGBORN_GIT_INFLATE_H
#define BUGBORN_GIT_INFLATE_H

#include <bugborn.h>

#include "base/span.h"

/*
 * Inflate the stream at the start of `input`. `guess` saves retries if it is the result's size.
 * Returns BUGBORN_EMISSING for damage, and BUGBORN_ELIMIT for a result above `max_size`.
 */
bugborn_status inflate_stream(GBytes **out, struct span input, size_t guess, size_t max_size);

#endif
