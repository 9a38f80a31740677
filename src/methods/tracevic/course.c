#include "methods/tracevic/course.h"

#include <glib/gstdio.h>

#include "base/error.h"
#include "base/hash.h"
#include "learn/fit.h"
#include "learn/loss.h"
#include "learn/ops.h"

enum {
	RANKNET_PAIRS = 100,
	PATIENCE = 3,
	MARGIN_STEPS = 20
};

static const float LEARNING_RATE = 0.001f, TOLERANCE = 0.015f, LOSS_MARGIN = 0.5f,
		   MARGIN_STEP = 0.005f;
static const struct focal FOCAL = { NETWORK_TEMPERATURE, .smoothing = 0.05f, .focus = 2.5f };
static const char *const stages[] = { "lines", "commits" };

/* Some examples, and what the network last made of each. */
struct sitting {
	const struct network *network;
	const example_vec *examples;
	struct shortlist *shortlists;
	ranking *rankings;
};

static struct sitting sitting_new(const struct network *network, const example_vec *examples)
{
	return (struct sitting){ network, examples, g_new0(struct shortlist, examples->len),
				 g_new0(ranking, examples->len) };
}

static void sitting_release(struct sitting *sitting)
{
	for (size_t i = 0; i < sitting->examples->len; i++) {
		shortlist_release(&sitting->shortlists[i]);
		vec_release(&sitting->rankings[i]);
	}
	g_free(sitting->shortlists);
	g_free(sitting->rankings);
}

static void sit_stage_one(void *context, size_t i)
{
	struct sitting *sitting = context;
	struct tape tape;

	tape_init(&tape, sitting->network->weights.values.at, NULL);
	shortlist_release(&sitting->shortlists[i]);
	shortlist_make(&sitting->shortlists[i], &tape, sitting->network,
		       &sitting->examples->at[i]->graph);
	tape_release(&tape);
}

static void sit_stage_two(void *context, size_t i)
{
	struct sitting *sitting = context;
	struct tape tape;

	tape_init(&tape, sitting->network->weights.values.at, NULL);
	sitting->rankings[i].len = 0;
	network_rank(&sitting->rankings[i], &tape, sitting->network,
		     &sitting->examples->at[i]->graph, &sitting->shortlists[i]);
	tape_release(&tape);
}

static struct tally sitting_tally(const struct sitting *sitting, float margin)
{
	struct tally tally = { sitting->examples->len };

	for (size_t i = 0; i < sitting->examples->len; i++) {
		const struct example *example = sitting->examples->at[i];
		const ranking *ranked = &sitting->rankings[i];
		size_t verdict = ranking_verdict(ranked, margin);
		bool is_near = false;

		for (size_t place = 0; place < ranked->len; place++) {
			bool is_true = example->graph.commits.at[ranked->at[place].commit].is_true;

			tally.hits += is_true && place < verdict;
			is_near |= is_true && place < 3;
		}
		tally.named += verdict;
		tally.truths += example->truths;
		tally.near += is_near;
	}
	return tally;
}

struct tally network_tally(const struct network *network, const example_vec *examples,
			   unsigned jobs)
{
	struct sitting sitting = sitting_new(network, examples);
	struct tally tally;

	for_each_index(examples->len, jobs, sit_stage_one, &sitting);
	for_each_index(examples->len, jobs, sit_stage_two, &sitting);
	tally = sitting_tally(&sitting, network->margin);
	sitting_release(&sitting);
	return tally;
}

struct lesson {
	struct network *network;
	const struct course *course;
	struct sitting training, validation;
	u32_vec shown; /* The training examples that have something to teach this stage. */
};

static bool line_is_true(const struct graph *graph, const struct graph_line *line)
{
	for (uint32_t step = line->first_step; step < line->end_step; step++)
		if (graph->commits.at[graph->steps.at[step]].is_true)
			return true;
	return false;
}

