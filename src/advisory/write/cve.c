#include "advisory/write/cve.h"

#include "advisory/write/record.h"
#include "base/escape.h"

/* The schema's limit for a file's name. */
enum {
	MAX_PATH_LENGTH = 1024
};

static const char *const statuses[] = {
	[BUGBORN_CLEARED] = "unaffected",
	[BUGBORN_POSSIBLY_AFFECTED] = "unknown",
	[BUGBORN_AFFECTED] = "affected",
};

/* Commits */

struct commit_status {
	const struct range_event *event;
	bugborn_outcome outcome;
};

static int oldest_first(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
	return ORDER(((const struct commit_status *)a)->event->clock,
		     ((const struct commit_status *)b)->event->clock);
}

static const struct range_event *event_at(const event_vec *events, const char *commit)
{
	vec_each (event, events)
		if (strcmp(event->commit, commit) == 0)
			return event;
	return NULL;
}

/* The events of the best estimate, among those of all that is not cleared. */
static json_t *changes_of(const bugborn_affected *affected)
{
	bool from_zero = record_starts_at_zero(affected);
	VEC(struct commit_status) all = { 0 };
	json_t *changes = json_array();

	vec_each (event, &affected->events) {
		const struct range_event *wider =
			event_at(&affected->possible_events, event->commit);
		bugborn_outcome below =
			wider && !wider->exposes ? BUGBORN_CLEARED : BUGBORN_POSSIBLY_AFFECTED;

		vec_push(&all, (struct commit_status){ event,
						       event->exposes ? BUGBORN_AFFECTED : below });
	}
	vec_each (event, &affected->possible_events)
		if (!event_at(&affected->events, event->commit) && !(from_zero && event->is_root))
			vec_push(&all, (struct commit_status){
					       event, event->exposes ? BUGBORN_POSSIBLY_AFFECTED
								     : BUGBORN_CLEARED });
	g_qsort_with_data(all.at, (gint)all.len, sizeof(*all.at), oldest_first, NULL);
	vec_each (change, &all)
		json_array_append_new(changes, json_pack("{s:s, s:s}", "at", change->event->commit,
							 "status", statuses[change->outcome]));
	vec_release(&all);
	return changes;
}

/* Make a version that starts at 0 change its status at each event. */
static void set_changes(json_t *version, const bugborn_affected *affected)
{
	json_t *changes = changes_of(affected);
	bugborn_outcome first =
		record_starts_at_zero(affected) ? BUGBORN_POSSIBLY_AFFECTED : BUGBORN_CLEARED;

	json_object_set_new(version, "status", json_string(statuses[first]));
	if (json_array_size(changes))
		json_object_set(version, "changes", changes);
	json_decref(changes);
}

/* Versions */

/* Insert a version for each step, modelled on `whole`, whose end the last one keeps. */
static void insert_steps(json_t *versions, size_t index, json_t *whole, const step_vec *steps)
{
	vec_each (step, steps) {
		json_t *version = json_copy(whole);

		json_object_set_new(version, "version",
				    escape_json(step->version ? step->version : "0"));
		json_object_set_new(version, "status", json_string(statuses[step->outcome]));
		if (step != vec_last(steps)) {
			json_object_del(version, "lessThanOrEqual");
			json_object_set_new(version, "lessThan", escape_json(step[1].version));
		}
		json_array_insert_new(versions, index++, version);
	}
}

static json_t *all_versions(const char *type)
{
	return json_pack("{s:s, s:s, s:s, s:s}", "version", "0", "lessThan", "*", "status",
			 statuses[BUGBORN_CLEARED], "versionType", type);
}

/* A new record */

