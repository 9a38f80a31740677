#include "advisory/read/osv_read.h"

/* At one version, the events apply in this order. */
enum osv_event_kind {
	OSV_FIXED,
	OSV_LIMIT,
	OSV_INTRODUCED,
	OSV_LAST_AFFECTED,
	OSV_EVENT_KINDS
};

struct osv_event {
	enum osv_event_kind kind;
	const char *at; /* NULL for the start, and for the limit "*". */
	json_t *item;
};

typedef VEC(struct osv_event) osv_event_vec;

/* The format wants the string "0", but a converter may have made it the number. */
static bool starts_at_number(const json_t *event)
{
	const json_t *start = json_object_get(event, "introduced");

	return json_is_integer(start) && json_integer_value(start) == 0;
}

static void read_event(osv_event_vec *out, const struct record_field *item)
{
	static const char *const keys[] = { "fixed", "limit", "introduced", "last_affected" };
	size_t count = 0;

	for (enum osv_event_kind kind = 0; kind < OSV_EVENT_KINDS; kind++) {
		bool opens = kind == OSV_INTRODUCED;
		const char *at =
			opens && starts_at_number(item->value) ? "0" : field_text(item, keys[kind]);

		count += at != NULL;
		if (at && !*at)
			field_refuse(item, "has an empty '%s'", keys[kind]);
		if (at && (kind == OSV_LIMIT || strcmp(at, "*") != 0))
			vec_push(out, (struct osv_event){ kind,
							  (opens && scheme_is_zero(at)) ||
									  strcmp(at, "*") == 0
								  ? NULL
								  : at,
							  item->value });
	}
	if (count != 1)
		field_refuse(item,
			     "must have one of 'introduced', 'fixed', 'last_affected' and 'limit'");
}

static void read_events(osv_event_vec *out, const struct record_field *list)
{
	bool opens = false;

	field_each(item, list, JSON_OBJECT) read_event(out, &item);
	vec_each (event, out)
		opens |= event->kind == OSV_INTRODUCED;
	if (!opens)
		field_refuse(list, list->value ? "has no 'introduced'" : "is missing");
}

static void add_git_range(struct claim *claim, const osv_event_vec *events, json_t *list)
{
	static const enum git_event_kind kinds[] = { GIT_FIXED, GIT_FIXED, GIT_INTRODUCED,
						     GIT_LAST_AFFECTED };
	struct git_range range = { .list = list };

	vec_each (event, events)
		if (event->at || event->kind != OSV_LIMIT)
			vec_push(&range.events,
				 (struct git_event){ kinds[event->kind], event->at });
	vec_push(&claim->git_ranges, range);
}

/* Ranges of versions */

static int in_version_order(gconstpointer first, gconstpointer second, gpointer model)
{
	const struct osv_event *a = first, *b = second;
	int order = a->at && b->at
			    ? scheme_compare(((struct version_span *)model)->scheme, a->at, b->at)
			    : ORDER(a->at != NULL, b->at != NULL);

	return order ? order : ORDER(a->kind, b->kind);
}

/* Drop the ends that cannot be read, and let such a start be 0. False if there is any. */
static bool keep_readable(struct claim *claim, osv_event_vec *events, enum version_scheme scheme)
{
	bool is_whole = true;
	size_t kept = 0;

	vec_each (event, events) {
		bool is_read = !event->at || scheme_reads(scheme, event->at);

		if (!is_read) {
			claim->unreadable = g_steal_pointer(&event->at);
			is_whole = false;
		}
		if (is_read || event->kind == OSV_INTRODUCED)
			events->at[kept++] = *event;
	}
	events->len = kept;
	return is_whole;
}

/* Take the limits out. A version must be below one of them, so the highest counts; or NULL. */
static const char *take_limit(osv_event_vec *events, enum version_scheme scheme)
{
	const char *highest = NULL;
	bool is_endless = false;
	size_t kept = 0;

	vec_each (event, events) {
		if (event->kind != OSV_LIMIT)
			events->at[kept++] = *event;
		else if (!event->at)
			is_endless = true;
		else if (!highest || scheme_compare(scheme, event->at, highest) > 0)
			highest = event->at;
	}
	events->len = kept;
	return is_endless ? NULL : highest;
}

/* A span like `model` from each start to the next end, in the order in which the events stand. */
static void add_spans(struct claim *claim, const osv_event_vec *events, struct version_span model)
{
	bool is_inside = false;

	vec_each (event, events) {
		bool opens = event->kind == OSV_INTRODUCED;

		if (opens && !is_inside) {
			model.first = event->at;
			model.item = event->item;
			vec_push(&claim->spans, model);
		} else if (!opens && is_inside && !span_ends_before(&model, event->at)) {
			vec_last(&claim->spans)->end = event->at;
			vec_last(&claim->spans)->includes_end = event->kind == OSV_LAST_AFFECTED;
		}
		is_inside = opens;
	}
}

