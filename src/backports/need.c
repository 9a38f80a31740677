/*
 * Whether the branch needs a commit:
 *
 *     P(needed) = P(it is a fix) * P(the branch has its bug, or gets it from a needed commit)
 *
 * Commits are judged oldest first, so that a cause is settled before its fix.
 */
#include "backports/plan.h"

#include "backports/taste.h"
#include "base/error.h"
#include "message/catalog.h"
#include "message/declaration.h"
#include "trace/answer.h"
#include "trace/gaps.h"

enum {
	MAX_CAUSES = 20
};

/* What an author's word adds to the log-odds of being a fix, and the least that it leaves. */
static const double WORD_WEIGHT = 2, DECLARED_FIX = 0.8, ASKED_FOR = 0.95;

/* A commit is ranked if its probability of being a fix is this share of what it would need. */
static const double WORTH_RANKING = 0.5;

/* How much the ranking counts against a message that names causes, all of which the branch lacks.
 */
static const double RANKING_AGAINST_TAG = 0.3;

/* The chance that a branch has a bug without its supposed cause, if it has all the faulty code. */
static const double OLD_CODE_IS_FAULTY = 0.5;

static const struct oid *id_of(const struct backport_plan *plan, commit_no commit)
{
	return &history_commit(plan->repo->history, commit)->id;
}

/* What the messages say */

static void read_declared(struct plan_entry *backport, struct catalog *catalog)
{
	declaration_vec declarations = { 0 };

	declarations_read(&declarations, backport->message);
	vec_each (declaration, &declarations) {
		commit_no cause =
			catalog_resolve(catalog, &declaration->citation, backport->commit);

		if (cause != NONE)
			vec_push(&backport->declared, cause);
	}
	u32_vec_make_set(&backport->declared);
	vec_release(&declarations);
}

/* Newest first, because a revert that is itself reverted undoes nothing. */
static void find_reverts(struct backport_plan *plan)
{
	note_vec notes = { 0 };

	for (size_t i = plan->commits.len; i--; notes.len = 0) {
		const struct plan_entry *revert = &plan->commits.at[i];

		if (revert->reverted_by == NONE)
			notes_parse(&notes, revert->commit, span_of(revert->message));
		vec_each (note, &notes)
			vec_each (cause, &revert->declared)
				if (note->kind == NOTE_REVERTS && plan_find(plan, *cause) &&
				    hash_prefixes_agree(hash_prefix_of_note(note),
							hash_prefix_of_oid(id_of(plan, *cause))))
					plan_find(plan, *cause)->reverted_by = revert->commit;
	}
	vec_release(&notes);
}

/* Is it a fix? */

static struct tasted_commit taste_commit(struct backport_plan *plan,
					 const struct plan_entry *backport)
{
	struct tasted_commit tasted = { .is_picked = backport->presence.kind != PRESENCE_NONE };
	edit_vec edits = { 0 };
	cue_vec cues = { 0 };

	commit_list_edits(&edits, plan->repo->history, backport->commit);
	tasted.score = intent_score(&cues, backport->message, &edits, &plan->reader);
	if (backport->declared.len || message_asks_backport(backport->message))
		tasted.score += WORD_WEIGHT;
	vec_each (cue, &cues)
		vec_push(&tasted.cues, cue->key);
	vec_each (edit, &edits)
		vec_push(&tasted.paths, g_str_hash(edit->new.path));
	u32_vec_make_set(&tasted.cues);
	u32_vec_make_set(&tasted.paths);
	vec_release(&cues);
	edits_release(&edits);
	return tasted;
}

static double least_fix_probability(const struct plan_entry *backport)
{
	if (message_asks_backport(backport->message) || backport->presence.kind == PRESENCE_PARTIAL)
		return ASKED_FOR;
	return backport->declared.len || message_harm(backport->message) == HARM_VULNERABILITY
		       ? DECLARED_FIX
		       : 0;
}

static void weigh_as_fixes(struct backport_plan *plan, tasted_commits *tasted)
{
	taste_adjust(tasted);
	for (size_t i = 0; i < tasted->len; i++) {
		double least = least_fix_probability(&plan->commits.at[i]);

		plan->commits.at[i].fix_probability =
			least + (1 - least) * probability_of_score(tasted->at[i].score);
	}
}

static bugborn_status read_commits(struct backport_plan *plan, bugborn_error *err)
{
	struct catalog *catalog = catalog_new(plan->branch->both);
	tasted_commits tasted = { 0 };
	bugborn_status status = BUGBORN_OK;

	vec_each (backport, &plan->commits) {
		status = plan_report_progress(plan, "reading", backport, err);
		if (status != BUGBORN_OK)
			break;
		backport->presence = stable_branch_presence(plan->branch, backport->commit);
		read_declared(backport, catalog);
		vec_push(&tasted, taste_commit(plan, backport));
	}
	if (status == BUGBORN_OK) {
		find_reverts(plan);
		weigh_as_fixes(plan, &tasted);
	}
	tasted_commits_release(&tasted);
	catalog_free(catalog);
	return status;
}

/* Where did its bug come from? */

/* However short a list the user wants, a likely fix of something that is taken goes with it. */
static double follow_up_bar(const struct backport_plan *plan)
{
	return fmin(plan->options->min_probability, INTENT_LIKELY);
}

static bool is_worth_ranking(const struct backport_plan *plan, const struct plan_entry *backport)
{
	return backport->fix_probability >= WORTH_RANKING * follow_up_bar(plan);
}

