/*
 * Labelled crashes are scarce, and labelled fixes are not. Each fix makes a crash: it is hidden,
 * and a report names the functions that it changed, or says what its message says.
 */
#ifndef BUGBORN_METHODS_SUSPECT_MADE_CRASH_H
#define BUGBORN_METHODS_SUSPECT_MADE_CRASH_H

#include "trace/inquiry.h"

enum report_style {
	REPORT_FUNCTIONS,
	REPORT_LINES,	/* Also the first line that changes in each. */
	REPORT_SUBJECT, /* Only the first line of the fix's message. */
	REPORT_MESSAGE,
	REPORT_ERROR, /* An error's text, which quotes a name that the fix brings back or takes
			 away. */
};

struct made_crash {
	struct inquiry *inquiry;
	char *report;
	struct hex bad, good;
	const char *goods[2];
};

/*
 * The fix must have files. With `inducing`, its labels, most reports in words also get a good
 * commit from before those, as users give one. Release `out` after a failure too.
 */
bugborn_status made_crash_open(struct made_crash *out, const struct inquiry *fix,
			       enum report_style style, const char *const *inducing,
			       bugborn_error *err);
void made_crash_release(struct made_crash *made);

#endif
