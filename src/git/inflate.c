#include "git/inflate.h"

#include <libdeflate.h>

#include "base/vec.h"

static void free_decompressor(void *decompressor)
{
	libdeflate_free_decompressor(decompressor);
}

/* Scratch tables, which cost more to set up than a small object does to inflate. */
static struct libdeflate_decompressor *thread_decompressor(void)
{
	static GPrivate key = G_PRIVATE_INIT(free_decompressor);
	struct libdeflate_decompressor *decompressor = g_private_get(&key);

	if (!decompressor) {
		decompressor = libdeflate_alloc_decompressor();
		if (!decompressor)
			g_abort();
		g_private_set(&key, decompressor);
	}
	return decompressor;
}

bugborn_status inflate_stream(GBytes **out, struct span input, size_t guess, size_t max_size)
{
	for (size_t room = MIN(guess, max_size);; room = MIN(room * 4 + 64, max_size)) {
		char *data = g_malloc(size_class(room + 1));
		size_t read, size;
		enum libdeflate_result result = libdeflate_zlib_decompress_ex(
			thread_decompressor(), input.at, input.len, data, room, &read, &size);

		if (result == LIBDEFLATE_SUCCESS) {
			*out = g_bytes_new_take(size < room ? g_realloc(data, size + 1) : data,
						size);
			return BUGBORN_OK;
		}
		g_free(data);
		if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
			return BUGBORN_EMISSING;
		if (room == max_size)
			return BUGBORN_ELIMIT;
	}
}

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

/* The bytes that the next instruction yields: a part of the base, or of the delta itself. */
static bool take_piece(struct span *out, struct span *delta, struct span base)
{
	uint64_t op, byte, fields = 0, offset;

	if (!take_byte(&op, delta))
		return false;
	if (!(op & 0x80)) {
		if (!op || op > delta->len)
			return false;
		*out = (struct span){ delta->at, op };
		*delta = (struct span){ delta->at + op, delta->len - op };
		return true;
	}
	/* Each bit announces a byte: four of the offset, three of the length. */
	for (int i = 0; i < 7; i++) {
		if (!(op >> i & 1))
			continue;
		if (!take_byte(&byte, delta))
			return false;
		fields |= byte << 8 * i;
	}
	offset = fields & UINT32_MAX;
	out->len = fields >> 32 ? fields >> 32 : 0x10000;
	if (offset + out->len > base.len)
		return false;
	out->at = base.at + offset;
	return true;
}

bugborn_status inflate_delta(GBytes **out, struct span base, struct span delta, size_t max_size)
{
	uint64_t base_size, size, filled = 0;
	struct span piece;
	char *data;

	if (!take_size(&base_size, &delta) || base_size != base.len || !take_size(&size, &delta))
		return BUGBORN_EMISSING;
	if (size > max_size)
		return BUGBORN_ELIMIT;

	data = g_malloc(size_class(size + 1));
	while (filled < size && take_piece(&piece, &delta, base) && piece.len <= size - filled) {
		memcpy(data + filled, piece.at, piece.len);
		filled += piece.len;
	}
	if (filled != size || delta.len) {
		g_free(data);
		return BUGBORN_EMISSING;
	}
	*out = g_bytes_new_take(data, size);
	return BUGBORN_OK;
}
