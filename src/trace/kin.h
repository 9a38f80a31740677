/* Given a line that an edit added, find the removed line that it was made from. */
#ifndef BUGBORN_TRACE_KIN_H
#define BUGBORN_TRACE_KIN_H

#include "history/rename.h"

/* Bits, so that a set of them can say what to look for. They are tried in this order. */
enum kinship {
	KIN_NONE = 0,
	KIN_RESPACED = 1,   /* The same code in the same place; whitespace or comments differ. */
	KIN_MOVED = 2,	    /* The same line, from elsewhere in this file or from another. */
	KIN_REFACTORED = 4, /* Only renamed identifiers differ, or it calls what was extracted. */
	KIN_CHANGED = 8,    /* The most similar line that the edit removed. */
	KIN_CARRIED = 16,   /* A similar line, among those that moved here from another file. */
};

struct kin_rules {
	unsigned wanted;
	double min_similarity;	      /* To be exceeded. */
	double min_similarity_nearby; /* The same, within the line's own hunk. */

	/*
	 * A sweeping commit changes a line in each of a thousand files, and reading them all is
	 * slow. This reads them only for a hunk that grows the file, and only a few for renamings.
	 */
	bool is_thrifty;
};

struct kin {
	enum kinship kind;
	struct edit *edit; /* Whose old side has the line. */
	uint32_t line;
	double similarity;
};

/* Of a commit's other files this many are searched, those nearest in the tree. */
enum {
	KIN_MAX_SIBLINGS = 2000
};

/* The search within one edit, which keeps what its lines have in common. */
struct kin_search {
	bugborn_repo *repo;
	struct edit *edit; /* Diffed, and read unless it removes nothing. */
	const struct language *language;

	/* The other files that changed with it: given, or taken from `commit` when first needed. */
	edit_vec siblings;
	commit_no commit;
	bool is_thrifty; /* From the rules. */
	bool is_limited; /* It had more than KIN_MAX_SIBLINGS. */

	struct respacing *respacing;
	struct removals *removals;
	struct renamings *renamings;
};

/* `commit` is NONE if the caller adds the siblings, or wants none. */
void kin_search_init(struct kin_search *out, bugborn_repo *repo, struct edit *edit,
		     commit_no commit);
void kin_search_release(struct kin_search *search);

struct kin kin_find(struct kin_search *search, uint32_t line, const struct kin_rules *rules);

/* The parts of kin_find(), a file each. */
struct kin kin_find_respaced(struct kin_search *search, uint32_t line);
struct kin kin_find_moved(struct kin_search *search, uint32_t line);
struct kin kin_find_refactored(struct kin_search *search, uint32_t line);
void respacing_free(struct respacing *respacing);
void removals_free(struct removals *removals);
void renamings_free(struct renamings *renamings);

/* They may not be read or diffed yet. */
edit_vec *kin_siblings(struct kin_search *search);

#endif
