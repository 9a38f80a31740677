#include "advisory/write/purl.h"

#include <glib.h>
#include <stdbool.h>

static const struct purl_type {
	const char *ecosystem, *type;
	const char *version_prefix;
} types[] = {
	{ "Go", "golang", "v" },   { "PyPI", "pypi", "" },   { "crates.io", "cargo", "" },
	{ "npm", "npm", "" },	   { "Maven", "maven", "" }, { "Packagist", "composer", "" },
	{ "RubyGems", "gem", "" }, { "NuGet", "nuget", "" },
};

static json_t *spell(const struct purl_type *type, const char *package, const char *version)
{
	GString *purl = g_string_new("");
	char *name = g_strdelimit(g_strdup(package), ":", '/');
	json_t *string;

	g_string_append_uri_escaped(purl, name, "/", false);
	if (strcmp(type->type, "pypi") == 0)
		g_strdelimit(g_string_ascii_down(purl)->str, "_", '-');
	if (version) {
		g_string_append_printf(purl, "@%s", type->version_prefix);
		g_string_append_uri_escaped(purl, version, NULL, false);
	}
	string = json_sprintf("pkg:%s/%s", type->type, purl->str);
	g_string_free(purl, TRUE);
	g_free(name);
	return string;
}

json_t *purl_of(const char *ecosystem, const char *name, const char *version)
{
	for (size_t i = 0; name && i < G_N_ELEMENTS(types); i++)
		if (g_strcmp0(ecosystem, types[i].ecosystem) == 0)
			return spell(&types[i], name, version);
	return NULL;
}
