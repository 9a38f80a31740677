#include "trace/inquiry.h"

#include "base/error.h"
#include "base/query.h"
#include "crash/crash.h"
#include "message/citation.h"
#include "trace/fix.h"
#include "trace/good.h"

static bugborn_status check_query(const bugborn_query *query, bugborn_error *err)
{
	bool has_commits = query->fixes && query->fixes[0];

	if (has_commits + query->staged + query->worktree + (query->patch != NULL) > 1)
		return error_fail(
			err, BUGBORN_EINVALID,
			"a fix is either commits, or what is staged, or the work tree, or a patch");
	if (query->bad ? has_commits || query_is_uncommitted(query) : query->at && *query->at)
		return error_fail(err, BUGBORN_EINVALID,
				  "a query has either a fix or a crash, not both");
	if (!(query->min_probability >= 0 && query->min_probability <= 1))
		return error_fail(err, BUGBORN_EINVALID,
				  "the least probability must be from 0 to 1, not %g",
				  query->min_probability);
	return BUGBORN_OK;
}

static void open_past(struct inquiry *inquiry)
{
	u32_vec tips = { 0 };

	vec_each (part, &inquiry->parts)
		if (part->parent != NONE)
			vec_push(&tips, part->parent);
	inquiry->past = past_new(inquiry->repo, tips.at, tips.len);
	vec_release(&tips);
}

static void exclude(struct inquiry *inquiry, const struct oid *id)
{
	commit_no commit = history_find_commit(inquiry->history, id);

	if (past_has(inquiry->past, commit))
		vec_push(&inquiry->excluded, commit);
}

static bugborn_status list_excluded(struct inquiry *inquiry, bugborn_error *err)
{
	vec_each (part, &inquiry->parts)
		exclude(inquiry, &part->id);
	for (const char *const *name = inquiry->query->exclude; name && *name; name++) {
		struct oid id;
		bugborn_status status = git_resolve(&id, inquiry->repo->git, *name, err);

		if (status != BUGBORN_OK)
			return status;
		exclude(inquiry, &id);
	}
	u32_vec_make_set(&inquiry->excluded);
	return BUGBORN_OK;
}

static void join_messages(struct inquiry *inquiry)
{
	GString *all = g_string_new("");

	vec_each (part, &inquiry->parts)
		g_string_append_printf(all, "%s%s", all->len ? "\n\n" : "", part->message);
	inquiry->message = g_string_free(all, FALSE);
	inquiry->is_vulnerability =
		inquiry->query->vulnerability || citation_cve(span_of(inquiry->message)).len;
}

bugborn_status inquiry_open(struct inquiry **out, bugborn_repo *repo, const bugborn_query *query,
			    const char *method, bugborn_error *err)
{
	struct inquiry *inquiry = NULL;
	bugborn_status status = check_query(query, err);

	*out = NULL;
	if (status != BUGBORN_OK)
		goto done;
	inquiry = g_new(struct inquiry, 1);
	*inquiry = (struct inquiry){ repo,
				     repo->history,
				     g_memdup2(query, sizeof(*query)),
				     { repo },
				     .paths = g_string_chunk_new(1024),
				     .answer = answer_new(method, query->top) };
	status = query->bad ? crash_read(inquiry, err) : fix_read(inquiry, err);
	if (status != BUGBORN_OK)
		goto done;
	join_messages(inquiry);
	open_past(inquiry);
	status = list_excluded(inquiry, err);
	if (status == BUGBORN_OK)
		status = good_open(inquiry, err);
	if (status == BUGBORN_OK && inquiry->crash)
		status = crash_find_frames(inquiry, err);
	if (status == BUGBORN_OK)
		*out = g_steal_pointer(&inquiry);
done:
	inquiry_free(inquiry);
	return status;
}

static int compare_warnings(const void *a, const void *b)
{
	return strcmp(((const bugborn_warning *)a)->message, ((const bugborn_warning *)b)->message);
}

/* The warnings are sorted so that the order of the work does not show. */
bugborn_answer *inquiry_take_answer(struct inquiry *inquiry)
{
	answer_warn_unread(inquiry->answer, &inquiry->reader, "cannot trace");
	vec_sort(&inquiry->answer->warnings, compare_warnings);
	return g_steal_pointer(&inquiry->answer);
}

void inquiry_free(struct inquiry *inquiry)
{
	if (!inquiry)
		return;
	vec_each (file, &inquiry->files) {
		traced_file_release(&file->before);
		outline_free(file->after);
		edit_release(&file->edit);
	}
	vec_each (part, &inquiry->parts) {
		edits_release(&part->edits);
		g_free(part->message);
		g_free(part->unmasked);
	}
	vec_release(&inquiry->files);
	vec_release(&inquiry->parts);
	vec_release(&inquiry->excluded);
	crash_free(inquiry->crash);
	past_free(inquiry->past);
	past_free(inquiry->good);
	past_free(inquiry->bad);
	reader_release(&inquiry->reader);
	bugborn_answer_free(inquiry->answer);
	g_string_chunk_free(inquiry->paths);
	g_free(inquiry->message);
	g_free((bugborn_query *)inquiry->query);
	g_free(inquiry);
}

bool inquiry_may_name(const struct inquiry *inquiry, commit_no commit)
{
	int64_t before = inquiry->query->before;

	return past_has(inquiry->past, commit) && !u32_set_has(&inquiry->excluded, commit) &&
	       !(inquiry->good && past_has(inquiry->good, commit)) &&
	       (!inquiry->bad || past_has(inquiry->bad, commit)) &&
	       (!before || history_commit(inquiry->history, commit)->authored < before);
}

bugborn_candidate inquiry_describe(struct inquiry *inquiry, commit_no commit)
{
	return answer_describe_commit(inquiry->answer, inquiry->repo, commit);
}

bool inquiry_propose(struct inquiry *inquiry, commit_no commit, double probability,
		     bool is_inducing)
{
	bugborn_answer *answer = inquiry->answer;
	struct answer_candidate candidate = { 0 };

	if (!is_inducing && answer->top && answer->candidates.len >= answer->top)
		return false;
	candidate.public = inquiry_describe(inquiry, commit);
	candidate.public.probability = probability;
	vec_push(&answer->candidates, candidate);
	answer->inducing += is_inducing;
	return true;
}

void inquiry_warn_gap(struct inquiry *inquiry, const char *path, const struct oid *commit,
		      enum gap gap)
{
	static const struct {
		const char *code, *hint, *what;
	} gaps[] = {
		[GAP_SHALLOW] = { "shallow", "run 'git fetch --unshallow', then try again",
				  "history ends at shallow commit" },
		[GAP_MISSING] = { "missing-object",
				  "run 'git fsck'; if this is a partial clone, clone it again without --filter",
				  "objects are missing or corrupt at commit" },
		[GAP_LIMIT] = { "limit", NULL, "an object or a path is above its limit at commit" },
	};
	char *subject = path ? g_strdup_printf("'%s'", path)
			     : g_strdup(inquiry->crash ? "the crash" : "the fix");

	answer_warn(inquiry->answer, gaps[gap].code, gaps[gap].hint, "cannot trace %s: %s %.12s",
		    subject, gaps[gap].what, oid_hex(commit).digits);
	g_free(subject);
}
