/* One query, from its revisions to its verdicts, and the public calls. */
#include "affected/affected.h"

#include "affected/events.h"
#include "affected/folder_base.h"
#include "affected/follow_ups.h"
#include "affected/question.h"
#include "affected/ranges.h"
#include "affected/tags.h"
#include "affected/verdict.h"
#include "affected/warnings.h"
#include "base/error.h"
#include "base/query.h"
#include "trace/declared.h"

/* Traced lines only refine the estimate and find more copies, so this limit clears nothing. */
enum {
	MAX_TRACED_FILES = 24
};

struct assessment {
	const struct affected_request *request;
	bugborn_affected_options opts; /* The request's. */
	bugborn_affected *affected;
	struct inquiry *fix; /* With no fix, that of the introducing commits. */
	chain_vec chains;
	struct ref_scan scan;
	struct release_evidence evidence;
	u32_vec bases; /* That of each folder. */
	u32_vec tag_commits;
};

/* The request */

static bugborn_status check_options(const bugborn_affected_options *opts, bugborn_error *err)
{
	if (!(opts->risk <= 1))
		return error_fail(err, BUGBORN_EINVALID, "the risk must be from 0 to 1, not %g",
				  opts->risk);
	if (opts->no_fix && !list_has_any(opts->introduced))
		return error_fail(err, BUGBORN_EINVALID,
				  "with no fix, the introducing commits must be given");
	if (opts->base && !list_has_any(opts->trees))
		return error_fail(err, BUGBORN_EINVALID,
				  "a base is given, but no folder that was made from it");
	return BUGBORN_OK;
}

bugborn_status affected_request_open(struct affected_request *out, bugborn_repo *repo,
				     const bugborn_affected_options *opts, bugborn_error *err)
{
	commit_no base = NONE;
	bugborn_status status;

	*out = (struct affected_request){
		opts ? *opts : (bugborn_affected_options)BUGBORN_AFFECTED_OPTIONS_INIT
	};
	status = check_options(&out->opts, err);
	if (status == BUGBORN_OK && out->opts.base)
		status = repo_commit(&base, repo, out->opts.base, NULL, err);
	for (const char *const *path = out->opts.trees; list_has_any(path) && status == BUGBORN_OK;
	     path++) {
		vec_push(&out->folders, (struct asked_folder){ NULL, base });
		status = folder_open(&vec_last(&out->folders)->folder, *path, err);
	}
	return status == BUGBORN_OK ? folders_find_bases(out, repo, err) : status;
}

void affected_request_release(struct affected_request *request)
{
	vec_each (asked, &request->folders)
		folder_free(asked->folder);
	vec_release(&request->folders);
	vec_release(&request->vouched);
}

/* Reading the fix */

/* Make the inquiry's answer name the commit. */
static bugborn_status accept_given(struct assessment *assessment, const char *revision,
				   bugborn_error *err)
{
	struct inquiry *fix = assessment->fix;
	commit_no commit;
	bugborn_status status = repo_commit(&commit, fix->repo, revision, fix->query, err);
	struct oid id;

	if (status != BUGBORN_OK)
		return status;
	id = history_commit(fix->history, commit)->id;
	vec_each (part, &fix->parts) {
		if (assessment->opts.no_fix || !oid_equal(&part->id, &id))
			continue;
		error_set(err, "'%.100s' cannot both introduce the bug and fix it", revision);
		error_hint(err, "leave it out as the one or the other");
		return BUGBORN_EINVALID;
	}
	if (!answer_rank(fix->answer, oid_hex(&id).digits))
		inquiry_propose(fix, commit, -1, true);
	return BUGBORN_OK;
}

static bugborn_status answer_as_given(struct assessment *assessment, bugborn_error *err)
{
	struct inquiry *fix = assessment->fix;
	bugborn_status status = BUGBORN_OK;

	for (const char *const *given = assessment->opts.introduced; *given && status == BUGBORN_OK;
	     given++)
		status = accept_given(assessment, *given, err);
	if (assessment->opts.no_fix) /* What was said of those commits as a fix is void. */
		fix->answer->fixes.len = fix->answer->warnings.len = 0;
	else
		declared_add_causes(fix);
	return status;
}

