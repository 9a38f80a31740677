#include "advisory/read/cve_read.h"

#include "release/version.h"

/* "1.2", "v1.2.0-rc.1" or "7.0.8-9", but not "1.x", "1.0-1.2" or a commit's hash. */
#define PLAIN                                                       \
	"(?!\\d+[a-f][\\da-f]{5})v?\\d++(?:[._]\\d++)*+(?:-\\d++)?" \
	"(?:(?![-._+]x\\b)[-._+]?(?!to\\d)[a-z]++(?:\\.?\\d++)?)*+"

/* What stands for no bound. */
#define NO_BOUND "\\*|-|n/a|unspecified"

static bool has_form(const char *text, const char *form)
{
	return g_regex_match_simple(form, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static enum version_status status_named(const char *name)
{
	return !name					    ? STATUS_UNKNOWN
	       : span_is_among(span_of(name), "affected")   ? STATUS_AFFECTED
	       : span_is_among(span_of(name), "unaffected") ? STATUS_UNAFFECTED
							    : STATUS_UNKNOWN;
}

static enum version_status read_status(const struct record_field *object)
{
	struct record_field field = field_get(object, "status", JSON_STRING);
	const char *status = field_string(&field);

	if (!status || !span_is_among(span_of(status), "affected unaffected unknown"))
		field_refuse(&field, "must be affected, unaffected or unknown");
	return status_named(status);
}

/* NULL for "*", "n/a", "unspecified" and the like. */
static const char *bound(const char *version)
{
	return version && version_start(version) ? version : NULL;
}

static const char *start_at(const char *version)
{
	return bound(version) && !scheme_is_zero(version) ? version : NULL;
}

static void add_git_range(struct claim *claim, const struct record_field *version,
			  struct version_span span)
{
	struct record_field changes = field_get(version, "changes", JSON_ARRAY);
	struct git_range range = { .list = span.list, span.item };

	if (span.status != STATUS_UNAFFECTED)
		vec_push(&range.events, (struct git_event){ GIT_INTRODUCED, span.first });
	field_each(change, &changes, JSON_OBJECT)
	{
		struct git_event event = { read_status(&change) == STATUS_UNAFFECTED
						   ? GIT_FIXED
						   : GIT_INTRODUCED,
					   field_text(&change, "at") };

		if (event.commit)
			vec_push(&range.events, event);
	}
	if (span.status != STATUS_UNAFFECTED && span.end)
		vec_push(&range.events,
			 (struct git_event){ span.includes_end ? GIT_LAST_AFFECTED : GIT_FIXED,
					     span.end });
	if (range.events.len)
		vec_push(&claim->git_ranges, range);
}

/* Some authorities write a range as one version: ">= 1.2, < 1.4". */
static void read_comparisons(struct version_span *span, const char *text, GStringChunk *strings)
{
	span->first = span->end = NULL;
	for (struct span rest = span_of(text); rest.len;) {
		struct span term = span_trim(span_cut(&rest, ','));
		bool is_below = span_skip(&term, "<"), is_above = span_skip(&term, ">");
		bool is_equal = span_skip(&term, "=");
		const char *version;

		term = span_trim(term);
		version = g_string_chunk_insert_len(strings, term.at, (gssize)term.len);
		if (!is_below)
			span->first = start_at(version);
		if (!is_above) {
			span->end = bound(version);
			span->includes_end = is_equal || !is_below;
		}
	}
}

/* "6.1.*" is above every version that starts with "6.1.". */
static const char *expand_star(const char *end, GStringChunk *strings)
{
	char *expanded;

	if (!end || !g_str_has_suffix(end, "*"))
		return end;
	expanded = g_strdup_printf("%.*s999999999", (int)strlen(end) - 1, end);
	end = g_string_chunk_insert(strings, expanded);
	g_free(expanded);
	return end;
}

struct status_change {
	const char *at;
	enum version_status status;
};

typedef VEC(struct status_change) change_vec;

static int in_version_order(gconstpointer a, gconstpointer b, gpointer span)
{
	return scheme_compare(((struct version_span *)span)->scheme,
			      ((const struct status_change *)a)->at,
			      ((const struct status_change *)b)->at);
}

/* SemVer and PEP 440 say exactly what a version is. The other schemes would also read "1.x". */
static bool is_one_version(enum version_scheme scheme, const char *text)
{
	return scheme_reads(scheme, text) && (scheme == SCHEME_SEMVER || scheme == SCHEME_PEP440 ||
					      has_form(text, "^" PLAIN "$"));
}

static change_vec read_changes(struct claim *claim, const struct record_field *version,
			       struct version_span *span)
{
	struct record_field list = field_get(version, "changes", JSON_ARRAY);
	change_vec changes = { 0 };

	field_each(item, &list, JSON_OBJECT)
	{
		struct status_change change = { field_text(&item, "at"), read_status(&item) };

		if (!change.at)
			field_refuse(&item, "has no 'at'");
		else if (is_one_version(span->scheme, change.at))
			vec_push(&changes, change);
		else
			claim->unreadable = change.at;
	}
	g_qsort_with_data(changes.at, (gint)changes.len, sizeof(*changes.at), in_version_order,
			  span);
	return changes;
}

/* A range with changes becomes a span for each status, and is not narrowed. */
static void add_spans(struct claim *claim, const struct record_field *version,
		      struct version_span span)
{
	change_vec changes = read_changes(claim, version, &span);

	if (changes.len && span.includes_end && g_strcmp0(span.first, span.end) == 0)
		claim->unreadable = span.first; /* One version has no room for a change. */
	vec_each (change, &changes) {
		span.item = NULL;
		if (span_ends_before(&span, change->at))
			break;
		if (span_holds(&span, change->at)) {
			vec_push(&claim->spans,
				 (struct version_span){ span.first, change->at, false, span.status,
							span.scheme });
			span.first = change->at;
		}
		span.status = change->status;
	}
	vec_push(&claim->spans, span);
	vec_release(&changes);
}

/*
 * Is its meaning beyond doubt? From "1.2" through "1.2" may mean all before it too. And a span
 * includes its start, so "> 1.2" would clear one version too many.
 */
static bool is_readable(const char *first, const char *below, const char *last,
			const struct version_span *span)
{
	const char *end = below ? below : last;
	bool is_affected = span->status != STATUS_UNAFFECTED;

	if (!end)
		return (is_affected || !has_form(first, "^>[^=]")) &&
		       has_form(first, "^(?:(?:[<>]?=?|>=? *" PLAIN " *, *<=?) *" PLAIN ") *$");
	if (strcmp(first, end) == 0 && (below ? !is_affected : is_affected))
		return false;
	return (is_affected || bound(first)) &&
	       (is_one_version(span->scheme, first) || has_form(first, "^(?:" NO_BOUND ")$")) &&
	       (is_one_version(span->scheme, end) ||
		has_form(end, "^(?:" PLAIN "\\.?\\*|" NO_BOUND ")$"));
}

static bool has_readable_bounds(const struct version_span *span)
{
	return (!span->first || scheme_reads(span->scheme, span->first)) &&
	       (!span->end || scheme_reads(span->scheme, span->end));
}

static bool is_of_distribution(const char *type)
{
	return type && span_is_among(span_of(type), "apk deb rpm");
}

static void read_version(struct claim *claim, const struct record_field *version)
{
	const char *first = field_text(version, "version"),
		   *type = field_text(version, "versionType");
	const char *below = field_text(version, "lessThan");
	const char *last = field_text(version, "lessThanOrEqual");
	const char *end = below ? below : last ? last : first;
	struct version_span span = {
		start_at(first),      bound(end),	    !below,
		read_status(version), scheme_of_type(type), version->parent->value,
		version->value
	};

	if (!first) {
		field_refuse(version, "has no 'version'");
		return;
	}
	if (g_strcmp0(type, "git") == 0) {
		add_git_range(claim, version, span);
		return;
	}
	if (!is_readable(first, below, last, &span) || is_of_distribution(type)) {
		claim->unreadable = first;
		if (span.status == STATUS_UNAFFECTED)
			return; /* A guess at its meaning may keep versions, but must clear none. */
	}
	if (strspn(first, "<>="))
		read_comparisons(&span, first, version->walk->strings);
	else if (!below && !last && (!span.first || strchr(first, ' ')))
		return; /* Prose, such as "n/a" or "before 1.2". */
	if (g_strcmp0(span.first, below) == 0)
		span.first = NULL; /* A common way to write "before 1.2". */
	span.end = expand_star(span.end, version->walk->strings);
	if (!has_readable_bounds(&span))
		claim->unreadable = first;
	add_spans(claim, version, span);
}

static const char *given_name(const struct record_field *product, const char *key)
{
	const char *name = field_text(product, key);

	return name && !span_is_among(span_of(name), "n/a unspecified") ? name : NULL;
}

/* A product that calls no version affected has put them into its prose, so its default is void. */
static void read_product(struct advisory *out, const struct record_field *product)
{
	struct record_field versions = field_get(product, "versions", JSON_ARRAY);
	const char *package = given_name(product, "packageName"),
		   *repo = field_text(product, "repo");
	const char *vendor = given_name(product, "vendor");
	struct claim *claim = advisory_claim(
		out, (struct claim){ package ? package : given_name(product, "product"), NULL,
				     vendor, true });
	struct claim_entry *entry;
	bool names_any = false;

	claim_add_entry(claim, product->value, status_named(field_text(product, "defaultStatus")));
	entry = vec_last(&claim->entries);
	field_each(version, &versions, JSON_OBJECT) read_version(claim, &version);
	for (size_t i = entry->first_span; i < claim->spans.len; i++)
		names_any |= claim->spans.at[i].status != STATUS_UNAFFECTED;
	if (!names_any)
		entry->usual = MAX(entry->usual, STATUS_UNKNOWN);
	if (repo)
		vec_push(&out->links, (struct record_link){ repo, LINK_NO_FIX });
}

static void read_link(struct advisory *out, const struct record_field *reference)
{
	struct record_field tags = field_get(reference, "tags", JSON_ARRAY);
	struct record_link link = { field_text(reference, "url"), LINK_OTHER };

	field_each(tag, &tags, JSON_STRING) if (g_strcmp0(field_string(&tag), "patch") == 0)
		link.role = LINK_FIX;
	if (link.url)
		vec_push(&out->links, link);
}

void cve_read(struct advisory *out, const struct record_field *record)
{
	struct record_field metadata = field_get(record, "cveMetadata", JSON_OBJECT);
	struct record_field containers = field_get(record, "containers", JSON_OBJECT);
	struct record_field cna = field_get(&containers, "cna", JSON_OBJECT);
	struct record_field products = field_get(&cna, "affected", JSON_ARRAY);
	struct record_field descriptions = field_get(&cna, "descriptions", JSON_ARRAY);
	struct record_field references = field_get(&cna, "references", JSON_ARRAY);

	out->id = field_text(&metadata, "cveId");
	out->is_withdrawn = g_strcmp0(field_text(&metadata, "state"), "REJECTED") == 0;
	if (!products.value && !out->is_withdrawn)
		field_refuse(&products, "is missing");
	advisory_add_text(out, field_text(&cna, "title"));
	field_each(description, &descriptions, JSON_OBJECT)
		advisory_add_text(out, field_text(&description, "value"));
	field_each(product, &products, JSON_OBJECT) read_product(out, &product);
	field_each(reference, &references, JSON_OBJECT) read_link(out, &reference);
}
