#include "change/claims.h"

const struct copy_claim *claims_find(const struct claims *claims, commit_no commit)
{
	size_t index = claims->indexes ? GPOINTER_TO_SIZE(g_hash_table_lookup(
						 claims->indexes, GUINT_TO_POINTER(commit)))
				       : 0;

	return index ? &claims->all.at[index - 1] : NULL;
}

static void add_claim(struct claims *claims, struct copy_claim claim)
{
	if (claims_find(claims, claim.commit))
		return;
	if (!claims->indexes)
		claims->indexes = g_hash_table_new(NULL, NULL);
	vec_push(&claims->all, claim);
	g_hash_table_insert(claims->indexes, GUINT_TO_POINTER(claim.commit),
			    GSIZE_TO_POINTER(claims->all.len));
}

/* A commit's notes stand together in the list. */
static bool commit_has_revert_note(const note_vec *notes, const struct note *note)
{
	while (note > notes->at && note[-1].commit == note->commit)
		note--;
	for (commit_no commit = note->commit;
	     note < notes->at + notes->len && note->commit == commit; note++)
		if (note->kind == NOTE_REVERTS)
			return true;
	return false;
}

/* A revert's message may quote the notes of what it reverts, so those make it no copy. */
static void add_claims_on(struct claims *claims, const note_vec *notes, struct hash_prefix named,
			  bool is_change_id, bool reverts)
{
	vec_each (note, notes)
		if ((note->kind == NOTE_CHANGE_ID) == is_change_id &&
		    hash_prefixes_agree(hash_prefix_of_note(note), named))
			add_claim(claims,
				  (struct copy_claim){
					  note->commit,
					  reverts != (note->kind == NOTE_REVERTS ||
						      (!reverts &&
						       commit_has_revert_note(notes, note))) });
}

static void follow(struct claims *claims, struct matcher *matcher)
{
	while (claims->followed < claims->all.len) {
		struct copy_claim claim = claims->all.at[claims->followed++];

		add_claims_on(
			claims, matcher_notes(matcher),
			hash_prefix_of_oid(&history_commit(matcher->history, claim.commit)->id),
			false, claim.reverts);
	}
}

void claims_add_source(struct claims *claims, struct matcher *matcher, commit_no commit)
{
	add_claim(claims, (struct copy_claim){ commit, .is_source = true });
	follow(claims, matcher);
}

static void add_source_by_hash(struct claims *claims, struct matcher *matcher,
			       struct hash_prefix source)
{
	add_claims_on(claims, matcher_notes(matcher), source, false, false);
	for (commit_no commit = 0; commit < matcher->past->end; commit++)
		if (past_has(matcher->past, commit) &&
		    hash_prefixes_agree(
			    hash_prefix_of_oid(&history_commit(matcher->history, commit)->id),
			    source))
			add_claim(claims, (struct copy_claim){ commit });
}

/* If a commit names several sources, each of them is only a part of it. */
void claims_add_relatives(struct claims *claims, struct matcher *matcher, commit_no commit)
{
	char *message =
		git_message(matcher->history->git, &history_commit(matcher->history, commit)->id);
	const struct note *source = NULL;
	note_vec own = { 0 };
	size_t sources = 0;

	notes_parse(&own, commit, span_of(message));
	vec_each (note, &own) {
		if (note->kind == NOTE_CHANGE_ID)
			add_claims_on(claims, matcher_notes(matcher), hash_prefix_of_note(note),
				      true, false);
		if (note->kind == NOTE_COPIES && !sources++)
			source = note;
	}
	if (sources == 1)
		add_source_by_hash(claims, matcher, hash_prefix_of_note(source));
	follow(claims, matcher);
	vec_release(&own);
	g_free(message);
}

void claims_release(struct claims *claims)
{
	vec_release(&claims->all);
	g_clear_pointer(&claims->indexes, g_hash_table_destroy);
}
