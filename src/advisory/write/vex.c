#include "advisory/write/vex.h"

#include "advisory/write/purl.h"
#include "advisory/write/record.h"
#include "base/error.h"
#include "base/escape.h"
#include "report/text.h"

#define VEX_CONTEXT "https://openvex.dev/ns/v0.2.0"

static json_t *take_string(char *string)
{
	json_t *value = escape_json(string);

	g_free(string);
	return value;
}

static json_t *folder_product(const char *path)
{
	char *folder = g_canonicalize_filename(path, NULL);
	json_t *id = take_string(g_filename_to_uri(folder, NULL, NULL));

	g_free(folder);
	return json_pack("{s:o}", "@id", id);
}

/* A branch moves on, so the commit's hash goes with the name. */
static json_t *ref_product(const char *url, const bugborn_verdict *verdict)
{
	char *name = g_uri_escape_string(verdict->name, "/", false);
	json_t *id = take_string(g_strdup_printf("git+%s@%s#%s", url, verdict->commit, name));

	g_free(name);
	return json_pack("{s:o}", "@id", id);
}

static const struct release *release_of(const struct vex_subject *subject,
					const bugborn_verdict *verdict)
{
	vec_each (release, &subject->releases->all)
		if (release->tag && strcmp(release->tag, verdict->name) == 0)
			return release;
	return NULL;
}

static json_t *product_of(const struct vex_subject *subject, const bugborn_verdict *verdict,
			  bugborn_outcome outcome)
{
	const struct release *release = release_of(subject, verdict);
	json_t *purl;

	if (!verdict->commit)
		return folder_product(verdict->name);
	/* Of several tags that bear one version, only the worst speaks for it. */
	purl = release && release->outcome <= outcome
		       ? purl_of(subject->ecosystem,
				 subject->name ? subject->name : release->published->name,
				 release->version)
		       : NULL;
	if (!purl)
		return ref_product(subject->url, verdict);
	return json_pack("{s:O, s:{s:o}}", "@id", purl, "identifiers", "purl", purl);
}

static json_t *action_of(const struct vex_subject *subject)
{
	return subject->fix ? json_sprintf("Move to a release that has commit %s, or apply it.",
					   subject->fix)
			    : json_string("No commit is known to fix it.");
}

static int gravity_of(const json_t *statement)
{
	const char *status = json_string_value(json_object_get(statement, "status"));

	return strcmp(status, "affected") == 0 ? 2 : strcmp(status, "under_investigation") == 0;
}

/* A document has one statement on a vulnerability in a product: the worst. Takes over `statement`.
 */
static void keep_worst(json_t *statements, json_t *statement)
{
	char *product = json_dumps(json_object_get(statement, "products"), JSON_COMPACT);
	char *key = g_strconcat(json_string_value(json_object_get(
					json_object_get(statement, "vulnerability"), "name")),
				product, NULL);
	const json_t *known = json_object_get(statements, key);

	if (!known || gravity_of(statement) > gravity_of(known))
		json_object_set(statements, key, statement);
	json_decref(statement);
	g_free(key);
	free(product);
}

void vex_add(json_t *statements, const struct vex_subject *subject, const bugborn_verdict *verdict)
{
	bugborn_outcome outcome = verdict->outcome;
	const char *status = outcome == BUGBORN_AFFECTED	    ? "affected"
			     : outcome == BUGBORN_POSSIBLY_AFFECTED ? "under_investigation"
			     : verdict->fixed			    ? "fixed"
								    : "not_affected";
	GString *notes = g_string_new("");

	g_string_printf(notes, "%s: %s", verdict->name, verdict->text);
	if (verdict->probability >= 0 && !verdict->fixed)
		g_string_append_printf(notes, " (probability %.3f)", verdict->probability);
	keep_worst(statements,
		   json_pack("{s:O, s:[o], s:s, s:o, s:s*, s:o*}", "vulnerability",
			     subject->vulnerability, "products",
			     product_of(subject, verdict, outcome), "status", status,
			     "status_notes", take_string(g_string_free(notes, FALSE)),
			     "justification",
			     !outcome && !verdict->fixed ? "vulnerable_code_not_present" : NULL,
			     "action_statement",
			     outcome == BUGBORN_AFFECTED ? action_of(subject) : NULL));
}

static json_t *values_of(json_t *object)
{
	json_t *values = json_array(), *value;
	const char *key;

	json_object_foreach (object, key, value)
		json_array_append(values, value);
	return values;
}

/* The id is made from the statements, so that the same ones always get the same. */
static json_t *document_of(json_t *table, const bugborn_record_options *opts)
{
	json_t *statements = values_of(table);
	char *text = json_dumps(statements, JSON_COMPACT), date[DATE_SIZE];
	char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
	json_t *id = json_sprintf("urn:bugborn:vex:%s", digest);

	g_free(digest);
	free(text);
	return json_pack("{s:s, s:o, s:o, s:s, s:i, s:s, s:o}", "@context", VEX_CONTEXT, "@id", id,
			 "author", escape_json(opts->author ? opts->author : "Unknown Author"),
			 "timestamp", report_instant(date, opts->time), "version", 1, "tooling",
			 "bugborn " BUGBORN_VERSION, "statements", statements);
}

json_t *vex_record(const bugborn_affected *affected, const bugborn_record_options *opts)
{
	const verdict_vec *kinds[] = { &affected->tags, &affected->branches, &affected->trees };
	struct release_list releases;
	struct vex_subject subject = {
		json_pack("{s:o}", "name", record_id(affected, opts)),
		opts->url,
		affected->package.ecosystem,
		.releases = &releases,
		affected->answer->fixes.len ? affected->answer->fixes.at[0].commit : NULL,
	};
	json_t *statements = json_object(), *document;

	record_releases(&releases, affected, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		vec_each (verdict, kinds[i])
			vex_add(statements, &subject, verdict);
	document = document_of(statements, opts);
	release_list_release(&releases);
	json_decref(subject.vulnerability);
	json_decref(statements);
	return document;
}

bugborn_status vex_write(GString *out, json_t *statements, const bugborn_record_options *given,
			 bugborn_error *err)
{
	bugborn_record_options opts = record_options_read(given);
	json_t *document;

	if (!json_object_size(statements))
		return error_fail(err, BUGBORN_ENOTFOUND,
				  "VEX needs a statement, and no record is about what was asked");
	document = document_of(statements, &opts);
	record_append_json(out, document);
	json_decref(document);
	return BUGBORN_OK;
}
