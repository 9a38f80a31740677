/* Versions as records spell them and scanners order them, which is by their text alone. */
#ifndef BUGBORN_RELEASE_SCHEME_H
#define BUGBORN_RELEASE_SCHEME_H

#include <stdbool.h>

enum version_scheme {
	SCHEME_COMMON, /* As tags are ordered, which is also how PyPI and Maven do it. */
	SCHEME_SEMVER, /* Whatever follows a hyphen marks a prerelease. */
};

/* `ecosystem` is named as by OSV, and may be NULL. */
enum version_scheme scheme_of_ecosystem(const char *ecosystem);

/* "1.1" and "1.1.0" are equal. */
int scheme_compare(enum version_scheme scheme, const char *a, const char *b);
bool scheme_is_prerelease(enum version_scheme scheme, const char *version);

/* "0", or another way to say "from the start", such as "0.0.0-0". */
bool scheme_is_zero(const char *version);

/* A new string, "1.2.0-rc1" for the tag "net-1_2rc1" in SemVer; NULL if the tag has no version. */
char *scheme_spell(enum version_scheme scheme, const char *tag);

/*
 * Can a plainly numbered version have been skipped between two? Not from "1.1.4" to "1.1.5", "1.2"
 * or "2.0-rc1", nor from "1.2-rc1" to "1.2".
 */
bool scheme_skips(enum version_scheme scheme, const char *from, const char *to);

/*
 * A new string: the next version, "1.2.5" after "1.2.4", and "1.2" after "1.2-rc1". With
 * `leaves_line`, the first of the next line, "1.3". NULL if its numbers cannot be read.
 */
char *scheme_successor(enum version_scheme scheme, const char *version, bool leaves_line);

#endif
