#include "check/check.h"

#include "base/escape.h"
#include "change/copy.h"
#include "check/lacking.h"
#include "check/mistyped.h"
#include "check/plain.h"
#include "check/selection.h"
#include "check/undone.h"
#include "corpus/code_change.h"
#include "message/catalog.h"
#include "message/declaration.h"
#include "message/intent.h"
#include "report/json.h"
#include "report/text.h"
#include "trace/answer.h"
#include "trace/gaps.h"
#include "trace/inquiry.h"

enum {
	MAX_PLAIN_COMMITS = 20 /* For more, the index is cheaper than asking git about each tag. */
};

struct tag_check {
	const struct check_plan *plan;
	bugborn_repo *repo;
	struct catalog *catalog;
	struct reader reader;
	struct matcher *matcher;
	struct past *upstream;	      /* Empty if the plan names none. */
	struct stable_branch *branch; /* NULL unless there is an upstream, and a range. */
	bool is_cut; /* Some ancestors are missing, so a tag that names none may yet be right. */
	size_t tags, unverified;
	json_t *problems, *proposals;
	bugborn_answer *remarks; /* It holds only the warnings. */

	/* The commit that is being checked. It is NONE for one that is yet to be made. */
	commit_no fix;
	const char *message;
};

static const struct oid *id_of(const struct tag_check *check, commit_no commit)
{
	return &history_commit(check->repo->history, commit)->id;
}

/* Findings */

/* The tag that names `cause`, as a new JSON string. */
static json_t *suggestion_json(const struct tag_check *check, commit_no cause)
{
	char *message = git_message(check->repo->git, id_of(check, cause));
	char *subject = message_subject(message);
	GString *tag = g_string_new("");
	json_t *suggestion;

	report_trailer(tag, &(bugborn_candidate){ oid_hex(id_of(check, cause)).digits, subject });
	suggestion = escape_json(tag->str);
	g_string_free(tag, TRUE);
	g_free(subject);
	g_free(message);
	return suggestion;
}

/* `better` is the commit that the tag should name, or NONE. The list keeps what is returned. */
G_GNUC_PRINTF(5, 6)
static json_t *add_finding(const struct tag_check *check, json_t *list, const char *code,
			   commit_no better, const char *format, ...)
{
	char *subject = message_subject(check->message), *message;
	json_t *finding;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	finding = json_pack("{s:s?, s:o, s:s, s:o, s:o*}", "commit",
			    check->fix == NONE ? NULL : oid_hex(id_of(check, check->fix)).digits,
			    "subject", escape_json(subject), "code", code, "message",
			    escape_json(message), "suggestion",
			    better == NONE ? NULL : suggestion_json(check, better));
	json_array_append_new(list, finding);
	g_free(message);
	g_free(subject);
	return finding;
}

#define add_problem(check, ...) add_finding((check), (check)->problems, __VA_ARGS__)
#define add_proposal(check, ...) add_finding((check), (check)->proposals, __VA_ARGS__)

/* Hashes and subjects */

/* In "Fixes: 1234567", or at the end of a tracker's URL, digits that name no commit are a bug's. */
static bool is_bug_number(const struct tag_check *check, const struct citation *tag)
{
	for (size_t i = 0; i < tag->hash.len; i++)
		if (!g_ascii_isdigit(tag->hash.at[i]))
			return false;
	return tag->hash.len < SHORT_HASH &&
	       catalog_resolve(check->catalog, tag, check->fix) == NONE;
}

/* Returns the ancestor whose subject the tag quotes instead of that of `named`, or NONE. */
static commit_no check_quotation(struct tag_check *check, commit_no named,
				 const struct citation *tag)
{
	commit_no quoted;

	if (!tag->subject.len || catalog_is_quoted(check->catalog, named, tag->subject))
		return NONE;
	quoted = catalog_by_subject(check->catalog, tag->subject, check->fix);
	if (quoted == NONE)
		add_problem(check, "misquoted", named, "the tag misquotes the subject of %.*s",
			    SPAN_ARGS(tag->hash));
	else
		add_problem(check, "misquoted", quoted,
			    "the tag names %.*s, but quotes another commit", SPAN_ARGS(tag->hash));
	return quoted;
}

