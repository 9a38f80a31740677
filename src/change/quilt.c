#include "change/quilt.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "git/object.h"
#include "message/bug_ids.h"

enum {
	MIN_HASH_DIGITS = 7
};

/* A folder is untrusted: a link, a pipe or a device in the place of a file is not read. */
static GBytes *read_inside(const char *root, const char *place)
{
	char *real = realpath(place, NULL), *bytes = NULL;
	struct stat file;
	size_t len;

	if (real && g_str_has_prefix(real, root) && stat(real, &file) == 0 &&
	    S_ISREG(file.st_mode) && file.st_size <= OBJECT_MAX_SIZE)
		g_file_get_contents(real, &bytes, &len, NULL);
	free(real);
	return bytes ? g_bytes_new_take(bytes, len) : NULL;
}

/* A new string, which is empty if the file cannot be read. */
static char *read_text(const char *root, const char *path)
{
	char *place = g_strconcat(root, path, NULL), *text;
	GBytes *bytes = read_inside(root, place);

	text = g_strdup(bytes ? g_bytes_get_data(bytes, NULL) : NULL);
	g_bytes_unref(bytes);
	g_free(place);
	return text ? text : g_strdup("");
}

static size_t header_length(const char *patch)
{
	struct span rest = span_of(patch);

	while (rest.len && !span_starts_with(rest, "--- ") && !span_starts_with(rest, "diff -"))
		span_cut(&rest, '\n');
	return rest.at - patch;
}

static void add_patch(struct quilt *quilt, const char *folder, struct span name)
{
	char *path = g_strdup_printf("%s/%.*s", folder, SPAN_ARGS(name));
	char *text = read_text(quilt->root, path);

	vec_push(&quilt->patches,
		 (struct quilt_patch){ path,
				       g_strdup_printf("%s.pc/%.*s/", quilt->root, SPAN_ARGS(name)),
				       g_strdup_printf("%.*s\n%.*s", SPAN_ARGS(name),
						       (int)header_length(text), text),
				       g_strdup(text + header_length(text)) });
	g_free(text);
}

void quilt_open(struct quilt *out, const char *root)
{
	char *applied = read_text(root, ".pc/applied-patches");
	char *folder = g_strstrip(read_text(root, ".pc/.quilt_patches"));

	*out = (struct quilt){ root };
	for (struct span rest = span_of(applied); rest.len;) {
		struct span name = span_trim(span_cut(&rest, '\n'));

		if (name.len)
			add_patch(out, *folder ? folder : "debian/patches", name);
	}
	g_free(folder);
	g_free(applied);
}

void quilt_release(struct quilt *quilt)
{
	vec_each (patch, &quilt->patches) {
		g_free(patch->path);
		g_free(patch->backups);
		g_free(patch->header);
		g_free(patch->diff);
	}
	vec_release(&quilt->patches);
}

static bool has_file(const char *folder, const char *name)
{
	char *place = g_build_filename(folder, name, NULL);
	bool has = g_file_test(place, G_FILE_TEST_IS_REGULAR);

	g_free(place);
	return has;
}

bool quilt_owns_folder(const char *place)
{
	return g_str_has_suffix(place, "/.pc") &&
	       (has_file(place, "applied-patches") || has_file(place, ".version"));
}

bool quilt_patch_changes(const struct quilt_patch *patch, const char *path)
{
	return has_file(patch->backups, path);
}

GBytes *quilt_file_after(const struct quilt *quilt, size_t applied, const char *path)
{
	size_t next = applied;
	GBytes *bytes;
	char *place;

	while (next < quilt->patches.len && !quilt_patch_changes(&quilt->patches.at[next], path))
		next++;
	place = g_strconcat(next < quilt->patches.len ? quilt->patches.at[next].backups
						      : quilt->root,
			    path, NULL);
	bytes = read_inside(quilt->root, place);
	g_free(place);
	return bytes;
}

/* Sums of the hashes of lines, in which a line that is removed cancels itself */

static uint64_t hash_of_line(struct span line)
{
	line = span_trim(line);
	return line.len ? hash_bytes(line.at, line.len) : 0;
}

static uint64_t sum_of_file(const struct quilt *quilt, size_t applied, const char *path)
{
	GBytes *bytes = quilt_file_after(quilt, applied, path);
	uint64_t sum = 0;

	for (struct span rest = bytes ? span_of_bytes(bytes) : span_of(""); rest.len;)
		sum += hash_of_line(span_cut(&rest, '\n'));
	g_bytes_unref(bytes);
	return sum;
}

/* `label` is what follows "+++ ": a folder to leave out, the path, and perhaps a tab and a date. */
static bool is_label_of(struct span label, const char *path)
{
	label = span_trim(span_cut(&label, '\t'));
	span_cut(&label, '/');
	return span_equal(label, span_of(path));
}

static uint64_t sum_of_diff(const char *diff, const char *path)
{
	bool is_inside = false;
	uint64_t sum = 0;

	for (struct span rest = span_of(diff); rest.len;) {
		struct span line = span_cut(&rest, '\n');

		if (span_starts_with(line, "--- ") && span_skip(&rest, "+++ "))
			is_inside = is_label_of(span_cut(&rest, '\n'), path);
		else if (span_equal(line, span_of("-- ")))
			is_inside = false; /* The signature of a mail follows. */
		else if (is_inside && span_skip(&line, "+"))
			sum += hash_of_line(line);
		else if (is_inside && span_skip(&line, "-"))
			sum -= hash_of_line(line);
	}
	return sum;
}

bool quilt_patch_explains(const struct quilt *quilt, const struct quilt_patch *patch,
			  const char *path)
{
	size_t index = patch - quilt->patches.at;

	return sum_of_file(quilt, index, path) + sum_of_diff(patch->diff, path) ==
	       sum_of_file(quilt, index + 1, path);
}

/* Claims */

static bool names_commit(const char *text, const struct oid *commit)
{
	static const char hex[] = "0123456789abcdef";
	struct hex hash = oid_hex(commit);

	while (*(text += strcspn(text, hex))) {
		size_t len = strspn(text, hex);

		if (len >= MIN_HASH_DIGITS && strncmp(text, hash.digits, len) == 0)
			return true;
		text += len;
	}
	return false;
}

/* A revert names what it takes back. */
bool quilt_patch_claims(const struct quilt_patch *patch, const struct oid *commit,
			const name_vec *ids)
{
	if (strcasestr(patch->header, "reverts commit") ||
	    g_ascii_strncasecmp(patch->header, "revert", 6) == 0)
		return false;
	return text_names_bug(span_of(patch->header), ids) ||
	       (commit && names_commit(patch->header, commit));
}
