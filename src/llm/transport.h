/* Carry one request to the model and bring back whatever comes, without reading it. */
#ifndef BUGBORN_LLM_TRANSPORT_H
#define BUGBORN_LLM_TRANSPORT_H

#include "llm/server.h"

/* No model writes this much; whatever does is not one. */
#define TRANSPORT_MAX_BODY ((size_t)16 << 20)

enum delivery_outcome {
	DELIVERED,
	DELIVERY_UNREACHABLE, /* Nothing listens there. */
	DELIVERY_INTERRUPTED, /* A time-out or a broken connection: another try may work. */
	DELIVERY_FAILED,
	DELIVERY_STOPPED,
};

struct delivery {
	enum delivery_outcome outcome;
	long status;	    /* HTTP's; 200 for a command that succeeded. */
	GString *body;	    /* The caller's. Unless DELIVERED, it says what went wrong. */
	double retry_after; /* Seconds; negative if the server did not say. */
};

/* Both give up soon after another thread sets `*stop`. */

/* libcurl, and its connections that are open and idle. Threads may share one. */
struct http;

bugborn_status http_open(struct http **out, bugborn_error *err);
void http_free(struct http *http);
void http_post(struct delivery *out, struct http *http, const struct server *server,
	       const char *request, const gint *stop);

void command_run(struct delivery *out, const struct server *server, const char *request,
		 const gint *stop);

#endif
