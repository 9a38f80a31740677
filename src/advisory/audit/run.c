#include "advisory/audit/run.h"

#include "advisory/audit/audit_report.h"
#include "advisory/audit/auditor.h"
#include "advisory/read/record_files.h"
#include "advisory/write/vex.h"
#include "base/error.h"
#include "base/escape.h"
#include "report/json.h"

/* Records share their causes, such as a fix that changes test images, so few of a kind are told. */
enum {
	MAX_WARNINGS_OF_KIND = 3
};

struct audit_run {
	bugborn_auditor *auditor;
	const struct audit_job *job;
	struct audit_summary *summary;
	json_t *statements;
	json_t *warned; /* From a warning's code to an object that has each of its messages. */
};

/* Output */

/* Takes over `text`. */
static bugborn_status print(const struct audit_sink *sink, GString *text, bugborn_error *err)
{
	bugborn_status status = sink->print(text, err);

	g_string_free(text, TRUE);
	return status;
}

/* Takes over `object`. */
static bugborn_status print_json(const struct audit_sink *sink, json_t *object, const char *path,
				 bugborn_error *err)
{
	GString *out = g_string_new("");

	json_object_set_new(object, "file", escape_json(path));
	report_json_line(out, object);
	json_decref(object);
	return print(sink, out, err);
}

bugborn_status audit_print_failure(const struct audit_sink *sink, const char *path,
				   const bugborn_error *cause, bugborn_error *err)
{
	return print_json(sink, audit_failure_json(cause), path, err);
}

static void warn_once(const struct audit_run *run, const bugborn_warning *warning)
{
	json_t *told = json_object_get(run->warned, warning->code);

	if (!told)
		json_object_set_new(run->warned, warning->code, told = json_object());
	if (!json_object_get(told, warning->message) &&
	    json_object_size(told) < MAX_WARNINGS_OF_KIND)
		run->job->sink.warn(warning);
	json_object_set_new_nocheck(told, warning->message, json_true());
}

static void warn_of_untold(const struct audit_run *run)
{
	const char *code;
	json_t *told;

	json_object_foreach (run->warned, code, told) {
		size_t count = json_object_size(told);
		char *message = g_strdup_printf("and %zu more of the kind '%s'",
						count - MAX_WARNINGS_OF_KIND, code);

		if (count > MAX_WARNINGS_OF_KIND)
			run->job->sink.warn(&(bugborn_warning){ code, message,
								"--format json lists them all" });
		g_free(message);
	}
}

/* The record is the whole answer, so what was found is told beside it. */
static void append_record(GString *out, const struct audit_job *job, const bugborn_audit *audit,
			  const char *path)
{
	char *record = bugborn_audit_text(audit, job->view == VIEW_YAML);

	audit_text(out, audit, path, false);
	job->sink.tell(out);
	g_string_assign(out, record);
	free(record);
}

static bugborn_status show(const struct audit_run *run, const bugborn_audit *audit,
			   const char *path, bugborn_error *err)
{
	const struct audit_job *job = run->job;
	const bugborn_warning *warning;
	bugborn_status status;
	GString *out;

	if (job->view == VIEW_JSON)
		return print_json(&job->sink, audit_json(audit), path, err);
	out = g_string_new("");
	if (job->view == VIEW_TEXT)
		audit_text(out, audit, path, job->sink.has_color);
	else if (job->view == VIEW_VEX)
		audit_vex(run->statements, audit, job->opts->url, path);
	else
		append_record(out, job, audit, path);
	status = print(&job->sink, out, err);
	for (size_t i = 0; (warning = bugborn_audit_warning(audit, i)); i++)
		warn_once(run, warning);
	return status;
}

static bugborn_status save(const struct audit_job *job, const bugborn_audit *audit,
			   const char *path, bugborn_error *err)
{
	char *name =
		job->is_folder ? g_strdup(path + strlen(job->path)) : g_path_get_basename(path);
	char *target = g_build_filename(job->output, name, NULL);
	char *text = bugborn_audit_text(audit, record_file_is_yaml(path));
	bugborn_status status = record_file_write(target, text, path, err);

	free(text);
	g_free(target);
	g_free(name);
	return status;
}

static bugborn_status print_summary(const struct audit_run *run, bugborn_error *err)
{
	const struct audit_job *job = run->job;
	bool is_answer = job->view == VIEW_TEXT;
	GString *out = g_string_new(is_answer && summary_count_here(run->summary) ? "\n" : "");

	summary_text(out, run->summary, is_answer && job->sink.has_color);
	if (!is_answer) {
		job->sink.tell(out);
		g_string_truncate(out, 0);
	}
	return print(&job->sink, out, err);
}

static bugborn_status print_vex(const struct audit_run *run, bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status = vex_write(out, run->statements, run->job->opts, err);

	if (status == BUGBORN_OK)
		status = run->job->sink.print(out, err);
	g_string_free(out, TRUE);
	return status;
}

