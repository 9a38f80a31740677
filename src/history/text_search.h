/*
 * The commits that added or removed a text, anywhere in the tree.
 *
 * Only a commit whose diff_words hold all the text's words is opened. So a text matches where it
 * starts and ends with whole words: `peer` is not found in `get_peer`. Letter case counts.
 */
#ifndef BUGBORN_HISTORY_TEXT_SEARCH_H
#define BUGBORN_HISTORY_TEXT_SEARCH_H

#include "history/edit.h"

/* A changed line that holds the text. */
struct text_match {
	change_no change;
	const char *path; /* Lent by the index. */
	uint32_t line;	  /* In the old version if it was removed, and otherwise in the new. */
	bool is_removed;
	char *code;
};

struct text_change {
	commit_no commit;
	VEC(struct text_match) matches; /* By file. Lines that only moved are left out. */
	int gain;			/* How much more often the tree has the text afterwards. */
};

/* Returns whether to go on. */
typedef bool text_visit(const struct text_change *change, void *payload);

struct text_search {
	struct reader *reader;
	const bugborn_query *query; /* For canceling; may be NULL. */
	struct span text;	    /* Within one line. */

	const char *folder; /* Only files in it count; "" for all. */
	text_visit *visit;
	void *payload;

	/* Set by the search: how many commits it could not wholly read, and the first of them. */
	size_t gaps;
	commit_no first_gap;
	enum gap gap;
};

/* Whether `path` is `place` or lies in that folder. "" holds everything. */
bool path_is_in(const char *path, const char *place);

/* Visit those of the commits that have matches, in order. Returns false if it was canceled. */
bool text_search_run(struct text_search *search, const u32_vec *commits);

#endif