/* The commit with this hash, on whatever branch; NONE if the clone lacks it. */
static commit_no find_anywhere(const struct tag_check *check, struct span hash)
{
	char *digits = g_ascii_strdown(hash.at, (gssize)hash.len);
	commit_no commit = NONE;
	struct oid id;

	if (git_resolve_hash(&id, check->repo->git, digits, NULL) == BUGBORN_OK)
		history_extend(&commit, check->repo->history, &id, NULL, NULL);
	g_free(digits);
	return commit;
}

/* A backport keeps the tag that it had upstream. Elsewhere such a hash is from before a rebase. */
static bool may_cite_original(const struct tag_check *check, commit_no original)
{
	return message_says_copy(check->message) || past_has(check->upstream, original);
}

/* Of several commits, the newest ancestor of the fix, or NONE. It releases the list. */
static commit_no newest_ancestor(struct tag_check *check, u32_vec *commits)
{
	commit_no found = NONE;

	history_sort_newest_first(check->repo->history, commits);
	vec_each (commit, commits)
		if (found == NONE && catalog_precedes(check->catalog, *commit, check->fix))
			found = *commit;
	vec_release(commits);
	return found;
}

/* The ancestor whose message says that it copies `hash`, which the clone may lack; or NONE. */
static commit_no find_backport(struct tag_check *check, struct span hash)
{
	u32_vec copies = { 0 };

	hash_list_noted_copies(&copies, check->matcher, hash);
	return newest_ancestor(check, &copies);
}

/* The ancestor that is a copy of a commit, or else has its subject; or NONE. */
static commit_no find_copy(struct tag_check *check, commit_no commit)
{
	char *message = git_message(check->repo->git, id_of(check, commit)),
	     *subject = message_subject(message);
	u32_vec copies = { 0 };
	commit_no found;

	commit_list_copies(&copies, check->matcher, commit);
	found = newest_ancestor(check, &copies);
	if (found == NONE)
		found = catalog_by_subject(check->catalog, span_of(subject), check->fix);
	g_free(subject);
	g_free(message);
	return found;
}

/* For a tag whose hash is no ancestor's. Returns the ancestor that it means, or NONE. */
static commit_no check_foreign_tag(struct tag_check *check, const struct citation *tag)
{
	commit_no named = find_anywhere(check, tag->hash);
	commit_no backport = find_backport(check, tag->hash);
	commit_no copy = backport;

	if (copy == NONE && named != NONE)
		copy = find_copy(check, named);
	if (copy == NONE)
		copy = catalog_by_subject(check->catalog, tag->subject, check->fix);
	if (copy == NONE && check->is_cut)
		check->unverified++;
	else if (copy == NONE || (backport == NONE && !may_cite_original(check, named)))
		add_problem(check, "no-ancestor", copy,
			    "the tag names %.*s, which is no ancestor of this commit",
			    SPAN_ARGS(tag->hash));
	else if (named != NONE && !catalog_is_quoted(check->catalog, copy, tag->subject))
		check_quotation(check, named, tag);
	return copy;
}

/* Returns the ancestor that the tag means, or NONE. */
static commit_no check_tag(struct tag_check *check, const struct citation *tag)
{
	commit_no named = catalog_by_hash(check->catalog, tag->hash, check->fix), quoted;

	check->tags++;
	if (named == NONE)
		return check_foreign_tag(check, tag);
	quoted = check_quotation(check, named, tag);
	return quoted != NONE ? quoted : named;
}

/* A short word may be anything, unless an ancestor's subject follows it. */
static void check_mistyped_tags(struct tag_check *check)
{
	citation_vec tags = { 0 };

	mistyped_tags_read(&tags, check->message);
	vec_each (tag, &tags) {
		commit_no meant = catalog_by_subject(check->catalog, tag->subject, check->fix);

		if (meant == NONE && tag->hash.len < SHORT_HASH)
			continue;
		check->tags++;
		add_problem(check, "no-ancestor", meant,
			    "the tag's hash %.*s is mistyped or cut short", SPAN_ARGS(tag->hash));
	}
	vec_release(&tags);
}

/* The ranking */

