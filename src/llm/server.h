/* Which server to ask, and how: worked out from settings and the providers' usual variables. */
#ifndef BUGBORN_LLM_SERVER_H
#define BUGBORN_LLM_SERVER_H

#include <bugborn.h>
#include <glib.h>

enum server_api {
	API_OPENAI,
	API_ANTHROPIC,
};

struct server {
	enum server_api api;
	char *model;
	char *command; /* Either this... */
	char *url;     /* ...or this, the whole endpoint. Both may hold secrets. */
	char *label;   /* What messages call the server; it holds none. */
	bool is_local;

	char *key;		  /* May be NULL. */
	const char *key_variable; /* Where it came from, or would. */
	bool key_is_bearer;

	double context, timeout, retries, jobs;
	double budget; /* Infinite if none was set. */
};

/* `layers` are as for llm_open(). The caller releases `*out` even on failure. */
bugborn_status server_configure(struct server *out, const char *const *const *layers,
				bugborn_error *err);
void server_release(struct server *server);

/* Blot out the key, which servers and commands like to quote in their complaints. */
void server_redact(const struct server *server, GString *text);

#endif
