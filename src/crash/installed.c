#include "crash/installed.h"

/* Each regex has two groups: the package's name, and what follows its folder. */
static const struct packaging {
	const char *folder, *regex;
	const char *manifests; /* Between spaces. One that starts with a dot follows the name. */
} packagings[] = {
	{ "-packages/", "^.*\\b(?:site|dist)-packages/(?:[^/]+\\.egg/)?([^/.]+)(.*)",
	  "pyproject.toml setup.cfg setup.py" },
	{ "node_modules/", "^.*\\bnode_modules/((?:@[^/]+/)?[^/]+)(/.*)", "package.json" },
	{ "gems/", "^.*\\bgems/([^/]+?)-(?:\\d+\\.[^/]*|[[:xdigit:]]{12})(/.*)", ".gemspec" },
	{ "pkg/mod/", "\\bpkg/mod/([^@]+?)(?:/v\\d+)?@[^/]+(/.*)", "go.mod" },
	{ "registry/src/", "\\bregistry/src/[^/]+/([^/]+?)-\\d+\\.[^/]*(/.*)", "Cargo.toml" },
	{ "vendor/", "^.*\\bvendor/([^/]+/[^/]+)(/.*\\.php)$", "composer.json" },
};

static void read_as(struct installed_file *out, const struct packaging *packaging,
		    const char *reported)
{
	GRegex *regex = g_regex_new(packaging->regex, G_REGEX_RAW, 0, NULL);
	GMatchInfo *match;

	if (g_regex_match(regex, reported, 0, &match))
		*out = (struct installed_file){ packaging, g_match_info_fetch(match, 1),
						g_match_info_expand_references(match, "\\1\\2",
									       NULL) };
	g_match_info_free(match);
	g_regex_unref(regex);
}

void installed_file_read(struct installed_file *out, const char *reported)
{
	*out = (struct installed_file){ 0 };
	for (size_t i = 0; i < G_N_ELEMENTS(packagings) && !out->packaging; i++)
		if (strstr(reported, packagings[i].folder))
			read_as(out, &packagings[i], reported);
}

void installed_file_release(struct installed_file *file)
{
	g_free(file->package);
	g_free(file->path);
}

/* NULL if the bad commit has no such file. `folder` is empty, or ends with a slash. */
static GBytes *read_file(struct inquiry *inquiry, struct span folder, const char *stem,
			 struct span name)
{
	char *path = g_strdup_printf("%.*s%s%.*s", SPAN_ARGS(folder), stem, SPAN_ARGS(name));
	GBytes *content = NULL;
	struct oid blob;

	if (reader_blob(&blob, &inquiry->reader, inquiry_tip(inquiry), path, NULL) == BUGBORN_OK &&
	    !oid_is_zero(&blob))
		git_read(&content, inquiry->repo->git, &blob, OBJECT_BLOB, NULL);
	g_free(path);
	return content;
}

/* As `"name": "ring"`, `name = 'ring'` or `module ring/v2`. Go's folders spell "R" as "!r". */
static bool gives_name(GBytes *manifest, const char *package)
{
	char *escaped = g_regex_escape_string(package, -1);
	char *text = g_strdup_printf("%.*s", SPAN_ARGS(span_of_bytes(manifest)));
	GString *regex = g_string_new("(?im)(?:\\bname[\"']?\\s*[=:]|^module)\\s*[\"']?");
	bool gives;

	g_string_append_printf(regex, "%s(?:/v\\d+)?(?:[\"'\\s]|$)", escaped);
	g_string_replace(regex, "!", "", 0);
	gives = g_regex_match_simple(regex->str, text, G_REGEX_RAW, 0);
	g_string_free(regex, TRUE);
	g_free(text);
	g_free(escaped);
	return gives;
}

static bool has_manifest(const struct installed_file *file, struct inquiry *inquiry,
			 struct span folder)
{
	bool found = false;

	for (struct span rest = span_of(file->packaging->manifests); rest.len && !found;) {
		struct span name = span_cut(&rest, ' ');
		bool follows_name = span_starts_with(name, ".");
		GBytes *content =
			read_file(inquiry, folder, follows_name ? file->package : "", name);

		found = content && (follows_name || gives_name(content, file->package));
		g_bytes_unref(content);
	}
	return found;
}

/* A module inside a Python package is not installed under its own name. */
static bool ends_alike(const struct installed_file *file, struct inquiry *inquiry, const char *path)
{
	struct span folder = span_of(path);
	GBytes *init;
	bool is_inside;

	if (!g_str_has_suffix(path, file->path))
		return false;
	folder.len -= strlen(file->path);
	if (folder.len && folder.at[folder.len - 1] != '/')
		return false;
	init = read_file(inquiry, folder, "", span_of("__init__.py"));
	is_inside = init != NULL;
	g_bytes_unref(init);
	return !is_inside;
}

bool installed_file_may_be(const struct installed_file *file, struct inquiry *inquiry,
			   const char *path)
{
	if (!file->packaging || ends_alike(file, inquiry, path))
		return true;
	for (size_t len = 0; path[len]; len++)
		if ((!len || path[len - 1] == '/') &&
		    has_manifest(file, inquiry, (struct span){ path, len }))
			return true;
	return false;
}
