#include "advisory/write/new_record.h"

#include "advisory/write/cve.h"
#include "advisory/write/osv.h"
#include "advisory/write/record.h"
#include "advisory/write/vex.h"
#include "base/error.h"
#include "git/remote.h"
#include "report/text.h"

char *bugborn_repo_url(const bugborn_repo *repo)
{
	return remote_of_repo(repo->git);
}

static bool is_plausible_fix(const bugborn_affected *affected)
{
	return strcmp(affected->answer->method, METHOD_GIVEN) == 0 ? affected->fix_meets_bug
								   : affected->files.len > 0;
}

static bugborn_status check_publishable(const bugborn_affected *affected,
					const bugborn_record_options *opts, bugborn_error *err)
{
	if (!opts->url)
		return error_fail(err, BUGBORN_EINVALID, "a record needs the repository's address");
	if (!affected->fix_is_head || is_plausible_fix(affected))
		return BUGBORN_OK;
	error_set(err, "no fix was named, and HEAD does not seem to be it");
	error_hint(err, "name the fix, as HEAD if that is it; if there is none yet, give --no-fix");
	return BUGBORN_EINVALID;
}

bugborn_status bugborn_affected_record(char **out, const bugborn_affected *affected,
				       bugborn_record_format format,
				       const bugborn_record_options *given, bugborn_error *err)
{
	static json_t *(*const writers[])(const bugborn_affected *,
					  const bugborn_record_options *) = {
		[BUGBORN_RECORD_OSV] = osv_record,
		[BUGBORN_RECORD_CVE] = cve_record,
		[BUGBORN_RECORD_VEX] = vex_record,
	};
	bugborn_record_options opts = record_options_read(given);
	bugborn_status status;
	json_t *record;

	*out = NULL;
	if ((size_t)format >= G_N_ELEMENTS(writers))
		return error_fail(err, BUGBORN_EINVALID, "unknown format %d of a record", format);
	status = check_publishable(affected, &opts, err);
	if (status != BUGBORN_OK)
		return status;
	record = writers[format](affected, &opts);
	*out = record_text(record, false);
	json_decref(record);
	return BUGBORN_OK;
}

char *record_address(bool *is_folder, const bugborn_repo *repo, const char *given,
		     const char *directory)
{
	char *url = given ? remote_public_url(given) : bugborn_repo_url(repo), *folder;

	*is_folder = !url;
	if (url)
		return url;
	folder = g_canonicalize_filename(directory ? directory : ".", NULL);
	url = g_filename_to_uri(folder, NULL, NULL);
	g_free(folder);
	return url;
}

GPtrArray *record_doubts(const bugborn_affected *affected)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	const bugborn_candidate *bug;

	for (size_t i = 0; (bug = bugborn_answer_inducing(affected->answer, i)); i++)
		if (bug->probability >= 0)
			g_ptr_array_add(lines,
					g_strdup_printf("%s %.*s (%d%%): %s", report_claim(bug),
							SHORT_HASH, bug->commit,
							report_percent(bug->probability),
							bug->subject));
	vec_each (copy, &affected->copies)
		if (copy->doubtful)
			g_ptr_array_add(lines,
					g_strdup_printf("%.*s %s only a part of the fix",
							SHORT_HASH, copy->commit,
							copy->reverts ? "takes back" : "brings"));
	if (!affected->package.name)
		g_ptr_array_add(
			lines,
			g_strdup(
				"no manifest spells out the name of the fixed package, so the record names none"));
	return lines;
}
