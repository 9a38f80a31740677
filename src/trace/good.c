#include "trace/good.h"

#include "base/error.h"
#include "change/names.h"
#include "change/reach.h"

static bugborn_status refuse(const struct inquiry *inquiry, const char *what, commit_no commit,
			     bugborn_error *err)
{
	error_set(err, "a commit that is given as good already has %s %.12s", what,
		  oid_hex(&history_commit(inquiry->history, commit)->id).digits);
	error_hint(err, "name a release from before the bug");
	return BUGBORN_EINVALID;
}

/* The commit is behind a good one, on a branch that never led to the fix. */
static bool is_on_branch(const struct inquiry *inquiry, commit_no commit)
{
	return past_has(inquiry->good, commit) && !past_has(inquiry->past, commit);
}

/* A branch may have been mended in words of its own, which only a reader can tell. */
static void warn_of_changes(struct inquiry *inquiry, const struct patched_file *file)
{
	vec_each (name, &file->names)
		vec_each (change, name->number == NONE ? &(u32_vec){ 0 }
						       : past_log(inquiry->good, name->number))
			if (is_on_branch(inquiry,
					 history_change(inquiry->history, *change)->commit))
				answer_warn(
					inquiry->answer, "good-on-branch",
					"if the bug was mended there, name a release from before the bug",
					"a good commit is on another branch, which changed '%s' too",
					name->path);
}

static bugborn_status check_reach(struct inquiry *inquiry, const struct reach *reach,
				  bugborn_error *err)
{
	vec_each (event, &reach->events)
		if (is_on_branch(inquiry, event->commit) &&
		    (standing_has_arrived(event->standing) || event->claim != NONE))
			return refuse(inquiry, "a copy of the fix,", event->commit, err);
	vec_each (file, &reach->patch->files)
		warn_of_changes(inquiry, file);
	return BUGBORN_OK;
}

static bugborn_status check_part(struct inquiry *inquiry, const struct fix_part *part,
				 const u32_vec *tips, bugborn_error *err)
{
	commit_no fix = history_find_commit(inquiry->history, &part->id);
	struct matcher *matcher;
	struct patch *patch;
	struct reach *reach;
	bugborn_status status;
	bool is_aside = false;

	if (past_has(inquiry->good, fix))
		return refuse(inquiry, "the fix", fix, err);
	vec_each (tip, tips)
		is_aside |= !past_has(inquiry->past, *tip);
	if (!is_aside || !part->edits.len)
		return BUGBORN_OK;
	if (!oid_is_zero(&part->id) && (status = history_extend(&fix, inquiry->history, &part->id,
								inquiry->query, err)) != BUGBORN_OK)
		return status;
	matcher = matcher_new(&inquiry->reader, inquiry->good, inquiry->query, MATCHER_FEW_PATCHES);
	patch = patch_new(matcher, &part->edits, fix, part->parent, NULL);
	patch_add_known_names(patch);
	reach = reach_of_fix(patch, tips);
	status = check_reach(inquiry, reach, err);
	reach_free(reach);
	matcher_free(matcher);
	return status;
}

bugborn_status good_open(struct inquiry *inquiry, bugborn_error *err)
{
	u32_vec tips = { 0 };
	bugborn_status status = BUGBORN_OK;

	for (const char *const *name = inquiry->query->good; name && *name && status == BUGBORN_OK;
	     name++) {
		vec_push(&tips, NONE);
		status = repo_commit(vec_last(&tips), inquiry->repo, *name, inquiry->query, err);
	}
	if (status == BUGBORN_OK && tips.len)
		inquiry->good = past_new(inquiry->repo, tips.at, tips.len);
	vec_each (part, &inquiry->parts)
		if (status == BUGBORN_OK && inquiry->good)
			status = check_part(inquiry, part, &tips, err);
	vec_release(&tips);
	return status;
}
