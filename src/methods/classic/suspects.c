#include "methods/classic/suspects.h"

struct suspect {
	commit_no commit;
	const struct history_commit *entry;
	u32_vec chains; /* Those that end here; for a commit midway, those that pass. */
	bool is_midway;
	int64_t merit; /* More is better. */
};

typedef VEC(struct suspect) suspect_vec;

struct commit_size commit_size(bugborn_repo *repo, commit_no commit)
{
	const struct history_commit *entry = history_commit(repo->history, commit);
	struct commit_size size = { 0 };
	edit_vec edits = { 0 };

	for (uint32_t i = 0; i < entry->change_count; i++)
		vec_push(&edits,
			 edit_of_change(repo->history,
					history_change(repo->history, entry->first_change + i)));
	edits_pair_renames(&edits, repo);
	vec_each (edit, &edits) {
		if (edit_diff(edit, repo, NULL) == BUGBORN_OK)
			size.lines += edit->old.changed + edit->new.changed;
		size.files++;
		edit_release(edit);
	}
	vec_release(&edits);
	return size;
}

static void add_chain(suspect_vec *suspects, const struct inquiry *inquiry, commit_no commit,
		      uint32_t chain, bool is_midway)
{
	struct suspect *found = NULL;

	if (commit == NONE || !inquiry_may_name(inquiry, commit))
		return;
	vec_each (suspect, suspects)
		if (suspect->commit == commit)
			found = suspect;
	if (!found) {
		vec_push(suspects,
			 (struct suspect){ commit, history_commit(inquiry->history, commit),
					   .is_midway = is_midway });
		found = vec_last(suspects);
	}
	if (found->is_midway == is_midway)
		vec_push(&found->chains, chain);
}

static int compare_suspects(const void *first, const void *second)
{
	const struct suspect *a = first, *b = second;

	if (a->is_midway != b->is_midway)
		return ORDER(a->is_midway, b->is_midway);
	if (a->merit != b->merit)
		return ORDER(b->merit, a->merit);
	return oid_compare(&a->entry->id, &b->entry->id);
}

/* The latest commit date wins, among those that are no ancestor of another. */
static void weigh_by_age(suspect_vec *suspects, const struct past *past)
{
	uint64_t *older = g_new0(uint64_t, past->end / 64 + 1);
	commit_no lowest = NONE;

	vec_each (suspect, suspects) {
		lowest = MIN(lowest, suspect->commit);
		for (uint32_t i = 0; i < suspect->entry->parent_count; i++)
			bits_add(older, history_parent(past->history, suspect->entry, i));
	}
	history_add_ancestors(older, past->history, past->end - 1, lowest);
	vec_each (suspect, suspects)
		suspect->merit = bits_have(older, suspect->commit)
					 ? INT64_MIN + suspect->entry->clock
					 : suspect->entry->committed;
	g_free(older);
}

static void weigh(suspect_vec *suspects, struct inquiry *inquiry, enum verdict verdict)
{
	if (suspects->len < 2)
		return;
	if (verdict == VERDICT_NEWEST)
		weigh_by_age(suspects, inquiry->past);
	else
		vec_each (suspect, suspects)
			suspect->merit = verdict == VERDICT_LARGEST
						 ? commit_size(inquiry->repo, suspect->commit).lines
						 : suspect->chains.len;
	vec_sort(suspects, compare_suspects);
}

static bool continues(const struct start *start, const struct start *next, uint32_t run)
{
	return next->file == start->file && next->line == start->line + run &&
	       (next->kind == START_REMOVED) == (start->kind == START_REMOVED);
}

/* One reason for each run of neighbouring lines. */
static void explain(bugborn_answer *answer, const struct suspect *suspect, const chain_vec *chains,
		    const char *verb)
{
	for (size_t i = 0, run; i < suspect->chains.len; i += run) {
		const struct start *start = &chains->at[suspect->chains.at[i]].start;
		const struct version *old = &start->file->edit.old;
		bool is_removed = start->kind == START_REMOVED;
		const char *quote = answer_quote(answer, text_line(old->text, start->line));
		const char *tick = *quote ? "`" : "";
		char more[48] = "";

		for (run = 1;
		     i + run < suspect->chains.len &&
		     continues(start, &chains->at[suspect->chains.at[i + run]].start, run);)
			run++;
		if (run == 2)
			g_strlcpy(more, " and the next line", sizeof(more));
		else if (run > 2)
			g_snprintf(more, sizeof(more), " and the next %zu lines", run - 1);
		answer_explain(answer, is_removed ? "wrote-removed-line" : "wrote-nearby-line",
			       old->path, start->line + 1, "%s %s%s%s%s, %s", verb, tick,
			       *quote ? quote : "a blank line", tick, more,
			       is_removed ? "which the fix changes" : "around what the fix adds");
	}
}

void suspects_propose(struct inquiry *inquiry, const chain_vec *chains, enum verdict verdict,
		      bool with_midway)
{
	suspect_vec suspects = { 0 };

	for (uint32_t i = 0; i < chains->len; i++)
		add_chain(&suspects, inquiry, chain_culprit(&chains->at[i], inquiry), i, false);
	for (uint32_t i = 0; i < chains->len && with_midway; i++)
		if (!chains->at[i].is_cut)
			vec_each (step, &chains->at[i].steps)
				add_chain(&suspects, inquiry, step->commit, i, true);
	weigh(&suspects, inquiry, verdict);

	vec_each (suspect, &suspects) {
		bool is_inducing =
			!suspect->is_midway && (verdict == VERDICT_ALL || suspect == suspects.at);
		const char *verb = suspect->is_midway ? "changed"
				   : with_midway      ? "first wrote"
						      : "last changed";

		if (inquiry_propose(inquiry, suspect->commit, -1, is_inducing))
			explain(inquiry->answer, suspect, chains, verb);
		vec_release(&suspect->chains);
	}
	vec_release(&suspects);
}
