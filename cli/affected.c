/* bugborn affected: the releases and branches that carry a bug. */
#include "report/affected.h"

#include "advisories.h"
#include "advisory/write/new_record.h"
#include "affected/affected.h"
#include "affected/gate.h"
#include "bisect.h"
#include "console.h"
#include "git/remote.h"
#include "methods.h"
#include "query.h"
#include "report/html.h"
#include "report/json.h"
#include "report/outcomes.h"
#include "report/text.h"

struct affected_run {
	const struct args *args;
	struct query_args read;
	bugborn_affected_options options;
	bugborn_method *method; /* NULL if the introducing commits are given. */
	bugborn_repo *repo;
};

/* Records */

/* SOURCE_DATE_EPOCH is the usual way to ask for output that can be reproduced. */
static int64_t record_time(void)
{
	const char *fixed = g_getenv("SOURCE_DATE_EPOCH");
	gint64 time;

	if (fixed && g_ascii_string_to_signed(fixed, 10, 0, G_MAXINT64, &time, NULL))
		return time;
	return -1;
}

static char *record_url(const struct affected_run *request)
{
	bool is_folder;
	char *url = record_address(&is_folder, request->repo, args_get(request->args, "url"),
				   args_get(request->args, "directory"));

	if (is_folder)
		console_warning(&(bugborn_warning){
			"no-remote", "no remote has a public address, so the record names a folder",
			"give the repository's address with --url" });
	return url;
}

static bugborn_record_options record_options(const struct args *args, const char *url)
{
	bugborn_record_options opts = BUGBORN_RECORD_OPTIONS_INIT;

	opts.url = url;
	opts.id = args_get(args, "id");
	opts.author = args_get(args, "author");
	opts.time = record_time();
	return opts;
}

static void tell_doubts(const bugborn_affected *affected)
{
	GPtrArray *doubts = record_doubts(affected);
	GString *question = g_string_new("");

	for (guint i = 0; i < doubts->len; i++)
		console_say("%s", (const char *)doubts->pdata[i]);
	g_ptr_array_unref(doubts);
	if (affected->question.commit.commit)
		question_append(question, affected);
	fputs(question->str, stderr);
	g_string_free(question, TRUE);
}

static bugborn_status write_record(GString *out, const bugborn_affected *affected,
				   const struct affected_run *request, bugborn_error *err)
{
	const struct args *args = request->args;
	bugborn_record_format format = args_is(args, "format", "osv")	? BUGBORN_RECORD_OSV
				       : args_is(args, "format", "cve") ? BUGBORN_RECORD_CVE
									: BUGBORN_RECORD_VEX;
	char *url = record_url(request), *record;
	bugborn_record_options opts = record_options(args, url);
	bugborn_status status = bugborn_affected_record(&record, affected, format, &opts, err);

	if (status == BUGBORN_OK) {
		g_string_append(out, record);
		tell_doubts(affected);
	}
	free(record);
	g_free(url);
	return status;
}

/* One bug */

static void write_json(GString *out, const bugborn_affected *affected)
{
	char *line = bugborn_affected_json(affected);

	g_string_append_printf(out, "%s\n", line);
	free(line);
}

static void write_page(GString *out, const bugborn_affected *affected,
		       const struct affected_run *request)
{
	char *forge = args_forge(request->args, request->repo);

	report_affected_html(out, affected, forge);
	g_free(forge);
}

static bugborn_status print(const bugborn_affected *affected, const struct affected_run *request,
			    bugborn_error *err)
{
	const struct args *args = request->args;
	bugborn_status status = BUGBORN_OK;
	GString *out = g_string_new("");

	if (args_is(args, "format", "text"))
		report_affected_text(out, affected, args_get(args, "verbose"), console_has_color());
	else if (args_is(args, "format", "json"))
		write_json(out, affected);
	else if (args_is(args, "format", "html"))
		write_page(out, affected, request);
	else
		status = write_record(out, affected, request, err);
	if (status == BUGBORN_OK)
		status = console_print(out, err);
	g_string_free(out, TRUE);
	return status;
}

static void tell_warnings(const bugborn_answer *answer)
{
	const bugborn_warning *warning;

	for (size_t i = 0; (warning = bugborn_answer_warning(answer, i)); i++)
		console_warning(warning);
}

static int assess_fix(const struct affected_run *request, bugborn_error *err)
{
	const bugborn_answer *answer;
	bugborn_affected *affected;
	int exit_status = EXIT_TROUBLE;

	if (bisect_find_affected(&affected, request->repo, request->method, &request->read.query,
				 &request->options, request->args, err) != BUGBORN_OK)
		return exit_status;
	answer = bugborn_affected_answer(affected);
	if (print(affected, request, err) == BUGBORN_OK) {
		bool is_good = args_get(request->args, "exit-code")
				       ? affected_clears_asked(affected, &request->options)
				       : bugborn_answer_inducing(answer, 0) != NULL;

		exit_status = is_good ? EXIT_ANSWER : EXIT_NO_ANSWER;
		if (!args_is(request->args, "format", "json"))
			tell_warnings(answer);
	}
	bugborn_affected_free(affected);
	return exit_status;
}