static bugborn_status open_fix(struct assessment *assessment, bugborn_repo *repo,
			       const bugborn_query *query, bugborn_error *err)
{
	bugborn_query asked = *query;

	if (assessment->opts.no_fix && (list_has_any(asked.fixes) || query_is_uncommitted(&asked)))
		return error_fail(err, BUGBORN_EINVALID,
				  "a fix is given, though there is said to be none");
	if (assessment->opts.no_fix)
		asked.fixes = assessment->opts.introduced;
	assessment->affected->fix_is_head =
		!list_has_any(asked.fixes) && !query_is_uncommitted(&asked);
	return inquiry_open(&assessment->fix, repo, &asked, METHOD_GIVEN, err);
}

/* The fix's lines tell in which files its code has lived, and which hunks of the bug matter. */
static bugborn_status trace_fix(struct assessment *assessment, bugborn_error *err)
{
	static const struct trace_policy policy = {
		{ LINE_RESPACED | LINE_MOVED | LINE_CHANGED | LINE_CARRIED, 0.75, 0.6 }
	};
	struct inquiry *fix = assessment->fix;
	size_t warnings = fix->answer->warnings.len, files = 0;
	start_vec starts = { 0 };
	bugborn_status status;

	vec_each (file, &fix->files) {
		if (role_is_ancillary(file->role) || files++ >= MAX_TRACED_FILES)
			continue;
		starts_add_removed(&starts, file, true);
		for (uint32_t i = 0; i < file->edit.hunk_count; i++)
			starts_add_anchors(&starts, file, i);
	}
	starts_make_distinct(&starts);
	status = chains_trace(&assessment->chains, fix, &starts, &policy, err);
	fix->answer->warnings.len = warnings; /* Gaps are told of where they touch a verdict. */
	vec_release(&starts);
	return status;
}

static bugborn_status open_scan(struct assessment *assessment, bugborn_error *err)
{
	const struct inquiry *fix = assessment->fix;
	bugborn_status status = BUGBORN_OK;
	u32_vec named = { 0 };

	vec_each (source, &assessment->evidence.bugs.sources)
		vec_push(&named, source->commit);
	vec_each (asked, &assessment->request->folders) {
		vec_push(&named, asked->base);
		vec_push(&assessment->bases, asked->base);
	}
	vec_each (part, &fix->parts) {
		vec_push(&named, part->parent);
		if (status == BUGBORN_OK && !oid_is_zero(&part->id))
			status = history_extend(vec_last(&named), fix->history, &part->id,
						fix->query, err);
	}
	assessment->scan = (struct ref_scan){ fix->repo, fix->history, fix->query,
					      assessment->affected->answer };
	if (status == BUGBORN_OK)
		status = ref_scan_open(&assessment->scan, &named, err);
	vec_release(&named);
	return status;
}

/* Judging */

static void add_verdicts(struct assessment *assessment)
{
	bugborn_affected *affected = assessment->affected;
	const struct release_evidence *evidence = &assessment->evidence;

	vec_each (ref, &assessment->scan.refs) {
		if (!ref->is_tag) {
			vec_push(&affected->branches, verdict_on_ref(evidence, ref));
		} else if (tag_matches(ref->name, assessment->opts.tags)) {
			vec_push(&affected->tags, verdict_on_ref(evidence, ref));
			vec_push(&assessment->tag_commits, ref->commit);
		} else {
			vec_push(&affected->unjudged_tags, ref->name);
		}
	}
	vec_each (commit, &assessment->tag_commits)
		if (assessment->evidence.bugs.has_probabilities)
			vec_push(&affected->grounds, grounds_at(evidence, *commit));
	vec_each (asked, &assessment->request->folders)
		vec_push(&affected->trees, verdict_on_folder(evidence, asked->folder, asked->base));
}

static void add_ranges(bugborn_affected *affected, const struct assessment *assessment)
{
	ranges_list(&affected->ranges, &affected->tags, BUGBORN_AFFECTED, assessment->scan.history,
		    &assessment->tag_commits);
	ranges_list(&affected->possible_ranges, &affected->tags, BUGBORN_POSSIBLY_AFFECTED,
		    assessment->scan.history, &assessment->tag_commits);
}

