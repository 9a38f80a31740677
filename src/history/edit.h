/*
 * What happened to one file between two versions.
 *
 * The hunks are cached by the two blobs, with a hash of each changed line. Carrying lines through
 * an edit, and finding moved code, therefore read no blob once the cache is warm.
 */
#ifndef BUGBORN_HISTORY_EDIT_H
#define BUGBORN_HISTORY_EDIT_H

#include "diff/diff.h"
#include "history/reader.h"

struct edit_side {
	const char *path; /* Borrowed. A file that is absent on one side has its path on both. */
	struct oid blob;  /* Zero if it is absent. */

	struct text *text; /* After edit_read(). */

	/* After edit_diff(). */
	uint32_t lines;
	uint32_t changed;	/* Lines that are in hunks: removed ones, or added ones. */
	const uint32_t *hashes; /* The line_hash() of each, hunk after hunk. */
};

struct edit {
	struct edit_side old, new;

	/* After edit_diff(). Unless both texts have lines, it is binary and has no hunks. */
	const struct hunk *hunks;
	uint32_t hunk_count;
	bool is_binary;
	GBytes *record; /* Owns the hunks and hashes; NULL until then. */
};

/* How often a word occurs in the code that an edit removes and adds. */
struct term {
	uint32_t word; /* Its word_hash(). */
	uint16_t removed, added;
};

struct vocabulary {
	const struct term *terms; /* Sorted by word. */
	uint32_t count;
	bool is_cosmetic; /* Only whitespace and comments changed. */
	GBytes *record;	  /* Owns the terms; the caller unrefs it. */
};

/* Against the first parent, at the same path. To follow a rename, see edit_from_parent(). */
struct edit edit_of_change(const struct history *history, const struct change *change);

/* The same two versions, with their texts if those are read. It is not diffed. */
struct edit edit_copy(const struct edit *edit);
void edit_release(struct edit *edit);

/* Each does its work once. edit_load() does that of both the others. */
bugborn_status edit_read(struct edit *edit, struct reader *reader, bugborn_error *err);
bugborn_status edit_diff(struct edit *edit, struct reader *reader, bugborn_error *err);
bugborn_status edit_load(struct edit *edit, struct reader *reader, bugborn_error *err);

bugborn_status edit_vocabulary(struct vocabulary *out, struct edit *edit, struct reader *reader);
const struct term *vocabulary_find(const struct vocabulary *vocabulary, uint32_t word);

/*
 * A diffed edit's patch id: a hash of the lines that it removes and adds, whitespace and blank
 * lines aside. It is 0 if there are none, and that of the opposite edit is its negative.
 */
uint64_t edit_id(const struct edit *edit);

/* The index of the first hunk that ends after a line of the new text, or `hunk_count`. */
uint32_t edit_hunk_at(const struct edit *edit, uint32_t line);

/* Where a line of the new text was in the old. If it was added: false, and its hunk's start. */
bool edit_line_before(uint32_t *out, const struct edit *edit, uint32_t line);

#endif
