#include "llm/wire.h"

#include <string.h>

#include "llm/schema.h"

/* Requests */

/* Set the system message before the first of the user's. */
static json_t *without_system_role(const json_t *messages)
{
	json_t *copy = json_deep_copy(messages), *first = json_array_get(copy, 1);

	json_object_set_new(first, "content",
			    json_sprintf("%s\n\n%s",
					 member_string(json_array_get(copy, 0), "content"),
					 member_string(first, "content")));
	json_array_remove(copy, 0);
	return copy;
}

static void fill_openai(json_t *body, const struct request *request, unsigned quirks)
{
	json_object_set_new(body, "messages",
			    quirks & QUIRK_NO_SYSTEM_ROLE ? without_system_role(request->messages)
							  : json_incref(request->messages));
	/* The older name comes first, because local servers ignore the newer without a word. */
	if (!(quirks & QUIRK_NO_REPLY_LIMIT))
		json_object_set_new(
			body, quirks & QUIRK_NO_MAX_TOKENS ? "max_completion_tokens" : "max_tokens",
			json_integer(request->max_tokens));
	if (!(quirks & QUIRK_NO_SCHEMA))
		json_object_set_new(body, "response_format",
				    json_pack("{ss s{ss sb so}}", "type", "json_schema",
					      "json_schema", "name", request->step, "strict", true,
					      "schema", schema_for_server(request->schema, true)));
}

/* Have the server keep the conversation so far, which makes the next turn cheaper. */
static void mark_for_caching(json_t *message)
{
	json_object_set_new(message, "content",
			    json_pack("[{ss ss s{ss}}]", "type", "text", "text",
				      member_string(message, "content"), "cache_control", "type",
				      "ephemeral"));
}

static void fill_anthropic(json_t *body, const struct request *request, unsigned quirks)
{
	json_t *messages = json_deep_copy(request->messages);

	json_object_set(body, "system", json_object_get(json_array_get(messages, 0), "content"));
	json_array_remove(messages, 0);
	if (request->continues)
		mark_for_caching(json_array_get(messages, json_array_size(messages) - 1));
	json_object_set_new(body, "messages", messages);
	json_object_set_new(body, "max_tokens", json_integer(request->max_tokens));
	if (!(quirks & QUIRK_NO_SCHEMA))
		json_object_set_new(body, "output_config",
				    json_pack("{s{ss so}}", "format", "type", "json_schema",
					      "schema", schema_for_server(request->schema, false)));
}

json_t *wire_request(const struct server *server, const struct request *request, unsigned quirks)
{
	json_t *body = json_pack("{ss*}", "model", server->model);

	if (server->api == API_ANTHROPIC)
		fill_anthropic(body, request, quirks);
	else
		fill_openai(body, request, quirks);
	if (!(quirks & QUIRK_NO_TEMPERATURE))
		json_object_set_new(body, "temperature", json_integer(0));
	return body;
}

/* Replies */

/* Content is a string, null, or a list of blocks of which some are text and some are thoughts. */
static char *text_of(const json_t *content)
{
	GString *text = g_string_new(json_string_value(content));
	json_t *block;
	size_t i;

	json_array_foreach (content, i, block)
		if (g_str_equal(member_string(block, "type"), "text"))
			g_string_append(text, member_string(block, "text"));
	return g_string_free(text, FALSE);
}

static size_t count_at(const json_t *usage, const char *key)
{
	double count = json_number_value(json_object_get(usage, key));

	return CLAMP(count, 0, 1e9);
}

