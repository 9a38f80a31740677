/* The causes that a fix's message names. They are shown beside the ranking, and never feed it. */
#ifndef BUGBORN_TRACE_DECLARED_H
#define BUGBORN_TRACE_DECLARED_H

#include "trace/inquiry.h"

/*
 * Fill in the answer's declared causes, all of them ancestors of the fix. Call it after the method
 * has ranked. If the message declares nothing, the cost is one pass over it.
 */
void declared_add_causes(struct inquiry *inquiry);

#endif
