#include "advisory/audit/claim_scope.h"

#include "advisory/audit/fix_search.h"

/* The ecosystems in which a project publishes its own versions, unlike those of distributions. */
#define REGISTRIES                                                                             \
	"Bioconductor CRAN crates.io Go Hackage Hex Julia Maven npm NuGet opam Packagist Pub " \
	"PyPI RubyGems SwiftURL"

/* Those whose versions are tags. */
#define REPOSITORIES "GIT Linux OSS-Fuzz"

static bool names_own_commit(const struct claim *claim, const bugborn_auditor *auditor)
{
	vec_each (range, &claim->git_ranges)
		vec_each (event, &range->events)
			if (event->commit && auditor_commit(auditor, event->commit) != NONE)
				return true;
	return false;
}

static bool is_about_one_package(const struct advisory *advisory)
{
	vec_each (claim, &advisory->claims)
		if (g_strcmp0(claim->name, advisory->claims.at->name) != 0)
			return false;
	return true;
}

/* Versions */

static bool is_wanted(const struct claim *claim, const bugborn_auditor *auditor)
{
	const struct package *package = auditor_package(auditor, claim);

	return package_names_agree(span_of(auditor->request.opts.package), span_of(claim->name)) ||
	       (package && package_is_called(package, span_of(claim->name)));
}

/* Does a manifest say that the repository publishes something else? */
static bool has_rival(const struct claim *claim, const bugborn_auditor *auditor)
{
	vec_each (package, &auditor->packages)
		if (!package->is_private &&
		    (!*package->folder || strcmp(package->ecosystem, claim->ecosystem) == 0))
			return true;
	return false;
}

/* The scope of "@team/net" sets it apart from "net". Other prefixes only say where a package lives.
 */
static bool has_repository_name(const struct claim *claim, const bugborn_audit *audit)
{
	struct span name =
		claim->name[0] == '@' ? span_of(claim->name) : package_short_name(claim->name);

	return auditor_is_called(audit->auditor, name) ||
	       (is_about_one_package(&audit->advisory) && links_name(&audit->advisory, name));
}

bool claim_is_released_here(const struct claim *claim, const bugborn_audit *audit)
{
	const bugborn_auditor *auditor = audit->auditor;
	const struct package *package = auditor_package(auditor, claim);
	bool is_alone = is_about_one_package(&audit->advisory);
	bool is_published =
		claim->ecosystem && !span_is_among(span_of(claim->ecosystem), REPOSITORIES);

	if (is_published && (!span_is_among(span_of(claim->ecosystem), REGISTRIES) ||
			     (package && strcmp(package->ecosystem, claim->ecosystem) != 0)))
		return false;
	if (!claim->name)
		return true;
	if (auditor->request.opts.package)
		return is_alone || is_wanted(claim, auditor);
	if (package)
		return true;
	if (is_published && has_rival(claim, auditor))
		return false;
	return has_repository_name(claim, audit) ||
	       (is_alone && (!is_published || names_own_commit(claim, auditor)));
}

/* Claims */

static bool is_settled_here(const bugborn_audit *audit)
{
	u32_vec fixes = { 0 };
	bool is_here;

	auditor_list_settled(&fixes, audit->auditor, &audit->advisory, NULL);
	is_here = fixes.len;
	vec_release(&fixes);
	return is_here;
}

/* Links belong to the whole record. Where it is about several packages, they tell nothing of one.
 */
static bool may_be_here(const struct claim *claim, const bugborn_audit *audit)
{
	const bugborn_auditor *auditor = audit->auditor;

	if (claim->name &&
	    (auditor->request.opts.package
		     ? is_wanted(claim, auditor)
		     : auditor_package(auditor, claim) ||
			       auditor_is_called(auditor, package_short_name(claim->name))))
		return true;
	return is_about_one_package(&audit->advisory) &&
	       (auditor_knows_fix(auditor) || is_settled_here(audit) ||
		links_lead_here(&audit->advisory, auditor));
}

/* One that only shares a name or a link gives way to the package's own. */
bool claim_is_here(const struct claim *claim, const bugborn_audit *audit)
{
	if (names_own_commit(claim, audit->auditor))
		return true;
	if (!may_be_here(claim, audit))
		return false;
	if (claim_is_released_here(claim, audit))
		return true;
	vec_each (other, &audit->advisory.claims)
		if (may_be_here(other, audit) && claim_is_released_here(other, audit))
			return false;
	return true;
}

/* Fixes */

static bool lies_in(const char *path, const char *folder)
{
	return !*folder || (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/');
}

/* A file belongs to the nearest manifest above it, of those of one ecosystem. */
static bool owns(const struct package *package, const char *path, const package_vec *all)
{
	size_t own_depth = 0, other_depth = 0;

	vec_each (known, all) {
		size_t *depth = package_names_agree(span_of(known->name), span_of(package->name))
					? &own_depth
					: &other_depth;

		if (strcmp(known->ecosystem, package->ecosystem) == 0 &&
		    lies_in(path, known->folder))
			*depth = MAX(*depth, strlen(known->folder) + 1);
	}
	return own_depth && own_depth >= other_depth;
}

static bool fix_touches(const struct finding *finding, const struct package *package,
			const bugborn_auditor *auditor)
{
	vec_each (path, &finding->affected->files)
		if (owns(package, *path, &auditor->packages))
			return true;
	return false;
}

/* A fix of two packages may mend two bugs, of which the older would be missed. */
const char *finding_fix_astray(const struct finding *finding, bugborn_audit *audit)
{
	const bugborn_auditor *auditor = audit->auditor;
	const struct package *own = finding->package;

	if (!own || !finding->affected->files.len)
		return NULL;
	if (!fix_touches(finding, own, auditor))
		return audit_say(audit, "the fix changes no file of '%.100s'", own->name);
	vec_each (claim, &audit->advisory.claims) {
		const struct package *other = auditor_package(auditor, claim);

		if (other && strcmp(other->folder, own->folder) != 0 &&
		    fix_touches(finding, other, auditor))
			return audit_say(audit, "the fix is also that of '%.100s'", other->name);
	}
	return NULL;
}
