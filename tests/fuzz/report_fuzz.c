/* Crash reports, and the places given with --at. */
#include "fuzz.h"

#include "crash/stack_trace.h"

FUZZ_TARGET(input)
{
	char *text = g_strndup(input.at ? input.at : "", MIN(input.len, STACK_TRACE_MAX_LINE));
	struct stack_trace trace;
	int stack = -1;

	stack_trace_read(&trace, NULL, input);
	vec_each (frame, &trace.frames) {
		stack += !frame->order;
		require(frame->stack == stack && (*frame->function || *frame->path));
		require(!strchr(frame->path, '\\') && !strpbrk(frame->function, " (<"));
	}
	stack_trace_release(&trace);

	stack_trace_read(&trace, (const char *const[]){ text, NULL }, span_of(""));
	require(trace.frames.len == 1);
	stack_trace_release(&trace);
	g_free(text);
}
