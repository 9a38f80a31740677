#include "check/selection.h"

#include "base/error.h"

/* Below this line, `git commit --verbose` shows the diff. */
#define SCISSORS " ------------------------ >8 ------------------------"

static bugborn_status run_rev_list(GBytes **out, const struct git *git,
				   const struct check_plan *plan, bugborn_error *err)
{
	VEC(const char *) args = { 0 };
	bugborn_status status;

	vec_push(&args, "rev-list");
	vec_push(&args, "--no-merges");
	if (plan->incoming) {
		vec_push(&args, "--not");
		vec_push(&args, "--all");
		vec_push(&args, "--not");
	}
	vec_push(&args, "--end-of-options");
	for (const char *const *range = plan->ranges; *range; range++)
		vec_push(&args, *range);
	vec_push(&args, "--");
	vec_push(&args, NULL);
	status = git_run(out, git, args.at, err);
	if (status != BUGBORN_OK && g_str_has_prefix(plan->ranges[0], "0000000"))
		error_hint(err,
			   "a new branch has no old commit: in a hook, give --incoming and the "
			   "new one");
	else if (status != BUGBORN_OK)
		error_hint(
			err,
			"a range looks like origin/main..HEAD; fetch its base if that is absent");
	vec_release(&args);
	return status;
}

bugborn_status select_commits(oid_vec *out, const struct git *git, const struct check_plan *plan,
			      bugborn_error *err)
{
	GBytes *listing = NULL;
	bugborn_status status = run_rev_list(&listing, git, plan, err);
	struct span rest = status == BUGBORN_OK ? span_of_bytes(listing) : span_of("");
	struct oid id;

	while (rest.len && oid_parse(&id, span_cut(&rest, '\n')))
		vec_push(out, id);
	g_clear_pointer(&listing, g_bytes_unref);
	return status;
}

/* As a revision, MERGE_HEAD is only the first of them. */
char **commits_being_merged(const struct git *git)
{
	static const char *const args[] = { "rev-parse", "--path-format=absolute", "--git-path",
					    "MERGE_HEAD", NULL };
	char *path = git_ask(git, args, NULL), *text = NULL, **hashes;

	if (path)
		g_file_get_contents(path, &text, NULL, NULL);
	hashes = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
	g_free(text);
	g_free(path);
	return hashes;
}

/* A new string. */
static char *comment_mark(const struct git *git)
{
	static const char *const args[] = { "config", "core.commentChar", NULL };
	GBytes *printed = NULL;
	struct span mark = span_of("#");
	char *copy;

	if (git_run(&printed, git, args, NULL) == BUGBORN_OK &&
	    !span_starts_with(span_of_bytes(printed), "auto"))
		mark = span_trim(span_of_bytes(printed));
	copy = g_strndup(mark.at, mark.len);
	g_clear_pointer(&printed, g_bytes_unref);
	return copy;
}

char *message_without_comments(const struct git *git, const char *message)
{
	char *mark = comment_mark(git);
	GString *kept = g_string_new("");

	for (struct span rest = span_of(message); rest.len;) {
		struct span line = span_cut(&rest, '\n');

		if (!span_skip(&line, mark))
			g_string_append_printf(kept, "%.*s\n", SPAN_ARGS(line));
		else if (span_starts_with(line, SCISSORS))
			break;
	}
	g_free(mark);
	return g_string_free(kept, FALSE);
}
