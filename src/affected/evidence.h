/* Gathering, for any commit or folder, the facts that the rule needs. */
#ifndef BUGBORN_AFFECTED_EVIDENCE_H
#define BUGBORN_AFFECTED_EVIDENCE_H

#include "affected/bug_set.h"
#include "affected/rule.h"
#include "change/folder.h"

/* A fix for a branch that the best estimate leaves without the bug. */
struct unexplained_backport {
	struct backport backport;
	struct past *branch; /* Its parent, and that commit's ancestors. */
};

struct release_evidence {
	struct ref_scan *scan;
	const struct inquiry *fix; /* With no fix, that of the introducing commits. */
	bool is_given;		   /* The user named the introducing commits. */
	bool has_no_fix;
	double risk;
	struct bug_set bugs; /* Open already. */

	/* What evidence_gather() adds. */
	struct fix_set fix_set;
	struct past *vouched;
	uint64_t *with_history; /* The commits whose facts have `has_history`. */
	VEC(struct unexplained_backport) backports;
	struct reach_event *events; /* Room for one of each part. */
};

/*
 * `chains` are those of the fix's removed lines and their neighbours. Each of `vouched` is said to
 * be older than the bug, with its ancestors. `bases` are commits to judge besides the refs.
 */
void evidence_gather(struct release_evidence *evidence, const chain_vec *chains,
		     const u32_vec *vouched, const u32_vec *bases);
void evidence_release(struct release_evidence *evidence);

struct release_facts facts_at(const struct release_evidence *evidence, commit_no commit);

/* `base` is the commit whose history the folder shares, or NONE. `*path` is the deciding file. */
struct release_facts facts_of_folder(const char **path, const struct release_evidence *evidence,
				     struct folder *folder, commit_no base);

struct grounds grounds_at(const struct release_evidence *evidence, commit_no commit);

/* The best estimate rests on the named commits, and on declared ones unless the user named it. */
static inline bool is_estimated_cause(const struct release_evidence *evidence,
				      const struct bug_source *source)
{
	return source->is_named || (source->is_declared && !evidence->is_given);
}

/* The event that brings one of those to a commit, or else reverts one; NULL if there is none. */
const struct reach_event *bug_event_at(const struct release_evidence *evidence, commit_no commit);

#endif
