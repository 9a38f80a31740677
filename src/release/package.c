#include "release/package.h"

#include <jansson.h>

#include "diff/words.h"
#include "syntax/path_role.h"

/* Manifests */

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
static char *setting(const struct text *text, const char *sections, const char *key)
{
	bool is_inside = false;

	for (uint32_t i = 0; i < text->lines; i++) {
		struct span line = span_trim(text_line(text, i));

		if (span_skip(&line, "["))
			is_inside = span_is_among(span_cut(&line, ']'), sections);
		else if (is_inside && span_equal(span_trim(span_cut(&line, '=')), span_of(key)))
			return unquoted(span_trim(line));
	}
	return NULL;
}

static char *first_match(const struct text *text, const char *pattern)
{
	GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	GMatchInfo *match;
	char *found = NULL;

	if (g_regex_match_full(regex, text->data, text->size, 0, 0, &match, NULL))
		found = g_match_info_fetch(match, 1);
	g_match_info_free(match);
	g_regex_unref(regex);
	return found;
}

static void read_cargo(struct package *out, const struct text *text)
{
	char *publish = setting(text, "package", "publish");

	out->name = setting(text, "package", "name");
	out->version = setting(text, "package", "version");
	out->is_private = g_strcmp0(publish, "false") == 0;
	g_free(publish);
}

static void read_npm(struct package *out, const struct text *text)
{
	json_t *manifest = json_loadb(text->data, text->size, 0, NULL);

	out->name = g_strdup(json_string_value(json_object_get(manifest, "name")));
	out->version = g_strdup(json_string_value(json_object_get(manifest, "version")));
	out->is_private = json_is_true(json_object_get(manifest, "private"));
	json_decref(manifest);
}

static void read_composer(struct package *out, const struct text *text)
{
	json_t *manifest = json_loadb(text->data, text->size, 0, NULL);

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

static void read_maven(struct package *out, const struct text *text)
{
	static const GMarkupParser parser = { .text = read_pom_text };
	struct pom pom = { 0 };
	GMarkupParseContext *context = g_markup_parse_context_new(&parser, 0, &pom, NULL);

	g_markup_parse_context_parse(context, text->data, (gssize)text->size, NULL);
	g_markup_parse_context_free(context);
	if (pom.artifact && (pom.group || pom.parent_group))
		out->name = g_strjoin(":", pom.group ? pom.group : pom.parent_group, pom.artifact,
				      NULL);
	g_free(pom.group);
	g_free(pom.parent_group);
	g_free(pom.artifact);
}

static void read_go(struct package *out, const struct text *text)
{
	out->name = first_match(text, "^module[ \\t]+\"?([^\\s\"]+)");
}

static void read_python_settings(struct package *out, const struct text *text)
{
	out->name = setting(text, "project tool.poetry metadata", "name");
	out->version = setting(text, "project tool.poetry metadata", "version");
}

static void read_python_script(struct package *out, const struct text *text)
{
	out->name = first_match(text, "(?:^|setup\\()\\s*name\\s*=\\s*[\"']([\\w.-]+)[\"']");
}

/* Where a folder has several, the first that names a package counts. */
static const struct manifest_kind {
	const char *file, *ecosystem;
	void (*read)(struct package *out, const struct text *text);
} kinds[] = {
	{ "go.mod", "Go", read_go },
	{ "pyproject.toml", "PyPI", read_python_settings },
	{ "setup.cfg", "PyPI", read_python_settings },
	{ "setup.py", "PyPI", read_python_script },
	{ "Cargo.toml", "crates.io", read_cargo },
	{ "pom.xml", "Maven", read_maven },
	{ "composer.json", "Packagist", read_composer },
	{ "package.json", "npm", read_npm },
};

static const char *last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static const struct manifest_kind *kind_of(const char *path)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (strcmp(kinds[i].file, last_part(path)) == 0)
			return &kinds[i];
	return NULL;
}

void package_release(struct package *package)
{
	g_free(package->manifest);
	g_free(package->folder);
	g_free(package->name);
	g_free(package->version);
	vec_each (version, &package->versions)
		g_free(*version);
	vec_release(&package->versions);
	*package = (struct package){ 0 };
}

struct package package_copy(const struct package *package)
{
	return (struct package){ g_strdup(package->manifest), g_strdup(package->folder),
				 package->ecosystem,	      g_strdup(package->name),
				 g_strdup(package->version),  package->is_private };
}

void packages_release(package_vec *packages)
{
	vec_each (package, packages)
		package_release(package);
	vec_release(packages);
}

