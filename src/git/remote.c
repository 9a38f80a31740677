/* Git accepts URLs that no URL parser does, with passwords that hold '/', '#' or '@' unescaped. */
#include "git/remote.h"

#include "base/span.h"

#define HOST_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"

static size_t host_length(const char *at)
{
	size_t inside = at[0] == '[' ? strspn(at + 1, "0123456789abcdefABCDEF:.") : 0;

	return inside && at[1 + inside] == ']' ? inside + 2 : strspn(at, HOST_BYTES);
}

static size_t port_length(const char *at)
{
	return at[0] == ':' && g_ascii_isdigit(at[1]) ? 1 + strspn(at + 1, "0123456789") : 0;
}

/* Past the credentials; NULL if an '@' may end them or as well be part of the query. */
static const char *skip_credentials(const char *at)
{
	const char *last = strrchr(at, '@'), *mark = strpbrk(at, "?#");

	if (!last)
		return at;
	return mark && mark < last && memchr(at, '/', mark - at) ? NULL : last + 1;
}

static bool has_scheme(const char *url, const char *scheme)
{
	return g_ascii_strncasecmp(url, scheme, strlen(scheme)) == 0;
}

static char *join(const char *scheme, struct span authority, const char *path)
{
	char *bare = g_strndup(path, strcspn(path, "?#;"));
	char *escaped = g_uri_escape_string(bare + strspn(bare, "/"), "/%+:,=", FALSE);
	char *url = g_strdup_printf("%s%.*s/%s", scheme, SPAN_ARGS(authority), escaped);

	g_free(escaped);
	g_free(bare);
	return url;
}

char *remote_public_url(const char *url)
{
	static const char *const kept[] = { "https://", "http://", "git://" };
	const char *separator = strstr(url, "://");
	const char *host = skip_credentials(separator ? separator + strlen("://") : url);
	size_t len = host ? host_length(host) : 0, port = len ? port_length(host + len) : 0;

	if (!len)
		return NULL;
	if (!separator) /* As in "git@host:owner/name". */
		return host[len] == ':' && host[len + 1] != ':' && url[0] != '/' && url[0] != '.'
			       ? join("https://", (struct span){ host, len }, host + len + 1)
			       : NULL;
	if (!strchr("/?#", host[len + port]))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
		if (has_scheme(url, kept[i]))
			return join(kept[i], (struct span){ host, len + port }, host + len + port);
	if (has_scheme(url, "ssh://") || has_scheme(url, "git+ssh://"))
		return join("https://", (struct span){ host, len }, host + len + port);
	return NULL;
}

char *remote_of_repo(const struct git *git)
{
	static const char *const args[] = { "remote", "--verbose", NULL };
	char *found = NULL;
	GBytes *output;

	if (git_run(&output, git, args, NULL) != BUGBORN_OK)
		return NULL;
	for (struct span rest = span_of_bytes(output); rest.len;) {
		struct span line = span_cut(&rest, '\n'), name = span_cut(&line, '\t');
		const char *end = memmem(line.at, line.len, " (fetch)", strlen(" (fetch)"));
		char *given = g_strndup(line.at, end ? (size_t)(end - line.at) : 0);
		char *url = remote_public_url(given);

		if (url && (!found || span_equal(name, span_of("origin")))) {
			g_free(found);
			found = g_steal_pointer(&url);
		}
		g_free(url);
		g_free(given);
	}
	g_bytes_unref(output);
	return found;
}
