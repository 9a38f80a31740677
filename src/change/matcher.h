/*
 * The matcher says what state each place of a patch has in a commit or a folder. Every question of
 * the kind "does this tree have that change?" is put to it.
 *
 *     tokens.h   a version of a file             patch.h    the places of a commit
 *     place.h    one file's places, and states   names.h    the paths at which they may lie
 *     folder.h   a tree without history          reach.h    which commits have a patch
 *
 * This object holds what all patches share, so that a version of a file is cut into tokens once,
 * whichever patch asks. It belongs to one thread.
 */
#ifndef BUGBORN_CHANGE_MATCHER_H
#define BUGBORN_CHANGE_MATCHER_H

#include "change/notes.h"
#include "change/tokens.h"
#include "history/reader.h"

struct matcher {
	struct reader *reader; /* Notes the files that cannot be read. */
	struct history *history;
	struct past *past;	    /* The commits that may be asked about. */
	const bugborn_query *query; /* Only for stopping; may be NULL. */

	struct lru *token_lists;
	GHashTable *blobs; /* From a path and a merge to what the merge has there. */
	bool has_gaps;	   /* The index lacks the changes of some commit. */
	struct paragraphs paragraphs;
	GHashTable *additions; /* From a blob's hash to the changes that add a file with it. */
	note_vec notes;
	bool has_notes;
};

/* Bytes of tokens to keep. One patch seldom reads a version twice, and fresh memory is dear. */
enum {
	MATCHER_FEW_PATCHES = 16 << 20,
	MATCHER_MANY_PATCHES = 384 << 20
};

/* It borrows the first three. */
struct matcher *matcher_new(struct reader *reader, struct past *past, const bugborn_query *query,
			    size_t budget);
void matcher_free(struct matcher *matcher);

/* What a commit has at a path: zero if nothing. False if its trees cannot be read. */
bool matcher_blob(struct oid *out, struct matcher *matcher, commit_no commit, const char *path,
		  path_no number);

/*
 * The tokens of a version of `path`, for the caller to unref; NULL if it cannot be read as lines.
 * `text` is NULL unless the version is in no object.
 */
struct token_list *matcher_tokens(struct matcher *matcher, const char *path, const struct oid *blob,
				  struct text *text, const struct language *language);

/* The changes of the past that add a file with this blob, and perhaps a few others. */
const GSList *matcher_additions(struct matcher *matcher, const struct oid *blob);

/* The notes of every commit of the past. If the query is stopped, some are missing. */
const note_vec *matcher_notes(struct matcher *matcher);

#endif
