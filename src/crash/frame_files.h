/* The files of the bad commit in which a reported frame may lie, by its path or by its name. */
#ifndef BUGBORN_CRASH_FRAME_FILES_H
#define BUGBORN_CRASH_FRAME_FILES_H

#include "crash/stack_trace.h"
#include "trace/inquiry.h"

struct frame_file {
	const char *path; /* Lent by the index, or by the table. */
	int likeness;	  /* Files are sorted by this, the likeliest first. */

	/* The reported path leaves no doubt that it is this project's. */
	bool is_certain;
	bool is_namesake; /* It shares only its base name with a longer reported path. */
};

typedef VEC(struct frame_file) frame_file_vec;

/*
 * These fill an empty `out`. Other things being equal, files near the inquiry's own come first.
 * By path, it returns whether any commit ever had such a file.
 */
bool frame_files_by_path(frame_file_vec *out, struct inquiry *inquiry, const char *reported);
void frame_files_by_name(frame_file_vec *out, struct inquiry *inquiry, GBytes *definers,
			 const struct reported_frame *frame);

/* It lies in JavaScript that a build made of many sources, so only its function's name fits. */
bool frame_is_bundled(const struct reported_frame *frame);

#endif
