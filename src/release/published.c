#include "release/published.h"

#include "release/scheme.h"
#include "release/version.h"

/* Which tags are releases */

static bool has_numbers(const char *tag)
{
	char *spelled = version_spelled(tag);
	bool has_several = spelled != NULL;

	g_free(spelled);
	return has_several;
}

/* The prefix that more than half of the tags have, if there is one, by Boyer and Moore's vote. */
static struct span usual_prefix(const ref_vec *tags)
{
	struct span usual = { "", 0 };
	size_t lead = 0;

	vec_each (tag, tags) {
		if (!version_start(tag->name))
			continue;
		if (!lead)
			usual = version_prefix(tag->name);
		lead += package_names_agree(usual, version_prefix(tag->name)) ? 1 : -1;
	}
	return usual;
}

struct tag_habits {
	const struct package *package;
	struct span usual;
	bool has_numbers; /* Most have several, so a tag such as "v1" or "audit-2" is no release. */
};

static struct tag_habits habits_of(const ref_vec *tags, const struct package *package)
{
	struct tag_habits habits = { package, usual_prefix(tags) };
	size_t several = 0, single = 0;

	vec_each (tag, tags) {
		several += has_numbers(tag->name);
		single += version_start(tag->name) && !has_numbers(tag->name);
		if (package->name && tag_names_package(tag->name, package))
			habits.usual.len = 0;
	}
	habits.has_numbers = several >= single;
	return habits;
}

static bool says_release(struct span prefix)
{
	while (prefix.len && g_ascii_ispunct(prefix.at[prefix.len - 1]))
		prefix.len--;
	return span_is_among(prefix, "rel release releases version");
}

static bool has_own_prefix(const char *tag, const struct tag_habits *habits)
{
	struct span prefix = version_prefix(tag);

	return !prefix.len || package_names_agree(prefix, habits->usual) || says_release(prefix) ||
	       (habits->package->name && tag_names_package(tag, habits->package));
}

static void add_tag(struct package *package, const struct ref *tag, const struct tag_habits *habits)
{
	const char *start = version_start(tag->name);

	if (start && (has_numbers(tag->name) || !habits->has_numbers))
		vec_push(&package->published,
			 (struct published){ g_strdup(start), NULL, tag->name, tag->commit });
}

static int in_version_order(const void *first, const void *second)
{
	const struct published *a = first, *b = second;
	int order = version_compare_bare(a->version, b->version);

	return order ? order : strcmp(a->tag, b->tag);
}

/* Tags with another prefix count if they come before all these, as under an earlier name. */
static void add_tags(struct package *package, const ref_vec *tags)
{
	struct tag_habits habits = habits_of(tags, package);
	const char *first;

	vec_each (tag, tags)
		if (has_own_prefix(tag->name, &habits))
			add_tag(package, tag, &habits);
	vec_sort(&package->published, in_version_order);
	first = package->published.len ? package->published.at[0].version : "0";
	vec_each (tag, tags)
		if (!has_own_prefix(tag->name, &habits) &&
		    version_compare_numbers(tag->name, first) < 0)
			add_tag(package, tag, &habits);
	vec_sort(&package->published, in_version_order);
}

/* Names */

/* The package at a tag, whose manifest may then have been of another kind. Zero if there is none.
 */
static struct package package_at(const struct package *package, commit_no commit,
				 struct reader *reader)
{
	struct package then;
	package_vec others;

	if (package_read(&then, reader, commit, package->manifest) ||
	    strcmp(package->ecosystem, "PyPI") != 0)
		return then;
	others = packages_in_folder(reader, commit, span_of(package->folder));
	vec_each (other, &others)
		if (!then.name && strcmp(other->ecosystem, package->ecosystem) == 0)
			then = package_copy(other);
	packages_release(&others);
	return then;
}

/*
 * From version 2 on, a module's path ends with its major version. A tag without a go.mod is
 * "+incompatible", and one whose go.mod has another major version cannot be fetched at all.
 */
static void name_module(struct published *release, const char *path, bool has_manifest)
{
	struct span stem = module_without_major(path);
	unsigned long major = strtoul(release->version, NULL, 10);
	bool fits = path[stem.len] ? strtoul(path + stem.len + 2, NULL, 10) == major
				   : g_str_has_prefix(path, "gopkg.in/");
	char *version = release->version;

	if (major >= 2 && has_manifest) {
		release->name = fits ? g_strdup(path) : NULL;
		return;
	}
	release->name = g_strndup(stem.at, stem.len);
	if (major >= 2 && !strchr(version, '+') && !g_str_has_prefix(path, "gopkg.in/")) {
		release->version = g_strconcat(version, "+incompatible", NULL);
		g_free(version);
	}
}

