/* bugborn train: a method's model, from labelled cases. */
#include <errno.h>
#include <unistd.h>

#include "backports/intent_training.h"
#include "base/error.h"
#include "cases.h"
#include "console.h"
#include "methods.h"
#include "methods/suspect/suspect.h"
#include "trace/inquiry.h"

struct training {
	const struct method *method;
	void *state;
	bool is_open;
	const char *path;
	struct labelled labelled;
	struct watcher watcher;
};

static bugborn_status next_case(struct bug_case **out, void *payload,
				bugborn_error *err G_GNUC_UNUSED)
{
	*out = g_queue_pop_head(&((struct training *)payload)->labelled.cases);
	return BUGBORN_OK;
}

static bugborn_status learn_case(struct job *job, void *payload)
{
	const struct training *training = payload;
	struct bug_case *bug = job->bug;
	struct inquiry *inquiry;
	bugborn_status status =
		inquiry_open(&inquiry, job->repo, &job->query, training->method->name, &job->err);

	labels_resolve(bug, job->repo);
	if (status == BUGBORN_OK && inquiry->crash && training->method != &method_suspect) {
		status =
			error_fail(&job->err, BUGBORN_EINVALID,
				   "method %s does not learn from crashes", training->method->name);
		error_hint(&job->err, "add --method suspect");
	}
	if (status == BUGBORN_OK && (inquiry->files.len || inquiry->crash))
		status = training->method->trainer->add(
			training->state, inquiry, (const char *const *)bug->inducing, bug->number,
			bug->repo ? bug->repo : "(no name)", &job->err);
	if (inquiry) {
		bugborn_answer *answer = inquiry_take_answer(inquiry);

		job_note_gaps(job, answer);
		bugborn_answer_free(answer);
	}
	inquiry_free(inquiry);
	return status;
}

static bugborn_status deliver_nothing(struct job *job G_GNUC_UNUSED, void *payload G_GNUC_UNUSED,
				      bugborn_error *err G_GNUC_UNUSED)
{
	return BUGBORN_OK;
}

static bugborn_status refuse_method(const char *name, bugborn_error *err)
{
	GString *names = g_string_new("");

	for (const struct method *const *method = methods; *method; method++)
		if ((*method)->trainer)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       (*method)->name);
	error_set(err, "there is no method '%s' that learns", name);
	if (names->len)
		error_hint(err, "choose another with --method: %s", names->str);
	g_string_free(names, TRUE);
	return BUGBORN_ENOTFOUND;
}

static bugborn_status open_trainer(struct training *training, const struct args *args,
				   bugborn_error *err)
{
	const char *const *settings = (const char *const *)args->settings->pdata;
	const struct method *method = method_named(methods_chosen(args));
	bugborn_status status;

	if (!method || !method->trainer)
		return refuse_method(methods_chosen(args), err);
	for (const char *const *setting = settings; *setting; setting++)
		if (!settings_lookup(method->trainer->settings, *setting))
			return args_refuse(args, err,
					   "--%.*s means nothing in training method '%s'",
					   (int)strcspn(*setting, "="), *setting, method->name);
	training->method = method;
	status = method->trainer->open(&training->state, settings, err);
	training->is_open = status == BUGBORN_OK;
	return status;
}

/* Better to hear of it now than after an hour's training. */
static bugborn_status check_writable(const char *path, bugborn_error *err)
{
	char *folder = g_path_get_dirname(path);
	int cause = g_file_test(path, G_FILE_TEST_IS_DIR) ? EISDIR
		    : access(folder, W_OK)		  ? errno
							  : 0;

	g_free(folder);
	if (cause)
		return error_fail(err, BUGBORN_EIO, "cannot write to %s: %s", path,
				  g_strerror(cause));
	return BUGBORN_OK;
}

static bugborn_status prepare(struct training *training, struct run_plan *plan,
			      const struct args *args, bugborn_error *err)
{
	size_t max = SIZE_MAX;
	bugborn_status status = cases_plan(plan, args, err);

	training->path = args_get(args, "output");
	if (status == BUGBORN_OK && !training->path)
		status = args_refuse(args, err, "name the model's file with -o");
	if (status == BUGBORN_OK)
		status = args_get_count(&max, args, "max-per-repo", 1, G_MAXINT, err);
	if (status == BUGBORN_OK)
		status = check_writable(training->path, err);
	if (status == BUGBORN_OK)
		status = open_trainer(training, args, err);
	if (status == BUGBORN_OK && args_get_setting(args, "save-rows"))
		status = check_writable(args_get_setting(args, "save-rows"), err);
	if (status == BUGBORN_OK && args_operand_count(args))
		status = cases_read_labelled(&training->labelled, args, err);
	if (status == BUGBORN_OK)
		labelled_sample(&training->labelled, max);
	return status;
}

