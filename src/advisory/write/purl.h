/* Package URLs, by which scanners and bills of materials name a package. */
#ifndef BUGBORN_ADVISORY_WRITE_PURL_H
#define BUGBORN_ADVISORY_WRITE_PURL_H

#include <jansson.h>

#include "release/package.h"

/* A new string, such as "pkg:cargo/net@1.2.0". `version` may be NULL. NULL if it has no type. */
json_t *purl_of(const struct package *package, const char *version);

#endif
