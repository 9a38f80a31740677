/* The id that git would give to a file. */
#ifndef BUGBORN_GIT_BLOB_ID_H
#define BUGBORN_GIT_BLOB_ID_H

#include "git/oid.h"

/* `width` is the repository's: OID_SHA1 or OID_SHA256. */
struct oid oid_of_blob(struct span content, size_t width);

#endif
