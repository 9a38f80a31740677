/* What `bugborn eval` found, for people. The text and the page are drawn from its JSON report. */
#ifndef BUGBORN_REPORT_SCORES_H
#define BUGBORN_REPORT_SCORES_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Tables end with a NULL key. */
struct score_label {
	const char *key, *title;
};

extern const struct score_label score_figures[];
extern const struct score_label score_groups[];

/* A method's figures for a group of cases; NULL if the group is empty. */
const json_t *score_group(const json_t *method, const char *group);

/* A figure's "value", "low" or "high". */
double score_part(const json_t *group, const char *figure, const char *part);

void report_scores_text(GString *out, const json_t *report, bool color);

#endif
