/* The tool `backports`. It answers in text, since the JSON of every commit would fill a context. */
#ifndef BUGBORN_MCP_BACKPORTS_H
#define BUGBORN_MCP_BACKPORTS_H

#include <bugborn.h>
#include <glib.h>

#include "tools/param.h"

extern const struct param backports_params[];

/* `query` is only for stopping. */
bugborn_status mcp_backports(GString *out, bugborn_repo *repo, const json_t *arguments,
			     const bugborn_query *query, bugborn_error *err);

#endif
