/* Package URLs, by which scanners and bills of materials name a package. */
#ifndef BUGBORN_ADVISORY_WRITE_PURL_H
#define BUGBORN_ADVISORY_WRITE_PURL_H

#include <jansson.h>

/* A new string, such as "pkg:cargo/net@1.2.0". Any of the three may be NULL. NULL if there is no
 * such URL. */
json_t *purl_of(const char *ecosystem, const char *name, const char *version);

#endif
