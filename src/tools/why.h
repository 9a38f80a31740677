/* The story of a line, a function or a text. */
#ifndef BUGBORN_TOOLS_WHY_H
#define BUGBORN_TOOLS_WHY_H

#include "trace/answer.h"

#ifndef BUGBORN_WHY_OPTIONS_INIT
/* Why code is as it is */

typedef struct bugborn_why_options {
	const char *rev; /* The revision to look back from; NULL means HEAD. */
	bool is_text;	 /* The subject is a text, even if it looks like a place. */
	size_t top;	 /* Steps to keep, the newest; 0 means all. */

	bool (*canceled)(void *payload); /* As in a query. */
	void *payload;
} bugborn_why_options;

/* clang-format off */
#define BUGBORN_WHY_OPTIONS_INIT { 0 }
/* clang-format on */

/** One commit in a story. */
typedef struct bugborn_step {
	bugborn_candidate commit; /* It has no probability. */
	const char *release;	  /* The first tag that has it; NULL if none does. */
	const char *action;	  /* Such as "wrote", "changed", "added" or "removed". */
	const char *path;	  /* Where its first change is... */
	unsigned line;		  /* ...from 1. */

	/* The lines that it removed and added, trimmed, each with a line feed. */
	const char *removed, *added;
} bugborn_step;

typedef struct bugborn_story bugborn_story;

/**
 * List the commits that changed `subject`, newest first. It is PATH:LINE, PATH:LINE-LINE or
 * PATH:FUNCTION; or a text, which is sought in every diff. A commit that only moved the code or
 * changed its layout is no step. `opts` may be NULL.
 *
 * The caller frees `*out` with bugborn_story_free(); it may outlive `repo`. Returns
 * BUGBORN_ENOTFOUND if the revision has no such place. A text that is never found has no steps.
 */
BUGBORN_API bugborn_status bugborn_why(bugborn_story **out, bugborn_repo *repo, const char *subject,
				       const bugborn_why_options *opts, bugborn_error *err);
BUGBORN_API void bugborn_story_free(bugborn_story *story);

/** These return NULL past the last. What they return lasts as long as the story. */
BUGBORN_API const bugborn_step *bugborn_story_step(const bugborn_story *story, size_t index);
BUGBORN_API const bugborn_warning *bugborn_story_warning(const bugborn_story *story, size_t index);
#endif

struct bugborn_story {
	bugborn_answer *notes; /* Owns the strings, and holds the warnings. */
	const char *subject, *rev;
	const char *kind; /* "line", "lines", "function" or "text". */
	VEC(bugborn_step) steps;
	bool has_more; /* The options' `top` left some out. */
};

#endif
