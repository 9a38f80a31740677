#include "report/forge.h"

#include "history/repo.h"

/* The last suits GitHub, Gitea, Forgejo and SourceHut. */
static const struct forge {
	const char *in_host, *to_commit;
	bool keeps_suffix;
} forges[] = {
	{ "gitlab", "/-/commit/" },
	{ "bitbucket.org", "/commits/" },
	{ "googlesource.com", "/+/" },
	{ "git.kernel.org", "/commit/?id=", true },
	{ "", "/commit/" },
};

/* "git@host:path" is "ssh://git@host/path". */
static GUri *parse_remote(const char *url)
{
	size_t host_end = strcspn(url, ":/");
	char *whole =
		strstr(url, "://") || url[host_end] != ':'
			? g_strdup(url)
			: g_strdup_printf("ssh://%.*s/%s", (int)host_end, url, url + host_end + 1);
	GUri *uri = g_uri_parse(whole, G_URI_FLAGS_NONE, NULL);

	g_free(whole);
	return uri;
}

static char *commit_address(GUri *remote)
{
	const char *scheme = g_uri_get_scheme(remote), *host = g_uri_get_host(remote);
	bool is_web = strcmp(scheme, "https") == 0 || strcmp(scheme, "http") == 0;
	GString *path = g_string_new(g_uri_get_path(remote));
	const struct forge *forge = forges;
	char *base, *address;

	while (!strstr(host, forge->in_host))
		forge++;
	while (g_str_has_suffix(path->str, "/"))
		g_string_truncate(path, path->len - 1);
	if (!forge->keeps_suffix && g_str_has_suffix(path->str, ".git"))
		g_string_truncate(path, path->len - strlen(".git"));
	while (g_str_has_prefix(path->str, "//"))
		g_string_erase(path, 0, 1);
	base = g_uri_join(G_URI_FLAGS_NONE, is_web ? scheme : "https", NULL, host,
			  is_web ? g_uri_get_port(remote) : -1, path->str, NULL, NULL);
	address = g_strconcat(base, forge->to_commit, NULL);
	g_free(base);
	g_string_free(path, TRUE);
	return address;
}

char *forge_of_remote(const char *url)
{
	GUri *remote = parse_remote(url);
	const char *host = remote ? g_uri_get_host(remote) : NULL;
	char *address = host && strchr(host, '.') ? commit_address(remote) : NULL;

	if (remote)
		g_uri_unref(remote);
	return address;
}

char *forge_of_repo(const bugborn_repo *repo)
{
	static const char *const args[] = { "config", "--get", "remote.origin.url", NULL };
	GBytes *output;
	struct span line;
	char *url, *address;

	if (git_run(&output, repo->git, args, NULL) != BUGBORN_OK)
		return NULL;
	line = span_trim(span_of_bytes(output));
	url = g_strndup(line.at, line.len);
	address = forge_of_remote(url);
	g_free(url);
	g_bytes_unref(output);
	return address;
}
