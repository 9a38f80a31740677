/* From a function's syntax tree to its graph. */
#ifndef BUGBORN_SYNTAX_FLOW_H
#define BUGBORN_SYNTAX_FLOW_H

#include "syntax/cpg.h"
#include "syntax/tree.h"

/* Fill in the nodes, but for their lines, and the edges; none for a function that is too large. */
void flow_build(struct cpg *cpg, struct tree *tree, TSNode function);

#endif
