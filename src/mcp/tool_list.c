#include "mcp/tool_list.h"

#include "base/error.h"
#include "base/escape.h"
#include "history/text_search.h"
#include "llm/schema.h"
#include "mcp/backports.h"
#include "mcp/page.h"
#include "methods/agent/agent.h"
#include "methods/suspect/suspect.h"
#include "report/affected.h"
#include "report/json.h"
#include "report/story.h"
#include "tools/tools.h"

enum {
	WHY_STEPS = 20
};

struct tool_request {
	const struct mcp_options *options;
	bugborn_repo *repo;
	bugborn_query query;
	GPtrArray *lists; /* Owns the query's lists, whose strings are the arguments'. */

	/* The result is one of these. */
	json_t *data;
	GString *text;
};

/* A tool that gives one of the program's own answers. A table ends with a NULL name. */
struct answer_tool {
	const char *name;
	const char *help;
	const struct param *params;
	bugborn_status (*run)(struct tool_request *request, const json_t *arguments,
			      bugborn_error *err);
};

/* As the library takes it; NULL if it is empty. */
static const char *const *list_argument(struct tool_request *request, const json_t *arguments,
					const char *name)
{
	const json_t *array = json_object_get(arguments, name);
	const char **list = g_new0(const char *, json_array_size(array) + 1);

	for (size_t i = 0; i < json_array_size(array); i++)
		list[i] = json_string_value(json_array_get(array, i));
	g_ptr_array_add(request->lists, list);
	return *list ? list : NULL;
}

/* NULL if it is empty, or if the tool has no such parameter. */
static const char *optional_string(const json_t *arguments, const char *name)
{
	const char *value = argument_string(arguments, name);

	return value && *value ? value : NULL;
}

static void read_query(struct tool_request *request, const json_t *arguments)
{
	bugborn_query *query = &request->query;

	query->fixes = list_argument(request, arguments, "fix");
	query->staged = json_is_true(json_object_get(arguments, "staged"));
	query->worktree = json_is_true(json_object_get(arguments, "worktree"));
	query->good = list_argument(request, arguments, "good");
	query->paths = list_argument(request, arguments, "paths");
	query->patch = optional_string(arguments, "patch");
	query->patch_size = query->patch ? strlen(query->patch) : 0;
	query->message = optional_string(arguments, "message");
	query->vulnerability = json_is_true(json_object_get(arguments, "vulnerability"));
	query->exclude = list_argument(request, arguments, "exclude");
	query->report = optional_string(arguments, "report");
}

static bugborn_status run_find(struct tool_request *request, const json_t *arguments,
			       bugborn_error *err)
{
	bugborn_answer *answer;
	bugborn_status status;

	read_query(request, arguments);
	if (argument_number(arguments, "top"))
		request->query.top = argument_number(arguments, "top");
	status = bugborn_find(&answer, request->repo, request->options->method, &request->query,
			      err);
	if (status == BUGBORN_OK)
		request->data = report_json(answer);
	bugborn_answer_free(answer);
	return status;
}

/* The history tools must look from the same place as the briefing does. */
static void ask_assistant(GString *out, const json_t *arguments, const bugborn_query *query)
{
	g_string_append(out, "\n\nWhich commit introduced the bug? Give bugborn's history tools ");
	if (query->staged || query->worktree || query->patch) {
		g_string_append(out, "\"staged\": true");
	} else if (query->fixes) {
		char *fixes = json_dumps(json_object_get(arguments, "fix"), 0);

		g_string_append_printf(out, "\"fix\": %s", fixes);
		free(fixes);
	} else {
		g_string_append(out, "\"fix\": [\"HEAD\"]");
	}
	g_string_append(out, ". Answer with the commit's hash and subject, how likely it is, the "
			     "next likeliest commit, and how the bug arose.");
}

