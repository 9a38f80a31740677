/* Inside src/tools: what a tool works with. */
#ifndef BUGBORN_TOOLS_CALL_H
#define BUGBORN_TOOLS_CALL_H

#include "base/error.h"
#include "history/text_search.h"
#include "tools/tools.h"
#include "tools/view.h"

#define CUT_NOTE "[history is cut here: what came before is unknown]\n"

struct tool_call {
	struct inquiry *inquiry;
	const json_t *arguments; /* As params_read() left them. */
	commit_no commit;	 /* The argument "commit", or else the fix's parent. */
	const char *path;	 /* The argument "path", plain, and as `commit` knew that file. */

	GString *out;		/* Every page up to the one that was asked for. */
	size_t wanted;		/* Tokens, to the end of that page. */
	size_t counted, tokens; /* So many bytes of `out` are known to have so many. */
	size_t unreadable;	/* Objects that a search had to pass over. */
	bool met_path;		/* A search came upon a file in `path`. */
};

/* False once the page is full, or the query is canceled. */
bool call_goes_on(struct tool_call *call);

/* The file at the call's path and commit. The caller releases `out`, unless this fails. */
bugborn_status call_read_file(struct traced_file *out, struct tool_call *call, bugborn_error *err);

/* Whether a search is to read this file. It notes that the call's path exists. */
bool call_reaches(struct tool_call *call, const char *path);

/* The same for a commit, by the files that it changed. */
bool call_reaches_commit(struct tool_call *call, commit_no commit);

/* After a search: to find nothing under a mistyped path would pass for proof. */
bugborn_status call_check_path(struct tool_call *call, bugborn_error *err);

/* Visit, newest first, the commits that added or removed the call's "text" under its path. */
void call_search_history(struct tool_call *call, text_visit *visit, void *payload);

/* Returns whether to go on. */
typedef bool file_visit(const char *path, const struct text *text, void *payload);

/* Visit the files at the call's path and commit that hold `text`. */
bugborn_status call_search_files(struct tool_call *call, const char *text, file_visit *visit,
				 void *payload, bugborn_error *err);

bugborn_status tool_show_function(struct tool_call *call, bugborn_error *err);
bugborn_status tool_blame(struct tool_call *call, bugborn_error *err);
bugborn_status tool_use_history(struct tool_call *call, bugborn_error *err);
bugborn_status tool_first_commit(struct tool_call *call, bugborn_error *err);
bugborn_status tool_show_commit(struct tool_call *call, bugborn_error *err);
bugborn_status tool_read_file(struct tool_call *call, bugborn_error *err);
bugborn_status tool_line_history(struct tool_call *call, bugborn_error *err);
bugborn_status tool_function_history(struct tool_call *call, bugborn_error *err);
bugborn_status tool_search_diffs(struct tool_call *call, bugborn_error *err);
bugborn_status tool_search_messages(struct tool_call *call, bugborn_error *err);
bugborn_status tool_grep(struct tool_call *call, bugborn_error *err);

#endif
