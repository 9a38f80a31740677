#include "trace/gaps.h"

#include "base/span.h"
#include "trace/answer.h"

enum {
	MAX_OF_A_KIND = 3
};

static size_t count_warnings(const bugborn_answer *answer, const char *code)
{
	size_t count = 0;

	vec_each (warning, &answer->warnings)
		count += g_str_equal(warning->code, code);
	return count;
}

void answer_take_gaps(bugborn_answer *out, const bugborn_answer *answer)
{
	vec_each (warning, &answer->warnings)
		if (span_is_among(span_of(warning->code), "missing-object shallow") &&
		    count_warnings(out, warning->code) < MAX_OF_A_KIND)
			answer_warn(out, warning->code, warning->hint, "%s", warning->message);
}
