/* Answers as JSON. docs/formats.md describes every field; none is ever removed or redefined. */
#ifndef BUGBORN_REPORT_JSON_H
#define BUGBORN_REPORT_JSON_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

#define ANSWER_SCHEMA 1

/* Each returns a new reference. */
json_t *report_json(const bugborn_answer *answer);

/* The answer whose status is "error". `fixes` holds the revisions as given, and may be NULL. */
json_t *report_json_failure(const char *method, const char *const *fixes, bugborn_status status,
			    const bugborn_error *err);

json_t *report_json_warning(const bugborn_warning *warning);

/* A NULL-terminated list, or NULL, as an array of strings. */
json_t *report_json_strings(const char *const *strings);

/* Rounded to six decimals. */
json_t *report_json_number(double number);

/* An object's field, or "" or 0 if it is absent or of another type. */
const char *report_json_text(const json_t *object, const char *key);
double report_json_real(const json_t *object, const char *key);

/* Append `value` and a line feed. The line is ASCII, and so safe on a terminal too. */
void report_json_line(GString *out, const json_t *value);

#endif
