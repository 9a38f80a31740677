/* An OSV record, as claims. Only the fields that are used are checked. */
#include "advisory/read/advisory.h"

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
	const char *at; /* NULL for the start. */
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
		if (at && strcmp(at, "*") != 0)
			vec_push(out,
				 (struct osv_event){ kind, opens && scheme_is_zero(at) ? NULL : at,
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
		vec_push(&range.events, (struct git_event){ kinds[event->kind], event->at });
	vec_push(&claim->git_ranges, range);
}

static bool come_in_pairs(const osv_event_vec *events)
{
	for (size_t i = 0; i < events->len; i++)
		if ((events->at[i].kind == OSV_INTRODUCED) != (i % 2 == 0))
			return false;
	return true;
}

static int in_version_order(gconstpointer first, gconstpointer second, gpointer claim)
{
	const struct osv_event *a = first, *b = second;
	int order = a->at && b->at ? scheme_compare(((struct claim *)claim)->scheme, a->at, b->at)
				   : ORDER(a->at != NULL, b->at != NULL);

	return order ? order : ORDER(a->kind, b->kind);
}

/* The format sorts the events. But "0, 1.5, 0, 2.3" is meant as two pairs, which is also wider. */
static void add_spans(struct claim *claim, osv_event_vec *events, json_t *list)
{
	bool is_inside = false;

	if (!come_in_pairs(events))
		g_qsort_with_data(events->at, (gint)events->len, sizeof(*events->at),
				  in_version_order, claim);
	vec_each (event, events) {
		bool opens = event->kind == OSV_INTRODUCED;

		if (opens && !is_inside) {
			vec_push(&claim->spans,
				 (struct version_span){ event->at, .is_affected = true, list,
							event->item });
		} else if (!opens && is_inside) {
			vec_last(&claim->spans)->end = event->at;
			vec_last(&claim->spans)->includes_end = event->kind == OSV_LAST_AFFECTED;
		}
		is_inside = opens;
	}
}

static void read_range(struct claim *claim, const struct record_field *range)
{
	struct record_field type = field_get(range, "type", JSON_STRING);
	struct record_field list = field_get(range, "events", JSON_ARRAY);
	const char *name = field_string(&type);
	osv_event_vec events = { 0 };

	if (!name || !span_is_among(span_of(name), "GIT SEMVER ECOSYSTEM"))
		field_refuse(&type, "must be GIT, SEMVER or ECOSYSTEM");
	read_events(&events, &list);
	if (name && g_ascii_strcasecmp(name, "SEMVER") == 0)
		claim->scheme = SCHEME_SEMVER;
	if (name && g_ascii_strcasecmp(name, "GIT") == 0)
		add_git_range(claim, &events, list.value);
	else
		add_spans(claim, &events, list.value);
	vec_release(&events);
}

static void read_names(name_vec *out, const struct record_field *object, const char *key)
{
	struct record_field list = field_get(object, key, JSON_ARRAY);

	field_each(item, &list, JSON_STRING) if (item.value) vec_push(out, field_string(&item));
}

static struct claim read_entry(const struct record_field *entry)
{
	struct record_field package = field_get(entry, "package", JSON_OBJECT);
	struct record_field ranges = field_get(entry, "ranges", JSON_ARRAY);
	struct claim claim = { entry->value, field_text(&package, "name") };

	claim.ecosystem = field_text(&package, "ecosystem");
	claim.scheme = scheme_of_ecosystem(claim.ecosystem);
	field_each(range, &ranges, JSON_OBJECT) read_range(&claim, &range);
	read_names(&claim.listed, entry, "versions");
	field_get(entry, "database_specific", JSON_OBJECT);
	return claim;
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
	field_each(entry, &entries, JSON_OBJECT) vec_push(&out->claims, read_entry(&entry));
	field_each(reference, &references, JSON_OBJECT) read_link(out, &reference);
}
