#include "advisory/write/record.h"

#include "advisory/read/yaml_tree.h"
#include "advisory/write/cve.h"
#include "advisory/write/osv.h"
#include "advisory/write/vex.h"
#include "base/error.h"
#include "base/escape.h"
#include "git/remote.h"
#include "report/json.h"
#include "report/text.h"

bugborn_record_options record_options_read(const bugborn_record_options *given)
{
	bugborn_record_options opts =
		given ? *given : (bugborn_record_options)BUGBORN_RECORD_OPTIONS_INIT;

	if (opts.time < 0)
		opts.time = g_get_real_time() / G_USEC_PER_SEC;
	return opts;
}

json_t *record_id(const bugborn_affected *affected, const bugborn_record_options *opts)
{
	const bugborn_answer *answer = affected->answer;
	const char *commit = answer->fixes.len ? answer->fixes.at[0].commit
					       : answer->candidates.at[0].public.commit;

	if (opts->id)
		return escape_json(opts->id);
	return json_sprintf("x_BUGBORN-%.*s", SHORT_HASH, commit ? commit : "uncommitted");
}

static json_t *probability_of(double probability)
{
	return probability < 0 ? NULL : report_json_number(probability);
}

json_t *record_provenance(const bugborn_affected *affected)
{
	json_t *commits = json_array(), *tags = json_array();
	const bugborn_candidate *bug;

	for (size_t i = 0; (bug = bugborn_answer_inducing(affected->answer, i)); i++)
		json_array_append_new(commits,
				      json_pack("{s:s, s:o*}", "commit", bug->commit, "probability",
						probability_of(bug->probability)));
	vec_each (tag, &affected->tags)
		if (tag->outcome == BUGBORN_POSSIBLY_AFFECTED)
			json_array_append_new(tags, json_pack("{s:o, s:o*}", "name",
							      escape_json(tag->name), "probability",
							      probability_of(tag->probability)));
	return json_pack("{s:s, s:o, s:o?, s:o}", "method", affected->answer->method, "inducing",
			 commits, "risk", probability_of(affected->risk), "possibly_affected",
			 tags);
}

void record_releases(struct release_list *out, const bugborn_affected *affected)
{
	ref_vec tags = { 0 };

	vec_each (tag, &affected->tags)
		vec_push(&tags, (struct ref){ tag->name, NONE, true });
	vec_each (name, &affected->unjudged_tags)
		vec_push(&tags, (struct ref){ *name, NONE, true });
	release_list_init(out, scheme_of_ecosystem(affected->package.ecosystem), &tags,
			  &affected->package);
	release_list_judge(out, affected);
	vec_release(&tags);
}

bool record_starts_at_zero(const bugborn_affected *affected)
{
	bool opens = false, opens_at_root = false;

	vec_each (event, &affected->possible_events) {
		opens |= event->exposes;
		opens_at_root |= event->exposes && event->is_root;
	}
	vec_each (tag, &affected->tags)
		opens_at_root &= tag->fixed || tag->outcome != BUGBORN_CLEARED;
	return !opens || opens_at_root;
}

/* With no more digits than the numbers of a record that was read need. */
void record_append_json(GString *out, const json_t *record)
{
	const size_t flags = JSON_INDENT(2) | JSON_ENSURE_ASCII;
	char *text = json_dumps(record, flags | JSON_REAL_PRECISION(15));
	json_t *reread = json_loads(text, JSON_ALLOW_NUL, NULL);

	if (!json_equal(record, reread)) {
		free(text);
		text = json_dumps(record, flags);
	}
	g_string_append_printf(out, "%s\n", text);
	json_decref(reread);
	free(text);
}

char *record_text(const json_t *record, bool as_yaml)
{
	GString *out = g_string_new("");

	(as_yaml ? yaml_tree_write : record_append_json)(out, record);
	return g_string_free(out, FALSE);
}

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
