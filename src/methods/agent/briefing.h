/* What the agent is told at the start, and the shape of its replies. */
#ifndef BUGBORN_METHODS_AGENT_BRIEFING_H
#define BUGBORN_METHODS_AGENT_BRIEFING_H

#include "methods/consult.h"

#define ANSWER_ACTION "answer"

/* The task, the tools, the fix and the candidates, as new messages that leave room for more. */
json_t *briefing_messages(struct consultation *consultation, size_t max_steps);

/* A new schema for {"thought", "action": {"tool", ...}}. Without tools it can only answer. */
json_t *briefing_schema(bool with_tools);

#endif
