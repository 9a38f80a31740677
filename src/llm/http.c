/* HTTP through libcurl. Redirects are not followed, since they would take the key elsewhere. */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <time.h>

#include "base/dynamic.h"
#include "base/error.h"
#include "base/span.h"
#include "llm/transport.h"

/* These are macros too, which would rewrite the calls through the members below. */
#undef curl_easy_setopt
#undef curl_easy_getinfo

enum {
	CONNECT_SECONDS = 20
};

struct http {
	DYNAMIC_MEMBER(curl_global_init);
	DYNAMIC_MEMBER(curl_global_cleanup);
	DYNAMIC_MEMBER(curl_easy_init);
	DYNAMIC_MEMBER(curl_easy_cleanup);
	DYNAMIC_MEMBER(curl_easy_reset);
	DYNAMIC_MEMBER(curl_easy_setopt);
	DYNAMIC_MEMBER(curl_easy_perform);
	DYNAMIC_MEMBER(curl_easy_getinfo);
	DYNAMIC_MEMBER(curl_easy_strerror);
	DYNAMIC_MEMBER(curl_slist_append);
	DYNAMIC_MEMBER(curl_slist_free_all);
	DYNAMIC_MEMBER(curl_getdate);
	GAsyncQueue *idle; /* Of handles, each with its connection. */
};

struct transfer {
	const struct http *http;
	struct delivery *delivery;
	const gint *stop;
	bool wait_is_exact;
};

