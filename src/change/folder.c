#include "change/folder.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/error.h"
#include "change/mending.h"
#include "change/names.h"
#include "diff/words.h"
#include "git/blob_id.h"

#define ARCHIVES \
	"7z aar cpio crate deb ear egg gem jar nupkg rar rpm tar tbz tbz2 tgz txz war whl zip"
#define COMPRESSIONS "bz2 gz lz lzma xz zst"

struct folder_file {
	const char *path;
	const char *fault; /* Why it cannot be searched, or NULL. */
	bool hides_any; /* It is an archive or a folder that cannot be listed: it may hold any file.
			 */
	const char *inner_path; /* If it is one compressed file: its path without that ending. */
	uint64_t *sieve;	/* A bit for each of its runs; NULL until it is read. */
	uint32_t sieve_mask;
};

struct folder {
	GStringChunk *strings;
	const char *given;
	char *root; /* Without links, and with a slash at its end. */
	VEC(struct folder_file) files;
	struct quilt quilt;
	name_vec bug_names;
};

static bool has_ending(const char *path, const char *endings)
{
	const char *ending = strrchr(path, '.');

	return ending && span_is_among(span_of(ending + 1), endings);
}

/* Listing */

static void add_file(struct folder *folder, const char *path, const char *fault, bool hides_any)
{
	vec_push(&folder->files, (struct folder_file){ g_string_chunk_insert(folder->strings, path),
						       fault, hides_any });
}

/* What a link within the folder leads to is listed under its own path. */
static void add_link(struct folder *folder, const char *path, const char *place)
{
	char *target = realpath(place, NULL);
	char *closed = target ? g_strconcat(target, "/", NULL) : NULL;

	if (target && !g_str_has_prefix(closed, folder->root))
		add_file(folder, path, "it is a link that leads out of the folder",
			 g_file_test(target, G_FILE_TEST_IS_DIR));
	g_free(closed);
	free(target);
}

static void add_regular(struct folder *folder, const char *path, off_t size)
{
	const char *inner = has_ending(path, COMPRESSIONS)
				    ? g_string_chunk_insert_len(folder->strings, path,
								strrchr(path, '.') - path)
				    : NULL;

	if (has_ending(inner ? inner : path, ARCHIVES))
		add_file(folder, path, "it is an archive", true);
	else if (inner)
		add_file(folder, path, "it is compressed", false);
	else
		add_file(folder, path, size > OBJECT_MAX_SIZE ? "it is too large" : NULL, false);
	vec_last(&folder->files)->inner_path = inner;
}

static bool is_empty_folder(const char *place)
{
	GDir *dir = g_dir_open(place, 0, NULL);
	const char *name = dir ? g_dir_read_name(dir) : NULL;
	bool is_empty;

	if (g_strcmp0(name, ".git") == 0)
		name = g_dir_read_name(dir);
	is_empty = dir && !name;
	g_clear_pointer(&dir, g_dir_close);
	return is_empty;
}

/* `path` is that of a file ".gitmodules". Archives made from git leave submodules empty. */
static void add_empty_submodules(struct folder *folder, const char *path, const char *place)
{
	char *text = NULL;

	g_file_get_contents(place, &text, NULL, NULL);
	for (struct span rest = span_of(text ? text : ""); rest.len;) {
		struct span value = span_cut(&rest, '\n'), key = span_trim(span_cut(&value, '='));
		char *inside;

		if (!span_is_among(key, "path"))
			continue;
		value = span_trim(value);
		if (span_skip(&value, "\""))
			value = span_cut(&value, '"');
		inside = g_strdup_printf("%s%.*s%.*s", folder->root,
					 (int)(strlen(path) - strlen(".gitmodules")), path,
					 SPAN_ARGS(value));
		if (is_empty_folder(inside))
			add_file(folder, inside + strlen(folder->root),
				 "it is a submodule that is not checked out", true);
		g_free(inside);
	}
	g_free(text);
}

static void list_folder(struct folder *folder, const char *path, const char *place);

static void list_entry(struct folder *folder, const char *path)
{
	char *place = g_strconcat(folder->root, path, NULL);
	struct stat entry;

	if (lstat(place, &entry) != 0)
		add_file(folder, path, g_strerror(errno), true);
	else if (S_ISDIR(entry.st_mode))
		list_folder(folder, path, place);
	else if (S_ISLNK(entry.st_mode))
		add_link(folder, path, place);
	else if (S_ISREG(entry.st_mode) && g_str_has_suffix(place, "/.gitmodules"))
		add_empty_submodules(folder, path, place);
	else if (S_ISREG(entry.st_mode))
		add_regular(folder, path, entry.st_size);
	g_free(place);
}

