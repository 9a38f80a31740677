/* What a file is for. In doubt it is code. */
#ifndef BUGBORN_SYNTAX_PATH_ROLE_H
#define BUGBORN_SYNTAX_PATH_ROLE_H

#include "diff/text.h"

/* Limits are spent in this order. Stored models know these numbers, so new roles go last. */
enum path_role {
	PATH_CODE,
	PATH_BUILD,
	PATH_TEST,
	PATH_DOCUMENT,
	PATH_CHANGELOG,
	PATH_VENDORED,
	PATH_GENERATED,
	PATH_LOCK,
	PATH_ROLES
};

enum attribute {
	ATTRIBUTE_UNSPECIFIED,
	ATTRIBUTE_SET,
	ATTRIBUTE_UNSET
};

/* What .gitattributes says: linguist-generated and linguist-vendored. It overrules the rest. */
struct path_attributes {
	enum attribute generated, vendored;
};

/* Apply the lines of one .gitattributes file that match `path`, which is relative to its folder. */
void path_attributes_apply(struct path_attributes *attributes, struct span file, const char *path);

/* `text` and `attributes` may be NULL; the name then decides alone. */
enum path_role path_role(const char *path, const struct text *text,
			 const struct path_attributes *attributes);

/* A test, a document or a change log, by the looks of its path. That is enough for a ranking. */
static inline bool role_is_ancillary(enum path_role role)
{
	return role == PATH_TEST || role == PATH_DOCUMENT || role == PATH_CHANGELOG;
}

static inline bool path_is_ancillary(const char *path)
{
	return role_is_ancillary(path_role(path, NULL, NULL));
}

/*
 * Whether a file is a test or a document beyond doubt, so that a release may be cleared without
 * what a fix does to it. A folder's name is not enough, since django/test/ is a public module, and
 * neither is a file's, since self_test.c may be shipped. `text` may be NULL.
 */
bool path_is_plainly_ancillary(const char *path, const struct text *text);

#endif
