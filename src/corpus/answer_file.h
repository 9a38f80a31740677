/*
 * Where a batch's lines go: a file that is held against other batches, or standard output.
 *
 * What a file holds already may have cost hours. It is replaced only by a real answer: the lines of
 * cases that failed wait in memory until one comes, and are dropped if none does.
 */
#ifndef BUGBORN_CORPUS_ANSWER_FILE_H
#define BUGBORN_CORPUS_ANSWER_FILE_H

#include <bugborn.h>
#include <sys/types.h>

#include "base/span.h"

struct answer_file {
	const char *path; /* Borrowed; NULL for standard output. */
	int fd;
	bool is_plain;	  /* Not a pipe or a device. */
	GString *waiting; /* NULL once there is nothing older to protect. */
};

/* Change nothing in the file yet. Close `out` after a failure too. */
bugborn_status answer_file_open(struct answer_file *out, const char *path, bugborn_error *err);
void answer_file_close(struct answer_file *file);

/* Go on after the file's first `size` bytes, in place of replacing it. */
bugborn_status answer_file_keep(struct answer_file *file, off_t size, bugborn_error *err);

bugborn_status answer_file_write(struct answer_file *file, struct span lines, bool has_answer,
				 bugborn_error *err);

/* After the last line. Fails if the file is left as it was, for want of an answer. */
bugborn_status answer_file_finish(const struct answer_file *file, bugborn_error *err);

#endif
