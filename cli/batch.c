/* bugborn batch: an answer for every case of a file. */
#include "corpus/batch.h"

#include <unistd.h>

#include "base/error.h"
#include "cases.h"
#include "console.h"
#include "methods.h"
#include "query.h"

static bugborn_status read_results(struct results *out, const struct args *args, bugborn_error *err)
{
	const char *format = args_get(args, "format");
	bugborn_status status;

	*out = (struct results){ .top = ((bugborn_query)BUGBORN_QUERY_INIT).top,
				 .with_affected = args_get(args, "affected") != NULL,
				 .risk = -1 };
	if (out->with_affected && args_is(args, "format", "pyszz"))
		return args_refuse(args, err, "pyszz's format has no place for --affected");
	if (args_get(args, "risk") && !out->with_affected)
		return args_refuse(args, err, "--risk is for --affected");
	if (out->with_affected && args_is(args, "format", "csv"))
		format = "csv affected";
	out->format = results_format_named(format ? format : "json");
	status = args_get_count(&out->top, args, "top", 0, G_MAXINT, err);
	return status == BUGBORN_OK ? query_args_risk(&out->risk, args, err) : status;
}

static bugborn_status read_request(struct batch_request *out, const struct args *args,
				   bugborn_error *err)
{
	bugborn_status status;

	out->cases_path = args_operands(args)[0];
	out->output_path = args_is(args, "output", "-") ? NULL : args_get(args, "output");
	out->resume = args_get(args, "resume") != NULL;
	out->dry_run = args_get(args, "dry-run") != NULL;
	if (args_operand_count(args) > 1)
		return args_refuse(args, err, "batch reads one file of cases");
	if (out->resume && !out->output_path)
		return args_refuse(args, err, "--resume needs the file to finish, given with -o");
	status = read_results(&out->results, args, err);
	return status == BUGBORN_OK ? methods_open_chosen(&out->method, args, NULL, err) : status;
}

static void warn_of_output(const struct batch *batch, const struct args *args)
{
	const char *path = batch->request.output_path;

	/* A file's name never chooses its format, but one who says "-o answers.csv" expects it to.
	 */
	if (batch->output.path && g_str_has_suffix(path, ".csv") && !args_get(args, "format"))
		console_say("warning: writing JSON Lines to '%s'; for CSV, add --format csv", path);
	if (batch->kept.has_former_columns)
		console_say(
			"warning: '%s' has no columns for possibly affected releases; to tell which are cleared, start afresh",
			path);
	if (batch->kept.outdated)
		console_say(
			"warning: %zu of the answers in '%s' are from an earlier release's model; for answers of one model, start afresh",
			batch->kept.outdated, path);
}

/* Answers that stream to a terminal show the progress themselves. */
static bugborn_status run_watched(struct batch *batch, struct run_plan plan, bugborn_error *err)
{
	struct watcher watcher = { 0 };
	bugborn_status status;

	cases_watch(&plan, &watcher);
	if (!batch->request.dry_run)
		console_catch_signals();
	if (!batch->request.dry_run && progress_is_wanted() && !isatty(batch->output.fd))
		progress_start(&watcher.progress, batch->done,
			       case_file_count(batch->request.cases_path));
	status = batch_run(batch, plan, err);
	cases_end_watch(&watcher);
	return console_note_closed_pipe(status, err);
}

static bugborn_status conclude(const struct batch *batch, bugborn_error *err)
{
	if (case_file_left_out(batch->cases))
		console_say("rows left out because they say that their commit is no fix: %zu",
			    case_file_left_out(batch->cases));
	if (!batch->done)
		console_say("warning: there is no case in '%s'", batch->request.cases_path);
	if (!batch->failures)
		return BUGBORN_OK;
	error_set(err, "%zu of %zu cases failed; their answers say why", batch->failures,
		  batch->done);
	if (batch->kept.errors)
		error_hint(err,
			   "%zu failed in an earlier run, and --resume does not try them again",
			   batch->kept.errors);
	return BUGBORN_EINVALID;
}

static int run(const struct args *args, bugborn_error *err)
{
	struct batch_request request = { 0 };
	struct run_plan plan = { 0 };
	struct batch batch = { 0 };
	int exit_status = EXIT_TROUBLE;

	if (cases_plan(&plan, args, err) != BUGBORN_OK ||
	    read_request(&request, args, err) != BUGBORN_OK ||
	    batch_open(&batch, &request, err) != BUGBORN_OK)
		goto done;
	warn_of_output(&batch, args);
	if (run_watched(&batch, plan, err) == BUGBORN_OK && conclude(&batch, err) == BUGBORN_OK)
		exit_status = EXIT_ANSWER;
done:
	batch_release(&batch);
	bugborn_method_free(request.method);
	return exit_status;
}

static const struct flag flags[] = {
	FLAGS_OF_CASES,
	FLAG_METHOD,
	FLAG_TOP,
	{ "affected", 0, NULL, "also list the tags and branches that carry each bug" },
	FLAG_RISK,
	{ "format", 0, "FORMAT", "what to write", "json csv pyszz" },
	{ "output", 'o', "FILE", "write to FILE, not to standard output" },
	{ "resume", 0, NULL, "keep the answers that are in FILE, and add the rest" },
	{ "dry-run", 0, NULL, "only print the cases to be answered, as they are understood" },
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn batch cases.csv --repos ~/clones -o answers.jsonl --resume",
	  "Answer a table with 'repo' and 'fix' columns. If it is stopped, the same command goes on." },
	{ "git log --format=%H -i --grep=fix | bugborn batch - --format csv",
	  "Every commit of this repository that mentions a fix." },
	{ "bugborn batch bug-fixes.json --repos ~/clones --method r --format pyszz",
	  "Read and write pyszz's files." },
	{ NULL },
};

const struct command batch_command = {
	.name = "batch",
	.summary = "answer for every fix in a file",
	.operands = "CASES",
	.description =
		"Write one answer for each case in the file CASES, or on standard input for '-', in "
		"the order of the cases and as soon as it is ready.\n\n"
		"CASES is JSON Lines, CSV or TSV with 'repo' and 'fix' columns, pyszz's JSON, or a "
		"list of hashes. A malformed row gets an answer whose status is 'error', and costs "
		"no other case.\n\n"
		"After an interruption, a crash, a full disk or a spent budget, --resume finishes "
		"the file. It refuses one that was made from other cases, or by another method or "
		"model. Without --resume, the file is replaced once a case has been answered, and not before.\n\n"
		"The exit status is 2 if a case was an error or the batch is unfinished, and "
		"otherwise 0.",
	.flags = flags,
	.examples = examples,
	.compares_methods = true,
	.offer_settings = methods_offer_settings,
	.run = run,
};