bool wire_reply(struct reply *out, const json_t *body)
{
	const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
	const json_t *message = json_object_get(choice, "message");
	const json_t *usage = json_object_get(body, "usage");

	if (json_is_object(message)) {
		out->text = text_of(json_object_get(message, "content"));
		out->cut_off = g_str_equal(member_string(choice, "finish_reason"), "length");
		out->input_tokens = count_at(usage, "prompt_tokens");
		out->output_tokens = count_at(usage, "completion_tokens");
	} else if (json_is_array(json_object_get(body, "content"))) {
		const char *stop = member_string(body, "stop_reason");

		out->text = text_of(json_object_get(body, "content"));
		out->cut_off = g_str_equal(stop, "max_tokens") ||
			       g_str_equal(stop, "model_context_window_exceeded");
		out->input_tokens = count_at(usage, "input_tokens") +
				    count_at(usage, "cache_creation_input_tokens") +
				    count_at(usage, "cache_read_input_tokens");
		out->output_tokens = count_at(usage, "output_tokens");
	} else {
		return false;
	}
	out->estimated = out->input_tokens == 0;
	return true;
}

/* Errors */

const char *wire_complaint(const json_t *body)
{
	const json_t *error = json_object_get(body, "error");

	if (json_is_string(error)) /* Ollama's. */
		return json_string_value(error);
	if (!error && g_str_equal(member_string(body, "object"), "error")) /* Older vLLM's. */
		error = body;
	return json_string_value(json_object_get(error, "message"));
}

/* Whether `text` holds any of the phrases, which '|' separates. */
static bool mentions(const char *text, const char *phrases)
{
	char **list = g_strsplit(phrases, "|", -1);
	bool found = false;

	for (char **phrase = list; *phrase && !found; phrase++)
		found = strcasestr(text, *phrase) != NULL;
	g_strfreev(list);
	return found;
}

/* A complaint may quote the whole request, so the temperature, which matters most, goes last. */
static enum quirk quirk_in(const char *text, enum server_api api, unsigned known)
{
	static const struct {
		enum quirk quirk;
		bool openai_only;
		const char *phrases;
	} signs[] = {
		{ QUIRK_NO_SCHEMA, false,
		  "response_format|output_config|output format|schema|structured output|grammar" },
		{ QUIRK_NO_MAX_TOKENS, true, "max_tokens" },
		{ QUIRK_NO_REPLY_LIMIT, true, "max_tokens|max_completion_tokens" },
		{ QUIRK_NO_SYSTEM_ROLE, true, "system role|'system'|system message" },
		{ QUIRK_NO_TEMPERATURE, false, "temperature" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		if (!(known & signs[i].quirk) && (api == API_OPENAI || !signs[i].openai_only) &&
		    mentions(text, signs[i].phrases))
			return signs[i].quirk;
	return 0;
}

/* Servers agree on neither codes nor fields, and a command has no status: go by words too. */
struct fault wire_fault(const struct server *server, long status, const char *text, unsigned quirks)
{
	enum quirk quirk = quirk_in(text, server->api, quirks);
	bool no_status = status == 200;

	if (status == 401 || status == 403 ||
	    (no_status && mentions(text, "authentication_error|invalid_api_key")))
		return (struct fault){ FAULT_KEY };
	if (status == 402 ||
	    mentions(text, "insufficient_quota|billing_error|credit balance|"
			   "credit_balance|spend_limit|usage_limit|API usage limits"))
		return (struct fault){ FAULT_QUOTA };
	/* OpenAI's 429 for a prompt above the limit for a whole minute: no wait helps. */
	if (mentions(text, "request too large"))
		return (struct fault){ FAULT_CONTEXT };
	if (status == 408 || status == 409 || status == 429 ||
	    (no_status && mentions(text, "rate_limit|overloaded|server_error|api_error")))
		return (struct fault){ FAULT_PASSING };
	if (status == 413 ||
	    mentions(text, "context_length|context length|context size|context limit|is too long"))
		return (struct fault){ FAULT_CONTEXT };
	if (status == 404)
		return (struct fault){ FAULT_NOT_FOUND };
	if (status >= 500 && quirk != QUIRK_NO_SYSTEM_ROLE) /* A chat template refuses with 500. */
		return (struct fault){ FAULT_PASSING };
	return (struct fault){ quirk ? FAULT_QUIRK : FAULT_OTHER, quirk };
}
