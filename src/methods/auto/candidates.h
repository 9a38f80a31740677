/*
 * Everything that history says about the candidates of one fix, as rows of numbers for the ranker.
 *
 *     fix -> chains of lines -> files' histories -> messages -> shortlist -> rows
 */
#ifndef BUGBORN_METHODS_AUTO_CANDIDATES_H
#define BUGBORN_METHODS_AUTO_CANDIDATES_H

#include "methods/auto/features.h"
#include "methods/auto/fix_features.h"
#include "methods/auto/sweep.h"
#include "trace/chain.h"

/* The best example of a reason, for wording it. What is set depends on the reason. */
struct reason_example {
	float strength; /* 0 if there is none. */
	uint32_t chain, step;
	uint32_t file;	  /* Among the weighted files, or NONE. */
	struct span word; /* A key, a token or a word of the message. */
	uint32_t count;
	const char *path; /* Of a file that the fix leaves alone. */
};

struct candidate {
	commit_no commit;
	float features[BASE_FEATURES];
	struct reason_example examples[REASONS];
	uint64_t patch_id; /* The sum of the edit_id()s of its changes to the fixed files. */
	uint32_t last_hit, last_reached; /* Hunks already counted, plus one. */
};

/* A file that traced code came from, and the commit that took it from there. */
struct former_file {
	path_no path;
	commit_no until;
	uint32_t file; /* Among the weighted files: where the code ended up. */
	float weight;
};

struct candidate_set {
	struct inquiry *inquiry;
	struct fix_features fix;
	u32_vec ignored;  /* The set of commits that .git-blame-ignore-revs lists. */
	chain_vec chains; /* One for each weighted line. */
	VEC(struct former_file) former_files;
	sweep_vec sweeps; /* Of the changes that were asked about so far. */

	GPtrArray *candidates;
	GHashTable *by_commit;
	struct word_search *words;

	/* A row of feature_count() for each candidate, and a last one for "none of these". */
	float *rows;
	float new_names; /* The weight of the keys that the fixed files never had. */
	float unseen;	 /* The share of the lines at the heart of the fix that predate a gap in
			    history. */
	bool is_cut;	 /* That is all of them. */
};

bugborn_status candidates_gather(struct candidate_set *out, struct inquiry *inquiry,
				 bugborn_error *err);
void candidates_release(struct candidate_set *set);

/* The commit's candidate, made if need be. One that may not be named is dropped later. */
struct candidate *candidate_of(struct candidate_set *set, commit_no commit);

static inline struct candidate *candidate_at(const struct candidate_set *set, size_t index)
{
	return set->candidates->pdata[index];
}

static inline void candidate_raise(struct candidate *candidate, enum feature feature, float value)
{
	candidate->features[feature] = MAX(candidate->features[feature], value);
}

static inline void candidate_offer_example(struct candidate *candidate, enum reason reason,
					   struct reason_example example)
{
	if (example.strength > candidate->examples[reason].strength)
		candidate->examples[reason] = example;
}

/* The same for an example that is a word, unless a reader would learn nothing from it. */
void candidate_offer_word(struct candidate *candidate, enum reason reason,
			  struct reason_example example);

/* For a ranking task that starts from other lines than a fix's. */
void candidates_init(struct candidate_set *out, struct inquiry *inquiry);
void candidates_sort_newest_first(struct candidate_set *set);
void candidates_drop_unnameable(struct candidate_set *set);

/* The steps of candidates_gather(). Four bring candidates; the rest describe those shortlisted. */
bugborn_status evidence_of_lines(struct candidate_set *set, bugborn_error *err);
void evidence_of_files(struct candidate_set *set);
void evidence_of_related_files(struct candidate_set *set);
void evidence_of_messages(struct candidate_set *set);
void evidence_of_lateness(struct candidate_set *set);
void evidence_of_other_files(struct candidate_set *set);
void evidence_of_repeats(struct candidate_set *set);
void evidence_of_telling_words(struct candidate_set *set);
void evidence_of_circumstances(struct candidate_set *set, struct candidate *nobody);
void word_search_free(struct word_search *search);

/*
 * Credit a change of a file that the fix leaves alone with what it has in common with the fix. If
 * that is nothing it returns NULL, and makes no candidate.
 */
struct candidate *credit_other_file(struct candidate_set *set, change_no number);

/* Credit the writers of one chain's tokens. `shares` are the line's in each group. */
void credit_tokens(struct candidate_set *set, uint32_t chain, const float *shares);

/* What each group of lines has a feature for. */
enum credit {
	CREDIT_LAST,
	CREDIT_BORN,
	CREDIT_ANY,
	CREDIT_TOKENS,
	CREDIT_LATER,
	CREDITS
};

extern const enum feature line_features[GROUPS][CREDITS];

#endif
