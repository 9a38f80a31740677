#include "llm/wire.h"

#include <string.h>

#include "base/span.h"
#include "llm/schema.h"

/* Requests */

static json_t *reply_limit(const struct request *request, unsigned quirks)
{
	size_t more = quirks & QUIRK_NO_THINKING_ROOM ? 0 : request->thinking_tokens;

	return json_integer(request->max_tokens + more);
}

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
			reply_limit(request, quirks));
	if (!(quirks & QUIRK_NO_SCHEMA))
		json_object_set_new(body, "response_format",
				    json_pack("{ss s{ss sb so}}", "type", "json_schema",
					      "json_schema", "name", request->step, "strict", true,
					      "schema", schema_for_server(request->schema, true)));
}

/* Have the server keep the prompt up to here, which makes requests that start alike cheaper. */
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

	/* Every fix shares the system message, and the next turn shares all of this one. */
	if (request->continues) {
		mark_for_caching(json_array_get(messages, 0));
		mark_for_caching(json_array_get(messages, json_array_size(messages) - 1));
	}
	json_object_set(body, "system", json_object_get(json_array_get(messages, 0), "content"));
	json_array_remove(messages, 0);
	json_object_set_new(body, "messages", messages);
	json_object_set_new(body, "max_tokens", reply_limit(request, quirks));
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

static const json_t *first_choice(const json_t *body)
{
	return json_array_get(json_object_get(body, "choices"), 0);
}

static void read_openai(struct reply *out, const json_t *choice, const json_t *usage)
{
	const json_t *message = json_object_get(choice, "message");
	const char *finish = member_string(choice, "finish_reason");
	size_t total = count_at(usage, "total_tokens");

	out->text = text_of(json_object_get(message, "content"));
	out->cut_off = g_str_equal(finish, "length");
	if (*member_string(message, "refusal") || g_str_has_prefix(finish, "content_filter"))
		out->refusal = g_strdup(member_string(message, "refusal"));
	out->input_tokens = count_at(usage, "prompt_tokens");
	/* Some servers count the model's thoughts only in the total. */
	out->output_tokens =
		MAX(count_at(usage, "completion_tokens"), total - MIN(total, out->input_tokens));
}

static void read_anthropic(struct reply *out, const json_t *body, const json_t *usage)
{
	const char *stop = member_string(body, "stop_reason");

	out->text = text_of(json_object_get(body, "content"));
	out->cut_off = g_str_equal(stop, "max_tokens") ||
		       g_str_equal(stop, "model_context_window_exceeded");
	if (g_str_equal(stop, "refusal"))
		out->refusal = g_strdup(
			member_string(json_object_get(body, "stop_details"), "explanation"));
	out->input_tokens = count_at(usage, "input_tokens") +
			    count_at(usage, "cache_creation_input_tokens") +
			    count_at(usage, "cache_read_input_tokens");
	out->output_tokens = count_at(usage, "output_tokens");
}

bool wire_reply(struct reply *out, const json_t *body)
{
	const json_t *usage = json_object_get(body, "usage");

	if (wire_complaint(body))
		return false;
	if (json_is_object(json_object_get(first_choice(body), "message")))
		read_openai(out, first_choice(body), usage);
	else if (json_is_array(json_object_get(body, "content")))
		read_anthropic(out, body, usage);
	else
		return false;
	out->estimated = out->input_tokens == 0;
	return true;
}

void reply_release(struct reply *reply)
{
	g_free(reply->text);
	g_free(reply->refusal);
	*reply = (struct reply){ 0 };
}

/* Errors */

/* A gateway that has already sent its 200 reports a failure within the reply. */
static bool was_broken_off(const json_t *body)
{
	const json_t *choice = first_choice(body);

	return json_is_object(json_object_get(choice, "error")) ||
	       span_is_among(span_of(member_string(choice, "finish_reason")),
			     "error abort insufficient_system_resource");
}

/* An object, or from Ollama a string; NULL if there is none. */
static const json_t *error_in(const json_t *body)
{
	if (json_is_array(body)) /* Google's. */
		body = json_array_get(body, 0);
	if (json_is_object(json_object_get(first_choice(body), "error")))
		body = first_choice(body);
	if (!json_object_get(body, "error") && g_str_equal(member_string(body, "object"), "error"))
		return body; /* Older vLLM's. */
	return json_object_get(body, "error");
}

const char *wire_complaint(const json_t *body)
{
	const json_t *error = error_in(body);
	const char *words = json_string_value(
		json_is_string(error) ? error : json_object_get(error, "message"));

	return !words && was_broken_off(body) ? "the reply was broken off" : words;
}

