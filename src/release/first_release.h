/* The release that each commit first came in: the oldest tag of a version that has it. */
#ifndef BUGBORN_RELEASE_FIRST_RELEASE_H
#define BUGBORN_RELEASE_FIRST_RELEASE_H

#include "history/past.h"

struct version_tag {
	char *name;
	struct oid commit, tree;
	int64_t committed;
};

typedef VEC(struct version_tag) version_tag_vec;

/* Append the tags whose names have a version, the oldest commit's first. Nothing is indexed. */
void version_tags_read(version_tag_vec *out, const struct git *git);
void version_tags_release(version_tag_vec *tags);

struct first_releases {
	version_tag_vec tags;
	u32_vec of_commit; /* By a commit's number: its tag's index plus one, or 0. */
};

/* Prereleases do not count. With `within`, neither do tags outside it; without, all are indexed. */
void first_releases_read(struct first_releases *out, bugborn_repo *repo, const struct past *within);
void first_releases_release(struct first_releases *releases);

/* The tag's name, or NULL if no release has the commit. */
const char *first_release_of(const struct first_releases *releases, commit_no commit);

#endif