static void add_files(bugborn_affected *affected, const struct inquiry *fix)
{
	vec_each (file, &fix->files) {
		const struct edit_side *faulty =
			affected->answer->fixes.len ? &file->edit.old : &file->edit.new;
		const char *path = answer_keep(affected->answer, faulty->path);
		bool is_new = !role_is_ancillary(file->role) && !oid_is_zero(&faulty->blob);

		vec_each (known, &affected->files)
			is_new &= *known != path;
		if (is_new)
			vec_push(&affected->files, path);
	}
}

static void add_follow_ups(bugborn_affected *affected, struct assessment *assessment)
{
	struct ref_scan *scan = &assessment->scan;

	vec_each (part, &assessment->fix->parts) {
		commit_no fix = history_find_commit(scan->history, &part->id);
		follow_up_vec found = { 0 };

		if (fix != NONE && !assessment->opts.no_fix)
			follow_ups_find(&found, &scan->reader, scan->reachable, fix, scan->query);
		vec_each (later, &found) {
			struct later_fix entry = {
				answer_describe_commit(affected->answer, scan->repo, later->commit),
				later->how
			};
			bool is_new = true;

			entry.commit.probability = later->probability;
			vec_each (known, &affected->follow_ups)
				is_new &= strcmp(known->commit.commit, entry.commit.commit) != 0;
			vec_each (other, &affected->answer->fixes)
				is_new &= g_strcmp0(other->commit, entry.commit.commit) != 0;
			if (is_new)
				vec_push(&affected->follow_ups, entry);
		}
		vec_release(&found);
	}
}

static bool fix_meets_bug(const struct assessment *assessment)
{
	vec_each (source, &assessment->evidence.bugs.sources)
		vec_each (chain, &assessment->chains)
			vec_each (step, &chain->steps)
				if (source->is_named && step->commit == source->commit)
					return true;
	return false;
}

static void conclude(struct assessment *assessment)
{
	bugborn_affected *affected = assessment->affected;
	const struct release_evidence *evidence = &assessment->evidence;

	affected->risk = assessment->opts.risk;
	affected->fix_meets_bug = fix_meets_bug(assessment);
	add_verdicts(assessment);
	add_ranges(affected, assessment);
	add_events(affected, evidence);
	add_copies(affected, evidence);
	add_follow_ups(affected, assessment);
	add_files(affected, assessment->fix);
	add_question(affected, evidence, &assessment->tag_commits);
	answer_warn_unread(affected->answer, &assessment->scan.reader,
			   "no release is cleared that depends on");
	add_warnings(affected, evidence, list_has_any(assessment->opts.tags));
}

static bugborn_status assess(struct assessment *assessment, bugborn_error *err)
{
	bugborn_affected *affected = assessment->affected;
	bugborn_status status = affected->answer ? BUGBORN_OK : answer_as_given(assessment, err);

	if (status == BUGBORN_OK && !assessment->opts.no_fix)
		status = trace_fix(assessment, err);
	if (status != BUGBORN_OK)
		return status;
	if (!affected->answer)
		affected->answer = inquiry_take_answer(assessment->fix);
	assessment->evidence =
		(struct release_evidence){ &assessment->scan, assessment->fix,
					   list_has_any(assessment->opts.introduced),
					   assessment->opts.no_fix, assessment->opts.risk };
	status = bug_set_open(&assessment->evidence.bugs, affected->answer, assessment->fix, err);
	if (status == BUGBORN_OK)
		status = open_scan(assessment, err);
	if (status == BUGBORN_OK)
		status = tags_select(&affected->package, &assessment->scan, assessment->fix,
				     &assessment->opts, err);
	if (status != BUGBORN_OK)
		return status;
	evidence_gather(&assessment->evidence, &assessment->chains, &assessment->request->vouched,
			&assessment->bases);
	conclude(assessment);
	return query_is_canceled(assessment->fix->query)
		       ? error_fail(err, BUGBORN_ECANCELED, "stopped")
		       : BUGBORN_OK;
}

static void assessment_release(struct assessment *assessment)
{
	vec_release(&assessment->tag_commits);
	vec_release(&assessment->bases);
	evidence_release(&assessment->evidence);
	ref_scan_release(&assessment->scan);
	chains_release(&assessment->chains);
	inquiry_free(assessment->fix);
	bugborn_affected_free(assessment->affected);
}

