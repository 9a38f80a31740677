/* One pack and its index, mapped into memory. Threads may share it. */
#ifndef BUGBORN_GIT_PACK_H
#define BUGBORN_GIT_PACK_H

#include <bugborn.h>

#include "base/lru.h"
#include "git/object.h"

struct pack;

/* NULL if either file is absent or malformed. Objects and their bases are kept in `recent`. */
struct pack *pack_open(const char *index_path, size_t oid_width, struct lru *recent);
void pack_free(struct pack *pack);

/* The id at a position in sorted order; false past the last. */
bool pack_id_at(struct oid *out, const struct pack *pack, uint32_t position);

/* The position of the first id that is not below `id`. */
uint32_t pack_position(const struct pack *pack, const struct oid *id);

/* Returns BUGBORN_ENOTFOUND if the object is not here, or is not of this type. */
bugborn_status pack_read(GBytes **out, const struct pack *pack, const struct oid *id,
			 enum object_type type);

#endif
