/*
 * A published record, OSV or CVE, as what it claims. The tree that was read is kept whole, and a
 * claim points into it, so that narrowing changes a few values and leaves all else.
 */
#ifndef BUGBORN_ADVISORY_READ_ADVISORY_H
#define BUGBORN_ADVISORY_READ_ADVISORY_H

#include "advisory/read/claim.h"

enum link_role {
	LINK_FIX,
	LINK_OTHER, /* It may well be the fix: many databases call every link "WEB". */
	LINK_NO_FIX,
};

struct record_link {
	const char *url;
	enum link_role role;
};

struct advisory {
	json_t *tree;
	GStringChunk *strings;
	bool is_cve, is_withdrawn;
	const char *id; /* May be NULL. */
	name_vec aliases;
	GString *text; /* Its summary and description. */
	VEC(struct record_link) links;
	VEC(struct claim) claims;
};

void advisory_release(struct advisory *advisory);

/* The claim on the package that `key` names, which is added if there is none yet. */
struct claim *advisory_claim(struct advisory *advisory, struct claim key);

/* `text` may be NULL. */
void advisory_add_text(struct advisory *advisory, const char *text);

/* Its id and its aliases. The caller releases the list. */
name_vec advisory_names(const struct advisory *advisory);

#endif