static void say(const char *line)
{
	console_say("%s", line);
}

static bugborn_status read_cases(struct training *training, const struct run_plan *plan,
				 size_t total, bugborn_error *err)
{
	bugborn_status status;

	progress_start(&training->watcher.progress, 0, total);
	status = runner_run(plan, err);
	cases_end_watch(&training->watcher);
	if (status != BUGBORN_OK)
		return status;
	if (training->watcher.failures == total)
		return error_fail(err, BUGBORN_EINVALID,
				  "every case failed, so there is nothing to learn");
	console_say("read %zu cases", total - training->watcher.failures);
	return BUGBORN_OK;
}

static bugborn_status train(struct training *training, const struct run_plan *plan,
			    bugborn_error *err)
{
	size_t total = training->labelled.cases.length;
	bugborn_status status = total ? read_cases(training, plan, total, err) : BUGBORN_OK;

	if (status == BUGBORN_OK)
		status = training->method->trainer->finish(training->state, training->path,
							   (unsigned)plan->jobs, say, err);
	if (status == BUGBORN_OK && training->watcher.failures)
		return error_fail(err, BUGBORN_EINVALID,
				  "%zu of %zu cases failed; the model was made from the rest",
				  training->watcher.failures, total);
	return status;
}

/* The model of what a fix looks like learns from lists of branches, not from cases. */
static bugborn_status train_intent(const struct args *args, bugborn_error *err)
{
	struct intent_lesson lesson = { args_get(args, "branches"), args_get(args, "repos"),
					args_repo_options(args), args_get(args, "output"), say };

	if (args_operand_count(args) || !lesson.model_path)
		return args_refuse(args, err, "--branches needs -o, and takes no cases");
	if (check_writable(lesson.model_path, err) != BUGBORN_OK)
		return BUGBORN_EIO;
	return intent_train(&lesson, err);
}

static bugborn_status train_method(const struct args *args, bugborn_error *err)
{
	struct training training = { 0 };
	struct run_plan plan = { .next = next_case,
				 .work = learn_case,
				 .deliver = deliver_nothing,
				 .payload = &training };
	bugborn_status status = prepare(&training, &plan, args, err);

	cases_watch(&plan, &training.watcher);
	if (status == BUGBORN_OK)
		status = train(&training, &plan, err);
	if (training.is_open)
		training.method->trainer->close(training.state);
	labelled_release(&training.labelled);
	return status;
}

static int run(const struct args *args, bugborn_error *err)
{
	bugborn_status status =
		args_get(args, "branches") ? train_intent(args, err) : train_method(args, err);

	return status == BUGBORN_OK ? EXIT_ANSWER : EXIT_TROUBLE;
}

static const struct flag flags[] = {
	{ "output", 'o', "FILE", "write the model to FILE" },
	FLAG_METHOD,
	{ "max-per-repo", 0, "N", "learn from at most N cases of each repository" },
	{ "branches", 0, "FILE", "instead learn what a fix looks like, from the branches in FILE" },
	FLAGS_OF_CASES,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn mine --no-reverts | bugborn train - -o team.model",
	  "Learn from this repository's own Fixes: tags; then use --model team.model." },
	{ "bugborn train *.jsonl --repos ~/clones --max-per-repo 2000 -o all.model",
	  "Learn from many repositories, without letting the largest drown the rest." },
	{ "bugborn train --rows all.rows --without 'age_*' -o ageless.model",
	  "See what a feature is worth, on rows that an earlier run kept with --save-rows." },
	{ NULL },
};

const struct command train_command = {
	.name = "train",
	.summary = "make a method's model from labelled cases",
	.operands = "CASES...",
	.description =
		"Train a method on the cases that have an 'inducing' label. As in eval, it sees each "
		"fix's message without hashes, ticket keys, quoted subjects and trailers.\n\n"
		"The sample that --max-per-repo takes is the same in every run: crashes and vulnerabilities "
		"first, and then by a hash of the fix.\n\n"
		"If some cases fail, the model is made from the rest, and the exit status is 2.",
	.flags = flags,
	.examples = examples,
	.offer_settings = methods_offer_training_settings,
	.run = run,
};
