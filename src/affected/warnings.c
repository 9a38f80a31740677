#include "affected/warnings.h"

#include "affected/release_commit.h"

static void warn_of_strangers(const struct release_evidence *evidence)
{
	const u32_vec *parents = &evidence->fix_set.parents;

	vec_each (source, &evidence->bugs.sources) {
		bool is_behind = !source->is_named || !parents->len;

		vec_each (parent, parents)
			is_behind =
				is_behind ||
				standing_has_arrived(reach_at(source->reach, *parent)->standing);
		if (!is_behind)
			answer_warn(evidence->scan->answer, "not-ancestor",
				    "check that the fix and the introducing commit are not swapped",
				    "the fix's history has neither %.12s nor a copy of it",
				    source->candidate->commit);
	}
}

/* Name the tags that lack the commit which the user gave, and that `reason` keeps from being
 * cleared. */
static void warn_of_contradiction(bugborn_affected *affected, const char *reason,
				  const char *evidence)
{
	const char *first = NULL;
	size_t count = 0;

	vec_each (tag, &affected->tags)
		if (strcmp(tag->reason, reason) == 0 && !count++)
			first = tag->name;
	if (count == 1)
		answer_warn(affected->answer, "contradiction", "check whether the bug is older",
			    "'%s' lacks the introducing commit, but is not cleared: %s", first,
			    evidence);
	else if (count)
		answer_warn(
			affected->answer, "contradiction", "check whether the bug is older",
			"%zu tags from '%s' on lack the introducing commit, but are not cleared: %s",
			count, first, evidence);
}

static void warn_of_contradictions(bugborn_affected *affected)
{
	warn_of_contradiction(affected, "has-declared-cause",
			      "a cause that the fix declares is there");
	warn_of_contradiction(affected, "fix-backported",
			      "such code was given a backport of the fix");
	warn_of_contradiction(affected, "has-code", "the very code that the fix changes is there");
}

/* Where the two contradict each other, the best estimate stands, since it is the safer. */
static void warn_of_good(const struct release_evidence *evidence)
{
	vec_each (source, &evidence->bugs.sources)
		if (is_estimated_cause(evidence, source) && evidence->fix->good &&
		    past_has(evidence->fix->good, source->commit))
			answer_warn(
				evidence->scan->answer, "contradiction",
				"check both; until then, what has that commit counts as affected",
				"a commit that is given as good has the bug's commit, %.12s",
				ref_scan_hash(evidence->scan, source->commit));
}

static void warn_of_gaps(const struct ref_scan *scan)
{
	static const struct {
		const char *code, *hint, *message;
	} gaps[] = {
		[GAP_SHALLOW] = { "shallow", "run 'git fetch --unshallow --tags', then try again",
				  "the clone is shallow, so tags and copies may be missing" },
		[GAP_MISSING] = { "missing-object", "run 'git fsck'",
				  "some commits cannot be read, so copies may have been missed" },
		[GAP_LIMIT] = { "limit", NULL,
				"some commits are above a limit, so copies may have been missed" },
	};

	for (unsigned gap = GAP_SHALLOW; gap <= GAP_LIMIT; gap++)
		if (past_has_gap(scan->reachable, gap))
			answer_warn(scan->answer, gaps[gap].code, gaps[gap].hint, "%s",
				    gaps[gap].message);
}

static int by_message(const void *a, const void *b)
{
	return strcmp(((const bugborn_warning *)a)->message, ((const bugborn_warning *)b)->message);
}

void add_warnings(bugborn_affected *affected, const struct release_evidence *evidence,
		  bool has_patterns)
{
	bugborn_answer *answer = affected->answer;

	warn_of_strangers(evidence);
	warn_of_good(evidence);
	if (evidence->is_given)
		warn_of_contradictions(affected);
	else
		affected->fix_is_release =
			warn_of_release_commits(answer, evidence->fix, &evidence->scan->refs);
	if (evidence->risk >= 0 && !evidence->is_given && answer->inducing &&
	    !evidence->bugs.has_probabilities)
		answer_warn(answer, "cannot-clear",
			    "use the default method, or name the bug's commit with --introduced",
			    "the method '%s' gives no probabilities, so the risk clears nothing",
			    answer->method);
	warn_of_gaps(evidence->scan);
	if (!affected->tags.len && has_patterns)
		answer_warn(answer, "no-tags", "'git tag' lists them",
			    "no tag matches the pattern");
	else if (!affected->tags.len)
		answer_warn(answer, "no-tags", "if it should, run 'git fetch --tags'",
			    "the repository has no tags");
	vec_sort(&answer->warnings, by_message);
}
