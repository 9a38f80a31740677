/*
 * Logs fold a stack trace into one line: JSON writes its line ends as \n, and rsyslog as #012.
 * A line counts as folded only if a frame follows one of those, so C:\new\a.c is left alone.
 */
#ifndef BUGBORN_CRASH_UNFOLD_H
#define BUGBORN_CRASH_UNFOLD_H

#include "base/span.h"

/* The report with its folded lines spread out again. The caller frees it. */
GString *unfold_traces(struct span report);

#endif
