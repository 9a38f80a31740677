/* Inside src/llm: what all threads share, and how one request gets its reply. */
#ifndef BUGBORN_LLM_CLIENT_H
#define BUGBORN_LLM_CLIENT_H

#include <stdio.h>

#include "llm/llm.h"
#include "llm/transport.h"
#include "llm/wire.h"

struct llm {
	struct server server;
	char *identity;
	bool refresh;	   /* Replies are kept, but not reused. */
	struct http *http; /* NULL for a command. */

	GMutex lock; /* Guards the rest. */
	GCond changed;
	FILE *transcript;
	GHashTable *under_way; /* Cache paths of the requests being made, so no twin is paid for. */
	size_t spent;	       /* Tokens paid for... */
	size_t promised;       /* ...and those in the prompts that are under way. */
	unsigned quirks;
	gint64 quiet_until; /* When told to wait, all wait. */
	bool was_reached;   /* If so, a refused connection may be a restart, and is tried again. */
};

struct call {
	struct llm *llm;
	const char *subject;
	const gint *stop;
	struct request request;
	struct reply reply;
	unsigned quirks; /* Suspected, and shared with other calls once they have led to a reply. */
};

/* Fill in the reply from the server, with as many attempts as it takes and may have. */
bugborn_status call_make(struct call *call, bugborn_error *err);

/* Note in the transcript that the reply came from the cache. */
bugborn_status call_record_cached(const struct call *call, bugborn_error *err);

#endif
