/*
 * Which of a message's citations say "this is the cause"?
 *
 * Most do not: commits are cited as precedent, as the source of a cherry-pick, or as the place
 * where a feature was added. Mined labels are training data, so a citation counts only if the words
 * beside it blame it, and a doubtful one is passed over.
 */
#ifndef BUGBORN_TRACE_DECLARATION_H
#define BUGBORN_TRACE_DECLARATION_H

#include "base/vec.h"
#include "trace/citation.h"

/* The most deliberate first. */
enum how {
	HOW_NONE,
	HOW_FIXES,   /* Fixes: 9d27f3a */
	HOW_PROSE,   /* A regression from 9d27f3a. */
	HOW_TICKET,  /* Broken by RING-123. */
	HOW_REVERTS, /* This reverts commit 9d27f3a. */
};

struct declaration {
	struct citation citation; /* It points into the message. */
	enum how how;
};

typedef VEC(struct declaration) declaration_vec;

/* No more are read. A fix to a whole series names a few dozen commits. */
#define MAX_DECLARATIONS 500

void declarations_read(declaration_vec *out, const char *message);

/* As answers and case files spell it. */
const char *how_name(enum how how);

/* Does the message's subject sound like that of a bug's fix? */
bool message_sounds_like_fix(const char *message);

#endif
