/* Writing OpenVEX, version 0.2. What is possibly affected is "under_investigation". */
#ifndef BUGBORN_ADVISORY_WRITE_VEX_H
#define BUGBORN_ADVISORY_WRITE_VEX_H

#include <jansson.h>

#include "advisory/write/release_list.h"

/* A new document about every tag, branch and folder. */
json_t *vex_record(const bugborn_affected *affected, const bugborn_record_options *opts);

/* What some statements have in common. */
struct vex_subject {
	json_t *vulnerability;
	const char *url;       /* The repository's. */
	const char *ecosystem; /* NULL if the tags are no package's versions. */
	const char *name;      /* NULL for the one that each release was published under. */
	const struct release_list *releases;
	const char *fix; /* A hash, or NULL. */
};

/* Add a statement to `statements`, which is a JSON object that starts empty. */
void vex_add(json_t *statements, const struct vex_subject *subject, const bugborn_verdict *verdict);

/* Append the text of a document of such statements. It fails if there is none. */
bugborn_status vex_write(GString *out, json_t *statements, const bugborn_record_options *given,
			 bugborn_error *err);

#endif
