/*
 * Put a fix's new tests into an older version of their file, with what they need and nothing else.
 *
 * The whole new file seldom works there, since its other tests import what came later. So only the
 * units that the fix touched are moved. Then each name that they use, and that the old file lacks,
 * brings along the import, helper or fixture that gives it, and so on.
 */
#ifndef BUGBORN_BISECT_GRAFT_H
#define BUGBORN_BISECT_GRAFT_H

#include "bisect/units.h"
#include "diff/diff.h"

/* Sets of words. */
struct graft_words {
	GHashTable *bare;    /* The names that the moved code uses, but for those after a dot. */
	GHashTable *all;     /* Those too, and the words in its strings. */
	GHashTable *present; /* The names that the old commit defines in other files. */
	GHashTable *asked;   /* The words of the test's command. */
};

struct graft_words graft_words_new(void);
void graft_words_release(struct graft_words *words);
void graft_words_ask(struct graft_words *words, const char *command);
bool graft_words_use(const struct graft_words *words, struct span word);

/* Note the names that a file defines as present. */
void graft_words_note(struct graft_words *words, const struct unit_file *file);

/* The words of one file's moved code, as a file that it imports sees them. */
struct graft_words graft_words_imported(const struct graft_words *words);

struct graft {
	struct unit_file *fixed; /* The file at the fix. Its units get marked. */
	const struct unit_file *old;
	const hunk_vec *hunks; /* The fix's. With none, only what `words` asks for is moved. */
	bool is_patched;       /* The old file has the hunks already, and lacks only their needs. */
	bool is_mixed;	       /* The file holds the program too, of which nothing may be moved. */
	struct graft_words *words;
};

/* The old file with the units in it, or NULL if none is moved. */
GBytes *graft_apply(const struct graft *graft);

#endif
