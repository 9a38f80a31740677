/* The story of a line, a function or a text. */
#ifndef BUGBORN_TOOLS_WHY_H
#define BUGBORN_TOOLS_WHY_H

#include "trace/answer.h"

struct bugborn_story {
	bugborn_answer *notes; /* Owns the strings, and holds the warnings. */
	const char *subject, *rev;
	const char *kind; /* "line", "lines", "function" or "text". */
	VEC(bugborn_step) steps;
	bool has_more; /* The options' `top` left some out. */
};

#endif