static struct tensor *line_loss(struct tape *tape, void *context, size_t index)
{
	const struct lesson *lesson = context;
	const struct graph *graph = &lesson->course->training.at[lesson->shown.at[index]]->graph;
	bool *is_true = tape_alloc(tape, graph->lines.len, sizeof(bool));
	struct tensor *encoded;

	for (size_t i = 0; i < graph->lines.len; i++)
		is_true[i] = line_is_true(graph, &graph->lines.at[i]);
	return loss_ranknet(tape, network_score_lines(&encoded, tape, lesson->network, graph),
			    is_true, RANKNET_PAIRS);
}

/* The share of cases whose best line leads to a true commit. */
static double validate_lines(void *context)
{
	struct lesson *lesson = context;
	const example_vec *examples = lesson->validation.examples;
	double hits = 0;

	for_each_index(examples->len, lesson->course->jobs, sit_stage_one, &lesson->validation);
	for (size_t i = 0; i < examples->len; i++) {
		const struct graph *graph = &examples->at[i]->graph;
		const u32_vec *lines = &lesson->validation.shortlists[i].lines;

		hits += lines->len && line_is_true(graph, &graph->lines.at[lines->at[0]]);
	}
	return hits / MAX(examples->len, 1);
}

/* The article weighs each of the two terms by a half; to Adam that is the same. */
static struct tensor *commit_loss(struct tape *tape, void *context, size_t index)
{
	const struct lesson *lesson = context;
	const struct graph *graph = &lesson->course->training.at[lesson->shown.at[index]]->graph;
	const struct shortlist *shortlist = &lesson->training.shortlists[lesson->shown.at[index]];
	struct tensor *scores = network_score_commits(tape, lesson->network, shortlist), *focal;
	bool *is_true = tape_alloc(tape, scores->rows, sizeof(bool));

	for (size_t i = 0; i < scores->rows; i++)
		is_true[i] = graph->commits.at[shortlist->commits.at[i]].is_true;
	focal = loss_focal(tape, scores, is_true, FOCAL);
	return op_add(tape, focal, loss_margin(tape, scores, is_true, LOSS_MARGIN));
}

static double validate_commits(void *context)
{
	struct lesson *lesson = context;

	for_each_index(lesson->validation.examples->len, lesson->course->jobs, sit_stage_two,
		       &lesson->validation);
	return tally_f(sitting_tally(&lesson->validation, 0), 1);
}

/* A stage learns only from examples that offer it both a right and a wrong choice. */
static void lesson_choose(struct lesson *lesson, bool is_stage_two)
{
	lesson->shown.len = 0;
	for (size_t i = 0; i < lesson->course->training.len; i++) {
		const struct example *example = lesson->course->training.at[i];
		const struct graph *graph = &example->graph;
		const u32_vec *commits = &lesson->training.shortlists[i].commits;
		size_t choices = is_stage_two ? commits->len : graph->lines.len, right = 0;

		for (size_t j = 0; j < choices; j++)
			right += is_stage_two ? graph->commits.at[commits->at[j]].is_true
					      : line_is_true(graph, &graph->lines.at[j]);
		for (uint32_t copy = 0; right && right < choices && copy < example->weight; copy++)
			vec_push(&lesson->shown, i);
	}
}

static uint64_t examples_fingerprint(const example_vec *examples)
{
	uint64_t hash = examples->len;

	for (size_t i = 0; i < examples->len; i++) {
		const struct graph *graph = &examples->at[i]->graph;

		hash = hash_mix(hash, 2 * examples->at[i]->weight + graph->is_vulnerability);
		hash = hash_mix(hash, hash_bytes(graph->nodes.at,
						 graph->nodes.len * sizeof(*graph->nodes.at)));
		for (size_t j = 0; j < graph->commits.len; j++)
			hash = hash_mix(hash, graph->commits.at[j].is_true);
	}
	return hash;
}

