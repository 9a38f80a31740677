/*
 * A language model starts from the default method's ranking, looks into history with read-only
 * tools, and names a commit.
 */
#ifndef BUGBORN_METHODS_AGENT_H
#define BUGBORN_METHODS_AGENT_H

#include "methods/method.h"

extern const struct method method_agent;

#endif
