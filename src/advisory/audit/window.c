#include "advisory/audit/window.h"

#include "advisory/audit/comparison.h"
#include "affected/release_commit.h"
#include "history/rename.h"
#include "message/bug_ids.h"
#include "release/version.h"
#include "syntax/path_role.h"

/*
 * A range takes in the prereleases of its fixed version, though they often have the fix, and tags
 * such as "2.10.x" that came after it.
 */
static bool lacks_fix(const struct finding *finding, const struct release *release,
		      const struct release *fixed, const struct history *history)
{
	return release->tag && release_is_in_record(release, finding->claim) &&
	       !(scheme_is_prerelease(finding->releases.scheme, release->version) &&
		 version_compare_numbers(release->version, fixed->version) == 0) &&
	       !commit_descends_from(history, release->commit, fixed->commit);
}

static u32_vec window_of(const struct finding *finding, const struct release *fixed,
			 bugborn_repo *repo)
{
	struct past *before, *after = past_new(repo, &fixed->commit, 1);
	u32_vec window = { 0 };
	u32_vec affected = { 0 };

	for (const struct release *release = finding->releases.all.at; release < fixed; release++)
		if (lacks_fix(finding, release, fixed, repo->history))
			vec_push(&affected, release->commit);
	/* If only its own prereleases are affected, the last of them starts the window. */
	for (const struct release *release = fixed;
	     !affected.len && release > finding->releases.all.at; release--)
		if (release[-1].tag)
			vec_push(&affected, release[-1].commit);
	before = past_new(repo, affected.at, affected.len);
	for (commit_no commit = 0; commit <= fixed->commit; commit++)
		if (past_has(after, commit) && !past_has(before, commit))
			vec_push(&window, commit);
	past_free(after);
	past_free(before);
	vec_release(&affected);
	return window;
}

window_vec finding_windows(const struct finding *finding, bugborn_repo *repo)
{
	bool follows_affected = false;
	window_vec windows = { 0 };

	vec_each (release, &finding->releases.all) {
		if (!release->tag)
			continue;
		if (follows_affected && !release_is_in_record(release, finding->claim))
			vec_push(&windows, window_of(finding, release, repo));
		follows_affected = release_is_in_record(release, finding->claim);
	}
	return windows;
}

void windows_release(window_vec *windows)
{
	vec_each (window, windows)
		vec_release(window);
	vec_release(windows);
}

/* Commits that name the record */

bool path_is_program(const char *path)
{
	const char *ending = strrchr(path, '.');

	return path_role(path, NULL, NULL) == PATH_CODE && ending &&
	       !span_is_among(span_of(ending + 1),
			      "apt csv htm html json toml txt xhtml xml yaml yml");
}

bool edit_changes_program(struct edit *edit, struct reader *reader)
{
	struct vocabulary words = { 0 };
	bool changes = path_is_program(edit->new.path) &&
		       edit_load(edit, reader, NULL) == BUGBORN_OK &&
		       !edit_only_sets_version(edit) &&
		       edit_vocabulary(&words, edit, reader) == BUGBORN_OK && !words.is_cosmetic;

	g_bytes_unref(words.record);
	return changes;
}

static bool changes_code(struct reader *reader, commit_no commit)
{
	GStringChunk *paths = g_string_chunk_new(1024);
	edit_vec edits = { 0 };
	bool changes = false;

	edits_of_commit(&edits, paths, reader, commit, NULL);
	vec_each (edit, &edits)
		changes = changes || edit_changes_program(edit, reader);
	edits_release(&edits);
	g_string_chunk_free(paths);
	return changes;
}

struct named_commit {
	commit_no commit;
	bool names_others; /* It also names bugs that are not the record's. */
};

typedef VEC(struct named_commit) named_vec;

static void add_if_named(named_vec *out, bugborn_auditor *auditor, commit_no commit,
			 const name_vec *ids)
{
	char *message = git_message(auditor->repo->git,
				    &history_commit(auditor->repo->history, commit)->id);

	if (text_names_bug(span_of(message), ids) && !g_str_has_prefix(message, "Revert ") &&
	    changes_code(&auditor->reader, commit))
		vec_push(out, (struct named_commit){ commit,
						     text_names_other_bug(span_of(message), ids) });
	g_free(message);
}

static bool brings(const struct history *history, commit_no merge, commit_no commit)
{
	return merge != commit && commit_descends_from(history, merge, commit) &&
	       !commit_descends_from(history, history_first_parent(history, merge), commit);
}

/* A merge stands for the commits that it brings, unless it mends other bugs too. */
static bool is_superseded(const struct history *history, const named_vec *all,
			  const struct named_commit *named)
{
	vec_each (other, all)
		if ((!other->names_others && brings(history, other->commit, named->commit)) ||
		    (named->names_others && brings(history, named->commit, other->commit)))
			return true;
	return false;
}

void fixes_from_messages(u32_vec *out, bugborn_audit *audit, const struct finding *finding)
{
	window_vec windows = finding_windows(finding, audit->auditor->repo);
	name_vec ids = advisory_names(&audit->advisory);
	u32_vec commits = { 0 };
	named_vec named = { 0 };

	vec_each (window, &windows)
		vec_each (commit, window)
			vec_push(&commits, *commit);
	u32_vec_make_set(&commits);
	vec_each (commit, &commits)
		add_if_named(&named, audit->auditor, *commit, &ids);
	g_qsort_with_data(named.at, (gint)named.len, sizeof(*named.at), commits_oldest_first,
			  audit->auditor->repo->history);
	vec_each (item, &named)
		if (!is_superseded(audit->auditor->repo->history, &named, item))
			vec_push(out, item->commit);
	vec_release(&named);
	vec_release(&commits);
	vec_release(&ids);
	windows_release(&windows);
}
