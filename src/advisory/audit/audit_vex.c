#include "advisory/audit/audit_report.h"

#include "advisory/audit/finding.h"
#include "advisory/write/vex.h"
#include "base/escape.h"

static json_t *vulnerability_of(const struct advisory *advisory, const char *file)
{
	json_t *aliases = json_array(), *seen = json_object();

	vec_each (alias, &advisory->aliases) {
		if (!json_object_get(seen, *alias))
			json_array_append_new(aliases, escape_json(*alias));
		json_object_set_new(seen, *alias, json_true());
	}
	if (!json_array_size(aliases))
		json_decref(g_steal_pointer(&aliases));
	json_decref(seen);
	return json_pack("{s:o, s:o*}", "name", escape_json(advisory->id ? advisory->id : file),
			 "aliases", aliases);
}

static void add_finding(json_t *statements, struct vex_subject subject,
			const struct finding *finding)
{
	const struct claim *claim = finding->claim;

	if (!finding->has_other_versions && claim->name && claim->ecosystem) {
		subject.ecosystem = claim->ecosystem;
		subject.name = claim->name;
	} else if (!finding->has_other_versions && finding->package) {
		subject.ecosystem = finding->package->ecosystem;
	}
	subject.releases = &finding->releases;
	if (finding_is_checked(finding) && finding->affected->answer->fixes.len)
		subject.fix = finding->affected->answer->fixes.at->commit;
	vec_each (verdict, &finding->asked)
		vex_add(statements, &subject, verdict);
}

void audit_vex(json_t *statements, const bugborn_audit *audit, const char *url, const char *file)
{
	struct vex_subject subject = { vulnerability_of(&audit->advisory, file), url };

	vec_each (finding, &audit->findings)
		add_finding(statements, subject, finding);
	json_decref(subject.vulnerability);
}
