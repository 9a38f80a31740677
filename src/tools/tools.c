#include "llm/prompt.h"
#include "tools/call.h"

enum {
	MAX_PAGE = 1000,
	MAX_RENAMES = 20,
	SHORTEST_HASH = 4,
	FOOTER_TOKENS = 16,
};

/* clang-format off */
#define COMMIT { "commit", PARAM_STRING, "A revision; by default the fix's parent, or HEAD without a fix." }
#define FILE_PATH { "path", PARAM_STRING, "The file's path from the repository's root.", true }
#define PAGE { "page", PARAM_NUMBER, "Which page of a long result, from 1." }
#define FUNCTION { "function", PARAM_STRING, "Its name, or the number of a line in it.", true }
#define LINE { "line", PARAM_NUMBER, "The line's number at that commit, from 1.", true }
#define END { "end", PARAM_NUMBER, "The last line to show." }
#define TEXT { "text", PARAM_STRING, "Exact text within one line; no pattern.", true }
#define PLACE { "path", PARAM_STRING, "Search only this file or folder." }

const struct tool history_tools[] = {
	{ "show_commit", "A commit's message and diff; only a path's part, or the hunks that hold a text.", (const struct param[]){
		{ "commit", PARAM_STRING, "A revision.", true },
		{ "path", PARAM_STRING, "Show only this file or folder." },
		{ "text", PARAM_STRING, "Show only the changes around this exact text." },
		PAGE, { NULL } }, tool_show_commit },
	{ "show_function", "A whole function at a commit, as a diff against its parent's.", (const struct param[]){
		FILE_PATH, FUNCTION, COMMIT, PAGE, { NULL } }, tool_show_function },
	{ "read_file", "Lines of a file, or a folder's entries.", (const struct param[]){
		{ "path", PARAM_STRING, "A file or folder; by default the root." },
		{ "line", PARAM_NUMBER, "The first line to show, from 1." },
		END, COMMIT, PAGE, { NULL } }, tool_read_file },
	{ "blame", "Lines of a file, with the commits that last changed and first wrote them.", (const struct param[]){
		FILE_PATH, LINE, END, COMMIT, PAGE, { NULL } }, tool_blame },
	{ "line_history", "Each earlier form of one line, across renames and moves.", (const struct param[]){
		FILE_PATH, LINE, COMMIT, PAGE, { NULL } }, tool_line_history },
	{ "function_history", "Each change to a function, newest first.", (const struct param[]){
		FILE_PATH, FUNCTION, COMMIT, PAGE, { NULL } }, tool_function_history },
	{ "use_history", "Each call of a function or use of a field, under the commit that added it.", (const struct param[]){
		{ "name", PARAM_STRING, "One bare name.", true },
		PLACE, COMMIT, PAGE, { NULL } }, tool_use_history },
	{ "first_commit", "The commit that first brought a text into the tree, through any moves.", (const struct param[]){
		TEXT, PLACE, COMMIT, PAGE, { NULL } }, tool_first_commit },
	{ "search_diffs", "The commits that added or removed lines holding a text, in the fix's files or a path. In a folder it matches whole words.", (const struct param[]){
		TEXT,
		{ "path", PARAM_STRING, "A file, a folder, or . for all; by default the fix's files, or all without a fix." },
		PAGE, { NULL } }, tool_search_diffs },
	{ "search_messages", "The commits whose message has all these words; with only a path, its log.", (const struct param[]){
		{ "words", PARAM_STRING, "Words between spaces, in any case and order." },
		{ "path", PARAM_STRING, "Only commits that changed this file or folder." },
		PAGE, { NULL } }, tool_search_messages },
	{ "grep", "The lines that hold a text.", (const struct param[]){
		TEXT, PLACE, COMMIT, PAGE, { NULL } }, tool_grep },
	{ NULL },
};
/* clang-format on */

const struct tool *tool_named(const char *name)
{
	for (const struct tool *tool = history_tools; tool->name; tool++)
		if (g_str_equal(tool->name, name))
			return tool;
	return NULL;
}

/* Revisions */

/* Among ancestors alone: a later commit must not even make a short hash ambiguous. */
static commit_no ancestor_with_hash(const struct past *past, struct span digits)
{
	commit_no found = NONE;
	struct oid start;

	if (digits.len < SHORTEST_HASH || !oid_parse(&start, digits))
		return NONE;
	for (commit_no commit = 0; commit < past->end; commit++) {
		const struct oid *id = &history_commit(past->history, commit)->id;

		if (!past_has(past, commit) ||
		    memcmp(id->bytes, start.bytes, SHORTEST_HASH / 2) != 0 ||
		    g_ascii_strncasecmp(oid_hex(id).digits, digits.at, digits.len) != 0)
			continue;
		if (found != NONE)
			return NONE;
		found = commit;
	}
	return found;
}

