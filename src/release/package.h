/* The packages of a repository, as their manifests declare them. */
#ifndef BUGBORN_RELEASE_PACKAGE_H
#define BUGBORN_RELEASE_PACKAGE_H

#include "history/past.h"
#include "history/reader.h"

struct package {
	char *manifest;	       /* Its path. */
	char *folder;	       /* "" for the root. */
	const char *ecosystem; /* As OSV names it. */
	char *name;
	char *version;	      /* NULL if the manifest does not spell it out. */
	bool is_private;      /* It is never published. */
	VEC(char *) versions; /* Empty until package_list_versions(). */
};

typedef VEC(struct package) package_vec;

struct package package_copy(const struct package *package);
void package_release(struct package *package);
void packages_release(package_vec *packages);

/* Read the manifest that a commit has at a path. False if there is none, or it names no package. */
bool package_read(struct package *out, struct reader *reader, commit_no commit,
		  const char *manifest);

/* Note each version that its manifest has ever stated. Not all of them need have a tag. */
void package_list_versions(struct package *package, struct reader *reader, struct past *past);

/* A Go module, whose tags and versions follow rules of their own. */
static inline bool package_is_module(const struct package *package)
{
	return strcmp(package->ecosystem, "Go") == 0;
}

/* Append the package whose manifest is nearest above a file, unless it is there. False if none. */
bool packages_add_owner(package_vec *packages, struct reader *reader, commit_no commit,
			const char *path);

/* Append every package that the past has had, each as it last was, in the order of their paths. */
void packages_list(package_vec *out, struct reader *reader, struct past *past);

/* The one of this very name, or else the only one that is so called; or NULL. */
const struct package *packages_find(const package_vec *packages, const char *name);

/* Without its scope, group or major version: "net" for "@team/net", "org:net" and "host/net/v2". */
struct span package_short_name(const char *name);

/* By its name, with or without a scope, or by its folder. Case and punctuation do not count. */
bool package_is_called(const struct package *package, struct span name);
bool package_names_agree(struct span a, struct span b);

#endif
