/* Inside the briefing: what is gathered for it, and the parts that are written from that. */
#ifndef BUGBORN_METHODS_AGENT_MATERIAL_H
#define BUGBORN_METHODS_AGENT_MATERIAL_H

#include "release/first_release.h"
#include "tools/view.h"
#include "trace/chain.h"

struct shown_file {
	const struct fix_file *file;
	range_vec lines; /* Of its old side. */
	bool is_aside;	 /* A test or the like, beside code. Only its removed lines are traced. */
};

struct material {
	struct inquiry *inquiry;
	char *report;		      /* Masked; NULL if there is none. */
	VEC(struct shown_file) files; /* Code first. */
	size_t files_left_out;

	/* Of the lines that are shown, and of those that the ranker's evidence points at. */
	chain_vec chains;
	GPtrArray *other_files; /* Traced files that only the evidence points at. */

	struct first_releases
		releases;    /* Those from before the fix; empty unless they are wanted. */
	u32_vec commits;     /* The candidates, then others from the chains. The first is "A". */
	GHashTable *weights; /* From a word_hash() to how telling the word is, in percent. */
};

/* The fix's code is chosen to take about `fix_tokens`. Release `out` after a failure too. */
bugborn_status material_gather(struct material *out, struct inquiry *inquiry, size_t fix_tokens,
			       size_t max_files, bugborn_error *err);
void material_release(struct material *material);

/* A commit's letter, or 0 if it has none. */
char material_letter(const struct material *material, commit_no commit);

/* How much a line has in common with the fix and the report; about 1 for each rare name. */
double material_relevance(const struct material *material, struct span line);

/* Whether the fix changes a function of this name, or its message names it. */
bool material_names(const struct material *material, struct span function);

/* Whether the line is among those shown of the fix. It counts from 0. */
bool material_shows(const struct material *material, const char *path, uint32_t line);

/* The fix removes the line or adds code beside it, or the ranker's evidence points at it. */
static inline bool chain_is_central(const struct chain *chain)
{
	return chain->start.kind != START_CONTEXT;
}

/* A diff with a margin that has each line's number and the letters of its commits. */
void view_fix_file(GString *out, const struct material *material, const struct shown_file *shown);

/* What the lines at the heart of the fix were before. */
void view_earlier_forms(GString *out, const struct material *material, size_t tokens);

/* The functions, macros and constants that the fix's changes use, unless they are shown. */
void view_definitions(GString *out, const struct material *material, size_t tokens);

/* For a few rare names in the fix's message, the commit that brought each into the code. */
void view_origins(GString *out, const struct material *material);

/* The parts of a commit's diff that bear on the bug, or all of a small one. */
void view_excerpt(GString *out, const struct material *material, commit_no commit, size_t tokens);

/* A line for each commit that makes or undoes the same change as this one in a file of the fix. */
void view_repeats(GString *out, const struct material *material, commit_no commit);

#endif
