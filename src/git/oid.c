#include "git/oid.h"

struct hex oid_hex(const struct oid *id)
{
	static const uint8_t padding[OID_SHA256 - OID_SHA1];
	bool is_padded = memcmp(id->bytes + OID_SHA1, padding, sizeof(padding)) == 0;
	struct hex hex = { { 0 } };

	for (size_t i = 0; i < (is_padded ? OID_SHA1 : OID_SHA256); i++) {
		hex.digits[2 * i] = "0123456789abcdef"[id->bytes[i] >> 4];
		hex.digits[2 * i + 1] = "0123456789abcdef"[id->bytes[i] & 15];
	}
	return hex;
}

/* Each digit's value plus one. Digits and letters come at random, so branches would be missed. */
static const uint8_t digit_values[256] = {
	['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['a'] = 11,
	12,	   13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16,
};

bool oid_parse(struct oid *out, struct span digits)
{
	*out = (struct oid){ { 0 } };
	if (!digits.len || digits.len > 2 * sizeof(out->bytes))
		return false;
	for (size_t i = 0; i < digits.len; i++) {
		int value = digit_values[(uint8_t)digits.at[i]] - 1;

		if (value < 0)
			return false;
		out->bytes[i / 2] |= i % 2 ? value : value << 4;
	}
	return true;
}

guint oid_hash(gconstpointer id)
{
	guint hash;

	memcpy(&hash, id, sizeof(hash));
	return hash;
}

gboolean oid_equal(gconstpointer a, gconstpointer b)
{
	return oid_compare(a, b) == 0;
}
