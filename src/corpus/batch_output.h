/*
 * Where a batch's lines go: a file that is held against other batches, or standard output.
 *
 * What a file holds already may have cost hours. It is replaced only by a real answer: the lines of
 * cases that failed wait in memory until one comes, and are dropped if none does.
 */
#ifndef BUGBORN_CORPUS_BATCH_OUTPUT_H
#define BUGBORN_CORPUS_BATCH_OUTPUT_H

#include <bugborn.h>
#include <sys/types.h>

#include "base/span.h"

struct batch_output {
	const char *path; /* Borrowed; NULL for standard output. */
	int fd;
	bool is_plain;	  /* Not a pipe or a device. */
	GString *waiting; /* NULL once there is nothing older to protect. */
};

/* Change nothing in the file yet. Close `out` after a failure too. */
bugborn_status batch_output_open(struct batch_output *out, const char *path, bugborn_error *err);
void batch_output_close(struct batch_output *file);

/* Go on after the file's first `size` bytes, in place of replacing it. */
bugborn_status batch_output_keep(struct batch_output *file, off_t size, bugborn_error *err);

bugborn_status batch_output_write(struct batch_output *file, struct span lines, bool has_answer,
				  bugborn_error *err);

/* After the last line. Fails if the file is left as it was, for want of an answer. */
bugborn_status batch_output_finish(const struct batch_output *file, bugborn_error *err);

#endif
