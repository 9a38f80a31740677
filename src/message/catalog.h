/*
 * Find the commit that a citation means.
 *
 * A hash that names an ancestor is taken at its word, at the cost of one look-up. But hashes get
 * mistyped, or go stale in a rebase, and tickets name no commit at all. For those, every message of
 * the past is read, once, and listed by subject and by ticket. The lists are cached.
 */
#ifndef BUGBORN_MESSAGE_CATALOG_H
#define BUGBORN_MESSAGE_CATALOG_H

#include "history/past.h"
#include "message/citation.h"

struct catalog;

/* Costs nothing until it is needed. It borrows `past`. */
struct catalog *catalog_new(struct past *past);
void catalog_free(struct catalog *catalog);

/* Does a shallow boundary or a missing object hide some of the past? */
bool catalog_is_cut(const struct catalog *catalog);

/*
 * Each returns the one commit that fits, or NONE if none or several do. Only ancestors of `fix`
 * count, or with NONE for it, the whole past.
 */
commit_no catalog_by_hash(struct catalog *catalog, struct span hash, commit_no fix);
commit_no catalog_by_subject(struct catalog *catalog, struct span subject, commit_no fix);

/* Append the later commits whose messages have the start of this one's hash, in any order. */
void catalog_list_citers(u32_vec *out, const struct catalog *catalog, commit_no commit);

/* Is `commit` one of those that count? */
bool catalog_precedes(const struct catalog *catalog, commit_no commit, commit_no fix);

/*
 * By its hash, or else its subject or its ticket. A pull request is the commit that squashed or
 * merged it; or its commit, if it has but one.
 */
commit_no catalog_resolve(struct catalog *catalog, const struct citation *citation, commit_no fix);

/* Is the quotation this commit's subject, or the start of it, but for case and punctuation? */
bool catalog_is_quoted(const struct catalog *catalog, commit_no commit, struct span quotation);
bool commit_is_quoted(const struct git *git, const struct oid *id, struct span quotation);

#endif
