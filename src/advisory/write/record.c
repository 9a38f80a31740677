#include "advisory/write/record.h"

#include "advisory/read/yaml_tree.h"
#include "base/escape.h"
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

static bool has_name(const name_vec *names, const char *name)
{
	vec_each (known, names)
		if (strcmp(*known, name) == 0)
			return true;
	return false;
}

name_vec record_package_names(const bugborn_affected *affected)
{
	name_vec names = { 0 };

	if (affected->package.name)
		vec_push(&names, affected->package.name);
	vec_each (release, &affected->package.published) {
		const bugborn_verdict *verdict =
			release->tag ? verdict_named(&affected->tags, release->tag) : NULL;

		if (release->name && release->tag && !has_name(&names, release->name) &&
		    (!verdict || verdict->outcome != BUGBORN_CLEARED))
			vec_push(&names, release->name);
	}
	return names;
}

void record_releases(struct release_list *out, const bugborn_affected *affected, const char *name)
{
	const struct package *package = &affected->package;

	*out = (struct release_list){ scheme_of_ecosystem(package->ecosystem),
				      package_is_module(package) };
	vec_each (release, &package->published)
		if (release->name && (!name || strcmp(release->name, name) == 0))
			release_list_add(out, release);
	release_list_judge(out, affected);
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
