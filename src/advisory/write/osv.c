#include "advisory/write/osv.h"

#include "advisory/write/purl.h"
#include "advisory/write/record.h"
#include "base/escape.h"
#include "report/text.h"

#define OSV_VERSION "1.7.0"

static json_t *event_of(bool exposes, const char *at)
{
	return json_pack("{s:o}", exposes ? "introduced" : "fixed", escape_json(at ? at : "0"));
}

static json_t *commit_events(const bugborn_affected *affected)
{
	bool from_zero = record_starts_at_zero(affected);
	json_t *events = json_array();

	if (from_zero)
		json_array_append_new(events, event_of(true, NULL));
	vec_each (event, &affected->possible_events)
		if (!(from_zero && event->is_root))
			json_array_append_new(events, event_of(event->exposes, event->commit));
	return events;
}

static json_t *version_events(const step_vec *steps)
{
	json_t *events = json_array();

	vec_each (step, steps)
		if (step->outcome || step->version)
			json_array_append_new(events, event_of(step->outcome, step->version));
	return events;
}

/* A new record */

static void add_version_range(json_t *ranges, const struct release_list *releases)
{
	step_vec steps = { 0 };
	json_t *events;

	release_list_steps(&steps, releases, releases->all.len, BUGBORN_AFFECTED);
	events = version_events(&steps);
	if (json_array_size(events))
		json_array_append_new(
			ranges,
			json_pack("{s:s, s:O}", "type",
				  releases->scheme == SCHEME_SEMVER ? "SEMVER" : "ECOSYSTEM",
				  "events", events));
	json_decref(events);
	vec_release(&steps);
}

static json_t *uncleared_tags(const bugborn_affected *affected)
{
	json_t *tags = json_array();

	vec_each (tag, &affected->tags)
		if (tag->outcome != BUGBORN_CLEARED)
			json_array_append_new(tags, escape_json(tag->name));
	return tags;
}

static json_t *uncleared_versions(const struct release_list *releases)
{
	json_t *versions = json_array();
	const char *last = NULL;

	vec_each (release, &releases->all) {
		if (release->verdict && release->outcome &&
		    g_strcmp0(last, release->version) != 0) {
			json_array_append_new(versions, escape_json(release->version));
			last = release->version;
		}
	}
	return versions;
}

/* Beside a package, "versions" are the package's own. Without one, for a NULL `name`, they are
 * tags. */
static json_t *entry_of(const bugborn_affected *affected, const char *url, const char *name)
{
	const char *ecosystem = affected->package.ecosystem;
	json_t *ranges = json_pack("[{s:s, s:o, s:o}]", "type", "GIT", "repo", escape_json(url),
				   "events", commit_events(affected));
	json_t *package = NULL, *versions;
	struct release_list releases;

	record_releases(&releases, affected, name);
	add_version_range(ranges, &releases);
	versions = name ? uncleared_versions(&releases) : uncleared_tags(affected);
	if (name)
		package = json_pack("{s:s, s:o, s:o*}", "ecosystem", ecosystem, "name",
				    escape_json(name), "purl", purl_of(ecosystem, name, NULL));
	release_list_release(&releases);
	return json_pack("{s:o*, s:o, s:o, s:{s:o}}", "package", package, "ranges", ranges,
			 "versions", versions, "database_specific", "bugborn",
			 record_provenance(affected));
}

static json_t *entries_of(const bugborn_affected *affected, const char *url)
{
	name_vec names = record_package_names(affected);
	json_t *entries = json_array();

	for (size_t i = 0; i < MAX(names.len, 1); i++)
		json_array_append_new(entries,
				      entry_of(affected, url, names.len ? names.at[i] : NULL));
	vec_release(&names);
	return entries;
}

json_t *osv_record(const bugborn_affected *affected, const bugborn_record_options *opts)
{
	const char *subject =
		affected->answer->fixes.len ? affected->answer->fixes.at[0].subject : "";
	char date[DATE_SIZE];

	return json_pack("{s:s, s:o, s:s, s:o*, s:o}", "schema_version", OSV_VERSION, "id",
			 record_id(affected, opts), "modified", report_instant(date, opts->time),
			 "summary", *subject ? escape_json(subject) : NULL, "affected",
			 entries_of(affected, opts->url));
}

/* Narrowing */

static bool is_start(const json_t *event)
{
	const json_t *at = json_object_get(event, "introduced");

	return json_is_string(at) ? scheme_is_zero(json_string_value(at)) : json_is_integer(at);
}

/* Remove each "introduced: 0", and return where the first was. */
static size_t remove_starts(json_t *events)
{
	size_t first = 0;

	for (size_t i = json_array_size(events); i-- > 0;) {
		if (is_start(json_array_get(events, i))) {
			json_array_remove(events, i);
			first = i;
		}
	}
	return first;
}

static bool has_event(const struct git_range *range, enum git_event_kind kind, const char *commit)
{
	vec_each (event, &range->events)
		if (event->kind == kind && event->commit &&
		    (!commit || g_ascii_strcasecmp(event->commit, commit) == 0))
			return true;
	return false;
}

/* The format allows no "fixed" beside a "last_affected". */
static void narrow_commits(const struct git_range *range, const bugborn_affected *affected)
{
	json_t *events = commit_events(affected), *event;
	size_t next = remove_starts(range->list), i;

	json_array_foreach (events, i, event) {
		const char *bug = json_string_value(json_object_get(event, "introduced"));
		const char *fix = json_string_value(json_object_get(event, "fixed"));

		if (bug && !has_event(range, GIT_INTRODUCED, bug))
			json_array_insert(range->list, next++, event);
		else if (fix && !has_event(range, GIT_FIXED, fix) &&
			 !has_event(range, GIT_LAST_AFFECTED, NULL))
			json_array_append(range->list, event);
	}
	json_decref(events);
}

static void narrow_versions(const struct version_span *span, const step_vec *steps)
{
	size_t next = index_in_list(span->list, span->item), i;
	json_t *events = version_events(steps), *event;

	json_array_remove(span->list, next);
	json_array_foreach (events, i, event)
		json_array_insert(span->list, next++, event);
	json_decref(events);
}

static void sign(json_t *record, json_t *entry, const bugborn_affected *affected, int64_t time)
{
	char date[DATE_SIZE];

	if (!json_is_object(json_object_get(entry, "database_specific")))
		json_object_set_new(entry, "database_specific", json_object());
	json_object_set_new(json_object_get(entry, "database_specific"), "bugborn",
			    record_provenance(affected));
	json_object_set_new(record, "modified", json_string(report_instant(date, time)));
}

const struct record_editor osv_editor = { narrow_commits, narrow_versions, sign, BUGBORN_AFFECTED };
