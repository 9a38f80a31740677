#include "affected/question.h"

#include "message/intent.h"

static void add_scenario(bugborn_affected *affected, const struct release_evidence *evidence,
			 const struct bug_source *source, const u32_vec *tag_commits)
{
	struct scenario scenario = { source->candidate };

	for (uint32_t i = 0; i < affected->tags.len; i++) {
		struct release_facts facts = facts_at(evidence, tag_commits->at[i]);
		bool is_affected;

		if (facts.has_history)
			facts.has_bug =
				bug_source_is_behind(&evidence->bugs, source, tag_commits->at[i]);
		is_affected = rule_on(&facts, -1).outcome == BUGBORN_AFFECTED;
		if (is_affected != affected->tags.at[i].affected)
			vec_push(is_affected ? &scenario.gained : &scenario.lost, i);
	}
	vec_push(&affected->scenarios, scenario);
}

/* Count the open tags that the user's word for the best estimate would clear, and the rest. */
static void count_settled(struct open_question *question, const struct release_evidence *evidence,
			  const u32_vec *tag_commits)
{
	vec_each (commit, tag_commits) {
		struct release_facts facts = facts_at(evidence, *commit);

		if (rule_on(&facts, evidence->risk).outcome != BUGBORN_POSSIBLY_AFFECTED)
			continue;
		facts.is_vouched = facts.has_history;
		if (rule_on(&facts, -1).outcome == BUGBORN_CLEARED)
			question->cleared++;
		else
			question->left++;
	}
}

/*
 * The ranking often names the commit that added a guard which the fix corrects. Releases before
 * that commit have no guard at all, and are the most vulnerable.
 */
static void add_cautions(struct open_question *question, const struct release_evidence *evidence,
			 const struct bug_source *source)
{
	const struct ref_scan *scan = evidence->scan;
	char *message =
		git_message(scan->repo->git, &history_commit(scan->history, source->commit)->id);

	question->is_fix = message_sounds_like_fix(message);
	question->only_adds_check = patch_only_adds_check(source->reach->patch);
	g_free(message);
}

static void list_fix_words(bugborn_affected *affected, const struct release_evidence *evidence)
{
	const bugborn_query *query = evidence->fix->query;

	vec_each (part, &evidence->fix->parts) {
		char *word = oid_is_zero(&part->id) ? g_strdup(query->staged	 ? "--staged"
							       : query->worktree ? "--worktree"
										 : "--patch FILE")
			     : part->is_range
				     ? g_strdup_printf("%.12s..%.12s",
						       ref_scan_hash(evidence->scan, part->parent),
						       oid_hex(&part->id).digits)
				     : g_strndup(oid_hex(&part->id).digits, 12);

		vec_push(&affected->fix_words, answer_keep(affected->answer, word));
		g_free(word);
	}
}

/* Of several commits in the verdict, it is the oldest whose past the user must vouch for. */
static const struct bug_source *oldest_named(const struct release_evidence *evidence)
{
	const struct bug_source *oldest = NULL;

	vec_each (source, &evidence->bugs.sources)
		if (is_estimated_cause(evidence, source) &&
		    (!oldest ||
		     history_newer(evidence->scan->history, oldest->commit, source->commit)))
			oldest = source;
	return oldest;
}

void add_question(bugborn_affected *affected, const struct release_evidence *evidence,
		  const u32_vec *tag_commits)
{
	const struct bug_source *oldest = evidence->is_given ? NULL : oldest_named(evidence);
	struct open_question question = { 0 };

	vec_each (source, &evidence->bugs.sources)
		if (source->is_runner_up &&
		    bugborn_answer_candidate(affected->answer, source - evidence->bugs.sources.at))
			add_scenario(affected, evidence, source, tag_commits);
	if (oldest)
		count_settled(&question, evidence, tag_commits);
	if (!question.cleared)
		return;
	question.commit = oldest->described;
	add_cautions(&question, evidence, oldest);
	affected->question = question;
	list_fix_words(affected, evidence);
}
