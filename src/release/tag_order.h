/*
 * The order of tags, where their names alone cannot give it.
 *
 *     ring-1_30_0 -- v1.31.0 -- v1.32.0-canary.1 -- v1.32.0 -- v1.32.0-quic
 *     '----------------------- one series ----------------'
 *
 * A tag with an unclear suffix is a prerelease if the release of its numbers descends from it. A
 * family of names (version.h) continues another if it takes over both its numbers and its history.
 * Families that continue one another make a series: the releases of one product.
 */
#ifndef BUGBORN_RELEASE_TAG_ORDER_H
#define BUGBORN_RELEASE_TAG_ORDER_H

#include "release/refs.h"

/* Sort tags by series, then by version. */
void tags_sort(ref_vec *tags, const struct history *history);

#endif
