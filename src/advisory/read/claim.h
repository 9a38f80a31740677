/*
 * What a record says of one package, in all its entries for that package.
 *
 * The readers turn OSV's events and CVE's versions into spans, each by its format's published
 * algorithm. claim_word_on() is the one place where a version is held against them.
 */
#ifndef BUGBORN_ADVISORY_READ_CLAIM_H
#define BUGBORN_ADVISORY_READ_CLAIM_H

#include <jansson.h>

#include "base/span.h"
#include "base/vec.h"
#include "release/scheme.h"

/* From the best to the worst. */
enum version_status {
	STATUS_UNAFFECTED,
	STATUS_UNKNOWN,
	STATUS_AFFECTED
};

struct version_span {
	const char *first; /* NULL if it is open: the record does not say where the bug starts. */
	const char *end;   /* NULL if it has none. */
	bool includes_end;
	enum version_status status;
	enum version_scheme scheme;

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

struct claim_entry {
	json_t *tree;
	size_t first_span;	   /* Its spans are the claim's, from here to the next entry's. */
	enum version_status usual; /* Of a version that none of them holds. */
};

struct claim {
	const char *name, *ecosystem, *vendor; /* Each may be NULL. */
	bool takes_first_span;		       /* As in CVE. In OSV the worst span decides. */

	VEC(struct claim_entry) entries;
	VEC(struct version_span) spans;
	const char *unreadable; /* A version whose meaning is in doubt; or NULL. */
	name_vec listed;
	VEC(struct git_range) git_ranges;
};

void claim_release(struct claim *claim);

/* The spans that are pushed from now on are this entry's. */
void claim_add_entry(struct claim *claim, json_t *tree, enum version_status usual);

struct claim_word {
	enum version_status status;
	bool is_held; /* Some span that is not "unaffected" holds it, or it is affected by default.
		       */
	bool is_open; /* Only open spans do. */
};

/* The worst that any entry's ranges say. The list of versions and the commits are not looked at. */
struct claim_word claim_word_on(const struct claim *claim, const char *version);

bool span_holds(const struct version_span *span, const char *version);
bool span_ends_before(const struct version_span *span, const char *version);

/* The scheme cannot read the version, or cannot tell it from one of the bounds. */
bool span_is_unsure_of(const struct version_span *span, const char *version);

/* That of the ecosystem, or else the one that all spans share. */
enum version_scheme claim_scheme(const struct claim *claim);

bool git_range_is_open(const struct git_range *range);

#endif
