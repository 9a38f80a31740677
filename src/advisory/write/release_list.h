/*
 * A package's releases, in the order in which scanners see them.
 *
 *     listed or in a manifest    1.0     1.1     1.2     1.3     1.4
 *     tag                        v1.0            v1.2    v1.3    v1.4
 *     outcome                    cleared ?       affected ...    cleared
 *
 * A range of versions also clears those that have no tag, and so were never judged. They are
 * therefore sought in the record and in the manifest's history, and are cleared only with care.
 * Where the numbers skip, there may be one that neither names.
 */
#ifndef BUGBORN_ADVISORY_WRITE_RELEASE_LIST_H
#define BUGBORN_ADVISORY_WRITE_RELEASE_LIST_H

#include "advisory/read/claim.h"
#include "affected/affected.h"

/* How firmly a record calls a release affected. */
enum claimed {
	CLAIMED_NOT,
	CLAIMED_OPENLY, /* By a range from 0, which says that nobody looked for the start. */
	CLAIMED_FIRMLY
};

struct release {
	char *version;
	const char *tag;		   /* NULL if it has none. */
	commit_no commit;		   /* The tag's. */
	const struct published *published; /* NULL if only a record lists it. */

	bool is_listed; /* In the record's "versions". */
	enum claimed by_version, by_commit;
	enum version_status status; /* By the record's versions, with any doubt about its own. */
	bool is_kept;		    /* It must not be cleared, whatever its verdict. */

	const bugborn_verdict *verdict; /* NULL if it was not judged. */
	bugborn_outcome outcome;	/* The worst of all that bear this version. */

	/* If it is cleared, but unknown versions after it are not: the first of them. */
	char *doubt_from;
};

struct release_list {
	enum version_scheme scheme;
	bool has_pseudo_versions; /* As in Go, where every commit can be depended on. */
	VEC(struct release) all;
};

/* Add a release in its place, unless the scheme cannot read its version. The list borrows it. */
struct release *release_list_add(struct release_list *list, const struct published *published);
void release_list_release(struct release_list *list);

/* Note a version that a record lists. */
void release_list_add_listed(struct release_list *list, const char *name);

/* By its tag's name or by its version; one with a tag if there is such. NULL if there is none. */
struct release *release_list_find(const struct release_list *list, const char *name);

/* Give each its verdict and outcome. */
void release_list_judge(struct release_list *list, const bugborn_affected *affected);

/* NULL if there is none. */
const bugborn_verdict *verdict_named(const verdict_vec *verdicts, const char *name);

/* From this version up to the next step, every release has this outcome. */
struct version_step {
	const char *version; /* NULL for the first step, which starts at 0. */
	bugborn_outcome outcome;
};

typedef VEC(struct version_step) step_vec;

/* Of the first `count` releases. With `least`, each outcome but cleared is raised to that. */
void release_list_steps(step_vec *out, const struct release_list *list, size_t count,
			bugborn_outcome least);

#endif
