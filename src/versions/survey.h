/*
 * What every search of one `affected` query shares.
 *
 *     refs -> survey -> a patch for each fix and bug (patch.h) -> its spread (spread.h) -> verdicts
 *
 * The index may hold commits that earlier queries left there. A survey sees only those that a ref
 * reaches now, or that the user named. It belongs to one thread.
 */
#ifndef BUGBORN_VERSIONS_SURVEY_H
#define BUGBORN_VERSIONS_SURVEY_H

#include "history/past.h"
#include "trace/answer.h"
#include "versions/notes.h"
#include "versions/refs.h"

struct survey {
	bugborn_repo *repo;
	struct history *history;
	const bugborn_query *query;
	bugborn_answer *answer; /* Takes the warnings. */

	ref_vec refs;
	struct past *world;
	note_vec notes;
	size_t unread; /* Files that could not be read. */
};

/* Index the refs. `named` are further commits to see. Release `survey` after a failure too. */
bugborn_status survey_open(struct survey *survey, const u32_vec *named, bugborn_error *err);
void survey_release(struct survey *survey);

/* Warn that a copy or a revert may have been missed in `path`. */
void survey_warn_unread(struct survey *survey, const char *path, bugborn_status status,
			const bugborn_error *cause);

#endif
