/*
 * Whether a release is cleared, and why. A guess ranks, and only proof clears.
 *
 * There are two proofs. The release has the fix, which its files must show. Or somebody vouches for
 * where the bug began, and nothing in the release speaks against that. The ranking, a note in a
 * message, a limit and code that was not found are neither.
 *
 * Tags, branches, folders and each commit of a record's ranges are all judged by rule_on().
 */
#ifndef BUGBORN_AFFECTED_RULE_H
#define BUGBORN_AFFECTED_RULE_H

#include "affected/fix_set.h"

/* All that is known of one tree. */
struct release_facts {
	struct fix_state fix;
	bool has_history;  /* It shares history with the fix, and none of its own is cut off. */
	bool has_bug;	   /* It has a commit of the best estimate, or a copy, and no revert. */
	bool reverted_bug; /* It had one, and a revert. */
	bool is_vouched;   /* A person, a record or a test says that it is older than the bug. */
	commit_no declared_cause; /* One that the fix names and that it has; or NONE. */
	commit_no backport; /* The fix as it was given to this branch, or one as old; or NONE. */
	double probability; /* Of having the bug, if it lacks the fix. Negative if nothing gives
			       one. */
};

enum ruling_reason {
	/* Cleared. */
	REASON_FIXED,
	REASON_CODE_AS_FIXED,
	REASON_BUG_REVERTED,
	REASON_VOUCHED,
	REASON_WITHIN_RISK,

	/* Affected. */
	REASON_HAS_BUG,
	REASON_PART_MISSING,
	REASON_FIX_REVERTED,

	/* Possibly affected. */
	REASON_UNREAD,
	REASON_FIX_LOST,
	REASON_FIX_WEAKENED,
	REASON_COPY_INCOMPLETE,
	REASON_FIX_INCOMPLETE,
	REASON_CODE_DIFFERS,
	REASON_HAS_CODE,
	REASON_LACKS_CODE,
	REASON_DECLARED_CAUSE,
	REASON_FIX_BACKPORTED,
	REASON_MAY_HAVE_BUG,
	REASON_UNKNOWN,

	REASONS
};

struct ruling {
	bugborn_outcome outcome;
	enum ruling_reason reason;
};

/* `risk` is the user's word for every release of at most that probability; negative for none. */
struct ruling rule_on(const struct release_facts *facts, double risk);

#endif
