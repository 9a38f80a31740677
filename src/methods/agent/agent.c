#include "methods/agent/agent.h"

#include "base/error.h"
#include "methods/agent/briefing.h"
#include "methods/agent/dialogue.h"
#include "methods/agent/instructions.h"

/* Less would hardly hold the list of tools. */
enum {
	LEAST_CONTEXT = 4096
};

static const struct setting settings[] = {
	LLM_SETTINGS,
	{ "escalate-below", "P",
	  "ask the model only if the best candidate's probability is below P" },
	{ "max-steps", "N", "let the model make this many tool calls (default 20)" },
	{ "model", "FILE", "rank with this model, from 'bugborn train'" },
	{ NULL },
};

struct options {
	bugborn_method *ranker; /* The default method. */
	struct llm *llm;
	double escalate_below; /* Above 1 if every fix goes to the model. */
	double max_steps;
};

static void options_close(void *state)
{
	struct options *options = state;

	bugborn_method_free(options->ranker);
	llm_free(options->llm);
	g_free(options);
}

/* With those of our settings that are its own. */
static bugborn_status open_ranker(bugborn_method **out, const char *const *given,
				  bugborn_error *err)
{
	VEC(const char *) own = { 0 };
	bugborn_status status;

	for (; given && *given; given++)
		if (settings_lookup(methods[0]->settings, *given))
			vec_push(&own, *given);
	vec_push(&own, NULL);
	status = bugborn_method_open(out, NULL, own.at, err);
	vec_release(&own);
	return status;
}

static bugborn_status options_open(void **state, char **identity, const char *const *given,
				   bugborn_error *err)
{
	struct options *options = g_new(struct options, 1);
	bugborn_status status;

	*options = (struct options){ .escalate_below = 2, .max_steps = 20 };
	status = settings_get_number(&options->escalate_below, given, "escalate-below", 0, 1, err);
	if (status == BUGBORN_OK)
		status = settings_get_number(&options->max_steps, given, "max-steps", 0, 1000, err);
	if (status == BUGBORN_OK)
		status = consult_open_llm(&options->llm, given, err);
	if (status == BUGBORN_OK && llm_context(options->llm) < LEAST_CONTEXT)
		status = error_fail(err, BUGBORN_EINVALID,
				    "the agent needs an --llm-context of at least %d",
				    LEAST_CONTEXT);
	if (status == BUGBORN_OK)
		status = open_ranker(&options->ranker, given, err);
	if (status != BUGBORN_OK) {
		options_close(options);
		return status;
	}
	*identity = g_strdup_printf("escalate-below=%g max-steps=%zu %s %s",
				    options->escalate_below, (size_t)options->max_steps,
				    llm_identity(options->llm), options->ranker->identity);
	*state = options;
	return BUGBORN_OK;
}

/* The model sees the same candidates whatever the query's `top` is. */
static bugborn_status run_ranker(const bugborn_method *ranker, struct inquiry *inquiry,
				 bugborn_error *err)
{
	size_t top = inquiry->answer->top;
	bugborn_status status;

	inquiry->answer->top = top ? MAX(top, BRIEFING_CANDIDATES) : 0;
	status = ranker->kind->rank(ranker->state, inquiry, err);
	inquiry->answer->top = top;
	return status;
}

static bool is_sure(const bugborn_answer *answer, double threshold)
{
	return answer->inducing && answer->candidates.at[0].public.probability >= threshold;
}

static json_t *ranker_json(const bugborn_answer *answer)
{
	const bugborn_candidate *best = bugborn_answer_inducing(answer, 0);

	return best ? json_pack("{ss sf}", "commit", best->commit, "probability", best->probability)
		    : json_null();
}

static json_t *pick_json(const struct inquiry *inquiry, const struct pick *pick)
{
	if (pick->commit == NONE)
		return NULL;
	return json_pack("{ss so?}", "commit",
			 oid_hex(&history_commit(inquiry->history, pick->commit)->id).digits,
			 "probability",
			 pick->probability > 0 ? json_real(pick->probability) : NULL);
}

static bugborn_status escalate(const struct options *options, struct consultation *consultation,
			       bugborn_error *err)
{
	bugborn_answer *answer = consultation->inquiry->answer;
	struct opinion opinion;
	bugborn_status status = dialogue_run(&opinion, json_object_get(answer->details, "steps"),
					     consultation, options->max_steps, err);

	if (opinion.first.commit != NONE) {
		json_object_set_new(answer->details, "path", json_string("agent"));
		json_object_set_new(answer->details, "picks",
				    json_pack("[o o*]",
					      pick_json(consultation->inquiry, &opinion.first),
					      pick_json(consultation->inquiry, &opinion.second)));
		opinion_apply(consultation->inquiry, &opinion);
	} else {
		json_object_set_new(answer->details, "path", json_string("fallback"));
		answer_warn(answer, "model-undecided", "--transcript FILE shows the conversation",
			    "the model named no commit that can be the cause, so the "
			    "ranking stands as it was");
	}
	return status;
}

bugborn_status agent_reconsider(void *state, struct inquiry *inquiry, bugborn_error *err)
{
	const struct options *options = state;
	bugborn_answer *answer = inquiry->answer;
	struct consultation consultation;
	bugborn_status status = BUGBORN_OK;

	json_decref(answer->details);
	answer->details =
		json_pack("{ss so s[]}", "path", "auto", "auto", ranker_json(answer), "steps");
	consult_begin(&consultation, inquiry, options->llm);
	if (!is_sure(answer, options->escalate_below))
		status = escalate(options, &consultation, err);
	consult_end(&consultation);
	return status;
}

static bugborn_status rank(void *state, struct inquiry *inquiry, bugborn_error *err)
{
	const struct options *options = state;
	bugborn_status status = run_ranker(options->ranker, inquiry, err);

	return status == BUGBORN_OK ? agent_reconsider(state, inquiry, err) : status;
}

/* Cut history must reach the assistant too. */
static void quote_warnings(struct prompt *prompt, struct inquiry *inquiry)
{
	bugborn_answer *answer = inquiry_take_answer(inquiry);

	vec_each (warning, &answer->warnings)
		prompt_quote(prompt, "warning", warning->message);
	bugborn_answer_free(answer);
}

bugborn_status agent_brief(GString *out, bugborn_repo *repo, const bugborn_method *ranker,
			   const bugborn_query *query, bugborn_error *err)
{
	struct prompt prompt = { 0 };
	struct inquiry *inquiry;
	bool is_cut = false; /* The briefing says so itself. */
	bugborn_status status = inquiry_open(&inquiry, repo, query, ranker->kind->name, err);

	if (status == BUGBORN_OK && !inquiry->files.len)
		status = error_fail(err, BUGBORN_EINVALID, "the fix changes no text file");
	if (status == BUGBORN_OK)
		status = run_ranker(ranker, inquiry, err);
	if (status == BUGBORN_OK)
		status = briefing_write(&prompt, &is_cut, inquiry, BRIEFING_MAX_TOKENS, true, err);
	if (status == BUGBORN_OK) {
		instructions_task(out, inquiry->is_vulnerability);
		quote_warnings(&prompt, inquiry);
		prompt_render(out, &prompt, BRIEFING_MAX_TOKENS);
	}
	prompt_release(&prompt);
	inquiry_free(inquiry);
	return status;
}

const struct method method_agent = {
	.name = "agent",
	.summary =
		"a language model starts from auto's ranking and searches the history with tools",
	.settings = settings,
	.open = options_open,
	.close = options_close,
	.rank = rank,
	.takes_crashes = true,
};