/* The assistant is the model here, so the default method ranks, whichever serves `find`. */
static bugborn_status run_briefing(struct tool_request *request, const json_t *arguments,
				   bugborn_error *err)
{
	bugborn_method *ranker = request->options->method, *opened = NULL;
	bugborn_status status = BUGBORN_OK;

	read_query(request, arguments);
	if (ranker->kind != methods[0])
		status = bugborn_method_open(&opened, NULL, NULL, err);
	if (status == BUGBORN_OK)
		status = agent_brief(request->text, request->repo, opened ? opened : ranker,
				     &request->query, err);
	if (status == BUGBORN_OK)
		ask_assistant(request->text, arguments, &request->query);
	bugborn_method_free(opened);
	return status;
}

/* The server's method serves if it can start from a crash. */
static bugborn_status run_crash(struct tool_request *request, const json_t *arguments,
				const bugborn_bisect_options *bisect, bugborn_error *err)
{
	bugborn_method *method = request->options->method, *opened = NULL;
	bugborn_query *query = &request->query;
	bugborn_answer *answer = NULL;
	bugborn_status status = BUGBORN_OK;

	read_query(request, arguments);
	query->bad = optional_string(arguments, "bad");
	query->at = list_argument(request, arguments, "at");
	if (argument_number(arguments, "top"))
		query->top = argument_number(arguments, "top");
	if (!method->kind->takes_crashes || method->kind == methods[0])
		status = bugborn_method_open(&opened, method_suspect.name, NULL, err);
	method = opened ? opened : method;
	if (status == BUGBORN_OK)
		status = bisect ? bugborn_bisect(&answer, request->repo, method, query, bisect, err)
				: bugborn_suspect(&answer, request->repo, method, query, err);
	if (status == BUGBORN_OK)
		request->data = report_json(answer);
	bugborn_answer_free(answer);
	bugborn_method_free(opened);
	return status;
}

static bugborn_status run_suspect(struct tool_request *request, const json_t *arguments,
				  bugborn_error *err)
{
	return run_crash(request, arguments, NULL, err);
}

static bugborn_status run_bisect(struct tool_request *request, const json_t *arguments,
				 bugborn_error *err)
{
	bugborn_bisect_options options = BUGBORN_BISECT_OPTIONS_INIT;

	options.earliest_bad = optional_string(arguments, "earliest_bad");
	options.skip = list_argument(request, arguments, "skip");
	return run_crash(request, arguments, &options, err);
}

/* An assistant may be misled by what it reads, so it gets at no folder outside the served one. */
static bugborn_status confine_folders(const char **folders, struct tool_request *request,
				      bugborn_error *err)
{
	char *root = realpath(request->options->path, NULL);
	bugborn_status status = BUGBORN_OK;

	for (; folders && *folders && status == BUGBORN_OK; folders++) {
		char *joined = g_build_filename(request->options->path, *folders, NULL);
		char *real = realpath(g_path_is_absolute(*folders) ? *folders : joined, NULL);

		if (root && real && path_is_in(real, root)) {
			*folders = g_strdup(real);
			g_ptr_array_add(request->lists, (char *)*folders);
		} else {
			status = error_fail(err, BUGBORN_ENOTFOUND,
					    "there is no folder '%.200s' inside the served one",
					    *folders);
		}
		free(real);
		g_free(joined);
	}
	free(root);
	return status;
}

static bugborn_status run_affected(struct tool_request *request, const json_t *arguments,
				   bugborn_error *err)
{
	bugborn_affected_options options = BUGBORN_AFFECTED_OPTIONS_INIT;
	bugborn_affected *affected = NULL;
	bugborn_status status;

	options.introduced = list_argument(request, arguments, "introduced");
	options.tags = list_argument(request, arguments, "tags");
	options.trees = list_argument(request, arguments, "trees");
	options.base = optional_string(arguments, "base");
	if (argument_number(arguments, "risk_percent"))
		options.risk = argument_number(arguments, "risk_percent") / 100.0;
	read_query(request, arguments);

	status = confine_folders((const char **)options.trees, request, err);
	if (status == BUGBORN_OK)
		status = bugborn_affected_find(&affected, request->repo, request->options->method,
					       &request->query, &options, err);
	if (status == BUGBORN_OK)
		request->data = report_affected_json(affected);
	/* A reason for each of a thousand refs would fill a model's context. */
	if (!options.tags) {
		json_object_del(request->data, "tags");
		json_object_del(request->data, "branches");
	}
	bugborn_affected_free(affected);
	return status;
}

