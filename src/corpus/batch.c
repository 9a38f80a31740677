#include "corpus/batch.h"

#include "base/error.h"
#include "methods/method.h"
#include "report/affected.h"
#include "report/json.h"

static bugborn_status read_kept(struct batch *batch, bugborn_error *err)
{
	struct batch_request *request = &batch->request;
	bugborn_status status = resume_check(&batch->kept, request->output_path, &request->results,
					     batch->cases, err);

	batch->done = batch->kept.answers;
	batch->failures = batch->kept.errors;
	return status;
}

static bugborn_status resume(struct batch *batch, bugborn_error *err)
{
	bugborn_status status;

	if (!batch->output.is_plain)
		return error_fail(err, BUGBORN_EINVALID,
				  "cannot resume '%s': it is not a plain file", batch->output.path);
	status = read_kept(batch, err);
	return status == BUGBORN_OK ? batch_output_keep(&batch->output, batch->kept.size, err)
				    : status;
}

/* Pass over the cases that the file answers already. */
static bugborn_status prepare_dry_run(struct batch *batch, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	if (batch->request.resume && g_file_test(batch->request.output_path, G_FILE_TEST_EXISTS))
		status = read_kept(batch, err);
	batch->request.results.format = results_format_named("json");
	return status;
}

bugborn_status batch_open(struct batch *out, const struct batch_request *request,
			  bugborn_error *err)
{
	bugborn_status status;

	*out = (struct batch){ *request };
	out->request.results.identity = request->method->identity;
	out->request.results.former_identities = request->method->former_identities;
	status = case_file_open(&out->cases, request->cases_path, false, err);
	if (status == BUGBORN_OK)
		status = batch_output_open(&out->output,
					   request->dry_run ? NULL : request->output_path, err);
	if (status != BUGBORN_OK)
		return status;
	if (request->dry_run)
		return prepare_dry_run(out, err);
	return request->resume ? resume(out, err) : BUGBORN_OK;
}

void batch_release(struct batch *batch)
{
	batch_output_close(&batch->output);
	case_file_free(batch->cases);
}

/* The runner's callbacks */

static bugborn_status next_case(struct bug_case **out, void *payload, bugborn_error *err)
{
	return case_file_next(out, ((struct batch *)payload)->cases, err);
}

static GString *line_for(const struct batch *batch, const struct job *job, json_t *answer)
{
	GString *line = g_string_new("");

	results_write(line, &batch->request.results, job->bug, answer);
	return line;
}

static void free_line(void *line)
{
	g_string_free(line, TRUE);
}

static bugborn_status assess_case(struct job *job, const struct batch *batch)
{
	bugborn_affected_options options = BUGBORN_AFFECTED_OPTIONS_INIT;
	bugborn_affected *affected;
	bugborn_status status;

	options.risk = batch->request.results.risk;
	status = bugborn_affected_find(&affected, job->repo, batch->request.method, &job->query,
				       &options, &job->err);
	if (status == BUGBORN_OK)
		job->result = line_for(batch, job, report_affected_json(affected));
	job_note_gaps(job, affected ? bugborn_affected_answer(affected) : NULL);
	bugborn_affected_free(affected);
	return status;
}

static bugborn_status answer_case(struct job *job, void *payload)
{
	const struct batch *batch = payload;
	bugborn_answer *answer;
	bugborn_status status;

	job->query.top = batch->request.results.top;
	if (batch->request.results.with_affected)
		return assess_case(job, batch);
	status = bugborn_find(&answer, job->repo, batch->request.method, &job->query, &job->err);
	if (status == BUGBORN_OK)
		job->result = line_for(batch, job, report_json(answer));
	job_note_gaps(job, answer);
	bugborn_answer_free(answer);
	return status;
}

static GString *line_for_failure(const struct batch *batch, const struct job *job)
{
	json_t *failure =
		report_json_failure(batch->request.method->kind->name,
				    (const char *const *)job->bug->fixes, job->status, &job->err);

	if (batch->request.results.with_affected)
		report_affected_nothing(failure);
	return line_for(batch, job, failure);
}

static bugborn_status deliver(struct job *job, void *payload, bugborn_error *err)
{
	struct batch *batch = payload;
	bool is_answer = job->status == BUGBORN_OK;
	const GString *line = job->result = is_answer ? job->result : line_for_failure(batch, job);
	bugborn_status status = batch_output_write(
		&batch->output, (struct span){ line->str, line->len }, is_answer, err);

	batch->done += status == BUGBORN_OK;
	batch->failures += !is_answer;
	return status;
}

/* Running */

static bugborn_status list_case(struct batch *batch, struct bug_case *bug,
				const struct run_plan *plan, bugborn_error *err)
{
	struct job job = { .bug = bug };
	bugborn_status status;

	runner_vet(bug, plan);
	job.status = bug->status;
	if (job.status == BUGBORN_OK)
		job.result = line_for(batch, &job, case_query_json(bug));
	else
		job.err = *bug->err;
	status = runner_deliver(plan, &job, err);
	free_line(job.result);
	return status;
}

static bugborn_status list_all(struct batch *batch, const struct run_plan *plan, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	struct bug_case *bug;

	while (status == BUGBORN_OK && (status = next_case(&bug, batch, err)) == BUGBORN_OK &&
	       bug) {
		status = list_case(batch, bug, plan, err);
		case_free(bug);
	}
	return status;
}

static bugborn_status answer_all(struct batch *batch, const struct run_plan *plan,
				 bugborn_error *err)
{
	const struct results_format *format = batch->request.results.format;
	struct span opening = span_of(batch->kept.size ? "" : format->opening);
	bugborn_status status = batch_output_write(&batch->output, opening, false, err);

	if (status == BUGBORN_OK)
		status = runner_run(plan, err);
	if (status == BUGBORN_OK)
		status = batch_output_write(&batch->output, span_of(format->closing), false, err);
	return status == BUGBORN_OK ? batch_output_finish(&batch->output, err) : status;
}

static void advise_resuming(const struct batch *batch, bugborn_error *err)
{
	bugborn_error cause = *err;

	if (batch->output.path && !batch->output.waiting && err->message[0])
		error_hint(err, "%s%s%zu answers are saved; add --resume to finish the rest",
			   cause.hint, cause.hint[0] ? "; " : "", batch->done);
}

bugborn_status batch_run(struct batch *batch, struct run_plan plan, bugborn_error *err)
{
	bugborn_status status;

	plan.next = next_case;
	plan.work = answer_case;
	plan.deliver = deliver;
	plan.free_result = free_line;
	plan.payload = batch;
	status = (batch->request.dry_run ? list_all : answer_all)(batch, &plan, err);
	if (status != BUGBORN_OK)
		advise_resuming(batch, err);
	return status;
}
