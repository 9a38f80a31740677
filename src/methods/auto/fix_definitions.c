/*
 * The definitions of the functions, macros and fields that a fix uses or its message names.
 *
 * Searching a whole tree would take seconds. A definition is nearly always in a file whose name
 * gives it away, so only these are read: the fixed files, files named as they are, as their
 * includes and imports are or as the parts of a key are, and their nearest neighbours.
 */
#include "methods/auto/fix_features.h"

#include "diff/words.h"
#include "git/tree.h"
#include "syntax/definition.h"

enum {
	MAX_SOUGHT = 10,
	MAX_FOUND = 4,
	MAX_PLACES = 32,
	MAX_HOMES = 3,	   /* Fixed files whose surroundings are searched. */
	MAX_SAME_NAME = 3, /* Files taken for one name: the nearest. */
	MAX_NEIGHBOURS = 24,
	MAX_DEFINITION = 80, /* Lines traced. */
	MIN_NAME = 4,
};

struct definition_site {
	const char *path;
	commit_no parent;
	int nearness;
};

typedef VEC(struct definition_site) place_vec;

struct search {
	struct fix_features *fix;
	VEC(struct key) sought; /* Each is dropped once it is found. */
	size_t found;
	place_vec places;
};

static int nearest_first(const void *first, const void *second)
{
	const struct definition_site *a = first, *b = second;

	return a->nearness != b->nearness ? ORDER(b->nearness, a->nearness)
					  : strcmp(a->path, b->path);
}

static bool is_wanted(const struct search *search, const char *path, const struct fix_file *home)
{
	vec_each (place, &search->places)
		if (strcmp(place->path, path) == 0)
			return false;
	vec_each (file, &search->fix->files)
		if (strcmp(file->file->edit.old.path, path) == 0)
			return false;
	return language_of_path(path) &&
	       (home->role == PATH_TEST || path_role(path, NULL, NULL) == PATH_CODE);
}

static struct definition_site place_near(const char *path, const struct fix_file *home)
{
	int common = span_common_prefix(span_of(path), span_of(home->edit.old.path)), folders = 0;

	for (const char *at = path + common; *at; at++)
		folders += *at == '/';
	return (struct definition_site){ path, home->before.commit, 2 * common - folders };
}

static void take_nearest(struct search *search, place_vec *places, size_t count,
			 const struct fix_file *home)
{
	vec_sort(places, nearest_first);
	vec_each (place, places) {
		if (count && search->places.len < MAX_PLACES &&
		    is_wanted(search, place->path, home)) {
			vec_push(&search->places, *place);
			count--;
		}
	}
	vec_release(places);
}

static bool still_exists(struct past *past, path_no path)
{
	change_no newest = NONE;

	vec_each (change, past_log(past, path))
		if (newest == NONE ||
		    history_newer(past->history, history_change(past->history, *change)->commit,
				  history_change(past->history, newest)->commit))
			newest = *change;
	return newest != NONE && !oid_is_zero(&history_change(past->history, newest)->blob);
}

static void add_files_named_like(struct search *search, uint32_t stem, const struct fix_file *home)
{
	struct inquiry *inquiry = search->fix->inquiry;
	place_vec places = { 0 };
	u32_vec paths = { 0 };

	if (search->places.len < MAX_PLACES)
		history_paths_named(&paths, inquiry->history, stem);
	vec_each (path, &paths)
		if (still_exists(inquiry->past, *path))
			vec_push(&places, place_near(history_path(inquiry->history, *path), home));
	take_nearest(search, &places, MAX_SAME_NAME, home);
	vec_release(&paths);
}

static void add_named_by_keys(struct search *search, const struct fix_file *home)
{
	u32_vec stems = { 0 };

	vec_each (key, &search->sought) {
		vec_push(&stems, key->word);
		word_add_parts(&stems, key->text);
	}
	vec_each (stem, &stems)
		add_files_named_like(search, *stem, home);
	vec_release(&stems);
}

/* The last word of `#include "net/route.h"`, `import a.b.Route;` or `use net::route;`. */
static void add_imported(struct search *search, const struct fix_file *home)
{
	const struct text *text = home->edit.old.text;

	for (uint32_t i = MIN(text->lines, 200); i--;) {
		struct span line = text_line(text, i), word, last = { 0 };

		if (!span_skip(&line, "#include") && !span_skip(&line, "import ") &&
		    !span_skip(&line, "from ") && !span_skip(&line, "use "))
			continue;
		while (word_next(&word, &line))
			if (word.at[-1] != '.' || word.len > 3)
				last = word;
		if (last.len)
			add_files_named_like(search, word_hash(last), home);
	}
}

