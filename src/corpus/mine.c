#include "corpus/mine.h"

#include "base/escape.h"
#include "corpus/case.h"
#include "corpus/code_change.h"
#include "git/range.h"
#include "git/remote.h"
#include "message/catalog.h"
#include "message/declaration.h"
#include "message/intent.h"
#include "report/text.h"

struct miner {
	const struct mine_plan *plan;
	struct history *history;
	struct catalog *catalog;
	struct reader reader;
	struct mine_tally *tally;
};

/* A fix's causes, all declared in the same way. */
struct label {
	enum declared_by how;
	u32_vec causes;
};

static bool is_merge(const struct miner *miner, commit_no commit)
{
	return history_commit(miner->history, commit)->parent_count > 1;
}

/* NONE also where the hash is one commit's and the subject another's: one of them is a slip. */
static commit_no sure_cause(const struct miner *miner, const struct citation *citation,
			    commit_no fix)
{
	commit_no cause = catalog_resolve(miner->catalog, citation, fix);

	if (cause == NONE || is_merge(miner, cause))
		return NONE;
	if (citation->subject.len && !catalog_is_quoted(miner->catalog, cause, citation->subject) &&
	    catalog_by_subject(miner->catalog, citation->subject, fix) != NONE)
		return NONE;
	return cause;
}

/* Where an author wrote a tag, the prose around it is background. */
static struct label read_label(const struct miner *miner, const char *message, commit_no fix)
{
	declaration_vec declarations = { 0 };
	struct label label = { DECLARED_BY_NOTHING };

	declarations_read(&declarations, message);
	vec_each (declaration, &declarations) {
		commit_no cause = sure_cause(miner, &declaration->citation, fix);
		bool is_known = false;

		if (cause == NONE || (label.how && declaration->how > label.how))
			continue;
		if (declaration->how != label.how)
			label.causes.len = 0;
		label.how = declaration->how;
		vec_each (known, &label.causes)
			is_known |= *known == cause;
		if (!is_known)
			vec_push(&label.causes, cause);
	}
	vec_release(&declarations);
	return label;
}

static json_t *hash_json(const struct miner *miner, commit_no commit)
{
	return json_string(oid_hex(&history_commit(miner->history, commit)->id).digits);
}

static json_t *case_json(const struct miner *miner, commit_no fix, const char *message,
			 const struct label *label)
{
	const char *name = miner->plan->name;
	json_t *hash = hash_json(miner, fix), *bug, *causes;
	char *id = g_strdup_printf("%s%s%.*s", name ? name : "", name ? "@" : "", SHORT_HASH,
				   json_string_value(hash));

	bug = json_pack("{s:i, s:o, s:o*, s:[o], s:s*}", "schema", CASE_SCHEMA, "id",
			escape_json(id), "repo", name ? escape_json(name) : NULL, "fix", hash,
			"kind", citation_cve(span_of(message)).len ? "vulnerability" : NULL);
	g_free(id);
	if (label->how == DECLARED_BY_NOTHING)
		return bug;
	causes = json_array();
	vec_each (cause, &label->causes)
		json_array_append_new(causes, hash_json(miner, *cause));
	json_object_set_new(bug, "inducing", causes);
	json_object_set_new(bug, "how", json_string(declared_by_name(label->how)));
	return bug;
}

/* A commit that was written after any of the reports cannot have caused them all. */
static void add_issues(json_t *bug, const issue_vec *issues)
{
	json_t *keys = json_array();
	int64_t earliest = 0;
	char date[DATE_SIZE];

	vec_each (issue, issues) {
		json_array_append_new(keys, json_string((*issue)->key));
		if ((*issue)->opened && (!earliest || (*issue)->opened < earliest))
			earliest = (*issue)->opened;
	}
	json_object_set_new(bug, "issues", keys);
	if (earliest)
		json_object_set_new(bug, "before", json_string(report_instant(date, earliest)));
}

static bool meets_criteria(issue_vec *issues, const struct mine_plan *plan, const char *message)
{
	if (plan->pattern && !g_regex_match(plan->pattern, message, 0, NULL))
		return false;
	if (plan->issues)
		issue_list_search(issues, plan->issues, message);
	return !plan->issues || issues->len;
}