struct choice_of_method {
	commit_no commit; /* NONE if it names none. */
	double probability;
	bool is_tagged; /* Itself, or through the merge that brought it. */
};

static bugborn_status ask_method(struct choice_of_method *out, const struct tag_check *check,
				 bugborn_error *err)
{
	struct hex hash =
		check->fix == NONE ? (struct hex){ 0 } : oid_hex(id_of(check, check->fix));
	const char *const fixes[] = { hash.digits, NULL };
	bugborn_query query = BUGBORN_QUERY_INIT;
	const bugborn_candidate *first;
	bugborn_answer *answer;
	bugborn_status status;
	struct oid id;

	query.staged = check->fix == NONE;
	query.fixes = query.staged ? NULL : fixes;
	query.message = query.staged ? check->message : NULL;
	status = bugborn_find(&answer, check->repo, check->plan->method, &query, err);
	if (status != BUGBORN_OK)
		return status;
	answer_take_gaps(check->remarks, answer);
	first = bugborn_answer_inducing(answer, 0);
	if (first && oid_parse(&id, span_of(first->commit)))
		*out = (struct choice_of_method){ history_find_commit(check->repo->history, &id),
						  first->probability };
	vec_each (cause, &answer->declared)
		out->is_tagged |= cause->rank == 1 &&
				  g_str_equal(cause->how, declared_by_name(DECLARED_BY_TRAILER));
	bugborn_answer_free(answer);
	return BUGBORN_OK;
}

static bugborn_status check_ranking(struct tag_check *check, const u32_vec *tagged,
				    bugborn_error *err)
{
	struct choice_of_method choice = { NONE, -1 };
	bugborn_status status = ask_method(&choice, check, err);

	if (choice.probability >= check->plan->confidence && !choice.is_tagged &&
	    !u32_set_has(tagged, choice.commit))
		add_problem(check, "disputed", choice.commit,
			    "the ranking gives %d%% to a commit that no tag names",
			    report_percent(choice.probability));
	return status;
}

/* Proposals */

static bool propose_declared(struct tag_check *check, const declaration_vec *declarations)
{
	u32_vec proposed = { 0 };
	bool found;

	vec_each (declaration, declarations) {
		commit_no cause =
			catalog_resolve(check->catalog, &declaration->citation, check->fix);

		if (cause == NONE || u32_set_has(&proposed, cause) ||
		    history_commit(check->repo->history, cause)->parent_count > 1)
			continue;
		add_proposal(check, "declared", cause,
			     "the message names its cause, but in no tag");
		vec_push(&proposed, cause);
		u32_vec_make_set(&proposed);
	}
	found = proposed.len > 0;
	vec_release(&proposed);
	return found;
}

static bool staged_is_likely_fix(struct tag_check *check)
{
	bugborn_query query = { .staged = true };
	struct inquiry *inquiry;
	edit_vec edits = { 0 };
	bool is_fix;

	if (inquiry_open(&inquiry, check->repo, &query, "check", NULL) != BUGBORN_OK)
		return false;
	vec_each (file, &inquiry->files)
		vec_push(&edits, edit_copy(&file->edit));
	is_fix = edits.len && intent_of(check->message, &edits, &check->reader) >= INTENT_LIKELY;
	edits_release(&edits);
	inquiry_free(inquiry);
	return is_fix;
}

static bool is_likely_fix(struct tag_check *check)
{
	if (check->fix == NONE)
		return staged_is_likely_fix(check);
	return commit_is_likely_fix(&check->reader, check->fix) &&
	       commit_changes_code(&check->reader, check->fix);
}

static bugborn_status propose(struct tag_check *check, const declaration_vec *declarations,
			      bugborn_error *err)
{
	struct choice_of_method choice = { NONE, -1 };
	bugborn_status status = BUGBORN_OK;

	vec_each (declaration, declarations)
		if (declaration->how == DECLARED_BY_REVERT)
			return BUGBORN_OK;
	if (!propose_declared(check, declarations) && check->plan->method && is_likely_fix(check))
		status = ask_method(&choice, check, err);
	if (choice.probability >= check->plan->min_probability)
		json_object_set_new(
			add_proposal(
				check, "ranked", choice.commit,
				"this looks like a fix, and the ranking gives %d%% to its cause",
				report_percent(choice.probability)),
			"probability", report_json_number(choice.probability));
	return status;
}

