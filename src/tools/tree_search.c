/* The tools that search whole trees for a literal text. A tree is finite, so no limit stops them.
 */
#include "git/tree.h"
#include "tools/call.h"
#include "tools/matches.h"

struct tree_search {
	struct tool_call *call;
	const char *text;
	file_visit *visit;
	void *payload;

	const char *folder;  /* Optional: only files in it are read. */
	GHashTable *lacking; /* Optional: blobs known not to hold the text. */
	bool is_over;
};

/* A new reference to the blob's text if it holds what is sought, or else NULL. */
static struct text *read_if_holding(struct tree_search *search, const struct oid *blob)
{
	struct text *text = NULL;
	GBytes *bytes;

	if (oid_is_zero(blob) || (search->lacking && g_hash_table_contains(search->lacking, blob)))
		return NULL;
	if (git_read(&bytes, search->call->inquiry->repo->git, blob, OBJECT_BLOB, NULL) !=
	    BUGBORN_OK) {
		search->call->unreadable++;
	} else {
		if (span_holds(span_of_bytes(bytes), search->text))
			text = text_new(g_bytes_ref(bytes));
		g_bytes_unref(bytes);
	}
	if (text && text_is_binary(text))
		g_clear_pointer(&text, text_unref);
	if (!text && search->lacking)
		g_hash_table_add(search->lacking, g_memdup2(blob, sizeof(*blob)));
	return text;
}

static void search_file(const char *path, const struct oid *none G_GNUC_UNUSED,
			const struct oid *blob, void *payload)
{
	struct tree_search *search = payload;
	struct text *text;

	if (search->is_over || !call_reaches(search->call, path) ||
	    (search->folder && !path_is_in(path, search->folder)) || !call_goes_on(search->call))
		return;
	text = read_if_holding(search, blob);
	if (text)
		search->is_over = !search->visit(path, text, search->payload);
	text_unref(text);
}

static bugborn_status search_tree(struct tree_search *search, commit_no commit, bugborn_error *err)
{
	struct inquiry *inquiry = search->call->inquiry;
	struct oid nothing = { { 0 } }, root;
	bugborn_status status = reader_folder(&root, &inquiry->reader, commit, "", err);

	search->is_over = false;
	if (status != BUGBORN_OK)
		return status;
	return tree_diff(inquiry->repo->git, &nothing, &root, ENTRY_FILE, search_file, search, err);
}

bugborn_status call_search_files(struct tool_call *call, const char *text, file_visit *visit,
				 void *payload, bugborn_error *err)
{
	struct tree_search search = { call, text, visit, payload };
	bugborn_status status = search_tree(&search, call->commit, err);

	return status == BUGBORN_OK ? call_check_path(call, err) : status;
}

static bool view_matches(const char *path, const struct text *text, void *payload)
{
	struct tool_call *call = payload;
	struct file_matches matches = matches_begin(call, path);

	matches_add_lines(&matches, "", text, (struct line_range){ 0, text->lines });
	matches_end(&matches);
	return true;
}

bugborn_status tool_grep(struct tool_call *call, bugborn_error *err)
{
	return call_search_files(call, argument_string(call->arguments, "text"), view_matches, call,
				 err);
}

/*
 * The first commit. One file that has the text is followed back to where it got it. If that
 * commit's parent has the text in another file, that one is followed, and so on. Only the last of
 * these trees is read to its end.
 */

struct descent {
	struct tree_search search;
	const char *found; /* The path at which the last search of a tree stopped. */
	bool is_cut;
};

static bool take_first(const char *path, const struct text *text G_GNUC_UNUSED, void *payload)
{
	struct descent *descent = payload;
	struct history *history = descent->search.call->inquiry->history;
	path_no known = history_find_path(history, path);

	descent->found = known == NONE ? NULL : history_path(history, known);
	descent->is_cut |= known == NONE;
	return false;
}