static bool is_wanted(struct miner *miner, commit_no fix, enum declared_by how)
{
	const struct mine_plan *plan = miner->plan;

	if (how != DECLARED_BY_NOTHING)
		return plan->labelled && !(how == DECLARED_BY_REVERT && plan->no_reverts);
	if (!plan->unlabelled ||
	    !(plan->pattern || plan->issues || commit_is_likely_fix(&miner->reader, fix)))
		return false;
	if (commit_changes_code(&miner->reader, fix))
		return true;
	miner->tally->codeless++;
	return false;
}

static bugborn_status mine_commit(struct miner *miner, commit_no fix, bugborn_error *err)
{
	char *message = git_message(miner->history->git, &history_commit(miner->history, fix)->id);
	struct label label = read_label(miner, message, fix);
	bugborn_status status = BUGBORN_OK;
	issue_vec issues = { 0 };

	if (meets_criteria(&issues, miner->plan, message) && is_wanted(miner, fix, label.how)) {
		json_t *bug = case_json(miner, fix, message, &label);

		if (issues.len)
			add_issues(bug, &issues);
		miner->tally->cases++;
		status = miner->plan->take(bug, miner->plan->payload, err);
		json_decref(bug);
	}
	vec_release(&issues);
	vec_release(&label.causes);
	g_free(message);
	return status;
}

/* A merge repeats what its commits declare, and a root or an empty commit fixes nothing. */
static u32_vec list_fixes(const struct past *past, const struct past *left_out)
{
	u32_vec fixes = past_commits(past);
	size_t kept = 0;

	vec_each (number, &fixes) {
		const struct history_commit *commit = history_commit(past->history, *number);

		if (commit->parent_count == 1 && commit->change_count &&
		    !past_has(left_out, *number))
			fixes.at[kept++] = *number;
	}
	fixes.len = kept;
	return fixes;
}

static void name_project(struct issue_list *issues, const bugborn_repo *repo)
{
	char *remote = remote_of_repo(repo->git);

	issue_list_add_project(issues, remote);
	g_free(remote);
}

static bugborn_status resolve_end(commit_no *out, bugborn_repo *repo, struct span name,
				  bugborn_error *err)
{
	char *revision = name.len ? g_strndup(name.at, name.len) : g_strdup("HEAD");
	bugborn_status status = repo_commit(out, repo, revision, NULL, err);

	g_free(revision);
	return status;
}

/* `base` is NONE unless the revision is a range. */
static bugborn_status resolve_ends(commit_no *base, commit_no *tip, bugborn_repo *repo,
				   const char *revision, bugborn_error *err)
{
	const char *dots = is_commit_range(revision) ? strstr(revision, "..") : NULL;
	bugborn_status status;

	*base = NONE;
	if (!dots)
		return repo_commit(tip, repo, revision, NULL, err);
	status = resolve_end(base, repo, (struct span){ revision, dots - revision }, err);
	return status == BUGBORN_OK ? resolve_end(tip, repo, span_of(dots + strspn(dots, ".")), err)
				    : status;
}

bugborn_status mine_cases(struct mine_tally *out, bugborn_repo *repo, const struct mine_plan *plan,
			  bugborn_error *err)
{
	struct miner miner = { plan, repo->history, .reader = { repo }, .tally = out };
	struct past *past, *left_out;
	commit_no base, tip;
	u32_vec fixes;
	bugborn_status status = resolve_ends(&base, &tip, repo, plan->revision, err);

	*out = (struct mine_tally){ 0 };
	if (status != BUGBORN_OK)
		return status;

	if (plan->issues)
		name_project(plan->issues, repo);
	past = past_new(repo, &tip, 1);
	miner.catalog = catalog_new(past);
	out->is_cut = catalog_is_cut(miner.catalog);
	left_out = past_new(repo, &base, base != NONE);
	fixes = list_fixes(past, left_out);
	past_free(left_out);
	for (size_t i = 0; status == BUGBORN_OK && i < fixes.len; i++)
		status = mine_commit(&miner, fixes.at[i], err);
	vec_release(&fixes);
	reader_release(&miner.reader);
	catalog_free(miner.catalog);
	past_free(past);
	return status;
}
