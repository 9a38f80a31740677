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