static void list_folder(struct folder *folder, const char *path, const char *place)
{
	GDir *dir;

	if (quilt_owns_folder(place))
		return;
	dir = g_dir_open(place, 0, NULL);
	if (!dir) {
		add_file(folder, path, g_strerror(errno), true);
		return;
	}
	for (const char *name; (name = g_dir_read_name(dir));) {
		char *entry = g_build_filename(path, name, NULL);

		if (strcmp(name, ".git") != 0)
			list_entry(folder, entry);
		g_free(entry);
	}
	g_dir_close(dir);
}

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct folder_file *)a)->path, ((const struct folder_file *)b)->path);
}

bugborn_status folder_open(struct folder **out, const char *path, bugborn_error *err)
{
	GDir *dir = g_dir_open(path, 0, NULL);
	char *real = dir ? realpath(path, NULL) : NULL;
	struct folder *folder;

	*out = NULL;
	if (!real)
		error_set(err, "cannot read the folder '%s': %s", path, g_strerror(errno));
	if (!real && has_ending(path, ARCHIVES " " COMPRESSIONS))
		error_hint(err, "unpack the archive first");
	g_clear_pointer(&dir, g_dir_close);
	if (!real)
		return BUGBORN_EIO;
	*out = folder = g_new0(struct folder, 1);
	folder->strings = g_string_chunk_new(4096);
	folder->given = g_string_chunk_insert(folder->strings, path);
	folder->root = g_build_filename(real, "/", NULL);
	list_folder(folder, "", folder->root);
	vec_sort(&folder->files, by_path);
	quilt_open(&folder->quilt, folder->root);
	free(real);
	return BUGBORN_OK;
}

void folder_free(struct folder *folder)
{
	if (!folder)
		return;
	vec_each (file, &folder->files)
		g_free(file->sieve);
	vec_release(&folder->files);
	vec_release(&folder->bug_names);
	quilt_release(&folder->quilt);
	g_string_chunk_free(folder->strings);
	g_free(folder->root);
	g_free(folder);
}

const char *folder_path(const struct folder *folder)
{
	return folder->given;
}

void folder_set_bug_names(struct folder *folder, const name_vec *ids)
{
	folder->bug_names.len = 0;
	vec_each (id, ids)
		vec_push(&folder->bug_names, g_string_chunk_insert_const(folder->strings, *id));
}

const char *folder_patch_naming_bug(const struct folder *folder)
{
	vec_each (patch, &folder->quilt.patches)
		if (quilt_patch_claims(patch, NULL, &folder->bug_names))
			return patch->path;
	return NULL;
}

const char *folder_file_path(const struct folder *folder, size_t index)
{
	return index < folder->files.len ? folder->files.at[index].path : NULL;
}

GBytes *folder_original(const struct folder *folder, const char *path)
{
	return quilt_file_after(&folder->quilt, 0, path);
}

/* Names */

/* How many folders and file names two paths have in common at their ends. */
static size_t common_ending(const char *first, const char *second)
{
	struct span a = span_of(first), b = span_of(second);
	size_t common = span_common_suffix(a, b), names = 0;

	for (size_t i = a.len - common; i < a.len; i++)
		names += a.at[i] == '/';
	return names + ((common == a.len || a.at[a.len - common - 1] == '/') &&
			(common == b.len || b.at[b.len - common - 1] == '/'));
}

static size_t ending_shared_with(const struct patched_file *file, const char *path)
{
	size_t most = 0;

	vec_each (name, &file->names)
		if (name->kind == NAME_OWN)
			most = MAX(most, common_ending(path, name->path));
	return most;
}

/* By its path it is another file of the project, which had such code too and was left alone. */
static bool is_lookalike(struct patch *patch, struct patched_file *file, const char *path)
{
	struct history *history = patch->matcher->history;
	size_t own = ending_shared_with(file, path);
	u32_vec namesakes = { 0 };
	bool is_other = false;

	history_paths_named(&namesakes, history, word_hash(path_stem(path)));
	vec_each (namesake, &namesakes)
		is_other =
			is_other || (common_ending(path, history_path(history, *namesake)) > own &&
				     patch_has_lookalike(patch, file, *namesake));
	vec_release(&namesakes);
	return is_other;
}

/* Reading */

/* A file of the folder, while one patch reads it. */
struct open_file {
	struct folder *folder;
	struct folder_file *file;
	struct text *text; /* NULL until it is needed. */
	struct oid id;	   /* A name for its content. */
	const struct mending *mending;
};

static bool load(struct open_file *open)
{
	char *place = g_strconcat(open->folder->root, open->file->path, NULL), *bytes;
	size_t len;

	if (!open->text && !open->file->fault) {
		if (g_file_get_contents(place, &bytes, &len, NULL)) {
			struct lru_key key = cache_key("folder file", bytes, len);

			open->text = text_new(g_bytes_new_take(bytes, len));
			open->id = oid_from_raw(&key, sizeof(key));
		} else {
			open->file->fault = g_strerror(errno);
		}
	}
	g_free(place);
	return open->text;
}

