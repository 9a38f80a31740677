/* Writing CVE records, version 5.1. What is possibly affected has the status "unknown". */
#ifndef BUGBORN_ADVISORY_WRITE_CVE_H
#define BUGBORN_ADVISORY_WRITE_CVE_H

#include "advisory/write/editor.h"

/* Just the part that says what is affected, to be merged into a record's "cna" container. */
json_t *cve_record(const bugborn_affected *affected, const bugborn_record_options *opts);

extern const struct record_editor cve_editor;

#endif
