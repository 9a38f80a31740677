/* An answer as methods write it and reports read it. It holds no reference to the repository. */
#ifndef BUGBORN_TRACE_ANSWER_H
#define BUGBORN_TRACE_ANSWER_H

#include <bugborn.h>
#include <jansson.h>

#include "base/vec.h"
#include "git/oid.h"
#include "history/history.h"

struct reader;

struct answer_candidate {
	bugborn_candidate public; /* First, so that a pointer to it is a pointer to the whole. */
	VEC(bugborn_evidence) evidence;
};

struct bugborn_answer {
	GStringChunk *strings; /* Owns every string below. */
	const char *method;
	VEC(bugborn_candidate) fixes; /* `commit` is NULL for a fix that is not yet committed. */

	/* For a crash, which has no fixes. Otherwise `bad.commit` is NULL. */
	bugborn_candidate bad;
	VEC(bugborn_frame) frames; /* Those that are used... */
	size_t frames_reported;	   /* ...of this many. */

	/* For a step of a bisection. Otherwise `bisect_step.remaining` is 0. */
	bugborn_bisect_step bisect_step;
	bugborn_candidate next; /* What that points to. */
	bool is_proved;		/* Tests show that the first candidate brought the bug. */
	VEC(bugborn_run) runs;

	/* For a fix whose test only bounds the origin. Otherwise each `commit` is NULL. */
	bugborn_candidate oldest_failing, newest_passing;

	VEC(struct answer_candidate) candidates; /* Best first. */
	size_t inducing; /* The verdict is this many of the first candidates. */
	size_t top;	 /* Reports list at most this many; 0 means all. */

	VEC(bugborn_declared_cause) declared;
	VEC(bugborn_warning) warnings;

	/* What only some methods give; NULL otherwise. */
	const char *account; /* How the bug arose, in prose. */
	const char *drawing; /* What the method saw, in Graphviz's language. */
	json_t *details;     /* An object: the "details" field of the JSON form. */
};

bugborn_answer *answer_new(const char *method, size_t top);

/* A copy of the string that lives as long as the answer; NULL for NULL. */
const char *answer_keep(bugborn_answer *answer, const char *string);

/* A commit with no probability, whose strings the answer keeps. `id` is zero for one yet to be. */
bugborn_candidate answer_describe(bugborn_answer *answer, const struct oid *id, const char *message,
				  int64_t time);

/* The same for an indexed commit, dated by when it was written. */
bugborn_candidate answer_describe_commit(bugborn_answer *answer, const bugborn_repo *repo,
					 commit_no commit);

/* A line of code, trimmed and shortened for quoting in a reason. The answer keeps it. */
const char *answer_quote(bugborn_answer *answer, struct span code);

/* Add a warning, unless the same one is there. `hint` may be NULL. */
void answer_warn(bugborn_answer *answer, const char *code, const char *hint, const char *format,
		 ...) G_GNUC_PRINTF(4, 5);

/* How many of `count` things may be taken under a limit. It warns "only 8 of 12 WHAT" if not all.
 */
size_t answer_limit(bugborn_answer *answer, size_t count, size_t limit,
		    const char *what) G_GNUC_WARN_UNUSED_RESULT;

/* Warn "FAILURE 'path': cause" of each file that the reader noted, and release it. */
void answer_warn_unread(bugborn_answer *answer, struct reader *reader, const char *failure);

/* Give the last candidate a reason. `line` counts from 1, as the public sees it. */
void answer_explain(bugborn_answer *answer, const char *kind, const char *path, unsigned line,
		    const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The last reason is about this many lines, not one. */
void answer_widen_reason(bugborn_answer *answer, unsigned lines);

/* The commit's place in the ranking, from 1; 0 if it is not among the candidates kept. */
size_t answer_rank(const bugborn_answer *answer, const char *commit);

/* The cause as reports show any commit. */
static inline bugborn_candidate declared_commit(const bugborn_declared_cause *cause)
{
	return (bugborn_candidate){ cause->commit, cause->subject, cause->time, -1 };
}

#endif
