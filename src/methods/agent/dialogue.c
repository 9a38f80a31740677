#include "methods/agent/dialogue.h"

#include "llm/schema.h"
#include "methods/agent/briefing.h"
#include "methods/agent/instructions.h"
#include "tools/tools.h"

enum {
	BRIEFING_MESSAGES = 2,
	MIN_PAGE_TOKENS = 100,
	MAX_PAGE_TOKENS = 2000,
	MAX_CALLS_A_TURN = 6,
	MAX_REPEATS = 2,       /* A model that asks the same again is going in circles. */
	MAX_WRONG_ANSWERS = 2, /* It is told of the first. */
};

static const char last_call[] = "No more tool calls: give your answer now.";
static const char forgotten[] = "[This result is left out to save room.]";

struct dialogue {
	struct consultation *consultation;
	json_t *messages; /* The briefing, then each reply and our response to it. */
	json_t *steps;
	size_t page_tokens, calls_a_turn;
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
	json_t *earlier;
	size_t i;

	json_array_foreach (dialogue->steps, i, earlier)
		if (json_equal(step, earlier)) {
			dialogue->repeats += worked || i + 1 == json_array_size(dialogue->steps);
			break;
		}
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

static size_t calls_allowed(const struct dialogue *dialogue)
{
	return MIN(dialogue->calls_left, dialogue->calls_a_turn);
}

static bool is_answer(const json_t *action)
{
	return g_str_equal(member_string(action, "tool"), ANSWER_ACTION);
}

/* Each call gets a result or an error, in order. */
static bugborn_status call_tools(struct prompt *response, struct dialogue *dialogue,
				 const json_t *actions, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	size_t made = 0, i;
	json_t *action;

	json_array_foreach (actions, i, action) {
		if (is_answer(action) || status != BUGBORN_OK)
			continue;
		if (made == dialogue->calls_a_turn || !dialogue->calls_left) {
			prompt_say(
				response,
				"The other calls were too many, and were not made. A turn may have %zu.",
				dialogue->calls_a_turn);
			break;
		}
		status = call_tool(response, dialogue, action, err);
		made++;
	}
	return status;
}

/* Returns what is wrong with the hash, or NULL. */
static const char *read_pick(struct pick *out, const struct inquiry *inquiry, const char *hash,
			     const json_t *probability)
{
	commit_no commit;

	*out = (struct pick){ NONE };
	if (!g_ascii_isxdigit(*hash) || tools_resolve(&commit, inquiry, hash, NULL) != BUGBORN_OK)
		return "No commit before the fix has that hash. Copy one that you saw.";
	if (!inquiry_may_name(inquiry, commit))
		return "That commit is ruled out. Name another.";
	if (history_commit(inquiry->history, commit)->gap)
		return "History is cut at that commit, so it cannot be named.";
	*out = (struct pick){ commit, json_number_value(probability) };
	return NULL;
}

/* A second commit that cannot be named is not worth another turn. `action` may be NULL. */
static void take_answer(struct opinion *out, struct prompt *response, struct dialogue *dialogue,
			const json_t *action)
{
	const struct inquiry *inquiry = dialogue->consultation->inquiry;
	const char *fault = read_pick(&out->first, inquiry, member_string(action, "commit"),
				      json_object_get(action, "probability"));

	if (fault) {
		prompt_say(response, "%s", action ? fault : "Call a tool, or give your answer.");
		dialogue->wrong_answers++;
		return;
	}
	read_pick(&out->second, inquiry, member_string(action, "second_commit"),
		  json_object_get(action, "second_probability"));
	if (out->second.commit == out->first.commit)
		out->second.commit = NONE;
	out->account = consult_prose(dialogue->consultation, action, "account");
}

/* `*over` is set when there is an answer, or no hope of one. An answer beside calls is a draft. */
static bugborn_status take_turn(bool *over, struct opinion *out, struct dialogue *dialogue,
				bugborn_error *err)
{
	struct llm_question question = { "agent", json_incref(dialogue->messages),
					 reply_schema(calls_allowed(dialogue)), true };
	bugborn_status status = llm_ask(&dialogue->consultation->session, &question, 1, err);
	json_t *actions = json_object_get(question.reply, "actions");
	struct prompt response = { 0 };

	if (actions)
		status = call_tools(&response, dialogue, actions, err);
	if (actions && status == BUGBORN_OK && !response.parts.len)
		take_answer(out, &response, dialogue, json_array_get(actions, 0));
	*over = !actions || out->first.commit != NONE ||
		dialogue->wrong_answers == MAX_WRONG_ANSWERS;
	if (!*over && status == BUGBORN_OK)
		add_turn(dialogue, question.reply, &response);
	prompt_release(&response);
	llm_question_release(&question);
	return status;
}

static json_t *instructions_new(const struct inquiry *inquiry)
{
	GString *system = g_string_new("");
	json_t *messages;

	instructions_task(system, inquiry->is_vulnerability);
	instructions_protocol(system);
	messages = messages_new(system->str);
	g_string_free(system, TRUE);
	return messages;
}

/* The briefing takes at most half of the room that is left, and a turn's results half the rest. */
static bugborn_status brief(struct dialogue *dialogue, bugborn_error *err)
{
	struct consultation *consultation = dialogue->consultation;
	size_t fixed = messages_tokens(dialogue->messages), left;
	size_t room = MIN((consultation->room - fixed) / 2, BRIEFING_MAX_TOKENS);
	struct prompt prompt = { 0 };
	bugborn_status status = briefing_write(&prompt, &consultation->was_cut,
					       consultation->inquiry, room, false, err);

	left = consultation->room - fixed - MIN(room, prompt_tokens(&prompt));
	dialogue->page_tokens = CLAMP(left / 2, MIN_PAGE_TOKENS, MAX_PAGE_TOKENS);
	dialogue->calls_a_turn = CLAMP(left / 2 / dialogue->page_tokens, 1, MAX_CALLS_A_TURN);
	prompt_say(
		&prompt,
		"Which commit introduced the bug? Tool calls that you may make: %zu, and %zu in one turn.",
		dialogue->calls_left, calls_allowed(dialogue));
	consult_add_prompt(consultation, dialogue->messages, &prompt, fixed + room);
	return status;
}

bugborn_status dialogue_run(struct opinion *out, json_t *steps, struct consultation *consultation,
			    size_t max_steps, bugborn_error *err)
{
	struct dialogue dialogue = { consultation, instructions_new(consultation->inquiry), steps,
				     .calls_left = max_steps };
	bugborn_status status = brief(&dialogue, err);
	bool over = false;

	*out = (struct opinion){ { NONE }, { NONE } };
	while (status == BUGBORN_OK && !over)
		status = take_turn(&over, out, &dialogue, err);
	json_decref(dialogue.messages);
	return status;
}
