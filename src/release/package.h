/* The packages of a repository, as their manifests declare them. */
#ifndef BUGBORN_RELEASE_PACKAGE_H
#define BUGBORN_RELEASE_PACKAGE_H

#include "history/past.h"
#include "history/reader.h"

/* A version that a package was published as. See published.h. */
struct published {
	char *version;	  /* As it is written, in no scheme's spelling. */
	char *name;	  /* The package's at that time. NULL if it was not published. */
	const char *tag;  /* Borrowed. NULL if only the manifest's history has this version. */
	commit_no commit; /* The tag's. */
	bool is_doubtful; /* The tag and its manifest give different versions. */
	const char *base; /* For Go: the highest tag among its ancestors; or NULL. */
};

struct package {
	char *manifest;	       /* Its path. */
	char *folder;	       /* "" for the root. */
	const char *ecosystem; /* As OSV names it. */
	char *name;
	char *version;			 /* NULL if the manifest does not spell it out. */
	bool is_private;		 /* It is never published. */
	VEC(struct published) published; /* Empty until package_list_published(). */
};

typedef VEC(struct package) package_vec;

struct package package_copy(const struct package *package);
void package_release(struct package *package);
void packages_release(package_vec *packages);

/* Read the manifest that a commit has at a path. False if there is none, or it names no package. */
bool package_read(struct package *out, struct reader *reader, commit_no commit, const char *path);

/* Those whose manifests lie in a folder, the likeliest first. The caller releases them. */
package_vec packages_in_folder(struct reader *reader, commit_no commit, struct span folder);

/* A Go module, whose tags and versions follow rules of their own. */
static inline bool package_is_module(const struct package *package)
{
	return g_strcmp0(package->ecosystem, "Go") == 0;
}

/* "host/net" for "host/net/v2". */
struct span module_without_major(const char *path);

/* The folder that its tags may start with. That of a Go module leaves out a last "v2". */
struct span package_tag_folder(const struct package *package);

/* Append the package whose manifest is nearest above a file, unless it is there. False if none. */
bool packages_add_owner(package_vec *packages, struct reader *reader, commit_no commit,
			const char *path);

/* Append every package that the past has had, in the order of their paths, the newest name first.
 */
void packages_list(package_vec *out, struct reader *reader, struct past *past);

/* The one of this very name, or else the only one that is so called; or NULL. */
const struct package *packages_find(const package_vec *packages, const char *name);

/* Without its scope, group or major version: "net" for "@team/net", "org:net" and "host/net/v2". */
struct span package_short_name(const char *name);

/* By its name, with or without a scope, or by its folder. Case and punctuation do not count. */
bool package_is_called(const struct package *package, struct span name);
bool package_names_agree(struct span a, struct span b);

/* By a prefix such as "net-" or "release/net/". */
bool tag_names_package(const char *tag, const struct package *package);

#endif