bugborn_status affected_from_answer(bugborn_affected **out, bugborn_repo *repo,
				    bugborn_answer *answer, const bugborn_query *query,
				    const struct affected_request *request, bugborn_error *err)
{
	struct assessment assessment = { request, request->opts, g_new0(bugborn_affected, 1) };
	bugborn_status status;

	assessment.affected->answer = answer;
	status = open_fix(&assessment, repo, query, err);
	if (status == BUGBORN_OK)
		status = assess(&assessment, err);
	*out = status == BUGBORN_OK ? g_steal_pointer(&assessment.affected) : NULL;
	assessment_release(&assessment);
	return status;
}

/* Every candidate counts towards a release's probability, however few are to be listed. */
static bugborn_status find_all(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			       const bugborn_query *query, bugborn_error *err)
{
	bugborn_query uncut = *query;
	bugborn_status status;

	if (!method)
		return error_fail(err, BUGBORN_EINVALID,
				  "either a method or the introducing commits must be given");
	uncut.top = 0;
	status = bugborn_find(out, repo, method, &uncut, err);
	if (status == BUGBORN_OK)
		(*out)->top = query->top;
	return status;
}

bugborn_status affected_find(bugborn_affected **out, bugborn_repo *repo, bugborn_method *method,
			     const bugborn_query *query, const struct affected_request *request,
			     bugborn_error *err)
{
	bugborn_answer *answer = NULL;
	bugborn_status status = list_has_any(request->opts.introduced)
					? BUGBORN_OK
					: find_all(&answer, repo, method, query, err);

	*out = NULL;
	return status == BUGBORN_OK ? affected_from_answer(out, repo, answer, query, request, err)
				    : status;
}

/* The public calls */

bugborn_status bugborn_affected_find(bugborn_affected **out, bugborn_repo *repo,
				     bugborn_method *method, const bugborn_query *query,
				     const bugborn_affected_options *opts, bugborn_error *err)
{
	struct affected_request request;
	bugborn_status status = affected_request_open(&request, repo, opts, err);

	*out = NULL;
	if (status == BUGBORN_OK)
		status = affected_find(out, repo, method, query, &request, err);
	affected_request_release(&request);
	return status;
}

void bugborn_affected_free(bugborn_affected *affected)
{
	if (!affected)
		return;
	vec_each (scenario, &affected->scenarios) {
		vec_release(&scenario->gained);
		vec_release(&scenario->lost);
	}
	vec_release(&affected->scenarios);
	vec_release(&affected->fix_words);
	vec_release(&affected->grounds);
	package_release(&affected->package);
	vec_release(&affected->files);
	vec_release(&affected->possible_events);
	vec_release(&affected->events);
	vec_release(&affected->follow_ups);
	vec_release(&affected->copies);
	vec_release(&affected->possible_ranges);
	vec_release(&affected->ranges);
	vec_release(&affected->trees);
	vec_release(&affected->branches);
	vec_release(&affected->unjudged_tags);
	vec_release(&affected->tags);
	bugborn_answer_free(affected->answer);
	g_free(affected);
}

const bugborn_answer *bugborn_affected_answer(const bugborn_affected *affected)
{
	return affected->answer;
}

const bugborn_verdict *bugborn_affected_tag(const bugborn_affected *affected, size_t index)
{
	return index < affected->tags.len ? &affected->tags.at[index] : NULL;
}

const bugborn_verdict *bugborn_affected_branch(const bugborn_affected *affected, size_t index)
{
	return index < affected->branches.len ? &affected->branches.at[index] : NULL;
}

const bugborn_verdict *bugborn_affected_tree(const bugborn_affected *affected, size_t index)
{
	return index < affected->trees.len ? &affected->trees.at[index] : NULL;
}

const bugborn_range *bugborn_affected_range(const bugborn_affected *affected, bugborn_outcome least,
					    size_t index)
{
	const range_vec *ranges =
		least == BUGBORN_AFFECTED ? &affected->ranges : &affected->possible_ranges;

	return index < ranges->len ? &ranges->at[index] : NULL;
}

const bugborn_copy *bugborn_affected_copy(const bugborn_affected *affected, size_t index)
{
	return index < affected->copies.len ? &affected->copies.at[index] : NULL;
}
