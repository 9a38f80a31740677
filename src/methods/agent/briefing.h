/*
 * What a model is told of one bug. Each turn of a conversation pays for all earlier ones again, so
 * the briefing tries to answer the first questions before they are asked:
 *
 *     the report and the fix's message
 *     the fix within its functions, each line with the commits that changed it    fix_view.c
 *     the definitions that it uses, and where the message's names began           background.c
 *     the candidates, with the hunks that bear on the bug                         excerpt.c
 *     which of them were reverted, or repeat one another                          repeats.c
 */
#ifndef BUGBORN_METHODS_AGENT_BRIEFING_H
#define BUGBORN_METHODS_AGENT_BRIEFING_H

#include "llm/prompt.h"
#include "trace/inquiry.h"

enum {
	BRIEFING_CANDIDATES = 10,    /* The first so many of the answer's are shown. */
	BRIEFING_MAX_TOKENS = 24000, /* However large the context is. */
};

/*
 * Add the briefing for an inquiry whose answer holds a ranking. It needs a fix or a report, not
 * both. It aims at `room` tokens or fewer; `*is_cut` is set if files were left out for that.
 * Releases come from tags, on which a method's answer must not depend, so only an assistant gets
 * them. Stopping is the only failure.
 */
bugborn_status briefing_write(struct prompt *out, bool *is_cut, struct inquiry *inquiry,
			      size_t room, bool with_releases, bugborn_error *err);

#endif
