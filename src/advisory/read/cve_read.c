/* The CNA's part of a CVE record, version 5, as claims. Only the fields that are used are checked.
 */
#include "advisory/read/advisory.h"

#include "release/version.h"

/* "1.2", "v1.2.0-rc.1" or "7.0.8-9", but not "1.x", "1.0-1.2" or a commit's hash. */
#define PLAIN                                                       \
	"(?!\\d+[a-f][\\da-f]{5})v?\\d++(?:[._]\\d++)*+(?:-\\d++)?" \
	"(?:[-._+]?(?!x\\b|to\\d)[a-z]++(?:\\.?\\d++)?)*+"

/* What stands for no bound. */
#define NO_BOUND "\\*|-|n/a|unspecified"

static bool has_form(const char *text, const char *form)
{
	return g_regex_match_simple(form, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* What is "unknown" has not been cleared. */
static bool read_status(const struct record_field *object)
{
	struct record_field field = field_get(object, "status", JSON_STRING);
	const char *status = field_string(&field);

	if (!status || !span_is_among(span_of(status), "affected unaffected unknown"))
		field_refuse(&field, "must be affected, unaffected or unknown");
	return !status || g_ascii_strcasecmp(status, "unaffected") != 0;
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

	if (span.is_affected)
		vec_push(&range.events, (struct git_event){ GIT_INTRODUCED, span.first });
	field_each(change, &changes, JSON_OBJECT)
	{
		struct git_event event = { read_status(&change) ? GIT_INTRODUCED : GIT_FIXED,
					   field_text(&change, "at") };

		if (event.commit)
			vec_push(&range.events, event);
	}
	if (span.is_affected && span.end)
		vec_push(&range.events,
			 (struct git_event){ span.includes_end ? GIT_LAST_AFFECTED : GIT_FIXED,
					     span.end });
	if (range.events.len)
		vec_push(&claim->git_ranges, range);
}

/* Some authorities write a range as one version: ">= 1.2, < 1.4". */
static void read_comparisons(struct version_span *span, const char *text, GStringChunk *strings)
{
	*span = (struct version_span){ .is_affected = span->is_affected, span->list, span->item };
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
	bool is_affected;
};

static int in_version_order(gconstpointer a, gconstpointer b, gpointer claim)
{
	return scheme_compare(((struct claim *)claim)->scheme,
			      ((const struct status_change *)a)->at,
			      ((const struct status_change *)b)->at);
}

/* A version with changes becomes a span for each status. It is not narrowed. */
static void add_spans(struct claim *claim, const struct record_field *version,
		      struct version_span span)
{
	struct record_field list = field_get(version, "changes", JSON_ARRAY);
	VEC(struct status_change) changes = { 0 };

	field_each(item, &list, JSON_OBJECT)
	{
		struct status_change change = { field_text(&item, "at"), read_status(&item) };
		bool is_plain = change.at && has_form(change.at, "^" PLAIN "$");

		if (!change.at)
			field_refuse(&item, "has no 'at'");
		else if (is_plain || change.is_affected)
			vec_push(&changes, change);
		if (!is_plain)
			claim->unreadable = change.at;
	}
	g_qsort_with_data(changes.at, (gint)changes.len, sizeof(*changes.at), in_version_order,
			  claim);
	vec_each (change, &changes) {
		vec_push(&claim->spans,
			 (struct version_span){ span.first, change->at, false, span.is_affected });
		span = (struct version_span){ change->at, span.end, span.includes_end,
					      change->is_affected };
	}
	vec_push(&claim->spans, span);
	vec_release(&changes);
}

/*
 * Is its meaning beyond doubt? From "1.2" through "1.2" may mean all before it too. And a span
 * includes its start, so "> 1.2" would clear one version too many.
 */
static bool is_readable(const char *first, const char *below, const char *last, bool is_affected)
{
	const char *end = below ? below : last;

	if (!end)
		return (is_affected || !has_form(first, "^>[^=]")) &&
		       has_form(first, "^(?:(?:[<>]?=?|>=? *" PLAIN " *, *<=?) *" PLAIN ") *$");
	if (strcmp(first, end) == 0 && (below ? !is_affected : is_affected))
		return false;
	return (is_affected || bound(first)) && has_form(first, "^(?:" PLAIN "|" NO_BOUND ")$") &&
	       has_form(end, "^(?:" PLAIN "(?:\\.?\\*)?|" NO_BOUND ")$");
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
		start_at(first),	bound(end),    !below, read_status(version),
		version->parent->value, version->value
	};

	if (!first) {
		field_refuse(version, "has no 'version'");
		return;
	}
	if (g_strcmp0(type, "semver") == 0)
		claim->scheme = SCHEME_SEMVER;
	if (g_strcmp0(type, "git") == 0) {
		add_git_range(claim, version, span);
		return;
	}
	if (!is_readable(first, below, last, span.is_affected) || is_of_distribution(type)) {
		claim->unreadable = first;
		if (!span.is_affected)
			return; /* A guess at its meaning may keep versions, but must clear none. */
	}
	if (strspn(first, "<>="))
		read_comparisons(&span, first, version->walk->strings);
	else if (!below && !last && (!span.first || strchr(first, ' ')))
		return; /* Prose, such as "n/a" or "before 1.2". */
	if (g_strcmp0(span.first, below) == 0)
		span.first = NULL; /* A common way to write "before 1.2". */
	span.end = expand_star(span.end, version->walk->strings);
	add_spans(claim, version, span);
}

/* The status of a version that is not named is "unknown", unless the record gives another. */
static struct claim read_product(struct advisory *out, const struct record_field *product)
{
	struct record_field versions = field_get(product, "versions", JSON_ARRAY);
	const char *package = field_text(product, "packageName"),
		   *repo = field_text(product, "repo");
	const char *usual = field_text(product, "defaultStatus");
	struct claim claim = { product->value, package ? package : field_text(product, "product") };

	if (claim.name && span_is_among(span_of(claim.name), "n/a unspecified"))
		claim.name = NULL;
	claim.is_affected_by_default = g_strcmp0(usual, "affected") == 0;
	field_each(version, &versions, JSON_OBJECT) read_version(&claim, &version);
	claim.is_partial = claim.unreadable || g_strcmp0(usual, "unaffected") != 0 ||
			   !claim_has_affected_span(&claim);
	if (repo)
		vec_push(&out->links, (struct record_link){ repo, LINK_NO_FIX });
	return claim;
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
	field_each(product, &products, JSON_OBJECT)
		vec_push(&out->claims, read_product(out, &product));
	field_each(reference, &references, JSON_OBJECT) read_link(out, &reference);
}
