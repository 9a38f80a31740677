/* What the writers of OSV, CVE and VEX share. Every json_t that is returned is a new reference. */
#ifndef BUGBORN_ADVISORY_WRITE_RECORD_H
#define BUGBORN_ADVISORY_WRITE_RECORD_H

#include <jansson.h>

#include "advisory/write/release_list.h"

/* Copy a caller's options, which may be NULL, and fill in the time. */
bugborn_record_options record_options_read(const bugborn_record_options *given);

/* The given id, or else a local one. */
json_t *record_id(const bugborn_affected *affected, const bugborn_record_options *opts);

/* The method, its candidates with their probabilities, the risk, and the tags that are in doubt. */
json_t *record_provenance(const bugborn_affected *affected);

/* The package's name, and each other under which a release is not cleared. The caller releases it.
 */
name_vec record_package_names(const bugborn_affected *affected);

/* The releases that the package had under one name, or under any for NULL; judged. */
void record_releases(struct release_list *out, const bugborn_affected *affected, const char *name);

/*
 * Is every commit possibly affected until it is fixed? A record then starts at "0", in place of the
 * events at root commits.
 */
bool record_starts_at_zero(const bugborn_affected *affected);

void record_append_json(GString *out, const json_t *record);

/* Indented JSON, or YAML. The caller frees it with free(). */
char *record_text(const json_t *record, bool as_yaml);

#endif