static bugborn_status run_backports(struct tool_request *request, const json_t *arguments,
				    bugborn_error *err)
{
	return mcp_backports(request->text, request->repo, arguments, &request->query, err);
}

static bugborn_status run_why(struct tool_request *request, const json_t *arguments,
			      bugborn_error *err)
{
	bugborn_why_options options = { optional_string(arguments, "rev"),
					json_is_true(json_object_get(arguments, "is_text")),
					argument_number(arguments, "top"), request->query.canceled,
					request->query.payload };
	bugborn_story *story;
	bugborn_status status;

	options.top = options.top ? options.top : WHY_STEPS;
	status = bugborn_why(&story, request->repo, argument_string(arguments, "subject"), &options,
			     err);
	if (status == BUGBORN_OK)
		request->data = report_story_json(story);
	bugborn_story_free(story);
	return status;
}

/* clang-format off */
#define FIX { "fix", PARAM_STRINGS, "The fix, as a git revision or a range such as main..topic, or several for its parts or copies; by default HEAD." }
#define VULNERABILITY { "vulnerability", PARAM_SWITCH, "Rank as security teams label: favour the flaw's origin." }

#define QUERY \
	FIX, \
	{ "staged", PARAM_SWITCH, "The fix is what is staged for the next commit." }, \
	{ "worktree", PARAM_SWITCH, "The fix is every change to tracked files, staged or not." }, \
	{ "patch", PARAM_STRING, "The fix is this unified diff against HEAD." }, \
	{ "message", PARAM_STRING, "The message of a fix that is not yet committed." }, \
	{ "report", PARAM_STRING, "The text of the bug's report or advisory." }, \
	VULNERABILITY, \
	{ "good", PARAM_STRINGS, "Revisions that are known not to have the bug." }, \
	{ "paths", PARAM_STRINGS, "Read only these files or folders of the fix." }, \
	{ "exclude", PARAM_STRINGS, "Commits that must not be named." }

#define CRASH \
	{ "report", PARAM_STRING, "The stack trace, sanitizer's report or compiler's error, as it was printed." }, \
	{ "at", PARAM_STRINGS, "Where it goes wrong, the innermost first: PATH, PATH:LINE, PATH:LINE-LINE, PATH:NAME, or the NAME of a function or class." }, \
	{ "bad", PARAM_STRING, "The revision that crashed; by default HEAD." }, \
	{ "good", PARAM_STRINGS, "Revisions that are known not to have the bug." }, \
	{ "top", PARAM_NUMBER, "How many candidates to list; by default 5." }

