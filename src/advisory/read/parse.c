#include "advisory/read/parse.h"

#include "advisory/read/cve_read.h"
#include "advisory/read/osv_read.h"
#include "advisory/read/yaml_tree.h"
#include "base/error.h"

static bugborn_status read_tree(json_t **out, struct span text, bugborn_error *err)
{
	struct span start;
	json_error_t fault;

	span_skip(&text, "\uFEFF");
	start = span_trim(text);
	if (span_starts_with(start, "```toml") || span_starts_with(start, "[advisory]")) {
		error_set(err, "it is in RustSec's own format");
		error_hint(err, "the same record is on the branch 'osv' of their database");
		return BUGBORN_EINVALID;
	}
	if (!span_starts_with(start, "{") && !span_starts_with(start, "["))
		return yaml_tree_read(out, text, err);
	*out = json_loadb(text.at, text.len, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault);
	return *out ? BUGBORN_OK
		    : error_fail(err, BUGBORN_EINVALID, "cannot read line %d as JSON: %s",
				 fault.line, fault.text);
}

static bugborn_status check_kind(const json_t *tree, bugborn_error *err)
{
	const char *message = NULL,
		   *hint = "give an OSV record, or one in version 5 of CVE's format";

	if (json_is_array(tree) || json_object_get(tree, "vulns")) {
		message = "it is a list, not one record";
		hint = "pick one, as with \"jq '.vulns[0]'\", or put each in a file of one folder";
	} else if (json_object_get(tree, "modules")) {
		message = "it is in the Go database's own format";
		hint = "the same record is in that database's folder 'data/osv'";
	} else if (!json_object_get(tree, "affected") && !json_object_get(tree, "withdrawn") &&
		   !json_object_get(tree, "containers")) {
		message = "it has neither the field 'affected' nor 'containers'";
	}
	if (!message)
		return BUGBORN_OK;
	error_set(err, "%s", message);
	error_hint(err, "%s", hint);
	return BUGBORN_EINVALID;
}

bugborn_status advisory_read(struct advisory *out, struct span text, bugborn_error *err)
{
	struct field_walk walk = { .err = err, .strings = g_string_chunk_new(1024) };

	*out = (struct advisory){ .strings = walk.strings, .text = g_string_new("") };
	walk.status = read_tree(&out->tree, text, err);
	if (walk.status == BUGBORN_OK)
		walk.status = check_kind(out->tree, err);
	if (walk.status != BUGBORN_OK)
		return walk.status;
	out->is_cve = json_object_get(out->tree, "containers") != NULL;
	(out->is_cve ? cve_read : osv_read)(out, &(struct record_field){ out->tree, &walk });
	return walk.status;
}
