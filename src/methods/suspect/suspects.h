/*
 * The candidates for a crash, with their evidence. It is auto's pipeline with another start:
 *
 *     frames -> lines and keys -> chains -> files' histories -> the latest commits
 *            -> the report's words in diffs -> messages -> shortlist -> what each did elsewhere ->
 * rows
 *
 * The frames' evidence is gathered as if nothing were known to be good. A good commit then only
 * takes candidates away, so the probabilities of the rest are those given that. It also says how
 * far back the report's words are sought.
 */
#ifndef BUGBORN_METHODS_SUSPECT_SUSPECTS_H
#define BUGBORN_METHODS_SUSPECT_SUSPECTS_H

#include "crash/crash.h"
#include "methods/auto/candidates.h"
#include "methods/suspect/features.h"

/* What is known of a candidate beyond auto's features. */
struct suspect {
	float features[CRASH_FEATURES_COUNT];
	uint32_t rough_place; /* Like its rough rank, among the commits that may be named. */
	struct name_example {
		float strength; /* 0 if there is none. */
		struct span name;
		const char *path;
		unsigned uses;	   /* Of a word of the report: a mask of enum word_use. */
	} examples[CRASH_REASONS]; /* The best of each reason that its own changes give. */
};

struct report_word {
	uint32_t word;
	struct span text; /* Empty for a part of a longer word. */
	float weight;	  /* By where and how often the report has it. */
	bool is_name;	  /* It looks like code. */
	bool is_in_heading;
	bool is_missing; /* It is a name in an error which says that something does not exist. */

	/* Of the searched commits, how many have it anywhere, in a changed line, in the message. */
	uint32_t holders, changers, tellers;
	uint32_t enclosers;	  /* How many changed lines in a function of this name. */
	commit_no newest, oldest; /* Of the changers. */
	float worth;		  /* Its weight, by how rare it is. */
};

typedef VEC(struct report_word) report_word_vec; /* Sorted by word. */

void report_words_read(report_word_vec *out, const struct inquiry *inquiry);
struct report_word *report_word_find(const report_word_vec *words, uint32_t word);

struct suspect_set {
	struct candidate_set base;
	GHashTable *suspects; /* By candidate. */
	report_word_vec words;
	uint32_t searched, unread; /* Commits that may be named, and those of them with a gap. */
	bool is_history_cut;	   /* A shallow clone ends among them. */
	u32_vec frame_of_line;	   /* For each of the base's lines; NONE if it lies in no frame. */
	u32_vec strides; /* For each frame, how many of its lines one traced line stands for. */
};

/* The base's rows have crash_column_count() columns. Release `out`, and its base, after a failure
 * too. */
bugborn_status suspects_gather(struct suspect_set *out, struct inquiry *inquiry,
			       bugborn_error *err);
void suspects_release_own(struct suspect_set *set);

/* It is made if need be. */
struct suspect *suspect_of(const struct suspect_set *set, const struct candidate *candidate);

static inline float *suspect_features(const struct suspect_set *set,
				      const struct candidate *candidate)
{
	return suspect_of(set, candidate)->features;
}

static inline void suspect_offer_example(struct suspect *suspect, enum crash_reason reason,
					 struct name_example example)
{
	if (example.strength > suspect->examples[reason].strength)
		suspect->examples[reason] = example;
}

/* How much a frame matters, from 0 to 1. */
float frame_weight(const struct crash_frame *frame);

float candidate_age_days(const struct suspect_set *set, commit_no commit);

/* The steps of suspects_gather(). */
void crash_add_lines(struct suspect_set *set);
bugborn_status evidence_of_words(struct suspect_set *set, bugborn_error *err);
void evidence_of_frames(struct suspect_set *set);
void evidence_of_changes(struct suspect_set *set);

#endif
