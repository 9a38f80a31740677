/*
 * The tools with which a model, ours or an MCP client's, looks into the history before a fix.
 *
 * They only read. They see an inquiry's past and nothing else: no later commit, no branch and no
 * tag. They answer in plain text, a page at a time, and stop working once the page is full.
 */
#ifndef BUGBORN_TOOLS_TOOLS_H
#define BUGBORN_TOOLS_TOOLS_H

#include "tools/param.h"
#include "trace/chain.h"

struct tool_call;

/* A table ends with a NULL name. */
struct tool {
	const char *name;
	const char *help;
	const struct param *params;
	bugborn_status (*run)(struct tool_call *call, bugborn_error *err);
};

extern const struct tool history_tools[];

const struct tool *tool_named(const char *name);

/*
 * Append a page of about `room` tokens at most. It is the repository's bytes, in any encoding.
 * Except for BUGBORN_ECANCELED, a failure is worded for the model, which may try something else.
 */
bugborn_status tool_run(GString *out, const struct tool *tool, struct inquiry *inquiry,
			const json_t *arguments, size_t room, bugborn_error *err);

/* The ancestor of the fix that a hash names, perhaps with ^ or ~N. "" is the fix's parent. */
bugborn_status tools_resolve(commit_no *out, const struct inquiry *inquiry, const char *revision,
			     bugborn_error *err);

/*
 * An inquiry that judges no bug, and sees these commits and their ancestors. The first stands in
 * for the fix's parent. Its messages are not masked.
 */
struct inquiry *tools_browse(bugborn_repo *repo, const bugborn_query *query, const commit_no *tips,
			     size_t count);

/* How the tools follow a line: through every kind of change. */
extern const struct trace_policy tools_policy;

/* What a step did to its line, such as "changed". */
const char *step_verb(const struct step *step);
const char *step_path(const struct inquiry *inquiry, const struct step *step);

/* The file as the step left it; NULL if it cannot be read. */
struct text *step_text(struct inquiry *inquiry, const struct step *step);

/* The step only moved the line, or changed its whitespace or comments. */
static inline bool step_is_cosmetic(const struct step *step)
{
	return step->line_change & (LINE_RESPACED | LINE_MOVED);
}

#endif