/* Each start is followed by an end, but the pairs overlap, as in "0, 1.5, 0, 2.3". */
static bool are_overlapping_pairs(const osv_event_vec *listed, const osv_event_vec *sorted)
{
	bool overlap = false;

	for (size_t i = 0; i < listed->len; i++) {
		if ((listed->at[i].kind == OSV_INTRODUCED) != (i % 2 == 0))
			return false;
		overlap |= i % 2 && sorted->at[i].kind == OSV_INTRODUCED;
	}
	return overlap;
}

/*
 * The format sorts the events. Where their author plainly meant pairs, what only the pairs hold is
 * unknown, and the range is not narrowed.
 */
static void add_version_range(struct claim *claim, osv_event_vec *events, struct version_span model)
{
	size_t first = claim->spans.len;
	bool is_whole = keep_readable(claim, events, model.scheme);
	osv_event_vec sorted = { 0 };

	model.end = take_limit(events, model.scheme);
	vec_each (event, events)
		vec_push(&sorted, *event);
	g_qsort_with_data(sorted.at, (gint)sorted.len, sizeof(*sorted.at), in_version_order,
			  &model);
	add_spans(claim, &sorted, model);
	if (!is_whole && claim->spans.len > first && !vec_last(&claim->spans)->end)
		vec_last(&claim->spans)->status = STATUS_UNKNOWN;
	if (are_overlapping_pairs(events, &sorted)) {
		model.status = STATUS_UNKNOWN;
		add_spans(claim, events, model);
		for (size_t i = first; i < claim->spans.len; i++)
			claim->spans.at[i].item = NULL;
	}
	vec_release(&sorted);
}

/* The record */

static void read_range(struct claim *claim, const struct record_field *range)
{
	struct record_field type = field_get(range, "type", JSON_STRING);
	struct record_field list = field_get(range, "events", JSON_ARRAY);
	const char *name = field_string(&type);
	struct version_span model = { .status = STATUS_AFFECTED,
				      scheme_of_ecosystem(claim->ecosystem),
				      list.value };
	osv_event_vec events = { 0 };

	if (!name || !span_is_among(span_of(name), "GIT SEMVER ECOSYSTEM"))
		field_refuse(&type, "must be GIT, SEMVER or ECOSYSTEM");
	read_events(&events, &list);
	if (name && g_ascii_strcasecmp(name, "SEMVER") == 0)
		model.scheme = SCHEME_SEMVER;
	if (name && g_ascii_strcasecmp(name, "GIT") == 0)
		add_git_range(claim, &events, list.value);
	else
		add_version_range(claim, &events, model);
	vec_release(&events);
}

static void read_names(name_vec *out, const struct record_field *object, const char *key)
{
	struct record_field list = field_get(object, key, JSON_ARRAY);

	field_each(item, &list, JSON_STRING) if (item.value) vec_push(out, field_string(&item));
}

static void read_entry(struct advisory *out, const struct record_field *entry)
{
	struct record_field package = field_get(entry, "package", JSON_OBJECT);
	struct record_field ranges = field_get(entry, "ranges", JSON_ARRAY);
	const char *name = field_text(&package, "name");
	struct claim *claim =
		advisory_claim(out, (struct claim){ name, field_text(&package, "ecosystem") });

	claim_add_entry(claim, entry->value, STATUS_UNAFFECTED);
	field_each(range, &ranges, JSON_OBJECT) read_range(claim, &range);
	read_names(&claim->listed, entry, "versions");
	field_get(entry, "database_specific", JSON_OBJECT);
}

static void read_link(struct advisory *out, const struct record_field *reference)
{
	const char *url = field_text(reference, "url"), *type = field_text(reference, "type");
	enum link_role role = LINK_OTHER;

	if (type && strcmp(type, "FIX") == 0)
		role = LINK_FIX;
	else if (type && span_is_among(span_of(type), "INTRODUCED EVIDENCE DETECTION"))
		role = LINK_NO_FIX;
	if (url)
		vec_push(&out->links, (struct record_link){ url, role });
}

void osv_read(struct advisory *out, const struct record_field *record)
{
	struct record_field entries = field_get(record, "affected", JSON_ARRAY);
	struct record_field references = field_get(record, "references", JSON_ARRAY);

	out->id = field_text(record, "id");
	out->is_withdrawn = field_text(record, "withdrawn") != NULL;
	read_names(&out->aliases, record, "aliases");
	advisory_add_text(out, field_text(record, "summary"));
	advisory_add_text(out, field_text(record, "details"));
	field_each(entry, &entries, JSON_OBJECT) read_entry(out, &entry);
	field_each(reference, &references, JSON_OBJECT) read_link(out, &reference);
}
