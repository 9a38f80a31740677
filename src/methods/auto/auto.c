#include "methods/auto/auto.h"

#include "methods/auto/explain.h"
#include "methods/auto/model.h"
#include "methods/auto/train.h"
#include "methods/suspect/suspect.h"

extern const unsigned char model_auto[], model_auto_end[];

static bool is_vulnerability(const struct inquiry *inquiry)
{
	return inquiry->is_vulnerability;
}

const struct ranking_task task_auto = {
	"auto",
	feature_count,
	feature_name,
	model_auto,
	model_auto_end,
	candidates_gather,
	is_vulnerability,
	{ "all bugs", "all vulnerabilities" },
	.scarce_weight = 3,
	.depth = 6,
};

static bugborn_status auto_open(void **state, char **identity, const char *const *given,
				bugborn_error *err)
{
	return ranker_open(state, identity, &task_auto, given, err);
}

/* Being recent makes a commit worth a look, but accuses it of nothing. */
static bool has_evidence(const struct candidate *candidate)
{
	for (int reason = 0; reason < REASONS; reason++)
		if (reason != REASON_RECENT && candidate->examples[reason].strength > 0)
			return true;
	return false;
}

/*
 * The ranker learned from whole histories, so it shares all its belief among the commits in sight.
 * This is the chance that the origin is one of those. It was fitted on shallow clones of four of
 * the training repositories.
 */
static double chance_in_sight(const struct candidate_set *set)
{
	return 1 - 0.7 * set->unseen * set->unseen;
}

static void propose(const struct ranker *ranker, const struct candidate_set *set)
{
	struct inquiry *inquiry = set->inquiry;
	size_t count = set->candidates->len;
	float *scores = ranker_score(ranker, set->rows, count + 1);
	ranked_vec ranking = { 0 };
	bool is_named = true;

	ranking_of_scores(&ranking, scores, count + 1,
			  ranker->temperatures[inquiry->is_vulnerability]);
	vec_each (ranked, &ranking) {
		const struct candidate *candidate = candidate_at(set, ranked->candidate);

		is_named &= ranked->is_named && has_evidence(candidate);
		if (!inquiry_propose(inquiry, candidate->commit,
				     ranked->probability * chance_in_sight(set), is_named))
			break;
		explain_candidate(set, ranked->candidate, &ranker->trees);
	}
	vec_release(&ranking);
	g_free(scores);
}

static bugborn_status auto_rank(void *state, struct inquiry *inquiry, bugborn_error *err)
{
	struct candidate_set set;
	bugborn_status status;

	if (inquiry->crash)
		return suspect_rank(inquiry, err);
	status = candidates_gather(&set, inquiry, err);
	if (status == BUGBORN_OK && !set.is_cut)
		propose(state, &set);
	candidates_release(&set);
	return status;
}

static bugborn_status auto_train(void **state, const char *const *given, bugborn_error *err)
{
	return ranker_training_open(state, &task_auto, given, err);
}

static const struct trainer trainer_auto = { ranker_training_settings, auto_train,
					     ranker_training_add, ranker_training_finish,
					     ranker_training_close };

const struct method method_auto = {
	.name = "auto",
	.summary = "all the evidence, weighed by a learned ranker, with a probability",
	.settings = ranker_settings,
	.open = auto_open,
	.close = ranker_close,
	.rank = auto_rank,
	.takes_crashes = true,
	.trainer = &trainer_auto,
	.former_models = (const char *const[]){ "34dd8017c17bc83c", NULL },
};