/* The status that an error within a 200 stands for, if it tells. */
static long status_within(const json_t *body)
{
	json_int_t code = json_integer_value(json_object_get(error_in(body), "code"));

	if (code >= 400 && code < 600)
		return code;
	return was_broken_off(body) ? 502 : 200;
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
	enum {
		OPENAI = 1 << API_OPENAI,
		ANTHROPIC = 1 << API_ANTHROPIC
	};
	static const struct {
		enum quirk quirk;
		unsigned apis;
		const char *phrases;
	} signs[] = {
		{ QUIRK_NO_SCHEMA, OPENAI | ANTHROPIC,
		  "response_format|output_config|output format|schema|structured output|grammar" },
		{ QUIRK_NO_MAX_TOKENS, OPENAI, "max_tokens" },
		{ QUIRK_NO_REPLY_LIMIT, OPENAI, "max_tokens|max_completion_tokens" },
		{ QUIRK_NO_THINKING_ROOM, ANTHROPIC, "max_tokens" },
		{ QUIRK_NO_SYSTEM_ROLE, OPENAI, "system role|'system'|system message" },
		{ QUIRK_NO_TEMPERATURE, OPENAI | ANTHROPIC, "temperature" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		if (!(known & signs[i].quirk) && signs[i].apis & 1U << api &&
		    mentions(text, signs[i].phrases))
			return signs[i].quirk;
	return 0;
}

/* Servers agree on neither codes nor fields, and a command has no status: go by words too. */
static struct fault classify(long status, const char *text, enum quirk quirk)
{
	bool no_status = status == 200;

	if (status < 500 && mentions(text, "\"content_filter\"|content_policy_violation|"
					   "\"invalid_prompt\"|was flagged"))
		return (struct fault){ FAULT_REFUSED };
	if (status == 401 || status == 403 || mentions(text, "API_KEY_INVALID") ||
	    (no_status && mentions(text, "authentication_error|invalid_api_key")))
		return (struct fault){ FAULT_KEY };
	if (status == 402 ||
	    mentions(text, "insufficient_quota|billing_error|credit balance|credit_balance|"
			   "spend_limit|usage_limit|API usage limits|RequestsPerDay"))
		return (struct fault){ FAULT_QUOTA };
	/* OpenAI's 429 for a prompt above the limit for a whole minute: no wait helps. */
	if (mentions(text, "request too large"))
		return (struct fault){ FAULT_CONTEXT };
	if (status == 408 || status == 409 || status == 429 ||
	    (no_status && mentions(text, "rate_limit|overloaded|server_error|api_error")))
		return (struct fault){ FAULT_PASSING };
	if (status == 413 ||
	    mentions(text, "context_length|context length|context size|context limit|is too long|"
			   "input token count"))
		return (struct fault){ FAULT_CONTEXT };
	if (status == 404)
		return (struct fault){ FAULT_NOT_FOUND };
	if (status >= 500 && quirk != QUIRK_NO_SYSTEM_ROLE) /* A chat template refuses with 500. */
		return (struct fault){ FAULT_PASSING };
	return (struct fault){ quirk ? FAULT_QUIRK : FAULT_OTHER, quirk };
}

struct fault wire_fault(const struct server *server, long status, const char *text,
			const json_t *body, unsigned quirks)
{
	/* What the model wrote before it was broken off must not be read as the server's words. */
	if (status == 200 && first_choice(body))
		text = wire_complaint(body);
	return classify(status == 200 ? status_within(body) : status, text,
			quirk_in(text, server->api, quirks));
}

/* Google's "retryDelay": "3s", or words such as "try again in 1m2.5s". */
double wire_delay(const char *text)
{
	GRegex *delay = g_regex_new("(?:\"retryDelay\": *\"|(?:try again|retry) (?:in|after) )"
				    "(?:(\\d+)h)?(?:(\\d+)m)?([\\d.]+) ?(ms|s)",
				    G_REGEX_CASELESS, 0, NULL);
	char **parts = g_regex_split_full(delay, text, -1, 0, 0, 2, NULL);
	double seconds = -1;

	if (parts && g_strv_length(parts) > 4)
		seconds = 3600 * g_ascii_strtod(parts[1], NULL) +
			  60 * g_ascii_strtod(parts[2], NULL) +
			  g_ascii_strtod(parts[3], NULL) / (strlen(parts[4]) == 2 ? 1000 : 1);
	g_strfreev(parts);
	g_regex_unref(delay);
	return seconds;
}
