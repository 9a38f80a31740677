/*
 * Replies were paid for, so they are kept for good, under $XDG_STATE_HOME/bugborn/replies: one
 * small JSON file each, named by a hash of the server, the model and the question. A file appears
 * whole or not at all, so runs may share the folder. One that cannot be read is asked for again.
 */
#ifndef BUGBORN_LLM_CACHE_H
#define BUGBORN_LLM_CACHE_H

#include "llm/wire.h"

/* The file for the reply to `request`, as a new string. Quirks do not change it. */
char *reply_cache_path(const struct server *server, const struct request *request);

bool reply_cache_read(struct reply *out, const char *path);
bool reply_cache_write(const char *path, const struct reply *reply);

#endif
