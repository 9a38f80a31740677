/* A log of a whole test run is mostly noise, around the few lines that tell of a failure. */
#ifndef BUGBORN_CRASH_LONG_LOG_H
#define BUGBORN_CRASH_LONG_LOG_H

#include "base/span.h"

/*
 * A new string, in which a lone carriage return has become a line feed. Of a long log it has only
 * the stretches around stack traces and errors, the last of them if they are many, or else its end.
 */
GString *log_failures(struct span log);

#endif
