/* Writing the Open Source Vulnerability format, version 1.7. It keeps what is possibly affected. */
#ifndef BUGBORN_ADVISORY_WRITE_OSV_H
#define BUGBORN_ADVISORY_WRITE_OSV_H

#include "advisory/write/editor.h"

json_t *osv_record(const bugborn_affected *affected, const bugborn_record_options *opts);

extern const struct record_editor osv_editor;

#endif
