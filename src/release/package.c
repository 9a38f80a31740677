#include "release/package.h"

#include "release/manifest.h"
#include "release/version.h"
#include "syntax/path_role.h"

/* Projects in these languages keep a package.json for their tools and their web pages. */
#define NOT_JAVASCRIPT "cs go java kt php py rb rs scala"

static const char *last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

void package_release(struct package *package)
{
	g_free(package->manifest);
	g_free(package->folder);
	g_free(package->name);
	g_free(package->version);
	vec_each (release, &package->published) {
		g_free(release->name);
		g_free(release->version);
	}
	vec_release(&package->published);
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

bool package_read(struct package *out, struct reader *reader, commit_no commit, const char *path)
{
	const struct manifest_kind *kind = manifest_kind_of(path);
	struct text *text = kind ? reader_file(reader, commit, path) : NULL;
	size_t to_file = last_part(path) - path;
	struct declared_package manifest = { 0 };

	*out = (struct package){ 0 };
	if (text)
		manifest_read(&manifest, kind, (struct span){ text->data, text->size });
	if (manifest.name)
		*out = (struct package){
			g_strdup(path),	  g_strndup(path, to_file ? to_file - 1 : 0),
			kind->ecosystem,  manifest.name,
			manifest.version, manifest.is_private
		};
	text_unref(text);
	return out->name;
}

/* The packages of a folder */

static int by_kind(const void *a, const void *b)
{
	const struct package *first = a, *second = b;
	int order = ORDER(manifest_kind_of(first->manifest), manifest_kind_of(second->manifest));

	return order ? order : strcmp(first->manifest, second->manifest);
}

package_vec packages_in_folder(struct reader *reader, commit_no commit, struct span folder)
{
	char *path = g_strndup(folder.at, folder.len);
	GBytes *listing = reader_listing(reader, commit, path);
	struct span rest = listing ? span_of_bytes(listing) : span_of("");
	package_vec packages = { 0 };
	struct tree_entry entry;

	while (tree_next(&entry, &rest, reader->repo->git->oid_width)) {
		char *file =
			g_strdup_printf("%s%s%.*s", path, *path ? "/" : "", SPAN_ARGS(entry.name));
		struct package package;

		if (package_read(&package, reader, commit, file))
			vec_push(&packages, package);
		g_free(file);
	}
	vec_sort(&packages, by_kind);
	g_bytes_unref(listing);
	g_free(path);
	return packages;
}

/* Of two gems in one folder, nothing says which has the file. */
static const struct package *owner_among(const package_vec *packages, const char *path)
{
	const char *ending = strrchr(path, '.');
	const struct package *first = packages->at;

	if (!packages->len || (packages->len > 1 && manifest_kind_of(first[0].manifest) ==
							    manifest_kind_of(first[1].manifest)))
		return NULL;
	return strcmp(first->ecosystem, "npm") == 0 && ending &&
			       span_is_among(span_of(ending + 1), NOT_JAVASCRIPT)
		       ? NULL
		       : first;
}

static void add_once(package_vec *packages, const struct package *package)
{
	vec_each (known, packages)
		if (strcmp(known->manifest, package->manifest) == 0 &&
		    strcmp(known->name, package->name) == 0)
			return;
	vec_push(packages, package_copy(package));
}

bool packages_add_owner(package_vec *packages, struct reader *reader, commit_no commit,
			const char *path)
{
	bool is_found = false;

	for (size_t len = strlen(path); !is_found && len-- > 0;) {
		package_vec here = { 0 };
		const struct package *owner;

		if (!len || path[len] == '/')
			here = packages_in_folder(reader, commit, (struct span){ path, len });
		owner = owner_among(&here, path);
		is_found = owner;
		if (owner)
			add_once(packages, owner);
		packages_release(&here);
	}
	return is_found;
}

/* The packages of a repository */

struct manifest_log {
	struct reader *reader;
	const char *path;
	u32_vec commits; /* Those that wrote the manifest, the newest first. */
	package_vec found;
};

/* The name that the manifest has at an index of its log; or NULL. The log keeps it. */
static const char *name_at(struct manifest_log *log, size_t index)
{
	const char *name = NULL;
	struct package package;

	if (package_read(&package, log->reader, log->commits.at[index], log->path))
		add_once(&log->found, &package);
	vec_each (known, &log->found)
		if (g_strcmp0(known->name, package.name) == 0)
			name = known->name;
	package_release(&package);
	return name;
}

/* A manifest has thousands of versions and few names, so its log is halved where the name differs.
 */
static void find_names(struct manifest_log *log, size_t low, const char *low_name, size_t high,
		       const char *high_name)
{
	size_t middle = (low + high) / 2;
	const char *name;

	if (low_name == high_name || middle == low)
		return;
	name = name_at(log, middle);
	find_names(log, low, low_name, middle, name);
	find_names(log, middle, name, high, high_name);
}

static int newest_first(gconstpointer a, gconstpointer b, gpointer history)
{
	return history_newer(history, *(const commit_no *)a, *(const commit_no *)b) ? -1 : 1;
}

static void add_names(package_vec *out, struct reader *reader, struct past *past, path_no path)
{
	struct manifest_log log = { reader, history_path(past->history, path) };

	vec_each (number, past_log(past, path)) {
		const struct change *change = history_change(past->history, *number);

		if (!oid_is_zero(&change->blob))
			vec_push(&log.commits, change->commit);
	}
	g_qsort_with_data(log.commits.at, (gint)log.commits.len, sizeof(commit_no), newest_first,
			  past->history);
	if (log.commits.len) {
		const char *newest = name_at(&log, 0);

		find_names(&log, 0, newest, log.commits.len - 1,
			   name_at(&log, log.commits.len - 1));
	}
	vec_each (package, &log.found)
		vec_push(out, *package);
	vec_release(&log.found);
	vec_release(&log.commits);
}

static int by_path(gconstpointer a, gconstpointer b, gpointer history)
{
	return strcmp(history_path(history, *(const path_no *)a),
		      history_path(history, *(const path_no *)b));
}

void packages_list(package_vec *out, struct reader *reader, struct past *past)
{
	u32_vec paths = { 0 };

	for (path_no number = 0; number < past->history->name_starts.count; number++) {
		const char *path = history_path(past->history, number);

		if (manifest_kind_of(path) && path_role(path, NULL, NULL) != PATH_VENDORED &&
		    !path_is_ancillary(path))
			vec_push(&paths, number);
	}
	g_qsort_with_data(paths.at, (gint)paths.len, sizeof(path_no), by_path, past->history);
	vec_each (path, &paths)
		add_names(out, reader, past, *path);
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

struct span module_without_major(const char *path)
{
	const char *last = last_part(path);
	bool is_major = last[0] == 'v' && span_is_number(span_of(last + 1));

	return is_major ? (struct span){ path, last > path ? last - path - 1 : 0 } : span_of(path);
}

struct span package_tag_folder(const struct package *package)
{
	bool is_in_major = package_is_module(package) &&
			   strcmp(last_part(package->folder), last_part(package->name)) == 0;

	return is_in_major ? module_without_major(package->folder) : span_of(package->folder);
}

bool package_is_called(const struct package *package, struct span name)
{
	struct span folder = package_tag_folder(package), last = folder;

	for (struct span rest = folder; rest.len;)
		last = span_cut(&rest, '/');
	const struct span names[] = { span_of(package->name), package_short_name(package->name),
				      folder, last };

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
		if (found && strcmp(found->name, package->name) != 0 &&
		    strcmp(found->manifest, package->manifest) != 0)
			return NULL;
		found = found ? found : package;
	}
	return found;
}

bool tag_names_package(const char *tag, const struct package *package)
{
	struct span prefix = version_prefix(tag);

	if (package_is_called(package, prefix))
		return true;
	span_cut(&prefix, '/');
	return prefix.len && !package_is_module(package) && package_is_called(package, prefix);
}