/* Where the method gives no probabilities, the commits of its verdict share the whole. */
static void take_ranking(struct plan_entry *backport, struct backport_plan *plan,
			 const bugborn_answer *answer)
{
	for (size_t i = 0; i < answer->candidates.len; i++) {
		const bugborn_candidate *candidate = &answer->candidates.at[i].public;
		struct likely_cause cause = { .probability = candidate->probability };
		struct oid id;

		oid_parse(&id, span_of(candidate->commit));
		cause.commit = history_find_commit(plan->repo->history, &id);
		if (cause.probability < 0)
			cause.probability =
				i < answer->inducing ? 1.0 / (double)answer->inducing : 0;
		vec_push(&backport->ranked, cause);
		if (i < answer->inducing)
			vec_push(&backport->inducing, cause.commit);
	}
	answer_take_gaps(plan->remarks, answer);
}

static bugborn_status rank_causes(struct plan_entry *backport, struct backport_plan *plan,
				  bugborn_error *err)
{
	struct hex hash = oid_hex(id_of(plan, backport->commit));
	bugborn_query query = plan->query;
	bugborn_answer *answer;
	bugborn_error cause;
	bugborn_status status;

	query.fixes = (const char *const[]){ hash.digits, NULL };
	query.top = MAX_CAUSES;
	status = bugborn_find(&answer, plan->repo, plan->method, &query, &cause);
	if (status == BUGBORN_ECANCELED)
		return error_fail(err, status, "%s", cause.message);
	if (status == BUGBORN_OK)
		take_ranking(backport, plan, answer);
	else
		answer_warn(plan->remarks, "unranked", NULL, "cannot trace the bug of %.12s: %s",
			    hash.digits, cause.message);
	bugborn_answer_free(answer);
	return BUGBORN_OK;
}

/* Does the branch have the bug? */

static bool is_taken(const struct plan_entry *backport)
{
	return backport && (backport_is_needed(backport) || backport->spared == SPARED_AS_PRESENT ||
			    backport->presence.kind == PRESENCE_PARTIAL);
}

/* What an upstream merge brought is not known, so the branch is assumed to have it. */
static bool branch_gets(const struct backport_plan *plan, commit_no cause)
{
	return !plan_find(plan, cause) || is_taken(plan_find(plan, cause));
}

static double exposure_by_ranking(const struct backport_plan *plan,
				  const struct plan_entry *backport)
{
	double had = 0, lacked = 0, unplaced;
	struct patch *patch;
	struct tally tally;

	vec_each (cause, &backport->ranked)
		*(branch_gets(plan, cause->commit) ? &had : &lacked) += cause->probability;
	unplaced = fmax(1 - had - lacked, 0);
	if (had > 0.9 || !is_worth_ranking(plan, backport))
		return fmin(had + unplaced, 1);
	patch = patch_of_commit(plan->branch->matcher, backport->commit, NULL, NULL);
	tally = patch_tally_at(patch, plan->branch->tip, READ_ALL);
	patch_free(patch);
	if (!tally.has_file && !tally.states[PLACE_UNREAD])
		return had;
	return had + unplaced +
	       lacked * OLD_CODE_IS_FAULTY * tally.states[PLACE_FAULTY] / MAX(tally.places, 1);
}

static double exposure(const struct backport_plan *plan, const struct plan_entry *backport)
{
	if (backport->presence.kind == PRESENCE_PARTIAL)
		return 1;
	vec_each (cause, &backport->declared)
		if (branch_gets(plan, *cause))
			return 1;
	return exposure_by_ranking(plan, backport) *
	       (backport->declared.len ? RANKING_AGAINST_TAG : 1);
}

/* Its author's word comes before the ranking's. */
static const u32_vec *causes_of(const struct plan_entry *backport)
{
	return backport->declared.len ? &backport->declared : &backport->inducing;
}

static enum spared_by reason_to_spare(const struct backport_plan *plan,
				      const struct plan_entry *backport)
{
	double least = backport->follows.len ? follow_up_bar(plan) : plan->options->min_probability;

	if (backport->presence.kind == PRESENCE_WHOLE)
		return SPARED_AS_PRESENT;
	if (backport->reverted_by != NONE)
		return SPARED_AS_REVERTED;
	if (backport->probability >= least)
		return SPARED_BY_NOTHING;
	return backport->probability < backport->fix_probability * backport->fix_probability
		       ? SPARED_FOR_LACK_OF_BUG
		       : SPARED_AS_NO_FIX;
}

static void judge(struct plan_entry *backport, const struct backport_plan *plan)
{
	if (backport->presence.kind != PRESENCE_WHOLE && backport->reverted_by == NONE)
		backport->probability = backport->fix_probability * exposure(plan, backport);
	vec_each (cause, causes_of(backport))
		if (is_taken(plan_find(plan, *cause)))
			vec_push(&backport->follows, *cause);
	backport->spared = reason_to_spare(plan, backport);
	if (!is_taken(backport))
		backport->follows.len = 0;
}

bool backport_mends_series(const struct backport_plan *plan, const struct plan_entry *backport)
{
	if (backport->spared != SPARED_FOR_LACK_OF_BUG || backport->fix_probability < INTENT_LIKELY)
		return false;
	vec_each (cause, causes_of(backport))
		if (plan_find(plan, *cause) && plan_find(plan, *cause)->is_in_series)
			return true;
	return false;
}

bugborn_status plan_judge_needs(struct backport_plan *plan, bugborn_error *err)
{
	bugborn_status status = read_commits(plan, err);

	for (size_t i = 0; i < plan->commits.len && status == BUGBORN_OK; i++) {
		struct plan_entry *backport = &plan->commits.at[i];

		status = plan_report_progress(plan, "tracing", backport, err);
		if (status == BUGBORN_OK && is_worth_ranking(plan, backport))
			status = rank_causes(backport, plan, err);
		judge(backport, plan);
	}
	return status;
}
