/*
 * A text file as people save it, read as a stream.
 *
 * What comes out is UTF-8 without a byte-order mark, whatever the file's shape. A byte that is no
 * text becomes U+FFFD, a control character becomes a space, and every line ends with a line feed.
 * Readers may look ahead before they take anything. Nothing is read before it is needed, so a pipe
 * is answered as its lines arrive.
 */
#ifndef BUGBORN_BASE_INPUT_H
#define BUGBORN_BASE_INPUT_H

#include <bugborn.h>

#include "base/span.h"

/* The longest row. A case with 1,000 labels and 10,000 affected tags fills a quarter of it. */
#define MAX_ROW_MIB 1
#define MAX_ROW ((size_t)MAX_ROW_MIB << 20)

/* What stands for a byte that is no text. */
#define STRAY_BYTE "\uFFFD"

struct input {
	char *name;  /* For messages. */
	size_t line; /* The number of the line that the next byte is on, from 1. */

	/* A failure to read looks like the end of the file, and is kept here. */
	bugborn_status status;
	bugborn_error err;

	int fd;
	bool ended, after_return;
	GIConv decoder; /* NULL until the first bytes are in. */
	size_t unit;	/* The bytes in a code unit of the encoding. */
	GString *raw;	/* Read, but not yet decoded. */
	GString *text;	/* Decoded; `taken` bytes of it are used up. */
	size_t taken;
};

/* "-" is standard input. Release `out` after a failure too. */
bugborn_status input_open(struct input *out, const char *path, bugborn_error *err);

/* The same for a file that is in memory already. */
void input_open_bytes(struct input *out, const char *name, struct span bytes);
void input_release(struct input *input);

/* Pass on a failure to read, if there was one. */
bugborn_status input_status(const struct input *input, bugborn_error *err);

/* The byte `offset` bytes ahead, or -1 past the end. */
int input_peek(struct input *input, size_t offset);

/*
 * The line that starts `offset` bytes ahead, without its line feed; false past the end. A line that
 * is too long is cut after MAX_ROW + 1 bytes. The span lasts until the next call on `input`.
 */
bool input_peek_line(struct span *out, struct input *input, size_t offset);

/* Bytes that were peeked at already. They last until the next call that peeks. */
struct span input_ahead(const struct input *input, size_t len);

/* Use up bytes that were peeked at, or the rest of the line, however long. */
void input_take(struct input *input, size_t len);
void input_take_line(struct input *input);

#endif
