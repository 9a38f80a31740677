/*
 * The ability check, and context-enhanced identification: of the commits that wrote the hint's
 * statements, the newest that has the bug while its parent has not.
 */
#include "methods/llm4szz/hint.h"

enum finding {
	FOUND_NOTHING, /* The model's reply was of no use. */
	FOUND_CLEAN,
	FOUND_BUGGY,
};

struct verdict {
	enum finding finding;
	const char *step; /* Which question settled it. */
	const char *reason;
};

static struct verdict read_verdict(struct study *study, const struct llm_question *question,
				   const char *member)
{
	const json_t *said = json_object_get(question->reply, member);

	return (struct verdict){ !said		      ? FOUND_NOTHING
				 : json_is_true(said) ? FOUND_BUGGY
						      : FOUND_CLEAN,
				 question->step,
				 consult_prose(&study->consultation, question->reply, "reason") };
}

/* `commit` is the candidate that `version` is relative to, or NULL for the fix. */
static void record(struct study *study, const struct hint *hint, const char *commit,
		   const char *version, const struct verdict *verdict)
{
	json_t *has_bug = verdict->finding == FOUND_NOTHING
				  ? json_null()
				  : json_boolean(verdict->finding == FOUND_BUGGY);

	json_array_append_new(
		json_object_get(study->details, "verdicts"),
		json_pack("{ss? ss so ss so ss}", "commit", commit, "version", version, "path",
			  study_string(span_of(hint->file->edit.old.path)), "step", verdict->step,
			  "has_bug", has_bug, "reason", verdict->reason));
}

/* The ability check */

static bugborn_status check_ability(bool *passed, struct study *study, const hint_vec *hints,
				    bugborn_error *err)
{
	question_vec questions = { 0 }; /* For each file the buggy version, then the fixed one. */
	bugborn_status status;

	for (size_t i = 0; i < 2 * hints->len; i++) {
		const struct hint *hint = &hints->at[i / 2];
		char *excerpt = hint_excerpt(hint, hint->file->edit.new.text, i % 2 == 0);

		hint_ask_verdict(&questions, study, hint, excerpt);
		g_free(excerpt);
	}
	status = study_ask(study, &questions, err);
	*passed = true;
	for (size_t i = 0; i < questions.len; i++) {
		struct verdict verdict = read_verdict(study, &questions.at[i], "has_bug");

		record(study, &hints->at[i / 2], NULL, i % 2 ? "after" : "before", &verdict);
		if (verdict.finding != (i % 2 ? FOUND_CLEAN : FOUND_BUGGY))
			*passed = false;
	}
	questions_release(&questions);
	return status;
}

/* Identification */

/* First, are the statements there at all? Only then, is the bug? */
static bugborn_status judge_text(struct verdict *out, struct study *study, const struct hint *hint,
				 const struct text *text, bugborn_error *err)
{
	char *excerpt = hint_excerpt(hint, text, false);
	question_vec presence = { 0 }, verdict = { 0 };
	bugborn_status status = BUGBORN_OK;

	*out = (struct verdict){ *excerpt ? FOUND_BUGGY : FOUND_CLEAN, "absent", "" };
	if (out->finding == FOUND_BUGGY && study->variant->shows_hint) {
		hint_ask_presence(&presence, study, hint, excerpt);
		status = study_ask(study, &presence, err);
		*out = read_verdict(study, presence.at, "present");
	}
	if (out->finding == FOUND_BUGGY) {
		hint_ask_verdict(&verdict, study, hint, excerpt);
		status = study_ask(study, &verdict, err);
		*out = read_verdict(study, verdict.at, "has_bug");
	}
	questions_release(&presence);
	questions_release(&verdict);
	g_free(excerpt);
	return status;
}

