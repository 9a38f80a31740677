#include "bisect/carry.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/query.h"
#include "bisect/graft.h"
#include "bisect/splice.h"
#include "git/pathspec.h"

/* Finding the fix's ends */

static bugborn_status find_ends(struct carrier *carrier, bugborn_error *err)
{
	const struct inquiry *inquiry = carrier->inquiry;

	vec_each (part, &inquiry->parts) {
		commit_no commit = part->parent;
		bugborn_status status = oid_is_zero(&part->id)
						? BUGBORN_OK
						: history_extend(&commit, inquiry->history,
								 &part->id, inquiry->query, err);
		bool is_first = part == inquiry->parts.at;

		if (status != BUGBORN_OK)
			return status;
		if (part->parent == NONE) {
			error_set(err, "the fix %.12s has no parent to test",
				  oid_hex(&part->id).digits);
			error_hint(err, "in a shallow clone, run 'git fetch --unshallow'");
			return BUGBORN_EINVALID;
		}
		if (is_first || commit_descends_from(inquiry->history, commit, carrier->base))
			carrier->base = commit;
		if (is_first || commit_descends_from(inquiry->history, carrier->before, commit))
			carrier->before = part->parent;
	}
	return BUGBORN_OK;
}

static bugborn_status read_changes(struct carrier *carrier, bugborn_error *err)
{
	struct inquiry *inquiry = carrier->inquiry;

	vec_each (edit, &inquiry->parts.at[0].edits) {
		bugborn_status status = edit_read(edit, &inquiry->reader, err);
		bool is_deleted = oid_is_zero(&edit->new.blob);

		if (status != BUGBORN_OK)
			return status;
		overlay_add(&carrier->changes, edit->new.path,
			    is_deleted ? NULL : g_bytes_ref(edit->new.text->bytes));
	}
	vec_each (edit, &inquiry->parts.at[0].edits)
		overlay_add(&carrier->changes, edit->old.path, NULL);
	return BUGBORN_OK;
}

/* NULL if it cannot be read. */
static struct text *file_at_fix(const struct carrier *carrier, const char *path)
{
	vec_each (change, &carrier->changes)
		if (strcmp(change->path, path) == 0)
			return change->content ? text_new(g_bytes_ref(change->content))
					       : text_from_string("");
	return reader_file(&carrier->inquiry->reader, carrier->base, path);
}

static bool has_entry(const struct carrier *carrier, commit_no commit, const char *path,
		      enum entry_kind kind)
{
	struct oid id;

	return reader_entry(&id, &carrier->inquiry->reader, commit, path, kind, NULL) ==
		       BUGBORN_OK &&
	       !oid_is_zero(&id);
}

static char *folder_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return g_strndup(path, slash ? slash - path : 0);
}

static struct span stem_of(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

	return (struct span){ name, strcspn(name, ".") };
}

/* Finding its tests */

static void file_release(struct carried_file *file)
{
	g_clear_pointer(&file->before, text_unref);
	g_clear_pointer(&file->after, text_unref);
	vec_release(&file->hunks);
}

static bool is_carried(const struct carrier *carrier, const char *path)
{
	vec_each (file, &carrier->files)
		if (strcmp(file->path, path) == 0)
			return true;
	return false;
}

static bool lies_in_test(const struct unit *group, struct line_range lines)
{
	vec_each (unit, &group->members) {
		bool is_marked = unit->is_test && unit->head > unit->lines.first;

		if (lines.first < unit->lines.end && lines.end > unit->lines.first &&
		    (is_marked || lies_in_test(unit, lines)))
			return true;
	}
	return false;
}

static bool names_new_test(const struct carrier *carrier, struct span lines)
{
	vec_each (file, &carrier->files) {
		struct span stem = stem_of(file->path);

		if (!file->before->size && stem.len &&
		    memmem(lines.at, lines.len, stem.at, stem.len))
			return true;
	}
	return false;
}

static void keep_test_hunks(struct carried_file *file, const struct carrier *carrier)
{
	const struct language *language = language_of_path(file->path);
	bool is_build = path_role(file->path, NULL, NULL) == PATH_BUILD;
	struct unit_file units = { 0 };
	size_t kept = 0;

	if (language && !is_build)
		unit_file_read(&units, file->after, language, &carrier->inquiry->repo->outlines);
	vec_each (hunk, &file->hunks)
		if (is_build ? names_new_test(carrier, text_lines(file->after, hunk->new))
			     : lies_in_test(&units.root, hunk->new))
			file->hunks.at[kept++] = *hunk;
	file->hunks.len = kept;
	unit_file_release(&units);
}

