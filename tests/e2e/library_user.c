/*
 * An outside program, which sees only the installed header and calls every function in it.
 * install_test.sh runs it in this history:
 *
 *     good (v1) -- bug (v2) -- fix (v3)
 *                     '-- backport, on the branch "stable"
 */
#include <bugborn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition)
#define OK(call) check((call) == BUGBORN_OK, #call)

struct user {
	const char *bug, *fix;
	bugborn_repo *repo;
	bugborn_method *method;
};

static void check(bool holds, const char *condition)
{
	if (!holds) {
		fprintf(stderr, "not so: %s\n", condition);
		abort();
	}
}

static bool same(const char *a, const char *b)
{
	return a && strcmp(a, b) == 0;
}

/* Takes over the text. */
static bool has(char *text, const char *part)
{
	bool is_there = text && strstr(text, part);

	free(text);
	return is_there;
}

static void find(const struct user *user)
{
	bugborn_query query = BUGBORN_QUERY_INIT;
	bugborn_answer *answer;

	OK(bugborn_find(&answer, user->repo, user->method, &query, NULL));
	CHECK(same(bugborn_answer_fix(answer, 0)->commit, user->fix));
	CHECK(same(bugborn_answer_inducing(answer, 0)->commit, user->bug));
	CHECK(same(bugborn_candidate_evidence(bugborn_answer_candidate(answer, 0), 0)->path,
		   "sum.c"));
	CHECK(bugborn_answer_declared(answer, 0)->agrees);
	CHECK(!bugborn_answer_warning(answer, 0));
	CHECK(has(bugborn_answer_json(answer), user->bug));
	bugborn_answer_free(answer);
}

static void bisect(const struct user *user)
{
	bugborn_bisect_options options = BUGBORN_BISECT_OPTIONS_INIT;
	bugborn_query query = BUGBORN_QUERY_INIT;
	bugborn_answer *answer;

	query.bad = "v2";
	query.good = (const char *const[]){ "v1", NULL };
	query.at = (const char *const[]){ "sum.c:1", NULL };
	OK(bugborn_suspect(&answer, user->repo, user->method, &query, NULL));
	CHECK(same(bugborn_answer_frame(answer, 0)->path, "sum.c"));
	bugborn_answer_free(answer);
	OK(bugborn_bisect(&answer, user->repo, user->method, &query, &options, NULL));
	CHECK(!bugborn_answer_bisect_step(answer)->next);
	CHECK(same(bugborn_answer_inducing(answer, 0)->commit, user->bug));
	bugborn_answer_free(answer);
}

static void prove(const struct user *user)
{
	bugborn_query query = BUGBORN_QUERY_INIT;
	bugborn_test test = BUGBORN_TEST_INIT;
	bugborn_affected *affected;
	bugborn_answer *answer;

	test.command = "! git diff --quiet v2 -- sum.c";
	OK(bugborn_prove(&answer, user->repo, user->method, &query, &test, NULL));
	CHECK(same(bugborn_answer_culprit(answer)->commit, user->bug));
	CHECK(bugborn_answer_run(answer, 1)->outcome == BUGBORN_RUN_SHOWED_BUG);
	bugborn_answer_free(answer);
	OK(bugborn_affected_prove(&affected, user->repo, user->method, &query, NULL, &test, NULL));
	CHECK(bugborn_affected_tag(affected, 0)->outcome == BUGBORN_CLEARED);
	bugborn_affected_free(affected);
	test.command = "";
	CHECK(bugborn_bisect_run(&answer, user->repo, user->method, &query, NULL, &test, NULL) ==
	      BUGBORN_EINVALID);
}

static void why(const struct user *user)
{
	bugborn_why_options options = BUGBORN_WHY_OPTIONS_INIT;
	bugborn_story *story;

	OK(bugborn_why(&story, user->repo, "sum.c:1", &options, NULL));
	CHECK(same(bugborn_story_step(story, 1)->commit.commit, user->bug));
	CHECK(!bugborn_story_warning(story, 0));
	bugborn_story_free(story);
}

