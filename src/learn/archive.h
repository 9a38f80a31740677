/*
 * The file that holds a network's weights, or a checkpoint. Numbers are little-endian.
 *
 *     "bugbornW"   version: 4   bytes a value: 4   header's size: 8
 *     header       a JSON object, which tells the reader how the values are laid out
 *     values       IEEE floats, or their upper halves (bfloat16)
 *     checksum: 8  XXH3 of all that comes before it
 */
#ifndef BUGBORN_LEARN_ARCHIVE_H
#define BUGBORN_LEARN_ARCHIVE_H

#include <bugborn.h>
#include <jansson.h>

#include "base/span.h"

enum archive_precision {
	ARCHIVE_COMPACT = 2,
	ARCHIVE_EXACT = 4
};

struct archive {
	json_t *header;
	float *values; /* All finite. */
	size_t count;
	uint64_t checksum; /* Set by reading. */
};

/* `name` is what errors call the bytes. */
bugborn_status archive_decode(struct archive *out, struct span bytes, const char *name,
			      bugborn_error *err);
bugborn_status archive_read(struct archive *out, const char *path, bugborn_error *err);
void archive_release(struct archive *archive);

/* Replaces the file in one step. */
bugborn_status archive_write(const struct archive *archive, enum archive_precision precision,
			     const char *path, bugborn_error *err);

#endif