/* `then` has the package at each release. One without a manifest has the next one's name. */
static void add_names(struct package *package, const struct package *then)
{
	const char *name = package->name;

	for (size_t i = package->published.len; i-- > 0;) {
		name = then[i].name ? then[i].name : name;
		if (package_is_module(package))
			name_module(&package->published.at[i], name, then[i].name);
		else
			package->published.at[i].name = g_strdup(name);
	}
}

/* Versions */

/* Many manifests have a version that nobody keeps up, since the build takes the tag's. */
static bool manifest_keeps_step(const struct package *then, size_t count)
{
	size_t stated = 0, changed = 0;

	for (size_t i = 0; i < count; i++) {
		stated += then[i].version != NULL;
		changed +=
			then[i].version && (!i || g_strcmp0(then[i].version, then[i - 1].version));
	}
	return changed > 1 && 2 * changed > stated;
}

static bool is_published(const struct package *package, const char *version)
{
	vec_each (release, &package->published)
		if (version_compare_bare(release->version, version) == 0)
			return true;
	return false;
}

static bool is_final(const struct package *package, const char *version)
{
	return version && !scheme_is_zero(version) &&
	       !scheme_is_prerelease(scheme_of_ecosystem(package->ecosystem), version);
}

/* A registry publishes the manifest's version, so "r121" may be 0.121.0. */
static void take_stated_versions(struct package *package, const struct package *then)
{
	bool keeps_step = manifest_keeps_step(then, package->published.len);

	vec_each (release, &package->published) {
		const char *stated = then[release - package->published.at].version;

		if (!is_final(package, stated) ||
		    version_compare_numbers(stated, release->tag) == 0 ||
		    (!keeps_step && has_numbers(release->tag)))
			continue;
		release->is_doubtful = true;
		if (keeps_step && !(has_numbers(release->tag) && is_published(package, stated))) {
			g_free(release->version);
			release->version = g_strdup(stated);
		}
	}
}

static void add_untagged(struct package *package, struct reader *reader, struct past *past)
{
	GHashTable *seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct package then;

	vec_each (number, past_log(past, history_find_path(past->history, package->manifest))) {
		package_read(&then, reader, history_change(past->history, *number)->commit,
			     package->manifest);
		if (is_final(package, then.version) &&
		    g_hash_table_add(seen, g_strdup(then.version)) &&
		    !is_published(package, then.version))
			vec_push(&package->published,
				 (struct published){ g_strdup(then.version), g_strdup(then.name),
						     NULL, NONE });
		package_release(&then);
	}
	g_hash_table_destroy(seen);
}

/* Go names each commit after the highest release behind it. Commits are numbered parents first. */
static void add_bases(struct package *package, const struct past *past)
{
	uint32_t *highest = g_new0(uint32_t, past->end), *behind = g_new0(uint32_t, past->end);

	for (uint32_t i = 0; i < package->published.len; i++)
		highest[package->published.at[i].commit] = i + 1;
	for (commit_no number = 0; number < past->end; number++) {
		const struct history_commit *commit = history_commit(past->history, number);

		for (uint32_t i = 0; i < commit->parent_count; i++)
			behind[number] = MAX(behind[number],
					     highest[history_parent(past->history, commit, i)]);
		highest[number] = MAX(highest[number], behind[number]);
	}
	vec_each (release, &package->published)
		if (behind[release->commit])
			release->base = package->published.at[behind[release->commit] - 1].tag;
	g_free(behind);
	g_free(highest);
}

void package_list_published(struct package *package, const ref_vec *tags, struct reader *reader,
			    struct past *past)
{
	package_vec then = { 0 };

	add_tags(package, tags);
	if (!package->name)
		return;
	vec_each (release, &package->published)
		vec_push(&then, package_at(package, release->commit, reader));
	add_names(package, then.at);
	take_stated_versions(package, then.at);
	if (package_is_module(package))
		add_bases(package, past);
	if (package->version)
		add_untagged(package, reader, past);
	packages_release(&then);
}
