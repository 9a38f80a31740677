#include "crash/installed.h"

#include "release/package.h"

/* Each regex has two groups: the package's name, and what follows its folder. */
static const struct packaging {
	const char *folder, *regex;
	const char *ecosystem;
} packagings[] = {
	{ "-packages/", "^.*\\b(?:site|dist)-packages/(?:[^/]+\\.egg/)?([^/.]+)(.*)", "PyPI" },
	{ "node_modules/", "^.*\\bnode_modules/((?:@[^/]+/)?[^/]+)(/.*)", "npm" },
	{ "gems/", "^.*\\bgems/([^/]+?)-(?:\\d+\\.[^/]*|[[:xdigit:]]{12})(/.*)", "RubyGems" },
	{ "pkg/mod/", "\\bpkg/mod/([^@]+?)(?:/v\\d+)?@[^/]+(/.*)", "Go" },
	{ "registry/src/", "\\bregistry/src/[^/]+/([^/]+?)-\\d+\\.[^/]*(/.*)", "crates.io" },
	{ "vendor/", "^.*\\bvendor/([^/]+/[^/]+)(/.*\\.php)$", "Packagist" },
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

static bool has_file(struct inquiry *inquiry, struct span folder, const char *stem,
		     const char *ending)
{
	char *path = g_strdup_printf("%.*s%s%s%s", SPAN_ARGS(folder), folder.len ? "/" : "", stem,
				     ending);
	struct oid blob = { { 0 } };

	reader_blob(&blob, &inquiry->reader, inquiry_tip(inquiry), path, NULL);
	g_free(path);
	return !oid_is_zero(&blob);
}

/* A gem's manifest is a program, which may compute the name; but the file is called after the gem.
 */
static bool has_manifest(const struct installed_file *file, struct inquiry *inquiry,
			 struct span folder)
{
	package_vec packages = packages_in_folder(&inquiry->reader, inquiry_tip(inquiry), folder);
	bool found = has_file(inquiry, folder, file->package, ".gemspec");

	vec_each (package, &packages)
		found |= strcmp(package->ecosystem, file->packaging->ecosystem) == 0 &&
			 package_names_agree(module_without_major(package->name),
					     span_of(file->package));
	packages_release(&packages);
	return found;
}

/* A module inside a Python package is not installed under its own name. */
static bool ends_alike(const struct installed_file *file, struct inquiry *inquiry, const char *path)
{
	struct span folder = span_of(path);

	if (!g_str_has_suffix(path, file->path))
		return false;
	folder.len -= strlen(file->path);
	if (folder.len && folder.at[folder.len - 1] != '/')
		return false;
	folder.len -= folder.len > 0;
	return !has_file(inquiry, folder, "__init__", ".py");
}

bool installed_file_may_be(const struct installed_file *file, struct inquiry *inquiry,
			   const char *path)
{
	if (!file->packaging || ends_alike(file, inquiry, path))
		return true;
	for (size_t len = 0; path[len]; len++)
		if ((!len || path[len] == '/') &&
		    has_manifest(file, inquiry, (struct span){ path, len }))
			return true;
	return false;
}
