#include "methods/agent/dialogue.h"

#include "llm/schema.h"
#include "methods/agent/briefing.h"
#include "tools/tools.h"

enum {
	BRIEFING_MESSAGES = 2,
	MIN_PAGE_TOKENS = 100,
	MAX_PAGE_TOKENS = 4000,
	MAX_REPEATS = 2,       /* A model that asks the same again is going in circles. */
	MAX_WRONG_ANSWERS = 2, /* It is told of the first. */
};

static const char last_call[] = "No more tool calls: give your answer now.";
static const char forgotten[] = "[This result is left out to save room.]";

struct dialogue {
	struct consultation *consultation;
	json_t *messages; /* The briefing, then each reply and our response to it. */
	json_t *steps;
	size_t page_tokens;
	size_t calls_left, repeats, wrong_answers;
};

/* Forget old results, and then old turns, until the last turn has room. */
static void make_room(struct dialogue *dialogue, size_t wanted)
{
	size_t room = dialogue->consultation->room - wanted, oldest = BRIEFING_MESSAGES + 1;
	json_t *messages = dialogue->messages;

	while (messages_tokens(messages) > room &&
	       json_array_size(messages) > BRIEFING_MESSAGES + 1) {
		if (oldest < json_array_size(messages)) {
			json_object_set_new(json_array_get(messages, oldest), "content",
					    json_string(forgotten));
			oldest += 2;
		} else {
			json_array_remove(messages, BRIEFING_MESSAGES);
			json_array_remove(messages, BRIEFING_MESSAGES);
		}
		dialogue->consultation->was_cut = true;
	}
}

/* Add the model's reply and our response, which is released. */
static void add_turn(struct dialogue *dialogue, json_t *reply, struct prompt *response)
{
	struct span thought =
		tokens_head(span_of(member_string(reply, "thought")), dialogue->page_tokens / 4);

	json_object_set_new(reply, "thought", json_stringn(thought.at, thought.len));
	messages_add_reply(dialogue->messages, reply);
	if (!dialogue->calls_left)
		prompt_say(response, "%s", last_call);
	make_room(dialogue, prompt_tokens(response));
	consult_add_prompt(dialogue->consultation, dialogue->messages, response,
			   dialogue->consultation->room);
}

static void tell_of(struct prompt *response, const bugborn_error *failure)
{
	char *text = g_strjoin(*failure->hint ? "; " : "", failure->message, failure->hint, NULL);

	prompt_quote(response, "error", text);
	g_free(text);
}

/* A new object with the arguments that the model did not leave empty. */
static json_t *arguments_of(json_t *action)
{
	json_t *arguments = json_object(), *value;
	const char *name;

	json_object_foreach (action, name, value)
		if (!g_str_equal(name, "tool") &&
		    (json_string_length(value) || json_integer_value(value)))
			json_object_set(arguments, name, value);
	return arguments;
}

/* A call that failed is listed without its arguments, which may name what the model made up. */
static void record_step(struct dialogue *dialogue, const char *tool, json_t *arguments, bool worked)
{
	json_t *step = json_pack("{ss sO* sb}", "tool", tool, "arguments",
				 worked ? arguments : NULL, "ok", worked);
	json_t *last = json_array_get(dialogue->steps, json_array_size(dialogue->steps) - 1);

	dialogue->repeats = json_equal(step, last) ? dialogue->repeats + 1 : 0;
	dialogue->calls_left = dialogue->repeats < MAX_REPEATS ? dialogue->calls_left - 1 : 0;
	json_array_append_new(dialogue->steps, step);
}

static bugborn_status call_tool(struct prompt *response, struct dialogue *dialogue, json_t *action,
				bugborn_error *err)
{
	const struct tool *tool = tool_named(member_string(action, "tool"));
	json_t *arguments = arguments_of(action);
	GString *result = g_string_new("");
	bugborn_error failure;
	bugborn_status status = tool_run(result, tool, dialogue->consultation->inquiry, arguments,
					 dialogue->page_tokens, &failure);

	if (status == BUGBORN_OK)
		prompt_quote(response, "result", result->str);
	else if (status != BUGBORN_ECANCELED)
		tell_of(response, &failure);
	else if (err)
		*err = failure;
	record_step(dialogue, tool->name, arguments, status == BUGBORN_OK);
	g_string_free(result, TRUE);
	json_decref(arguments);
	return status == BUGBORN_ECANCELED ? status : BUGBORN_OK;
}

static void take_answer(struct conclusion *out, struct prompt *response, struct dialogue *dialogue,
			const json_t *action)
{
	const struct inquiry *inquiry = dialogue->consultation->inquiry;
	const char *hash = member_string(action, "commit");
	commit_no commit;

	if (!g_ascii_isxdigit(*hash) || tools_resolve(&commit, inquiry, hash, NULL) != BUGBORN_OK)
		prompt_say(response,
			   "No commit before the fix has that hash. Copy one that you saw.");
	else if (!inquiry_may_name(inquiry, commit))
		prompt_say(response, "That commit is ruled out. Name another.");
	else if (history_commit(inquiry->history, commit)->gap)
		prompt_say(response, "History is cut at that commit, so it cannot be named.");
	else
		*out = (struct conclusion){ commit, consult_prose(dialogue->consultation, action,
								  "account") };
	dialogue->wrong_answers += out->commit == NONE;
}

/* `*over` is set when there is an answer, or no hope of one. */
static bugborn_status take_turn(bool *over, struct conclusion *out, struct dialogue *dialogue,
				bugborn_error *err)
{
	struct llm_question question = { "agent", json_incref(dialogue->messages),
					 briefing_schema(dialogue->calls_left > 0), true };
	bugborn_status status = llm_ask(&dialogue->consultation->session, &question, 1, err);
	json_t *action = json_object_get(question.reply, "action");
	struct prompt response = { 0 };

	if (action && g_str_equal(member_string(action, "tool"), ANSWER_ACTION))
		take_answer(out, &response, dialogue, action);
	else if (action)
		status = call_tool(&response, dialogue, action, err);
	*over = !action || out->commit != NONE || dialogue->wrong_answers == MAX_WRONG_ANSWERS;
	if (!*over && status == BUGBORN_OK)
		add_turn(dialogue, question.reply, &response);
	prompt_release(&response);
	llm_question_release(&question);
	return status;
}

bugborn_status dialogue_run(struct conclusion *out, json_t *steps,
			    struct consultation *consultation, size_t max_steps, bugborn_error *err)
{
	struct dialogue dialogue = { consultation, briefing_messages(consultation, max_steps),
				     steps, .calls_left = max_steps };
	size_t left =
		consultation->room - MIN(consultation->room, messages_tokens(dialogue.messages));
	bugborn_status status = BUGBORN_OK;
	bool over = false;

	*out = (struct conclusion){ NONE };
	dialogue.page_tokens = CLAMP(left / 2, MIN_PAGE_TOKENS, MAX_PAGE_TOKENS);
	while (status == BUGBORN_OK && !over)
		status = take_turn(&over, out, &dialogue, err);
	json_decref(dialogue.messages);
	return status;
}
