/* Each appends one whole page. A hash completes `forge` to a commit's address; it may be NULL. */
#ifndef BUGBORN_REPORT_HTML_H
#define BUGBORN_REPORT_HTML_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

/* `answer` is the one that `repo` gave for `query`. */
bugborn_status report_html(GString *out, const bugborn_answer *answer, bugborn_repo *repo,
			   const bugborn_query *query, const char *forge, bugborn_error *err);

void report_affected_html(GString *out, const bugborn_affected *affected, const char *forge);

/* From the JSON report of `bugborn eval`. */
void report_scores_html(GString *out, const json_t *report);

#endif
