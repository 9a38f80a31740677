/*
 * Everything that history says about the suspects of one fix, as rows of numbers for the ranker.
 *
 *     clues -> chains of lines -> files' histories -> messages -> shortlist -> rows
 */
#ifndef BUGBORN_METHODS_AUTO_DOSSIER_H
#define BUGBORN_METHODS_AUTO_DOSSIER_H

#include "methods/auto/clues.h"
#include "methods/auto/features.h"
#include "trace/chain.h"

/* The best example of a reason, for wording it. What is set depends on the reason. */
struct witness {
	float strength; /* 0 if there is none. */
	uint32_t chain, step;
	uint32_t file;	  /* Among the clues' files, or NONE. */
	struct span word; /* A key, a token or a word of the message. */
	uint32_t count;
};

struct suspect {
	commit_no commit;
	float features[BASE_FEATURES];
	struct witness witnesses[REASONS];
	uint32_t last_hit, last_reached; /* Hunks already counted, plus one. */
};

/* A file that traced code came from, and the commit that took it from there. */
struct donor {
	path_no path;
	commit_no until;
	uint32_t file; /* Among the clues' files: where the code ended up. */
	float weight;
};

struct dossier {
	struct inquiry *inquiry;
	struct clues clues;
	u32_vec ignored;  /* The set of commits that .git-blame-ignore-revs lists. */
	chain_vec chains; /* One for each line of the clues. */
	VEC(struct donor) donors;

	GPtrArray *suspects;
	GHashTable *by_commit;
	struct word_search *words;

	/* A row of feature_count() for each suspect, and a last one for "none of these". */
	float *rows;
	float new_names; /* The weight of the keys that the fixed files never had. */
	bool is_cut;	 /* History ends before any line at the heart of the fix was written. */
};

bugborn_status dossier_open(struct dossier *out, struct inquiry *inquiry, bugborn_error *err);
void dossier_release(struct dossier *dossier);

/* Whether the query says so, or the message names a CVE. */
bool is_vulnerability(const struct inquiry *inquiry);

/* The commit's suspect, made if need be. One that may not be named is dropped later. */
struct suspect *dossier_suspect(struct dossier *dossier, commit_no commit);

static inline struct suspect *suspect_at(const struct dossier *dossier, size_t index)
{
	return dossier->suspects->pdata[index];
}

static inline void suspect_raise(struct suspect *suspect, enum feature feature, float value)
{
	suspect->features[feature] = MAX(suspect->features[feature], value);
}

static inline void suspect_witness(struct suspect *suspect, enum reason reason,
				   struct witness witness)
{
	if (witness.strength > suspect->witnesses[reason].strength)
		suspect->witnesses[reason] = witness;
}

/* The parts of dossier_open(). The first three bring suspects; the rest fill in the shortlisted. */
bugborn_status evidence_of_lines(struct dossier *dossier, bugborn_error *err);
void evidence_of_files(struct dossier *dossier);
void evidence_of_messages(struct dossier *dossier);
void evidence_of_lateness(struct dossier *dossier);
void evidence_of_other_files(struct dossier *dossier);
void evidence_of_telling_words(struct dossier *dossier);
void evidence_of_circumstances(struct dossier *dossier, struct suspect *nobody);
void word_search_free(struct word_search *search);

/* Credit the writers of one chain's tokens. `shares` are the line's in each group. */
void credit_tokens(struct dossier *dossier, uint32_t chain, const float *shares);

/* A line's features are laid out group by group, in this order. */
enum credit {
	CREDIT_LAST,
	CREDIT_BORN,
	CREDIT_ANY,
	CREDIT_TOKENS,
	CREDIT_LATER,
	CREDITS
};

static inline enum feature line_feature(enum group group, enum credit credit)
{
	return F_removed_last + group * CREDITS + credit;
}

#endif
