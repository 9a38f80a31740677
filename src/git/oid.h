/* Object names. A SHA-1 is padded with zeros, so that only parsing and printing know the width. */
#ifndef BUGBORN_GIT_OID_H
#define BUGBORN_GIT_OID_H

#include <stdint.h>

#include "base/span.h"

enum {
	OID_SHA1 = 20,
	OID_SHA256 = 32
};

/* All zeros stands for no object. */
struct oid {
	uint8_t bytes[OID_SHA256];
};

struct hex {
	char digits[2 * OID_SHA256 + 1];
};

/* Returned by value, so that `oid_hex(id).digits` can be an argument. */
struct hex oid_hex(const struct oid *id);

/* Read up to 64 hexadecimal digits in either case. What they leave open is zero. */
bool oid_parse(struct oid *out, struct span digits);

/* For GHashTable. */
guint oid_hash(gconstpointer id);
gboolean oid_equal(gconstpointer a, gconstpointer b);

static inline struct oid oid_from_raw(const void *raw, size_t width)
{
	struct oid id = { { 0 } };

	memcpy(id.bytes, raw, width);
	return id;
}

static inline int oid_compare(const struct oid *a, const struct oid *b)
{
	return memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

static inline bool oid_is_zero(const struct oid *id)
{
	return oid_compare(id, &(struct oid){ { 0 } }) == 0;
}

#endif
