/* The options that describe one bug, for every command that takes some of them. */
#ifndef BUGBORN_CLI_QUERY_H
#define BUGBORN_CLI_QUERY_H

#include "args.h"

/* clang-format off */
#define FLAGS_UNCOMMITTED                                                                        \
	FLAG_STAGED,                                                                             \
	{ "worktree", 0, NULL, "the fix is every change to tracked files, staged or not" },      \
	{ "patch", 0, "FILE", "the fix is this diff, mail or series; - is standard input" },     \
	{ "message", 'm', "TEXT", "the message of a fix that is not yet committed" }
#define FLAG_GOOD { "good", 0, "COMMIT", "the bug is absent there, as in a release that worked; may be repeated" }
#define FLAG_REPORT { "report", 0, "FILE", "the bug's report, for a language model to read; - is standard input" }
#define FLAGS_OF_CRASH                                                                           \
	{ "report", 0, "FILE", "the stack trace or error, as it was pasted; - is standard input" }, \
	{ "at", 0, "PLACE", "it shows at this PATH, PATH:LINE, PATH:LINE-LINE, PATH:NAME or NAME; may be repeated" }
/* clang-format on */

struct query_args {
	bugborn_query query; /* It borrows from the arguments, and is canceled by a signal. */
	GPtrArray *owned;
};

/* The operands are the fix. Release `out` after a failure too. */
bugborn_status query_args_read(struct query_args *out, const struct args *args, bugborn_error *err);
void query_args_release(struct query_args *read);

/* Read FLAG_RISK. Without it `*out` is left alone. */
bugborn_status query_args_risk(double *out, const struct args *args, bugborn_error *err);

/* Say on standard error if the fix was taken to be HEAD, though there are uncommitted changes. */
void query_note_uncommitted(const bugborn_query *query, const bugborn_repo *repo);

#endif
