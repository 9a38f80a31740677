/*
 * The candidates for a crash, with their evidence. It is auto's pipeline with another start:
 *
 *     frames -> lines and keys -> chains -> files' histories -> messages -> the latest commits
 *            -> shortlist -> what each did elsewhere -> rows
 *
 * Evidence is gathered as if nothing were known to be good. A good commit then only takes
 * candidates away, so the probabilities of the rest are those given that.
 */
#ifndef BUGBORN_METHODS_SUSPECT_SUSPECTS_H
#define BUGBORN_METHODS_SUSPECT_SUSPECTS_H

#include "crash/crash.h"
#include "methods/auto/candidates.h"
#include "methods/suspect/features.h"

/* What is known of a candidate beyond auto's features. */
struct suspect {
	float features[CRASH_FEATURES_COUNT];
	struct name_example {
		float strength; /* 0 if there is none. */
		struct span name;
		const char *path;
	} examples[CRASH_REASONS]; /* The best of each reason that its own changes give. */
};

struct suspect_set {
	struct candidate_set base;
	GHashTable *suspects;  /* By candidate. */
	u32_vec frame_of_line; /* For each of the base's lines; NONE if it lies in no frame. */
	float strides[CRASH_MAX_FRAMES]; /* How many lines of each frame one traced line stands for.
					  */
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

/* How much a frame matters, from 0 to 1. */
float frame_weight(const struct crash_frame *frame);

float candidate_age_days(const struct suspect_set *set, commit_no commit);

/* The steps of suspects_gather(). */
void crash_add_lines(struct suspect_set *set);
void evidence_of_frames(struct suspect_set *set);
void evidence_of_changes(struct suspect_set *set);

#endif
