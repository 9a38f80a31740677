/*
 * What a folder of records comes to. Each tag, branch and folder that was asked about gets a list
 * of the bugs that it may still have, the worst first.
 */
#ifndef BUGBORN_ADVISORY_AUDIT_SUMMARY_H
#define BUGBORN_ADVISORY_AUDIT_SUMMARY_H

#include <bugborn.h>

#include "base/vec.h"

/* One record's verdict on one subject. */
struct summary_line {
	char *id, *text;
	bugborn_outcome outcome;
	double probability;
};

struct summary_subject {
	char *name;
	char *base; /* For a folder: the tag that it was made from, or NULL. */
	VEC(struct summary_line) lines;
};

struct audit_summary {
	size_t failures, results[BUGBORN_AUDIT_NARROWED + 1];
	bugborn_outcome worst;
	VEC(struct summary_subject) subjects;
};

/* `file` stands in for a missing id. */
void summary_add(struct audit_summary *summary, const bugborn_audit *audit, const char *file);
void summary_release(struct audit_summary *summary);

/* How many records are about this repository, and not withdrawn. */
size_t summary_count_here(const struct audit_summary *summary);

void summary_text(GString *out, struct audit_summary *summary, bool color);

#endif