static commit_no parent_of(const struct history *history, commit_no commit, guint64 index)
{
	const struct history_commit *entry = history_commit(history, commit);

	return index < entry->parent_count ? history_parent(history, entry, index) : NONE;
}

/* Follow suffixes such as "^", "^2" and "~3". */
static commit_no climb(const struct history *history, commit_no commit, const char *suffixes)
{
	while (commit != NONE && *suffixes) {
		char mark = *suffixes++;
		size_t digits = strspn(suffixes, "0123456789");
		guint64 number = digits ? g_ascii_strtoull(suffixes, NULL, 10) : 1;

		suffixes += digits;
		if (mark == '~')
			for (; number && commit != NONE; number--)
				commit = parent_of(history, commit, 0);
		else
			commit = mark == '^' ? parent_of(history, commit, number - 1) : NONE;
	}
	return commit;
}

static commit_no first_parent_of_fix(const struct inquiry *inquiry)
{
	vec_each (part, &inquiry->parts)
		if (part->parent != NONE)
			return part->parent;
	return NONE;
}

bugborn_status tools_resolve(commit_no *out, const struct inquiry *inquiry, const char *revision,
			     bugborn_error *err)
{
	struct span digits = { revision, strcspn(revision, "^~") };

	*out = digits.len ? ancestor_with_hash(inquiry->past, digits)
			  : first_parent_of_fix(inquiry);
	*out = climb(inquiry->history, *out, revision + digits.len);
	if (*out != NONE)
		return BUGBORN_OK;
	if (!*revision)
		return error_fail(err, BUGBORN_ENOTFOUND, "no history comes before this fix");
	error_set(err, "'%.100s' names no commit%s", revision,
		  inquiry->message ? " before the fix" : "");
	error_hint(err, "give a hash as the tools show it");
	return BUGBORN_ENOTFOUND;
}

struct inquiry *tools_browse(bugborn_repo *repo, const bugborn_query *query, const commit_no *tips,
			     size_t count)
{
	struct inquiry *inquiry = g_new(struct inquiry, 1);

	*inquiry = (struct inquiry){ repo,
				     repo->history,
				     g_memdup2(query, sizeof(*query)),
				     { repo },
				     past_new(repo, tips, count),
				     .paths = g_string_chunk_new(1024),
				     .answer = answer_new("browse", 0) };
	vec_push(&inquiry->parts, (struct fix_part){ .parent = tips[0] });
	return inquiry;
}

/* What tools share */

bool call_goes_on(struct tool_call *call)
{
	call->tokens += tokens_in(
		(struct span){ call->out->str + call->counted, call->out->len - call->counted });
	call->counted = call->out->len;
	/* Twice: counted in pieces, a text has a few more tokens than it has whole. */
	return call->tokens <= 2 * call->wanted && !query_is_canceled(call->inquiry->query);
}

bugborn_status call_read_file(struct traced_file *out, struct tool_call *call, bugborn_error *err)
{
	const struct history *history = call->inquiry->history;
	bugborn_status status =
		traced_file_read(out, &call->inquiry->reader, call->commit, call->path, err);

	if (status == BUGBORN_OK && oid_is_zero(&out->blob)) {
		error_set(err, "there is no file '%.200s' at %.*s", call->path, VIEW_HASH,
			  oid_hex(&history_commit(history, call->commit)->id).digits);
		error_hint(err, "grep finds where the code was; read_file lists a folder");
		status = BUGBORN_ENOTFOUND;
	}
	if (status == BUGBORN_OK && text_is_binary(out->text))
		status = error_fail(err, BUGBORN_EINVALID, "'%.200s' is binary", call->path);
	if (status != BUGBORN_OK)
		traced_file_release(out);
	return status;
}

bool call_reaches(struct tool_call *call, const char *path)
{
	bool is_in = path_is_in(path, call->path);

	call->met_path |= is_in;
	return is_in;
}

bugborn_status call_check_path(struct tool_call *call, bugborn_error *err)
{
	if (!*call->path || call->met_path || call->unreadable || !call_goes_on(call))
		return BUGBORN_OK;
	error_set(err, "there is no file or folder '%.200s' to search", call->path);
	error_hint(err, "give a path from the root, without wildcards; read_file lists a folder");
	return BUGBORN_ENOTFOUND;
}

bool call_reaches_commit(struct tool_call *call, commit_no commit)
{
	const struct history *history = call->inquiry->history;
	const struct history_commit *entry = history_commit(history, commit);

	for (uint32_t i = 0; i < entry->change_count && *call->path; i++) {
		const struct change *change = history_change(history, entry->first_change + i);

		if (call_reaches(call, history_path(history, change->path)))
			return true;
	}
	return !*call->path;
}

