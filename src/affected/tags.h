/*
 * Which tags count. In a monorepo each package has releases of its own:
 *
 *     net-1.1.0   macros-0.2.0   text/v0.3.0   @team/web@2.0.1
 *
 * A tag that is not judged can hide a vulnerable release, so in doubt a tag counts.
 */
#ifndef BUGBORN_AFFECTED_TAGS_H
#define BUGBORN_AFFECTED_TAGS_H

#include "affected/ref_scan.h"
#include "release/package.h"
#include "trace/inquiry.h"

/*
 * Drop the tags of other packages from the scan's refs, and put the rest in the order of
 * tag_order.h. The package is the one that `opts` names, or else those that the fix changes, unless
 * `opts` has patterns for tags. If the tags are the releases of one package, `out` is set to it.
 *
 * Fails if `opts` names a package that is not there.
 */
bugborn_status tags_select(struct package *out, struct ref_scan *scan, const struct inquiry *fix,
			   const bugborn_affected_options *opts, bugborn_error *err);

/* Keep those of the package called `name`. False, changing nothing, if there is no such package. */
bool tags_keep_package(ref_vec *tags, const char *name, const package_vec *all,
		       struct reader *reader);

/* Of a tag that names no other package: can its version be this one's? */
bool tag_releases(const struct ref *tag, const struct package *package, struct reader *reader);

/* Shell patterns, then NULL. With none, every tag matches. */
bool tag_matches(const char *tag, const char *const *patterns);

#endif
