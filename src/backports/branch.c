#include "backports/branch.h"

#include "change/claims.h"
#include "change/copy.h"

enum {
	MAX_FILES = 100 /* A larger commit is looked for only by its notes and its subject. */
};

/* A new string. */
static char *subject_of(const struct history *history, commit_no commit)
{
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	char *subject = message_subject(message);

	g_free(message);
	return subject;
}

static void add_own(struct stable_branch *branch, commit_no commit)
{
	char *subject = subject_of(branch->past->history, commit);
	GArray *commits = g_hash_table_lookup(branch->subjects, subject);

	if (!commits) {
		commits = g_array_new(FALSE, FALSE, sizeof(commit));
		g_hash_table_insert(branch->subjects, g_strdup(subject), commits);
	}
	g_array_append_val(commits, commit);
	vec_push(&branch->own, commit);
	g_free(subject);
}

static void list_sides(struct stable_branch *branch)
{
	const struct history *history = branch->past->history;
	struct past *upstream = past_new(branch->past->repo, &branch->upstream, 1);
	u32_vec lacking = { 0 };

	for (commit_no commit = 0; commit < branch->both->end; commit++) {
		bool is_own = past_has(branch->past, commit);

		if (is_own == past_has(upstream, commit) ||
		    history_commit(history, commit)->parent_count > 1)
			continue;
		if (is_own)
			add_own(branch, commit);
		else
			vec_push(&lacking, commit);
	}
	history_sort_newest_first(history, &lacking);
	while (lacking.len)
		vec_push(&branch->lacking, lacking.at[--lacking.len]);
	vec_release(&lacking);
	past_free(upstream);
}

struct stable_branch *stable_branch_new(struct reader *reader, commit_no tip, commit_no upstream,
					const bugborn_query *query)
{
	struct stable_branch *branch = g_new(struct stable_branch, 1);

	*branch = (struct stable_branch){
		tip,
		upstream,
		past_new(reader->repo, &tip, 1),
		past_new(reader->repo, (commit_no[]){ tip, upstream }, 2),
		.subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_array_unref),
	};
	branch->matcher = matcher_new(reader, branch->both, query, MATCHER_MANY_PATCHES);
	list_sides(branch);
	return branch;
}

void stable_branch_free(struct stable_branch *branch)
{
	if (!branch)
		return;
	g_hash_table_destroy(branch->subjects);
	vec_release(&branch->own);
	vec_release(&branch->lacking);
	matcher_free(branch->matcher);
	past_free(branch->both);
	past_free(branch->past);
	g_free(branch);
}

/* Looking for one commit */

struct copy_search {
	struct stable_branch *branch;
	const struct history *history;
	commit_no commit;
	struct claims claims;
	struct patch *patch; /* NULL until it is needed. */
};

static struct copy_search search_by_notes(struct stable_branch *branch, commit_no commit)
{
	struct copy_search search = { branch, branch->past->history, commit };

	if (branch->own.len) {
		claims_add_source(&search.claims, branch->matcher, commit);
		claims_add_relatives(&search.claims, branch->matcher, commit);
	}
	return search;
}

static struct patch *patch_of(struct copy_search *search)
{
	if (!search->patch)
		search->patch =
			patch_of_commit(search->branch->matcher, search->commit, NULL, NULL);
	return search->patch;
}

/* The branch's newest commit that copies or reverts it, or NULL. */
static const struct copy_claim *last_claim(const struct copy_search *search)
{
	const struct copy_claim *last = NULL;

	vec_each (claim, &search->claims.all)
		if (past_has(search->branch->past, claim->commit) &&
		    (!last || history_newer(search->history, claim->commit, last->commit)))
			last = claim;
	return last;
}

static bool has_copy(const struct copy_search *search)
{
	const struct copy_claim *last = last_claim(search);

	return last && !last->reverts;
}

static const GArray *namesakes(const struct copy_search *search)
{
	char *subject = subject_of(search->history, search->commit);
	const GArray *commits = g_hash_table_lookup(search->branch->subjects, subject);

	g_free(subject);
	return commits;
}

static uint32_t count_fixed(struct copy_search *search, commit_no commit)
{
	return patch_tally_at(patch_of(search), commit, READ_ALL).states[PLACE_FIXED];
}

/* A pick keeps its author's date. Otherwise it must bring some of the new code. */
static bool is_adapted_copy(struct copy_search *search, commit_no other)
{
	return history_commit(search->history, other)->authored ==
		       history_commit(search->history, search->commit)->authored ||
	       count_fixed(search, other) >
		       count_fixed(search, history_first_parent(search->history, other));
}

