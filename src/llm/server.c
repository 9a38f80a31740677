#include "llm/server.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/settings.h"

static const struct provider {
	const char *name;
	const char *url_variable, *key_variable;
	const char *host;
	const char *endpoint; /* What follows "/v1". */
} providers[] = {
	[API_OPENAI] = { "openai", "OPENAI_BASE_URL", "OPENAI_API_KEY", "api.openai.com",
			 "/chat/completions" },
	[API_ANTHROPIC] = { "anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY",
			    "api.anthropic.com", "/messages" },
};

/* Local servers take any key, and redacting one like "x" or "none" would garble every reply. */
enum {
	SHORTEST_SECRET = 8
};

static const char *unless_empty(const char *string)
{
	return string && *string ? string : NULL;
}

static const char *variable(const char *name)
{
	return unless_empty(g_getenv(name));
}

/* The first layer that has the setting, or NULL. */
static const char *const *layer_with(const char *const *const *layers, const char *name)
{
	while (*layers && !unless_empty(settings_get(*layers, name)))
		layers++;
	return *layers;
}

static const char *layered(const char *const *const *layers, const char *name)
{
	return settings_get(layer_with(layers, name), name);
}

static bugborn_status read_numbers(struct server *server, const char *const *const *layers,
				   bugborn_error *err)
{
	const struct {
		const char *name;
		double *value, usual, min, max;
	} numbers[] = {
		{ "llm-context", &server->context, 32768, 2048, 1e8 },
		{ "llm-timeout", &server->timeout, 300, 0.1, 86400 },
		{ "llm-retries", &server->retries, 5, 0, 100 },
		{ "llm-jobs", &server->jobs, 4, 1, 256 },
		{ "token-budget", &server->budget, INFINITY, 0, 1e15 },
	};
	bugborn_status status = BUGBORN_OK;

	for (size_t i = 0; i < G_N_ELEMENTS(numbers) && status == BUGBORN_OK; i++) {
		*numbers[i].value = numbers[i].usual;
		status = settings_get_number(numbers[i].value, layer_with(layers, numbers[i].name),
					     numbers[i].name, numbers[i].min, numbers[i].max, err);
	}
	return status;
}

/* OpenAI's base URLs end in "/v1" and Anthropic's do not. Take either, or the whole endpoint. */
static char *endpoint_path(const char *base, enum server_api api)
{
	GString *path = g_string_new(base);

	while (g_str_has_suffix(path->str, "/"))
		g_string_truncate(path, path->len - 1);
	if (!g_str_has_suffix(path->str, providers[api].endpoint)) {
		if (!path->len || (api == API_ANTHROPIC && !g_str_has_suffix(path->str, "/v1")))
			g_string_append(path, "/v1");
		g_string_append(path, providers[api].endpoint);
	}
	return g_string_free(path, FALSE);
}

static bugborn_status set_url(struct server *server, const char *base, bool guess_api,
			      bugborn_error *err)
{
	GUri *uri = g_uri_parse(base, G_URI_FLAGS_ENCODED, NULL);
	const char *scheme = uri ? g_uri_get_scheme(uri) : "";
	const char *host = uri ? unless_empty(g_uri_get_host(uri)) : NULL;
	char *path;

	if (!host || (strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0)) {
		g_clear_pointer(&uri, g_uri_unref);
		error_set(err, "the model server's address is not an http or https URL");
		error_hint(err, "write it like http://127.0.0.1:8080/v1");
		return BUGBORN_EINVALID;
	}
	if (guess_api && (g_str_equal(host, providers[API_ANTHROPIC].host) ||
			  g_str_has_suffix(g_uri_get_path(uri), providers[API_ANTHROPIC].endpoint)))
		server->api = API_ANTHROPIC;
	path = endpoint_path(g_uri_get_path(uri), server->api);
	server->url = g_uri_join(G_URI_FLAGS_ENCODED, scheme, g_uri_get_userinfo(uri), host,
				 g_uri_get_port(uri), path, g_uri_get_query(uri), NULL);
	server->label = g_uri_join(G_URI_FLAGS_ENCODED, scheme, NULL, host, g_uri_get_port(uri),
				   path, NULL, NULL);
	server->is_local = g_str_equal(host, "localhost") || g_str_equal(host, "127.0.0.1") ||
			   g_str_equal(host, "::1");
	g_free(path);
	g_uri_unref(uri);
	return BUGBORN_OK;
}

static bugborn_status set_provider_url(struct server *server, bugborn_error *err)
{
	const struct provider *provider = &providers[server->api];
	const char *base = variable(provider->url_variable);
	char *usual = g_strconcat("https://", provider->host, NULL);
	bugborn_status status = set_url(server, base ? base : usual, false, err);

	g_free(usual);
	return status;
}