/* Published records */

static int audit_records(const struct affected_run *request, bugborn_error *err)
{
	const struct args *args = request->args;
	const char **branches = args_get_all(args, "branch");
	char *url = args_is(args, "format", "vex") ? record_url(request) : NULL;
	bugborn_record_options opts = record_options(args, url);
	int exit_status = EXIT_TROUBLE;
	bugborn_auditor *auditor;

	if (bugborn_auditor_open(&auditor, request->repo, request->method, &request->read.query,
				 &request->options, branches, err) == BUGBORN_OK)
		exit_status = advisories_run(args_get(args, "advisory"), auditor, args, &opts, err);
	bugborn_auditor_free(auditor);
	g_free(url);
	g_free(branches);
	return exit_status;
}

/* The command */

static bool format_is_among(const struct args *args, const char *formats)
{
	const char *format = args_get(args, "format");

	return format && span_is_among(span_of(format), formats);
}

static bool is_public_url(const char *url)
{
	char *public = remote_public_url(url);
	bool is_public = public != NULL;

	g_free(public);
	return is_public;
}

/* What is wrong with the options for records, or NULL. An address may hold a password. */
static const char *record_mistake(const struct args *args)
{
	const char *url = args_get(args, "url"), *id = args_get(args, "id");
	bool audits = args_get(args, "advisory");

	if (audits && format_is_among(args, "html"))
		return "--advisory writes no HTML";
	if (!audits && (args_get(args, "branch") || args_get(args, "output") ||
			args_get(args, "fixes") || format_is_among(args, "yaml")))
		return "--branch, --fixes, --output and --format yaml go with --advisory";
	if (id && (audits || !format_is_among(args, "osv vex") || !*id))
		return "--id names a new record: give a name, and --format osv or vex";
	if (url && !format_is_among(args, audits ? "vex" : "osv cve vex"))
		return "--url is for a new record: give --format osv, cve or vex";
	if (url && !is_public_url(url))
		return "--url is no address such as https://host/owner/name";
	if (args_get(args, "author") && !format_is_among(args, "vex"))
		return "--author is for --format vex";
	return NULL;
}

static bugborn_status check_args(const struct args *args, bugborn_error *err)
{
	const char *mistake = record_mistake(args);

	if (mistake)
		return args_refuse(args, err, "%s", mistake);
	if (args_get(args, "run") && args_get(args, "advisory"))
		return args_refuse(args, err,
				   "--run tests one fix, so it does not go with --advisory");
	if (args_get(args, "no-fix") && !args_get(args, "introduced"))
		return args_refuse(args, err,
				   "with --no-fix, name the bug's commit with --introduced");
	if (args_get(args, "introduced") &&
	    (args_get(args, "method") || args_get(args, "exclude") || args->settings->pdata[0]))
		return args_refuse(args, err, "with --introduced no method chooses the commit");
	return BUGBORN_OK;
}

/* The lists live as long as the query. */
static const char **list_of(struct affected_run *request, const char *option)
{
	const char **values = args_get_all(request->args, option);

	g_ptr_array_add(request->read.owned, values);
	return values;
}

static bugborn_status read_options(struct affected_run *request, bugborn_error *err)
{
	const struct args *args = request->args;
	bugborn_affected_options *options = &request->options;

	options->introduced = list_of(request, "introduced");
	options->tags = list_of(request, "tags");
	options->trees = list_of(request, "tree");
	options->base = args_get(args, "base");
	options->package = args_get(args, "package");
	options->no_fix = args_get(args, "no-fix") != NULL;
	return query_args_risk(&options->risk, args, err);
}

static int run(const struct args *args, bugborn_error *err)
{
	struct affected_run request = { args, .options = BUGBORN_AFFECTED_OPTIONS_INIT };
	int exit_status = EXIT_TROUBLE;

	if (query_args_read(&request.read, args, err) != BUGBORN_OK ||
	    check_args(args, err) != BUGBORN_OK || read_options(&request, err) != BUGBORN_OK ||
	    (!request.options.introduced[0] &&
	     methods_open_chosen(&request.method, args, NULL, err) != BUGBORN_OK) ||
	    args_open_repo(&request.repo, args, err) != BUGBORN_OK)
		goto done;
	exit_status = args_get(args, "advisory") ? audit_records(&request, err)
						 : assess_fix(&request, err);
done:
	bugborn_repo_free(request.repo);
	bugborn_method_free(request.method);
	query_args_release(&request.read);
	return exit_status;
}