static void make_sieve(struct open_file *open, struct matcher *matcher)
{
	struct folder_file *file = open->file;
	struct token_list *tokens = matcher_tokens(matcher, file->path, &open->id, open->text,
						   tokens_language(file->path));
	size_t count = tokens ? tokens->hashes.len : 0;

	file->sieve_mask = (8U << g_bit_storage(count)) - 1;
	file->sieve = bits_new(file->sieve_mask);
	for (size_t i = 0; i + RUN_LENGTH <= count; i++)
		bits_add(file->sieve, run_hash(tokens->hashes.at + i) & file->sieve_mask);
	token_list_unref(tokens);
}

static bool may_hold_place(struct open_file *open, struct patch *patch,
			   const struct patched_file *patched)
{
	const struct folder_file *file = open->file;

	if (!file->sieve && load(open))
		make_sieve(open, patch->matcher);
	vec_each (place, &patched->places.all) {
		uint32_t found = 0;

		vec_each (anchor, &place->anchors)
			found += file->sieve &&
				 bits_have(file->sieve, anchor->run & file->sieve_mask);
		if (found >= place_quorum(place, KIN_UNKNOWN))
			return true;
	}
	return false;
}

static void add_gap(struct folder_reading *out, const char *path, const char *cause)
{
	if (!out->gaps.len || vec_last(&out->gaps)->path != path)
		vec_push(&out->gaps, (struct folder_gap){ path, cause });
}

/* Code that a patch has mended counts as fixed, though later patches may have changed it. */
static void take_readings(struct folder_reading *out, const struct patched_file *patched,
			  const struct reading *found, const struct open_file *open)
{
	const struct mending *mending = open->mending;

	for (uint32_t i = 0, place = patched->first; i < patched->count; i++, place++) {
		struct reading reading = found[i];
		bool is_mended = mending->patch && reading.state < PLACE_UNREAD && reading.print &&
				 reading.print == mending->readings[place].print &&
				 reading.state != PLACE_ABSENT;

		if (is_mended)
			reading.state = PLACE_FIXED;
		if (reading.state > out->readings[place].state)
			out->paths[place] = is_mended ? mending->patch->path : open->file->path;
		if (reading.state == PLACE_UNREAD)
			add_gap(out, open->file->path, "it is not text in ASCII or UTF-8");
		readings_worsen(&out->readings[place], &reading, 1);
	}
}

/* A file of another name that is not text is a relic or a test's data, far more often than a copy.
 */
static void search_file(struct folder_reading *out, struct open_file *open, struct patch *patch,
			struct patched_file *patched)
{
	const char *path = open->file->path;
	bool is_namesake = ending_shared_with(patched, path) > 0;
	bool has_stem = span_equal(path_stem(path), path_stem(patched->edit.new.path));

	if ((is_namesake || has_stem || may_hold_place(open, patch, patched)) &&
	    !is_lookalike(patch, patched, path) && load(open))
		take_readings(out, patched,
			      patch_read_version(patch, patched, path, &open->id, open->text,
						 is_namesake ? KIN_VERSION : KIN_UNKNOWN),
			      open);
	if (open->file->fault)
		add_gap(out, path, open->file->fault);
}

/* An archive that the project itself keeps, such as a test's data, is in its tags just the same. */
static bool is_projects_own(const struct folder *folder, const char *path, struct matcher *matcher)
{
	path_no number = history_find_path(matcher->history, path);
	GBytes *bytes = number == NONE ? NULL : folder_original(folder, path);
	bool is_own = false;

	if (!bytes)
		return false;
	struct oid id = oid_of_blob(span_of_bytes(bytes), matcher->history->git->oid_width);

	vec_each (change, past_log(matcher->past, number))
		is_own |= oid_equal(&history_change(matcher->history, *change)->blob, &id);
	g_bytes_unref(bytes);
	return is_own;
}

void folder_read(struct folder_reading *out, struct folder *folder, struct patch *patch)
{
	struct mending mending = { 0 };

	if (folder->quilt.patches.len)
		mending = mending_find(&folder->quilt, patch, &folder->bug_names);
	*out = (struct folder_reading){ g_new0(struct reading, patch->places),
					g_new0(const char *, patch->places) };
	vec_each (file, &folder->files) {
		struct open_file open = { folder, file, .mending = &mending };

		if (file->hides_any && !is_projects_own(folder, file->path, patch->matcher))
			add_gap(out, file->path, file->fault);
		vec_each (patched, &patch->files)
			if (!file->hides_any && !query_is_canceled(patch->matcher->query) &&
			    patched_file_may_be_in(patched, file->inner_path ? file->inner_path
									     : file->path))
				search_file(out, &open, patch, patched);
		text_unref(open.text);
	}
	g_free(mending.readings);
	for (uint32_t place = 0; out->gaps.len && place < patch->places; place++) {
		if (out->readings[place].state < PLACE_UNREAD) {
			out->readings[place].state = PLACE_UNREAD;
			out->paths[place] = out->gaps.at[0].path;
		}
	}
}

void folder_reading_release(struct folder_reading *reading)
{
	vec_release(&reading->gaps);
	g_free(reading->paths);
	g_free(reading->readings);
}
