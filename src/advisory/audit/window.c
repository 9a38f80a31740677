#include "advisory/audit/window.h"

#include "advisory/audit/comparison.h"
#include "history/rename.h"
#include "message/bug_ids.h"
#include "syntax/path_role.h"

static struct window window_between(bugborn_repo *repo, commit_no affected, commit_no fixed)
{
	struct past *before = past_new(repo, &affected, 1), *after = past_new(repo, &fixed, 1);
	struct window window = { fixed };

	for (commit_no commit = 0; commit <= fixed; commit++)
		if (past_has(after, commit) && !past_has(before, commit))
			vec_push(&window.commits, commit);
	past_free(after);
	past_free(before);
	return window;
}

/*
 * A range takes in the prereleases of its fixed version, though they often have the fix.
 */
window_vec finding_windows(const struct finding *finding, bugborn_repo *repo)
{
	const struct release *last = NULL;
	window_vec windows = { 0 };

	vec_each (release, &finding->releases.all) {
		bool is_claimed = release_is_in_record(release, finding->claim);

		if (!release->tag ||
		    (is_claimed && last &&
		     scheme_is_prerelease(finding->releases.scheme, release->version)))
			continue;
		if (last && !is_claimed && last->commit != release->commit)
			vec_push(&windows, window_between(repo, last->commit, release->commit));
		last = is_claimed ? release : NULL;
	}
	return windows;
}

void windows_release(window_vec *windows)
{
	vec_each (window, windows)
		vec_release(&window->commits);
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

static bool changes_code(struct reader *reader, commit_no commit)
{
	GStringChunk *paths = g_string_chunk_new(1024);
	edit_vec edits = { 0 };
	bool changes = false;

	edits_of_commit(&edits, paths, reader, commit, NULL);
	vec_each (edit, &edits) {
		struct vocabulary words = { 0 };

		changes = changes || (path_is_program(edit->new.path) &&
				      edit_vocabulary(&words, edit, reader) == BUGBORN_OK &&
				      !words.is_cosmetic);
		g_bytes_unref(words.record);
	}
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
		vec_each (commit, &window->commits)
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