/* Returns the record that it wrote. */
static char *assess(const struct user *user, const bugborn_affected_options *options)
{
	bugborn_record_options record = BUGBORN_RECORD_OPTIONS_INIT;
	bugborn_query query = BUGBORN_QUERY_INIT;
	char *url = bugborn_repo_url(user->repo), *text;
	bugborn_affected *affected;

	OK(bugborn_affected_find(&affected, user->repo, NULL, &query, options, NULL));
	CHECK(same(bugborn_answer_inducing(bugborn_affected_answer(affected), 0)->commit,
		   user->bug));
	CHECK(same(bugborn_affected_range(affected, BUGBORN_AFFECTED, 0)->fixed->name, "v3"));
	CHECK(bugborn_affected_tag(affected, 0)->outcome == BUGBORN_AFFECTED);
	CHECK(bugborn_affected_branch(affected, 1)->fixed);
	CHECK(bugborn_affected_tree(affected, 0)->outcome == BUGBORN_CLEARED);
	CHECK(same(bugborn_affected_copy(affected, 0)->original, user->fix));
	CHECK(has(bugborn_affected_json(affected), "\"v2\""));
	record.url = url;
	record.id = "CVE-2099-1";
	OK(bugborn_affected_record(&text, affected, BUGBORN_RECORD_OSV, &record, NULL));
	bugborn_affected_free(affected);
	free(url);
	return text;
}

static void audit(const struct user *user, const char *record)
{
	bugborn_affected_options options = BUGBORN_AFFECTED_OPTIONS_INIT;
	bugborn_query query = BUGBORN_QUERY_INIT;
	bugborn_auditor *auditor;
	bugborn_audit *result;
	bugborn_error err;

	options.tags = (const char *const[]){ "v2", NULL };
	OK(bugborn_auditor_open(&auditor, user->repo, user->method, &query, &options, NULL, NULL));
	bugborn_auditor_settle(auditor, "CVE-2099-9999", "HEAD");
	CHECK(bugborn_audit_record(&result, auditor, "[]", 2, NULL, &err) == BUGBORN_EINVALID);
	CHECK(!result && *err.message);
	OK(bugborn_audit_record(&result, auditor, record, strlen(record), NULL, NULL));
	CHECK(same(bugborn_audit_id(result), "CVE-2099-1"));
	CHECK(bugborn_audit_get_result(result) == BUGBORN_AUDIT_CHECKED);
	CHECK(bugborn_audit_outcome(result) == BUGBORN_AFFECTED);
	CHECK(!bugborn_audit_warning(result, 0));
	CHECK(has(bugborn_audit_text(result, true), "introduced: "));
	CHECK(has(bugborn_audit_json(result), user->bug));
	bugborn_audit_free(result);
	bugborn_auditor_free(auditor);
}

static void plan_backports(const struct user *user)
{
	bugborn_backports_options options = BUGBORN_BACKPORTS_OPTIONS_INIT;
	bugborn_backports *plan;

	options.onto = user->bug;
	options.min_probability = 0;
	OK(bugborn_backports_find(&plan, user->repo, user->method, user->fix, &options, NULL));
	CHECK(same(bugborn_backports_commit(plan, 0)->status, "needed"));
	CHECK(same(bugborn_backports_series(plan, 0), bugborn_backports_commit(plan, 0)->commit));
	CHECK(!bugborn_backports_warning(plan, 0));
	CHECK(has(bugborn_backports_json(plan), user->fix));
	bugborn_backports_free(plan);
}

int main(int argc, char **argv)
{
	bugborn_affected_options options = BUGBORN_AFFECTED_OPTIONS_INIT;
	struct user user = { .bug = argv[argc - 2], .fix = argv[argc - 1] };
	char *record;

	CHECK(same(bugborn_method_name(0), "auto") && *bugborn_method_summary(0));
	OK(bugborn_repo_open(&user.repo, ".", NULL, NULL));
	OK(bugborn_repo_index(user.repo, NULL, NULL));
	OK(bugborn_method_open(&user.method, NULL, NULL, NULL));
	find(&user);
	plan_backports(&user);
	bisect(&user);
	prove(&user);
	why(&user);
	options.introduced = (const char *const[]){ user.bug, NULL };
	options.tags = (const char *const[]){ "v[23]", NULL };
	options.trees = (const char *const[]){ ".", NULL };
	record = assess(&user, &options);
	audit(&user, record);
	free(record);
	bugborn_method_free(user.method);
	bugborn_repo_free(user.repo);
	return 0;
}
