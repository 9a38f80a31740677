/*
 * The words of the lines that each commit added and removed, in all its files.
 *
 * Nothing is read until somebody asks for a commit. Its words are then cached by its hash, so a
 * range costs its blobs once, and one look-up for each commit after that. A merge has no words, as
 * it has no diff in `git log`.
 */
#ifndef BUGBORN_HISTORY_DIFF_WORDS_H
#define BUGBORN_HISTORY_DIFF_WORDS_H

#include "history/repo.h"

/* What a commit did with a word. */
enum word_use {
	USE_ADDED = 1,	 /* It stands in a line that was added. */
	USE_REMOVED = 2, /* Likewise, in one that was removed. */
	USE_GAINED = 4,	 /* The tree has it more often than before. */
	USE_LOST = 8,
	USE_OFTEN = 16,	  /* More than a few of those lines have it. */
	USE_PART = 32,	  /* It is a part of a longer name in them, as `peer` is of `get_peer`. */
	USE_PATH = 64,	  /* It is in the path of a changed file. */
	USE_AROUND = 128, /* It names a function or a type that a change lies in. */
	USE_WHOLE = USE_ADDED | USE_REMOVED,
};

struct diff_words {
	commit_no commit;
	enum gap gap; /* Why some of its changes could not be read. */
	uint32_t count;
	const uint32_t *words; /* A set of word_hash()es. */
	const uint8_t *uses;   /* For each, a mask of enum word_use. */
};

/* 0 if the commit has nothing to do with the word. */
unsigned diff_words_use(const struct diff_words *words, uint32_t word);

/* Returns whether to go on. `words` lasts until then. */
typedef bool diff_words_visit(const struct diff_words *words, void *payload);

/*
 * Visit the commits in the order given, on the calling thread; other threads only read ahead.
 * Newest first is fastest, since packs store old files as changes of newer ones. Returns false if
 * `query`, which may be NULL, was canceled.
 */
bool diff_words_read(bugborn_repo *repo, const u32_vec *commits, const bugborn_query *query,
		     diff_words_visit *visit, void *payload);

#endif