/* Covers all that decides a stage's result: its data, its settings and its starting weights. */
static uint64_t lesson_fingerprint(const struct lesson *lesson)
{
	const struct network *network = lesson->network;
	const struct course *course = lesson->course;
	uint64_t hash =
		hash_bytes(network->weights.values.at, network->weights.values.len * sizeof(float));

	hash = hash_mix(hash, hash_bytes(&network->view, sizeof(network->view)));
	hash = hash_mix(hash_mix(hash, course->epochs), course->seed);
	return hash_mix(hash_mix(hash, examples_fingerprint(&course->training)),
			examples_fingerprint(&course->validation));
}

static char *checkpoint_path(const char *checkpoints, const char *stage)
{
	return checkpoints ? g_strdup_printf("%s.%s.checkpoint", checkpoints, stage) : NULL;
}

static bugborn_status lesson_fit(struct lesson *lesson, bool is_stage_two, bugborn_error *err)
{
	const struct course *course = lesson->course;
	struct network *network = lesson->network;
	char *name = g_strconcat(course->name, ", ", stages[is_stage_two], NULL);
	char *checkpoint = checkpoint_path(course->checkpoints, stages[is_stage_two]);
	struct fit fit;
	bugborn_status status;

	lesson_choose(lesson, is_stage_two);
	fit = (struct fit){
		.name = name,
		.weights = network->weights.values.at,
		.count = network->weights.values.len,
		.first = is_stage_two ? network->stage_two : 0,
		.end = is_stage_two ? network->weights.values.len : network->stage_two,
		.examples = lesson->shown.len,
		.context = lesson,
		.loss = is_stage_two ? commit_loss : line_loss,
		.validate = is_stage_two ? validate_commits : validate_lines,
		.measure = is_stage_two ? "F1" : "hit@1",
		.epochs = course->epochs,
		.tolerance = TOLERANCE,
		.patience = PATIENCE,
		.rate = LEARNING_RATE,
		.seed = course->seed,
		.blas = course->blas,
		.jobs = course->jobs,
		.say = course->say,
		.checkpoint = checkpoint,
		.fingerprint = lesson_fingerprint(lesson),
	};
	if (fit.examples) {
		status = fit_run(&fit, err);
	} else {
		status = error_fail(err, BUGBORN_EINVALID,
				    "no case offers a choice between right and wrong %s",
				    stages[is_stage_two]);
		error_hint(err, "train on more cases: 'bugborn mine' finds them");
	}
	g_free(name);
	g_free(checkpoint);
	return status;
}

static float best_margin(struct lesson *lesson)
{
	double best = validate_commits(lesson);
	float margin = 0;

	for (int step = 1; step <= MARGIN_STEPS; step++) {
		double f1 = tally_f(sitting_tally(&lesson->validation, step * MARGIN_STEP), 1);

		if (f1 > best) {
			best = f1;
			margin = step * MARGIN_STEP;
		}
	}
	return margin;
}

bugborn_status course_teach(struct network *network, const struct course *course,
			    bugborn_error *err)
{
	struct lesson lesson = { network, course, sitting_new(network, &course->training),
				 sitting_new(network, &course->validation) };
	bugborn_status status = lesson_fit(&lesson, false, err);

	if (status != BUGBORN_OK || network->view.is_fix_only)
		goto done;
	for_each_index(course->training.len, course->jobs, sit_stage_one, &lesson.training);
	for_each_index(course->validation.len, course->jobs, sit_stage_one, &lesson.validation);
	status = lesson_fit(&lesson, true, err);
	if (status == BUGBORN_OK)
		network->margin = best_margin(&lesson);
done:
	sitting_release(&lesson.training);
	sitting_release(&lesson.validation);
	vec_release(&lesson.shown);
	return status;
}

void course_forget(const char *checkpoints)
{
	for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
		char *path = checkpoint_path(checkpoints, stages[i]);

		g_unlink(path);
		g_free(path);
	}
}
