#include "advisories.h"

#include "advisory/audit/run.h"
#include "console.h"

static void tell(const GString *text)
{
	fputs(text->str, stderr);
}

static struct audit_sink console_sink(void)
{
	return (struct audit_sink){ console_print, tell, console_warning, console_error,
				    console_has_color() };
}

static enum audit_view view_of(const struct args *args, bool is_folder)
{
	if (!args_get(args, "format"))
		return is_folder || args_get(args, "branch") || args_get(args, "tree")
			       ? VIEW_TEXT
			       : VIEW_RECORD;
	return args_is(args, "format", "text")	 ? VIEW_TEXT
	       : args_is(args, "format", "json") ? VIEW_JSON
	       : args_is(args, "format", "vex")	 ? VIEW_VEX
	       : args_is(args, "format", "yaml") ? VIEW_YAML
						 : VIEW_RECORD;
}

/* What is wrong with the options, or NULL. */
static const char *mistake_in(const struct args *args, const struct audit_job *job)
{
	bool asks = args_get(args, "tags") || args_get(args, "branch") || args_get(args, "tree");

	if (job->view == VIEW_VEX && !asks)
		return "VEX states what is affected: give --tags, --branch or --tree";
	if (args_get(args, "exit-code") && !asks)
		return "--exit-code tells what is affected: give --tags, --branch or --tree";
	if (job->is_folder && (job->view == VIEW_RECORD || job->view == VIEW_YAML))
		return "a folder's narrowed records are written with --output";
	if (job->is_folder &&
	    (args_operand_count(args) || args_get(args, "introduced") || args_get(args, "staged") ||
	     args_get(args, "worktree") || args_get(args, "patch")))
		return "a fix or an introducing commit is for one record, not for a folder";
	return NULL;
}

/* A record that failed has been told of already. */
static int exit_status_of(const struct audit_summary *summary, bool gates, bugborn_error *err)
{
	bool is_good =
		gates ? summary->subjects.len && summary->worst == BUGBORN_CLEARED
		      : summary_count_here(summary) && !summary->results[BUGBORN_AUDIT_UNCHECKED];

	*err = (bugborn_error){ 0 };
	return summary->failures ? EXIT_TROUBLE : is_good ? EXIT_ANSWER : EXIT_NO_ANSWER;
}

int advisories_run(const char *path, bugborn_auditor *auditor, const struct args *args,
		   const bugborn_record_options *opts, bugborn_error *err)
{
	bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
	struct audit_job job = {
		path, is_folder,     view_of(args, is_folder), args_get(args, "output"),
		opts, console_sink()
	};
	const char *mistake = mistake_in(args, &job), *settled = args_get(args, "fixes");
	bugborn_status status = mistake ? args_refuse(args, err, "%s", mistake) : BUGBORN_OK;
	struct audit_summary summary = { 0 };
	int exit_status = EXIT_TROUBLE;

	if (status == BUGBORN_OK && settled)
		status = auditor_read_settled(auditor, settled, err);
	if (status == BUGBORN_OK && audit_run(&summary, auditor, &job, err) == BUGBORN_OK)
		exit_status = exit_status_of(&summary, args_get(args, "exit-code"), err);
	summary_release(&summary);
	return exit_status;
}

void advisories_failed(const char *path, const bugborn_error *err)
{
	struct audit_sink sink = console_sink();

	audit_print_failure(&sink, path, err, NULL);
}
