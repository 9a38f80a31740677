/*
 * The conversation: each turn the model replies with a thought and one action, which is a tool
 * call or its answer.
 *
 * Actions are JSON in a reply, not an API's own tool calls. That works alike with every server,
 * with a command, and with models that were never taught to call tools.
 */
#ifndef BUGBORN_METHODS_AGENT_DIALOGUE_H
#define BUGBORN_METHODS_AGENT_DIALOGUE_H

#include "methods/consult.h"

/* The model is shown this many of the candidates that the answer holds. */
enum {
	DIALOGUE_CANDIDATES = 10
};

struct conclusion {
	commit_no commit;    /* NONE if the model gave none that may be named. */
	const char *account; /* Belongs to the answer. */
};

/* Let the model make up to `max_steps` tool calls, each of which is appended to `steps`. */
bugborn_status dialogue_run(struct conclusion *out, json_t *steps,
			    struct consultation *consultation, size_t max_steps,
			    bugborn_error *err);

#endif
