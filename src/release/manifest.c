#include "release/manifest.h"

#include <jansson.h>

static char *unquoted(struct span value)
{
	char quote = value.len ? value.at[0] : '\0';

	if (span_skip(&value, "\"") || span_skip(&value, "'"))
		value = span_cut(&value, quote);
	else
		value = span_trim(span_cut(&value, '#'));
	return value.len ? g_strndup(value.at, value.len) : NULL;
}

/* The value in the line `key = value` of a TOML or INI section; `sections` are between spaces. */
static char *setting(struct span text, const char *sections, const char *key)
{
	bool is_inside = false;

	while (text.len) {
		struct span line = span_trim(span_cut(&text, '\n'));

		if (span_skip(&line, "["))
			is_inside = span_is_among(span_cut(&line, ']'), sections);
		else if (is_inside && span_equal(span_trim(span_cut(&line, '=')), span_of(key)))
			return unquoted(span_trim(line));
	}
	return NULL;
}

/* What the first group matches, as a new string; or NULL. */
static char *first_match(struct span text, const char *pattern)
{
	GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	GMatchInfo *match;
	char *found = NULL;

	if (g_regex_match_full(regex, text.at, (gssize)text.len, 0, 0, &match, NULL))
		found = g_match_info_fetch(match, 1);
	g_match_info_free(match);
	g_regex_unref(regex);
	return found;
}

static void read_cargo(struct declared_package *out, struct span text)
{
	char *publish = setting(text, "package", "publish");

	out->name = setting(text, "package", "name");
	out->version = setting(text, "package", "version");
	out->is_private = g_strcmp0(publish, "false") == 0;
	g_free(publish);
}

static void read_npm(struct declared_package *out, struct span text)
{
	json_t *manifest = json_loadb(text.at, text.len, 0, NULL);

	out->name = g_strdup(json_string_value(json_object_get(manifest, "name")));
	out->version = g_strdup(json_string_value(json_object_get(manifest, "version")));
	out->is_private = json_is_true(json_object_get(manifest, "private"));
	json_decref(manifest);
}

static void read_composer(struct declared_package *out, struct span text)
{
	json_t *manifest = json_loadb(text.at, text.len, 0, NULL);

	out->name = g_strdup(json_string_value(json_object_get(manifest, "name")));
	json_decref(manifest);
}

struct pom {
	char *group, *parent_group, *artifact;
};

static void read_pom_text(GMarkupParseContext *context, const char *text, gsize len, void *payload,
			  GError **error G_GNUC_UNUSED)
{
	const GSList *open = g_markup_parse_context_get_element_stack(context);
	guint depth = g_slist_length((GSList *)open);
	struct pom *pom = payload;
	char **field = NULL;

	if (depth == 2 && strcmp(open->data, "artifactId") == 0)
		field = &pom->artifact;
	else if (depth == 2 && strcmp(open->data, "groupId") == 0)
		field = &pom->group;
	else if (depth == 3 && strcmp(open->data, "groupId") == 0 &&
		 strcmp(open->next->data, "parent") == 0)
		field = &pom->parent_group;
	if (field && !*field)
		*field = g_strstrip(g_strndup(text, len));
}

static void read_maven(struct declared_package *out, struct span text)
{
	static const GMarkupParser parser = { .text = read_pom_text };
	struct pom pom = { 0 };
	GMarkupParseContext *context = g_markup_parse_context_new(&parser, 0, &pom, NULL);

	g_markup_parse_context_parse(context, text.at, (gssize)text.len, NULL);
	g_markup_parse_context_free(context);
	if (pom.artifact && (pom.group || pom.parent_group))
		out->name = g_strjoin(":", pom.group ? pom.group : pom.parent_group, pom.artifact,
				      NULL);
	g_free(pom.group);
	g_free(pom.parent_group);
	g_free(pom.artifact);
}

static void read_go(struct declared_package *out, struct span text)
{
	out->name = first_match(text, "^module[ \\t]+\"?([^\\s\"]+)");
}

static void read_python_settings(struct declared_package *out, struct span text)
{
	out->name = setting(text, "project tool.poetry metadata", "name");
	out->version = setting(text, "project tool.poetry metadata", "version");
}

/* The value of setup()'s own argument, and not of one in a call inside it. */
static void read_python_script(struct declared_package *out, struct span text)
{
	char *value =
		first_match(text, "^[^#\\n]*\\bsetup\\s*\\((?:#.*+|[^()#]|(?2))*?\\bname\\s*=\\s*"
				  "(\"[\\w.-]+\"|'[\\w.-]+'|\\w+)\\s*[,)]"
				  "(?(DEFINE)(\\((?:[^()]++|(?2))*+\\)))");
	char *constant =
		value ? g_strdup_printf("^%s\\s*=\\s*[\"']([\\w.-]+)[\"']\\s*$", value) : NULL;

	if (value)
		out->name = strchr("\"'", *value) ? unquoted(span_of(value))
						  : first_match(text, constant);
	g_free(constant);
	g_free(value);
}

static void read_gem(struct declared_package *out, struct span text)
{
	out->name = first_match(text,
				"^[^#\\n]*\\b\\w+\\.name\\s*=\\s*(?:[\"']|%q.)([\\w.-]+)[\"'}>)]");
}

static void read_nuget(struct declared_package *out, struct span text)
{
	out->name = first_match(text, "<(?:id|PackageId)>\\s*([\\w.-]+)\\s*</");
}

const struct manifest_kind manifest_kinds[MANIFEST_KINDS] = {
	{ "go.mod", "Go", read_go },
	{ "pyproject.toml", "PyPI", read_python_settings },
	{ "setup.cfg", "PyPI", read_python_settings },
	{ "setup.py", "PyPI", read_python_script },
	{ ".gemspec", "RubyGems", read_gem },
	{ "Cargo.toml", "crates.io", read_cargo },
	{ "pom.xml", "Maven", read_maven },
	{ ".nuspec", "NuGet", read_nuget },
	{ ".csproj", "NuGet", read_nuget },
	{ "composer.json", "Packagist", read_composer },
	{ "package.json", "npm", read_npm },
};

const struct manifest_kind *manifest_kind_of(const char *path)
{
	const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
	const char *ending = strrchr(file, '.');

	for (size_t i = 0; ending && i < MANIFEST_KINDS; i++)
		if (strcmp(manifest_kinds[i].file,
			   *manifest_kinds[i].file == '.' ? ending : file) == 0)
			return &manifest_kinds[i];
	return NULL;
}

/* PEP 503: small letters, and one hyphen for each run of punctuation. */
static void normalise(char *name)
{
	char *to = name;

	for (const char *from = name; *from; from++) {
		if (!strchr("-_.", *from))
			*to++ = g_ascii_tolower(*from);
		else if (to == name || to[-1] != '-')
			*to++ = '-';
	}
	*to = '\0';
}

void manifest_read(struct declared_package *out, const struct manifest_kind *kind, struct span text)
{
	*out = (struct declared_package){ 0 };
	span_skip(&text, "\uFEFF");
	if (text.len)
		kind->read(out, text);
	if (out->name && (!*out->name || strpbrk(out->name, "${}% ")))
		g_clear_pointer(&out->name, g_free); /* A build fills it in. */
	if (out->version && (!out->name || !g_ascii_isdigit(out->version[0])))
		g_clear_pointer(&out->version, g_free); /* It says where the version is kept. */
	if (out->name && strcmp(kind->ecosystem, "PyPI") == 0)
		normalise(out->name);
}
