#include "versions/lineage.h"

#include "history/rename.h"
#include "syntax/language.h"

/* Where a commit adds more files than this, only namesakes are tried as a deleted file's heir. */
enum {
	MAX_HEIRS = 200
};

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static void add_path(u32_vec *paths, path_no path)
{
	vec_each (known, paths)
		if (*known == path)
			return;
	if (path != NONE)
		vec_push(paths, path);
}

static bool is_addition(const struct change *change)
{
	return change->replaced == NONE && !oid_is_zero(&change->blob);
}

static path_no former_path(bugborn_repo *repo, const struct change *addition)
{
	struct source source;

	if (!history_commit(repo->history, addition->commit)->parent_count ||
	    change_source(&source, repo, addition, 0, NULL) != BUGBORN_OK)
		return NONE;
	return source.path;
}

static void add_heirs(u32_vec *paths, bugborn_repo *repo, const struct change *deletion)
{
	const struct history *history = repo->history;
	const struct history_commit *commit = history_commit(history, deletion->commit);
	const char *name = base_name(history_path(history, deletion->path));
	change_no first = commit->first_change, end = first + commit->change_count;
	size_t additions = 0;

	for (change_no number = first; number < end; number++)
		additions += is_addition(history_change(history, number));
	for (change_no number = first; number < end; number++) {
		const struct change *change = history_change(history, number);

		if (is_addition(change) &&
		    (additions <= MAX_HEIRS ||
		     strcmp(base_name(history_path(history, change->path)), name) == 0) &&
		    former_path(repo, change) == deletion->path)
			add_path(paths, change->path);
	}
}

void lineage_widen(u32_vec *paths, struct past *world)
{
	u32_vec_make_set(paths);
	for (size_t i = 0; i < paths->len; i++) {
		const u32_vec *log = past_log(world, paths->at[i]);

		vec_each (number, log) {
			const struct change *change = history_change(world->history, *number);

			if (is_addition(change))
				add_path(paths, former_path(world->repo, change));
			else if (oid_is_zero(&change->blob))
				add_heirs(paths, world->repo, change);
		}
	}
	u32_vec_make_set(paths);
}

static bool is_among(struct span word, const char *words)
{
	for (struct span rest = span_of(words); rest.len;) {
		struct span known = span_cut(&rest, ' ');

		if (known.len == word.len && g_ascii_strncasecmp(known.at, word.at, word.len) == 0)
			return true;
	}
	return false;
}

static bool is_test_name(const char *name)
{
	return g_str_has_prefix(name, "test_") || strstr(name, "_test.") ||
	       strstr(name, ".test.") || strstr(name, ".spec.") || strstr(name, "Test.");
}

bool path_is_ancillary(const char *path)
{
	const char *name = base_name(path), *dot = strrchr(name, '.');
	struct span rest = { path, name - path }, whole = span_of(name);

	while (rest.len)
		if (is_among(span_cut(&rest, '/'), "test tests t testsuite testdata __tests__ spec "
						   "doc docs documentation changelog.d changelogs"))
			return true;
	if (is_test_name(name))
		return true;
	return !language_of_path(path) && strcmp(name, "CMakeLists.txt") != 0 &&
	       (is_among(span_cut(&whole, '.'),
			 "news changes changelog release-notes history readme authors thanks") ||
		(dot && is_among(span_of(dot + 1), "md rst txt adoc pod texi")));
}
