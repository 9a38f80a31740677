/* The tools that search history: old diffs and old messages. Texts are literal. */
#include "history/text_search.h"
#include "tools/call.h"
#include "tools/matches.h"

/* Diffs */

struct diff_search {
	struct tool_call *call;
	u32_vec files; /* A set of paths, which gains each file's earlier names. */
};

static void add_file(struct diff_search *search, path_no path)
{
	vec_push(&search->files, path);
	u32_vec_make_set(&search->files);
}

static void search_change(GString *out, struct diff_search *search, const struct change *change)
{
	struct tool_call *call = search->call;
	struct source source;
	struct edit edit;

	if (edit_from_parent(&edit, &source, &call->inquiry->reader, change, 0, NULL) !=
		    BUGBORN_OK ||
	    edit_load(&edit, &call->inquiry->reader, NULL) != BUGBORN_OK) {
		call->unreadable++;
	} else {
		struct file_matches matches = matches_begin(call, edit.new.path);

		matches.out = out;
		if (source.path != NONE && source.path != change->path)
			add_file(search, source.path);
		for (uint32_t i = 0; i < edit.hunk_count; i++) {
			matches_add_lines(&matches, "-", edit.old.text, edit.hunks[i].old);
			matches_add_lines(&matches, "+", edit.new.text, edit.hunks[i].new);
		}
		matches_end(&matches);
	}
	edit_release(&edit);
}

/* A merge is passed over: against its first parent it seems to make its branch's changes. */
static void search_commit(struct diff_search *search, commit_no commit)
{
	struct tool_call *call = search->call;
	const struct history_commit *entry = history_commit(call->inquiry->history, commit);
	GString *found;
	u32_vec changes = { 0 };

	call->unreadable += entry->gap != GAP_NONE;
	if (entry->gap || entry->parent_count > 1)
		return;
	/* Chosen first, or a rename would add its old name, whose deletion would match. */
	for (change_no i = entry->first_change; i < entry->first_change + entry->change_count; i++)
		if (u32_set_has(&search->files, history_change(call->inquiry->history, i)->path))
			vec_push(&changes, i);
	found = g_string_new("");
	vec_each (change, &changes)
		if (call_goes_on(call))
			search_change(found, search,
				      history_change(call->inquiry->history, *change));
	if (found->len) {
		view_commit(call->out, call->inquiry, commit);
		g_string_append_printf(call->out, "\n%s\n", found->str);
	}
	g_string_free(found, TRUE);
	vec_release(&changes);
}

/* A few files are read whole, under their earlier names too. */
static void search_files(struct diff_search *search)
{
	u32_vec commits = past_commits(search->call->inquiry->past);

	for (size_t i = 0; i < commits.len && call_goes_on(search->call); i++)
		search_commit(search, commits.at[i]);
	vec_release(&commits);
}

static bool view_text_change(const struct text_change *change, void *payload)
{
	struct tool_call *call = payload;
	struct file_matches matches = { 0 };

	view_commit(call->out, call->inquiry, change->commit);
	g_string_append_c(call->out, '\n');
	vec_each (match, &change->matches) {
		if (matches.path != match->path) {
			matches_end(&matches);
			matches = matches_begin(call, match->path);
		}
		matches_add(&matches, match->is_removed ? "-" : "+", match->line,
			    span_of(match->code));
	}
	matches_end(&matches);
	g_string_append_c(call->out, '\n');
	return call_goes_on(call);
}

bugborn_status tool_search_diffs(struct tool_call *call, bugborn_error *err)
{
	struct inquiry *inquiry = call->inquiry;
	struct diff_search search = { call };
	path_no file = history_find_path(inquiry->history, call->path);

	if (file != NONE && past_log(inquiry->past, file)->len)
		add_file(&search, file);
	vec_each (fixed, &inquiry->files)
		if (!*argument_string(call->arguments, "path"))
			add_file(&search,
				 history_find_path(inquiry->history, fixed->edit.old.path));
	call->met_path = search.files.len;
	if (search.files.len)
		search_files(&search);
	else
		call_search_history(call, view_text_change, call);
	vec_release(&search.files);
	return call_check_path(call, err);
}

/* Messages */

/* Takes over `message`. */
static bool has_words(char *message, char **words)
{
	while (*words && strcasestr(message, *words))
		words++;
	g_free(message);
	return !*words;
}

/* What was masked must not match, but masking is slow: the whole message is tried first. */
static bool message_has(const struct inquiry *inquiry, commit_no commit, char **words)
{
	const struct oid *id = &history_commit(inquiry->history, commit)->id;

	return has_words(git_message(inquiry->repo->git, id), words) &&
	       has_words(view_message(inquiry, commit), words);
}

bugborn_status tool_search_messages(struct tool_call *call, bugborn_error *err)
{
	const struct history *history = call->inquiry->history;
	char **words = g_strsplit(argument_string(call->arguments, "words"), " ", -1);
	u32_vec commits = past_commits(call->inquiry->past);

	for (size_t i = 0; i < commits.len && call_goes_on(call); i++) {
		commit_no commit = commits.at[i];

		call->unreadable += history_commit(history, commit)->gap != GAP_NONE;
		if (call_reaches_commit(call, commit) &&
		    message_has(call->inquiry, commit, words)) {
			view_commit(call->out, call->inquiry, commit);
			g_string_append_c(call->out, '\n');
		}
	}
	vec_release(&commits);
	g_strfreev(words);
	return call_check_path(call, err);
}
