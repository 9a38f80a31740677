#include "report/forge.h"

#include <glib.h>
#include <string.h>

#include "git/remote.h"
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

char *forge_of_remote(const char *remote)
{
	char *url = remote ? remote_public_url(remote) : NULL, *address;
	const struct forge *forge = forges;
	const char *host;
	size_t len;

	if (!url)
		return NULL;
	host = strstr(url, "://") + strlen("://");
	while (!memmem(host, strcspn(host, "/"), forge->in_host, strlen(forge->in_host)))
		forge++;
	for (len = strlen(url); url[len - 1] == '/';)
		url[--len] = '\0';
	if (!forge->keeps_suffix && g_str_has_suffix(url, ".git"))
		url[len - strlen(".git")] = '\0';
	address = g_strconcat(g_str_has_prefix(url, "http://") ? "http://" : "https://", host,
			      forge->to_commit, NULL);
	g_free(url);
	return address;
}

char *forge_of_repo(const bugborn_repo *repo)
{
	char *remote = remote_of_repo(repo->git), *address = forge_of_remote(remote);

	g_free(remote);
	return address;
}
