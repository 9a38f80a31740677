/* The affected releases, as reports read them. Like an answer, it outlives the repository. */
#ifndef BUGBORN_AFFECTED_AFFECTED_H
#define BUGBORN_AFFECTED_AFFECTED_H

#include "affected/grounds.h"
#include "change/folder.h"
#include "release/package.h"
#include "trace/answer.h"

/* The method of an answer whose introducing commits the user named. */
#define METHOD_GIVEN "given"

typedef VEC(bugborn_verdict) verdict_vec;
typedef VEC(bugborn_range) range_vec;

/* A commit at which history becomes affected, or stops being so. */
struct range_event {
	const char *commit;
	bool exposes, is_root;
	int64_t clock; /* Later than that of every ancestor. */
};

typedef VEC(struct range_event) event_vec;

/* What would change if a runner-up were the introducing commit. Both list indexes of tags. */
struct scenario {
	const bugborn_candidate *commit;
	u32_vec gained, lost;
};

/* A later commit that mends the fix. */
struct later_fix {
	bugborn_candidate commit; /* Its probability is the ranking's, or negative. */
	const char *how;	  /* As in a `struct follow_up`. */
};

/* Was the flaw absent before this commit? The user's word for that would clear some open tags. */
struct open_question {
	bugborn_candidate commit;     /* Its hash is NULL if the answer would clear none. */
	size_t cleared, left;	      /* Of the possibly affected tags. */
	bool is_fix, only_adds_check; /* Either is a sign that older code had the flaw too. */
};

struct bugborn_affected {
	bugborn_answer *answer; /* Keeps every string. It has no fixes if there is no fix yet. */
	double risk;		/* Negative if there is none. */
	verdict_vec tags, branches, trees;
	VEC(struct grounds) grounds; /* For each tag, if the method gives probabilities. */

	/* Of what is affected, and of that together with what possibly is. The oldest first. */
	range_vec ranges, possible_ranges;
	event_vec events, possible_events;

	struct package
		package; /* The one that the tags release. Its name is NULL if none is known. */
	VEC(bugborn_copy) copies;
	VEC(struct later_fix) follow_ups;
	VEC(struct scenario) scenarios;
	struct open_question question;
	name_vec fix_words;	 /* How a command line names the fix. */
	VEC(const char *) files; /* Those of the fix that are neither tests nor documents. */
	bool fix_is_release;	 /* The fix seems only to mark a release. */
	bool fix_is_head;	 /* No fix was named, so HEAD was taken. */
	bool fix_meets_bug;	 /* A line that the fix removes or stands by passed through a named
				    commit. */

	VEC(const char *) unjudged_tags; /* The package's tags that match no pattern. */
};

/* A folder to judge, and the commit whose history it shares. */
struct asked_folder {
	struct folder *folder;
	commit_no base; /* Or NONE. */
};

/* The options, checked and opened once for any number of fixes. */
struct affected_request {
	bugborn_affected_options opts;
	VEC(struct asked_folder) folders;
	u32_vec vouched; /* Commits that a record or a test shows to be older than the bug. */
};

/* `opts` may be NULL. Release `out` after a failure too. */
bugborn_status affected_request_open(struct affected_request *out, bugborn_repo *repo,
				     const bugborn_affected_options *opts, bugborn_error *err);
void affected_request_release(struct affected_request *request);

/* bugborn_affected_find(), for a request that is open. */
bugborn_status affected_find(bugborn_affected **out, bugborn_repo *repo, bugborn_method *method,
			     const bugborn_query *query, const struct affected_request *request,
			     bugborn_error *err);

/*
 * The same for an answer that is already there. It takes over `answer`, which is NULL if the
 * request names the introducing commits. Candidates that its `top` has cut off count as unknown.
 */
bugborn_status affected_from_answer(bugborn_affected **out, bugborn_repo *repo,
				    bugborn_answer *answer, const bugborn_query *query,
				    const struct affected_request *request, bugborn_error *err);

/* Whether the tree was given the fix or a part of it, though that may not be enough to clear it. */
bool verdict_shows_fix(const bugborn_verdict *verdict);

#endif
