/*
 * A command is described once, in a table, from which come its parsing, -h and --help, the manual
 * page and the shells' completions. To add one, write its file and list it here and in main.c.
 */
#ifndef BUGBORN_CLI_COMMAND_H
#define BUGBORN_CLI_COMMAND_H

#include <bugborn.h>

#include "base/settings.h"
#include "base/vec.h"

enum exit_status {
	EXIT_ANSWER = 0,
	EXIT_NO_ANSWER = 1,
	EXIT_TROUBLE = 2,
};

/* A table ends with a NULL name. */
struct flag {
	const char *name; /* Without the dashes. */
	char letter;	  /* The short form, or 0. */
	/* Its value's name; NULL for a switch. Shells complete FILE, DIR, COMMIT and METHOD. */
	const char *value;
	const char *help;
	const char *choices; /* If not NULL, the only values, between spaces; the default first. */
};

typedef VEC(struct flag) flag_vec;

#define MAX_JOBS 1024

/* Flags that mean the same to several commands. */
/* clang-format off */
#define FLAG_DIRECTORY { "directory", 'C', "DIR", "use the repository at DIR, not the current one" }
#define FLAG_METHOD { "method", 0, "METHOD", "how to rank the commits" }
#define FLAG_VULNERABILITY { "vulnerability", 0, NULL, "rank as security teams label: favour the flaw's origin" }
#define FLAG_EXCLUDE { "exclude", 0, "COMMIT", "never name this commit; may be repeated" }
#define FLAG_STAGED { "staged", 0, NULL, "the fix is what is staged for the next commit" }
#define FLAG_RISK { "risk", 0, "P", "also clear releases whose probability of having the bug is at most P" }
#define FLAG_TOP { "top", 0, "K", "list at most K candidates (default 5; 0 for all)" }
#define FLAG_COMMIT_URL { "commit-url", 0, "URL", "in HTML, link each commit to URL and its hash (default: by the remote 'origin')" }
#define FLAG_NO_CACHE { "no-cache", 0, NULL, "neither read nor write the history cache" }
/* clang-format on */

/* A table ends with a NULL line. */
struct usage_example {
	const char *line;
	const char *purpose;
};

struct args;

struct command {
	const char *name;
	const char *summary;
	const char *operands;	 /* As in the usage line; NULL if it takes none. */
	const char *description; /* Paragraphs, each one line, with a blank line between. */
	const struct flag *flags;
	const struct usage_example *examples;

	bool is_for_crashes;   /* Its default method is "suspect". */
	bool compares_methods; /* Its help has every method and their options, not just the
				  default's. */

	/* Optional: offer the methods' settings as options too. See methods.h. */
	void (*offer_settings)(flag_vec *flags);

	/* Returns the exit status. With EXIT_TROUBLE the message in `err`, if any, is shown. */
	int (*run)(const struct args *args, bugborn_error *err);

	/* Optional: also tell standard output of that message, or of one about the arguments. */
	void (*failed)(const struct args *args, const bugborn_error *err);
};

/* Every command, then NULL. */
extern const struct command *const commands[];

extern const struct command backports_command, why_command;
extern const struct command find_command;
extern const struct command batch_command;
extern const struct command affected_command;
extern const struct command suspect_command;
extern const struct command bisect_command;
extern const struct command check_command;
extern const struct command dataset_command;
extern const struct command mine_command;
extern const struct command eval_command;
extern const struct command train_command;
extern const struct command index_command;
extern const struct command mcp_command;
extern const struct command manual_command;

#endif