/* A key alone names no server: it may be there for another program, and code may be private. */
static bugborn_status set_api_from_environment(struct server *server, bugborn_error *err)
{
	bool openai = variable(providers[API_OPENAI].url_variable);
	bool anthropic = variable(providers[API_ANTHROPIC].url_variable);

	if (openai && anthropic) {
		error_set(err, "both OPENAI_BASE_URL and ANTHROPIC_BASE_URL are set");
		error_hint(err, "choose with --llm-api openai or --llm-api anthropic");
		return BUGBORN_EINVALID;
	}
	if (!openai && !anthropic) {
		error_set(err, "this method needs a model server, and none is set");
		error_hint(
			err,
			"start one with 'llama-server -m MODEL.gguf -c 32768' and add --llm-url http://127.0.0.1:8080 --llm-model NAME; or use a provider with --llm-api openai or anthropic, or a client with --llm-command");
		return BUGBORN_EINVALID;
	}
	server->api = openai ? API_OPENAI : API_ANTHROPIC;
	return BUGBORN_OK;
}

static bugborn_status set_api(struct server *server, const char *name, bugborn_error *err)
{
	for (size_t api = 0; api < G_N_ELEMENTS(providers); api++)
		if (g_str_equal(name, providers[api].name)) {
			server->api = api;
			return BUGBORN_OK;
		}
	return error_fail(err, BUGBORN_EINVALID, "--llm-api takes openai or anthropic, not '%s'",
			  name);
}

static bugborn_status read_address(struct server *server, const char *const *const *layers,
				   bugborn_error *err)
{
	const char *api = layered(layers, "llm-api"), *url = NULL, *command = NULL;
	bugborn_status status = BUGBORN_OK;

	for (; *layers && !url && !command; layers++) {
		url = unless_empty(settings_get(*layers, "llm-url"));
		command = unless_empty(settings_get(*layers, "llm-command"));
	}
	if (url && command)
		return error_fail(err, BUGBORN_EINVALID,
				  "--llm-url and --llm-command cannot be used together");
	if (command) {
		server->command = g_strdup(command);
		server->label = g_strdup("the model command");
		return BUGBORN_OK;
	}
	if (api)
		status = set_api(server, api, err);
	else if (!url)
		status = set_api_from_environment(server, err);
	if (status != BUGBORN_OK)
		return status;
	return url ? set_url(server, url, !api, err) : set_provider_url(server, err);
}

static bugborn_status read_key(struct server *server, bugborn_error *err)
{
	const char *name = providers[server->api].key_variable;

	server->key_is_bearer = server->api == API_OPENAI;
	if (variable("BUGBORN_LLM_KEY")) {
		name = "BUGBORN_LLM_KEY";
	} else if (!server->key_is_bearer && !variable(name) && variable("ANTHROPIC_AUTH_TOKEN")) {
		name = "ANTHROPIC_AUTH_TOKEN";
		server->key_is_bearer = true;
	}
	server->key_variable = name;
	if (!variable(name))
		return BUGBORN_OK;
	server->key = g_strstrip(g_strdup(variable(name)));
	for (const char *c = server->key; *c; c++)
		if (!g_ascii_isgraph(*c))
			return error_fail(err, BUGBORN_EINVALID,
					  "%s holds a character that no key has", name);
	return BUGBORN_OK;
}

bugborn_status server_configure(struct server *out, const char *const *const *layers,
				bugborn_error *err)
{
	bugborn_status status;

	*out = (struct server){ .model = g_strdup(layered(layers, "llm-model")) };
	status = read_address(out, layers, err);
	if (status != BUGBORN_OK)
		return status;
	if (out->model ? !g_utf8_validate(out->model, -1, NULL) : out->url != NULL) {
		error_set(err, "no model is named for %s", out->label);
		error_hint(err, "add --llm-model NAME; replies are kept under that name");
		return BUGBORN_EINVALID;
	}
	status = read_key(out, err);
	return status == BUGBORN_OK ? read_numbers(out, layers, err) : status;
}

void server_release(struct server *server)
{
	g_free(server->model);
	g_free(server->command);
	g_free(server->url);
	g_free(server->label);
	g_free(server->key);
}

void server_redact(const struct server *server, GString *text)
{
	const char *secrets[] = { server->key, variable("OPENAI_API_KEY"),
				  variable("ANTHROPIC_API_KEY"), variable("ANTHROPIC_AUTH_TOKEN") };

	for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
		if (secrets[i] && strlen(secrets[i]) >= SHORTEST_SECRET)
			g_string_replace(text, secrets[i], "[key]", 0);
}
