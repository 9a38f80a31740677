/* Versions as records spell them and scanners order them, which is by their text alone. */
#ifndef BUGBORN_RELEASE_SCHEME_H
#define BUGBORN_RELEASE_SCHEME_H

#include <stdbool.h>

enum version_scheme {
	SCHEME_COMMON, /* As tags are ordered (version.h), where no ecosystem says how. */
	SCHEME_SEMVER,
	SCHEME_PEP440,
	SCHEME_MAVEN,
	SCHEME_RUBYGEMS,
	SCHEME_NUGET,
};

/* By OSV's name for an ecosystem, or by a CVE record's "versionType". Either may be NULL. */
enum version_scheme scheme_of_ecosystem(const char *ecosystem);
enum version_scheme scheme_of_type(const char *type);
const char *scheme_type(enum version_scheme scheme);

/* A version that its scheme cannot read has no place in the order, and no range may clear it. */
bool scheme_reads(enum version_scheme scheme, const char *version);

/* "1.1" and "1.1.0" are equal. If either cannot be read, the result is only a guess. */
int scheme_compare(enum version_scheme scheme, const char *a, const char *b);
bool scheme_is_prerelease(enum version_scheme scheme, const char *version);

/* May the two name one release, though they differ? So it is with "12.1" and "12.1.jre11". */
bool scheme_is_unsure(enum version_scheme scheme, const char *a, const char *b);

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
