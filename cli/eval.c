/* bugborn eval: methods side by side, on labelled cases. */
#include <stdatomic.h>

#include "affected/affected.h"
#include "base/error.h"
#include "base/escape.h"
#include "cases.h"
#include "console.h"
#include "corpus/metrics.h"
#include "corpus/tag_scores.h"
#include "methods.h"
#include "query.h"
#include "report/html.h"
#include "report/json.h"
#include "report/scores.h"
#include "trace/inquiry.h"

#define SCORES_SCHEMA 1

/* One method's record. */
struct method_scores {
	outcome_vec outcomes;
	struct tag_tally tags;
	json_t *misses; /* NULL unless they are wanted. */
	size_t errors;
};

/* One method's try at one case. A job's result is an array of them. */
struct attempt {
	struct outcome outcome;
	struct tag_tally tags;
	json_t *miss;
	bool failed;
};

struct evaluation {
	char **names;
	size_t count;
	bugborn_method **methods;
	struct method_scores *scores;

	struct labelled labelled;
	GHashTable *tag_scope;
	struct affected_request tag_request;
	size_t failures;
	atomic_size_t unknown_labels;
	struct progress progress;
};

static bugborn_status next_case(struct bug_case **out, void *payload,
				bugborn_error *err G_GNUC_UNUSED)
{
	*out = g_queue_pop_head(&((struct evaluation *)payload)->labelled.cases);
	return BUGBORN_OK;
}

static enum fix_size measure_fix(const struct job *job)
{
	struct inquiry *inquiry;
	size_t removed = 0, added = 0;

	if (inquiry_open(&inquiry, job->repo, &job->query, "", NULL) != BUGBORN_OK)
		return FIX_UNREAD;
	vec_each (file, &inquiry->files) {
		removed += file->edit.old.changed;
		added += file->edit.new.changed;
	}
	inquiry_free(inquiry);
	if (!removed)
		return added ? FIX_ADD_ONLY : FIX_UNREAD;
	return removed + added <= SMALL_FIX ? FIX_SMALL : FIX_LARGE;
}

static json_t *miss_json(const struct bug_case *bug, const bugborn_answer *answer, uint32_t rank)
{
	json_t *named = json_array();

	for (size_t i = 0; answer && i < answer->inducing; i++)
		json_array_append_new(named,
				      json_string(bugborn_answer_inducing(answer, i)->commit));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "id", escape_json(bug->id), "repo",
			 escape_json(bug->repo), "fix",
			 report_json_strings((const char *const *)bug->fixes), "inducing", named,
			 "labels", report_json_strings((const char *const *)bug->inducing), "rank",
			 rank ? json_integer(rank) : json_null());
}

/* `answer` is NULL if there is none. */
static struct attempt judge(const struct method_scores *scores, const struct bug_case *bug,
			    const bugborn_answer *answer, enum fix_size size)
{
	struct attempt attempt = { outcome_of(answer, (const char *const *)bug->inducing, size),
				   .failed = !answer };

	attempt.tags = tag_tally_of(NULL, bug, NULL);
	if (scores->misses && !attempt.outcome.score.hits)
		attempt.miss = miss_json(bug, answer, attempt.outcome.score.rank);
	return attempt;
}

static void clear_attempt(void *attempt)
{
	json_decref(((struct attempt *)attempt)->miss);
}

static void free_attempts(void *attempts)
{
	g_array_unref(attempts);
}

/* Takes over `answer`. */
static bugborn_status score_tags(struct tag_tally *out, struct job *job, bugborn_answer *answer,
				 const struct evaluation *evaluation)
{
	bugborn_affected *affected;
	bugborn_status status;

	status = affected_from_answer(&affected, job->repo, answer, &job->query,
				      &evaluation->tag_request, &job->err);
	*out = tag_tally_of(affected, job->bug, evaluation->tag_scope);
	bugborn_affected_free(affected);
	return status;
}

