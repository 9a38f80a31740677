#include "history/former_paths.h"

#include "base/hash.h"
#include "history/rename.h"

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

static path_no former_path(struct reader *reader, const struct change *addition)
{
	struct source source;
	struct edit edit;

	edit_from_parent(&edit, &source, reader, addition, 0, NULL);
	return source.path;
}

/* Read backwards, the commit adds the deleted file, and deletes those that it may have become. */
static GBytes *find_heir(struct reader *reader, const struct change *deletion)
{
	const struct history *history = reader->repo->history;
	const struct history_commit *commit = history_commit(history, deletion->commit);
	const char *path = history_path(history, deletion->path), *heir;
	edit_vec edits = { 0 };

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const struct change *change = history_change(history, commit->first_change + i);
		const char *added = history_path(history, change->path);

		if (is_addition(change))
			vec_push(&edits, (struct edit){ { added, change->blob }, { added } });
	}
	vec_push(&edits,
		 (struct edit){ { path }, { path, history_replaced_blob(history, deletion) } });
	edits_pair_renames(&edits, reader);
	heir = vec_last(&edits)->old.path;
	edits_release(&edits);
	return g_bytes_new(heir, strlen(heir) + 1);
}

/* The deleted path itself, if the file has no heir. */
static path_no later_path(struct reader *reader, const struct change *deletion)
{
	bugborn_repo *repo = reader->repo;
	const char *name = history_path(repo->history, deletion->path);
	uint64_t place = hash_mix(repo->git->ancestry_hash, hash_bytes(name, strlen(name)));
	struct lru_key key = cache_key_with(
		"heir 1", &history_commit(repo->history, deletion->commit)->id, place);
	GBytes *heir = cache_get(repo->cache, key);
	path_no path;

	if (!heir) {
		struct oid blob = history_replaced_blob(repo->history, deletion);
		struct text *text;

		/* A partial clone may get the file later, so its absence must not be remembered. */
		if (reader_text(&text, reader, name, &blob, NULL) != BUGBORN_OK)
			return NONE;
		text_unref(text);
		heir = find_heir(reader, deletion);
		if (!reader->unread)
			cache_put(repo->cache, key, heir);
	}
	path = history_find_path(repo->history, g_bytes_get_data(heir, NULL));
	g_bytes_unref(heir);
	return path;
}

void paths_add_other_names(u32_vec *paths, struct past *reachable, struct reader *reader)
{
	u32_vec_make_set(paths);
	for (size_t i = 0; i < paths->len; i++) {
		const u32_vec *log = past_log(reachable, paths->at[i]);

		vec_each (number, log) {
			const struct change *change = history_change(reachable->history, *number);

			if (is_addition(change))
				add_path(paths, former_path(reader, change));
			else if (oid_is_zero(&change->blob))
				add_path(paths, later_path(reader, change));
		}
	}
	u32_vec_make_set(paths);
}
