/*
 * Frames that lie in an installed package: under site-packages, node_modules, gems and the like.
 * The package may be this project, or another that has files of the same names.
 */
#ifndef BUGBORN_CRASH_INSTALLED_H
#define BUGBORN_CRASH_INSTALLED_H

#include "trace/inquiry.h"

struct installed_file {
	const struct packaging *packaging; /* NULL if it is in no package; the rest is then too. */
	char *package;			   /* Its name, without a version. */
	char *path;			   /* From that name on: "rack/lib/rack/static.rb". */
};

void installed_file_read(struct installed_file *out, const char *reported);
void installed_file_release(struct installed_file *file);

/*
 * May it be the bad commit's file at `path`? Yes if it is in no package, if `path` ends with the
 * package's name and all that follows it, or if a manifest above `path` gives that name.
 */
bool installed_file_may_be(const struct installed_file *file, struct inquiry *inquiry,
			   const char *path);

#endif