static const struct answer_tool answer_tools[] = {
	{ "find", "Name the commit that introduced the bug which a commit, the staged change or a patch fixes. Gives ranked candidates with probabilities and evidence.", (const struct param[]){
		QUERY,
		{ "top", PARAM_NUMBER, "How many candidates to list; by default 5." },
		{ NULL } }, run_find },
	{ "briefing", "Judge for yourself which commit introduced a bug: gives the fix with each line's history, find's candidates with their relevant hunks, and how to decide. Use it when find is less than 80% sure.", (const struct param[]){
		QUERY, { NULL } }, run_briefing },
	{ "affected", "List the tags and branches that carry the bug which a commit fixes, counting backports and reverts. One is cleared only if it is neither affected nor possibly affected.", (const struct param[]){
		QUERY,
		{ "introduced", PARAM_STRINGS, "The introducing commits, if known; by default what find names." },
		{ "tags", PARAM_STRINGS, "Judge only tags that match these shell patterns, and give the reason for each." },
		{ "trees", PARAM_STRINGS, "Folders inside the served one, such as vendored copies, to judge by their content." },
		{ "base", PARAM_STRING, "The release that those folders were made from, whose history they share." },
		{ "risk_percent", PARAM_NUMBER, "Also clear releases whose probability of having the bug is at most this many percent. That is a guess; leave it out unless the user asks." },
		{ NULL } }, run_affected },
	{ "suspect", "Before there is a fix: rank the commits that may have caused a crash or failure, with probabilities and evidence. Needs a report or a place.", (const struct param[]){
		CRASH,
		{ "exclude", PARAM_STRINGS, "Commits that must not be named." },
		{ NULL } }, run_suspect },
	{ "bisect", "Choose the commit to test next for a crash, suspects first. Test 'next' yourself, add it to good or skip or give it as earliest_bad, and ask again until there is a 'culprit'. Without good and bad, it reads a running git bisect.", (const struct param[]){
		CRASH,
		{ "earliest_bad", PARAM_STRING, "The last commit that failed a test." },
		{ "skip", PARAM_STRINGS, "Commits that cannot be tested." },
		{ NULL } }, run_bisect },
	{ "why", "The story of a line, a function or a text: the commits that changed it, newest first, through moves and reformatting, each with its first release.", (const struct param[]){
		{ "subject", PARAM_STRING, "PATH:LINE, PATH:LINE-LINE, PATH:FUNCTION, or a text to look for in all diffs.", true },
		{ "is_text", PARAM_SWITCH, "The subject is a text, though it looks like a place." },
		{ "rev", PARAM_STRING, "The revision to look back from; by default HEAD." },
		{ "top", PARAM_NUMBER, "How many steps to list; by default 20." },
		{ NULL } }, run_why },
	{ "backports", "List the upstream fixes that a stable branch needs, tagged or not, with their follow-ups, whether each applies, and its prerequisites. Changes nothing.", backports_params, run_backports },
	{ NULL },
};

/* Each history tool takes these as well, to say whose past it reads. */
static const struct param vantage[] = {
	{ "fix", PARAM_STRINGS, "The fix that is being judged, as a git revision: only its ancestors can be seen, with messages masked. Without it, any commit can." },
	{ "staged", PARAM_SWITCH, "The fix that is being judged is not committed yet." },
	{ NULL },
};
/* clang-format on */

static const struct answer_tool *answer_tool_named(const char *name)
{
	for (const struct answer_tool *tool = answer_tools; tool->name; tool++)
		if (g_str_equal(tool->name, name))
			return tool;
	return NULL;
}

bool tool_list_has(const char *name)
{
	return answer_tool_named(name) || tool_named(name);
}

/* Listing */

static void add_params(json_t *schema, const struct param *params)
{
	for (const struct param *param = params; param && param->name; param++) {
		json_t *bounded = param_schema(param),
		       *property = schema_for_server(bounded, false);

		json_object_set_new(property, "description", json_string(param->help));
		json_object_set_new(json_object_get(schema, "properties"), param->name, property);
		if (param->is_required)
			json_array_append_new(json_object_get(schema, "required"),
					      json_string(param->name));
		json_decref(bounded);
	}
}

static json_t *entry_new(const char *name, const char *help, const struct param *params,
			 const struct param *more)
{
	json_t *schema = schema_object(NULL, NULL);

	add_params(schema, params);
	add_params(schema, more);
	return json_pack("{ss ss so s{sb}}", "name", name, "description", help, "inputSchema",
			 schema, "annotations", "readOnlyHint", true);
}

json_t *tool_list_json(void)
{
	json_t *list = json_array();

	for (const struct answer_tool *tool = answer_tools; tool->name; tool++)
		json_array_append_new(list, entry_new(tool->name, tool->help, tool->params, NULL));
	for (const struct tool *tool = history_tools; tool->name; tool++)
		json_array_append_new(list,
				      entry_new(tool->name, tool->help, tool->params, vantage));
	return list;
}

/* Calling */

static bugborn_status run_answer_tool(struct tool_request *request, const struct answer_tool *tool,
				      const json_t *given, bugborn_error *err)
{
	json_t *arguments;
	bugborn_status status = params_read(&arguments, tool->params, given, err);

	if (status == BUGBORN_OK)
		status = tool->run(request, arguments, err);
	if (request->data)
		page_fit(request->data);
	else if (tool->run != run_briefing) /* That has a budget of its own. */
		page_fit_text(request->text);
	json_decref(arguments);
	return status;
}

