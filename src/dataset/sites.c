#include "dataset/sites.h"

#include "history/former_paths.h"

/* Tests and documents change with a fix, but the bug was not in them. */
static bool may_hold_bug(const struct inquiry *fix, const struct fix_file *file)
{
	bool has_other = false;

	if (!role_is_ancillary(file->role))
		return true;
	vec_each (other, &fix->files)
		has_other |= !role_is_ancillary(other->role);
	return !has_other;
}

static void add_fix_starts(start_vec *out, const struct fix_file *file)
{
	starts_add_removed(out, file, true);
	for (uint32_t i = 0; i < file->edit.hunk_count; i++)
		if (!lines_hold_code(file->before.outline, file->edit.hunks[i].old) &&
		    lines_hold_code(file->after, file->edit.hunks[i].new))
			starts_add_anchors(out, file, i);
}

static void cited_file_free(void *file)
{
	traced_file_release(file);
	g_free(file);
}

/* NULL if it cannot be read, or is only a test of the fix. */
static const struct traced_file *cited_file(struct site_finder *finder, const char *path)
{
	struct inquiry *fix = finder->fix;
	struct traced_file *file;

	vec_each (own, &fix->files)
		if (g_str_equal(own->before.path, path))
			return may_hold_bug(fix, own) ? &own->before : NULL;
	if (fix->parts.at[0].parent == NONE)
		return NULL;
	file = g_new0(struct traced_file, 1);
	g_ptr_array_add(finder->cited_files, file);
	return traced_file_read(file, &fix->reader, fix->parts.at[0].parent, path, NULL) ==
			       BUGBORN_OK
		       ? file
		       : NULL;
}

static void add_cited_starts(start_vec *out, struct site_finder *finder,
			     const struct cited_lines *cited)
{
	const struct traced_file *file = cited_file(finder, cited->path);
	uint32_t end = file ? MIN(cited->first + cited->count, file->text->lines) : 0;

	for (uint32_t line = cited->first; line < end; line++)
		vec_push(out, (struct start){ file, line, START_CONTEXT, NONE });
}

void site_finder_open(struct site_finder *out, bugborn_repo *repo, const char *const *fixes,
		      const struct stored_answer *answer)
{
	/* The commit is known, so a chain need only reach as far as any method's does. */
	static const struct trace_policy policy = { { LINE_RESPACED | LINE_MOVED | LINE_REFACTORED |
							      LINE_CHANGED | LINE_CARRIED,
						      0.75, 0.5, .reads_sparingly = true } };
	start_vec starts = { 0 };

	*out = (struct site_finder){ BUGBORN_QUERY_INIT,
				     .cited_files =
					     g_ptr_array_new_with_free_func(cited_file_free) };
	out->query.fixes = fixes;
	if (inquiry_open(&out->fix, repo, &out->query, "dataset", NULL) != BUGBORN_OK)
		return;
	vec_each (file, &out->fix->files)
		if (may_hold_bug(out->fix, file))
			add_fix_starts(&starts, file);
	vec_each (cited, &answer->cited)
		add_cited_starts(&starts, out, cited);
	starts_make_distinct(&starts);
	chains_trace(&out->chains, out->fix, &starts, &policy, NULL);
	vec_release(&starts);
}

void site_finder_release(struct site_finder *finder)
{
	vec_release(&finder->paths);
	chains_release(&finder->chains);
	g_ptr_array_unref(finder->cited_files);
	inquiry_free(finder->fix);
}

static void add_lines(site_vec *out, const struct site_finder *finder, commit_no commit,
		      enum basis basis)
{
	vec_each (chain, &finder->chains) {
		if ((chain->start.kind == START_REMOVED) != (basis == BASIS_CHANGED_LINE))
			continue;
		vec_each (step, &chain->steps)
			if (step->commit == commit)
				vec_push(out,
					 (struct bug_site){
						 history_change(finder->fix->history, step->change)
							 ->path,
						 step->line, basis });
	}
}

static void list_paths(struct site_finder *finder)
{
	struct inquiry *fix = finder->fix;

	vec_each (file, &fix->files) {
		path_no path = history_find_path(fix->history, file->before.path);

		if (path != NONE && may_hold_bug(fix, file))
			vec_push(&finder->paths, path);
	}
	paths_add_other_names(&finder->paths, fix->past, &fix->reader);
}

static void add_files(site_vec *out, struct site_finder *finder, commit_no commit)
{
	const struct history *history = finder->fix->history;
	const struct history_commit *entry = history_commit(history, commit);
	size_t before = out->len, code_files = 0;
	path_no code = NONE;

	if (!finder->paths.len)
		list_paths(finder);
	for (uint32_t i = 0; i < entry->change_count; i++) {
		path_no path = history_change(history, entry->first_change + i)->path;

		if (u32_set_has(&finder->paths, path))
			vec_push(out, (struct bug_site){ path, NONE, BASIS_FILE });
		if (!path_is_ancillary(history_path(history, path))) {
			code = path;
			code_files++;
		}
	}
	if (out->len == before && code_files == 1)
		vec_push(out, (struct bug_site){ code, NONE, BASIS_FILE });
}

void site_finder_locate(site_vec *out, struct site_finder *finder, commit_no commit)
{
	size_t before = out->len;

	add_lines(out, finder, commit, BASIS_CHANGED_LINE);
	if (out->len == before)
		add_lines(out, finder, commit, BASIS_NEARBY_LINE);
	if (out->len == before && finder->fix)
		add_files(out, finder, commit);
	if (out->len == before)
		vec_push(out, (struct bug_site){ NONE, NONE, BASIS_COMMIT });
}
