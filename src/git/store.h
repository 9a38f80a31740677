/* A repository's objects: packed, loose, or borrowed from alternates. Threads may share it. */
#ifndef BUGBORN_GIT_STORE_H
#define BUGBORN_GIT_STORE_H

#include <bugborn.h>

#include "base/vec.h"
#include "git/object.h"

typedef VEC(struct oid) oid_vec;

struct store;

struct store *store_open(const char *objects_dir, size_t oid_width);
void store_free(struct store *store);

/* Fails with BUGBORN_ENOTFOUND, BUGBORN_EMISSING if it is damaged, or BUGBORN_ELIMIT. */
bugborn_status store_read(GBytes **out, struct store *store, const struct oid *id,
			  enum object_type type);

/* Append the distinct ids that start with these four or more hexadecimal digits. */
void store_complete(oid_vec *out, struct store *store, const char *digits);

#endif