/* The job's status is that of its last failure. */
static bugborn_status try_methods(struct job *job, void *payload)
{
	struct evaluation *evaluation = payload;
	enum fix_size size = measure_fix(job);
	bugborn_status worst = BUGBORN_OK;

	job->result = g_array_new(FALSE, FALSE, sizeof(struct attempt));
	g_array_set_clear_func(job->result, clear_attempt);
	job->query.top = 0;
	evaluation->unknown_labels += labels_resolve(job->bug, job->repo);
	for (size_t i = 0; i < evaluation->count && worst != BUGBORN_ELIMIT; i++) {
		bugborn_answer *answer;
		bugborn_status status = method_find_blind(
			&answer, job->repo, evaluation->methods[i], &job->query, &job->err);
		struct attempt attempt = judge(&evaluation->scores[i], job->bug, answer, size);

		if (answer && job->bug->affected)
			status = score_tags(&attempt.tags, job, g_steal_pointer(&answer),
					    evaluation);
		g_array_append_val(job->result, attempt);
		bugborn_answer_free(answer);
		if (status != BUGBORN_OK)
			worst = status;
	}
	return worst;
}

static void record(struct method_scores *scores, struct attempt *attempt)
{
	vec_push(&scores->outcomes, attempt->outcome);
	tag_tally_add(&scores->tags, attempt->tags);
	scores->errors += attempt->failed;
	if (attempt->miss)
		json_array_append_new(scores->misses, g_steal_pointer(&attempt->miss));
}

/* A case that fails is a miss, so that no method gains by failing. */
static bugborn_status score_case(struct job *job, void *payload, bugborn_error *err G_GNUC_UNUSED)
{
	struct evaluation *evaluation = payload;
	GArray *attempts = job->result;

	if (job->status != BUGBORN_OK)
		cases_report_failure(job, &evaluation->failures, &evaluation->progress);
	for (size_t i = 0; i < evaluation->count && job->bug->inducing[0]; i++) {
		struct method_scores *scores = &evaluation->scores[i];
		struct attempt unmade = attempts ? (struct attempt){ 0 }
						 : judge(scores, job->bug, NULL, FIX_UNREAD);

		record(scores, attempts ? &g_array_index(attempts, struct attempt, i) : &unmade);
	}
	progress_step(&evaluation->progress);
	return BUGBORN_OK;
}

static json_t *scores_json(const struct evaluation *evaluation)
{
	const outcome_vec *baseline = &evaluation->scores[0].outcomes;
	json_t *all = json_array();

	for (size_t i = 0; i < evaluation->count; i++) {
		const struct method_scores *scores = &evaluation->scores[i];
		json_t *score = json_pack("{s:s, s:I}", "method", evaluation->names[i], "errors",
					  (json_int_t)scores->errors);

		json_object_update_new(score, metrics_json(&scores->outcomes, i ? baseline : NULL));
		json_object_set_new(score, "affected", tag_tally_json(&scores->tags));
		json_object_set(score, "misses", scores->misses);
		json_array_append_new(all, score);
	}
	return json_pack("{s:i, s:I, s:I, s:o}", "schema", SCORES_SCHEMA, "cases",
			 (json_int_t)baseline->len, "unlabelled",
			 (json_int_t)evaluation->labelled.unlabelled, "methods", all);
}

static bugborn_status print_scores(const struct evaluation *evaluation, const struct args *args,
				   bugborn_error *err)
{
	json_t *report = scores_json(evaluation);
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "json"))
		report_json_line(out, report);
	else if (args_is(args, "format", "html"))
		report_scores_html(out, report);
	else
		report_scores_text(out, report, console_has_color());
	status = console_print(out, err);
	g_string_free(out, TRUE);
	json_decref(report);
	return status;
}

static bugborn_status open_methods(struct evaluation *evaluation, const struct args *args,
				   bugborn_error *err)
{
	const char **given = args_get_all(args, "method");
	char *list = g_strjoinv(",", (char **)given);

	evaluation->names = g_strsplit(list[0] ? list : methods[0]->name, ",", -1);
	evaluation->count = g_strv_length(evaluation->names);
	evaluation->methods = g_new0(bugborn_method *, evaluation->count);
	evaluation->scores = g_new0(struct method_scores, evaluation->count);
	for (size_t i = 0; i < evaluation->count && args_get(args, "misses"); i++)
		evaluation->scores[i].misses = json_array();
	g_free(list);
	g_free(given);
	return methods_open(evaluation->methods, (const char *const *)evaluation->names,
			    (const char *const *)args->settings->pdata, err);
}

