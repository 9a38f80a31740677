/* A job that asks many questions must pass on what their answers could not read. */
#ifndef BUGBORN_TRACE_GAPS_H
#define BUGBORN_TRACE_GAPS_H

#include <bugborn.h>

/* Copy to `out` the warnings that objects or history are missing: the first few of each kind. */
void answer_take_gaps(bugborn_answer *out, const bugborn_answer *answer);

#endif
