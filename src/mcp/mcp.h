/*
 * A server for the Model Context Protocol: JSON-RPC, one message a line, over any pipe.
 *
 * It speaks the revisions that begin with an `initialize` handshake and the stateless one that
 * follows them. Tools run on threads of their own, so a client can ping or cancel meanwhile.
 */
#ifndef BUGBORN_MCP_MCP_H
#define BUGBORN_MCP_MCP_H

#include <bugborn.h>

#include "base/span.h"

/* All of it is borrowed for the server's life. */
struct mcp_options {
	const char *path; /* Of the repository, which each call opens anew to see new commits. */
	bugborn_repo_options repo;
	bugborn_method *method;

	/* Write one line, with its end. Called from any thread, but from one at a time. */
	void (*send)(const GString *line, void *payload);
	void *payload;
};

struct mcp;

struct mcp *mcp_new(const struct mcp_options *options);

/* Take one line from the client. Its answer, if it has one, may be sent after this returns. */
void mcp_receive(struct mcp *mcp, struct span line);

/* Whether any call is waiting or running. */
bool mcp_is_busy(struct mcp *mcp);

/* Stop the calls that are under way. They get no answer. */
void mcp_cancel_all(struct mcp *mcp);

/* Waits until every request has its answer. */
void mcp_free(struct mcp *mcp);

#endif