static void search_by_subject(struct copy_search *search)
{
	const GArray *commits = namesakes(search);

	for (unsigned i = 0; commits && i < commits->len; i++)
		if (is_adapted_copy(search, g_array_index(commits, commit_no, i)))
			claims_add_source(&search->claims, search->branch->matcher,
					  g_array_index(commits, commit_no, i));
}

/* The branch's own commits that change a file of the commit. */
static u32_vec list_neighbours(const struct copy_search *search)
{
	const struct history_commit *commit = history_commit(search->history, search->commit);
	u32_vec found = { 0 };

	for (uint32_t i = 0; i < commit->change_count && commit->change_count <= MAX_FILES; i++) {
		path_no path = history_change(search->history, commit->first_change + i)->path;

		vec_each (change, past_log(search->branch->past, path)) {
			commit_no other = history_change(search->history, *change)->commit;

			if (u32_set_has(&search->branch->own, other))
				vec_push(&found, other);
		}
	}
	u32_vec_make_set(&found);
	return found;
}

static void search_by_content(struct copy_search *search)
{
	u32_vec neighbours = list_neighbours(search);

	vec_each (other, &neighbours) {
		struct tally after = patch_tally_at(patch_of(search), *other, READ_TO_UNFIXED);

		if (tally_is_whole(&after) && commit_copies(search->patch, *other) == COPY_REPEATS)
			claims_add_source(&search->claims, search->branch->matcher, *other);
	}
	vec_release(&neighbours);
}

/* Old code to which the upstream has itself returned does not count. */
static bool keeps_old_code(struct copy_search *search)
{
	struct patch *patch = patch_of(search);
	struct reading *own = patch_read(patch, search->branch->tip), *upstream = NULL;
	bool keeps = false;

	for (uint32_t place = 0; place < patch->places && !keeps; place++) {
		if (own[place].state != PLACE_FAULTY)
			continue;
		upstream = upstream ? upstream : patch_read(patch, search->branch->upstream);
		keeps = upstream[place].state != PLACE_FAULTY;
	}
	g_free(upstream);
	g_free(own);
	return keeps;
}

struct presence stable_branch_presence(struct stable_branch *branch, commit_no commit)
{
	struct copy_search search = search_by_notes(branch, commit);
	struct presence presence = { PRESENCE_NONE, NONE };
	const struct copy_claim *last;

	if (!has_copy(&search))
		search_by_subject(&search);
	if (!has_copy(&search))
		search_by_content(&search);
	last = last_claim(&search);
	if (last)
		presence = (struct presence){ last->reverts		? PRESENCE_REVERTED
					      : keeps_old_code(&search) ? PRESENCE_PARTIAL
									: PRESENCE_WHOLE,
					      last->commit };
	patch_free(search.patch);
	claims_release(&search.claims);
	return presence;
}

static bool share_path(const struct history *history, commit_no first, commit_no second)
{
	const struct history_commit *a = history_commit(history, first);
	const struct history_commit *b = history_commit(history, second);

	for (uint32_t i = 0; i < MIN(a->change_count, MAX_FILES); i++)
		for (uint32_t j = 0; j < MIN(b->change_count, MAX_FILES); j++)
			if (history_change(history, a->first_change + i)->path ==
			    history_change(history, b->first_change + j)->path)
				return true;
	return false;
}

/* Without a note, only a commit of the same date or files is looked at. */
void stable_branch_list_originals(u32_vec *out, struct stable_branch *branch, commit_no own)
{
	const struct history *history = branch->past->history;
	int64_t authored = history_commit(history, own)->authored;
	struct claims sources = { 0 };
	bool has_note = false;

	claims_add_relatives(&sources, branch->matcher, own);
	vec_each (commit, &branch->lacking)
		has_note |= claims_find(&sources, *commit) != NULL;
	vec_each (commit, &branch->lacking) {
		struct presence presence = { PRESENCE_NONE, NONE };

		if (has_note ? claims_find(&sources, *commit) != NULL
			     : history_commit(history, *commit)->authored == authored ||
				       share_path(history, *commit, own))
			presence = stable_branch_presence(branch, *commit);
		if (presence.witness == own && presence.kind != PRESENCE_REVERTED)
			vec_push(out, *commit);
	}
	claims_release(&sources);
}

bool stable_branch_names(struct stable_branch *branch, commit_no commit)
{
	struct copy_search search = search_by_notes(branch, commit);
	bool is_named = last_claim(&search) || namesakes(&search);

	claims_release(&search.claims);
	return is_named;
}
