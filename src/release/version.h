/*
 * The versions in tags' names, whatever a project's habit.
 *
 *     curl-7_9 < curl-7_81_0       v2.0-dev < v2.0-beta1 < v2.0-rc1 < v2.0 < v2.0-p1 < v2.0.1
 *     7.0.8-9 < 7.0.8-10           OpenSSL_1_0_2 < OpenSSL_1_0_2k < OpenSSL_1_0_2za
 *
 * Only names of one family are versions of one thing. The family is what is left without the
 * version: "tiny-curl-8_4_0" and "curl-8_4_0-quic" are not in the family of "curl-8_4_0".
 */
#ifndef BUGBORN_RELEASE_VERSION_H
#define BUGBORN_RELEASE_VERSION_H

#include "base/span.h"

/* A total order: by family, then by version. Names without a version come last. */
int version_compare(const char *a, const char *b);

/* Whatever their families. "1.1" and "v1.1.0" are equal. */
int version_compare_bare(const char *a, const char *b);

/* By the leading numbers alone, so that "1.1-rc1" and "1.1" are equal too. */
int version_compare_numbers(const char *a, const char *b);

/* False if either has no version. */
bool version_same_family(const char *a, const char *b);

/* Whether they share a release line, such as 2.4 for 2.4.1, and 1.0.2 for 1.0.2k or 1.0.2.11. */
bool version_same_line(const char *a, const char *b);

/* Its numbers as people write them, as a new string: "7.81.0". NULL if it has fewer than two. */
char *version_spelled(const char *name);

/*
 * The parts of "libxml2-v2.9.1-rc1": the prefix is "libxml2-", the version starts at "2.9", and the
 * suffix is "-rc1". Without a version the prefix is empty, and the others are NULL.
 */
struct span version_prefix(const char *name);
const char *version_start(const char *name);
const char *version_suffix(const char *name);

/* As "1.0.2k", which follows 1.0.2. */
bool version_has_letter(const char *name);

enum version_stage {
	STAGE_PRERELEASE,
	STAGE_RELEASE,
	STAGE_UNCLEAR /* "1.1.0-canary.1" and "1.1.0-0" may come before 1.1.0 or after it. */
};

enum version_stage version_stage(const char *name);

#endif
