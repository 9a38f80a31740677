/* What the audits of all records in one repository share, and which claims concern it. */
#ifndef BUGBORN_ADVISORY_AUDIT_AUDITOR_H
#define BUGBORN_ADVISORY_AUDIT_AUDITOR_H

#include "advisory/read/advisory.h"
#include "affected/affected.h"
#include "affected/ref_scan.h"

struct bugborn_auditor {
	bugborn_repo *repo;
	bugborn_method *method;
	bugborn_query query;
	struct affected_request request;

	bugborn_answer *notes; /* Keeps the names of refs, and the warnings of listing them. */
	struct reader reader;
	struct past *reachable;
	ref_vec tags;
	ref_vec asked; /* The tags and branches that each audit gives a verdict on. */
	package_vec packages;
	GHashTable *published; /* From a package, or NULL, to a copy that lists its releases. */
	GHashTable
		*settled; /* From an id in capitals to a GPtrArray of the revisions of its fix. */
	char *name;	  /* The last part of the remote's address, or else of the folder's. */
};

/* Was the fix given, or said not to exist? Then no record is searched for it. */
bool auditor_knows_fix(const bugborn_auditor *auditor);

bool auditor_wants_tag(const bugborn_auditor *auditor, const char *tag);

/* The commit of a hash, or NONE. A record is untrusted, so "HEAD" and the like name nothing. */
commit_no auditor_commit(const bugborn_auditor *auditor, const char *hash);

/* Does the range name commits, of which this repository has none? */
bool git_range_is_foreign(const struct git_range *range, const bugborn_auditor *auditor);

/* Append the commits that a person has settled to be the record's fix. Fails if one is not here. */
bugborn_status auditor_list_settled(u32_vec *out, const bugborn_auditor *auditor,
				    const struct advisory *advisory, bugborn_error *err);

/* The package that a claim is about, or NULL if no manifest has ever declared it. */
const struct package *auditor_package(const bugborn_auditor *auditor, const struct claim *claim);

/* The name under which its tags are chosen: the user's, or else the package's. Both may be NULL. */
const char *auditor_package_name(const bugborn_auditor *auditor, const struct package *package);

/* Is it the name of this repository? */
bool auditor_is_called(const bugborn_auditor *auditor, struct span name);

/* The package, which may be NULL, with `published` filled in. The auditor keeps it. */
const struct package *auditor_published(bugborn_auditor *auditor, const struct package *package);

#endif