/* Records */

static void name_file(bugborn_error *err, const char *name)
{
	bugborn_error cause = *err;

	error_set(err, "cannot audit '%s': %s", name, cause.message);
	error_hint(err, "%s", cause.hint);
}

static bugborn_status audit_file(bugborn_audit **out, const struct audit_run *run, const char *path,
				 bugborn_error *err)
{
	struct span text = { 0 };
	struct input input;
	bugborn_status status = record_file_read(&text, &input, path, err);

	*out = NULL;
	if (status == BUGBORN_OK) {
		status = bugborn_audit_record(out, run->auditor, text.at, text.len, run->job->opts,
					      err);
		if (status != BUGBORN_OK && status != BUGBORN_ECANCELED)
			name_file(err, input.name);
	}
	input_release(&input);
	return status;
}

/* In a folder, records of other repositories and withdrawn ones are only counted. */
static bugborn_status accept(const struct audit_run *run, const bugborn_audit *audit,
			     const char *path, bugborn_error *err)
{
	bugborn_audit_result result = bugborn_audit_get_result(audit);
	bugborn_status status;

	summary_add(run->summary, audit, path);
	if (run->job->is_folder && result <= BUGBORN_AUDIT_WITHDRAWN)
		return BUGBORN_OK;
	if (result == BUGBORN_AUDIT_ELSEWHERE) {
		error_set(err, "'%s' names no commit and no package of this repository", path);
		error_hint(err, "name a clone of the record's repository with -C, or give the fix");
		return BUGBORN_ENOTFOUND;
	}
	status = show(run, audit, path, err);
	if (status == BUGBORN_OK && run->job->output && result == BUGBORN_AUDIT_NARROWED)
		status = save(run->job, audit, path, err);
	return status;
}

static bugborn_status audit_one(const struct audit_run *run, const char *path, bugborn_error *err)
{
	const struct audit_job *job = run->job;
	bugborn_audit *audit;
	bugborn_status status = audit_file(&audit, run, path, err);

	if (status == BUGBORN_OK) {
		status = accept(run, audit, path, err);
	} else if (status != BUGBORN_ECANCELED && job->is_folder) {
		run->summary->failures++;
		job->sink.fail(err);
		status = job->view == VIEW_JSON ? audit_print_failure(&job->sink, path, err, err)
						: BUGBORN_OK;
	}
	bugborn_audit_free(audit);
	return status;
}

static bugborn_status audit_folder(const struct audit_run *run, bugborn_error *err)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	bugborn_status status = record_files_list(paths, run->job->path, err);

	for (guint i = 0; i < paths->len && status == BUGBORN_OK; i++)
		status = query_is_canceled(&run->auditor->query)
				 ? error_fail(err, BUGBORN_ECANCELED, "stopped")
				 : audit_one(run, paths->pdata[i], err);
	g_ptr_array_unref(paths);
	return status;
}

bugborn_status audit_run(struct audit_summary *out, bugborn_auditor *auditor,
			 const struct audit_job *job, bugborn_error *err)
{
	struct audit_run run = { auditor, job, out, json_object(), json_object() };
	bugborn_status status;

	*out = (struct audit_summary){ 0 };
	status = job->is_folder ? audit_folder(&run, err) : audit_one(&run, job->path, err);
	warn_of_untold(&run);
	if (status == BUGBORN_OK && job->is_folder)
		status = print_summary(&run, err);
	if (status == BUGBORN_OK && job->view == VIEW_VEX)
		status = print_vex(&run, err);
	json_decref(run.warned);
	json_decref(run.statements);
	return status;
}

/* Settled fixes */

/* The fields may stand between spaces, tabs or commas, and in quotes. False if there is only an id.
 */
static bool settle_line(bugborn_auditor *auditor, struct span line)
{
	char *text = g_strndup(line.at, line.len), **fields = g_strsplit_set(text, " \t\r,;\"", -1);
	const char *id = NULL;
	size_t count = 0;

	for (char **field = fields; *field && **field != '#'; field++) {
		if (**field && count++)
			bugborn_auditor_settle(auditor, id, *field);
		else if (**field)
			id = *field;
	}
	g_strfreev(fields);
	g_free(text);
	return count != 1;
}

bugborn_status auditor_read_settled(bugborn_auditor *auditor, const char *path, bugborn_error *err)
{
	struct span text = { 0 };
	struct input input;
	bugborn_status status = record_file_read(&text, &input, path, err);

	for (size_t number = 1; text.len && status == BUGBORN_OK; number++) {
		if (settle_line(auditor, span_cut(&text, '\n')))
			continue;
		status = error_fail(err, BUGBORN_EINVALID, "line %zu of '%s' names no commit",
				    number, input.name);
		error_hint(err,
			   "give an id and its fix on each line, as in 'CVE-2099-1234 4be91c0'");
	}
	input_release(&input);
	return status;
}
