/*
 * Where one frame of a report lies in a file. The report may come from another version, so its line
 * number counts only where the code agrees: the function's name, the quoted line, or the call.
 */
#ifndef BUGBORN_CRASH_FRAME_H
#define BUGBORN_CRASH_FRAME_H

#include "crash/stack_trace.h"
#include "trace/traced_file.h"

/* What shows that a file has the frame, from the weakest to the strongest. */
enum frame_fit {
	FIT_NONE,
	FIT_LINE,     /* It has that many lines, and nothing more is known. */
	FIT_FUNCTION, /* It defines a function of that name. */
	FIT_SCOPE,    /* In the right class, or one that calls the next frame. */
	FIT_EXACT,    /* The function holds the reported line. */
};

struct frame_site {
	enum frame_fit fit;
	uint32_t line;		/* NONE if it is not known. */
	bool is_line_inferred;	/* Not the reported one, but where the next frame is called. */
	struct line_range body; /* The function, or else some lines around `line`. */
	uint32_t name_line;	/* NONE if the frame is in no function. */
	struct span name;	/* In the file's text; may be empty. */
};

/* `callee` is the function of the next frame inwards, or empty. */
struct frame_site frame_locate(const struct traced_file *file, const struct reported_frame *frame,
			       struct span callee);

#endif
