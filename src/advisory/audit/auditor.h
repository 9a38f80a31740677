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
	char *name; /* The last part of the remote's address, or else of the folder's. */
};

/* Was the fix given, or said not to exist? Then no record is searched for it. */
bool auditor_knows_fix(const bugborn_auditor *auditor);

bool auditor_wants_tag(const bugborn_auditor *auditor, const char *tag);

/* The commit of a hash, or NONE. A record is untrusted, so "HEAD" and the like name nothing. */
commit_no auditor_commit(const bugborn_auditor *auditor, const char *hash);

/* The package that a claim is about, or NULL if no manifest has ever declared it. */
const struct package *auditor_package(const bugborn_auditor *auditor, const struct claim *claim);

/* The name under which its tags are chosen: the user's, or else the package's. Both may be NULL. */
const char *auditor_package_name(const bugborn_auditor *auditor, const struct package *package);

/* Is it the name of this repository? */
bool auditor_is_called(const bugborn_auditor *auditor, struct span name);

/* The tags that may be releases of a package, which may be NULL. */
void auditor_list_tags(ref_vec *out, bugborn_auditor *auditor, const struct package *package);

#endif
