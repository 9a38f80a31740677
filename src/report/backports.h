/* A plan of backports, written from its JSON form. Warnings are left to the caller. */
#ifndef BUGBORN_REPORT_BACKPORTS_H
#define BUGBORN_REPORT_BACKPORTS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The needed commits, and a count of the others; `is_verbose` lists those too. */
void report_backports_text(GString *out, const json_t *report, bool is_verbose, bool color);

/* The series, for `git cherry-pick --stdin`. */
void report_backports_hashes(GString *out, const json_t *report);

/* The series for `git rebase -i`, and as comments the needed commits that it leaves out. */
void report_backports_todo(GString *out, const json_t *report);

struct backport_counts {
	size_t needed, present, unlikely;
	size_t clean;	 /* Needed commits that apply by themselves. */
	size_t extra;	 /* Commits of the series that are not needed for their own sake. */
	size_t left_out; /* Commits that should be in the series, but do not apply. */
};

struct backport_counts report_backports_count(const json_t *report);

#endif
