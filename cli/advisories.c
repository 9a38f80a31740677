#include "advisories.h"

#include "advisory/audit/audit_report.h"
#include "advisory/read/record_files.h"
#include "advisory/write/vex.h"
#include "base/error.h"
#include "base/escape.h"
#include "console.h"
#include "report/json.h"

enum view {
	VIEW_RECORD,
	VIEW_YAML,
	VIEW_TEXT,
	VIEW_JSON,
	VIEW_VEX
};

struct advisories {
	bugborn_auditor *auditor;
	const bugborn_record_options *opts;
	enum view view;
	const char *folder; /* NULL for one record. */
	const char *output; /* The folder for narrowed records, or NULL. */

	json_t *statements;
	size_t failures, results[BUGBORN_AUDIT_NARROWED + 1];
	GPtrArray *uncleared[BUGBORN_AFFECTED + 1]; /* The records' names, by their outcome. */
};

static enum view view_of(const struct args *args, bool is_folder)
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

/* One record */

static void append_json(GString *out, json_t *object, const char *path)
{
	json_object_set_new(object, "file", escape_json(path));
	report_json_line(out, object);
	json_decref(object);
}

/* Standard output has the record alone, so what was found goes to standard error. */
static void append_record(GString *out, const bugborn_audit *audit, const char *path, bool as_yaml)
{
	char *record = bugborn_audit_text(audit, as_yaml);
	GString *found = g_string_new("");

	g_string_append(out, record);
	audit_text(found, audit, path, false);
	fputs(found->str, stderr);
	g_string_free(found, TRUE);
	free(record);
}

static bugborn_status show(const struct advisories *run, const bugborn_audit *audit,
			   const char *path, bugborn_error *err)
{
	GString *out = g_string_new("");
	const bugborn_warning *warning;
	bugborn_status status;

	if (run->view == VIEW_TEXT)
		audit_text(out, audit, path, console_has_color());
	else if (run->view == VIEW_JSON)
		append_json(out, audit_json(audit), path);
	else if (run->view == VIEW_VEX)
		vex_add_audit(run->statements, audit, run->opts->url, path);
	else
		append_record(out, audit, path, run->view == VIEW_YAML);
	status = console_print(out, err);
	for (size_t i = 0; run->view != VIEW_JSON && (warning = bugborn_audit_warning(audit, i));
	     i++)
		console_warning(warning);
	g_string_free(out, TRUE);
	return status;
}

static bugborn_status save(const struct advisories *run, const bugborn_audit *audit,
			   const char *path, bugborn_error *err)
{
	char *name = run->folder ? g_strdup(path + strlen(run->folder)) : g_path_get_basename(path);
	char *target = g_build_filename(run->output, name, NULL);
	char *text = bugborn_audit_text(audit, record_file_is_yaml(path));
	bugborn_status status = record_file_write(target, text, path, err);

	free(text);
	g_free(target);
	g_free(name);
	return status;
}

static void count(struct advisories *run, const bugborn_audit *audit, const char *path)
{
	const char *id = bugborn_audit_id(audit);

	run->results[bugborn_audit_get_result(audit)]++;
	g_ptr_array_add(run->uncleared[bugborn_audit_outcome(audit)], g_strdup(id ? id : path));
}

/* In a folder, records of other repositories and withdrawn ones are only counted. */
static bugborn_status accept(struct advisories *run, const bugborn_audit *audit, const char *path,
			     bugborn_error *err)
{
	bugborn_audit_result result = bugborn_audit_get_result(audit);
	bugborn_status status;

	count(run, audit, path);
	if (run->folder && result <= BUGBORN_AUDIT_WITHDRAWN)
		return BUGBORN_OK;
	if (result == BUGBORN_AUDIT_ELSEWHERE) {
		error_set(err, "'%s' names no commit and no package of this repository", path);
		error_hint(err, "name a clone of the record's repository with -C, or give the fix");
		return BUGBORN_ENOTFOUND;
	}
	status = show(run, audit, path, err);
	if (status == BUGBORN_OK && run->output && result == BUGBORN_AUDIT_NARROWED)
		status = save(run, audit, path, err);
	return status;
}

static bugborn_status audit_one(struct advisories *run, const char *path, bugborn_error *err)
{
	bugborn_audit *audit;
	bugborn_status status = audit_file(&audit, run->auditor, path, run->opts, err);

	if (status == BUGBORN_OK)
		status = accept(run, audit, path, err);
	bugborn_audit_free(audit);
	return status;
}

/* A folder */

/* A record that fails costs no other. Only output that cannot be written ends the run. */
static bugborn_status audit_member(struct advisories *run, const char *path, bugborn_error *err)
{
	bugborn_audit *audit;
	bugborn_status status = audit_file(&audit, run->auditor, path, run->opts, err);
	GString *out = g_string_new("");

	if (status == BUGBORN_OK) {
		status = accept(run, audit, path, err);
	} else if (status != BUGBORN_ECANCELED) {
		run->failures++;
		console_error(err);
		if (run->view == VIEW_JSON)
			append_json(out, audit_failure_json(err), path);
		status = console_print(out, err);
	}
	g_string_free(out, TRUE);
	bugborn_audit_free(audit);
	return status;
}

