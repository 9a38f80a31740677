/*
 * The frames of the stack traces in a report, as it was pasted: with log prefixes, quoting and
 * prose around them. Nothing here knows the repository; crash/crash.h finds the frames in it.
 */
#ifndef BUGBORN_CRASH_STACK_TRACE_H
#define BUGBORN_CRASH_STACK_TRACE_H

#include "base/span.h"
#include "base/vec.h"

/* A longer line loses its middle, where C++ has its templates. */
enum {
	STACK_TRACE_MAX_LINE = 2048
};

/* What the report does not say is an empty string, or 0. */
struct reported_frame {
	const char *function;  /* The bare name: `read` of `net::Socket<T>::read(int) const`. */
	const char *scope;     /* The class or namespace right around it: `Socket`. */
	const char *path;      /* As on the machine that made the report, with forward slashes. */
	uint32_t line;	       /* From 1. */
	const char *next_line; /* Of the report. Python, gdb and compilers quote the code there. */
	bool is_doubtful;      /* The kernel's "?": an address that merely lay on the stack. */

	/* Stacks count from 0, that of the failure itself. Within each, the innermost is first. */
	int stack, order;

	bool is_given;	    /* It is one of the user's own places. */
	uint32_t last_line; /* Of such a place, if it is a range of lines. */
};

struct stack_trace {
	VEC(struct reported_frame) frames; /* By stack, and then in order. */
	GString *prose;			   /* The lines that are no part of a stack. */
	const char *failure;		   /* The first of them that words an error, or empty. */
	bool is_from_fuzzer;		   /* It has OSS-Fuzz's crash state. */
	GStringChunk *strings;
};

/*
 * `places` is NULL, or a NULL-terminated list of PATH:LINE, PATH:LINE-LINE, PATH:NAME and NAME.
 * They become the first stack, with a frame for each.
 */
void stack_trace_read(struct stack_trace *out, const char *const *places, struct span report);
void stack_trace_release(struct stack_trace *trace);

#endif