static void evaluation_release(struct evaluation *evaluation)
{
	for (size_t i = 0; i < evaluation->count; i++) {
		bugborn_method_free(evaluation->methods[i]);
		vec_release(&evaluation->scores[i].outcomes);
		json_decref(evaluation->scores[i].misses);
	}
	g_free(evaluation->scores);
	g_free(evaluation->methods);
	g_strfreev(evaluation->names);
	g_clear_pointer(&evaluation->tag_scope, g_hash_table_unref);
	labelled_release(&evaluation->labelled);
}

static int run(const struct args *args, bugborn_error *err)
{
	struct evaluation evaluation = { .tag_request.opts = BUGBORN_AFFECTED_OPTIONS_INIT };
	struct run_plan plan = { .next = next_case,
				 .work = try_methods,
				 .deliver = score_case,
				 .free_result = free_attempts,
				 .payload = &evaluation };
	bugborn_status status = cases_plan(&plan, args, err);

	if (status == BUGBORN_OK)
		status = query_args_risk(&evaluation.tag_request.opts.risk, args, err);
	if (status == BUGBORN_OK)
		status = open_methods(&evaluation, args, err);
	if (status == BUGBORN_OK)
		status = cases_read_labelled(&evaluation.labelled, args, err);
	if (status != BUGBORN_OK)
		goto done;

	evaluation.tag_scope = tag_scope_new(&evaluation.labelled.cases);
	console_catch_signals();
	progress_start(&evaluation.progress, 0, evaluation.labelled.cases.length);
	status = runner_run(&plan, err);
	progress_hide(&evaluation.progress);
	if (status == BUGBORN_OK)
		status = print_scores(&evaluation, args, err);
	if (status == BUGBORN_OK && evaluation.unknown_labels)
		console_say("warning: labels that name no commit of their repository, and so "
			    "cannot be hit: %zu",
			    (size_t)evaluation.unknown_labels);
	if (status == BUGBORN_OK && evaluation.failures)
		status = error_fail(err, BUGBORN_EINVALID, "%zu of %zu cases failed",
				    evaluation.failures, evaluation.progress.done);
done:
	evaluation_release(&evaluation);
	return status == BUGBORN_OK ? EXIT_ANSWER : EXIT_TROUBLE;
}

static const struct flag flags[] = {
	{ "method", 0, "METHOD", "a method to score; repeat it, or list several between commas" },
	{ "misses", 0, NULL, "also list the cases in which no labelled commit was named" },
	FLAG_RISK,
	{ "format", 0, "FORMAT", "what to print", "text json html" },
	FLAGS_OF_CASES,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn mine --no-reverts | bugborn eval - --misses",
	  "Score the default method on this repository's own tags." },
	{ "bugborn eval cases.jsonl --repos ~/clones --method r,b,v --format json",
	  "Compare three methods; the first is the baseline for gains." },
	{ NULL },
};

const struct command eval_command = {
	.name = "eval",
	.summary = "score methods on labelled cases",
	.operands = "CASES...",
	.description =
		"Score methods on the cases that have an 'inducing' label: precision, recall, F1 and F2 "
		"of the verdicts, and the share of cases with a labelled commit among the first 1, 3 and "
		"10 candidates (hit@k) or among all (reach). Each figure has a 95% bootstrap interval, "
		"and is also given for fixes that only add lines, for small and for large ones. Where cases "
		"list their 'affected' tags, the tags that follow from each verdict are scored too.\n\n"
		"A method sees neither the labels nor the hashes, ticket keys, quoted subjects and "
		"trailers in a fix's message. A case that fails counts as a miss, and makes the exit "
		"status 2.",
	.flags = flags,
	.examples = examples,
	.offer_settings = methods_offer_settings,
	.run = run,
};
