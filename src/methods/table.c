/* Every method, and the public calls that reach them. */
#include "methods/method.h"

#include <math.h>

#include "base/error.h"
#include "base/query.h"
#include "methods/agent/agent.h"
#include "methods/auto/auto.h"
#include "methods/classic/classic.h"
#include "methods/llm4szz/llm4szz.h"
#include "methods/suspect/suspect.h"
#include "methods/tracevic/tracevic.h"
#include "trace/declared.h"
#include "trace/inquiry.h"

const struct method *const methods[] = {
	&method_auto,	  &method_b,	   &method_ag,	  &method_ma,	   &method_r,
	&method_l,	  &method_ra,	   &method_v,	  &method_a,	   &method_neural,
	&method_tracevic, &method_llm4szz, &method_agent, &method_suspect, NULL,
};

const struct method *method_named(const char *name)
{
	for (const struct method *const *method = methods; *method; method++)
		if (strcmp((*method)->name, name) == 0)
			return *method;
	return NULL;
}

const char *bugborn_method_name(size_t index)
{
	return index < G_N_ELEMENTS(methods) - 1 ? methods[index]->name : NULL;
}

const char *bugborn_method_summary(size_t index)
{
	return index < G_N_ELEMENTS(methods) - 1 ? methods[index]->summary : NULL;
}

static bugborn_status unknown_method(const char *name, bugborn_error *err)
{
	GString *names = g_string_new("");

	for (const struct method *const *method = methods; *method; method++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*method)->name);
	error_set(err, "there is no method '%s'", name);
	error_hint(err, "the methods are %s", names->str);
	g_string_free(names, TRUE);
	return BUGBORN_ENOTFOUND;
}

/* An identity has its model's checksum as 16 hexadecimal digits. */
static char **former_identities(const bugborn_method *method, const char *const *settings)
{
	const char *const *model =
		settings_get(settings, "model") ? NULL : method->kind->former_models;
	GStrvBuilder *identities = g_strv_builder_new();
	char **list;

	for (; model && *model; model++) {
		GRegex *checksum = g_regex_new("[0-9a-f]{16}", 0, 0, NULL);
		char *identity =
			g_regex_replace_literal(checksum, method->identity, -1, 0, *model, 0, NULL);

		g_strv_builder_add(identities, identity);
		g_free(identity);
		g_regex_unref(checksum);
	}
	list = g_strv_builder_end(identities);
	g_strv_builder_unref(identities);
	return list;
}

bugborn_status bugborn_method_open(bugborn_method **out, const char *name,
				   const char *const *settings, bugborn_error *err)
{
	bugborn_method method = { name ? method_named(name) : methods[0] };
	bugborn_status status = BUGBORN_OK;
	char *identity = NULL;

	*out = NULL;
	if (!method.kind)
		return unknown_method(name, err);
	for (const char *const *setting = settings; setting && *setting; setting++)
		if (!settings_lookup(method.kind->settings, *setting))
			return error_fail(err, BUGBORN_EINVALID, "method %s has no setting '%.*s'",
					  method.kind->name, (int)strcspn(*setting, "="), *setting);
	if (method.kind->open)
		status = method.kind->open(&method.state, &identity, settings, err);
	if (status == BUGBORN_OK) {
		method.identity = g_strjoin(" ", method.kind->name, identity, NULL);
		method.former_identities = former_identities(&method, settings);
		*out = g_memdup2(&method, sizeof(method));
	}
	g_free(identity);
	return status;
}

void bugborn_method_free(bugborn_method *method)
{
	if (!method)
		return;
	if (method->kind->close)
		method->kind->close(method->state);
	g_free(method->identity);
	g_strfreev(method->former_identities);
	g_free(method);
}

/* The ranking stays. */
static void withhold_weak_verdict(bugborn_answer *answer, double least)
{
	size_t sure = 0;

	if (!answer->inducing || least == 0)
		return;
	while (sure < answer->inducing && answer->candidates.at[sure].public.probability >= least)
		sure++;
	answer->inducing = sure;
	if (answer->candidates.at[0].public.probability < 0)
		answer_warn(answer, "unsure", "use the default method",
			    "method %s gives no probability, so none reaches %g", answer->method,
			    least);
	else if (!sure)
		answer_warn(
			answer, "unsure", NULL,
			"no commit is named: the likeliest, %.12s, has a probability of %.2f, below %g",
			answer->candidates.at[0].public.commit,
			floor(100 * answer->candidates.at[0].public.probability) / 100, least);
}

static void explain_silence(bugborn_answer *answer, bool has_files)
{
	if (!answer->inducing && !answer->warnings.len)
		answer_warn(answer, "nothing-to-trace", NULL, "%s",
			    answer->bad.commit ? "no commit that may be named changes code"
			    : has_files ? "no commit that may be named touched what the fix changes"
					: "the fix changes no file's content");
}

bugborn_status method_rank(const bugborn_method *method, struct inquiry *inquiry,
			   bugborn_error *err)
{
	if (inquiry->crash && !method->kind->takes_crashes) {
		error_set(err, "method %s needs a fix, and cannot start from a crash",
			  method->kind->name);
		error_hint(err, "the methods for a crash are suspect and agent");
		return BUGBORN_EINVALID;
	}
	return inquiry->files.len || inquiry->crash
		       ? method->kind->rank(method->state, inquiry, err)
		       : BUGBORN_OK;
}

static bugborn_status find(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			   const bugborn_query *query, bool is_blind, bugborn_error *err)
{
	struct inquiry *inquiry;
	bugborn_status status = inquiry_open(&inquiry, repo, query, method->kind->name, err);

	*out = NULL;
	if (status == BUGBORN_OK)
		status = method_rank(method, inquiry, err);
	if (status == BUGBORN_OK) {
		withhold_weak_verdict(inquiry->answer, inquiry->query->min_probability);
		if (!is_blind && !inquiry->crash)
			declared_add_causes(inquiry);
		*out = inquiry_take_answer(inquiry);
		explain_silence(*out, inquiry->files.len > 0);
	}
	inquiry_free(inquiry);
	return status;
}

bugborn_status bugborn_find(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			    const bugborn_query *query, bugborn_error *err)
{
	return find(out, repo, method, query, false, err);
}

bugborn_status bugborn_suspect(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
			       const bugborn_query *query, bugborn_error *err)
{
	bugborn_query crash = *query;

	crash.bad = crash.bad ? crash.bad : "HEAD";
	return find(out, repo, method, &crash, false, err);
}

bugborn_status method_find_blind(bugborn_answer **out, bugborn_repo *repo, bugborn_method *method,
				 const bugborn_query *query, bugborn_error *err)
{
	return find(out, repo, method, query, true, err);
}