bool package_read(struct package *out, struct reader *reader, commit_no commit,
		  const char *manifest)
{
	const struct manifest_kind *kind = kind_of(manifest);
	struct text *text = kind ? reader_file(reader, commit, manifest) : NULL;
	size_t to_file = last_part(manifest) - manifest;

	*out = (struct package){ 0 };
	if (text && text->size)
		kind->read(out, text);
	text_unref(text);
	if (!kind || !out->name) {
		package_release(out);
		return false;
	}
	if (out->version && !g_ascii_isdigit(out->version[0]))
		g_clear_pointer(&out->version, g_free); /* It says where the version is kept. */
	out->manifest = g_strdup(manifest);
	out->folder = g_strndup(manifest, to_file ? to_file - 1 : 0);
	out->ecosystem = kind->ecosystem;
	return true;
}

static bool has_version(const struct package *package, const char *version)
{
	vec_each (known, &package->versions)
		if (strcmp(*known, version) == 0)
			return true;
	return false;
}

void package_list_versions(struct package *package, struct reader *reader, struct past *past)
{
	struct package then;

	vec_each (number, past_log(past, history_find_path(past->history, package->manifest))) {
		commit_no commit = history_change(past->history, *number)->commit;

		if (package_read(&then, reader, commit, package->manifest) && then.version &&
		    !has_version(package, then.version))
			vec_push(&package->versions, g_steal_pointer(&then.version));
		package_release(&then);
	}
}

/* The packages of a repository */

/* `folder` is empty, or ends with a slash. */
static bool read_folder(struct package *out, struct reader *reader, commit_no commit,
			struct span folder)
{
	bool is_found = false;

	for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !is_found; i++) {
		char *path = g_strdup_printf("%.*s%s", SPAN_ARGS(folder), kinds[i].file);

		is_found = package_read(out, reader, commit, path);
		g_free(path);
	}
	return is_found;
}

static void add_once(package_vec *packages, struct package *package)
{
	vec_each (known, packages) {
		if (strcmp(known->manifest, package->manifest) == 0) {
			package_release(package);
			return;
		}
	}
	vec_push(packages, *package);
}

bool packages_add_owner(package_vec *packages, struct reader *reader, commit_no commit,
			const char *path)
{
	struct package package;

	for (size_t len = strlen(path) + 1; len-- > 0;) {
		if ((!len || path[len - 1] == '/') &&
		    read_folder(&package, reader, commit, (struct span){ path, len })) {
			add_once(packages, &package);
			return true;
		}
	}
	return false;
}

static commit_no last_writer(struct past *past, path_no path)
{
	commit_no last = NONE;

	vec_each (number, past_log(past, path)) {
		const struct change *change = history_change(past->history, *number);

		if (!oid_is_zero(&change->blob) &&
		    (last == NONE || history_newer(past->history, change->commit, last)))
			last = change->commit;
	}
	return last;
}

static int by_manifest(const void *a, const void *b)
{
	return strcmp(((const struct package *)a)->manifest, ((const struct package *)b)->manifest);
}

void packages_list(package_vec *out, struct reader *reader, struct past *past)
{
	u32_vec paths = { 0 };
	struct package package;

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		history_paths_named(&paths, past->history, word_hash(path_stem(kinds[i].file)));
	u32_vec_make_set(&paths);
	vec_each (number, &paths) {
		const char *path = history_path(past->history, *number);
		enum path_role role = path_role(path, NULL, NULL);
		commit_no commit = kind_of(path) ? last_writer(past, *number) : NONE;

		if (commit != NONE && role != PATH_VENDORED && !role_is_ancillary(role) &&
		    package_read(&package, reader, commit, path))
			vec_push(out, package);
	}
	vec_sort(out, by_manifest);
	vec_release(&paths);
}

/* Names */

static int next_letter(struct span *rest)
{
	while (rest->len) {
		char byte = *rest->at++;

		rest->len--;
		if (!g_ascii_ispunct(byte))
			return (unsigned char)g_ascii_tolower(byte);
	}
	return -1;
}

bool package_names_agree(struct span a, struct span b)
{
	int letter;

	do {
		letter = next_letter(&a);
		if (letter != next_letter(&b))
			return false;
	} while (letter >= 0);
	return true;
}

struct span package_short_name(const char *name)
{
	const char *colon = strchr(name, ':');
	struct span path = span_of(colon ? colon + 1 : name), last = path;

	while (path.len) {
		struct span part = span_cut(&path, '/'), major = part;

		if (!span_skip(&major, "v") || strspn(major.at, "0123456789") < MAX(major.len, 1))
			last = part;
	}
	return last;
}

bool package_is_called(const struct package *package, struct span name)
{
	const struct span names[] = { span_of(package->name), package_short_name(package->name),
				      span_of(package->folder),
				      span_of(last_part(package->folder)) };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (names[i].len && package_names_agree(names[i], name))
			return true;
	return false;
}

const struct package *packages_find(const package_vec *packages, const char *name)
{
	const struct package *found = NULL;

	vec_each (package, packages)
		if (package_names_agree(span_of(package->name), span_of(name)))
			return package;
	vec_each (package, packages) {
		if (!package_is_called(package, span_of(name)))
			continue;
		if (found && strcmp(found->name, package->name) != 0)
			return NULL;
		found = package;
	}
	return found;
}
