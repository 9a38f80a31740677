/* A new record for a fix: bugborn_affected_record(), and what goes with it. */
#ifndef BUGBORN_ADVISORY_WRITE_NEW_RECORD_H
#define BUGBORN_ADVISORY_WRITE_NEW_RECORD_H

#include <bugborn.h>
#include <glib.h>

/*
 * A new string: the address that was `given`, which may be NULL, or else a remote's. A record must
 * name a repository, so one without either is named by `directory`.
 */
char *record_address(bool *is_folder, const bugborn_repo *repo, const char *given,
		     const char *directory);

/* What a person should check before the record is published, as lines. The caller unrefs them. */
GPtrArray *record_doubts(const bugborn_affected *affected);

#endif