/* Without a fix the tools see HEAD's past, and that of the commit which is asked about. */
static bugborn_status open_vantage(struct inquiry **out, struct tool_request *request,
				   const char *asked, bugborn_error *err)
{
	bugborn_query *query = &request->query;
	commit_no tips[2];
	bugborn_status status;
	size_t count = 1;

	if (query->fixes || query->staged)
		return inquiry_open(out, request->repo, query, "tools", err);
	status = repo_commit(&tips[0], request->repo, "HEAD", query, err);
	if (status != BUGBORN_OK)
		return status;
	if (asked && repo_commit(&tips[1], request->repo, asked, query, NULL) == BUGBORN_OK)
		count++;
	*out = tools_browse(request->repo, query, tips, count);
	return BUGBORN_OK;
}

/* The tools know only hashes. A name for a commit that they may not see is left to fail. */
static void spell_as_hash(json_t *arguments, const struct inquiry *inquiry)
{
	const char *name = optional_string(arguments, "commit");
	struct oid id;

	if (name && git_resolve(&id, inquiry->repo->git, name, NULL) == BUGBORN_OK &&
	    past_has(inquiry->past, history_find_commit(inquiry->history, &id)))
		json_object_set_new(arguments, "commit", json_string(oid_hex(&id).digits));
}

static bugborn_status run_tool(struct tool_request *request, const struct tool *tool,
			       const json_t *given, bugborn_error *err)
{
	json_t *own = json_deep_copy(given), *shared = json_object(), *place = NULL;
	struct inquiry *inquiry = NULL;
	bugborn_status status;

	for (const struct param *param = vantage; param->name; param++) {
		json_object_set(shared, param->name, json_object_get(own, param->name));
		json_object_del(own, param->name);
	}
	status = params_read(&place, vantage, shared, err);
	if (status != BUGBORN_OK)
		goto done;
	request->query.fixes = list_argument(request, place, "fix");
	request->query.staged = json_is_true(json_object_get(place, "staged"));
	status = open_vantage(&inquiry, request, optional_string(own, "commit"), err);
	if (status != BUGBORN_OK)
		goto done;
	spell_as_hash(own, inquiry);
	status = tool_run(request->text, tool, inquiry, own, PAGE_TOKENS, err);
done:
	inquiry_free(inquiry);
	json_decref(place);
	json_decref(shared);
	json_decref(own);
	return status;
}

static bool is_canceled(void *flag)
{
	return g_atomic_int_get((gint *)flag);
}

static json_t *result_new(struct tool_request *request, bugborn_status status,
			  const bugborn_error *err)
{
	if (status != BUGBORN_OK)
		g_string_printf(request->text, "%s%s%s", err->message, *err->hint ? "\nhint: " : "",
				err->hint);
	else if (request->data) /* For clients that read only text. */
		report_json_line(request->text, request->data);
	return json_pack("{s[{ss so}] so* sb}", "content", "type", "text", "text",
			 escape_json(request->text->str), "structuredContent", request->data,
			 "isError", status != BUGBORN_OK);
}

json_t *tool_list_call(const struct mcp_options *options, const char *name, const json_t *arguments,
		       gint *canceled)
{
	struct tool_request request = { options, NULL, BUGBORN_QUERY_INIT,
					g_ptr_array_new_with_free_func(g_free),
					.text = g_string_new("") };
	const struct answer_tool *tool = answer_tool_named(name);
	bugborn_error err = { 0 };
	bugborn_status status =
		bugborn_repo_open(&request.repo, options->path, &options->repo, &err);
	json_t *result;

	request.query.canceled = is_canceled;
	request.query.payload = canceled;
	if (status == BUGBORN_OK)
		status = tool ? run_answer_tool(&request, tool, arguments, &err)
			      : run_tool(&request, tool_named(name), arguments, &err);
	result = result_new(&request, status, &err);
	bugborn_repo_free(request.repo);
	g_ptr_array_unref(request.lists);
	g_string_free(request.text, TRUE);
	return result;
}