static bugborn_status add_file(struct carrier *carrier, const struct edit *edit, bool is_mixed,
			       bugborn_error *err)
{
	struct carried_file file = { edit->new.path,
				     reader_file(&carrier->inquiry->reader, carrier->before,
						 edit->new.path),
				     file_at_fix(carrier, edit->new.path), .is_mixed = is_mixed };

	if (!file.before || !file.after) {
		file_release(&file);
		return is_mixed ? BUGBORN_OK
				: error_fail(err, BUGBORN_EMISSING,
					     "cannot read the fix's test '%s'", edit->new.path);
	}
	diff_texts(&file.hunks, file.before, file.after);
	if (is_mixed)
		keep_test_hunks(&file, carrier);
	if (is_mixed && !file.hunks.len)
		file_release(&file);
	else
		vec_push(&carrier->files, file);
	return BUGBORN_OK;
}

/* `wanted` is NULL for the files that are named as tests. With `is_mixed`, take from all others. */
static bugborn_status add_files(struct carrier *carrier, const struct pathspec *wanted,
				bool is_mixed, bugborn_error *err)
{
	const struct inquiry *inquiry = carrier->inquiry;
	bugborn_status status = BUGBORN_OK;

	vec_each (part, &inquiry->parts) {
		if (!commit_descends_from(inquiry->history, carrier->base, part->parent))
			continue;
		vec_each (edit, &part->edits) {
			const char *path = edit->new.path;
			bool is_test = wanted ? pathspec_matches(wanted, path)
					      : path_role(path, NULL, NULL) == PATH_TEST;

			if (status == BUGBORN_OK && is_test != is_mixed &&
			    !oid_is_zero(&edit->new.blob) && !is_carried(carrier, path))
				status = add_file(carrier, edit, is_mixed, err);
		}
	}
	return status;
}

static bugborn_status add_chosen_files(struct carrier *carrier, const char *const *paths,
				       bugborn_error *err)
{
	struct pathspec wanted;
	bugborn_status status = pathspec_read(&wanted, carrier->inquiry->repo->git, paths, err);

	if (status == BUGBORN_OK)
		status = add_files(carrier, &wanted, false, err);
	pathspec_release(&wanted);
	if (status != BUGBORN_OK || carrier->files.len)
		return status;
	error_set(err, "the fix changes none of the files that are to be carried");
	error_hint(err, "paths start at the current folder, as for git");
	return BUGBORN_ENOTFOUND;
}

bugborn_status carrier_open(struct carrier *out, struct inquiry *inquiry, const bugborn_test *test,
			    bugborn_error *err)
{
	bugborn_status status;

	*out = (struct carrier){ inquiry, test->command, .is_strict = list_has_any(test->carry) };
	status = find_ends(out, err);
	if (status == BUGBORN_OK && query_is_uncommitted(inquiry->query))
		status = read_changes(out, err);
	if (status != BUGBORN_OK)
		return status;
	if (list_has_any(test->carry))
		return add_chosen_files(out, test->carry, err);
	status = add_files(out, NULL, false, err);
	return status == BUGBORN_OK ? add_files(out, NULL, true, err) : status;
}

void carrier_drop_all(struct carrier *carrier)
{
	vec_each (file, &carrier->files)
		file_release(file);
	vec_release(&carrier->files);
}

void carrier_release(struct carrier *carrier)
{
	carrier_drop_all(carrier);
	overlay_release(&carrier->changes);
}

bool carrier_keep_to_plain_tests(struct carrier *carrier)
{
	size_t count = carrier->files.len, kept = 0;

	vec_each (file, &carrier->files)
		if (file->is_mixed || path_is_plainly_ancillary(file->path, file->after))
			carrier->files.at[kept++] = *file;
		else
			file_release(file);
	carrier->files.len = kept;
	carrier->is_strict = true;
	return kept < count;
}

bool carrier_is_mentioned(const struct carrier *carrier, const char *text)
{
	vec_each (file, &carrier->files) {
		const char *name = stem_of(file->path).at;

		if (!file->is_mixed && language_of_path(name) && strstr(text, name))
			return true;
	}
	return false;
}

/* Loading */

struct loader {
	const struct carrier *carrier;
	commit_no commit;
	enum carry_way way;
	struct cargo cargo;
};

/* A file beside a test. */
struct neighbour {
	char *path;
	const struct language *language;
};

typedef VEC(struct neighbour) neighbour_vec;

