#include "git/delta.h"

#include "base/vec.h"

static bool take_byte(uint64_t *out, struct span *rest)
{
	if (!rest->len)
		return false;
	*out = (uint8_t)*rest->at++;
	rest->len--;
	return true;
}

static bool take_size(uint64_t *out, struct span *rest)
{
	uint64_t byte;

	*out = 0;
	for (int shift = 0; shift < 63 && take_byte(&byte, rest); shift += 7) {
		*out |= (byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return true;
	}
	return false;
}

bool delta_open(struct delta *out, struct span bytes, size_t base_size)
{
	if (!take_size(&out->base_size, &bytes) || !take_size(&out->size, &bytes))
		return false;
	out->left = out->size;
	out->rest = bytes;
	return out->base_size == base_size;
}

static bool take_literal(struct instruction *out, struct span *rest, uint64_t len)
{
	if (!len || len > rest->len)
		return false;
	*out = (struct instruction){ rest->at, .len = len };
	*rest = (struct span){ rest->at + len, rest->len - len };
	return true;
}

/* Each bit of `op` announces a byte: four of the offset, three of the length. */
static bool take_copy(struct instruction *out, struct span *rest, uint64_t op, uint64_t base_size)
{
	uint64_t byte, fields = 0;

	for (int i = 0; i < 7; i++) {
		if (!(op >> i & 1))
			continue;
		if (!take_byte(&byte, rest))
			return false;
		fields |= byte << 8 * i;
	}
	*out = (struct instruction){ NULL, fields, fields >> 32 ? fields >> 32 : 0x10000 };
	return (uint64_t)out->offset + out->len <= base_size;
}

bool delta_next(struct instruction *out, struct delta *delta)
{
	struct span rest = delta->rest;
	uint64_t op;

	if (!take_byte(&op, &rest) ||
	    !(op & 0x80 ? take_copy(out, &rest, op, delta->base_size)
			: take_literal(out, &rest, op)) ||
	    out->len > delta->left)
		return false;
	delta->left -= out->len;
	delta->rest = rest;
	return true;
}

bugborn_status delta_apply(GBytes **out, struct span base, struct span bytes, size_t max_size)
{
	struct instruction next;
	struct delta delta;
	char *data, *end;

	if (!delta_open(&delta, bytes, base.len))
		return BUGBORN_EMISSING;
	if (delta.size > max_size)
		return BUGBORN_ELIMIT;

	data = end = g_malloc(size_class(delta.size + 1));
	while (delta_next(&next, &delta))
		end = mempcpy(end, next.literal ? next.literal : base.at + next.offset, next.len);
	if (!delta_is_spent(&delta)) {
		g_free(data);
		return BUGBORN_EMISSING;
	}
	*out = g_bytes_new_take(data, delta.size);
	return BUGBORN_OK;
}
