/*
 * What messages say of where their commits came from:
 *
 *     (cherry picked from commit 9d27f3a...)     git        This reverts commit 9d27f3a...
 *     commit 9d27f3a... upstream.                kernel     Change-Id: I9d27f3a...
 *     [ Upstream commit 9d27f3a... ]
 *
 * A backport may touch any file, so every message is read. Their notes are cached for thousands of
 * commits at a time.
 */
#ifndef BUGBORN_CHANGE_NOTES_H
#define BUGBORN_CHANGE_NOTES_H

#include "history/past.h"

enum note_kind {
	NOTE_COPIES,
	NOTE_REVERTS,
	NOTE_CHANGE_ID, /* Gerrit's name for a change, which its cherry-picks keep. */
};

/* The start of a hash: enough to tell it from any other, if that many digits were given. */
struct hash_prefix {
	uint64_t bits;
	uint32_t digits;
};

struct note {
	uint64_t bits; /* With `digits`, the hash prefix of what it names. */
	commit_no commit;
	uint16_t digits, kind;
};

typedef VEC(struct note) note_vec;

/* Append the notes of one message. */
void notes_parse(note_vec *out, commit_no commit, struct span message);

/* Whether the message says that its commit is a copy of another. */
bool message_says_copy(const char *message);

/* Append the notes of every commit of `reachable`. Stopping is the only failure. */
bugborn_status notes_collect(note_vec *out, const struct past *reachable,
			     const bugborn_query *query, bugborn_error *err);

struct hash_prefix hash_prefix_of_oid(const struct oid *id);

static inline struct hash_prefix hash_prefix_of_note(const struct note *note)
{
	return (struct hash_prefix){ note->bits, note->digits };
}

static inline bool hash_prefixes_agree(struct hash_prefix a, struct hash_prefix b)
{
	return (a.bits ^ b.bits) >> (64 - 4 * MIN(a.digits, b.digits)) == 0;
}

#endif