/* The files of tests in the same folder as `path`, but for those that the fix changes. */
static neighbour_vec list_neighbours(const struct carrier *carrier, commit_no commit,
				     const char *path)
{
	char *folder = folder_of(path);
	GBytes *listing = reader_listing(&carrier->inquiry->reader, commit, folder);
	struct span rest = listing ? span_of_bytes(listing) : (struct span){ 0 };
	neighbour_vec found = { 0 };
	struct tree_entry entry;

	while (tree_next(&entry, &rest, carrier->inquiry->repo->git->oid_width)) {
		char *other = g_strdup_printf("%s%s%.*s", folder, *folder ? "/" : "",
					      SPAN_ARGS(entry.name));

		if (entry.kind == ENTRY_FILE && path_role(other, NULL, NULL) == PATH_TEST &&
		    (!carrier->is_strict || path_is_plainly_ancillary(other, NULL)) &&
		    !is_carried(carrier, other))
			vec_push(&found, (struct neighbour){ other, language_of_path(other) });
		else
			g_free(other);
	}
	g_bytes_unref(listing);
	g_free(folder);
	return found;
}

static void neighbours_release(neighbour_vec *neighbours)
{
	vec_each (neighbour, neighbours)
		g_free(neighbour->path);
	vec_release(neighbours);
}

/* In Go the files of a folder share their names, without imports. */
static bool shares_names(const char *path)
{
	return g_str_has_suffix(path, ".go");
}

static void note_shared_names(struct graft_words *words, const struct loader *loader,
			      const char *path)
{
	struct inquiry *inquiry = loader->carrier->inquiry;
	neighbour_vec neighbours = list_neighbours(loader->carrier, loader->commit, path);

	vec_each (neighbour, &neighbours) {
		struct text *text =
			shares_names(neighbour->path)
				? reader_file(&inquiry->reader, loader->commit, neighbour->path)
				: NULL;
		struct unit_file units;

		if (!text)
			continue;
		unit_file_read(&units, text, neighbour->language, &inquiry->repo->outlines);
		graft_words_note(words, &units);
		unit_file_release(&units);
		text_unref(text);
	}
	neighbours_release(&neighbours);
}

/* `graft` lacks only its two files. Returns `old` itself, if nothing is moved. */
static GBytes *graft_texts(struct graft graft, const struct loader *loader, const char *path,
			   struct text *fixed, struct text *old)
{
	const struct outline_memo *memo = &loader->carrier->inquiry->repo->outlines;
	struct unit_file fixed_units, old_units;
	GBytes *grafted;

	unit_file_read(&fixed_units, fixed, language_of_path(path), memo);
	unit_file_read(&old_units, old, language_of_path(path), memo);
	graft.fixed = &fixed_units;
	graft.old = &old_units;
	grafted = graft_apply(&graft);
	unit_file_release(&old_units);
	unit_file_release(&fixed_units);
	return grafted ? grafted : g_bytes_ref(old->bytes);
}

static bool imports(const struct text *text, struct span stem)
{
	char *name = g_regex_escape_string(stem.at, (int)stem.len);
	char *pattern = g_strdup_printf(
		"^\\W*(?:from|import|include|require|use|mod)\\w*\\b.*\\b%s\\b", name);
	char *code = g_strndup(text->data, text->size);
	bool does = g_regex_match_simple(pattern, code, G_REGEX_RAW | G_REGEX_MULTILINE, 0);

	g_free(code);
	g_free(pattern);
	g_free(name);
	return does;
}

/* A new file comes whole if it is data, or if none of its names is used. NULL if it need not come.
 */
static GBytes *carry_neighbour(const struct loader *loader, const struct neighbour *neighbour,
			       struct text *fixed, struct text *old,
			       const struct graft_words *words)
{
	bool is_absent = !has_entry(loader->carrier, loader->commit, neighbour->path, ENTRY_FILE);
	struct graft_words imported = graft_words_imported(words);
	GBytes *content = NULL;

	if (neighbour->language && !g_bytes_equal(fixed->bytes, old->bytes))
		content =
			graft_texts((struct graft){ .hunks = &(hunk_vec){ 0 }, .words = &imported },
				    loader, neighbour->path, fixed, old);
	if (content && g_bytes_equal(content, old->bytes))
		g_clear_pointer(&content, g_bytes_unref);
	if (!shares_names(neighbour->path) && (is_absent ? !content || loader->way == CARRY_FILES
							 : content && loader->way == CARRY_FILES)) {
		g_bytes_unref(content);
		content = g_bytes_ref(fixed->bytes);
	}
	graft_words_release(&imported);
	return content;
}

static void load_neighbour(struct loader *loader, const struct neighbour *neighbour,
			   const struct graft_words *words)
{
	struct text *fixed = file_at_fix(loader->carrier, neighbour->path);
	struct text *old =
		reader_file(&loader->carrier->inquiry->reader, loader->commit, neighbour->path);
	GBytes *content =
		fixed && old ? carry_neighbour(loader, neighbour, fixed, old, words) : NULL;

	if (content)
		overlay_add(&loader->cargo.files, neighbour->path, content);
	g_clear_pointer(&old, text_unref);
	g_clear_pointer(&fixed, text_unref);
}

