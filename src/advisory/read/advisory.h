/*
 * A published record, OSV or CVE, as what it claims. The tree that was read is kept whole, and a
 * claim points into it, so that narrowing changes a few values and leaves all else.
 */
#ifndef BUGBORN_ADVISORY_READ_ADVISORY_H
#define BUGBORN_ADVISORY_READ_ADVISORY_H

#include "advisory/read/field.h"
#include "base/span.h"
#include "base/vec.h"
#include "release/scheme.h"

struct version_span {
	const char *first; /* NULL if it is open: the record does not say where the bug starts. */
	const char *end;   /* NULL if it has none. */
	bool includes_end;
	bool is_affected;

	/* For narrowing an open one: the list in the tree, and the item there that starts it. */
	json_t *list, *item;
};

enum git_event_kind {
	GIT_INTRODUCED,
	GIT_FIXED,
	GIT_LAST_AFFECTED
};

struct git_event {
	enum git_event_kind kind;
	const char *commit; /* NULL for "0". It is untrusted, and need not be a hash. */
};

struct git_range {
	VEC(struct git_event) events;
	json_t *list, *item; /* The list in the tree, and in CVE the item there that it is. */
};

/* What a record says of one package. */
struct claim {
	json_t *entry;
	const char *name, *ecosystem; /* Each may be NULL. */
	enum version_scheme scheme;

	VEC(struct version_span) spans; /* The first that holds a version decides... */
	bool is_affected_by_default;	/* ...and this if none does. */
	bool is_partial;		/* It says nothing of versions that no span holds. */
	const char *unreadable;		/* A version that is no plain one, nor a range; or NULL. */
	name_vec listed;
	VEC(struct git_range) git_ranges;
};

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

/* Read JSON or YAML in UTF-8. Release `out` after a failure too. */
bugborn_status advisory_read(struct advisory *out, struct span text, bugborn_error *err);
void advisory_release(struct advisory *advisory);

/* The span that decides a version, or NULL. */
const struct version_span *claim_span_of(const struct claim *claim, const char *version);
bool claim_span_holds(const struct claim *claim, const struct version_span *span,
		      const char *version);
bool claim_has_affected_span(const struct claim *claim);

bool git_range_is_open(const struct git_range *range);

/* For the readers of the two formats. `text` may be NULL. */
void osv_read(struct advisory *out, const struct record_field *record);
void cve_read(struct advisory *out, const struct record_field *record);
void advisory_add_text(struct advisory *advisory, const char *text);

#endif