static void failed(const struct args *args, const bugborn_error *err)
{
	const char *method = args_get(args, "introduced") ? METHOD_GIVEN : methods_chosen(args);
	json_t *failure;

	if (!args_is(args, "format", "json"))
		return;
	if (args_get(args, "advisory")) {
		advisories_failed(args_get(args, "advisory"), err);
		return;
	}
	failure = report_json_failure(method, args_operands(args), BUGBORN_EINVALID, err);
	report_affected_nothing(failure);
	console_print_json(failure, NULL);
	json_decref(failure);
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	{ "introduced", 0, "COMMIT", "the bug came with this commit; may be repeated" },
	{ "no-fix", 0, NULL, "the bug is not fixed yet; needs --introduced" },
	FLAG_RISK,
	FLAGS_OF_TEST,
	FLAG_METHOD,
	FLAG_VULNERABILITY,
	FLAG_GOOD,
	FLAG_EXCLUDE,
	FLAG_REPORT,
	FLAG_TOP,
	{ "tags", 0, "GLOB", "judge only the tags that match; may be repeated" },
	{ "package", 0, "NAME",
	  "in a monorepo, judge this package's tags (default: the fixed one's)" },
	{ "tree", 0, "DIR", "also judge this folder, by its content; may be repeated" },
	{ "base", 0, "REV",
	  "the release that the folders were made from (default: what their files show)" },
	{ "exit-code", 0, NULL, "exit with 1 unless all that is asked about is cleared" },
	{ "format", 0, "FORMAT", "what to print", "text json osv cve vex html yaml" },
	FLAG_COMMIT_URL,
	{ "verbose", 'v', NULL, "in text, also give every tag and branch its reason" },
	{ "id", 0, "ID", "the id in a new OSV or VEX record (default: a local one)" },
	{ "url", 0, "URL", "the repository's address in a record (default: its remote's)" },
	{ "author", 0, "NAME", "the author of a VEX document" },
	{ "advisory", 0, "FILE",
	  "audit this OSV or CVE record, or a folder of them; - is standard input" },
	{ "branch", 0, "NAME",
	  "with --advisory, tell whether this branch is affected; may be repeated" },
	{ "fixes", 0, "FILE",
	  "with --advisory, take fixes from these lines of an id and its commits" },
	{ "output", 'o', "DIR", "with --advisory, write each narrowed record into this folder" },
	FLAGS_UNCOMMITTED,
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn affected --vulnerability --tags 'v*' 4be91c0",
	  "Which releases are vulnerable, and which branches need a backport?" },
	{ "bugborn affected --introduced 9d27f3a --format osv --id CVE-2099-1 4be91c0",
	  "Write an OSV record, when the introducing commit is known." },
	{ "bugborn affected --advisory PYSEC-2099-1.yaml > narrowed.json",
	  "Check a published record, and narrow it if it calls all history affected." },
	{ "bugborn affected --advisory vulns/ --branch stable",
	  "Which of these advisories does the branch still have?" },
	{ NULL },
};

const struct command affected_command = {
	.name = "affected",
	.summary = "list the releases and branches that carry the bug which a commit fixes",
	.operands = "[FIX...]",
	.description =
		"A tag or branch is cleared if its files show the whole of FIX, which is HEAD by "
		"default, or if you vouch that it is older than the bug, with --introduced, --good or "
		"--risk, or if the test that --run names proves it, as for 'bugborn bisect'. "
		"Backports and reverts count, by what they do to the code.\n\n"
		"Otherwise it is affected if it has the commit that 'bugborn find' names, and possibly "
		"affected if not. That commit is a guess, and clears nothing.\n\n"
		"The format 'osv' is a whole OSV record, 'cve' the 'affected' part of a CVE record, "
		"and 'vex' an OpenVEX document. None clears what is possibly affected.\n\n"
		"--advisory reads OSV, as JSON or YAML, and CVE records. It finds the fix there, "
		"tells where the record's ranges are too narrow, and prints it with those narrowed "
		"that start at 0; the file is not changed. A folder gets a summary. The formats "
		"'text', 'json' and 'vex' then tell what was found, and 'yaml' is the record as "
		"YAML.\n\n"
		"The exit status is 0 if the introducing commit is known, even if no tag is "
		"affected; 1 if none can be named, or a record cannot be checked; and 2 after an "
		"error. With --exit-code it is 0 only if all that --tags, --branch and --tree name is "
		"cleared; without those, every tag and branch.",
	.flags = flags,
	.examples = examples,
	.offer_settings = methods_offer_settings,
	.run = run,
	.failed = failed,
};
