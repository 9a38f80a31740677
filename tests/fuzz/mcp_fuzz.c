/* Messages from an MCP client. The server has no repository, so tools stop at opening it. */
#include "fuzz.h"

#include <jansson.h>

#include "mcp/mcp.h"

static void check_reply(const GString *line, void *payload G_GNUC_UNUSED)
{
	json_t *reply = json_loadb(line->str, line->len, JSON_ALLOW_NUL, NULL);

	require(reply && memchr(line->str, '\n', line->len) == line->str + line->len - 1);
	json_decref(reply);
}

FUZZ_TARGET(input)
{
	struct mcp_options options = { "/dev/null", BUGBORN_REPO_OPTIONS_INIT,
				       .send = check_reply };
	struct mcp *mcp;

	require(bugborn_method_open(&options.method, "b", NULL, NULL) == BUGBORN_OK);
	mcp = mcp_new(&options);
	while (input.len)
		mcp_receive(mcp, span_cut(&input, '\n'));
	mcp_free(mcp);
	bugborn_method_free(options.method);
}
