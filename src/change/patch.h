/*
 * A commit's change as a list of places, and the state of each in any commit.
 *
 * Every place counts, however many there are, with two exceptions that apply only if other places
 * remain: those in files that are plainly tests or documents, and lines that do nothing by
 * themselves, such as an added #include. A binary file or a submodule is one place.
 */
#ifndef BUGBORN_CHANGE_PATCH_H
#define BUGBORN_CHANGE_PATCH_H

#include "change/matcher.h"
#include "change/place.h"
#include "history/rename.h"

enum name_kind {
	NAME_OWN,    /* The file's path, or one that it was renamed from or to. */
	NAME_COPY,   /* Another file that has held its code. The worse of the two counts. */
	NAME_FORMER, /* A file that its code moved from or to; read if the code is not at home. */
};

struct file_name {
	const char *path;
	path_no number; /* NONE if no commit has it. */
	enum name_kind kind;
};

struct patched_file {
	struct edit edit; /* Read, if it can be. */
	const struct language *language;
	struct file_places places; /* Empty if the whole file is one place. */
	bool is_submodule;
	bool is_needed;	       /* The patch adds it, and its absence leans to the old side. */
	uint32_t first, count; /* Its places among those of the patch. */
	uint64_t hash;	       /* Of all that a reading depends on. */
	VEC(struct file_name) names;
	GHashTable *versions; /* From a version's key to its readings, as GBytes. */
};

struct patch {
	struct matcher *matcher;
	commit_no commit; /* NONE if no commit makes this change. */
	commit_no parent; /* The commit that it applies to, or NONE. */
	VEC(struct patched_file) files;
	uint32_t places;
	bool is_unread;	   /* Its commit is cut off from its parent, so its places are not known. */
	bool is_ancillary; /* It changes only tests, documents, comments or layout. */

	GStringChunk *paths;
	GHashTable *forms; /* From a place and a print to the state that was learned for it. */
	uint64_t *ignored; /* The places that no longer count. */
	size_t first_read; /* The file at which a reading last stopped. */
};

/* Which places of a file to keep. `path` is the file's after the change. */
struct place_filter {
	bool (*keeps)(const char *path, const struct file_places *places, const struct place *place,
		      void *payload);
	void *payload;
};

/* `edits` lead from `parent` to `commit`. `filter` may be NULL. */
struct patch *patch_new(struct matcher *matcher, const edit_vec *edits, commit_no commit,
			commit_no parent, const struct place_filter *filter);

/* Against the first parent. Unless `paths` is NULL, only the files in that set are read. */
struct patch *patch_of_commit(struct matcher *matcher, commit_no commit, const u32_vec *paths,
			      const struct place_filter *filter);
void patch_free(struct patch *patch);

/*
 * The readings of one version of a file, which the file keeps. `text` is as for matcher_tokens().
 * `path` may be any; it is for warnings, and says how the version is cut into tokens.
 */
const struct reading *patch_read_version(struct patch *patch, struct patched_file *file,
					 const char *path, const struct oid *blob,
					 struct text *text, enum kinship kinship);

/* Keep the worse of two readings of each of a file's places. */
void readings_worsen(struct reading *readings, const struct reading *others, size_t count);

size_t readings_count(const struct reading *readings, size_t count, enum place_state state);

/* A reading for each place, for the caller to free. */
struct reading *patch_read(struct patch *patch, commit_no commit);

/* From now on, code with this print has this state at this place. */
void patch_learn(struct patch *patch, uint32_t place, uint32_t print, enum place_state state);

/* How many places are in each state. */
struct tally {
	uint32_t places;
	uint32_t states[PLACE_STATES];
	uint32_t deleted; /* Of the absent places, those in files that the patch deletes. */
	enum place_state worst;
	uint32_t worst_place;
	bool has_file;	/* Some file of the patch is there, with or without its places. */
	uint64_t print; /* Of all places together. */
};

/* Applies what was learned, to `readings` too. */
struct tally patch_tally(const struct patch *patch, struct reading *readings);

/* How far to read a commit. After an early stop, the files that are left count as absent. */
enum read_depth {
	READ_ALL,
	READ_TO_FAULTY, /* Enough for `worst`. */
	READ_TO_UNFIXED /* Enough to tell that the patch is not whole. */
};

struct tally patch_tally_at(struct patch *patch, commit_no commit, enum read_depth depth);

/* Every place is fixed. Finding nothing is no evidence, so deleted files alone are not enough. */
static inline bool tally_is_whole(const struct tally *tally)
{
	return tally->states[PLACE_FIXED] &&
	       tally->states[PLACE_FIXED] + tally->deleted == tally->places;
}

const struct patched_file *patch_file_of(const struct patch *patch, uint32_t place);

/* The patch does nothing but add code, and some of that code tests a condition. */
bool patch_only_adds_check(const struct patch *patch);

bool patch_only_removes(const struct patch *patch);

#endif
