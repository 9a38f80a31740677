/* Audits, for people and as JSON. docs/advisories.md describes every field. */
#ifndef BUGBORN_ADVISORY_AUDIT_AUDIT_REPORT_H
#define BUGBORN_ADVISORY_AUDIT_AUDIT_REPORT_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

/* "narrowed", "checked", "unchecked", "withdrawn" or "elsewhere". */
const char *audit_result_name(bugborn_audit_result result);

/* `file` stands in for a missing id. Warnings are left to the caller. */
void audit_text(GString *out, const bugborn_audit *audit, const char *file, bool color);

/* Add the verdicts to the statements of write/vex.h. `url` is the repository's. */
void audit_vex(json_t *statements, const bugborn_audit *audit, const char *url, const char *file);

/* Each returns a new reference. */
json_t *audit_json(const bugborn_audit *audit);
json_t *audit_failure_json(const bugborn_error *err);

#endif