static size_t count_here(const struct advisories *run)
{
	return run->results[BUGBORN_AUDIT_CHECKED] + run->results[BUGBORN_AUDIT_UNCHECKED] +
	       run->results[BUGBORN_AUDIT_NARROWED];
}

static void append_names(GString *out, const char *heading, const GPtrArray *names)
{
	g_string_append_printf(out, "%s by %u", heading, names->len);
	for (guint i = 0; i < names->len; i++) {
		g_string_append(out, i ? ", " : ": ");
		escape_line(out, names->pdata[i]);
	}
	g_string_append_c(out, '\n');
}

static bugborn_status summarize(const struct advisories *run, size_t total, bool asks,
				bugborn_error *err)
{
	GString *out = g_string_new(run->view == VIEW_TEXT && count_here(run) ? "\n" : "");
	bugborn_status status = BUGBORN_OK;

	g_string_append_printf(out, "%zu record%s: ", total, total == 1 ? "" : "s");
	for (size_t result = G_N_ELEMENTS(run->results); result-- > 0;)
		g_string_append_printf(out, "%zu %s, ", run->results[result],
				       audit_result_name(result));
	g_string_append_printf(out, "%zu failed\n", run->failures);
	if (asks && count_here(run)) {
		append_names(out, "affected", run->uncleared[BUGBORN_AFFECTED]);
		append_names(out, "possibly affected", run->uncleared[BUGBORN_POSSIBLY_AFFECTED]);
	}
	if (run->view == VIEW_TEXT)
		status = console_print(out, err);
	else
		fputs(out->str, stderr);
	g_string_free(out, TRUE);
	return status;
}

static bugborn_status audit_folder(struct advisories *run, bool asks, bugborn_error *err)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	bugborn_status status = record_files_list(paths, run->folder, err);

	for (guint i = 0; i < paths->len && status == BUGBORN_OK; i++)
		status = console_signal() ? error_fail(err, BUGBORN_ECANCELED, "stopped")
					  : audit_member(run, paths->pdata[i], err);
	if (status == BUGBORN_OK)
		status = summarize(run, paths->len, asks, err);
	g_ptr_array_unref(paths);
	return status;
}

/* The run */

static bugborn_status print_vex(const struct advisories *run, bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status = vex_write(out, run->statements, run->opts, err);

	if (status == BUGBORN_OK)
		status = console_print(out, err);
	g_string_free(out, TRUE);
	return status;
}

static bugborn_status check_folder(const struct advisories *run, const struct args *args,
				   bugborn_error *err)
{
	if (run->view == VIEW_RECORD || run->view == VIEW_YAML)
		return args_refuse(args, err,
				   "a folder's narrowed records are written with --output");
	if (args_operand_count(args) || args_get(args, "introduced") || args_get(args, "staged") ||
	    args_get(args, "worktree") || args_get(args, "patch"))
		return args_refuse(
			args, err,
			"a fix or an introducing commit is for one record, not for a folder");
	return BUGBORN_OK;
}

/* A record that failed has been told of already. */
static int exit_status_of(const struct advisories *run, bugborn_error *err)
{
	*err = (bugborn_error){ 0 };
	if (run->failures)
		return EXIT_TROUBLE;
	return count_here(run) && !run->results[BUGBORN_AUDIT_UNCHECKED] ? EXIT_ANSWER
									 : EXIT_NO_ANSWER;
}

int advisories_run(const char *path, bugborn_auditor *auditor, const struct args *args,
		   const bugborn_record_options *opts, bugborn_error *err)
{
	bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
	bool asks = args_get(args, "tags") || args_get(args, "branch") || args_get(args, "tree");
	struct advisories run = { auditor,
				  opts,
				  view_of(args, is_folder),
				  is_folder ? path : NULL,
				  args_get(args, "output"),
				  json_array() };
	bugborn_status status = is_folder ? check_folder(&run, args, err) : BUGBORN_OK;

	for (size_t i = 0; i < G_N_ELEMENTS(run.uncleared); i++)
		run.uncleared[i] = g_ptr_array_new_with_free_func(g_free);
	if (status == BUGBORN_OK && run.view == VIEW_VEX && !asks)
		status = args_refuse(
			args, err, "VEX states what is affected: give --tags, --branch or --tree");
	if (status == BUGBORN_OK)
		status = is_folder ? audit_folder(&run, asks, err) : audit_one(&run, path, err);
	if (status == BUGBORN_OK && run.view == VIEW_VEX)
		status = print_vex(&run, err);
	for (size_t i = 0; i < G_N_ELEMENTS(run.uncleared); i++)
		g_ptr_array_unref(run.uncleared[i]);
	json_decref(run.statements);
	return status == BUGBORN_OK ? exit_status_of(&run, err) : EXIT_TROUBLE;
}

void advisories_failed(const char *path, const bugborn_error *err)
{
	GString *out = g_string_new("");

	append_json(out, audit_failure_json(err), path);
	console_print(out, NULL);
	g_string_free(out, TRUE);
}