/* Fixes that the commit lacks or undoes */

/* It empties the list. */
static void add_fix_problems(struct tag_check *check, const char *code, const char *words,
			     u32_vec *fixes)
{
	vec_each (fix, fixes) {
		char *message = git_message(check->repo->git, id_of(check, *fix));
		char *subject = message_subject(message);
		struct hex hash = oid_hex(id_of(check, *fix));
		json_t *problem = add_problem(check, code, NONE, "%s %.*s (\"%s\")", words,
					      SHORT_HASH, hash.digits, subject);

		json_object_set_new(problem, "fix", json_string(hash.digits));
		g_free(subject);
		g_free(message);
	}
	vec_release(fixes);
}

static void check_change(struct tag_check *check)
{
	const struct check_plan *plan = check->plan;
	u32_vec fixes = { 0 };

	if (check->branch)
		pick_list_lacking_fixes(&fixes, check->branch, check->upstream, check->fix,
					plan->method ? plan->confidence : INFINITY);
	add_fix_problems(check, "lacks-fix", "the branch lacks this commit's later fix,", &fixes);
	if (plan->method)
		commit_list_undone_fixes(&fixes, check->matcher, check->catalog, check->fix);
	add_fix_problems(check, "undoes-fix", "this commit does not say that it undoes the fix",
			 &fixes);
}

/* The whole */

static bugborn_status check_message(struct tag_check *check, commit_no fix, char *message,
				    bugborn_error *err)
{
	declaration_vec declarations = { 0 };
	size_t tags_before = check->tags;
	bugborn_status status = BUGBORN_OK;
	u32_vec tagged = { 0 };

	check->fix = fix;
	check->message = message;
	declarations_read(&declarations, message);
	vec_each (declaration, &declarations) {
		const struct citation *tag = &declaration->citation;
		bool is_tag = declaration->how == DECLARED_BY_TRAILER && tag->hash.len &&
			      !is_bug_number(check, tag);
		commit_no cause = is_tag ? check_tag(check, tag) : NONE;

		if (cause != NONE)
			vec_push(&tagged, cause);
	}
	check_mistyped_tags(check);
	u32_vec_make_set(&tagged);
	if (fix != NONE)
		check_change(check);
	if (fix != NONE && tagged.len && check->plan->method)
		status = check_ranking(check, &tagged, err);
	else if (check->tags == tags_before && check->plan->proposes)
		status = propose(check, &declarations, err);
	vec_release(&tagged);
	vec_release(&declarations);
	g_free(message);
	return status;
}

static json_t *warnings_json(struct tag_check *check)
{
	json_t *warnings = json_array();

	if (check->unverified)
		answer_warn(check->remarks, "shallow",
			    "run 'git fetch --unshallow', then try again",
			    "history is missing, so %zu of the tags could not be checked",
			    check->unverified);
	answer_warn_unread(check->remarks, &check->reader, "cannot read");
	vec_each (warning, &check->remarks->warnings)
		json_array_append_new(warnings, report_json_warning(warning));
	return warnings;
}

static bugborn_status add_revision(u32_vec *out, bugborn_repo *repo, const char *revision,
				   bugborn_error *err)
{
	struct oid id;
	commit_no commit;
	bugborn_status status = git_resolve(&id, repo->git, revision, err);

	if (status == BUGBORN_OK)
		status = history_extend(&commit, repo->history, &id, NULL, err);
	if (status == BUGBORN_OK)
		vec_push(out, commit);
	return status;
}

/* HEAD, unless there is no commit yet, and whatever is being merged into it. */
static void add_next_parents(u32_vec *out, bugborn_repo *repo)
{
	char **merged = commits_being_merged(repo->git);

	add_revision(out, repo, "HEAD", NULL);
	for (char **hash = merged; *hash; hash++)
		add_revision(out, repo, *hash, NULL);
	g_strfreev(merged);
}

