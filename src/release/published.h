/*
 * What each tag was published as, by that tag's own manifest.
 *
 *     tag        v1.1.0       v2.0.0          r121
 *     manifest   host/net     host/net/v2     three, 0.121.0
 *
 * So a package that was renamed, and each major version of a Go module, has releases of its own.
 */
#ifndef BUGBORN_RELEASE_PUBLISHED_H
#define BUGBORN_RELEASE_PUBLISHED_H

#include "release/package.h"
#include "release/refs.h"

/*
 * Fill in `published`, from those of the tags that are releases and from the manifest's history.
 * `past` has all the tags. A package that is all zero gets the tags' versions, and no names.
 */
void package_list_published(struct package *package, const ref_vec *tags, struct reader *reader,
			    struct past *past);

#endif
