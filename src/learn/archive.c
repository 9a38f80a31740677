#include "learn/archive.h"

#include <math.h>

#include "base/error.h"
#include "base/hash.h"

#define MAGIC "bugbornW"

enum {
	VERSION = 1,
	PREAMBLE_SIZE = 24,
	CHECKSUM_SIZE = 8
};

static uint64_t take_number(struct span *rest, size_t size)
{
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number |= (uint64_t)(unsigned char)rest->at[i] << 8 * i;
	rest->at += size;
	rest->len -= size;
	return number;
}

static void append_number(GString *out, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_c(out, number >> 8 * i);
}

/* Decode what lies between the version and the checksum. */
static bool decode_body(struct archive *out, struct span rest)
{
	uint64_t precision = take_number(&rest, 4), header_size = take_number(&rest, 8);

	if ((precision != ARCHIVE_COMPACT && precision != ARCHIVE_EXACT) ||
	    header_size > rest.len || (rest.len - header_size) % precision)
		return false;
	out->header = json_loadb(rest.at, header_size, 0, NULL);
	rest = (struct span){ rest.at + header_size, rest.len - header_size };
	out->count = rest.len / precision;
	out->values = g_new(float, out->count);
	for (size_t i = 0; i < out->count; i++) {
		uint32_t bits = take_number(&rest, precision) << (32 - 8 * precision);

		memcpy(&out->values[i], &bits, sizeof(bits));
		if (!isfinite(out->values[i]))
			return false;
	}
	return json_is_object(out->header);
}

bugborn_status archive_decode(struct archive *out, struct span bytes, const char *name,
			      bugborn_error *err)
{
	struct span rest = bytes, tail;
	uint64_t version;

	*out = (struct archive){ 0 };
	if (bytes.len < PREAMBLE_SIZE + CHECKSUM_SIZE || !span_skip(&rest, MAGIC)) {
		error_set(err, "'%s' is not a file of network weights", name);
		error_hint(err, "make one with 'bugborn train' and the same --method");
		return BUGBORN_EINVALID;
	}
	version = take_number(&rest, 4);
	if (version != VERSION) {
		error_set(err, "'%s' has format version %u, and this bugborn reads version %d",
			  name, (unsigned)version, VERSION);
		error_hint(err, "upgrade bugborn, or train the model again");
		return BUGBORN_EINVALID;
	}
	rest.len -= CHECKSUM_SIZE;
	tail = (struct span){ rest.at + rest.len, CHECKSUM_SIZE };
	out->checksum = take_number(&tail, CHECKSUM_SIZE);
	if (out->checksum != hash_bytes(bytes.at, bytes.len - CHECKSUM_SIZE) ||
	    !decode_body(out, rest)) {
		archive_release(out);
		error_set(err, "'%s' is damaged", name);
		error_hint(err, "copy it afresh, or train the model again");
		return BUGBORN_EINVALID;
	}
	return BUGBORN_OK;
}

bugborn_status archive_read(struct archive *out, const char *path, bugborn_error *err)
{
	GError *error = NULL;
	bugborn_status status;
	char *bytes = NULL;
	size_t size;

	*out = (struct archive){ 0 };
	if (g_file_get_contents(path, &bytes, &size, &error))
		status = archive_decode(out, (struct span){ bytes, size }, path, err);
	else
		status = error_fail(
			err, error->code == G_FILE_ERROR_NOENT ? BUGBORN_ENOTFOUND : BUGBORN_EIO,
			"cannot read '%s': %s", path, error->message);
	g_clear_error(&error);
	g_free(bytes);
	return status;
}

void archive_release(struct archive *archive)
{
	json_decref(archive->header);
	g_free(archive->values);
	*archive = (struct archive){ 0 };
}

static GString *archive_encode(const struct archive *archive, enum archive_precision precision)
{
	char *header = json_dumps(archive->header, JSON_COMPACT | JSON_SORT_KEYS);
	GString *bytes = g_string_new(MAGIC);

	append_number(bytes, VERSION, 4);
	append_number(bytes, precision, 4);
	append_number(bytes, strlen(header), 8);
	g_string_append(bytes, header);
	for (size_t i = 0; i < archive->count; i++) {
		uint32_t bits;

		memcpy(&bits, &archive->values[i], sizeof(bits));
		append_number(bytes, precision == ARCHIVE_EXACT ? bits : (bits + 0x8000) >> 16,
			      precision);
	}
	append_number(bytes, hash_bytes(bytes->str, bytes->len), CHECKSUM_SIZE);
	free(header);
	return bytes;
}

bugborn_status archive_write(const struct archive *archive, enum archive_precision precision,
			     const char *path, bugborn_error *err)
{
	GString *bytes = archive_encode(archive, precision);
	bugborn_status status = BUGBORN_OK;
	GError *error = NULL;

	if (!g_file_set_contents(path, bytes->str, bytes->len, &error))
		status =
			error_fail(err, BUGBORN_EIO, "cannot write '%s': %s", path, error->message);
	g_clear_error(&error);
	g_string_free(bytes, TRUE);
	return status;
}