/* `tips` are the commits to check, or the parents of the one that is yet to be made. */
static bugborn_status check_all(struct tag_check *check, const u32_vec *tips, bugborn_error *err)
{
	const struct git *git = check->repo->git;
	struct past *past = past_new(check->repo, tips->at, tips->len);
	bugborn_status status = BUGBORN_OK;

	check->catalog = catalog_new(past);
	check->matcher = matcher_new(&check->reader, past, NULL, MATCHER_FEW_PATCHES);
	check->is_cut = catalog_is_cut(check->catalog);
	if (check->plan->message)
		status = check_message(check, NONE,
				       message_without_comments(git, check->plan->message), err);
	for (size_t i = tips->len; status == BUGBORN_OK && !check->plan->message && i--;)
		status = check_message(check, tips->at[i],
				       git_message(git, id_of(check, tips->at[i])), err);
	matcher_free(check->matcher);
	catalog_free(check->catalog);
	past_free(past);
	return status;
}

static bugborn_status check_with_index(struct tag_check *check, const oid_vec *ids,
				       bugborn_error *err)
{
	bugborn_repo *repo = check->repo;
	u32_vec tips = { 0 }, upstream = { 0 };
	bugborn_status status = BUGBORN_OK;

	if (check->plan->upstream)
		status = add_revision(&upstream, repo, check->plan->upstream, err);
	if (check->plan->message)
		add_next_parents(&tips, repo);
	for (size_t i = 0; i < ids->len && status == BUGBORN_OK; i++) {
		vec_push(&tips, NONE);
		status = history_extend(vec_last(&tips), repo->history, &ids->at[i], NULL, err);
	}
	check->upstream = past_new(repo, upstream.at, upstream.len);
	if (status == BUGBORN_OK && upstream.len && ids->len)
		check->branch = stable_branch_new(&check->reader, tips.at[0], upstream.at[0], NULL);
	if (status == BUGBORN_OK)
		status = check_all(check, &tips, err);
	stable_branch_free(check->branch);
	past_free(check->upstream);
	vec_release(&upstream);
	vec_release(&tips);
	return status;
}

/* Whether only tags are to be checked, and all are plainly right. If so, they are counted. */
static bool passes_without_index(struct tag_check *check, const oid_vec *ids)
{
	const struct check_plan *plan = check->plan;
	const struct git *git = check->repo->git;
	bool passes = !plan->method && !plan->proposes && !plan->upstream &&
		      ids->len <= MAX_PLAIN_COMMITS;
	size_t tags = 0;

	if (passes && plan->message) {
		char *message = message_without_comments(git, plan->message);

		passes = tags_are_plainly_right(&tags, git, message, "HEAD");
		g_free(message);
	}
	for (size_t i = 0; passes && i < ids->len; i++) {
		char *message = git_message(git, &ids->at[i]);
		char *parent = g_strconcat(oid_hex(&ids->at[i]).digits, "^", NULL);

		passes = tags_are_plainly_right(&tags, git, message, parent);
		g_free(parent);
		g_free(message);
	}
	check->tags = passes ? tags : 0;
	return passes;
}

bugborn_status check_tags(json_t **out, bugborn_repo *repo, const struct check_plan *plan,
			  bugborn_error *err)
{
	struct tag_check check = { plan,
				   repo,
				   .reader = { repo },
				   .problems = json_array(),
				   .proposals = json_array(),
				   .remarks = answer_new("check", 0) };
	oid_vec ids = { 0 };
	bugborn_status status =
		plan->message ? BUGBORN_OK : select_commits(&ids, repo->git, plan, err);

	*out = NULL;
	if (status == BUGBORN_OK && !passes_without_index(&check, &ids))
		status = check_with_index(&check, &ids, err);
	if (status == BUGBORN_OK)
		*out = json_pack("{s:i, s:I, s:I, s:O, s:O, s:o}", "schema", CHECK_SCHEMA,
				 "commits", (json_int_t)(plan->message ? 1 : ids.len), "tags",
				 (json_int_t)check.tags, "problems", check.problems, "proposals",
				 check.proposals, "warnings", warnings_json(&check));
	json_decref(check.problems);
	json_decref(check.proposals);
	bugborn_answer_free(check.remarks);
	reader_release(&check.reader);
	vec_release(&ids);
	return status;
}
