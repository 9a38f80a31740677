/* The report of `check`, from its JSON. */
#ifndef BUGBORN_REPORT_CHECK_H
#define BUGBORN_REPORT_CHECK_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Warnings are left to the caller. */
void report_check_text(GString *out, const json_t *report, bool color);

/* As workflow commands, which GitHub Actions shows as annotations. */
void report_check_github(GString *out, const json_t *report);

/* The proposed tags alone, a line each. */
void report_check_trailers(GString *out, const json_t *report);

#endif