bugborn_status http_open(struct http **out, bugborn_error *err)
{
	static const char *const files[] = { "libcurl.so.4", "libcurl-gnutls.so.4",
					     "libcurl.4.dylib", NULL };
	static const struct dynamic_symbol symbols[] = {
		DYNAMIC_SYMBOL(struct http, curl_global_init),
		DYNAMIC_SYMBOL(struct http, curl_global_cleanup),
		DYNAMIC_SYMBOL(struct http, curl_easy_init),
		DYNAMIC_SYMBOL(struct http, curl_easy_cleanup),
		DYNAMIC_SYMBOL(struct http, curl_easy_reset),
		DYNAMIC_SYMBOL(struct http, curl_easy_setopt),
		DYNAMIC_SYMBOL(struct http, curl_easy_perform),
		DYNAMIC_SYMBOL(struct http, curl_easy_getinfo),
		DYNAMIC_SYMBOL(struct http, curl_easy_strerror),
		DYNAMIC_SYMBOL(struct http, curl_slist_append),
		DYNAMIC_SYMBOL(struct http, curl_slist_free_all),
		DYNAMIC_SYMBOL(struct http, curl_getdate),
		{ NULL },
	};
	struct http http = { 0 };
	bugborn_status status = dynamic_load(&http, files, symbols, "libcurl4", err);

	*out = NULL;
	if (status != BUGBORN_OK)
		return status;
	if (http.curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		return error_fail(err, BUGBORN_EIO, "cannot start libcurl");
	http.idle = g_async_queue_new_full(http.curl_easy_cleanup);
	*out = g_memdup2(&http, sizeof(http));
	return BUGBORN_OK;
}

void http_free(struct http *http)
{
	if (!http)
		return;
	g_async_queue_unref(http->idle);
	http->curl_global_cleanup();
	g_free(http);
}

static size_t on_body(char *data, size_t one G_GNUC_UNUSED, size_t size, void *payload)
{
	GString *body = ((struct transfer *)payload)->delivery->body;

	if (body->len + size > TRANSPORT_MAX_BODY)
		return 0;
	g_string_append_len(body, data, size);
	return size;
}

/* Retry-After holds seconds or a date. */
static double seconds_to_wait(const struct http *http, const char *value)
{
	char *end;
	double seconds = g_ascii_strtod(value, &end);
	time_t date;

	if (end != value && !*end)
		return seconds;
	date = http->curl_getdate(value, NULL);
	return date < 0 ? -1 : MAX(0, difftime(date, time(NULL)));
}

static size_t on_header(char *data, size_t one G_GNUC_UNUSED, size_t size, void *payload)
{
	struct transfer *transfer = payload;
	struct span rest = { data, size }, name = span_cut(&rest, ':');
	char *key = g_ascii_strdown(name.at, name.len);
	char *value = g_strstrip(g_strndup(rest.at, rest.len));

	if (g_str_equal(key, "retry-after-ms")) {
		transfer->delivery->retry_after = g_ascii_strtod(value, NULL) / 1000;
		transfer->wait_is_exact = true;
	} else if (g_str_equal(key, "retry-after") && !transfer->wait_is_exact) {
		transfer->delivery->retry_after = seconds_to_wait(transfer->http, value);
	}
	g_free(key);
	g_free(value);
	return size;
}

static int on_progress(void *payload, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got G_GNUC_UNUSED,
		       curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
	return g_atomic_int_get(((struct transfer *)payload)->stop);
}

static struct curl_slist *headers_new(const struct http *http, const struct server *server)
{
	struct curl_slist *headers =
		http->curl_slist_append(NULL, "Content-Type: application/json");

	headers = http->curl_slist_append(headers, "Expect:");
	if (server->api == API_ANTHROPIC)
		headers = http->curl_slist_append(headers, "anthropic-version: 2023-06-01");
	if (server->key) {
		char *header = g_strconcat(server->key_is_bearer ? "Authorization: Bearer "
								 : "x-api-key: ",
					   server->key, NULL);

		headers = http->curl_slist_append(headers, header);
		g_free(header);
	}
	return headers;
}

static void prepare(CURL *curl, struct transfer *transfer, const struct server *server)
{
	__typeof__(curl_easy_setopt) *set = transfer->http->curl_easy_setopt;

	set(curl, CURLOPT_URL, server->url);
	set(curl, CURLOPT_USERAGENT, "bugborn/" BUGBORN_VERSION);
	set(curl, CURLOPT_ACCEPT_ENCODING, "");
	set(curl, CURLOPT_NOSIGNAL, 1L);
	set(curl, CURLOPT_TIMEOUT_MS, (long)(server->timeout * 1000));
	set(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
	set(curl, CURLOPT_TCP_KEEPALIVE, 1L);
	set(curl, CURLOPT_WRITEFUNCTION, on_body);
	set(curl, CURLOPT_WRITEDATA, transfer);
	set(curl, CURLOPT_HEADERFUNCTION, on_header);
	set(curl, CURLOPT_HEADERDATA, transfer);
	set(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
	set(curl, CURLOPT_XFERINFODATA, transfer);
	set(curl, CURLOPT_NOPROGRESS, 0L);
	if (server->is_local)
		set(curl, CURLOPT_NOPROXY, "*");
}

static enum delivery_outcome outcome_of(CURLcode code)
{
	switch (code) {
	case CURLE_OK:
		return DELIVERED;
	case CURLE_ABORTED_BY_CALLBACK:
		return DELIVERY_STOPPED;
	case CURLE_COULDNT_CONNECT:
	case CURLE_COULDNT_RESOLVE_HOST:
	case CURLE_COULDNT_RESOLVE_PROXY:
	case CURLE_SSL_CONNECT_ERROR:
		return DELIVERY_UNREACHABLE;
	case CURLE_OPERATION_TIMEDOUT:
	case CURLE_GOT_NOTHING:
	case CURLE_PARTIAL_FILE:
	case CURLE_SEND_ERROR:
	case CURLE_RECV_ERROR:
	case CURLE_HTTP2:
	case CURLE_HTTP2_STREAM:
		return DELIVERY_INTERRUPTED;
	default:
		return DELIVERY_FAILED;
	}
}

void http_post(struct delivery *out, struct http *http, const struct server *server,
	       const char *request, const gint *stop)
{
	struct transfer transfer = { http, out, stop };
	struct curl_slist *headers = headers_new(http, server);
	CURL *curl = g_async_queue_try_pop(http->idle);
	CURLcode code;

	if (!curl)
		curl = http->curl_easy_init();
	prepare(curl, &transfer, server);
	http->curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
	http->curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request);
	code = http->curl_easy_perform(curl);
	http->curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &out->status);

	out->outcome = outcome_of(code);
	if (code == CURLE_OPERATION_TIMEDOUT)
		g_string_assign(out->body, "timed out");
	else if (code == CURLE_WRITE_ERROR)
		g_string_assign(out->body, "the reply is too large");
	else if (code != CURLE_OK)
		g_string_assign(out->body, http->curl_easy_strerror(code));

	if (curl) {
		http->curl_easy_reset(curl);
		g_async_queue_push(http->idle, curl);
	}
	http->curl_slist_free_all(headers);
}
