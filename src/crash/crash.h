/*
 * A question without a fix: a crash, and a commit that has it.
 *
 * It opens the same inquiry as a fix does, as if a fix that changes nothing followed the bad
 * commit. The inquiry's files are those of the frames, and its message is the report's words.
 */
#ifndef BUGBORN_CRASH_CRASH_H
#define BUGBORN_CRASH_CRASH_H

#include "crash/frame.h"
#include "trace/inquiry.h"

/* Of the frames that lie in the project, the outer ones say little. */
enum {
	CRASH_MAX_FRAMES = 10,
	CRASH_MAX_FIRST_STACK = 6,
	CRASH_MAX_OTHER_STACK = 2,
};

struct crash_frame {
	struct frame_site site;
	uint32_t reported;   /* Among the reported frames. */
	uint32_t file;	     /* Among the inquiry's. */
	int stack, depth;    /* From 0, counting only the frames that are used. */
	bool is_doubtful;    /* The report doubts it, or another file fits as well. */
	bool may_be_foreign; /* Little but its file's base name fits. The ranking ignores this. */
};

struct crash {
	struct stack_trace reported;
	VEC(struct crash_frame) frames; /* In the order of the reported ones. */
	bool has_unread_frame;		/* A file in which a frame may lie could not be read. */
	bool is_made;			/* From a labelled fix, for training or scoring. */
};

/* Fill in the inquiry's one part and its crash, and index the bad commit's ancestors. */
bugborn_status crash_read(struct inquiry *inquiry, bugborn_error *err);

/* Once the inquiry has its past: find the frames, add their files, and tell the answer of them. */
bugborn_status crash_find_frames(struct inquiry *inquiry, bugborn_error *err);

/* Fails if the inquiry knows the commit to be good. */
bugborn_status crash_check_bad(const struct inquiry *inquiry, commit_no bad, bugborn_error *err);

void crash_free(struct crash *crash);

#endif