/* Any file of the commit that holds the text, best one beside `near`. False if there is none. */
static bool find_holder(struct source *out, struct descent *descent, commit_no commit,
			const char *near)
{
	struct inquiry *inquiry = descent->search.call->inquiry;
	char *folder = g_path_get_dirname(near);
	const char *folders[] = { folder, NULL };

	descent->found = NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(folders) && !descent->found; i++) {
		descent->search.folder = folders[i];
		descent->is_cut |= search_tree(&descent->search, commit, NULL) != BUGBORN_OK;
	}
	g_free(folder);
	if (!descent->found)
		return false;
	*out = (struct source){ commit, history_find_path(inquiry->history, descent->found) };
	reader_blob(&out->blob, &inquiry->reader, commit, descent->found, NULL);
	return true;
}

static bool blob_holds(struct tree_search *search, const struct oid *blob)
{
	struct text *text = read_if_holding(search, blob);

	text_unref(text);
	return text != NULL;
}

/* Where a parent of the change has the text: in the same file, or else in any. */
static bool step_back(struct source *out, struct descent *descent, const struct change *change)
{
	struct inquiry *inquiry = descent->search.call->inquiry;
	const struct history_commit *entry = history_commit(inquiry->history, change->commit);
	bool found = false;

	descent->is_cut |= entry->gap != GAP_NONE;
	for (uint32_t i = 0; i < entry->parent_count && !found; i++) {
		struct edit edit;

		found = edit_from_parent(&edit, out, &inquiry->reader, change, i, NULL) ==
				BUGBORN_OK &&
			out->path != NONE && blob_holds(&descent->search, &out->blob);
		edit_release(&edit);
	}
	for (uint32_t i = 0; i < entry->parent_count && !found; i++)
		found = find_holder(out, descent, history_parent(inquiry->history, entry, i),
				    history_path(inquiry->history, change->path));
	return found;
}

static const struct change *descend(struct descent *descent, struct source holder)
{
	struct tool_call *call = descent->search.call;
	const struct change *change = NULL;

	do {
		change_no origin =
			past_origin(call->inquiry->past, holder.commit, holder.path, &holder.blob);

		descent->is_cut |= origin == NONE;
		if (origin == NONE)
			break;
		change = history_change(call->inquiry->history, origin);
	} while (call_goes_on(call) && step_back(&holder, descent, change));
	return change;
}

static bool keep_oldest(const struct text_change *change, void *payload)
{
	change_no *oldest = payload;

	vec_each (match, &change->matches)
		if (!match->is_removed)
			*oldest = match->change;
	return true;
}

/* For a text that is gone there is nothing to follow, so all diffs are searched. */
static const struct change *search_all_diffs(struct tool_call *call)
{
	change_no oldest = NONE;

	call_search_history(call, keep_oldest, &oldest);
	return oldest == NONE ? NULL : history_change(call->inquiry->history, oldest);
}

static void view_first(struct descent *descent, const struct change *change)
{
	struct tool_call *call = descent->search.call;
	struct text *text = read_if_holding(&descent->search, &change->blob);

	view_commit(call->out, call->inquiry, change->commit);
	g_string_append_c(call->out, '\n');
	if (text)
		view_matches(history_path(call->inquiry->history, change->path), text, call);
	text_unref(text);
}

bugborn_status tool_first_commit(struct tool_call *call, bugborn_error *err)
{
	const struct inquiry *inquiry = call->inquiry;
	struct descent descent = {
		{ call, argument_string(call->arguments, "text"), take_first, &descent,
		  .lacking = g_hash_table_new_full(oid_hash, oid_equal, g_free, NULL) }
	};
	const char *near = inquiry->files.len ? inquiry->files.at[0].before.path : "";
	const struct change *first;
	struct source holder;

	if (find_holder(&holder, &descent, call->commit, near)) {
		first = descend(&descent, holder);
	} else {
		first = search_all_diffs(call);
		g_string_append(call->out, first ? "[the text was removed later]\n" : "");
	}
	if (first)
		view_first(&descent, first);
	g_string_append(call->out, descent.is_cut ? CUT_NOTE : "");
	g_hash_table_unref(descent.search.lacking);
	return call_check_path(call, err);
}