/* A test's helpers and data lie beside it. A folder that the old commit lacks comes with them all.
 */
static void load_neighbours(struct loader *loader, const struct carried_file *file,
			    const struct graft_words *words)
{
	neighbour_vec neighbours =
		list_neighbours(loader->carrier, loader->carrier->base, file->path);
	char *folder = folder_of(file->path);
	bool is_new_folder = !has_entry(loader->carrier, loader->commit, folder, ENTRY_TREE);

	vec_each (neighbour, &neighbours) {
		struct span stem = stem_of(neighbour->path);

		if (is_new_folder || (shares_names(file->path) && shares_names(neighbour->path)) ||
		    graft_words_use(words, stem) ||
		    (neighbour->language && imports(file->after, stem)))
			load_neighbour(loader, neighbour, words);
	}
	neighbours_release(&neighbours);
	g_free(folder);
}

/* NULL if the file can be carried only whole. `*way` becomes the one that is used. */
static GBytes *carry_parts(enum carry_way *way, const struct loader *loader,
			   const struct carried_file *file, struct text *old,
			   struct graft_words *words)
{
	bool is_parsed =
		language_of_path(file->path) && path_role(file->path, NULL, NULL) != PATH_BUILD;
	bool takes_hunks = (*way == CARRY_HUNKS || !is_parsed) &&
			   (old->size || !file->before->size) && text_has_lines(file->after);
	GBytes *patched = takes_hunks ? hunks_apply(&file->hunks, file->before, file->after, old)
				      : NULL,
	       *content;
	struct graft graft = { .hunks = &file->hunks,
			       .is_patched = patched != NULL,
			       .is_mixed = file->is_mixed,
			       .words = words };
	struct text *target;

	*way = patched ? CARRY_HUNKS : CARRY_FUNCTIONS;
	if (!is_parsed)
		return patched;
	target = patched ? text_new(patched) : text_ref(old);
	content = graft_texts(graft, loader, file->path, file->after, target);
	text_unref(target);
	return content;
}

static bool is_newcomer(const struct loader *loader, const struct carried_file *file,
			const struct text *old)
{
	char *folder = folder_of(file->path);
	bool is_new = !old->size && loader->commit != loader->carrier->before &&
		      (language_of_path(file->path) ||
		       !has_entry(loader->carrier, loader->commit, folder, ENTRY_TREE));

	g_free(folder);
	return is_new && file->after->size;
}

static void load_file(struct loader *loader, const struct carried_file *file, struct text *old)
{
	struct graft_words words = graft_words_new();
	enum carry_way way = loader->way;
	GBytes *content;

	graft_words_ask(&words, loader->carrier->command);
	if (shares_names(file->path))
		note_shared_names(&words, loader, file->path);
	content =
		file->is_mixed && !old->size ? NULL : carry_parts(&way, loader, file, old, &words);
	if (!file->is_mixed && (!content || loader->way == CARRY_FILES)) {
		g_bytes_unref(content);
		content = g_bytes_ref(file->after->bytes);
		way = CARRY_FILES;
	}
	if (content)
		overlay_add(&loader->cargo.files, file->path, content);
	else
		loader->cargo.left_behind = file->path;
	if (content && !loader->cargo.newcomer && is_newcomer(loader, file, old))
		loader->cargo.newcomer = file->path;
	if (!file->is_mixed && language_of_path(file->path) &&
	    loader->commit != loader->carrier->before)
		load_neighbours(loader, file, &words);
	loader->cargo.way = MAX(loader->cargo.way, way);
	graft_words_release(&words);
}

struct cargo carrier_load(const struct carrier *carrier, commit_no commit, enum carry_way way)
{
	struct loader loader = { carrier, commit, way };

	vec_each (file, &carrier->files) {
		struct text *old = reader_file(&carrier->inquiry->reader, commit, file->path);

		if (!old) {
			loader.cargo.left_behind = file->path;
			continue;
		}
		load_file(&loader, file, old);
		text_unref(old);
	}
	return loader.cargo;
}

uint64_t cargo_hash(const struct cargo *cargo)
{
	uint64_t sum = 1;

	vec_each (file, &cargo->files)
		for (struct span rest = span_of_bytes(file->content); rest.len;) {
			struct span line = span_trim(span_cut(&rest, '\n'));

			sum += line.len ? hash_bytes(line.at, line.len) : 0;
		}
	return sum;
}
