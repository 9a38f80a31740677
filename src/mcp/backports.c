#include "mcp/backports.h"

#include "backports/backports.h"
#include "report/backports.h"

const struct param backports_params[] = {
	{ "upstream", PARAM_STRING, "The branch that fixes come from, such as origin/main.",
	  .is_required = true },
	{ "onto", PARAM_STRING, "The branch that takes them; by default HEAD." },
	{ "verbose", PARAM_SWITCH, "Also list the unlikely and the present commits." },
	{ NULL },
};

static void write_plan(GString *out, const bugborn_backports *plan, bool is_verbose)
{
	const bugborn_warning *warning;

	report_backports_text(out, plan->report, is_verbose, false);
	for (size_t i = 0; (warning = bugborn_backports_warning(plan, i)); i++)
		g_string_append_printf(out, "warning: %s\n", warning->message);
}

bugborn_status mcp_backports(GString *out, bugborn_repo *repo, const json_t *arguments,
			     const bugborn_query *query, bugborn_error *err)
{
	bugborn_backports_options options = BUGBORN_BACKPORTS_OPTIONS_INIT;
	const char *onto = argument_string(arguments, "onto");
	bugborn_backports *plan = NULL;
	bugborn_method *method;
	bugborn_status status = bugborn_method_open(&method, NULL, NULL, err);

	options.onto = onto && *onto ? onto : NULL;
	options.canceled = query->canceled;
	options.payload = query->payload;
	if (status == BUGBORN_OK)
		status = bugborn_backports_find(
			&plan, repo, method, argument_string(arguments, "upstream"), &options, err);
	if (status == BUGBORN_OK)
		write_plan(out, plan, json_is_true(json_object_get(arguments, "verbose")));
	bugborn_backports_free(plan);
	bugborn_method_free(method);
	return status;
}