static void add_neighbours(struct search *search, const struct fix_file *home)
{
	struct inquiry *inquiry = search->fix->inquiry;
	const char *own = home->edit.old.path, *slash = strrchr(own, '/');
	GString *path = g_string_new_len(own, slash ? slash + 1 - own : 0);
	size_t folder = path->len;
	place_vec places = { 0 };
	GBytes *listing = reader_listing(&inquiry->reader, home->before.commit, path->str);
	struct tree_entry entry;

	for (struct span rest = listing ? span_of_bytes(listing) : span_of("");
	     tree_next(&entry, &rest, inquiry->repo->git->oid_width);) {
		g_string_append_len(g_string_truncate(path, folder), entry.name.at, entry.name.len);
		if (entry.kind == ENTRY_FILE)
			vec_push(
				&places,
				place_near(g_string_chunk_insert(inquiry->paths, path->str), home));
	}
	take_nearest(search, &places, MAX_NEIGHBOURS, home);
	g_bytes_unref(listing);
	g_string_free(path, TRUE);
}

static void add_lines(struct fix_features *fix, const struct traced_file *file,
		      struct line_range lines, const struct key *key)
{
	lines.end = MIN(lines.end, lines.first + MAX_DEFINITION);
	for (uint32_t line = lines.first; line < lines.end; line++) {
		struct weighted_line weighted = {
			.file = NONE, .hunk = NONE, .key = key->word, .replacement = NONE
		};

		if (!line_is_meaningful(file, line))
			continue;
		weighted.weights[GROUP_DEFINITION] = key_weight(key) / range_len(lines);
		vec_push(&fix->starts, (struct start){ file, line, START_CONTEXT, NONE });
		vec_push(&fix->lines, weighted);
	}
}

static void search_file(struct search *search, const struct traced_file *file)
{
	size_t kept = 0;

	vec_each (key, &search->sought) {
		struct line_range lines;

		if (search->found < MAX_FOUND &&
		    definition_lines_of(&lines, file->text, file->outline, key->text)) {
			add_lines(search->fix, file, lines, key);
			search->found++;
		} else {
			search->sought.at[kept++] = *key;
		}
	}
	search->sought.len = search->found < MAX_FOUND ? kept : 0;
}

static void other_file_free(void *file)
{
	traced_file_release(file);
	g_free(file);
}

static void search_place(struct search *search, const struct definition_site *place)
{
	struct traced_file *file = g_new(struct traced_file, 1);

	g_ptr_array_add(search->fix->other_files, file);
	if (traced_file_read(file, &search->fix->inquiry->reader, place->parent, place->path,
			     NULL) == BUGBORN_OK)
		search_file(search, file);
}

static int weightiest_first(const void *first, const void *second)
{
	const struct key *a = first, *b = second;

	return key_weight(a) != key_weight(b) ? ORDER(key_weight(b), key_weight(a))
					      : ORDER(a->word, b->word);
}

static void choose_sought(struct search *search)
{
	vec_each (key, &search->fix->keys)
		if (key->text.len >= MIN_NAME && key->weights[KEY_SCOPE] == 0 &&
		    (key->is_called || key_is_compound(key) || g_ascii_isupper(key->text.at[0])))
			vec_push(&search->sought, *key);
	vec_sort(&search->sought, weightiest_first);
	search->sought.len = MIN(search->sought.len, MAX_SOUGHT);
}

void fix_add_definitions(struct fix_features *fix)
{
	struct search search = { fix };
	size_t homes = 0;

	fix->other_files = g_ptr_array_new_with_free_func(other_file_free);
	choose_sought(&search);
	vec_each (file, &fix->files)
		if (!file->is_minor && file->file->language)
			search_file(&search, &file->file->before);
	vec_each (file, &fix->files) {
		if (file->is_minor || !file->file->language || !search.sought.len ||
		    homes++ >= MAX_HOMES)
			continue;
		add_files_named_like(&search, word_hash(path_stem(file->file->edit.old.path)),
				     file->file);
		add_named_by_keys(&search, file->file);
		add_imported(&search, file->file);
		add_neighbours(&search, file->file);
	}
	for (size_t i = 0; i < search.places.len && search.sought.len; i++)
		search_place(&search, &search.places.at[i]);
	vec_release(&search.places);
	vec_release(&search.sought);
}
