/*
 * A version as a list of parts, which every ecosystem's order comes down to.
 *
 * Two lists are compared part by part: by rank, and then by text. Where one list ends first, the
 * first remaining part of the other that has a sign decides. So "1.0" equals "1", and "1.0-rc" is
 * below both.
 */
#ifndef BUGBORN_RELEASE_PARTS_H
#define BUGBORN_RELEASE_PARTS_H

#include "base/span.h"

enum {
	MAX_VERSION_PARTS = 48
};

struct version_part {
	int rank;
	int sign;	  /* How it compares with having no part at all. */
	struct span text; /* A number without leading zeros, a word, or nothing. */
	bool is_number, ignores_case;
};

struct version_parts {
	struct version_part at[MAX_VERSION_PARTS];
	size_t len; /* Above MAX_VERSION_PARTS if the version is too long to be read. */
};

/* Each appends the parts of a version, and returns whether its ecosystem accepts the version. */
bool semver_read(struct version_parts *out, const char *version);
bool nuget_read(struct version_parts *out, const char *version);
bool pep440_read(struct version_parts *out, const char *version);
bool maven_read(struct version_parts *out, const char *version);
bool rubygems_read(struct version_parts *out, const char *version);

int version_parts_compare(const struct version_parts *a, const struct version_parts *b);

#endif