/* Sets `*reason` if the change brought the bug into the file. */
static bugborn_status judge_change(const char **reason, struct study *study,
				   const struct hint *hint, const struct change *change,
				   bugborn_error *err)
{
	struct hex hash = oid_hex(&history_commit(study->inquiry->history, change->commit)->id);
	bugborn_status status = BUGBORN_OK;
	struct verdict after, before;
	struct source source;
	struct edit edit;
	bugborn_error cause;
	bugborn_status unread =
		edit_from_parent(&edit, &source, study->inquiry->repo, change, 0, &cause);

	if (unread != BUGBORN_OK) {
		inquiry_warn_unread(study->inquiry, hint->file->edit.old.path, unread, &cause);
		goto done;
	}
	status = judge_text(&after, study, hint, edit.new.text, err);
	record(study, hint, hash.digits, "after", &after);
	if (after.finding != FOUND_BUGGY)
		goto done;
	status = judge_text(&before, study, hint, edit.old.text, err);
	record(study, hint, hash.digits, "before", &before);
	if (before.finding == FOUND_CLEAN)
		*reason = after.reason;
done:
	edit_release(&edit);
	return status;
}

/* The change by which the commit wrote a statement of this hint, or NULL. */
static const struct change *change_behind(const struct study *study, const chain_vec *chains,
					  const struct hint *hint, commit_no commit)
{
	vec_each (chain, chains)
		if (chain->start.file == hint->file &&
		    chain_culprit(chain, study->inquiry) == commit)
			return history_change(study->inquiry->history,
					      vec_last(&chain->steps)->change);
	return NULL;
}

/* Propose the commit if it brought the bug into any file. */
static bugborn_status judge_commit(struct study *study, const hint_vec *hints,
				   const chain_vec *chains, commit_no commit, bugborn_error *err)
{
	vec_each (hint, hints) {
		const struct change *change = change_behind(study, chains, hint, commit);
		const char *reason = NULL;
		bugborn_status status =
			change ? judge_change(&reason, study, hint, change, err) : BUGBORN_OK;

		if (reason) {
			study_propose(study, commit, true, chains);
			answer_explain(study->inquiry->answer, "model-verdict",
				       hint->file->edit.old.path, 0,
				       "the model finds the bug here and not in the parent%s%s",
				       *reason ? ": " : "", reason);
		}
		if (reason || status != BUGBORN_OK)
			return status;
	}
	return BUGBORN_OK;
}

static bugborn_status identify(struct study *study, const hint_vec *hints, bugborn_error *err)
{
	const bugborn_answer *answer = study->inquiry->answer;
	statement_vec statements = { 0 };
	chain_vec chains = { 0 };
	u32_vec commits = { 0 };
	size_t judged = 0;
	bugborn_status status;

	vec_each (hint, hints)
		vec_each (statement, &hint->statements)
			vec_push(&statements, *statement);
	status = study_blame(&chains, &commits, study, &statements, err);
	while (status == BUGBORN_OK && judged < commits.len && !answer->inducing)
		status = judge_commit(study, hints, &chains, commits.at[judged++], err);

	/* Those that were not judged rank above those that were acquitted. */
	for (size_t i = 0; answer->inducing && i + 1 < commits.len; i++)
		study_propose(study, commits.at[(judged + i) % commits.len], false, &chains);
	vec_release(&commits);
	chains_release(&chains);
	vec_release(&statements);
	return status;
}

bugborn_status study_judge_commits(const char **why_not, struct study *study, bugborn_error *err)
{
	hint_vec hints = { 0 };
	bugborn_status status = hints_generate(&hints, study, err);
	bool is_able = true;

	*why_not = "no-statement";
	vec_each (hint, &hints)
		if (!hint->statements.len && study->variant->checks_ability)
			is_able = false;
	if (status == BUGBORN_OK && is_able && study->variant->checks_ability) {
		*why_not = "ability-check";
		status = check_ability(&is_able, study, &hints, err);
	}
	if (status == BUGBORN_OK && is_able) {
		status = identify(study, &hints, err);
		*why_not = study->inquiry->answer->inducing ? NULL : "no-candidate";
	}
	hints_release(&hints);
	return status;
}
