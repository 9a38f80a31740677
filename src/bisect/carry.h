/*
 * Carry a fix's tests back to an old commit, without the fix.
 *
 * Tests are the fix's files that are named as such, the hunks of other files that lie in a test, as
 * Rust has them, and the lines of build files that name a new test file.
 */
#ifndef BUGBORN_BISECT_CARRY_H
#define BUGBORN_BISECT_CARRY_H

#include "bisect/scratch.h"
#include "diff/diff.h"
#include "trace/inquiry.h"

/* From the finest to the coarsest. A file for which one way fails is carried in the next. */
enum carry_way {
	CARRY_HUNKS,
	CARRY_FUNCTIONS,
	CARRY_FILES,
	CARRY_WAYS
};

struct carried_file {
	const char *path;
	struct text *before, *after;
	hunk_vec hunks; /* Only those that are to be carried. */
	bool is_mixed;	/* The rest of it is no test, so it is never carried whole. */
};

struct carrier {
	struct inquiry *inquiry;
	const char *command; /* It may name older tests, which then come along too. */
	commit_no before;    /* The last commit without the fix. */
	commit_no base;	     /* The fix's newest commit; or `before`, if it is not committed... */
	overlay changes;     /* ...and then these are its files. */
	VEC(struct carried_file) files;
	bool is_strict; /* A folder of tests may hold the program, so only plain tests come from it.
			 */
};

/*
 * Of parts of a fix on several branches, those in line with the first are used. Release `out` after
 * a failure too.
 */
bugborn_status carrier_open(struct carrier *out, struct inquiry *inquiry, const bugborn_test *test,
			    bugborn_error *err);
void carrier_release(struct carrier *carrier);

/* Drop what only its folder marks as a test, since it may hold the fix. Returns whether any was. */
bool carrier_keep_to_plain_tests(struct carrier *carrier);
void carrier_drop_all(struct carrier *carrier);

/* Does the text name one of the files? */
bool carrier_is_mentioned(const struct carrier *carrier, const char *text);

struct cargo {
	overlay files;
	enum carry_way way;	 /* The coarsest that was used. */
	const char *left_behind; /* NULL, or a file that could not be carried. */
	const char *newcomer; /* NULL, or a source file that the old commit may not know to run. */
};

/* The caller releases `files`. */
struct cargo carrier_load(const struct carrier *carrier, commit_no commit, enum carry_way way);

/* Cargoes that differ only in the order and spacing of their lines have the same hash. */
uint64_t cargo_hash(const struct cargo *cargo);

#endif
