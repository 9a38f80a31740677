/*
 * Does a commit mend a bug? This is the one home of that question.
 *
 * A linear model answers it from the words of the message and the shape of the diff, or from either
 * alone. It learned from commits that were tagged as fixes or picked for stable branches, and sees
 * neither tags nor notes of backports: callers weigh those themselves.
 */
#ifndef BUGBORN_MESSAGE_INTENT_H
#define BUGBORN_MESSAGE_INTENT_H

#include "history/rename.h"
#include "learn/linear.h"

/* From this probability on, a commit is called a likely fix. */
#define INTENT_LIKELY 0.5

/* Append the edits that the index has for a commit. Unlike edits_of_commit(), it reads no tree. */
void commit_list_edits(edit_vec *out, const struct history *history, commit_no number);

/*
 * The log-odds that a commit mends a bug. `message` may be empty, or `edits` NULL. `seen` starts
 * empty, and is filled with what the model sees.
 */
double intent_score(cue_vec *seen, const char *message, edit_vec *edits, struct reader *reader);

/* The same as a probability. */
double intent_of(const char *message, edit_vec *edits, struct reader *reader);

/* Whether that reaches INTENT_LIKELY, by the message alone. */
static inline bool message_sounds_like_fix(const char *message)
{
	return intent_of(message, NULL, NULL) >= INTENT_LIKELY;
}

/* The same by message and diff. A message that leaves no hope spares the diff. */
bool commit_is_likely_fix(struct reader *reader, commit_no commit);

/* Whether a trailer asks for stable branches to take the commit, as "Cc: stable@..." does. */
bool message_asks_backport(const char *message);

/* Whether the subject speaks of typos, lint or the like. Branches pick these too, but as no bugs.
 */
bool message_tells_of_blemish(const char *message);

enum harm {
	HARM_UNKNOWN,
	HARM_CRASH, /* Or a hang, or a fault of memory. */
	HARM_VULNERABILITY
};

/* The worst that a fix's message says of its bug. */
enum harm message_harm(const char *message);

/* As reports spell it; NULL if it is unknown. */
const char *harm_name(enum harm harm);

#endif
