#include "corpus/evaluation.h"

#include "affected/affected.h"
#include "base/escape.h"
#include "corpus/metrics.h"
#include "corpus/tag_scores.h"
#include "methods/method.h"
#include "report/json.h"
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

struct scoring {
	struct evaluation *evaluation;
	struct method_scores *scores; /* For each method. */
	GHashTable *tag_scope;
	struct affected_request tag_request;
};

static bugborn_status next_case(struct bug_case **out, void *payload,
				bugborn_error *err G_GNUC_UNUSED)
{
	*out = g_queue_pop_head(&((struct scoring *)payload)->evaluation->labelled.cases);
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
				 const struct scoring *scoring)
{
	bugborn_affected *affected;
	bugborn_status status;

	status = affected_from_answer(&affected, job->repo, answer, &job->query,
				      &scoring->tag_request, &job->err);
	*out = tag_tally_of(affected, job->bug, scoring->tag_scope);
	bugborn_affected_free(affected);
	return status;
}

/* The job's status is that of its last failure. */
static bugborn_status try_methods(struct job *job, void *payload)
{
	struct scoring *scoring = payload;
	struct evaluation *evaluation = scoring->evaluation;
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
		struct attempt attempt = judge(&scoring->scores[i], job->bug, answer, size);

		job_note_gaps(job, answer);
		if (answer && job->bug->affected)
			status = score_tags(&attempt.tags, job, g_steal_pointer(&answer), scoring);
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
	struct scoring *scoring = payload;
	struct evaluation *evaluation = scoring->evaluation;
	GArray *attempts = job->result;

	for (size_t i = 0; i < evaluation->count && job->bug->inducing[0]; i++) {
		struct method_scores *scores = &scoring->scores[i];
		struct attempt unmade = attempts ? (struct attempt){ 0 }
						 : judge(scores, job->bug, NULL, FIX_UNREAD);

		record(scores, attempts ? &g_array_index(attempts, struct attempt, i) : &unmade);
	}
	return BUGBORN_OK;
}

static json_t *scores_json(const struct scoring *scoring)
{
	const struct evaluation *evaluation = scoring->evaluation;
	const outcome_vec *baseline = &scoring->scores[0].outcomes;
	json_t *all = json_array();

	for (size_t i = 0; i < evaluation->count; i++) {
		const struct method_scores *scores = &scoring->scores[i];
		json_t *score =
			json_pack("{s:s, s:I}", "method", evaluation->methods[i]->kind->name,
				  "errors", (json_int_t)scores->errors);

		json_object_update_new(score, metrics_json(&scores->outcomes, i ? baseline : NULL));
		json_object_set_new(score, "affected", tag_tally_json(&scores->tags));
		json_object_set(score, "misses", scores->misses);
		json_array_append_new(all, score);
	}
	return json_pack("{s:i, s:I, s:I, s:o}", "schema", SCORES_SCHEMA, "cases",
			 (json_int_t)baseline->len, "unlabelled",
			 (json_int_t)evaluation->labelled.unlabelled, "methods", all);
}

static struct scoring scoring_new(struct evaluation *evaluation)
{
	struct scoring scoring = { evaluation,
				   g_new0(struct method_scores, evaluation->count),
				   tag_scope_new(&evaluation->labelled.cases),
				   { .opts = evaluation->tag_options } };

	for (size_t i = 0; i < evaluation->count && evaluation->with_misses; i++)
		scoring.scores[i].misses = json_array();
	return scoring;
}

static void scoring_release(struct scoring *scoring)
{
	for (size_t i = 0; i < scoring->evaluation->count; i++) {
		vec_release(&scoring->scores[i].outcomes);
		json_decref(scoring->scores[i].misses);
	}
	g_free(scoring->scores);
	g_clear_pointer(&scoring->tag_scope, g_hash_table_unref);
}

bugborn_status evaluation_run(json_t **out, struct evaluation *evaluation, struct run_plan plan,
			      bugborn_error *err)
{
	struct scoring scoring = scoring_new(evaluation);
	bugborn_status status;

	plan.next = next_case;
	plan.work = try_methods;
	plan.deliver = score_case;
	plan.free_result = free_attempts;
	plan.payload = &scoring;
	status = runner_run(&plan, err);
	*out = status == BUGBORN_OK ? scores_json(&scoring) : NULL;
	scoring_release(&scoring);
	return status;
}

void evaluation_release(struct evaluation *evaluation)
{
	for (size_t i = 0; i < evaluation->count; i++)
		bugborn_method_free(evaluation->methods[i]);
	g_free(evaluation->methods);
	labelled_release(&evaluation->labelled);
}