void call_search_history(struct tool_call *call, text_visit *visit, void *payload)
{
	struct inquiry *inquiry = call->inquiry;
	struct text_search search = {
		&inquiry->reader, inquiry->query, span_of(argument_string(call->arguments, "text")),
		call->path,	  visit,	  payload
	};
	u32_vec commits = past_commits(inquiry->past);
	size_t kept = 0;

	vec_each (commit, &commits)
		if (call_reaches_commit(call, *commit) ||
		    history_commit(inquiry->history, *commit)->gap)
			commits.at[kept++] = *commit;
	commits.len = kept;
	text_search_run(&search, &commits);
	call->unreadable += search.gaps;
	vec_release(&commits);
}

/* Running */

/* The name from which a file was last renamed, or NULL. */
static const char *former_name(struct inquiry *inquiry, const char *path)
{
	path_no known = history_find_path(inquiry->history, path);
	const char *name = NULL;

	if (known == NONE)
		return NULL;
	vec_each (number, past_log(inquiry->past, known)) {
		const struct change *change = history_change(inquiry->history, *number);
		struct edit edit;

		if (name || change->replaced != NONE || oid_is_zero(&change->blob))
			continue;
		if (edit_from_parent(&edit, NULL, &inquiry->reader, change, 0, NULL) ==
			    BUGBORN_OK &&
		    !g_str_equal(edit.old.path, path))
			name = edit.old.path;
		edit_release(&edit);
	}
	return name;
}

/* A model knows a file by its latest name. Returns `path` if the commit has it under none. */
static const char *name_at(struct inquiry *inquiry, commit_no commit, const char *path)
{
	const char *name = path;
	struct oid blob;

	for (int i = 0; i < MAX_RENAMES && name && *name; i++) {
		if (reader_blob(&blob, &inquiry->reader, commit, name, NULL) == BUGBORN_OK &&
		    !oid_is_zero(&blob))
			return name;
		name = former_name(inquiry, name);
	}
	return path;
}

static char *plain_path(const char *given)
{
	struct span path = span_trim(span_of(given));

	while (span_skip(&path, "./") || span_skip(&path, "/"))
		;
	while (path.len && path.at[path.len - 1] == '/')
		path.len--;
	return g_strndup(path.at, span_equal(path, span_of(".")) ? 0 : path.len);
}

static void view_page(GString *out, const struct tool_call *call, uint32_t page, size_t room)
{
	struct span rest = { call->out->str, call->out->len }, shown = { 0 };

	for (uint32_t i = 0; i < page; i++) {
		shown = tokens_head(rest, room);
		rest = (struct span){ rest.at + shown.len, rest.len - shown.len };
	}
	g_string_append_len(out, shown.at, shown.len);
	if (!shown.len)
		g_string_append(out, page > 1 ? "[there is no such page]\n" : "[nothing found]\n");
	else if (rest.len)
		g_string_append_printf(out, "%s[more on page %u]\n",
				       shown.at[shown.len - 1] == '\n' ? "" : "\n", page + 1);
}

static bugborn_status finish(struct tool_call *call, bugborn_error *err)
{
	if (query_is_canceled(call->inquiry->query))
		return error_fail(err, BUGBORN_ECANCELED, "stopped");
	if (call->unreadable)
		g_string_append_printf(call->out, "[%zu objects are missing or cut off]\n",
				       call->unreadable);
	return BUGBORN_OK;
}

bugborn_status tool_run(GString *out, const struct tool *tool, struct inquiry *inquiry,
			const json_t *arguments, size_t room, bugborn_error *err)
{
	json_t *checked;
	bugborn_status status = params_read(&checked, tool->params, arguments, err);
	struct tool_call call = { inquiry, checked };
	const char *commit = argument_string(checked, "commit");
	uint32_t page = CLAMP(argument_number(checked, "page"), 1, MAX_PAGE);
	char *path;

	if (status != BUGBORN_OK)
		return status;
	call.path = path = plain_path(argument_string(checked, "path"));
	call.out = g_string_new("");
	call.wanted = page * room;
	status = tools_resolve(&call.commit, inquiry, commit ? commit : "", err);
	if (status == BUGBORN_OK && commit)
		call.path = name_at(inquiry, call.commit, path);
	if (status == BUGBORN_OK)
		status = tool->run(&call, err);
	if (status == BUGBORN_OK)
		status = finish(&call, err);
	if (status == BUGBORN_OK)
		view_page(out, &call, page, room - FOOTER_TOKENS);
	g_string_free(call.out, TRUE);
	g_free(path);
	json_decref(checked);
	return status;
}