static void add_releases(json_t *versions, const bugborn_affected *affected, const char *name)
{
	struct release_list releases;
	step_vec steps = { 0 };
	json_t *whole;
	const char *unjudged;

	record_releases(&releases, affected, name);
	release_list_steps(&steps, &releases, releases.all.len, BUGBORN_POSSIBLY_AFFECTED);
	unjudged = releases.all.len ? vec_last(&releases.all)->doubt_from : NULL;
	if (unjudged)
		vec_push(&steps, (struct version_step){ unjudged, BUGBORN_POSSIBLY_AFFECTED });
	whole = all_versions(scheme_type(releases.scheme));
	insert_steps(versions, json_array_size(versions), whole, &steps);
	json_decref(whole);
	vec_release(&steps);
	release_list_release(&releases);
}

static json_t *versions_of(const bugborn_affected *affected, const char *name)
{
	json_t *versions = json_pack("[o]", all_versions("git"));

	set_changes(json_array_get(versions, 0), affected);
	if (name)
		add_releases(versions, affected, name);
	return versions;
}

static json_t *files_of(const bugborn_affected *affected)
{
	json_t *files = NULL;

	vec_each (path, &affected->files) {
		if (strlen(*path) > MAX_PATH_LENGTH || !g_utf8_validate(*path, -1, NULL))
			continue;
		files = files ? files : json_array();
		json_array_append_new(files, json_string(*path));
	}
	return files;
}

/* Take the last folder or file off a URL, and return its name without ".git". */
static json_t *cut_name(char *url)
{
	char *slash;

	while ((slash = strrchr(url, '/'))) {
		*slash++ = '\0';
		if (g_str_has_suffix(slash, ".git"))
			slash[strlen(slash) - strlen(".git")] = '\0';
		if (*slash)
			return escape_json(slash);
	}
	return json_string("n/a");
}

static json_t *product_of(const bugborn_affected *affected, const char *url, const char *name)
{
	char *rest = g_strdup(url);
	json_t *product = cut_name(rest), *vendor = cut_name(rest);

	g_free(rest);
	return json_pack("{s:o, s:o, s:o*, s:o, s:o*, s:o}", "vendor", vendor, "product", product,
			 "packageName", name ? escape_json(name) : NULL, "repo", escape_json(url),
			 "programFiles", files_of(affected), "versions",
			 versions_of(affected, name));
}

json_t *cve_record(const bugborn_affected *affected, const bugborn_record_options *opts)
{
	name_vec names = record_package_names(affected);
	json_t *products = json_array();

	for (size_t i = 0; i < MAX(names.len, 1); i++)
		json_array_append_new(
			products, product_of(affected, opts->url, names.len ? names.at[i] : NULL));
	vec_release(&names);
	return json_pack("{s:o, s:o}", "affected", products, "x_bugborn",
			 record_provenance(affected));
}

/* Narrowing */

/* One that has changes already tells more than where the bug starts, and is left alone. */
static void narrow_commits(const struct git_range *range, const bugborn_affected *affected)
{
	if (!json_object_get(range->item, "changes"))
		set_changes(range->item, affected);
}

/* The end is set anew, since it may have been part of the text of the version, as in "< 1.2". */
static void narrow_versions(const struct version_span *span, const step_vec *steps)
{
	size_t index = index_in_list(span->list, span->item);

	if (!json_object_get(span->item, "lessThan") &&
	    !json_object_get(span->item, "lessThanOrEqual"))
		json_object_set_new(span->item, span->includes_end ? "lessThanOrEqual" : "lessThan",
				    escape_json(span->end ? span->end : "*"));
	if (!json_object_get(span->item, "versionType"))
		json_object_set_new(span->item, "versionType", json_string("custom"));
	insert_steps(span->list, index + 1, span->item, steps);
	json_array_remove(span->list, index);
}

static void sign(json_t *record, json_t *entry G_GNUC_UNUSED, const bugborn_affected *affected,
		 int64_t time G_GNUC_UNUSED)
{
	json_object_set_new(json_object_get(json_object_get(record, "containers"), "cna"),
			    "x_bugborn", record_provenance(affected));
}

const struct record_editor cve_editor = { narrow_commits, narrow_versions, sign,
					  BUGBORN_POSSIBLY_AFFECTED };
