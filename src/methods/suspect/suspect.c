#include "methods/suspect/suspect.h"

#include <math.h>

#include "methods/auto/model.h"
#include "methods/auto/train.h"
#include "methods/suspect/explain.h"
#include "methods/suspect/made_crash.h"
#include "methods/suspect/prior.h"

extern const unsigned char model_suspect[], model_suspect_end[];

static char *column_name(unsigned column)
{
	return g_strdup(crash_columns[column].name);
}

static bugborn_status gather_rows(struct candidate_set *out, struct inquiry *inquiry,
				  bugborn_error *err)
{
	struct suspect_set set;
	bugborn_status status = suspects_gather(&set, inquiry, err);

	*out = set.base;
	suspects_release_own(&set);
	return status;
}

static bool is_real(const struct inquiry *inquiry)
{
	return !inquiry->crash->is_made && inquiry->crash->frames.len;
}

static const struct ranking_task task = {
	"suspect",
	crash_column_count,
	column_name,
	model_suspect,
	model_suspect_end,
	gather_rows,
	is_real,
	{ "all made or frameless reports", "all real crashes" },
	.scarce_weight = 5,
	.depth = 4,
};

/* Ranking */

/* With less, half of the lines or more are cut off from their past, and nobody is named. */
static const double MIN_SEEN = 0.75;

/* Where history is cut, the ranker has not seen the writers of some lines, who may be the cause. */
static double share_unseen(const struct candidate_set *set)
{
	const struct inquiry *inquiry = set->inquiry;
	double cut = 0;

	vec_each (chain, &set->chains)
		cut += chain->is_cut;
	if (cut == 0 || (inquiry->good && past_has_gap(inquiry->good, GAP_SHALLOW)))
		return 0;
	return 0.5 * cut / set->chains.len;
}

/* A file that is missing here and there, such as a huge one, leaves the verdict standing. */
static bool is_blind(const struct suspect_set *set)
{
	const struct crash *crash = set->base.inquiry->crash;

	return crash->has_unread_frame || set->is_history_cut || set->unread * 10 > set->searched;
}

static bool may_accuse(const struct suspect_set *set, size_t index)
{
	if (is_blind(set) || 1 - share_unseen(&set->base) <= MIN_SEEN)
		return false;
	if (suspect_has_evidence(set, index))
		return true;
	answer_warn(set->base.inquiry->answer, "no-evidence",
		    "quote the error's text, give a place with --at, or run 'bugborn bisect'",
		    "nothing but its age speaks against the first commit, so none is named");
	return false;
}

/* Without frames the trees know of the good commits, having learned from reports that had one. */
static double weight_of_unlisted(const struct inquiry *inquiry, size_t listed)
{
	double share = prior_share_unlisted(inquiry, listed);

	return inquiry->crash->frames.len || share == 0 ? fmax(share, 1e-6) : 1;
}

/*
 * One temperature serves all made reports, and leaves too much doubt where prose has a good commit.
 * This factor had the least log loss on 186 such regressions, held out from training's
 * repositories.
 */
static const double BOUNDED_PROSE_FACTOR = 0.9;

static double temperature_for(const struct ranker *ranker, const struct inquiry *inquiry)
{
	bool is_bounded_prose = inquiry->good && !inquiry->crash->frames.len;

	return ranker->temperatures[is_real(inquiry)] *
	       (is_bounded_prose ? BOUNDED_PROSE_FACTOR : 1);
}

static void propose(const struct ranker *ranker, const struct suspect_set *set)
{
	struct inquiry *inquiry = set->base.inquiry;
	size_t count = set->base.candidates->len;
	float *scores = ranker_score(ranker, set->base.rows, count + 1);
	double temperature = temperature_for(ranker, inquiry);
	double seen = 1 - share_unseen(&set->base);
	ranked_vec ranking = { 0 };

	scores[count] += temperature * log(weight_of_unlisted(inquiry, count));
	ranking_of_scores(&ranking, scores, count + 1, temperature);
	vec_each (ranked, &ranking) {
		if (!inquiry_propose(inquiry, candidate_at(&set->base, ranked->candidate)->commit,
				     seen * ranked->probability,
				     ranked == ranking.at && may_accuse(set, ranked->candidate)))
			break;
		explain_suspect(set, ranked->candidate, &ranker->trees);
	}
	vec_release(&ranking);
	g_free(scores);
}

static bugborn_status rank_crash(const struct ranker *ranker, struct inquiry *inquiry,
				 bugborn_error *err)
{
	struct suspect_set set;
	bugborn_status status = suspects_gather(&set, inquiry, err);

	if (status == BUGBORN_OK && set.base.candidates->len)
		propose(ranker, &set);
	suspects_release_own(&set);
	candidates_release(&set.base);
	return status;
}

/* The made crash fills in the fix's own answer. */
static bugborn_status rank_fix(const struct ranker *ranker, struct inquiry *fix, bugborn_error *err)
{
	struct made_crash made;
	bugborn_status status = made_crash_open(&made, fix, REPORT_FUNCTIONS, NULL, err);

	if (status == BUGBORN_OK) {
		bugborn_answer_free(made.inquiry->answer);
		made.inquiry->answer = fix->answer;
		status = rank_crash(ranker, made.inquiry, err);
		fix->answer = inquiry_take_answer(made.inquiry);
	}
	made_crash_release(&made);
	return status;
}

static bugborn_status rank(void *state, struct inquiry *inquiry, bugborn_error *err)
{
	return inquiry->crash ? rank_crash(state, inquiry, err) : rank_fix(state, inquiry, err);
}

bugborn_status suspect_rank(struct inquiry *inquiry, bugborn_error *err)
{
	struct ranker ranker;
	bugborn_status status = ranker_read(&ranker, &task, NULL, err);

	if (status == BUGBORN_OK)
		status = rank_crash(&ranker, inquiry, err);
	ranker_release(&ranker);
	return status;
}

static bugborn_status suspect_open(void **state, char **identity, const char *const *given,
				   bugborn_error *err)
{
	return ranker_open(state, identity, &task, given, err);
}

/* Training */

static bugborn_status training_open(void **state, const char *const *given, bugborn_error *err)
{
	return ranker_training_open(state, &task, given, err);
}

/* A fix's style of report is drawn by its hash. */
static bugborn_status training_add(void *state, struct inquiry *inquiry,
				   const char *const *inducing, size_t number, const char *repo,
				   bugborn_error *err)
{
	static const enum report_style styles[] = { REPORT_FUNCTIONS, REPORT_LINES,
						    REPORT_SUBJECT,   REPORT_MESSAGE,
						    REPORT_MESSAGE,   REPORT_MESSAGE,
						    REPORT_MESSAGE,   REPORT_ERROR };
	struct made_crash made;
	bugborn_status status;

	if (inquiry->crash)
		return ranker_training_add(state, inquiry, inducing, number, repo, err);
	status = made_crash_open(&made, inquiry,
				 styles[inquiry->parts.at[0].id.bytes[0] % G_N_ELEMENTS(styles)],
				 inducing, err);
	if (status == BUGBORN_OK)
		status = ranker_training_add(state, made.inquiry, inducing, number, repo, err);
	made_crash_release(&made);
	return status;
}

static const struct trainer trainer = { ranker_training_settings, training_open, training_add,
					ranker_training_finish, ranker_training_close };

const struct method method_suspect = {
	.name = "suspect",
	.summary = "from a crash; of a fix, it sees only which functions change",
	.settings = ranker_settings,
	.open = suspect_open,
	.close = ranker_close,
	.rank = rank,
	.trainer = &trainer,
	.takes_crashes = true,
};
