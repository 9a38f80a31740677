/* Writing OpenVEX, version 0.2. What is possibly affected is "under_investigation". */
#ifndef BUGBORN_ADVISORY_WRITE_VEX_H
#define BUGBORN_ADVISORY_WRITE_VEX_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

/* A new document about every tag, branch and folder. */
json_t *vex_record(const bugborn_affected *affected, const bugborn_record_options *opts);

/*
 * Append to a list the statement on each tag, branch and folder that was asked about. `url` is the
 * repository's, and `file` stands in for a missing id.
 */
void vex_add_audit(json_t *statements, const bugborn_audit *audit, const char *url,
		   const char *file);

/* Append the text of a document of such statements. It fails if there is none. */
bugborn_status vex_write(GString *out, json_t *statements, const bugborn_record_options *given,
			 bugborn_error *err);

#endif
