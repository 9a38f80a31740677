/* The one reader of go.mod, package.json, pom.xml and the like. It runs nothing, and guesses no
 * name. */
#ifndef BUGBORN_RELEASE_MANIFEST_H
#define BUGBORN_RELEASE_MANIFEST_H

#include "base/span.h"

/* The caller frees the strings. */
struct declared_package {
	char *name;	 /* As its registry spells it. NULL if the file does not spell it out. */
	char *version;	 /* Likewise. */
	bool is_private; /* It is never published. */
};

struct manifest_kind {
	const char *file;      /* Its name, or its ending if that starts with a dot. */
	const char *ecosystem; /* As OSV names it. */
	void (*read)(struct declared_package *out, struct span text);
};

enum {
	MANIFEST_KINDS = 11
};

/* Where a folder has several, the first that names a package counts. */
extern const struct manifest_kind manifest_kinds[MANIFEST_KINDS];

/* NULL if the file is no manifest. */
const struct manifest_kind *manifest_kind_of(const char *path);

void manifest_read(struct declared_package *out, const struct manifest_kind *kind,
		   struct span text);

#endif
